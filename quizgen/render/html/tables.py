"""Whether a table fits a phone. It is judged from the text, since a saved page runs no script that could measure it."""

from quizgen.model.content import BLANK, FORMULA, MATHS, Spans, Table

PHONE_CHARACTERS = 34
"""What fits across a table on a screen 360 px wide, with two for the gap after each column."""
SHORT_CELL_CHARACTERS = 16
BLANK_CHARACTERS = 10


def is_long(cell: Spans) -> bool:
    """Whether the cell's formulas may wrap. A short one, such as a shape, stays on one line."""
    return sum(len(span.text) for span in cell) > SHORT_CELL_CHARACTERS


def is_wide(table: Table) -> bool:
    columns = zip(table.header, *table.rows, strict=False)
    return len(table.header) > 1 and sum(max(map(_least_width, column)) + 2 for column in columns) > PHONE_CHARACTERS


def _least_width(cell: Spans) -> int:
    """The length of the longest piece that cannot wrap."""
    if any(span.style & BLANK for span in cell):
        return BLANK_CHARACTERS
    unbroken = MATHS if is_long(cell) else FORMULA
    pieces = [piece for span in cell for piece in ([span.text] if span.style & unbroken else span.text.split())]
    return max(map(len, pieces), default=0)
