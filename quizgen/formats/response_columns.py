"""Which column of a table of answers holds what."""

import re
from collections.abc import Callable, Mapping

from msgspec import Struct

from quizgen.formats import roster_words
from quizgen.formats.headers import HEADER_SEARCH_ROWS, Headers, find_columns
from quizgen.formats.tables import Row, Table, folded, reads_as
from quizgen.model import reading
from quizgen.model.errors import UserError

_HEADERS: Headers = {
    "copy": ["copy(number|no|id)?|(رقم)?(ال)?نسخه", "(key|exam|test)?version|form|variant|(ال)?نموذج"],
    "student": [roster_words.STUDENT],
    **{meaning: roster_words.HEADERS[meaning] for meaning in ("id", "email", "login", "first", "last", "name")},
    "custom_id": ["customid|externalid"],
    "status": ["status|attendance"],
}
WHO = ("copy", "id", "custom_id", "login", "email", "name", "last", "student")
_NUMBER = r"(?:q|question|item|س|سوال|السوال)?0*([1-9]\d{0,2})"
POINTS = "(?:points?|pts|scores?|marks?)"
_COLUMNS = {
    "exported": (r"stu(\d{1,3})", rf"{_NUMBER}studentresponses?"),
    "answer": (rf"{_NUMBER}(?:answer|response)?", rf"(?:answer|response){_NUMBER}"),
    "short": (rf"(?:a|ans){_NUMBER}",),
    "points": (f"a?{_NUMBER}{POINTS}", POINTS + _NUMBER),
}
_ALL_ANSWERS = "answers|responses|(ال)?اجابات"


class Target(Struct, frozen=True):
    """What a column answers, where only the exam can tell: a slot, a part, or a question in the booklet."""

    number: int = 0
    """As printed. 0 where the column names a slot."""
    slot: int = 0
    part: str = ""
    is_points: bool = False
    in_booklet: bool = False
    """If so, its cells are kept as they were typed, for the marker to read."""


Targets = Callable[[str], Target | None]
"""A header's target, or None if it needs none. It raises `UserError` for one that is ambiguous or names nothing."""


class ResponseColumns(Struct, frozen=True):
    """Which columns of a table of answers hold what."""

    header: Row
    who: dict[str, int]
    """The columns that say whose a row is, by meaning."""
    answers: dict[int, int]
    """By question number, as is `points`."""
    points: dict[int, int]
    all_answers: int | None
    """A column that holds all of a student's answers in one cell."""
    exported: bool = False
    """If so, each row is a scanned sheet, even one with nothing on it."""
    targets: dict[Target, int] = {}

    @property
    def graded(self) -> tuple[int, ...]:
        """The columns that each hold one answer, or its points."""
        return (*self.answers.values(), *self.points.values(), *self.targets.values())


def question_of(header: str, kind: str) -> int | None:
    """The number of the question that a header names, if it heads this kind of column."""
    text = reading.normalise(header)
    if kind == "answer":
        text = re.sub(r"\(\d[^()]*\)$", "", text)
    # Folded, 1.2 would be question 12.
    if len(re.findall(r"\d+", text)) == 1:
        for pattern in _COLUMNS[kind]:
            if found := re.fullmatch(pattern, folded(text)):
                return int(found[1])
    return None


def find_response_header(table: Table, target_of: Targets) -> Row | None:
    """The row that heads both whose the answers are and the answers."""

    def heads_answers(cell: str) -> bool:
        try:
            return (
                reads_as(_ALL_ANSWERS, cell)
                or any(question_of(cell, kind) for kind in _COLUMNS)
                or bool(target_of(cell))
            )
        except UserError:
            return True

    def says_who(row: Row) -> bool:
        return any(reads_as(pattern, cell) for cell in row.cells for meaning in WHO for pattern in _HEADERS[meaning])

    candidates = [
        row for row in table.rows[:HEADER_SEARCH_ROWS] if says_who(row) and any(map(heads_answers, row.cells))
    ]
    # A title such as "Version, 2" can pass for a header, but is narrower than the real one.
    return max(candidates, key=lambda row: sum(map(bool, row.cells)), default=None)


def find_response_columns(table: Table, header: Row, named: Mapping[str, str], target_of: Targets) -> ResponseColumns:
    targets: dict[Target, int] = {}

    def numbered(kind: str) -> dict[int, int]:
        found: dict[int, int] = {}
        for column, cell in enumerate(header.cells):
            number = None if column in targets.values() else question_of(cell, kind)
            if number and found.setdefault(number, column) != column:
                raise UserError(
                    "{header}: columns {found} and {column} are both for question {number}. Rename or remove one.",
                    header=table.place(header),
                    found=found[number] + 1,
                    column=column + 1,
                    number=number,
                )
        return found

    who = find_columns(table, header, _HEADERS, named)
    if exported := numbered("exported"):
        return ResponseColumns(header, who, exported, {}, None, exported=True)
    together = next((column for column, cell in enumerate(header.cells) if reads_as(_ALL_ANSWERS, cell)), None)
    targets = _targets(table, header, [together, *who.values()], target_of)
    answers = numbered("answer") or (numbered("short") if together is None else {})
    return ResponseColumns(header, who, answers, numbered("points"), together, targets=targets)


def _targets(table: Table, header: Row, taken: list[int | None], target_of: Targets) -> dict[Target, int]:
    targets: dict[Target, int] = {}
    for column, cell in enumerate(header.cells):
        try:
            target = None if column in taken else target_of(cell)
        except UserError as error:
            raise UserError(
                "{header}, column {name!r}: {error}", header=table.place(header), name=cell[:60], error=error
            ) from None
        if target and targets.setdefault(target, column) != column:
            raise UserError(
                "{header}: the columns {one!r} and {other!r} are for the same answer. Remove one.",
                header=table.place(header),
                one=header.cells[targets[target]],
                other=cell,
            )
    return targets
