"""Tables to be filled in by hand. Their boxes keep their size, so the text gives way or the table is refused."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from quizgen.model.content import FORMULA, Span, Spans, Table, bold, plain_spans
from quizgen.render.pdf.boxes import Box, beside, gap, rule, stack
from quizgen.render.pdf.inline import Blank
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.pages import booklet_height
from quizgen.render.pdf.tables import LANGUAGE_BREAK, cell_box, languages_of, natural_width
from quizgen.render.pdf.text import DOT

Line = tuple[Spans, ...]
_SPACE, _ROOMY_SPACE = 11.0, 22.0
"""Between columns, in points."""
_MOST_FOLDED = 5
"""How many columns of text may become a line above each row's boxes."""
_NARROWEST_TEXT = 8
"""The ems below which a column of text is not wrapped."""


class TooWide(Exception):
    """A table whose boxes do not fit across the page. `part` is one of its blanks, and `excess` is in points."""

    def __init__(self, part: str, excess: float) -> None:
        super().__init__(part, excess)
        self.part, self.excess = part, excess


def places_in(cells: Sequence[Spans]) -> list[Blank]:
    return [span for cell in cells for span in cell if isinstance(span, Blank) and span.drawing]


def blank_table_rows(layout: Layout, table: Table, width: float) -> list[Box]:
    """The table as one row, which is as wide as the page's text if `width` is too little.

    A table that no page can hold comes in several pieces, each with the header.
    """
    header = [tuple([cell if places_in([cell]) else bold(cell) for cell in table.header])] if any(table.header) else []
    count = max(map(len, (table.header, *table.rows)))
    lines = [(*line, *[()] * (count - len(line))) for line in (*header, *table.rows)]
    columns, page = list(zip(*lines, strict=True)), layout.style.text_width
    first = next(index for index, column in enumerate(columns) if places_in(column))
    least = [max([_least_width(layout, cell) for cell in column]) for column in columns]
    natural = [max([natural_width(layout, cell) for cell in column]) + 0.1 for column in columns]
    folded = first if _total(least) > page and first <= _MOST_FOLDED else 0
    if (needed := _total(least[folded:])) > page:
        raise TooWide(places_in(columns[first])[0].part, needed - page)
    room = width if _total(natural[folded:]) <= width else page
    widths = _shared_out(least[folded:], natural[folded:], room)
    space = min((room - sum(widths)) / max(len(widths) - 1, 1), _ROOMY_SPACE)
    total = room if folded else sum(widths) + space * (len(widths) - 1)
    rows = []
    for index, line in enumerate(lines):
        cells = [cell_box(layout, cell, wide) for cell, wide in zip(line[folded:], widths, strict=True)]
        row = [layout.row(beside(cells, space, layout.right_to_left, drop=0.5), total)]
        is_header = index < len(header)
        if folded and not is_header:
            row[:0] = _caption_rows(layout, table.header, line[:folded], total)
        below = rule(total, 0.5) if is_header else rule(total, 0.25, grey=0.6)
        rows.append(stack([gap(1.5), *row, gap(1.5), rule(total, 0.8) if index == len(lines) - 1 else below]))
    top = [rule(total, 0.8), *rows[: len(header)]] if not places_in(table.header) else [rule(total, 0.8)]
    pieces = _pieces(layout, top, rows[len(top) - 1 :])
    return [layout.row(piece, room) for piece in pieces]


def _pieces(layout: Layout, top: list[Box], rows: list[Box]) -> list[Box]:
    height, head = sum([row.height for row in rows]), sum([row.height for row in top])
    page = booklet_height(layout)
    if head + height <= page - 3 * layout.leading:
        return [stack([*top, *rows])]
    # Two pieces fit on a page, and the first has room for its question above it.
    each = math.ceil(len(rows) / math.ceil(height / (0.4 * page)))
    return [stack([gap(layout.em), *top, *rows[start : start + each]]) for start in range(0, len(rows), each)]


def _caption_rows(layout: Layout, header: Line, cells: Line, width: float) -> Sequence[Box]:
    """Cells that were translated give the second language a caption of its own, which can run its own way."""
    if not layout.second or not any(LANGUAGE_BREAK in cell for cell in cells):
        return layout.paragraph(_caption(header, cells), width)
    names, texts = list(map(languages_of, header)), list(map(languages_of, cells))
    first = _caption(tuple([name[0] for name in names]), tuple([text[0] for text in texts]))
    second = _caption(tuple([name[-1] for name in names]), tuple([text[1] if text[1:] else () for text in texts]))
    return layout.parallel([first, second], width)


def _caption(header: Line, cells: Line) -> Spans:
    """A row's first cells on one line. A bare number follows its heading, and so does any cell among several."""
    spans: list[Span] = []
    for index, (name, cell) in enumerate(zip_longest(header[: len(cells)], cells, fillvalue=())):
        speaks = any(map(str.isalpha, plain_spans(cell))) and (not index or len(cells) == 2)
        if cell:
            spans += (DOT, *(() if speaks or not name else (*name, Span(": "))), *(cell if index else bold(cell)))
    return tuple([Span(" / ", span.style) if span.text == "\n" else span for span in spans[1:]])


def _total(widths: Sequence[float]) -> float:
    return sum(widths) + _SPACE * (len(widths) - 1)


def _shared_out(least: Sequence[float], natural: Sequence[float], room: float) -> list[float]:
    """Each column's least width, and a like share of what more it wants."""
    wanted = sum(natural) - sum(least)
    share = min((room - _total(least)) / wanted, 1) if wanted > 0 else 0
    return [low + (high - low) * share for low, high in zip(least, natural, strict=True)]


@lru_cache(maxsize=4096)
def _least_width(layout: Layout, cell: Spans) -> float:
    """Enough for its boxes, and for no word or formula to be broken."""
    words = [
        (each,)
        for span in cell
        for each in ([span] if span.style & FORMULA else [Span(word, span.style) for word in span.text.split()])
    ]
    widest = max([natural_width(layout, word) for word in words], default=0)
    return 0.1 + min(natural_width(layout, cell), max(widest, _NARROWEST_TEXT * layout.em))
