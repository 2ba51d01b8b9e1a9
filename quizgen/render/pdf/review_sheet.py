"""The pages of a review done on paper."""

from collections.abc import Sequence
from datetime import date

from quizgen.model.content import BOLD, FORMULA, Span, Spans
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.render.pdf.boxes import Box, gap, rule, stack
from quizgen.render.pdf.document import Page
from quizgen.render.pdf.exam import SOLUTIONS
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.pages import paginate
from quizgen.render.pdf.parts import part_passages
from quizgen.render.pdf.questions import body_width, numbered
from quizgen.render.pdf.solutions import solution_rows

TITLE = Phrase("Review")


def question_pages(layout: Layout, day: date, note: Spans, questions: Sequence[Question]) -> list[Page]:
    groups = [_question_rows(layout, number, question) for number, question in enumerate(questions, 1)]
    return _pages(layout, TITLE, day, note, groups)


def solution_pages(layout: Layout, day: date, questions: Sequence[Question]) -> list[Page]:
    groups = [solution_rows(layout, number, question) for number, question in enumerate(questions, 1)]
    return _pages(layout, SOLUTIONS, day, (), groups)


def _question_rows(layout: Layout, number: int, question: Question) -> list[Box]:
    """The question, with a line in each blank and room below each other answer that is no option."""
    labels = question.labels

    def blank(_: Question, part: Part) -> Spans:
        return (Span(f"({labels[part.id]}) ________", FORMULA),)

    def room(part: Part, _: float) -> list[Box]:
        return [] if part.is_blank or part.answer.options else [gap((2.5 if part.id else 4) * layout.em)]

    return numbered(layout, number, part_passages(layout, question, None, body_width(layout), blank, room))


def _pages(layout: Layout, title: Phrase, day: date, note: Spans, groups: list[list[Box]]) -> list[Page]:
    em, width = layout.em, layout.style.text_width
    corner = layout.label((Span(day.isoformat(), BOLD | FORMULA),), 1.15)
    heading = stack(layout.paragraph((Span(title.text(layout.lang), BOLD),), width - corner.width - 2 * em, 1.65))
    note_rows = layout.paragraph(note, width) if note else ()
    top = [layout.ends(heading, corner, width), *note_rows, gap(em / 2), rule(width, 1)]
    return paginate(layout, [top, *groups], title.spans(layout.lang), 1.8 * em)
