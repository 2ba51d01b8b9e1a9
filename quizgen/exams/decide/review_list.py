"""The review list as a table: writing it, and taking the decisions that were typed into it."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from quizgen.exams.decide.decisions import Choice, Settled, settle
from quizgen.exams.gradebook.result_files import REVIEW_TABLE, SUBSTITUTE
from quizgen.exams.gradebook.review import ReviewItem
from quizgen.exams.gradebook.store import Gradebook
from quizgen.exams.print.folder import content_digest
from quizgen.formats.tables import Table, csv_bytes, identifier, read_tables
from quizgen.model.errors import UserError

_COLUMNS = ("item", "decision", "best_reading", "problem", "choices", "student", "pictures", "source", "stamp")
"""A stamp such as `r7-3fa2c1d0` says that there were 7 decisions when the row was written, and checks its text."""
_UNCHECKED = ("item", "decision", "best_reading", "stamp")


class ReviewList(Struct, frozen=True):
    """A review list as the instructor saved it."""

    choices: list[Choice]
    annotated: bool
    """Whether anything but decisions was typed into it."""
    has_our_columns: bool


def review_csv(items: Sequence[ReviewItem], revision: int) -> bytes:
    rows = [_COLUMNS]
    for item in items:
        text = (str(item.problem), str(item.choices), item.student, "; ".join(item.pictures), "; ".join(item.places))
        rows.append((item.name, "", item.guess, *text, f"r{revision}-{_checksum(text)}"))
    return csv_bytes(rows)


def _checksum(cells: Iterable[str]) -> str:
    """Of what a spreadsheet does not change when it saves: it drops the zeros of an id, and may drop accents."""
    kept = [
        character for cell in cells for character in cell.lstrip("'0") if character.isascii() and character.isalnum()
    ]
    return f"{crc32(''.join(kept).encode()):08x}"


def read_review_list(path: Path) -> ReviewList | None:
    """None for a table that is not a review list."""
    try:
        return _review_list(read_tables(path)[0])
    except UserError:
        # A few names may not tell the file's code page, which does not matter if the decisions are ASCII.
        found = _review_list(read_tables(path, "latin-1")[0])
        if found and all((choice.item + choice.typed).isascii() for choice in found.choices):
            return found
        raise


def _review_list(table: Table) -> ReviewList | None:
    headers = [[cell.lower() for cell in row.cells] for row in table.rows]
    start = next((place for place, cells in enumerate(headers) if "item" in cells and "decision" in cells), None)
    if start is None:
        return None
    header = headers[start]
    columns = {name: header.index(name) for name in _COLUMNS if name in header}
    rows, annotated = table.rows[start + 1 :], start > 0 or not set(header) <= {*_COLUMNS, ""}
    stamps = [row.cell(columns.get("stamp")).removeprefix("r").partition("-") for row in rows]
    revisions = [int(revision) if revision.isdecimal() else None for revision, _, _ in stamps]
    # A row that was added by hand is as old as the list that it was added to.
    oldest = min((each for each in revisions if each is not None), default=0)
    choices = []
    for row, revision, (_, _, checksum) in zip(rows, revisions, stamps, strict=True):
        item, typed = row.cell(columns["item"]), row.cell(columns["decision"])
        if typed:
            typed = (
                identifier(table, row, columns["decision"]) if re.fullmatch(r"(?!.*-q\d+-).*student", item) else typed
            )
            choices.append(Choice(item, typed, table.place(row), oldest if revision is None else revision))
        text = [cell for place, cell in enumerate(row.cells) if place not in map(columns.get, _UNCHECKED)]
        if "stamp" in columns:
            annotated |= any(text) and checksum != _checksum(text)
        else:
            annotated |= any(row.cells[len(header) :])
    return ReviewList(choices, annotated, columns.keys() >= set(_COLUMNS[:-1]))


def take_review_lists(book: Gradebook) -> dict[Path, Settled]:
    """Settles what has been typed into the list in the exam's folder. If that is all it holds, it may be replaced."""
    settled, written = {}, book.files.paths(REVIEW_TABLE)
    for path in sorted({book.folder / REVIEW_TABLE, *book.folder.glob(f"review{SUBSTITUTE}*.csv")}):
        if not path.is_file() or book.files.is_ours(path):
            continue
        digest = content_digest(path)
        try:
            found = read_review_list(path) if path.stat().st_size else ReviewList([], False, False)
            if found is None:
                raise UserError(
                    "{path} has lost its item or decision column. Put it back, or delete the file.", path=path
                )
        except UserError:
            if path in written:
                raise
            continue  # Someone else's file of the same name.
        if path in written or found.has_our_columns:
            if found.choices:
                settled[path] = settle(book, found.choices)
            if digest and not found.annotated:
                book.files.adopt({path: (REVIEW_TABLE, digest)})
    return settled
