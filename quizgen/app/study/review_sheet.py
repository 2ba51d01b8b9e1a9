"""Tonight's review as a PDF. Nothing is recorded."""

from pathlib import Path

from msgspec.structs import replace

from quizgen.app.saving import saving_pdf
from quizgen.app.study.draw import draw_question
from quizgen.app.study.due import due_report
from quizgen.app.study.learner import Learner
from quizgen.app.study.sitting_state import SittingPlan
from quizgen.app.study.study_phrases import SHEET_NOTE, due_spans
from quizgen.learning.queue import first_review, review_queue
from quizgen.learning.settings import Changes
from quizgen.model.errors import UserError
from quizgen.model.question import Question
from quizgen.render.pdf.document import Document
from quizgen.render.pdf.exam import SOLUTIONS
from quizgen.render.pdf.layout import Layout, PageStyle
from quizgen.render.pdf.review_sheet import TITLE, question_pages, solution_pages
from quizgen.render.pdf.text import Typesetter


def write_review_sheet(learner: Learner, plan: SittingPlan, path: Path, changes: Changes) -> list[Question]:
    """Writes the sheet even with nothing due, so that no old one is left to print. `changes` apply to it alone."""
    if path.suffix.lower() != ".pdf":
        raise UserError("A sheet is a PDF, but {path} does not end in .pdf. Try --sheet tonight.pdf.", path=path)
    state = learner.history.state()
    state = replace(state, settings=state.settings.changed(changes))
    now, lang = learner.situation(state), plan.lang
    picks = first_review(review_queue(now), state, plan.minutes)
    questions = [draw_question(learner, state, pick, mode=plan.mode, lang=lang, seed=plan.seed) for pick in picks]
    note = SHEET_NOTE.spans(lang) if questions else due_spans(due_report(learner, state), lang)
    layout = Layout(Typesetter(), PageStyle(), lang)
    with saving_pdf(path, "review sheet") as staged:
        document = Document(staged, TITLE.text(lang), lang)
        document.add(question_pages(layout, now.today, note, questions), TITLE.text(lang))
        if questions:
            document.add(solution_pages(layout, now.today, questions), SOLUTIONS.text(lang))
        document.save()
    return questions
