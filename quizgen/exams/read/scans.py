"""Reading scanned sheets into the gradebook."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from hashlib import file_digest
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.parallel import parallel_map, unchanged
from quizgen.exams.gradebook.readings import NAME, WHOLE_PAGE, Reading, Source
from quizgen.exams.gradebook.store import Gradebook
from quizgen.exams.manifest_file import ManifestFile
from quizgen.model.errors import UserError
from quizgen.model.files import read_errors
from quizgen.model.phrases import Message, joined
from quizgen.model.saved_messages import saved
from quizgen.scan.readings import Marks, PageReading, PageRef

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]
"""Takes the number of steps, and gives what to call after each."""

_PAGES_BETWEEN_SAVES = 200


class ScansRead(Struct):
    """What a pile of scans gave."""

    pages: int = 0
    sheets: int = 0
    repeated: int = 0
    """Files that had been read before."""
    without_sheets: list[str] = []
    failures: list[Message | UserError] = []


def source_digest(path: Path) -> str:
    with read_errors(path), path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:24]


def add_scans(book: Gradebook, paths: list[Path], progress: Progress) -> ScansRead:
    """A file that was read in part goes on from where it stopped."""
    from quizgen.scan.pages import list_pages

    pages, unreadable = list_pages(paths)
    done = ScansRead(failures=[joined([each.path, each.reason], ": ") for each in unreadable])
    files: dict[Path, list[PageRef]] = {}
    for page in pages:
        files.setdefault(Path(page.path), []).append(page)
    jobs: dict[str, tuple[Source, list[PageRef]]] = {}
    for file in files:
        try:
            digest = source_digest(file)
        except UserError as error:
            done.failures.append(error)
            continue
        source = book.sources.get(digest) or replace(book.new_source(file, digest, table=False), complete=False)
        if source.complete or digest in jobs:
            done.repeated += 1
        else:
            jobs[digest] = source, files[file][source.pages :]
    waiting = [page for _, rest in jobs.values() for page in rest]
    done.pages, manifest = len(waiting), book.exam.manifest
    with progress(len(waiting)) as advance, parallel_map(read_sheet, waiting, unchanged, manifest) as readings:
        for source, rest in jobs.values():
            found = list(source.readings)
            for page, reading in zip(rest, islice(readings, len(rest)), strict=True):
                if reading.status != "not a sheet":
                    found.append(_sheet(book, f"page-{source.digest[:6]}-{page.index + 1}", page, reading))
                    done.sheets += reading.status == "sheet"
                count = page.index + 1
                if count == page.pages or count % _PAGES_BETWEEN_SAVES == 0:
                    book.put_source(replace(source, readings=tuple(found), pages=count, complete=count == page.pages))
                advance()
            if not found:
                done.without_sheets.append(rest[0].path)
    return done


def read_sheet(manifest: ManifestFile, page: PageRef, show: Sequence[int] = ()) -> PageReading:
    from quizgen.scan.reader import read_page

    return read_page(page, manifest.header.sheet_plan, manifest.header.exam_id, show, manifest.make_up_ids)


def _value(marks: Marks) -> str:
    return "".join(sorted(marks.labels)) or marks.text


def _sheet(book: Gradebook, name: str, page: PageRef, reading: PageReading) -> Reading:
    foreign = reading.status == "other exam"
    answers = () if foreign else reading.answers
    grid = reading.student_id
    every = [*answers, *([grid] if grid else [])]
    pictures = {NAME: reading.name_picture, WHOLE_PAGE: reading.picture}
    pictures |= {marks.question: marks.picture for marks in every if marks.picture}
    code = None if foreign else reading.code
    return Reading(
        name=name,
        place=reading.source,
        page=page.index,
        copy=code.copy if code else "",
        sheet=code.sheet if code else reading.sheet,
        ids=(grid.text,) if grid and grid.text else (),
        answers={marks.question: _value(marks) for marks in answers},
        doubts={marks.question: saved(marks.doubt) for marks in every if marks.doubt},
        guesses={marks.question: marks.guess for marks in answers if marks.guess},
        foreign=foreign,
        problem="" if reading.status == "sheet" else saved(reading.reason) if reading.reason else reading.status,
        pictures={number: book.add_crop(png) for number, png in pictures.items() if png},
    )
