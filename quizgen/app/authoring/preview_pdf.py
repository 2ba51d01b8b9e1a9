"""An author's preview as it would be printed."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from quizgen.app.saving import saving_pdf
from quizgen.model.content import FORMULA, ITALIC, Paragraph, Span
from quizgen.model.errors import UserError
from quizgen.model.question import Question
from quizgen.render.pdf.document import Document
from quizgen.render.pdf.layout import Layout, PageStyle
from quizgen.render.pdf.pages import paginate
from quizgen.render.pdf.questions import solution_rows
from quizgen.render.pdf.text import Typesetter

_TITLE = "quizgen preview"


def write_preview(questions: Sequence[Question], path: Path, lang: str) -> None:
    """Replaces an earlier preview that is unedited, and no other file."""
    if path.suffix.lower() != ".pdf":
        raise UserError("{path} does not end in .pdf. Try --pdf preview.pdf.", path=path)
    layout = Layout(Typesetter(), PageStyle(), lang)
    groups = [solution_rows(layout, number, _captioned(each)) for number, each in enumerate(questions, 1)]
    with saving_pdf(path, "preview") as staged:
        document = Document(staged, _TITLE, lang)
        document.add(paginate(layout, groups, (Span(_TITLE, FORMULA),), 1.8 * layout.em), _TITLE)
        document.save()


def _captioned(question: Question) -> Question:
    caption = Paragraph((Span(f"{question.template}, seed {question.seed}", ITALIC),))
    return replace(question, prompt=(caption, *question.prompt))
