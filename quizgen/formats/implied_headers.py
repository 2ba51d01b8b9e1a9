"""Understanding a table of answers that has no header, from what the exam knows of its papers."""

import re
from collections.abc import Callable, Collection, Container

from msgspec import Struct

from quizgen.formats.response_cells import read_answer, read_copy, split_answers
from quizgen.formats.response_columns import Targets
from quizgen.formats.tables import Row, Table, reads_as
from quizgen.model.errors import UserError

ABSENT = "absent|abs|missing|excused|noshow|غايبه?"


class Takers(Struct, frozen=True):
    """What an exam knows of its papers, by which a table's columns can be understood."""

    copies: Container[str]
    is_student: Callable[[str], bool]
    target_of: Targets = lambda header: None
    booklet: Collection[int] = ()
    """The numbers of the questions that are answered in the booklet."""


def implied_header(table: Table, count: int, takers: Takers) -> Row | None:
    """A header for a table without one, if every row is a copy, a student or both, and then the exam's answers."""
    width = max(len(row.cells) for row in table.rows)
    found = []
    for leading in range(1, min(3, width)):
        who = [_implied_meaning(table, column, takers) for column in range(leading)]
        cells = [row.cells[leading:] for row in table.rows]
        if "" in who or len(set(who)) < leading or cells[0] == tuple(map(str, range(1, count + 1))):
            continue
        if width - leading == count and all(_is_answer(cell) for row in cells for cell in row):
            found.append((*who, *(f"Q{number}" for number in range(1, count + 1))))
        elif width - leading == 1 < count and all(_is_all_answers("".join(row), count) for row in cells):
            found.append((*who, "answers"))
    return Row(0, found[0]) if len(found) == 1 else None


def _implied_meaning(table: Table, column: int, takers: Takers) -> str:
    """`copy` or `student`, by what a column holds. Empty where it could hold either, or holds neither."""
    cells = [row.cell(column) for row in table.rows]
    copies = all(read_copy(cell) in takers.copies for cell in cells)
    students = [bool(cell) and takers.is_student(cell) for cell in cells]
    if copies:
        # A second column of letters is more likely the first answer than a version.
        return "" if all(students) or (column and not all(map(str.isdigit, cells))) else "copy"
    return "student" if 2 * sum(students) >= len(cells) else ""


def _is_answer(cell: str) -> bool:
    return reads_as(ABSENT, cell) or re.fullmatch(r"[A-H]*|-?[\d./]+", read_answer(cell, "?")) is not None


def _is_all_answers(text: str, count: int) -> bool:
    try:
        return all(map(_is_answer, split_answers(text, count, set(), "")))
    except UserError:
        return reads_as(ABSENT, text)
