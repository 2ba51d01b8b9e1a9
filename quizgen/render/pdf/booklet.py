"""A copy's question pages and spare pages, and the marks, code and footer that finish each page."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from quizgen.exams.booklet import (
    SPARE_NUMBER,
    AnswerBox,
    AnswerSpace,
    PageCode,
    code_area,
    corner_marks,
    encode_page_code,
)
from quizgen.model.content import BOLD, FORMULA, Span
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.boxes import Box, beside, circle, gap, stack
from quizgen.render.pdf.document import Page
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.pages import CODE_MARGIN, booklet_height, footed, page_body, page_rows
from quizgen.render.pdf.places import places_on, takes_answer
from quizgen.render.pdf.qr import qr_code
from quizgen.render.pdf.writing import frame, line_height, ruled_lines
from quizgen.render.pdf.xobjects import shared

SPARE_PAGE = Phrase("Spare page")
CONTINUES = Phrase("For question:")
SPARE_USE = Phrase("Use this page for one answer that needs more room, and say so beside its question.")


class Body(Struct, frozen=True):
    """What is on a page, without its footer."""

    layout: Layout
    operators: str
    coded: bool = False
    """Whether it has left room for corner marks and a page code, and is to get them."""


class Booklet(Struct, frozen=True):
    """A copy's finished pages, and the places for answers on them. Their `page` counts in `pages`."""

    pages: list[Page]
    boxes: tuple[AnswerBox, ...]
    spaces: tuple[AnswerSpace, ...]


class QuestionPages(Struct, frozen=True):
    """The rows of each page of questions. They are drawn only once the pages are known to be few enough."""

    layout: Layout
    pages: list[list[Box]]
    coded: bool

    def bodies(self) -> list[Body]:
        return [Body(self.layout, page_body(self.layout, rows), self.coded) for rows in self.pages]


def question_pages(layout: Layout, groups: Sequence[Sequence[Box]], spaces: Iterable[float]) -> Iterator[QuestionPages]:
    """These groups of rows, with each of the `spaces` between them in turn. If any takes an answer, all are coded."""
    coded = any(takes_answer(row.operators) for group in groups for row in group)
    for space in spaces:
        yield QuestionPages(layout, page_rows(layout, groups, space, booklet_height(layout) if coded else None), coded)


@lru_cache(maxsize=16)
def spare_body(layout: Layout) -> Body:
    """A ruled page, with a place to say which question it is for."""
    style, em = layout.style, layout.em
    width = style.text_width
    number = frame(0, SPARE_NUMBER, 6 * em, 2.5 * em)
    field = beside([layout.phrase(CONTINUES), number], 0.7 * em, layout.right_to_left, drop=0.5)
    head = stack([layout.ends(layout.phrase(SPARE_PAGE, 1.3, BOLD), field, width), gap(0.4 * em)])
    head = stack([head, *layout.say(SPARE_USE, width, 0.88)])
    lines = ruled_lines(layout, 0, "", int((booklet_height(layout) - head.height) // line_height(layout)), width)
    return Body(layout, stack([head, *lines]).at(style.margin, style.margin), coded=True)


def bound(bodies: Sequence[Body], footer: Callable[[Layout], Box], exam_id: str, copy: str) -> Booklet:
    """All of a copy's pages, in this order. `footer` gives the footer's text for the pages of one layout."""
    footers = {layout: footer(layout) for layout in {body.layout for body in bodies}}
    pages: list[Page] = []
    boxes: list[AnswerBox] = []
    spaces: list[AnswerSpace] = []
    for index, body in enumerate(bodies):
        layout, operators, taken = body.layout, body.operators, 0.0
        if body.coded:
            if takes_answer(operators):
                own_boxes, own_spaces = places_on(operators, index, layout.style.paper[1])
                boxes += own_boxes
                spaces += own_spaces
            operators += _corners(layout.style.paper) + _code(layout, encode_page_code(PageCode(exam_id, copy, index)))
            taken = code_area(layout.style.paper).width + CODE_MARGIN
        pages.append(footed(layout, operators, footers[layout], index + 1, len(bodies), taken))
    return Booklet(pages, tuple(boxes), tuple(spaces))


@lru_cache(maxsize=4)
def _corners(paper: tuple[float, float]) -> str:
    discs = [circle(mark.centre[0], paper[1] - mark.centre[1], mark.width / 2, fill=0) for mark in corner_marks(paper)]
    return shared(Box(*paper, "".join(discs))).operators


def _code(layout: Layout, text: str) -> str:
    """The QR code, with its text to the left of its top."""
    area = code_area(layout.style.paper)
    top, size = layout.style.paper[1] - area.top, 7.5
    line = layout.typesetter.lines((Span(text, FORMULA),), float("inf"), False)[0]
    caption = line.at(area.x - CODE_MARGIN - line.width * size, top + 0.7 * size, size)
    return qr_code(text, area.width, "M").at(area.x, top) + caption
