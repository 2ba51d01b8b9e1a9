"""Where answers are written in a booklet, and the marks by which a scanned page is known and lined up.

Positions are PDF points from the bottom left of the page. Unlike an answer sheet's, they differ from copy to copy.
"""

import re

from msgspec import Struct

from quizgen.exams.sheets import MARGIN, Area

_CODE = re.compile(r"QP-([A-Z0-9]*)-(.+)-([1-9][0-9]{0,3})")
_CODE_SIDE, _CODE_BOTTOM = 48.0, 30.0
_DISC, _DISC_INSET = 13.0, 36.0
_BELOW_STAPLE = 84.0
"""From the top of the page to the middle of the upper discs. A staple may be in either top corner."""


class _AnswerArea(Struct, frozen=True, gc=False):
    """A rectangle on a page that takes an answer. `x` and `y` are its bottom left corner."""

    question: int
    """As printed, from 1."""
    part: str
    """Empty for a question that is not in parts."""
    page: int
    """From 0: in the copy when it is laid out, and in exam.pdf in the manifest."""
    x: float
    y: float
    width: float
    height: float


class AnswerBox(_AnswerArea, frozen=True):
    """A box for one handwritten character."""

    group: int = 0
    """From 0: which axis of a shape, cell of a grid or item of a list it belongs to."""


class AnswerSpace(_AnswerArea, frozen=True):
    """Room for a written answer. An answer that runs over a page has one on each.

    On a spare page `question` is 0, and the part `SPARE_NUMBER` is where the student says which question it is for.
    """


SPARE_NUMBER = "question"


class PageCode(Struct, frozen=True):
    exam_id: str
    copy: str
    page: int
    """From 0, in the copy."""


def encode_page_code(code: PageCode) -> str:
    """What a page's QR code holds. It ends in the printed page number, and an answer sheet's starts with QG."""
    return f"QP-{code.exam_id}-{code.copy}-{code.page + 1}"


def decode_page_code(text: str) -> PageCode | None:
    """None for any other text, such as an answer sheet's code."""
    match = _CODE.fullmatch(text.strip())
    return PageCode(match[1], match[2], int(match[3]) - 1) if match else None


def code_area(paper: tuple[float, float]) -> Area:
    """The QR code without its quiet zone, at the bottom right in any language. It tells which way up a page is."""
    return Area(paper[0] - MARGIN - _CODE_SIDE, _CODE_BOTTOM, _CODE_SIDE, _CODE_SIDE)


def corner_marks(paper: tuple[float, float]) -> tuple[Area, ...]:
    """Solid discs in the side margins: top left, top right, bottom right, bottom left.

    An answer sheet has squares, so a page whose code is spoilt is still not taken for one.
    """
    left, right, top, bottom = _DISC_INSET, paper[0] - _DISC_INSET, paper[1] - _BELOW_STAPLE, _DISC_INSET
    centres = (left, top), (right, top), (right, bottom), (left, bottom)
    return tuple([Area(x - _DISC / 2, y - _DISC / 2, _DISC, _DISC) for x, y in centres])
