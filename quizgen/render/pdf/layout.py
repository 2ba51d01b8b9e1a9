"""Paper, type size and language: what a drawing depends on besides its content.

Content is laid out as rows: boxes that span the given width, between which a page may break.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from msgspec import Struct

from quizgen.model.content import Span, Spans
from quizgen.model.languages import is_right_to_left
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.boxes import Box, beside, rule, spaced, stack
from quizgen.render.pdf.text import TextLine, Typesetter, direction_of

A4 = (595.28, 841.89)
LETTER = (612.0, 792.0)
CAP_HEIGHT = 0.7
UNLIMITED = 1e6
LARGE_PRINT = 18


class PageStyle(Struct, frozen=True):
    """The paper, type size and margin, in points."""

    paper: tuple[float, float] = A4
    type_size: float = 10.5
    margin: float = 54

    @property
    def text_width(self) -> float:
        return self.paper[0] - 2 * self.margin


def styled(spans: Spans, style: int) -> Spans:
    return tuple([Span(span.text, span.style | style) for span in spans]) if style else spans


class Layout:
    """Sets text and arranges boxes for one language, paper and type size. A document's layouts share a typesetter.

    With two languages, as in `en+ar`, the page runs as the first does and `second` sets the other.
    """

    def __init__(self, typesetter: Typesetter, style: PageStyle, lang: str) -> None:
        self.typesetter, self.style, self.languages = typesetter, style, lang
        self.lang, _, second = lang.partition("+")
        self.variant = lru_cache(maxsize=None)(self._variant)
        self.second = self.variant(second, style.type_size) if second else None
        self.voices = (self, self.second) if self.second else (self,)
        """A layout for each language of the page."""
        self.right_to_left = is_right_to_left(self.lang)
        self.em = style.type_size
        self.leading = self.em * (1.65 if self.right_to_left else 1.45)
        self.paragraph = lru_cache(maxsize=5_000)(self._paragraph)
        self.label = lru_cache(maxsize=5_000)(self._label)
        self.phrase = lru_cache(maxsize=1_000)(self._phrase)

    def _variant(self, lang: str, type_size: float) -> "Layout":
        """The layout for other pages of the same document."""
        if (lang, type_size) == (self.languages, self.style.type_size):
            return self
        return Layout(self.typesetter, PageStyle(self.style.paper, type_size, self.style.margin), lang)

    def _phrase(self, phrase: Phrase, scale: float = 1, style: int = 0, **slots: object) -> Box:
        """A label in each language of the page."""
        labels = [voice.label(styled(phrase.spans(voice.lang, **slots), style), scale) for voice in self.voices]
        if not self.second:
            return labels[0]
        # The bar keeps a number that ends one language apart from the one that ends the other.
        bar = rule(0.5, self.em * scale, grey=0.5)
        return beside([labels[0], bar, labels[1]], 0.6 * self.em * scale, drop=0.5)

    def say(self, phrase: Phrase, width: float, scale: float = 1, style: int = 0, **slots: object) -> list[Box]:
        """Rows in each language of the page."""
        return self.parallel([styled(phrase.spans(each.lang, **slots), style) for each in self.voices], width, scale)

    def parallel(self, texts: Sequence[Spans], width: float, scale: float = 1) -> list[Box]:
        """Rows of a text for each language. Two short ones share a row."""
        pairs = list(zip(self.voices, texts, strict=True))
        if self.second and not any("\n" in span.text for text in texts for span in text):
            first, last = [voice.label(text, scale) for voice, text in pairs]
            if (between := width - first.width - last.width) > 2 * self.em:
                return [beside([first, last], between, drop=0.5)]
        return [row for voice, text in pairs for row in voice.paragraph(text, width, scale)]

    def facing(self, width: float, *drawn: Callable[[float], Sequence[Box]]) -> list[Box]:
        """A passage for each language, drawn to a given width. Two stand side by side, unless that makes a tall row."""
        if len(drawn) == 2:
            both = beside([stack(draw(width / 2 - self.em / 2)) for draw in drawn], self.em)
            if both.height < self.style.paper[1] / 4:
                return [both]
        return spaced([draw(width) for draw in drawn], 0.5 * self.em)

    def columned(self, texts: Sequence[Spans], width: float, scale: float = 1) -> list[Box]:
        """Rows of a text for each language, each in its own column."""
        pairs = zip(self.voices, texts, strict=True)
        return self.facing(width, *[partial(voice.paragraph, text, scale=scale) for voice, text in pairs])

    def _paragraph(self, spans: Spans, width: float, scale: float = 1) -> tuple[Box, ...]:
        """Text wrapped to the width, with a row for each line."""
        lines = self.typesetter.lines(spans, width / (self.em * scale), self.right_to_left)
        # A single line stays beside its number or letter, whichever way it reads.
        flush_right = direction_of(spans, self.right_to_left) if len(lines) > 1 else self.right_to_left
        return tuple([self._line_box(line, width, scale, flush_right) for line in lines])

    def _label(self, spans: Spans, scale: float = 1) -> Box:
        """Text on one line, in a box of its own width."""
        lines = self.typesetter.lines(spans, UNLIMITED, self.right_to_left)
        boxes = [self._line_box(line, line.width * self.em * scale, scale) for line in lines]
        return boxes[0] if len(boxes) == 1 else beside(boxes, self.em, self.right_to_left)

    def _line_box(self, line: TextLine, width: float, scale: float, flush_right: bool = False) -> Box:
        size, height = self.em * scale, self.leading * scale
        x = width - line.width * size if flush_right else 0
        baseline, sunk = (height + size * CAP_HEIGHT) / 2, 0.0
        if line.maths:
            sunk = max(0, *[(formula.ascent + 0.1) * size - baseline for _, formula in line.maths])
            height = sunk + max(height, *[baseline + (formula.descent + 0.1) * size for _, formula in line.maths])
        return Box(width, height, line.at(x, baseline + sunk, size), sunk)

    def centred(self, span: Span, x: float, down: float, size: float) -> str:
        """Operators for a few characters centred on a point."""
        line = self.typesetter.lines((span,), UNLIMITED, False)[0]
        return line.at(x - line.width * size / 2, down + size * CAP_HEIGHT / 2, size)

    def row(self, box: Box, width: float) -> Box:
        """The box at the start of a row, shrunk if it is wider."""
        box = box.within(width)
        return Box(width, box.height, box.at(width - box.width, 0) if self.right_to_left else box.operators, box.sunk)

    def ends(self, first: Box, last: Box, width: float) -> Box:
        """A row with one box at each end. The first shrinks if both do not fit."""
        last = last.within(width / 2)
        first = first.within(width - last.width - self.em)
        return beside([first, last], width - first.width - last.width, self.right_to_left, drop=0.5)

    def hanging(self, marker: Box, indent: float, rows: Sequence[Box]) -> list[Box]:
        """Rows moved in by `indent`, with the marker beside the first."""
        hung = [
            Box(row.width + indent, row.height, row.operators if self.right_to_left else row.at(indent, 0))
            for row in rows
        ] or [Box(indent, 0)]
        first, sunk = hung[0], rows[0].sunk if rows else 0
        x = first.width - marker.width if self.right_to_left else 0
        hung[0] = Box(first.width, max(first.height, marker.height), marker.at(x, sunk) + first.operators, sunk)
        return hung

    def flow(self, boxes: Sequence[Box], width: float, space: float, right_to_left: bool) -> list[Box]:
        """Pictures side by side, on as many rows as they need."""
        rows: list[list[Box]] = []
        used = float("inf")
        for box in boxes:
            if used + box.width > width:
                rows.append([])
                used = 0
            rows[-1].append(box)
            used += box.width + space
        return spaced(([self.row(beside(row, space, right_to_left), width)] for row in rows), self.em * 0.7)

    def columns(self, count: int, across: int, width: float, cell: Callable[[int, float], Box]) -> list[Box]:
        """Rows of equal cells, filled in reading order. `cell` draws one, given its index and width."""
        space = self.em
        cell_width = (width - space * (across - 1)) / across
        cells = [cell(index, cell_width) for index in range(count)]
        return [
            self.row(beside(cells[start : start + across], space, self.right_to_left), width)
            for start in range(0, count, across)
        ]

    def columns_that_fit(self, cell_width: float, width: float) -> int:
        return max(1, int((width + self.em) / (cell_width + self.em + 0.01)))
