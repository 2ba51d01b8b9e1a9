"""The pages of an exam. Each copy is laid out from that copy alone."""

from collections.abc import Iterable
from functools import lru_cache

from quizgen.exams.copies import Copy, Cover
from quizgen.model.content import BOLD, FORMULA, Paragraph, Span, Spans, value_block
from quizgen.model.phrases import Phrase
from quizgen.model.question import Question
from quizgen.model.records import answer_text
from quizgen.render.pdf.blocks import bold, numeral
from quizgen.render.pdf.boxes import Box, beside, gap, rule, stack
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.pages import Page, heading, paginate
from quizgen.render.pdf.questions import question_rows, solution_rows

COPY = Phrase(en="Copy `{copy}`", ar="النسخة `{copy}`")
NAME = Phrase(en="Name", ar="الاسم")
STUDENT_ID = Phrase(en="Student ID", ar="رقم الطالب")
DATE = Phrase(en="Date", ar="التاريخ")
INSTRUCTIONS = Phrase(
    en="Fill in the circle of the one correct answer to each question.",
    ar="ظلّل دائرة الإجابة الصحيحة الوحيدة لكل سؤال.",
)
QUESTION_COUNT = Phrase(en="Questions: {count}", ar="عدد الأسئلة: {count}")
KEY = Phrase(en="Answer key", ar="مفتاح الإجابات")
SOLUTIONS = Phrase(en="Worked solutions", ar="الحلول المفصّلة")
_DOT = Span("  ·  ")


def copy_name(copy: Copy, lang: str) -> str:
    return "".join([span.text for span in COPY.spans(lang, copy=copy.name)])


def exam_pages(layout: Layout, cover: Cover, copy: Copy) -> list[Page]:
    name = COPY.spans(layout.lang, copy=copy.name)
    top = [
        *heading(layout, cover.title, name, _date(cover)),
        _form(layout, dated=bool(cover.date), questions=len(copy.questions)),
    ]
    questions = [question_rows(layout, number, question) for number, question in enumerate(copy.questions, 1)]
    return paginate(layout, [top, *questions], _dotted(name, (Span(cover.title),)), 1.6 * layout.em)


def solution_pages(layout: Layout, cover: Cover, copy: Copy) -> list[Page]:
    name, kind = COPY.spans(layout.lang, copy=copy.name), SOLUTIONS.spans(layout.lang)
    top = [*heading(layout, cover.title, name, _dotted(kind, _date(cover))), *_underline(layout)]
    solutions = [solution_rows(layout, number, question) for number, question in enumerate(copy.questions, 1)]
    return paginate(layout, [top, *solutions], _dotted(name, kind, (Span(cover.title),)), 1.9 * layout.em)


def key_rows(layout: Layout, copy: Copy) -> list[Box]:
    """One copy's answers in two columns that read downwards, as a marker goes through a paper."""
    em, width = layout.em, layout.style.text_width
    column = width / 2 - em
    answers = [_key_entry(layout, number, question, column) for number, question in enumerate(copy.questions, 1)]
    half = (len(answers) + 1) // 2
    return [
        *layout.paragraph(bold(COPY.spans(layout.lang, copy=copy.name)), width, 1.1),
        rule(width, 0.4),
        gap(em / 4),
        *[layout.row(beside(answers[row::half], 2 * em, layout.right_to_left), width) for row in range(half)],
    ]


def key_pages(layout: Layout, cover: Cover, keys: Iterable[list[Box]]) -> list[Page]:
    kind = KEY.spans(layout.lang)
    top = heading(layout, cover.title, kind, _date(cover))
    return paginate(layout, [top, *keys], _dotted(kind, (Span(cover.title),)), 1.4 * layout.em)


def _key_entry(layout: Layout, number: int, question: Question, width: float) -> Box:
    key, indent = question.key, 3.8 * layout.em
    content = key.content if key else value_block(question.answer, question.unit)
    spans = content.spans if isinstance(content, Paragraph) else (Span(answer_text(question.answer), FORMULA),)
    marker = _key_marker(layout, number, key.label if key else "")
    return stack(layout.hanging(marker, indent, layout.paragraph(spans, width - indent, 0.9)))


@lru_cache(maxsize=1024)
def _key_marker(layout: Layout, number: int, label: str) -> Box:
    return layout.ends(
        layout.label(numeral(number), 0.9), layout.label((Span(label, BOLD | FORMULA),), 0.9), 3.1 * layout.em
    )


@lru_cache(maxsize=16)
def _form(layout: Layout, dated: bool, questions: int) -> Box:
    """The lines that the student fills in, and the instructions."""
    em, width, lang = layout.em, layout.style.text_width, layout.lang
    shares = {NAME: 0.62, STUDENT_ID: 0.38} if dated else {NAME: 0.47, STUDENT_ID: 0.31, DATE: 0.22}
    room = width - em * (len(shares) - 1)
    fields = []
    for phrase, share in shares.items():
        label = layout.label(phrase.spans(lang)).within(room * share / 2)
        blank = stack([gap(0.8 * label.height), rule(room * share - label.width - em / 2)])
        fields.append(beside([label, blank], em / 2, layout.right_to_left))
    instructions = _dotted(QUESTION_COUNT.spans(lang, count=questions), INSTRUCTIONS.spans(lang))
    lines = layout.paragraph(instructions, width, 0.92)
    return stack([gap(1.3 * em), beside(fields, em, layout.right_to_left), gap(0.8 * em), *lines, *_underline(layout)])


def _underline(layout: Layout) -> list[Box]:
    return [gap(layout.em / 2), rule(layout.style.text_width, 1)]


def _date(cover: Cover) -> Spans:
    # 2027-03-14 would turn round in an Arabic line, but a date with Arabic words in it must not be held left to right.
    return (Span(cover.date, FORMULA if cover.date.isascii() else 0),) if cover.date else ()


def _dotted(*parts: Spans) -> Spans:
    return tuple([span for part in parts if part for span in (_DOT, *part)][1:])
