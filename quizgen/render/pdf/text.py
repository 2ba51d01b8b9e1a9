"""One text layout for every language: shape each word once, wrap in logical order, then order each line's runs."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from quizgen.model.content import FORMULA, MATHS, Span, Spans, reads_right_to_left
from quizgen.render.pdf.direction import NEUTRAL, RIGHT, letters_of, levels_of, pieces_of
from quizgen.render.pdf.glyphs import merged
from quizgen.render.pdf.inline import Blank, Formula
from quizgen.render.pdf.shaper import Shaper

DOT = Span("  ·  ")
"""Between the items of a line such as a footer, which follow the page's direction and not that of a name in them."""
_WORDS = re.compile(r"\n|[^\S\n\u00a0\u202f]+|[\S\u00a0\u202f]+")
_WHOLE_FORMULA = 0.6
"""A formula up to this share of a line is never broken."""


class _Piece(Struct, frozen=True, gc=False):
    """A run of text that is never broken, shaped at size 1. `level` is its direction, as in direction.py."""

    text: str
    style: int
    level: int
    width: float
    operators: str
    maths: Formula | None = None


class TextLine(Struct, frozen=True, gc=False):
    """One line of shaped text, at type size 1."""

    width: float
    operators: str
    maths: tuple[tuple[float, Formula], ...] = ()
    """Each with its distance from the left end."""

    def at(self, x: float, baseline: float, size: float) -> str:
        shown = f"BT {size:.2f} 0 0 {size:.2f} {x:.2f} {-baseline:.2f} Tm{self.operators} ET "
        for offset, formula in self.maths:
            shown += formula.at(x + offset * size, baseline, size)
        return shown


class Typesetter:
    """Sets the text of any number of documents, in any language and at any size.

    `fonts` are files to try for the characters that quizgen's own faces lack.
    """

    def __init__(self, fonts: Sequence[Path] = ()) -> None:
        self.shaper = Shaper(fonts)
        # Every worker has these caches, so their size counts several times over.
        self.lines = lru_cache(maxsize=2_000)(self._lines)
        self._prose = lru_cache(maxsize=1_500)(self._resolve_prose)
        self._formula = lru_cache(maxsize=3_000)(self._set_formula)
        self._formula_word = lru_cache(maxsize=5_000)(self._set_formula_word)
        self.maths = lru_cache(maxsize=500)(self._set_maths)

    def _set_maths(self, tex: str, display: bool) -> Formula:
        from quizgen.render.pdf.maths import set_formula

        def words(text: str) -> tuple[float, str]:
            line = self.lines((Span(text),), float("inf"), True)[0]
            return line.width, line.operators

        return set_formula(tex, display, words)

    def _lines(self, spans: Spans, ems: float, right_to_left: bool) -> tuple[TextLine, ...]:
        """The text in lines at most `ems` wide. `right_to_left` is the page's direction, and text may have its own."""
        # Variants of a question differ mostly in their formulas, so the prose around them is resolved once.
        prose = self._prose(tuple([None if span.style & FORMULA else span for span in spans]), right_to_left)
        pieces: list[_Piece] = []
        for span, resolved in zip(spans, prose, strict=True):
            if isinstance(resolved, int):
                pieces += self._formula(span, resolved, ems * _WHOLE_FORMULA)
            else:
                pieces += resolved
        return tuple([_joined(line) for line in self._wrap(pieces, ems)])

    def _piece(self, text: str, style: int, level: int) -> _Piece:
        if text == "\n":
            return _Piece(text, style, level, float("inf"), "")
        return _Piece(text, style, level, *self.shaper.word(text, style, level == 1))

    def _resolve_prose(self, spans: tuple[Span | None, ...], right_to_left: bool) -> list[list[_Piece] | int]:
        """The pieces of each span, or for a formula (None) the level that it is set at."""
        cut = [
            [piece for word in _words(span.text) for piece in pieces_of(word)] if span else [("", NEUTRAL)]
            for span in spans
        ]
        own_direction = direction_of([span for span in spans if span], right_to_left)
        levels = iter(levels_of([piece for pieces in cut for piece in pieces], own_direction))
        resolved: list[list[_Piece] | int] = []
        for span, pieces in zip(spans, cut, strict=True):
            if span:
                resolved.append([self._piece(text, span.style, next(levels)) for text, _ in pieces])
            else:
                # A formula runs left to right, even within text that does not.
                resolved.append(2 if next(levels) else 0)
        return resolved

    def _set_formula(self, span: Span, level: int, unbroken: float) -> list[_Piece]:
        """The pieces of a formula. One up to `unbroken` ems wide is kept whole."""
        text, style = span.text, span.style
        if isinstance(span, Blank) and span.drawing:
            drawing = span.drawing.within(unbroken / _WHOLE_FORMULA - 1e-6)
            return [_Piece("", style, level, drawing.width, "", drawing)]
        if style & MATHS:
            formula = self.maths(text, False).within(unbroken / _WHOLE_FORMULA - 0.5)
            return [_Piece("", style, level, formula.width, "", formula)]
        if _has_right_to_left(text):
            # Words within a formula, such as a unit, still read their own way.
            lines = self.lines((Span(text, style & ~FORMULA),), unbroken, False)
            if reads_right_to_left([Span(text)]):
                level = 1
            space, pieces = self._piece(" ", style, level), []
            for line in lines:
                pieces += [space, _Piece("", style, level, line.width, line.operators)]
            return pieces[1:]
        pieces = [self._formula_word(word, style, level) for word in _WORDS.findall(text)]
        width = sum([piece.width for piece in pieces])
        if width > unbroken or len(pieces) == 1:
            return pieces
        return [_Piece(text, style, level, width, "".join([piece.operators for piece in pieces]))]

    def _set_formula_word(self, word: str, style: int, level: int) -> _Piece:
        return self._piece(_plain(word), style, level)

    def _wrap(self, pieces: list[_Piece], ems: float) -> list[list[_Piece]]:
        """Lines that break at a space where they can, else between pieces, else between letters."""
        lines = []
        start = index = 0
        space, used = -1, 0.0
        while index < len(pieces):
            piece = pieces[index]
            if piece.text == " " or piece.text == "\n":
                space = index
            used += piece.width
            if used <= ems:
                index += 1
                continue
            if space >= start:
                lines.append(pieces[start:space])
                index = space + 1
            elif index > start:
                lines.append(pieces[start:index])
            elif len(letters := letters_of(piece.text)) > 1:
                pieces[index : index + 1] = [self._piece(letter, piece.style, piece.level) for letter in letters]
            else:
                index += 1
                lines.append([piece])
            start, space, used = index, -1, 0.0
        if start < len(pieces) or not lines:
            lines.append(pieces[start:])
        return lines


def direction_of(spans: Sequence[Span], page_right_to_left: bool) -> bool:
    """Whether the text runs right to left."""
    if not page_right_to_left and any(span.text == DOT.text for span in spans):
        return False
    return reads_right_to_left(spans, page_right_to_left)


def _plain(word: str) -> str:
    return " " if word.isspace() and word not in "\n\u00a0\u202f" else word


def _words(text: str) -> list[str]:
    return [_plain(word) for word in _WORDS.findall(text)]


def _has_right_to_left(text: str) -> bool:
    return bool(re.search("[\u0590-\u08ff\ufb1d-\ufefc]", text)) and any(kind == RIGHT for _, kind in pieces_of(text))


def _visual_order(line: list[_Piece]) -> list[_Piece]:
    """One line's pieces from left to right."""
    ordered: list[_Piece] = []
    # Where the next piece goes if it runs right to left, and if it runs left to right within such text.
    turned = inner = 0
    for piece in line:
        if piece.level == 0:
            ordered.append(piece)
            turned = inner = len(ordered)
        elif piece.level == 1:
            ordered.insert(turned, piece)
            inner = turned
        else:
            ordered.insert(inner, piece)
            inner += 1
    return ordered


def _joined(line: list[_Piece]) -> TextLine:
    parts, maths, x, origin = [], [], 0.0, 0.0
    for piece in _visual_order(line):
        x += piece.width
        if piece.maths:
            maths.append((x - piece.width, piece.maths))
            parts.append(f" {x - origin:.3f} 0 Td")
            origin = x
        else:
            parts.append(piece.operators)
    return TextLine(x, merged("".join(parts)), tuple(maths))
