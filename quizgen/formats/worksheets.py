"""A Moodle assignment's grading worksheet, whose participant numbers say whose each uploaded file is."""

import re
from pathlib import Path

from msgspec import Struct

from quizgen.formats.roster_columns import find_roster_columns
from quizgen.formats.tables import identifier, read_tables
from quizgen.model.errors import UserError

_PARTICIPANT = re.compile(r"\D+(\d+)")
"""The word before the number follows Moodle's language."""


class Participant(Struct, frozen=True):
    number: int
    name: str
    id: str
    login: str
    email: str


def read_worksheet(path: Path, encoding: str | None = None) -> list[Participant]:
    table = read_tables(path, encoding)[0]
    header, found = find_roster_columns(table, {"canvas_id": "1"})
    participants = []
    for row in table.below(header):
        if not (number := _PARTICIPANT.fullmatch(row.cell(0))):
            raise UserError(
                "{row} does not start with a participant, such as 'Participant 12'. In the Moodle assignment, turn on "
                "'Offline grading worksheet' and choose 'Download grading worksheet'.",
                row=table.place(row),
            )
        name, login, email = (row.cell(found.get(meaning)) for meaning in ("name", "login", "email"))
        school_id = identifier(table, row, found.get("id"))
        participants.append(Participant(int(number[1]), name, school_id, login, email))
    return participants


def feedback_path(participant: int, name: str, file: str) -> str:
    """Where in a zip Moodle looks for someone's feedback file. It splits the folder's name at underscores."""
    return f"{name.replace('_', '-')}_{participant}_assignsubmission_file/{file}"
