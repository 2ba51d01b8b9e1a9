"""Reading scans and tables into a gradebook. A file that cannot be read does not stop the others."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.grading.decisions import Settled, settle
from quizgen.app.grading.gradebook import Gradebook
from quizgen.app.grading.result_files import GRADING, HISTORIES, RESULTS, REVIEW_TABLE, SUBSTITUTE
from quizgen.app.grading.review_list import read_review_list
from quizgen.app.grading.scans import Progress, ScansRead, add_scans, source_digest
from quizgen.app.printing.exam_folder import FILES, MANIFEST
from quizgen.exams.evidence import Evidence
from quizgen.exams.matching import standing_evidence
from quizgen.formats.responses import NoResponses, Response, Takers, read_responses
from quizgen.model.errors import UserError

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
_NEVER_SCANS = (".toml", ".md", ".json", ".jsonl", ".yaml", ".yml", ".html", ".db", ".sqlite")
"""A blueprint, a bank and the like, which may share a folder with the scans."""


class TableRead(Struct, frozen=True):
    """What one table of responses gave."""

    path: Path
    rows: int | None
    """None if it had been read before."""
    skipped: Sequence[str] = ()
    is_correction: bool = False
    left_out: Sequence[Evidence] = ()
    """Rows of its earlier version that it lacks, and that still count."""


class TableOptions(Struct, frozen=True):
    """What the instructor says of tables that cannot be read without help."""

    columns: Mapping[str, str] = {}
    """Headers, by meaning."""
    encoding: str | None = None


class Intake(Struct):
    """What a set of files gave."""

    tables: list[TableRead] = []
    review_lists: dict[Path, Settled] = {}
    scans: ScansRead | None = None
    unnamed_tables: list[Path] = []
    """Found in a folder, and so not read: a key or an attendance list looks just like responses."""
    failures: list[str] = []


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
                _add_table_or_list(book, path, options, intake)
        except UserError as error:
            intake.failures.append(str(error))
    if scans:
        intake.scans = add_scans(book, scans, progress)
        intake.failures += intake.scans.failures
    if not (book.sources or book.journal or book.amendments or forgotten):
        raise UserError("\n".join(intake.failures) or "Nothing has been read yet. Name the scans or a table.")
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
    raise UserError(f"There are no scans in {folder}. Check the name.")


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
        raise UserError(f"'{path}' is not one of the files that were read. Those include:\n{known}")
    book.remove_sources(sources or named)


def _add_table_or_list(book: Gradebook, path: Path, options: TableOptions, intake: Intake) -> None:
    try:
        intake.tables.append(_add_table(book, path, options))
    except NoResponses:
        # A spreadsheet often saves the review list under another name, or as xlsx.
        if (found := read_review_list(path)) is None:
            raise
        intake.review_lists[path] = settle(book, found.choices)


def _add_table(book: Gradebook, path: Path, options: TableOptions) -> TableRead:
    people = book.exam.people

    def is_student(text: str) -> bool:
        # Without a class list any id will do, but not what could be a copy's number or an answer.
        return bool(people.find([], text)) if people.own_copy else len(text) > 3 and text not in people.seats

    takers = Takers(people.seats, is_student)
    responses = read_responses(path, len(book.exam.forms), options.columns, takers, options.encoding)
    source = book.new_source(path, source_digest(path), table=True)
    if earlier := book.sources.get(source.digest):
        latest = max(each.order for each in book.sources.values() if each.path == earlier.path)
        if earlier.order == latest and options == TableOptions():
            return TableRead(path, None)
    rows = [_row(book, row) for row in responses.rows]
    book.put_source(replace(source, evidence=tuple(rows)))
    versions = [each for each in book.ordered_sources if each.path == source.path]
    present = set(map(_whose, rows))
    left_out = {_whose(row): row for _, row in standing_evidence(versions) if _whose(row) not in present}
    return TableRead(path, len(rows), responses.skipped, len(versions) > 1, list(left_out.values()))


def _whose(row: Evidence) -> tuple[str, str]:
    return row.claim, row.copy


def _row(book: Gradebook, row: Response) -> Evidence:
    forms = book.exam.forms
    if beyond := [number for number, answer in row.answers.items() if number not in forms and answer]:
        raise UserError(
            f"{row.place} answers question {beyond[0]}, and this exam has {len(forms)}. Is it the right file?"
        )
    answers = {
        number: answer
        for number, answer in row.answers.items()
        if number in forms and (answer or forms[number] != "written")
    }
    for number, points in row.points.items():
        if forms.get(number) == "written":
            answers[number] = f"{points:g}"
        elif number not in row.answers:
            raise UserError(
                f"{row.place} gives points for question {number}, which is not a written one. "
                "Give its answer instead, or set its points with quizgen amend override."
            )
    ids = tuple(filter(None, (row.student_id, row.custom_id, row.login, row.email)))
    # Named by its content, so that a decision about it outlasts edits to other rows.
    name = "row-" + hashlib.sha256(repr((row.copy, ids, row.name, answers)).encode()).hexdigest()[:8]
    return Evidence(name=name, place=row.place, copy=row.copy, ids=ids, student_name=row.name, answers=answers)
