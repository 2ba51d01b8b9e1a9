"""Printing an exam: workers make the copies, and this process checks that they differ and writes them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from quizgen.app.parallel import parallel_map
from quizgen.exams.manifest import Header, ManifestWriter
from quizgen.exams.paper import Recipient, main_language
from quizgen.exams.print.copy_pages import CopyMaker, FinishedCopy, bound_key, make_copy
from quizgen.exams.print.folder import (
    COPIES,
    EXAM,
    FILES,
    KEY,
    MANIFEST,
    SOLUTIONS,
    copy_file_name,
    keep_fonts,
    staged,
    unused_folder,
)
from quizgen.exams.print.wide_tables import locating_wide_tables
from quizgen.exams.set.plan import Plan
from quizgen.model.content import Image
from quizgen.model.languages import LANGUAGES
from quizgen.model.question import Mistake
from quizgen.render.pdf.document import Document


class Published(Struct, frozen=True):
    files: list[Path]
    pages: int
    """Of exam.pdf."""


def publish(
    plan: Plan, recipients: Sequence[Recipient], out: Path | None = None, copy_done: Callable[[], None] = lambda: None
) -> Published:
    folder = out or unused_folder()
    with (
        locating_wide_tables(plan.templates),
        staged(folder) as stage,
        parallel_map(make_copy, recipients, CopyMaker, plan, batch=8) as copies,
    ):
        pages = _write(stage, plan, recipients, _all_different(copies, plan), copy_done)
        keep_fonts(stage, plan.blueprint.fonts)
    return Published([folder / name for name in FILES if (folder / name).exists()], pages)


def _all_different(copies: Iterable[FinishedCopy], plan: Plan) -> Iterator[FinishedCopy]:
    """A worker knows nothing of the other copies, so one that repeats an earlier one is made again here."""
    printed: set[bytes] = set()
    maker = None
    for copy in copies:
        if not printed.isdisjoint(copy.fingerprints):
            maker = maker or CopyMaker(plan)
            copy = make_copy(maker, copy.recipient, printed)
        printed |= copy.fingerprints
        yield copy


def _write(
    stage: Path,
    plan: Plan,
    recipients: Sequence[Recipient],
    copies: Iterable[FinishedCopy],
    copy_done: Callable[[], None],
) -> int:
    def document(path: Path, lang: str = plan.blueprint.lang) -> Document:
        return Document(path, plan.cover.title, main_language(lang))

    exam = document(stage / EXAM)
    solutions = document(stage / SOLUTIONS) if plan.blueprint.solutions else None
    if plan.blueprint.per_student:
        (stage / COPIES).mkdir()
    keys = []
    with (stage / MANIFEST).open("wb") as file:
        manifest = ManifestWriter(file, _header(plan, recipients))
        for copy in copies:
            first_page = exam.page_count
            exam.add(copy.pages, copy.bookmark)
            manifest.add(copy.recipient, copy.entry, range(first_page, exam.page_count), copy.sheets)
            keys.append(copy.key)
            if solutions:
                solutions.add(copy.solutions, copy.bookmark)
            if plan.blueprint.per_student:
                own = document(stage / COPIES / copy_file_name(copy.recipient, len(recipients)), copy.recipient.lang)
                own.add(copy.pages)
                own.save()
            copy_done()
        manifest.finish()
    key = document(stage / KEY)
    key.add(bound_key(plan, keys))
    keys.clear()
    for pdf in filter(None, (exam, key, solutions)):
        pdf.save()
    return exam.page_count


def _header(plan: Plan, recipients: Sequence[Recipient]) -> Header:
    # A report in the language of every copy takes its wording from them.
    other_languages = [lang for lang in LANGUAGES if any(each.lang != lang for each in recipients)]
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
        general_mistakes={lang: _general_mistakes(plan, lang) for lang in other_languages},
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
