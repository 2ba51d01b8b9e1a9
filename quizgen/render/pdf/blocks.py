"""Content blocks as rows, for any printed document."""

from collections.abc import Iterable
from functools import lru_cache

from quizgen.model.content import (
    CODE,
    FORMULA,
    Block,
    Bullets,
    Code,
    Equation,
    Figure,
    Grids,
    Group,
    Image,
    Paragraph,
    Span,
    Spans,
    Table,
)
from quizgen.render.pdf.blank_tables import blank_table_rows, places_in
from quizgen.render.pdf.boxes import Box, gap, rectangle, spaced, stack
from quizgen.render.pdf.figures import figure_rows
from quizgen.render.pdf.grids import picture_box
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.tables import natural_width, table_rows
from quizgen.render.pdf.xobjects import image

_PIXEL = 0.75
"""In points, as on a web page."""
_IMAGE_EMS = 22
"""The tallest image, which leaves room on a page for its question."""
_CODE_SCALE = 0.9


def rows_of(layout: Layout, blocks: Iterable[Block], width: float) -> list[Box]:
    groups = []
    for block in blocks:
        rows = block_rows(layout, block, width)
        # A line of text brings some space of its own, and a drawing does not.
        air = gap(0.25 * layout.em)
        groups.append(rows if isinstance(block, Paragraph | Bullets) else [air, *rows, air])
    return spaced(groups, 0.4 * layout.em)


def block_rows(layout: Layout, block: Block, width: float) -> list[Box]:
    match block:
        case Paragraph():
            return list(layout.paragraph(block.spans, width))
        case Bullets():
            return _bullet_rows(layout, block, width)
        case Table() if any(map(places_in, (block.header, *block.rows))):
            return blank_table_rows(layout, block, width)
        case Table():
            return table_rows(layout, block, width)
        case Grids():
            pictures = [picture_box(layout, picture, width) for picture in block.pictures]
            return layout.flow(pictures, width, 2 * layout.em, right_to_left=False)
        case Figure():
            return figure_rows(layout, block, width)
        case Code():
            return _code_rows(layout, block, width)
        case Equation():
            box = equation_box(layout, block).within(width)
            return [Box(width, box.height, box.at((width - box.width) / 2, 0))]
        case Image():
            return [layout.row(image_box(layout, block, width), width)]
        case Group(quoted=True):
            inner = width - layout.em
            return [_beside_bar(layout, row, inner) for row in rows_of(layout, block.blocks, inner)]
        case Group():
            return rows_of(layout, block.blocks, width)


def _beside_bar(layout: Layout, row: Box, width: float) -> Box:
    """A row of a quotation."""
    bar = Box(1.5, row.height, rectangle(0, -row.sunk, 1.5, row.height, fill=0.6))
    return layout.hanging(bar, layout.em, [layout.row(row, width)])[0]


def equation_box(layout: Layout, equation: Equation) -> Box:
    formula, em = layout.typesetter.maths(equation.tex, True), layout.em
    baseline = (formula.ascent + 0.2) * em
    return Box(formula.width * em, baseline + (formula.descent + 0.2) * em, formula.at(0, baseline, em))


@lru_cache(maxsize=64)
def image_box(layout: Layout, picture: Image, width: float) -> Box:
    return image(picture.data, min(width, picture.width * _PIXEL), _IMAGE_EMS * layout.em)


def _code_rows(layout: Layout, code: Code, width: float) -> list[Box]:
    """Code, flush left in any language. A long line shrinks the type, as breaking it may change its meaning."""
    layout, margin = layout.variant("en", layout.em), 0.6 * layout.em
    lines = [(Span(line.replace(" ", "\u00a0"), CODE | FORMULA),) for line in code.text.split("\n")]
    room = width - 2 * margin
    widest = max([natural_width(layout, line) for line in lines]) + 1
    scale = min(_CODE_SCALE, max(room / widest, 0.6))
    rows = [row for line in lines for row in layout.paragraph(line, room, scale)]
    rows[0] = stack([gap(margin / 2), rows[0]])
    rows[-1] = stack([rows[-1], gap(margin / 2)])
    return [
        Box(width, row.height, rectangle(0, 0, width, row.height + 0.2, fill=0.95) + row.at(margin, 0)) for row in rows
    ]


def numeral(number: int, style: int = 0) -> Spans:
    """A list number, with its full stop on the side where the text goes on."""
    return (Span(str(number), style | FORMULA), Span(".", style))


def _bullet_rows(layout: Layout, bullets: Bullets, width: float) -> list[Box]:
    entries = list(bullets.entries())
    markers = [layout.label(numeral(number) if bullets.ordered else (Span("•"),)) for number, _, _ in entries]
    indent = max([marker.width for marker in markers], default=0) + 0.6 * layout.em
    rows: list[Box] = []
    for marker, (_, item, below) in zip(markers, entries, strict=True):
        blocks = (Paragraph(item), *below) if item else below
        rows += layout.hanging(marker, indent, rows_of(layout, blocks, width - indent))
    return rows
