"""The student who never reads the question: every cue that options give, and how often each finds the key.

Option sets are arrays of indexes into a list of values, one column a set, with the key in row 0.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from quizgen.model.values import Chain, Grid, Labels, Number, Shape, Value, format_number, format_value

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Cues = dict[str, Floats]
"""By name, how much of something each option of each set has. The first cue is the natural sort order."""

_RANKED = ("size", "width", "height", "channels", "length", "words")
_WORD_KINDS = {
    "absolutes": "always never all any every only exactly entirely completely must cannot no none whatever regardless "
    "دائما أبدا كل أي فقط تماما بالضبط يجب مهما جميع كليا",
    "hedges": "often usually roughly about can may tend tends typically mostly some approximately nearly almost small "
    "غالبا عادة تقريبا قد يمكن بعض معظم نحو تقريبية",
    "negations": "not no never without neither nor cannot لا ليس لم لن دون بدون غير",
    "reasons": "because so since therefore which while but لأن لذلك لأنه لأنها بينما لكن",
}


def _times_divisible(number: int, factor: int) -> int:
    times = 0
    while number and number % factor == 0:
        number, times = number // factor, times + 1
    return times


def _parts(value: Value) -> tuple[Number, ...]:
    match value:
        case Shape(parts) | Chain(parts):
            return parts
        case Grid():
            return value.cells
    assert not isinstance(value, (str, Labels))
    return (value,)


def _own_cues(value: Value) -> dict[str, float]:
    """What an option shows by itself."""
    parts = _parts(value)
    whole = [int(part) for part in parts]
    text = format_value(value)
    cues = {
        "size": float(value.size if isinstance(value, Shape) else sum(parts)),
        "width": float(parts[min(1, len(parts) - 1)] if isinstance(value, Shape) else parts[-1]),
        "length": len(text),
        "trailing zeros": sum(_times_divisible(part, 10) for part in whole),
        "factors of two": sum(_times_divisible(part, 2) for part in whole),
        "even numbers": sum(part % 2 == 0 for part in whole),
        "multiples of three": sum(part % 3 == 0 for part in whole),
        "multiples of four": sum(part % 4 == 0 for part in whole),
        "multiples of five": sum(part % 5 == 0 for part in whole),
        "powers of two": sum(part > 0 and part & (part - 1) == 0 for part in whole),
        "squares": sum(part > 0 and isqrt(part) ** 2 == part for part in whole),
        "fractions": sum(part.denominator > 1 for part in parts),
        "denominator": max(part.denominator for part in parts),
        "negatives": sum(part < 0 for part in parts),
        "last digit": whole[-1] % 10,
        "small divisors": sum(whole[-1] % divisor == 0 for divisor in range(2, 33)),
        "digit zeros": text.count("0"),
        "digit sum": sum(int(digit) for digit in text if digit.isdecimal()),
    }
    if isinstance(value, (Shape, Grid, Chain)):
        cues |= {
            "parts": len(parts),
            "different parts": len(set(parts)),
            "zeros": parts.count(0),
            "height": float(parts[0]),
            "channels": float(parts[-1]),
            "largest part": float(max(parts)),
            "smallest part": float(min(parts)),
            "even start": whole[0] % 2 == 0,
            "factors of two at the start": _times_divisible(whole[0], 2),
            "factors of two at the end": _times_divisible(whole[-1], 2),
        }
    return cues


def _padded(rows: Sequence[Sequence[float]]) -> NDArray[np.float32]:
    """Padded with NaN, which equals nothing."""
    table = np.full((len(rows), max(map(len, rows))), np.nan, np.float32)
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return table


class ValueCues:
    def __init__(self, values: Sequence[Value]) -> None:
        own = [_own_cues(value) for value in values]
        self._own = {name: np.array([cues[name] for cues in own], float) for name in own[0]}
        self._own["alphabetical order"] = np.argsort(np.argsort([format_value(value) for value in values])) * 1.0
        if isinstance(values[0], (Shape, Grid, Chain)):
            self._parts = {"parts": _padded([[float(part) for part in _parts(value)] for value in values])}
        else:
            digits = [[*map(ord, format_number(_parts(value)[0], "")[:16])] for value in values]
            self._parts = {"leading digits": _padded(digits), "last digits": _padded([row[::-1] for row in digits])}

    def __call__(self, sets: Indexes) -> Cues:
        cues = {name: column[sets] for name, column in self._own.items()}
        for name in ("length", "last digit", "channels", "height", "width", "parts", "even numbers", "denominator"):
            if name in cues:
                cues[f"company in {name}"] = (cues[name][:, None] == cues[name]).sum(1).astype(float)
        for name in ("size", "width") if "parts" in cues else ("size",):
            cues |= _spacing_cues(name, cues[name])
        for name, table in self._parts.items():
            parts = table[sets]
            same = [(parts[one] == parts[other]).sum(-1) for one, other in _pairs(sets)]
            cues |= _relation_cues(f"shared {name}", same, len(sets))
            if name == "parts":
                common = [_common_parts(parts[one], parts[other]) for one, other in _pairs(sets)]
                cues |= _relation_cues("parts in common", common, len(sets))
        cues["shared in all"] = np.sum([cues[f"shared {name} in all"] for name in self._parts], 0)
        return cues


def _common_parts(one: NDArray[np.float32], other: NDArray[np.float32]) -> Indexes:
    """Wherever in the options they stand."""
    same = one[:, :, None] == other[:, None]
    return np.asarray(np.minimum(same.any(1).sum(1), same.any(2).sum(1)))


def _pairs(options: Sequence[object] | NDArray[np.generic]) -> list[tuple[int, int]]:
    return list(combinations(range(len(options)), 2))


def _relation_cues(name: str, relation: Sequence[NDArray[np.generic]], count: int) -> Cues:
    """From a figure for each pair of options, each option's total and its highest with any one other."""
    pairs = _pairs(range(count))
    each = np.array(
        [[r for r, pair in zip(relation, pairs, strict=True) if own in pair] for own in range(count)], float
    )
    return {f"{name} in all": each.sum(1).round(9), f"{name} with one other": each.max(1).round(9)}


def _spacing_cues(name: str, amounts: Floats) -> Cues:
    logs = np.log(np.abs(amounts) + 0.5)
    cues = {
        f"distance from the mean {name}": np.abs(amounts - amounts.mean(0)).round(9),
        f"ratio to the mean {name}": np.abs(logs - logs.mean(0)).round(9),
        f"distance from the mid-range {name}": np.abs(2 * amounts - amounts.max(0) - amounts.min(0)),
    }
    pairs = _pairs(amounts)
    gaps = [np.abs(amounts[one] - amounts[other]) for one, other in pairs]
    divisors = np.where(amounts == 0, np.nan, amounts)
    with np.errstate(invalid="ignore"):
        multiple = (amounts[:, None] % divisors == 0) & (amounts[:, None] != amounts)
    double = (amounts[:, None] == 2 * amounts) & (amounts != 0)
    whole = np.clip(amounts, -(2**53), 2**53).astype(np.int64)
    relations = {
        "common factor": [np.gcd(whole[one], whole[other]) for one, other in pairs],
        "nearness": [-gap for gap in gaps],
        "nearness by ratio": [-np.abs(logs[one] - logs[other]) for one, other in pairs],
        "neighbours": [gap == 1 for gap in gaps],
        "close neighbours": [(gap > 0) & (gap <= 2) for gap in gaps],
        "doubles or halves": [double[one, other] | double[other, one] for one, other in pairs],
        "divisibility": [multiple[one, other] | multiple[other, one] for one, other in pairs],
    }
    for relation, figures in relations.items():
        cues |= _relation_cues(f"{relation} in {name}", figures, len(amounts))
    step = amounts[:, None] - amounts == 1
    for relation, holds in (("multiple", multiple), ("double", double), ("successor", step)):
        cues[f"being a {relation} in {name}"] = holds.any(1).astype(float)
        cues[f"having a {relation} in {name}"] = holds.any(0).astype(float)
    return cues


class TextCues:
    def __init__(self, texts: Sequence[str], prompt: str = "") -> None:
        words, ordered = [_words(text) for text in texts], sorted(texts)
        own: dict[str, list[float]] = {
            "length": [len(text) for text in texts],
            "words": [len(text.split()) for text in texts],
            "commas": [len(re.findall("[,،;؛:]", text)) for text in texts],
            "numbers": [len(re.findall(r"\d+", text)) for text in texts],
            "long words": [sum(len(word) > 8 for word in each) for each in words],
            "words from the question": [len(each & _words(prompt)) for each in words],
            "alphabetical order": [bisect_left(ordered, text) for text in texts],
        }
        own |= {kind: [len(each & set(listed.split())) for each in words] for kind, listed in _WORD_KINDS.items()}
        own |= {f"any {kind}": [count > 0 for count in own[kind]] for kind in _WORD_KINDS}
        self._own = {name: np.array(column, float) for name, column in own.items()}
        self._texts, self._words = texts, words

    def __call__(self, sets: Indexes) -> Cues:
        cues = {name: column[sets] for name, column in self._own.items()}
        cues["distance from the mean length"] = np.abs(cues["length"] - cues["length"].mean(0)).round(9)
        by_pair = np.array([[*map(self._relations, sets[one], sets[other])] for one, other in _pairs(sets)])
        for place, name in enumerate(("shared words", "shared letters", "likeness")):
            cues |= _relation_cues(name, [*by_pair[:, :, place]], len(sets))
        return cues

    def _relations(self, one: int, other: int) -> tuple[int, float, float]:
        shared, either = self._words[one] & self._words[other], self._words[one] | self._words[other]
        letters = _similarity(*sorted((self._texts[one], self._texts[other])))
        return len(shared), letters, len(shared) / (len(either) or 1)


@lru_cache(maxsize=4096)
def _similarity(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub("[\u064b-\u0652]", "", text.lower())))


def _share_of_key(picked: NDArray[np.bool_]) -> NDArray[np.float32]:
    """A rule that picks several options guesses among them."""
    return np.asarray(picked[0] / picked.sum(0, dtype=np.float32))


def rule_hits(cues: Cues) -> dict[str, NDArray[np.float32]]:
    """For each blind rule, its chance of picking the key of each set."""
    order_name, order = next(iter(cues.items()))
    order = (order[:, None] > order).sum(1, dtype=np.int8)
    hits = {}
    for name, amounts in cues.items():
        if (amounts == amounts[0]).all():
            continue
        for end, picked in (("most", amounts == amounts.max(0)), ("least", amounts == amounts.min(0))):
            hits[f"{end} {name}"] = _share_of_key(picked)
            for tie_end, ranks in (("most", order + 1), ("least", len(order) - order)):
                ranks = ranks * picked
                hits[f"{end} {name}, then {tie_end} {order_name}"] = _share_of_key(ranks == ranks.max(0))
        if name in _RANKED:
            for place, amount in enumerate(np.sort(amounts, 0)[1:-1], 2):
                hits[f"place {place} by {name}"] = _share_of_key(amounts == amount)
    return hits
