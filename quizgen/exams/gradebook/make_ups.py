"""A make-up is graded in the folder of its exam, which keeps a copy of the make-up's manifest."""

from pathlib import Path

from quizgen.app.saving import write_errors, write_whole
from quizgen.exams.manifest_file import MAKE_UPS, read_header
from quizgen.exams.print.folder import MANIFEST
from quizgen.model.errors import UserError


def original_folder(folder: Path) -> Path:
    """The folder whose gradebook serves this one: itself, unless it is a make-up's."""
    folder = folder.parent if folder.name == MANIFEST else folder
    if not (link := read_header(folder / MANIFEST).make_up_of):
        return folder
    exam = (folder / link.folder).resolve()
    if not (exam / MANIFEST).is_file() or read_header(exam / MANIFEST).exam_id != link.exam_id:
        raise UserError(
            "{folder} is a make-up of exam {exam}, which is no longer in {path}. Name that exam's folder instead: "
            "it has all that grading needs.",
            folder=folder,
            exam=link.exam_id,
            path=exam,
        )
    # Its printing may have been stopped just before this.
    join_original(folder, exam)
    return exam


def join_original(make_up: Path, exam: Path) -> None:
    kept = exam / MAKE_UPS / f"{read_header(make_up / MANIFEST).exam_id}.json"
    if not kept.exists():
        with write_errors(kept):
            write_whole(kept, (make_up / MANIFEST).read_bytes())
