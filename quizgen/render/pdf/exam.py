"""The pages of an exam. Each copy is laid out from that copy alone.

Every function takes the document's one `Layout`, which gives the paper, the typesetter and the language of the key.
A copy's own language and print size come from the copy.
"""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from quizgen.exams.booklet import AnswerBox, AnswerSpace
from quizgen.exams.paper import Copy, Cover, Item, Student, main_language
from quizgen.exams.sheets import SheetPlan
from quizgen.model.content import BOLD, FORMULA, Grids, Span, Spans, bold, running_spans
from quizgen.model.phrases import Phrase
from quizgen.render.pdf import answer_sheet
from quizgen.render.pdf.blocks import numeral
from quizgen.render.pdf.booklet import Body, bound, question_bodies
from quizgen.render.pdf.boxes import Box, beside, gap, rule, stack
from quizgen.render.pdf.cover import COPY, as_typed, cover_rows, title_rows, underline
from quizgen.render.pdf.document import Page
from quizgen.render.pdf.items import POINTS_GUTTER, item_groups, points_label, shows_points
from quizgen.render.pdf.layout import LARGE_PRINT, Layout
from quizgen.render.pdf.pages import FOOTER_SCALE, blank_body, dotted, paginate
from quizgen.render.pdf.questions import short_answer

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


def exam_pages(layout: Layout, cover: Cover, copy: Copy, plan: SheetPlan, duplex: bool = True) -> CopyPages:
    """The questions, then the answer sheets.

    With `duplex`, blank pages give each sheet a leaf of its own and make the number of pages even.
    """
    _check_bubbles(copy, plan)
    page, sheet = _layout_of(layout, copy), layout.variant(copy.lang, answer_sheet.TYPE_SIZE)
    bodies, blank = question_bodies(page, copy.items, [cover_rows(page, cover, copy)]), Body(page, blank_body(page))
    if duplex and len(bodies) % 2:
        bodies.append(blank)
    places = []
    for body in answer_sheet.sheet_bodies(sheet, cover, copy, plan):
        places.append(len(bodies))
        bodies.append(Body(sheet, body))
        if duplex:
            bodies.append(blank)

    def footer(each: Layout) -> Box:
        return each.label(copy_footer(each, cover, copy.name, copy.student), FOOTER_SCALE)

    booklet = bound(bodies, footer, cover.exam_id, copy.name)
    return CopyPages(booklet.pages, tuple(places), booklet.boxes, booklet.spaces)


def solution_pages(layout: Layout, cover: Cover, copy: Copy) -> list[Page]:
    page = _layout_of(layout, copy)
    owner = page.paragraph(bold(whose(copy.name, copy.student, page.lang)), page.style.text_width, 1.05)
    top = [*title_rows(page, cover, SOLUTIONS), gap(0.4 * page.em), *owner, *underline(page)]
    groups = [top, *item_groups(page, copy.items, solved=True)]
    footer = copy_footer(page, cover, copy.name, copy.student, SOLUTIONS.spans(page.lang))
    return paginate(page, groups, footer, 1.9 * page.em)


def key_rows(layout: Layout, copy: Copy) -> list[Box]:
    """One copy's answers in two columns that read downwards, as a marker goes through a paper."""
    em, width = layout.em, layout.style.text_width
    column, with_points = width / 2 - em, shows_points(copy.items)
    answers = [_key_entry(layout, number, item, column, with_points) for number, item in enumerate(copy.items, 1)]
    half = (len(answers) + 1) // 2
    return [
        *layout.paragraph(bold(whose(copy.name, copy.student, layout.lang)), width, 1.1),
        rule(width, 0.4),
        gap(em / 4),
        *[layout.row(beside(answers[row::half], 2 * em, layout.right_to_left), width) for row in range(half)],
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
        if item.form in ("single", "several") and (number, item.question.options[-1].label) not in printed:
            raise ValueError(f"The answer sheet has too few bubbles for question {number} of copy {copy.name}.")


def whose(copy: str, student: Student | None, lang: str) -> Spans:
    """A copy's name, with its student's id and name if it has one."""
    name = COPY.spans(lang, copy=copy)
    return dotted(name, as_typed(student.id), (Span(student.name),) if student.name else ()) if student else name


def copy_footer(layout: Layout, cover: Cover, copy: str, student: Student | None, kind: Spans = ()) -> Spans:
    name = (Span(student.name),) if student and student.name else ()
    return _fitting(layout, COPY.spans(layout.lang, copy=copy), kind, name, (Span(cover.title),))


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


def _key_entry(layout: Layout, number: int, item: Item, width: float, with_points: bool) -> Box:
    question, key = item.question, item.question.answer.right_option
    content = key.content if key else question.answer.block(question.answer.key)
    spans = (Span(short_answer(question), FORMULA),) if isinstance(content, Grids) else running_spans(content)
    marker = _key_marker(layout, number, key.label if key else "")
    indent = (3.8 if key else 2.5) * layout.em
    room = width - indent - (POINTS_GUTTER * layout.em if with_points else 0)
    entry = stack(layout.hanging(marker, indent, layout.paragraph(spans if key else bold(spans), room, 0.9)))
    if not with_points:
        return entry
    points = points_label(layout, item.points)
    return beside([entry, points], width - entry.width - points.width, layout.right_to_left)


@lru_cache(maxsize=1024)
def _key_marker(layout: Layout, number: int, label: str) -> Box:
    return layout.ends(
        layout.label(numeral(number), 0.9), layout.label((Span(label, BOLD | FORMULA),), 0.9), 3.1 * layout.em
    )
