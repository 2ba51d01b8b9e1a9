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
    bold,
)
from quizgen.render.pdf.boxes import Box, beside, gap, rectangle, rule, spaced, stack
from quizgen.render.pdf.figures import figure_rows
from quizgen.render.pdf.grids import picture_box
from quizgen.render.pdf.layout import UNLIMITED, Layout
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
        case Table():
            return _table_rows(layout, block, width)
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
    widest = max([_natural_width(layout, line) for line in lines]) + 1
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


def _table_rows(layout: Layout, table: Table, width: float) -> list[Box]:
    em = layout.em
    header = [tuple(map(bold, table.header))] if any(table.header) else []
    lines = [*header, *table.rows]
    count = max(map(len, lines), default=0)
    if not count:
        return []
    lines = [(*line, *[()] * (count - len(line))) for line in lines]
    space = 1.5 * em
    natural = [max([_natural_width(layout, cell) for cell in column]) + 0.1 for column in zip(*lines, strict=True)]
    # Below about six ems a column would break numbers apart, so the table shrinks instead.
    limit = max(_widest_column(natural, width - space * (count - 1)), 6 * em)
    widths = [min(column, limit) for column in natural]
    total = sum(widths) + space * (count - 1)
    rows = [rule(total, 0.8)]
    for index, line in enumerate(lines):
        cells = [stack(layout.paragraph(cell, column)) for cell, column in zip(line, widths, strict=True)]
        if index == len(lines) - 1:
            below = rule(total, 0.8)
        else:
            below = rule(total, 0.5) if index < len(header) else rule(total, 0.25, grey=0.6)
        rows.append(stack([gap(0.12 * em), beside(cells, space, layout.right_to_left), gap(0.12 * em), below]))
    return [layout.row(row, width) for row in rows]


@lru_cache(maxsize=4096)
def _natural_width(layout: Layout, spans: Spans) -> float:
    return layout.em * max([line.width for line in layout.typesetter.lines(spans, UNLIMITED, layout.right_to_left)])


def _widest_column(natural: list[float], width: float) -> float:
    """The most that a column may take: narrow ones keep their width, and the others share what is left."""
    for index, column in enumerate(sorted(natural)):
        if column > (share := width / (len(natural) - index)):
            return share
        width -= column
    return max(natural)
