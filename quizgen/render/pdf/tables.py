"""Tables of text. One that is too wide for the page shrinks."""

from functools import lru_cache

from quizgen.model.content import Span, Spans, Table, bold
from quizgen.render.pdf.boxes import Box, beside, gap, rule, stack
from quizgen.render.pdf.layout import UNLIMITED, Layout

LANGUAGE_BREAK = Span("\n")
"""Between the two languages of a cell."""


def table_rows(layout: Layout, table: Table, width: float) -> list[Box]:
    em = layout.em
    header = [tuple(map(bold, table.header))] if any(table.header) else []
    lines = [*header, *table.rows]
    count = max(map(len, lines), default=0)
    if not count:
        return []
    lines = [(*line, *[()] * (count - len(line))) for line in lines]
    space = 1.5 * em
    natural = [max([natural_width(layout, cell) for cell in column]) + 0.1 for column in zip(*lines, strict=True)]
    # Below about six ems a column would break numbers apart, so the table shrinks instead.
    limit = max(_widest_column(natural, width - space * (count - 1)), 6 * em)
    widths = [min(column, limit) for column in natural]
    total = sum(widths) + space * (count - 1)
    rows = [rule(total, 0.8)]
    for index, line in enumerate(lines):
        cells = [cell_box(layout, cell, column) for cell, column in zip(line, widths, strict=True)]
        if index == len(lines) - 1:
            below = rule(total, 0.8)
        else:
            below = rule(total, 0.5) if index < len(header) else rule(total, 0.25, grey=0.6)
        rows.append(stack([gap(0.12 * em), beside(cells, space, layout.right_to_left), gap(0.12 * em), below]))
    # Headings never end a page.
    kept = len(header) + 2
    return [layout.row(row, width) for row in (stack(rows[:kept]), *rows[kept:])]


def cell_box(layout: Layout, cell: Spans, width: float) -> Box:
    """Each language is a paragraph of its own, so that it runs its own way."""
    return stack([row for text in languages_of(cell) for row in layout.paragraph(text, width)])


def languages_of(cell: Spans) -> list[Spans]:
    """A cell's text, and its translation if that stands below it."""
    breaks = [place for place, span in enumerate(cell) if span.text == LANGUAGE_BREAK.text]
    return [cell[: breaks[0]], cell[breaks[0] + 1 :]] if breaks else [cell]


@lru_cache(maxsize=4096)
def natural_width(layout: Layout, spans: Spans) -> float:
    lines = [layout.typesetter.lines(text, UNLIMITED, layout.right_to_left) for text in languages_of(spans)]
    return layout.em * max([line.width for each in lines for line in each], default=0)


def _widest_column(natural: list[float], width: float) -> float:
    """The most that a column may take: narrow ones keep their width, and the others share what is left."""
    for index, column in enumerate(sorted(natural)):
        if column > (share := width / (len(natural) - index)):
            return share
        width -= column
    return max(natural)
