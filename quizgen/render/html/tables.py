"""Whether a table fits a phone. It is judged from the text, since a saved page runs no script that could measure it."""

from quizgen.model.content import FORMULA, MATHS, Spans, Table

PHONE_CHARACTERS = 32
"""What fits across a table on a screen 360 px wide, with one for the gap after each column."""
SHORT_CELL_CHARACTERS = 16


def is_long(cell: Spans) -> bool:
    """Whether the cell's formulas may wrap. A short one, such as a shape, stays on one line."""
    return sum(len(span.text) for span in cell) > SHORT_CELL_CHARACTERS


def is_wide(table: Table) -> bool:
    columns = zip(table.header, *table.rows, strict=False)
    return len(table.header) > 1 and sum(max(map(_least_width, column)) + 1 for column in columns) > PHONE_CHARACTERS


def _least_width(cell: Spans) -> int:
    """The length of the longest piece that cannot wrap."""
    unbroken = MATHS if is_long(cell) else FORMULA
    pieces = [piece for span in cell for piece in ([span.text] if span.style & unbroken else span.text.split())]
    return max(map(len, pieces), default=0)
