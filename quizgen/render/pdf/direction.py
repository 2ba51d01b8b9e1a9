"""Which way each piece of a paragraph runs: the part of Unicode's bidirectional algorithm that prose needs.

Levels are Unicode's: even runs left to right, odd right to left. A formula is an isolate, as in `plain_spans`.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

LEFT, RIGHT, NUMBER, NEUTRAL = "L", "R", "1", "?"
_KINDS = {"L": LEFT, "R": RIGHT, "AL": RIGHT, "EN": NUMBER, "AN": NUMBER, "CS": ",", "ES": ",", "ET": "%"}
_KINDS |= {"NSM": "~", "BN": "~"}
"""A character for each of Unicode's classes, so that `_PIECE` can match runs of them."""
_PIECE = re.compile(r"R[R~]*|L[L1~]*|%?1+(?:,1+)*%?|.")
_QUOTED_RIGHT = re.compile(r"“([?1]*R[^“”]*)”")
_BRACKETS = {")": "(", "]": "[", "}": "{"}


def letters_of(text: str) -> list[str]:
    """What a reader takes for one character: a letter with its marks, a conjunct, or an emoji made of several."""
    if text.isascii():
        return list(text)
    import regex

    return regex.findall(r"\X", text)


@lru_cache(maxsize=5_000)
def pieces_of(word: str) -> list[tuple[str, str]]:
    """A word cut where its direction may change, as (text, kind)."""
    letters = letters_of(word)
    kinds = "".join([_KINDS.get(unicodedata.bidirectional(letter[0]), NEUTRAL) for letter in letters])
    pieces = []
    for match in _PIECE.finditer(kinds):
        kind = next((kind for kind in (LEFT, RIGHT, NUMBER) if kind in match[0]), NEUTRAL)
        pieces.append(("".join(letters[match.start() : match.end()]), kind))
    return pieces


def levels_of(pieces: Sequence[tuple[str, str]], right_to_left: bool) -> list[int]:
    """The level of each piece in a paragraph that runs that way. Neutral pieces follow their neighbours."""
    base = RIGHT if right_to_left else LEFT
    sides, strong = [], base
    for _, kind in pieces:
        strong = kind if kind in (LEFT, RIGHT) else strong
        sides.append(strong if kind == NUMBER else kind)
    _pair_brackets([text for text, _ in pieces], sides, base)
    start = 0
    for side, run in groupby(list(sides)):
        end = start + len(list(run))
        if side == NEUTRAL:
            before = sides[start - 1] if start else base
            after = sides[end] if end < len(sides) else base
            sides[start:end] = [before if before == after else base] * (end - start)
        start = end
    left_level = 2 if right_to_left else 0
    levels = [
        (2 if kind == NUMBER else 1) if side == RIGHT else left_level
        for (_, kind), side in zip(pieces, sides, strict=True)
    ]
    if not right_to_left and RIGHT in sides:
        # Quoted Arabic keeps its order round a Latin term, as when an English sentence cites an option.
        marks = "".join([text if text in ("“", "”") else kind for text, kind in pieces])
        for quotation in _QUOTED_RIGHT.finditer(marks):
            inside = slice(*quotation.span(1))
            levels[inside] = levels_of(pieces[inside], True)
    return levels


def _pair_brackets(texts: list[str], sides: list[str], base: str) -> None:
    """Gives both brackets of each pair one side, or they would face the same way."""
    opened: list[int] = []
    pairs = []
    for index, text in enumerate(texts):
        if text in _BRACKETS.values():
            opened.append(index)
        elif opened and _BRACKETS.get(text) == texts[opened[-1]]:
            pairs.append((opened.pop(), index))
    for start, end in sorted(pairs):
        if inside := set(sides[start:end]) - {NEUTRAL}:
            before = next((side for side in reversed(sides[:start]) if side != NEUTRAL), base)
            sides[start] = sides[end] = base if base in inside else before
