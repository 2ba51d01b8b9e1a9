"""Format-neutral content. The terminal, PDF and HTML each draw these same blocks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from msgspec import Struct

from quizgen.model.languages import is_right_to_left
from quizgen.model.shapes import Panel, Rectangle
from quizgen.model.values import Grid, Number, Value, format_number, format_value

BOLD, ITALIC = 1, 2
FORMULA = 4
"""Reads left to right in any language. Plain bidi would turn `55 − 3` into `3 − 55` inside Arabic."""
CODE = 8
"""In a fixed-width face. Always with FORMULA."""
MATHS = 16
"""The text is LaTeX, without its dollar signs. Always with FORMULA."""
BLANK = 32
"""A gap or a cell to fill in. The text is the id of the part that it stands for. Always with FORMULA."""


class Span(Struct, frozen=True, array_like=True, gc=False):
    text: str
    style: int = 0


Spans = tuple[Span, ...]
Cells = tuple[tuple[str, ...], ...]


class _Block(Struct, frozen=True, array_like=True, tag=str.lower, gc=False):
    pass


class Paragraph(_Block, frozen=True):
    spans: Spans


class Bullets(_Block, frozen=True):
    items: tuple[Spans, ...]
    ordered: bool = False
    below: "tuple[Blocks, ...]" = ()
    """Empty, or for each item what follows its first paragraph, such as a nested list."""
    start: int = 1

    def entries(self) -> "Iterator[tuple[int, Spans, Blocks]]":
        """Each item with its number and what is below it."""
        for index, item in enumerate(self.items):
            yield self.start + index, item, self.below[index] if self.below else ()


class Table(_Block, frozen=True):
    header: tuple[Spans, ...]
    rows: tuple[tuple[Spans, ...], ...]


class GridPicture(Struct, frozen=True, array_like=True, gc=False):
    cells: Cells
    caption: Spans = ()


class Grids(_Block, frozen=True):
    """Grids side by side. A grid's columns always run left to right."""

    pictures: tuple[GridPicture, ...]


class Figure(_Block, frozen=True):
    """A vector picture, which a subject builds and every medium draws. Its text runs left to right in any language."""

    panels: tuple[Panel, ...]
    """Side by side, on as many rows as they need."""
    text: tuple[str, ...]
    """Lines that stand in for the panels where those cannot be drawn."""
    legend: tuple[str, ...] = ()
    """A line for each key that the panels' rectangles have."""
    legend_columns: int = 1
    """How many of those may share a row."""

    def steps(self) -> list[tuple[Rectangle, str]]:
        """Each line of the legend, with the first rectangle that stands for it."""
        first = {each.key: each for panel in reversed(self.panels) for each in panel.rectangles}
        return [(first[key], line) for key, line in enumerate(self.legend)]


class Code(_Block, frozen=True):
    text: str
    language: str = ""


class Equation(_Block, frozen=True):
    """LaTeX on a line of its own."""

    tex: str


class Image(_Block, frozen=True):
    name: str
    """A digest of `data` and the extension of its format. The author's file name could give an answer away."""
    data: bytes
    width: int
    """In pixels, when upright."""
    height: int
    description: str = ""

    @property
    def media_type(self) -> str:
        return "image/" + self.name.rpartition(".")[2]


class Group(_Block, frozen=True):
    """Several blocks where one is expected, as in an option, or a quotation."""

    blocks: "Blocks"
    quoted: bool = False


Block = Paragraph | Bullets | Table | Grids | Figure | Code | Equation | Image | Group
Blocks = tuple[Block, ...]


def images_in(blocks: Iterable[Block]) -> Iterator[Image]:
    for block in blocks:
        match block:
            case Image():
                yield block
            case Group():
                yield from images_in(block.blocks)
            case Bullets():
                yield from images_in(each for below in block.below for each in below)


def cells_of(grid: Grid) -> Cells:
    return tuple([tuple(map(_cell_text, row)) for row in grid.rows])


@lru_cache(maxsize=1024)
def _cell_text(cell: Number) -> str:
    return format_number(cell, "")


def value_span(value: Value, unit: str = "", decimals: int | None = None) -> Span:
    return Span(format_value(value, unit, decimals), 0 if isinstance(value, str) else FORMULA)


def value_block(value: Value, unit: str = "", decimals: int | None = None) -> Block:
    if isinstance(value, Grid):
        return Grids((GridPicture(cells_of(value)),))
    return Paragraph((value_span(value, unit, decimals),))


def reads_right_to_left(spans: Iterable[Span], default: bool = False) -> bool:
    """A paragraph's direction, from its words outside formulas. `default` is the direction of the page.

    The first word alone would misjudge Arabic that opens with a term such as ReLU. So most words decide, and fewer
    right-to-left words are enough where the first word, the punctuation or the page runs that way.
    """
    text = " ".join([span.text for span in spans if not span.style & FORMULA])
    if text.isascii():
        return default and not any(map(str.isalpha, text))
    sides = _sides(text)
    if not any(sides):
        return default and not sides
    label, _, value = map(_sides, text.partition(":"))
    if label and not any(label) and all(value):
        # "Name: عمر حسن" reads well either way.
        return default
    if re.search("[A-Za-z][،؛؟]", text):
        return True
    # Arabic that opens with Latin terms comes between them too, where a quotation would be in one piece.
    joins_terms = sum(side for side, _ in groupby(sides)) > 1 and (2 * sum(sides) >= len(sides) or text.endswith("؟"))
    leans_right = sides[0] or (joins_terms and sides[-1])
    share_needed = (1 / 2, 1 / 5, 0)[leans_right + default]
    return sum(sides) / len(sides) > share_needed


def _sides(text: str) -> list[bool]:
    """For each word with a letter in it, whether the first is written right to left."""
    initials = [next(filter(str.isalpha, word), "") for word in text.split()]
    return [unicodedata.bidirectional(letter) in ("R", "AL") for letter in initials if letter]


def bold(spans: Iterable[Span]) -> Spans:
    return tuple([Span(span.text, span.style | BOLD) for span in spans])


def sentences(*each: Spans) -> Spans:
    """Those that are not empty, with a space between them."""
    return tuple([span for sentence in each if sentence for span in (Span(" "), *sentence)][1:])


def led_by(lead: Spans, blocks: Blocks) -> Blocks:
    """Blocks with some words before them, on the same line if they start with a paragraph."""
    if blocks and isinstance(blocks[0], Paragraph):
        return (Paragraph((*lead, Span(" "), *blocks[0].spans)), *blocks[1:])
    return (Paragraph(lead), *blocks)


def plain_spans(spans: Iterable[Span], lang: str = "en") -> str:
    """Text without styles. In a right-to-left language, formulas sit between Unicode isolates. LaTeX is in `$`.

    A blank is its part's id in square brackets.
    """
    parts = []
    for span in spans:
        part = f"${span.text}$" if span.style & MATHS else f"[{span.text}]" if span.style & BLANK else span.text
        parts.append(f"\u2066{part}\u2069" if span.style & FORMULA and is_right_to_left(lang) else part)
    return "".join(parts)


def logged_spans(text: str) -> Spans:
    """The reverse of `plain_spans`, as far as direction goes."""
    return tuple(Span(part, FORMULA * (index % 2)) for index, part in enumerate(re.split("[\u2066\u2069]", text)))


def plain_text(blocks: Iterable[Block], lang: str = "en") -> str:
    return "\n".join([_plain_block(block, lang) for block in blocks])


def _plain_block(block: Block, lang: str) -> str:
    match block:
        case Paragraph():
            return plain_spans(block.spans, lang)
        case Bullets():
            return "\n".join(
                f"{f'{number}.' if block.ordered else '-'} {plain_spans(item, lang)}"
                + ("\n" + plain_text(below, lang) if below else "").replace("\n", "\n  ")
                for number, item, below in block.entries()
            )
        case Code():
            return block.text
        case Equation():
            return plain_spans([Span(f"$${block.tex}$$", FORMULA)], lang)
        case Image():
            # The digest tells apart options that are pictures with one description.
            return f"[{block.description or 'image'} #{block.name[:6]}]"
        case Group():
            text = plain_text(block.blocks, lang)
            return "> " + text.replace("\n", "\n> ") if block.quoted else text
        case Table():
            return "\n".join(" | ".join(plain_spans(cell, lang) for cell in row) for row in (block.header, *block.rows))
        case Grids():
            return "\n".join(plain_spans(_grid_spans(picture), lang) for picture in block.pictures)
        case Figure():
            line = "\u2066{}\u2069" if is_right_to_left(lang) else "{}"
            return "\n".join(map(line.format, (*block.legend, *block.text)))


def running_spans(block: Block) -> Spans:
    """The block within a line of text."""
    match block:
        case Paragraph():
            return block.spans
        case Equation():
            return (Span(block.tex, MATHS | FORMULA),)
        case Group():
            return tuple([span for each in block.blocks for span in (Span(" "), *running_spans(each))][1:])
    return (Span(" ".join(plain_text([block]).split()), 0 if isinstance(block, Bullets | Image) else FORMULA),)


def _grid_spans(picture: GridPicture) -> Spans:
    return (*picture.caption, Span(": " if picture.caption else ""), Span(nested_text(picture.cells), FORMULA))


def nested_text(cells: Cells) -> str:
    """A grid as Python writes a list of lists."""
    return "[[" + "], [".join([", ".join(row) for row in cells]).replace("−", "-") + "]]"
