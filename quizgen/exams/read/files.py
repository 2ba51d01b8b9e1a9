"""Sorting the files that were named into scans and tables. A file that cannot be read does not stop the others."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from quizgen.exams.gradebook.result_files import GRADING, HISTORIES, RESULTS, REVIEW_TABLE, SUBSTITUTE
from quizgen.exams.gradebook.store import Gradebook
from quizgen.exams.print.folder import FILES, MANIFEST
from quizgen.exams.read.scans import Progress, ScansRead, add_scans
from quizgen.exams.read.tables import TableOptions, TableRead, add_table
from quizgen.formats.responses import NoResponses
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
_NEVER_SCANS = (".toml", ".md", ".json", ".jsonl", ".yaml", ".yml", ".html", ".db", ".sqlite")
"""A blueprint, a bank and the like, which may share a folder with the scans."""


class Intake(Struct):
    """What a set of files gave."""

    tables: list[TableRead] = []
    other_tables: dict[Path, UserError] = {}
    """Those that hold no responses, each with why it seems so."""
    scans: ScansRead | None = None
    unnamed_tables: list[Path] = []
    """Found in a folder, and so not read: a key or an attendance list looks just like responses."""
    failures: list[Message | UserError] = []


def add_files(
    book: Gradebook, paths: Sequence[Path], forgotten: Sequence[Path], options: TableOptions, progress: Progress
) -> Intake:
    """First takes back the `forgotten` files."""
    for path in forgotten:
        _forget(book, path)
    intake, scans = Intake(), []
    named = {path.resolve() for path in paths}
    for path in paths:
        try:
            if path.is_dir():
                scans += _scans_in(book, path, intake, named)
            elif path.suffix.lower() not in _TABLES:
                scans.append(path)
            elif not _is_review_list(book, path):
                intake.tables.append(add_table(book, path, options))
        except NoResponses as error:
            intake.other_tables[path] = error
        except UserError as error:
            intake.failures.append(error)
    if scans:
        intake.scans = add_scans(book, scans, progress)
        intake.failures += intake.scans.failures
    return intake


def _is_review_list(book: Gradebook, path: Path) -> bool:
    """The folder's own list is taken before any file is added."""
    return path.resolve() in [each.resolve() for each in book.files.paths(REVIEW_TABLE)]


def _scans_in(book: Gradebook, folder: Path, intake: Intake, named: set[Path]) -> list[Path]:
    from quizgen.scan.pages import files_in

    files = [file for file in files_in(folder) if not _is_ours(file, book.folder)]
    intake.unnamed_tables += [file for file in files if file.suffix.lower() in _TABLES and file.resolve() not in named]
    if scans := [file for file in files if file.suffix.lower() not in (*_TABLES, *_NEVER_SCANS)]:
        return scans
    raise UserError("There are no scans in {folder}. Check the name.", folder=folder)


def _is_ours(file: Path, folder: Path) -> bool:
    """Whether quizgen wrote it. Scans are often kept beside the exam, whose own blank sheets must not be read."""
    file, folder = file.resolve(), folder.resolve()
    if file.stem.partition(SUBSTITUTE)[0] + file.suffix in RESULTS and file.with_name(MANIFEST).exists():
        return True
    return any(file.is_relative_to(folder / name) for name in (*FILES, GRADING, HISTORIES))


def _forget(book: Gradebook, path: Path) -> None:
    """By its name, as the file may be gone."""
    sources = [source for source in book.sources.values() if source.path == str(path.resolve())]
    named = [source for source in book.sources.values() if Path(source.path).name == str(path)]
    if not sources and len({source.path for source in named}) != 1:
        known = "\n".join(sorted({source.path for source in named or book.sources.values()})[:20]) or "none"
        raise UserError(
            "'{path}' is not one of the files that were read. Those include:\n{known}", path=path, known=known
        )
    book.remove_sources(sources or named)
