"""Printing an exam: draw a copy, lay it out, record it, and go on to the next."""

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec import Struct, field

from quizgen.app import exam_folder
from quizgen.app.catalog import Selection
from quizgen.exams.copies import Copy, Cover, check_size, choose_templates, draw_copies
from quizgen.exams.manifest import Header, ManifestWriter
from quizgen.model.errors import UserError
from quizgen.model.phrases import Phrase
from quizgen.model.seeds import random_seed
from quizgen.render.pdf.document import Document
from quizgen.render.pdf.exam import copy_name, exam_pages, key_pages, key_rows, solution_pages
from quizgen.render.pdf.layout import Layout, PageStyle
from quizgen.render.pdf.text import Typesetter

DEFAULT_TITLE = Phrase(en="Exam", ar="اختبار")
MAX_HEADING_LENGTH = 200


class ExamRequest(Struct, frozen=True, kw_only=True):
    questions: int
    copies: int
    solutions: bool = False
    out: Path | None = None
    seed: int | None = None
    lang: str = "en"
    selection: Selection = Selection()
    title: str = ""
    date: str = ""
    style: PageStyle = field(default_factory=PageStyle)


class Published(Struct, frozen=True):
    files: list[Path]
    pages: int
    """Of exam.pdf."""
    untranslated: list[str]
    """The templates that have no wording in the exam's language."""


def publish(request: ExamRequest, copy_done: Callable[[], None] = lambda: None) -> Published:
    check_size(request.questions, request.copies)
    cover = Cover(
        _heading(request.title, "--title") or DEFAULT_TITLE.text(request.lang), _heading(request.date, "--date")
    )
    seed = random_seed() if request.seed is None else request.seed
    _, available = request.selection.open()
    templates = choose_templates(available, request.questions, seed, request.lang)
    folder = request.out or exam_folder.unused_folder()
    with exam_folder.staged(folder) as stage:
        copies = draw_copies(templates, request.copies, seed, request.lang)
        pages = _write(stage, request, cover, seed, copies, copy_done)
    files = [folder / name for name in exam_folder.FILES if (folder / name).exists()]
    return Published(files, pages, sorted({each.id for each in templates if request.lang not in each.languages}))


def _heading(text: str, option: str) -> str:
    if len(text) > MAX_HEADING_LENGTH:
        raise UserError(f"{option} has {len(text):,} characters. Shorten it to {MAX_HEADING_LENGTH} or fewer.")
    return " ".join(text.encode(errors="replace").decode().split())


class _Pdf:
    def __init__(self, path: Path, title: str, request: ExamRequest) -> None:
        self.document = Document(path, title, request.lang)
        self.layout = Layout(Typesetter(), request.style, request.lang)

    def save(self) -> None:
        self.document.save(self.layout.typesetter.shaper.glyphs)


def _write(
    stage: Path, request: ExamRequest, cover: Cover, seed: int, copies: Iterable[Copy], copy_done: Callable[[], None]
) -> int:
    exam = _Pdf(stage / exam_folder.EXAM, cover.title, request)
    key = _Pdf(stage / exam_folder.KEY, cover.title, request)
    solutions = _Pdf(stage / exam_folder.SOLUTIONS, cover.title, request) if request.solutions else None
    with (stage / exam_folder.MANIFEST).open("wb") as file:
        manifest = ManifestWriter(file, Header(title=cover.title, date=cover.date, lang=request.lang, seed=seed))
        keys = []
        for copy in copies:
            name, first_page = copy_name(copy, request.lang), exam.document.page_count
            exam.document.add(exam_pages(exam.layout, cover, copy), name)
            manifest.add(copy, range(first_page, exam.document.page_count))
            keys.append(key_rows(key.layout, copy))
            if solutions:
                solutions.document.add(solution_pages(solutions.layout, cover, copy), name)
            copy_done()
        manifest.finish()
    key.document.add(key_pages(key.layout, cover, keys))
    keys.clear()
    for pdf in (exam, key, solutions):
        if pdf:
            pdf.save()
    return exam.document.page_count
