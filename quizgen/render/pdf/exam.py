"""The pages of an exam. Each copy is laid out from that copy alone.

Every function takes the document's one `Layout`, which gives the paper, the typesetter and the language of the key.
A copy's own language and print size come from the copy.
"""

from collections.abc import Iterable

from msgspec import Struct

from quizgen.exams.booklet import AnswerBox, AnswerSpace
from quizgen.exams.paper import Copy, Cover, Student, main_language
from quizgen.exams.sheets import SheetPlan
from quizgen.exams.timing import ExtraTime
from quizgen.model.content import Span, Spans, bold
from quizgen.model.phrases import Phrase
from quizgen.render.pdf import answer_sheet
from quizgen.render.pdf.booklet import Body, bound
from quizgen.render.pdf.boxes import Box, gap, rule
from quizgen.render.pdf.copy_length import Front
from quizgen.render.pdf.cover import COPY, as_typed, title_rows, title_spans, underline
from quizgen.render.pdf.document import Page
from quizgen.render.pdf.items import item_groups
from quizgen.render.pdf.key import key_entries
from quizgen.render.pdf.layout import LARGE_PRINT, Layout
from quizgen.render.pdf.pages import FOOTER_SCALE, blank_body, dotted, paginate
from quizgen.render.pdf.paper_text import section_headings

KEY = Phrase("Answer key")
SOLUTIONS = Phrase("Worked solutions")


class CopyPages(Struct, frozen=True):
    """The pages of one copy."""

    pages: list[Page]
    sheets: tuple[int, ...]
    """Which of `pages` are the answer sheets, from 0."""
    boxes: tuple[AnswerBox, ...]
    spaces: tuple[AnswerSpace, ...]


def copy_name(copy: Copy, lang: str) -> str:
    """A copy's name and student as plain text, for a bookmark."""
    return "".join([span.text for span in whose(copy.name, copy.student, main_language(lang))])


def front_of(layout: Layout, cover: Cover, copy: Copy, plan: SheetPlan, extra_time: ExtraTime | None = None) -> Front:
    return Front(_layout_of(layout, copy), cover, copy, bool(plan.sheets), extra_time)


def exam_pages(front: Front, plan: SheetPlan, length: int, sides: int = 2) -> CopyPages:
    """The cover and questions on `length` pages, which make whole leaves, and then the answer sheets.

    On two sides, a last sheet that has a leaf to itself gets a blank back. A copy that does not fit comes out longer.
    """
    page, cover, copy = front.layout, front.cover, front.copy
    plan = plan.of_size(copy.large_print)
    _check_bubbles(copy, plan)
    sheet = page if copy.large_print else page.variant(copy.lang, answer_sheet.TYPE_SIZE)
    blanks = -plan.sheets % sides
    bodies = front.bodies(length, plan.sheets + blanks)
    places = range(len(bodies), len(bodies) + plan.sheets)
    bodies += [Body(sheet, body) for body in answer_sheet.sheet_bodies(sheet, cover, copy, plan)]
    bodies += [Body(page, blank_body(page))] * blanks

    def footer(each: Layout) -> Box:
        return each.label(copy_footer(each, cover, copy.name, copy.student), FOOTER_SCALE)

    booklet = bound(bodies, footer, cover.exam_id, copy.name)
    return CopyPages(booklet.pages, tuple(places), booklet.boxes, booklet.spaces)


def solution_pages(layout: Layout, cover: Cover, copy: Copy) -> list[Page]:
    page = _layout_of(layout, copy)
    owner = page.paragraph(bold(whose(copy.name, copy.student, page.lang)), page.style.text_width, 1.05)
    top = [*title_rows(page, cover, SOLUTIONS), gap(0.4 * page.em), *owner, *underline(page)]
    groups = [top, *item_groups(page, copy.items, True, section_headings(page, cover.wording))]
    footer = copy_footer(page, cover, copy.name, copy.student, SOLUTIONS.spans(page.lang))
    return paginate(page, groups, footer, 1.9 * page.em)


def key_rows(layout: Layout, copy: Copy) -> list[Box]:
    em, width = layout.em, layout.style.text_width
    return [
        *layout.paragraph(bold(whose(copy.name, copy.student, layout.lang)), width, 1.1),
        rule(width, 0.4),
        gap(em / 4),
        *key_entries(layout, copy.items),
    ]


def key_pages(layout: Layout, cover: Cover, keys: Iterable[list[Box]]) -> list[Page]:
    """The pages of the key, from the `key_rows` of each copy."""
    top = [*title_rows(layout, cover, KEY), *underline(layout)]
    footer = _fitting(layout, KEY.spans(layout.lang), (Span(cover.title),))
    return paginate(layout, [top, *keys], footer, 1.4 * layout.em)


def _layout_of(layout: Layout, copy: Copy) -> Layout:
    return layout.variant(copy.lang, LARGE_PRINT if copy.large_print else layout.style.type_size)


def _check_bubbles(copy: Copy, plan: SheetPlan) -> None:
    """Refuses to print an option that the answer sheet has no bubble for."""
    printed = {(bubble.question, bubble.label) for bubble in plan.bubbles}
    for number, item in enumerate(copy.items, 1):
        if printed and item.form in ("single", "several") and (number, item.question.options[-1].label) not in printed:
            raise ValueError(f"The answer sheet has too few bubbles for question {number} of copy {copy.name}.")


def whose(copy: str, student: Student | None, lang: str) -> Spans:
    """A copy's name, with its student's id and name if it has one."""
    name = COPY.spans(lang, copy=copy)
    return dotted(name, as_typed(student.id), (Span(student.name),) if student.name else ()) if student else name


def copy_footer(layout: Layout, cover: Cover, copy: str, student: Student | None, kind: Spans = ()) -> Spans:
    name = (Span(student.name),) if student and student.name else ()
    _, (title, *_) = title_spans(cover, layout.lang)
    return _fitting(layout, COPY.spans(layout.lang, copy=copy), kind, name, title)


def _fitting(layout: Layout, first: Spans, *others: Spans) -> Spans:
    """A footer of the parts that fit on one line. The first page gives them all in full."""
    room = layout.style.text_width - (16 if layout.second else 8) * layout.em
    kept = [first]
    room -= layout.label(first, FOOTER_SCALE).width
    for part in filter(None, others):
        if (needed := layout.label(part, FOOTER_SCALE).width + layout.em) <= room:
            kept.append(part)
            room -= needed
    return dotted(*kept)
