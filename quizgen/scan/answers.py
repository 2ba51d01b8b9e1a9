"""From the bubbles of one question to its answer, or to the reason why a person must look."""

from collections.abc import Sequence

from quizgen.exams.sheets import MINUS, Bubble, Digit
from quizgen.scan.judging import Hiding, Kind
from quizgen.scan.readings import Marks

Judged = Sequence[tuple[Bubble, Kind]]

_MARKED = ("fill", "stroke", "struck")
UNMARKED = ("empty", "trace")
_DOUBTS: dict[Kind, str] = {
    "hidden": "{} cannot be seen clearly",
    "struck": "{} may be crossed out",
    "faint": "{} is partly marked, faint or erased",
    "stray": "there is a mark beside or around {}",
    "trace": "there is a slight mark at {}",
}
_HIDING: dict[Hiding, str] = {
    "barely show": "this student's marks barely show, so one may be lost; a darker, greyscale scan may help",
    "no greys": "the scan has no greys, so a pale mark may be lost; look at the paper, or scan it in greyscale",
}
_MOST_TOLD = 2
"""Doubts about one grid."""


def read_options(question: int, judged: Judged, several: bool, hiding: Hiding) -> Marks:
    labels, doubt = _choice(judged, several)
    if hiding and not doubt and (not labels or (several and len(labels) < len(judged))):
        doubt = _HIDING[hiding] if labels else f"it looks blank, but {_HIDING[hiding]}"
    inked = [bubble.label for bubble, kind in judged if kind != "empty"]
    guessable = doubt and not labels and len(inked) == 1 and all(kind != "hidden" for _, kind in judged)
    return Marks(question, labels, doubt=doubt, guess=inked[0] if guessable else "")


def read_grid(question: int, judged: Judged, hiding: Hiding) -> Marks:
    """Question 0 is the id, which may start and end in any column."""
    columns: dict[int | None, list[tuple[Bubble, Kind]]] = {}
    for digit, kind in judged:
        assert isinstance(digit, Digit)
        columns.setdefault(digit.power, []).append((digit, kind))
    if not question and all(kind in UNMARKED for _, kind in judged):
        # A missing id is raised later, if the copy needs one.
        return Marks(question)
    read = {power: _choice(column, several=False) for power, column in columns.items()}
    chosen = {power: labels for power, (labels, _) in read.items() if labels}

    def matters(power: int | None) -> bool:
        """A speck two columns away from the number cannot be one of its digits."""
        near = not chosen or power is None or not chosen.keys().isdisjoint((power - 1, power, power + 1))
        return near or any(kind not in UNMARKED for _, kind in columns[power])

    doubts = [
        f"column {place}: {read[power][1]}" for place, power in enumerate(read, 1) if read[power][1] and matters(power)
    ]
    text, fault = _spelled(chosen, is_id=not question)
    # Most ids leave columns empty, and one that lost a digit matches nobody in the class.
    if hiding and len(chosen) < len(columns) and (question or hiding == "barely show"):
        fault = fault or f"a column is empty, but {_HIDING[hiding]}"
    more = [f"and {len(doubts) - _MOST_TOLD} more"] * (len(doubts) > _MOST_TOLD)
    return Marks(question, text=text, doubt="; ".join(doubts[:_MOST_TOLD] + more) or fault)


def _choice(judged: Judged, several: bool) -> tuple[tuple[str, ...], str]:
    labels = tuple(bubble.label for bubble, kind in judged if kind in _MARKED)
    kinds = {kind for _, kind in judged}
    if len(labels) > 1 and not several:
        return labels, f"{' and '.join(labels)} are {'both' if len(labels) == 2 else 'all'} marked"
    if {"fill", "stroke"} <= kinds:
        return labels, "some circles are filled and others ticked or crossed"
    for doubtful, wording in _DOUBTS.items():
        # Beside a firm mark, a trace is the answer that the student took back.
        if doubtful in kinds and not (doubtful == "trace" and labels and not several):
            return labels, wording.format(", ".join(bubble.label for bubble, kind in judged if kind == doubtful))
    return labels, ""


def _spelled(chosen: dict[int | None, tuple[str, ...]], is_id: bool) -> tuple[str, str]:
    """The text, or else what is wrong with the grid."""
    digits = {power: labels[0] for power, labels in chosen.items() if power is not None}
    if any(len(labels) > 1 for labels in chosen.values()):
        return "", "a column has two marks"
    if not digits:
        return "", "only the minus sign is marked" if chosen else ""
    if max(digits) - min(digits) >= len(digits):
        return "", "a column between two digits is empty"
    if is_id:
        return "".join(digits.values()), ""
    if min(digits) > 0 or max(digits) < -1:
        return "", f"the digits {''.join(digits.values())} do not reach the units column"
    whole = "".join(digit for power, digit in digits.items() if power >= 0).lstrip("0") or "0"
    decimals = "".join(digit for power, digit in digits.items() if power < 0)
    return MINUS * (None in chosen) + whole + "." * bool(decimals) + decimals, ""
