"""Printing an exam: presses make the copies, and this process checks that they differ and writes them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from quizgen.app.parallel import parallel_map
from quizgen.app.printing import exam_folder
from quizgen.app.printing.exam_plan import Plan
from quizgen.app.printing.press import FinishedCopy, Press, bound_key, make_copy
from quizgen.exams.manifest import Header, ManifestWriter
from quizgen.exams.paper import Seat, main_language
from quizgen.model.content import LANGUAGES, Image
from quizgen.model.question import Mistake
from quizgen.render.pdf.document import Document


class Published(Struct, frozen=True):
    files: list[Path]
    pages: int
    """Of exam.pdf."""


def publish(
    plan: Plan, seats: Sequence[Seat], out: Path | None = None, copy_done: Callable[[], None] = lambda: None
) -> Published:
    folder = out or exam_folder.unused_folder()
    with exam_folder.staged(folder) as stage, parallel_map(make_copy, seats, Press, plan) as copies:
        pages = _write(stage, plan, len(seats), _all_different(copies, plan), copy_done)
        exam_folder.keep_fonts(stage, plan.blueprint.fonts)
    return Published([folder / name for name in exam_folder.FILES if (folder / name).exists()], pages)


def _all_different(copies: Iterable[FinishedCopy], plan: Plan) -> Iterator[FinishedCopy]:
    """A press knows nothing of the other copies, so one that repeats an earlier one is made again here."""
    printed: set[bytes] = set()
    press = None
    for copy in copies:
        if not printed.isdisjoint(copy.fingerprints):
            press = press or Press(plan)
            copy = make_copy(press, copy.seat, printed)
        printed |= copy.fingerprints
        yield copy


def _write(stage: Path, plan: Plan, count: int, copies: Iterable[FinishedCopy], copy_done: Callable[[], None]) -> int:
    def document(path: Path, lang: str = plan.blueprint.lang) -> Document:
        return Document(path, plan.cover.title, main_language(lang))

    exam = document(stage / exam_folder.EXAM)
    solutions = document(stage / exam_folder.SOLUTIONS) if plan.blueprint.solutions else None
    if plan.blueprint.per_student:
        (stage / exam_folder.COPIES).mkdir()
    keys = []
    with (stage / exam_folder.MANIFEST).open("wb") as file:
        manifest = ManifestWriter(file, _header(plan))
        for copy in copies:
            first_page = exam.page_count
            exam.add(copy.pages, copy.bookmark)
            manifest.add(copy.seat, copy.entry, range(first_page, exam.page_count), copy.sheets)
            keys.append(copy.key)
            if solutions:
                solutions.add(copy.solutions, copy.bookmark)
            if plan.blueprint.per_student:
                own = document(
                    stage / exam_folder.COPIES / exam_folder.copy_file_name(copy.seat, count), copy.seat.lang
                )
                own.add(copy.pages)
                own.save()
            copy_done()
        manifest.finish()
    key = document(stage / exam_folder.KEY)
    key.add(bound_key(plan, keys))
    keys.clear()
    for pdf in filter(None, (exam, key, solutions)):
        pdf.save()
    return exam.page_count


def _header(plan: Plan) -> Header:
    cover = plan.cover
    return Header(
        exam_id=cover.exam_id,
        course=cover.course,
        title=cover.title,
        date=cover.date,
        lang=plan.blueprint.lang,
        seed=plan.seed,
        sheet_plan=plan.sheets,
        bubbles=plan.sheets.bubbles,
        fonts=tuple(str(Path(font).absolute()) for font in plan.blueprint.fonts),
        titles={lang: {name: each.title(lang) for name, each in plan.templates.items()} for lang in LANGUAGES},
        general_mistakes={lang: _general_mistakes(plan, lang) for lang in LANGUAGES},
    )


def _general_mistakes(plan: Plan, lang: str) -> dict[str, Mistake]:
    """Without images, which the manifest keeps only for what was printed."""
    general = {}
    for template in plan.templates.values():
        for name in template.mistake_ids:
            if mistake := template.library.find(name, lang):
                words = tuple(block for block in mistake.feedback if not isinstance(block, Image))
                general[name] = Mistake(name, mistake.name, words)
    return general
