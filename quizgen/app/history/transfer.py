"""Moving history between databases."""

import sys
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from msgspec import Struct

from quizgen.app.history.history_lines import encode_line, read_lines
from quizgen.app.saving import saving, write_errors
from quizgen.learning.log import AnswerEntry
from quizgen.learning.papers import retracted_sitting
from quizgen.model.errors import UserError, suggestion
from quizgen.model.files import read_errors
from quizgen.model.phrases import Message
from quizgen.store import bulk
from quizgen.store.database import Database
from quizgen.store.names import DEFAULT_LEARNER, learner_name
from quizgen.store.rows import row_of

STANDARD_STREAM = Path("-")


class ImportTally(Struct, frozen=True, kw_only=True):
    """What an import did for one learner."""

    learner: str
    source: str
    """The learner's name in the file."""
    added: int
    already_there: int


def chosen_learners(database: Database, name: str | None) -> list[str]:
    """The one named, or everyone who has a history."""
    names = bulk.learner_names(database)
    if name is None:
        return names
    if (name := learner_name(name)) not in names:
        raise UserError(
            "There is no history for the learner '{name}' in {db}. {advice}",
            name=name,
            db=database.name,
            advice=suggestion(name, names),
        )
    return [name]


def export_history(database: Database, path: Path, name: str | None = None, force: bool = False) -> dict[str, int]:
    """Writes the log of one learner or of all, and returns how many entries each had."""
    names = chosen_learners(database, name)
    if path == STANDARD_STREAM:
        with write_errors(Message("the export")), open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            return _write(database, names, stream)
    refusal = Message("holds something that this export does not")
    with saving(path, force, _has_every_line, refusal, private=True) as file:
        return _write(database, names, file)


def portable_history(database: Database, name: str) -> Iterator[bytes]:
    """One learner's log, which joins the default history of whoever imports it."""
    lines = (encode_line(DEFAULT_LEARNER, *stored) for stored in bulk.stored_entries(database, name))
    # A server sends each piece by itself, which costs far more than making a line.
    return iter(lambda: b"".join(islice(lines, 100)), b"")


def import_history(
    database: Database, path: Path, name: str | None = None, source: str | None = None, replace: bool = False
) -> list[ImportTally]:
    """`source` picks one of the file's learners, and `name` says whose history it joins here.

    With `replace`, an exam's file takes the place of another student's that was imported by mistake.
    """
    label = Message("standard input") if path == STANDARD_STREAM else path
    rows: dict[str, list[dict[str, Any]]] = {}
    numbers: dict[tuple[str, str], int] = {}
    exams: set[str] = set()
    with (
        read_errors(label),
        open(0 if path == STANDARD_STREAM else path, "rb", closefd=path != STANDARD_STREAM) as file,
    ):
        for number, line in read_lines(file, label):
            rows.setdefault(line.learner, []).append(row_of(line.entry, line.position))
            numbers[line.learner, line.entry.id] = number
            if isinstance(line.entry, AnswerEntry) and line.entry.graded:
                exams.add(line.entry.sitting)
            elif sitting := retracted_sitting(line.entry):
                exams.add(sitting)
    sources = _sources(sorted(rows), name, source, label)
    try:
        added = bulk.add_rows(database, {learner: rows[own] for learner, own in sources.items()}, exams, replace)
    except bulk.OtherPaper as error:
        raise UserError(
            "Nothing was imported from {label}. {error} If this file is a classmate's, leave it out, or "
            "give it a history of its own with --learner NAME. If the earlier file was the wrong one, "
            "add --replace.",
            label=label,
            error=error,
        ) from None
    except bulk.Conflict as conflict:
        number = numbers[sources[conflict.learner], conflict.entry_id]
        raise UserError(
            "Nothing was imported, because of line {number} of {label}. {conflict} Entries never change, "
            "so one of the two has been edited. Delete that line and import again.",
            number=number,
            label=label,
            conflict=conflict,
        ) from None
    return [
        ImportTally(learner=learner, source=own, added=added[learner], already_there=len(rows[own]) - added[learner])
        for learner, own in sources.items()
    ]


def _sources(in_file: Sequence[str], name: str | None, source: str | None, label: Path | Message) -> dict[str, str]:
    """For each learner here, the one in the file whose entries they get. Two people are never pooled."""
    if not in_file or (name is None and source is None):
        return {learner: learner for learner in in_file}
    picked = in_file[0] if source is None and len(in_file) == 1 else learner_name(name if source is None else source)
    if picked not in in_file:
        raise UserError(
            "Nothing was imported: {label} has no learner '{name}'. Say whose entries to take with --from NAME. "
            "{advice}",
            label=label,
            name=picked,
            advice=suggestion(picked, in_file),
        )
    return {picked if name is None else learner_name(name): picked}


def _write(database: Database, names: Sequence[str], file: BinaryIO) -> dict[str, int]:
    counts = dict.fromkeys(names, 0)
    for name in names:
        for position, entry in bulk.stored_entries(database, name):
            file.write(encode_line(name, position, entry))
            counts[name] += 1
    return counts


def _has_every_line(old: Path, new: Path) -> bool:
    with old.open("rb") as before, new.open("rb") as after:
        kept = {blake2b(line.strip(), digest_size=16).digest() for line in after}
        return all(blake2b(line.strip(), digest_size=16).digest() in kept for line in before)
