"""Which rows of a class list are students."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile

from quizgen.formats import roster_words as words
from quizgen.formats.tables import Row, Table, folded, reads_as
from quizgen.model.phrases import Message


def classify_rows(table: Table, header: Row, found: Mapping[str, int]) -> Iterator[tuple[Row, Message | None]]:
    """Every row but the header, with the reason to skip it if it is not a student's."""
    body = table.below(header)
    figures = _rows_of_figures(body, found)
    # Teams' attendance report goes on to list everybody again.
    end = next((row.number for row in body if reads_as(r"\dinmeetingactivities", "".join(row.cells))), None)
    for row in table.rows:
        if end and row.number >= end:
            yield row, Message("another part of the report")
        elif row is not header:
            yield row, Message("not a student") if row.number in figures else _reason_to_skip(row, header, found)


def _filled(row: Row, found: Mapping[str, int], meanings: Iterable[str]) -> list[str]:
    return [text for meaning in meanings if (text := row.cell(found.get(meaning)))]


def _rows_of_figures(body: list[Row], found: Mapping[str, int]) -> set[int]:
    """In any language: two or more rows above or below the students, each one word with no id, and then figures."""

    def is_figures(row: Row) -> bool:
        others = "".join(cell for column, cell in enumerate(row.cells) if column not in found.values())
        one_word = len(" ".join(_filled(row, found, words.NAMES)).split()) == 1
        return one_word and not _filled(row, found, words.IDS) and re.search(r"\d", others) is not None

    runs = [list(takewhile(is_figures, rows)) for rows in (body, body[::-1])]
    numbers = {row.number for run in runs if len(run) > 1 for row in run}
    students = [row for row in body if row.number not in numbers]
    return numbers if students and all(_filled(row, found, words.IDS) for row in students) else set()


def _reason_to_skip(row: Row, header: Row, found: Mapping[str, int]) -> Message | None:
    if row.number < header.number:
        return Message("above the header")
    names, ids = _filled(row, found, words.NAMES), _filled(row, found, words.IDS)
    filled = [cell for cell in row.cells if cell]
    if not names and not ids:
        return Message("no name or id")
    if row.cells == header.cells:
        return Message("repeated header")
    if _is_labelled(filled[0], names, ids, has_ids=bool(found.keys() & set(words.IDS))):
        return Message("not a student")
    if len(filled) == 1 and (_is_remark(filled[0], header, found) or (" " in filled[0] and not names)):
        return Message("a title or remark")
    login, school_id = row.cell(found.get("login")), row.cell(found.get("id"))
    # Canvas translates its test student's name, but always gives it a long hash for a login.
    hashed = "canvas_id" in found and not school_id and reads_as("[0-9a-f]{40}", login)
    if (
        hashed
        or any(reads_as(words.TEST_STUDENT, name) for name in ("".join(names), *names))
        or login.endswith("_previewuser")
    ):
        return Message("test student")
    roles = re.split("[,;]", row.cell(found.get("role")))
    if not any(reads_as(words.STUDENT_ROLE, role) and not reads_as(words.STAFF_ROLE, role) for role in roles):
        return Message("staff") if any(reads_as(words.STAFF_ROLE, role) for role in roles) else None
    return None


def _is_labelled(first_cell: str, names: list[str], ids: list[str], has_ids: bool) -> bool:
    """Whether a row is called Total or Points. Mean and Date are surnames too, but come with a name or a real id."""
    pattern = f"{words.SUMMARY}|{words.ROW_LABEL}" if has_ids else words.SUMMARY
    labels = [cell for cell in (first_cell, *names) if reads_as(pattern, cell)]
    named = any(folded(name).isalpha() for name in names if name not in labels)
    identified = set(names) & set(labels) and any(re.search(r"@|\d{4}", text) for text in ids)
    return bool(labels) and not named and not identified


def _is_remark(text: str, header: Row, found: Mapping[str, int]) -> bool:
    """Whether the only cell of a row is prose, such as `Printed on 5 May`."""
    dated = " " in text and re.search(r"\d", text) and (len(found) > 1 or not header.number)
    return bool(dated or ":" in text or text.startswith("# ") or not folded(text) or reads_as(words.LIST_TITLE, text))
