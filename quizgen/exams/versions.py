"""Opening an exam's gradebook: starting one, converting the files of format 1, and refusing a newer format."""

import re
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from msgspec import DecodeError, Struct, json

from quizgen.app.saving import write_errors, write_whole
from quizgen.exams.gradebook.amendments import Amendment
from quizgen.exams.gradebook.exam import Exam
from quizgen.exams.gradebook.make_ups import original_folder
from quizgen.exams.gradebook.readings import Source
from quizgen.exams.gradebook.result_files import (
    CANVAS,
    FEEDBACK,
    GRADES,
    GRADING,
    HISTORIES,
    MOODLE,
    REPORT,
    REVIEW_PAGE,
)
from quizgen.exams.gradebook.review import Decision
from quizgen.exams.gradebook.store import TABLES, Gradebook, insert_amendment, insert_decisions, insert_source
from quizgen.exams.manifest_file import open_manifest
from quizgen.exams.print.folder import MANIFEST, content_digest
from quizgen.exams.report.tables import grades_csv, uploads
from quizgen.exams.score.grades import assess
from quizgen.model.errors import UserError

FORMAT = 2
GRADEBOOK = f"{GRADING}/gradebook.sqlite"
OLD_FILES = f"{GRADING}/format-1"
_STAMP = f"{GRADING}/decisions.json"
"""Format 1 kept its decisions here. The file now holds only a `_Stamp`, which makes that release refuse the folder."""
_UNSTAMPED = 1
"""The gradebook's `user_version` until the stamp is written. Until then it can be made again from the old files."""

Kind = TypeVar("Kind")


class _Stamp(Struct):
    format: int
    exam_id: str = ""


class _OldJournal(Struct):
    started: str | None = None
    decisions: list[Decision] = []
    amendments: list[Amendment] = []


@contextmanager
def open_gradebook(folder: Path, waiting: Callable[[], None] = lambda: None) -> Iterator[Gradebook]:
    """One run at a time: a second calls `waiting`, and waits for the first."""
    folder = original_folder(folder)
    lock = FileLock(folder / GRADING / "lock")
    with ExitStack() as stack:
        with write_errors(folder / GRADING):
            try:
                stack.enter_context(lock.acquire(timeout=0))
            except Timeout:
                waiting()
                stack.enter_context(lock.acquire())
        try:
            yield _open(folder, stack)
        except sqlite3.OperationalError as error:
            raise UserError(
                "Cannot use {path}: {error}. See that the disk has room.", path=folder / GRADEBOOK, error=error
            ) from None
        except sqlite3.DatabaseError as error:
            raise UserError(
                "{path} is damaged ({error}). Restore it from a backup.", path=folder / GRADEBOOK, error=error
            ) from None


def _open(folder: Path, stack: ExitStack) -> Gradebook:
    path, stamp_file = folder / GRADEBOOK, folder / _STAMP
    stamped = _load(stamp_file, _Stamp).format if stamp_file.exists() else 0
    version = _version(path)
    if (found := max(stamped, version)) > FORMAT:
        raise UserError(
            "{parent} has format {found}, and this quizgen reads {format}. Upgrade quizgen.",
            parent=path.parent,
            found=found,
            format=FORMAT,
        )
    if stamped == FORMAT and not version:
        raise UserError(
            "{path} is missing. Restore it from a backup, or delete {parent} to grade from the start.",
            path=path,
            parent=path.parent,
        )
    if stamped == 1 and version == FORMAT:
        raise UserError(
            "{stamp_file} is of an older grading than {path}. Move away the one that should not count.",
            stamp_file=stamp_file,
            path=path,
        )
    if is_new := FORMAT not in (stamped, version):
        path.unlink(missing_ok=True)
    database = stack.enter_context(closing(sqlite3.connect(path, timeout=60)))
    database.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
    manifest = stack.enter_context(closing(open_manifest(folder / MANIFEST, path)))
    exam_id = manifest.header.exam_id
    if is_new:
        _create(database, folder, exam_id)
    _check_exam(path, database.execute("SELECT id FROM exam").fetchone()[0], exam_id)
    book = Gradebook(folder, Exam(manifest), database)
    if is_new and stamped:
        _adopt_old_results(book)
        book.upgraded = True
    if stamped != FORMAT:
        write_whole(stamp_file, json.encode(_Stamp(FORMAT, exam_id)))
    if version != FORMAT:
        database.execute(f"PRAGMA user_version = {FORMAT}")
    return book


def _version(path: Path) -> int:
    if not path.exists():
        return 0
    with closing(sqlite3.connect(path)) as database:
        return int(database.execute("PRAGMA user_version").fetchone()[0])


def _check_exam(path: Path, found: str, exam_id: str) -> None:
    if found != exam_id:
        raise UserError(
            "{path} belongs to another exam, {found}. Move {grading} back to its folder.",
            path=path,
            found=found,
            grading=GRADING,
        )


def _load(path: Path, kind: type[Kind]) -> Kind:
    try:
        return json.decode(path.read_bytes(), type=kind)
    except (OSError, DecodeError, UnicodeDecodeError) as error:
        raise UserError("Cannot read {path} ({error}). Restore it from a backup.", path=path, error=error) from None


def _create(database: sqlite3.Connection, folder: Path, exam_id: str) -> None:
    """Makes the tables, with whatever format 1 has left in the folder. Its files are only read."""

    def load(path: Path, kind: type[Kind]) -> Kind:
        _check_exam(path, _load(path, _Stamp).exam_id, exam_id)
        return _load(path, kind)

    old, journal = folder / GRADING, _OldJournal()
    if (folder / _STAMP).exists():
        journal = load(folder / _STAMP, _OldJournal)
    recorded = (old / "recorded").read_text("ascii", "replace") if (old / "recorded").is_file() else None
    with database:
        database.executescript(f"BEGIN; {TABLES} PRAGMA user_version = {_UNSTAMPED};")
        database.execute("INSERT INTO exam VALUES (?, ?, ?)", (exam_id, journal.started, recorded))
        for path in sorted(old.glob("readings/[!.]*.json")):
            insert_source(database, load(path, Source))
        crops = ((path.relative_to(folder).as_posix(), path.read_bytes()) for path in old.glob("pictures/*.png"))
        database.executemany("INSERT INTO crops VALUES (?, ?)", crops)
        insert_decisions(database, journal.decisions)
        for amendment in journal.amendments:
            insert_amendment(database, amendment)


def _adopt_old_results(book: Gradebook) -> None:
    """Format 1 noted no digests. A result that shows no edit is taken as ours, and a copy is kept to be safe."""
    folder, results = book.folder, assess(book).results
    tables = {name: upload.content or b"" for name, upload in uploads(results).files.items()}
    tables[GRADES] = grades_csv(results)
    sitting = f'"exam-{results.exam.exam_id}"'.encode()

    def looks_unedited(name: str, content: bytes) -> bool:
        lines = content.splitlines()
        if name == GRADES:
            return lines == tables[name].splitlines()
        if name in (CANVAS, MOODLE):
            # These had a row with an empty score for each student who was not graded.
            graded = [line for line in lines if not line.endswith(b",")]
            headings = 2 if name == CANVAS else 1
            return graded == tables[name].splitlines() or (not tables[name] and len(graded) == headings)
        if name == FEEDBACK:
            return content.count(b"%%EOF") == 1 and lines[-1] == b"%%EOF" and b"/Creator (quizgen)" in content
        if name in (REPORT, REVIEW_PAGE):
            return content.rstrip().endswith(b"</html>")
        return all(sitting in line and line.endswith(b"}}") for line in lines)

    histories = [f"{HISTORIES}/{path.name}" for path in (folder / HISTORIES).glob("*.jsonl")]
    with write_errors(folder / OLD_FILES):
        write_whole(folder / OLD_FILES / "decisions.json", (folder / _STAMP).read_bytes())
        (folder / OLD_FILES / HISTORIES).mkdir(exist_ok=True)
        unedited = {}
        for name in (GRADES, CANVAS, MOODLE, FEEDBACK, REPORT, REVIEW_PAGE, *histories):
            if (digest := content_digest(folder / name)) and looks_unedited(name, (folder / name).read_bytes()):
                shutil.copy(folder / name, folder / OLD_FILES / name)
                unedited[folder / name] = (name, digest)
        book.files.adopt(unedited)
    with suppress(OSError):
        for path in (folder / GRADING / "cache").iterdir():
            if re.fullmatch(r"[0-9a-f]{32}", path.name):
                path.unlink()
        (folder / GRADING / "cache").rmdir()
