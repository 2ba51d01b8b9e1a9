"""Where everything is on an answer sheet. The printer draws from this plan and the scanner reads by it.

Positions are PDF points from the bottom left of the page. One plan serves every copy of a print size, in any language.
"""

import re
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from quizgen.exams.paper import Form, NumberGrid

MARGIN = 54.0
RADIUS = 7.0
PITCH = 18.0
"""Between the bubbles of a grid of digits."""
OPTION_PITCH = 21.0
NUMBER_WIDTH = 28.0
"""Room for a question's number, left of its bubbles."""
GRID_TITLE, WRITE_IN = 18.0, 22.0
"""The heights of a grid's title, and of the boxes below it in which the digits are written."""
GRID_HEIGHT = GRID_TITLE + WRITE_IN + 10 * PITCH + 6
HEAD_HEIGHT = 112.0
"""Of the title and the code."""
MAX_ID_DIGITS = 16
MINUS = "-"

_CODE = re.compile(r"QG-([A-Z0-9]*)-(.+)-(L?)([1-9][0-9]{0,3})")


class Place(Struct, frozen=True):
    """What one question number needs on the sheet, on any copy."""

    form: Form = "single"
    options: int = 4
    """The most that a question at this number has."""
    grid: NumberGrid | None = None


class Area(Struct, frozen=True):
    """`x` and `y` are its bottom left corner."""

    x: float
    y: float
    width: float
    height: float

    @property
    def top(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def scaled(self, factor: float) -> "Area":
        return Area(*[round(each * factor, 2) for each in (self.x, self.y, self.width, self.height)])


class Bubble(Struct, frozen=True):
    sheet: int
    question: int
    """From 1. In the id grid it is 0."""
    label: str
    x: float
    y: float
    radius: float


class Digit(Bubble, frozen=True):
    """Labelled 0 to 9, or `MINUS`."""

    power: int | None
    """The column, as the power of ten that it counts: 0 for units, -1 for tenths. The minus sign has none."""


_Round = TypeVar("_Round", bound=Bubble)


class Field(Struct, frozen=True):
    """All that belongs to one question, with its number: what to show someone who is asked to read a doubtful mark."""

    sheet: int
    question: int
    form: Form
    area: Area


class SheetPlan(Struct, frozen=True, kw_only=True, cache_hash=True):
    paper: tuple[float, float]
    sheets: int
    """None are needed when every answer is written."""
    corners: tuple[Area, ...]
    """Solid squares: top left, top right, bottom right, bottom left."""
    code: Area
    """The QR code, without its quiet zone. It also tells which way up a sheet is."""
    panel: Area
    """For the student's name and the directions, on the first sheet."""
    id_area: Area | None
    id_grid: tuple[Digit, ...]
    """On the first sheet of a copy that names no student."""
    fields: tuple[Field, ...]
    bubbles: tuple[Bubble, ...]
    """The options."""
    digits: tuple[Digit, ...]
    """The grids of the number questions."""
    scale: float = 1
    """How much larger than usual the bubbles are."""
    large_print: "SheetPlan | None" = None
    """The plan for copies in large print. In an older manifest they have the usual one."""

    def of_size(self, large_print: bool) -> "SheetPlan":
        return self.large_print if large_print and self.large_print else self

    def scaled(self, factor: float) -> "SheetPlan":
        """Enlarged or reduced as a whole, with its paper."""
        if factor == 1:
            return self

        def moved(bubbles: tuple[_Round, ...]) -> tuple[_Round, ...]:
            return tuple(
                replace(each, x=round(each.x * factor, 2), y=round(each.y * factor, 2), radius=each.radius * factor)
                for each in bubbles
            )

        return SheetPlan(
            paper=(self.paper[0] * factor, self.paper[1] * factor),
            sheets=self.sheets,
            corners=tuple([corner.scaled(factor) for corner in self.corners]),
            code=self.code.scaled(factor),
            panel=self.panel.scaled(factor),
            id_area=self.id_area and self.id_area.scaled(factor),
            id_grid=moved(self.id_grid),
            fields=tuple([replace(field, area=field.area.scaled(factor)) for field in self.fields]),
            bubbles=moved(self.bubbles),
            digits=moved(self.digits),
            scale=self.scale * factor,
        )


class SheetCode(Struct, frozen=True):
    exam_id: str
    copy: str
    sheet: int
    """From 0, as in `Bubble`."""
    large_print: bool = False


def encode_code(code: SheetCode) -> str:
    """What the QR code holds, and what is printed below it. People count sheets from 1."""
    return f"QG-{code.exam_id}-{code.copy}-{'L' * code.large_print}{code.sheet + 1}"


def decode_code(text: str) -> SheetCode | None:
    """None for any other text, such as another program's QR code."""
    match = _CODE.fullmatch(text.strip())
    return SheetCode(match[1], match[2], int(match[4]) - 1, bool(match[3])) if match else None
