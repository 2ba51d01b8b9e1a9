"""Reading scans and tables into a gradebook. A file that cannot be read does not stop the others."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.grading.gradebook import FORMAT, GRADING, Gradebook
from quizgen.app.grading.outputs import CANVAS, HISTORIES, MOODLE
from quizgen.app.grading.settling import choices_in, settle
from quizgen.app.parallel import parallel_map, unchanged
from quizgen.app.printing.exam_folder import FILES, MANIFEST
from quizgen.exams.assessing import Assessment
from quizgen.exams.evidence import ID, NAME, WHOLE_PAGE, Evidence, Source
from quizgen.exams.manifest import Header
from quizgen.exams.matching import standing_evidence
from quizgen.exams.responses import readings_of
from quizgen.formats.responses import NoResponses, Response, Takers, read_responses
from quizgen.model.errors import UserError
from quizgen.model.files import read_errors
from quizgen.model.values import counted
from quizgen.scan.readings import Marks, PageReading, PageRef

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]
"""Takes the number of pages, and gives what to call after each."""

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
_OUR_TABLES = ("grades.csv", "review.csv", CANVAS, MOODLE)
_SOURCES = (".toml", ".md", ".json", ".jsonl", ".yaml", ".yml", ".html", ".db", ".sqlite")
"""A blueprint, a bank and the like, which share a folder with the scans and can hold none."""
_PAGES_BETWEEN_SAVES = 200


class Intake(Struct):
    notes: list[str] = []
    failures: list[str] = []


def take_in(book: Gradebook, paths: Sequence[Path], columns: Mapping[str, str], progress: Progress) -> Intake:
    intake, scans = Intake(), []
    named = {path.resolve() for path in paths}
    for path in paths:
        if path.is_dir():
            scans += _scans_in(book, path, intake, named)
        elif path.suffix.lower() in _TABLES:
            with _noting_failure(intake):
                try:
                    _add_table(book, path, columns, intake)
                except NoResponses:
                    # A spreadsheet often saves the review list under another name, or as xlsx.
                    if (chosen := choices_in(path)) is None:
                        raise
                    intake.notes.append(f"Settled {settle(book, chosen)} from {path}.")
        else:
            scans.append(path)
    if scans:
        _add_scans(book, scans, intake, progress)
    return intake


def _scans_in(book: Gradebook, folder: Path, intake: Intake, named: set[Path]) -> list[Path]:
    """A table is read only if it is named: a key or an attendance list looks just like responses."""
    from quizgen.scan.pages import files_in

    files = [file for file in files_in(folder) if not _is_ours(file, book.folder)]
    scans = [file for file in files if file.suffix.lower() not in (*_TABLES, *_SOURCES)]
    if tables := [str(file) for file in files if file.suffix.lower() in _TABLES and file.resolve() not in named]:
        intake.notes.append(f"Passed over {', '.join(tables)}. To read a table of responses, name it by itself.")
    if not scans:
        intake.failures.append(f"There are no scans in {folder}. Check the name.")
    return scans


def forget(book: Gradebook, path: Path) -> None:
    """By its name, as the file may be gone."""
    sources = [source for source in book.sources.values() if source.path == str(path.resolve())]
    named = [source for source in book.sources.values() if Path(source.path).name == str(path)]
    if not sources and len({source.path for source in named}) != 1:
        known = "\n".join(sorted({source.path for source in named or book.sources.values()})[:20]) or "none"
        raise UserError(f"'{path}' is not one of the files that were read. Those include:\n{known}")
    for source in sources or named:
        book.forget(source)


@contextmanager
def _noting_failure(intake: Intake) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        intake.failures.append(str(error))


def _digest(path: Path) -> str:
    with read_errors(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


def _source(book: Gradebook, path: Path, digest: str, table: bool) -> Source:
    return Source(
        format=FORMAT,
        exam_id=book.exam_id,
        digest=digest,
        path=str(path.resolve()),
        table=table,
        order=book.next_order(),
        evidence=(),
    )


def _add_table(book: Gradebook, path: Path, columns: Mapping[str, str], intake: Intake) -> None:
    people = book.exam.people

    def is_student(text: str) -> bool:
        # Without a class list any id will do, but not what could be a copy's number or an answer.
        return bool(people.find([], text)) if people.own_copy else len(text) > 3 and text not in people.seats

    responses = read_responses(path, len(book.exam.forms), columns, Takers(people.seats, is_student))
    source = _source(book, path, _digest(path), table=True)
    if earlier := book.sources.get(source.digest):
        latest = max(each.order for each in book.sources.values() if each.path == earlier.path)
        if earlier.order == latest and not columns:
            intake.notes.append(f"{path} was read before, and changes nothing.")
            return
    rows = [_row(book, row) for row in responses.rows]
    book.keep(replace(source, evidence=tuple(rows)))
    intake.notes += [*responses.skipped, f"Read {counted(len(rows), 'row')} from {path}."]
    versions = [each for each in book.ordered_sources if each.path == source.path]
    if len(versions) > 1:
        intake.notes.append("It corrects its earlier version.")
        if left_out := sorted({_whose(row) for _, row in standing_evidence(versions)} - set(map(_whose, rows))):
            intake.notes.append(
                f"Earlier rows that it leaves out still count ({len(left_out)}): {'; '.join(left_out[:10])}. "
                f"To drop them, run: quizgen grade {book.folder} --forget {path} {path}"
            )


def _whose(row: Evidence) -> str:
    return f"{row.ids[0] if row.ids else row.student_name}{f' copy {row.copy}' * bool(row.copy)}".strip()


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


def _add_scans(book: Gradebook, paths: list[Path], intake: Intake, progress: Progress) -> None:
    from quizgen.scan.pages import list_pages

    pages, unreadable = list_pages(paths)
    intake.failures += [f"{each.path}: {each.reason}" for each in unreadable]
    files: dict[str, list[PageRef]] = {}
    for page in pages:
        files.setdefault(page.path, []).append(page)
    jobs: dict[str, tuple[Source, list[PageRef]]] = {}
    repeated = 0
    for file in files:
        with _noting_failure(intake):
            digest = _digest(Path(file))
            source = book.sources.get(digest) or replace(_source(book, Path(file), digest, False), complete=False)
            if source.complete or digest in jobs:
                repeated += 1
            else:
                jobs[digest] = source, files[file][source.pages :]
    if repeated:
        intake.notes.append(f"Passed over {counted(repeated, 'file')} that had been read before.")
    waiting = [page for _, rest in jobs.values() for page in rest]
    if not waiting:
        return
    sheets = 0
    header = book.exam.manifest.header
    with progress(len(waiting)) as advance, parallel_map(_read, waiting, unchanged, header) as readings:
        for source, rest in jobs.values():
            found = list(source.evidence)
            for page, reading in zip(rest, islice(readings, len(rest)), strict=True):
                if reading.status != "not a sheet":
                    found.append(_sheet(book, f"page-{source.digest[:6]}-{page.index + 1}", page, reading))
                    sheets += reading.status == "sheet"
                done = page.index + 1
                if done == page.pages or done % _PAGES_BETWEEN_SAVES == 0:
                    book.keep(replace(source, evidence=tuple(found), pages=done, complete=done == page.pages))
                advance()
            if not found and len(jobs) <= _PAGES_BETWEEN_SAVES:
                intake.notes.append(f"There is no answer sheet in {rest[0].path}.")
    intake.notes.append(f"Read {counted(sheets, 'answer sheet')} from {counted(len(waiting), 'page')}.")


def _is_ours(file: Path, folder: Path) -> bool:
    """Whether quizgen wrote it. Scans are often kept beside the exam, whose own blank sheets must not be read."""
    file, folder = file.resolve(), folder.resolve()
    if file.name in _OUR_TABLES and file.with_name(MANIFEST).exists():
        return True
    if not file.is_relative_to(folder):
        return False
    top = file.relative_to(folder).parts[0]
    return top in (*FILES, GRADING, HISTORIES) or top.startswith(("feedback", "report.", "review."))


def _read(header: Header, page: PageRef, show: Sequence[int] = ()) -> PageReading:
    from quizgen.scan.reader import read_page

    return read_page(page, header.sheet_plan, header.exam_id, show)


def _value(marks: Marks) -> str:
    return "".join(sorted(marks.labels)) or marks.text


def _sheet(book: Gradebook, name: str, page: PageRef, reading: PageReading) -> Evidence:
    foreign = reading.status == "other exam"
    answers = () if foreign else reading.answers
    grid = reading.student_id
    every = [*answers, *([grid] if grid else [])]
    pictures = {NAME: reading.name_picture, WHOLE_PAGE: reading.picture}
    pictures |= {marks.question: marks.picture for marks in every if marks.picture}
    code = None if foreign else reading.code
    return Evidence(
        name=name,
        place=reading.source,
        page=page.index,
        copy=code.copy if code else "",
        sheet=code.sheet if code else reading.sheet,
        ids=(grid.text,) if grid and grid.text else (),
        answers={marks.question: _value(marks) for marks in answers},
        doubts={marks.question: marks.doubt for marks in every if marks.doubt},
        guesses={marks.question: marks.guess for marks in answers if marks.guess},
        foreign=foreign,
        problem="" if reading.status == "sheet" else reading.reason or reading.status,
        pictures={number: book.keep_picture(png) for number, png in pictures.items() if png},
    )


def picture_disputes(book: Gradebook, assessment: Assessment) -> bool:
    """Clear marks are not pictured when read. If they come under review, they are cropped from the scan again."""
    open_items = {item.name for item in assessment.review if item.kind in ("answer", "page")}
    wanted: dict[str, list[int]] = {}
    asked_whose = open_items | {each.name for paper in assessment.papers if paper.problem for _, each in paper.found}
    for source in book.sources.values():
        for each in source.evidence:
            # A sheet without an id grid has no picture of the name, or else the picture of its head for one.
            has_grid = each.pictures.get(NAME) not in (None, each.pictures.get(WHOLE_PAGE))
            if each.name in asked_whose and has_grid and ID not in each.pictures:
                wanted[each.name] = [ID]
    for paper in assessment.papers:
        for number in book.exam.forms:
            if f"{paper.name}-q{number}" in open_items:
                for each in readings_of(paper, number):
                    if each.page is not None and number not in each.pictures:
                        wanted.setdefault(each.name, []).append(number)

    def pictured(source: Source, evidence: Evidence) -> Evidence:
        if evidence.name not in wanted or evidence.page is None:
            return evidence
        page = PageRef(source.path, evidence.page, source.pages)
        reading = _read(book.exam.manifest.header, page, wanted[evidence.name])
        every = (*reading.answers, reading.student_id)
        crops = {marks.question: book.keep_picture(marks.picture) for marks in every if marks and marks.picture}
        return replace(evidence, pictures=evidence.pictures | crops)

    sources = [
        source
        for source in book.sources.values()
        if any(each.name in wanted for each in source.evidence)
        and Path(source.path).is_file()
        and _digest(Path(source.path)) == source.digest
    ]
    for source in sources:
        book.keep(replace(source, evidence=tuple([pictured(source, each) for each in source.evidence])))
    return bool(sources)
