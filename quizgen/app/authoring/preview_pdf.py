"""An author's preview as it would be printed."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from quizgen.app.saving import saving_pdf
from quizgen.model.content import ITALIC, Paragraph, Span, bold
from quizgen.model.errors import UserError
from quizgen.model.lesson import Lesson
from quizgen.model.phrases import Phrase
from quizgen.model.question import Question
from quizgen.render.pdf.bilingual import paired_rows
from quizgen.render.pdf.boxes import Box
from quizgen.render.pdf.document import Document
from quizgen.render.pdf.layout import Layout, PageStyle
from quizgen.render.pdf.pages import paginate
from quizgen.render.pdf.solutions import solution_rows
from quizgen.render.pdf.text import Typesetter


def write_preview(items: Sequence[Lesson | Question], path: Path, lang: str) -> None:
    """Replaces an earlier preview that is unedited, and no other file."""
    if path.suffix.lower() != ".pdf":
        raise UserError("{path} does not end in .pdf. Try --pdf preview.pdf.", path=path)
    layout = Layout(Typesetter(), PageStyle(), lang)
    numbers = count(1)
    groups = [
        _lesson_rows(layout, each)
        if isinstance(each, Lesson)
        else solution_rows(layout, next(numbers), _captioned(each))
        for each in items
    ]
    title = Phrase("quizgen preview").text(lang)
    with saving_pdf(path, "preview") as staged:
        document = Document(staged, title, lang)
        document.add(paginate(layout, groups, (Span(title),), 1.8 * layout.em), title)
        document.save()


def _lesson_rows(layout: Layout, lesson: Lesson) -> list[Box]:
    return paired_rows(layout, (Paragraph(bold(lesson.caption)), *lesson.blocks), None, layout.style.text_width)


def _captioned(question: Question) -> Question:
    spans = Phrase("{template}, seed {seed}").spans(question.lang, template=question.template, seed=str(question.seed))
    caption = Paragraph(tuple(Span(span.text, ITALIC) for span in spans))
    return replace(question, prompt=(caption, *question.prompt))
