"""Where everything is on an answer sheet. The printer draws from this plan and the scanner reads by it.

Positions are PDF points from the bottom left of the page. One plan serves every copy, in any language or print size.
"""

import re
from collections.abc import Sequence

from msgspec import Struct

from quizgen.exams.paper import Form, NumberGrid
from quizgen.model.answer import LABELS
from quizgen.model.errors import UserError

MARGIN = 54.0
RADIUS = 7.0
PITCH = 18.0
"""Between the bubbles of a grid of digits."""
OPTION_PITCH, ROW_PITCH = 21.0, 20.0
NUMBER_WIDTH = 28.0
"""Room for a question's number, left of its bubbles."""
GRID_TITLE, WRITE_IN = 18.0, 22.0
"""The heights of a grid's title, and of the boxes below it in which the digits are written."""
GRID_HEIGHT = GRID_TITLE + WRITE_IN + 10 * PITCH + 6
HEAD_HEIGHT = 112.0
"""Of the title and the code."""
MAX_COLUMNS = 24
MAX_ID_DIGITS = 16
MINUS = "-"

_MARK_SIDE, _MARK_INSET = 16.0, 36.0
"""Far enough in for any printer's unprintable edge."""
_CODE_SIDE = 80.0
_PANEL_HEIGHT = 132.0
_FOOT = 60.0
_GUTTER, _POINT_WIDTH = 20.0, 10.0
_ABOVE_GRIDS = 4.0
"""No more, or a Letter sheet with an id grid has no room for both a group of rows and a number grid."""
_GROUP, _GROUP_GAP = 5, 6.0
"""Rows stand in groups, so that the eye keeps its line."""
_CODE = re.compile(r"QG-([A-Z0-9]*)-(.+)-([1-9][0-9]{0,3})")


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


class Field(Struct, frozen=True):
    """All that belongs to one question, with its number: what to show someone who is asked to read a doubtful mark."""

    sheet: int
    question: int
    form: Form
    area: Area


class SheetPlan(Struct, frozen=True, kw_only=True):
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


class SheetCode(Struct, frozen=True):
    exam_id: str
    copy: str
    sheet: int
    """From 0, as in `Bubble`."""


def encode_code(code: SheetCode) -> str:
    """What the QR code holds, and what is printed below it. People count sheets from 1."""
    return f"QG-{code.exam_id}-{code.copy}-{code.sheet + 1}"


def decode_code(text: str) -> SheetCode | None:
    """None for any other text, such as another program's QR code."""
    match = _CODE.fullmatch(text.strip())
    return SheetCode(match[1], match[2], int(match[3]) - 1) if match else None


def plan_sheets(places: Sequence[Place], paper: tuple[float, float], id_digits: int = 10) -> SheetPlan:
    """`places` has one entry for each question number. Give `id_digits=0` when every copy names its student."""
    if not 0 <= id_digits <= MAX_ID_DIGITS:
        raise UserError(
            "An answer sheet cannot hold an id of {id_digits} digits. Ask for {max_id_digits} or fewer.",
            id_digits=id_digits,
            max_id_digits=MAX_ID_DIGITS,
        )
    width, height = paper
    right, top = width - MARGIN, height - MARGIN - HEAD_HEIGHT
    id_area = _area(right - id_digits * PITCH, top, id_digits * PITCH, GRID_HEIGHT) if id_digits else None
    if id_area:
        panel = _area(MARGIN, top, id_area.x - MARGIN - _GUTTER, GRID_HEIGHT)
    else:
        panel = _area(MARGIN, top, right - MARGIN, _PANEL_HEIGHT)
    planner = _Planner(right - MARGIN, top, panel.y - _GUTTER / 2)
    planner.add_rows(places)
    planner.add_grids(places)
    near, side = _MARK_INSET - _MARK_SIDE / 2, _MARK_SIDE
    far, high = width - near - side, height - near
    return SheetPlan(
        paper=paper,
        sheets=planner.sheet + 1 if planner.fields else 0,
        corners=tuple(
            _area(x, y, side, side) for x, y in ((near, high), (far, high), (far, near + side), (near, near + side))
        ),
        code=_area(right - _CODE_SIDE - 4, height - MARGIN - 4, _CODE_SIDE, _CODE_SIDE),
        panel=panel,
        id_area=id_area,
        id_grid=tuple(_digits(0, 0, id_area, NumberGrid(id_digits))) if id_area else (),
        fields=tuple(planner.fields),
        bubbles=tuple(planner.bubbles),
        digits=tuple(planner.digits),
    )


class _Planner:
    """Fills sheets from the top: first the rows of options, then the grids of digits."""

    def __init__(self, width: float, later_top: float, first_top: float) -> None:
        self.width, self.later_top = width, later_top
        self.sheet, self.top = 0, first_top
        self.fields: list[Field] = []
        self.bubbles: list[Bubble] = []
        self.digits: list[Digit] = []

    def add_rows(self, places: Sequence[Place]) -> None:
        waiting = [(number, place) for number, place in enumerate(places, 1) if place.form in ("single", "several")]
        if not waiting:
            return
        row_width = NUMBER_WIDTH + max(place.options for _, place in waiting) * OPTION_PITCH
        columns = min(4, int((self.width + 10) // (row_width + 10)))
        step = (self.width - row_width) / (columns - 1)
        group_height = _GROUP * ROW_PITCH + _GROUP_GAP
        while waiting:
            self._make_room(group_height)
            groups = min(int((self.top - _FOOT + _GROUP_GAP) // group_height), -(-len(waiting) // (columns * _GROUP)))
            rows = groups * _GROUP
            for index, (number, place) in enumerate(waiting[: rows * columns]):
                column, row = divmod(index, rows)
                top = self.top - row * ROW_PITCH - row // _GROUP * _GROUP_GAP
                self._add_row(number, place, _area(MARGIN + column * step, top, row_width, ROW_PITCH))
            waiting = waiting[rows * columns :]
            self.top = self._lowest() - _ABOVE_GRIDS
            if waiting:
                self._next_sheet()

    def add_grids(self, places: Sequence[Place]) -> None:
        used = 0.0
        for number, place in enumerate(places, 1):
            if place.form != "number" or not (grid := place.grid):
                continue
            columns = grid.sign + grid.digits + grid.decimals
            if columns > MAX_COLUMNS:
                raise UserError(
                    "Question {number} needs {columns} columns of digits, and an answer sheet holds "
                    "{max_columns}. Ask it in another form.",
                    number=number,
                    columns=columns,
                    max_columns=MAX_COLUMNS,
                )
            width = columns * PITCH + _POINT_WIDTH * bool(grid.decimals)
            if used + width > self.width:
                used, self.top = 0, self.top - GRID_HEIGHT - _GUTTER / 2
            self._make_room(GRID_HEIGHT)
            area = _area(MARGIN + used, self.top, width, GRID_HEIGHT)
            self.fields.append(Field(self.sheet, number, place.form, area))
            self.digits += _digits(self.sheet, number, area, grid)
            used += max(width, 2 * PITCH) + _GUTTER

    def _add_row(self, number: int, place: Place, area: Area) -> None:
        self.fields.append(Field(self.sheet, number, place.form, area))
        for index, label in enumerate(LABELS[: place.options]):
            x = area.x + NUMBER_WIDTH + (index + 0.5) * OPTION_PITCH
            self.bubbles.append(Bubble(self.sheet, number, label, round(x, 2), round(area.centre[1], 2), RADIUS))

    def _lowest(self) -> float:
        return min(field.area.y for field in self.fields if field.sheet == self.sheet)

    def _make_room(self, height: float) -> None:
        if self.top - height < _FOOT:
            self._next_sheet()

    def _next_sheet(self) -> None:
        self.sheet, self.top = self.sheet + 1, self.later_top


def _area(x: float, top: float, width: float, height: float) -> Area:
    return Area(round(x, 2), round(top - height, 2), width, height)


def _digits(sheet: int, question: int, area: Area, grid: NumberGrid) -> list[Digit]:
    powers: list[int | None] = [*[None] * grid.sign, *range(grid.digits - 1, -grid.decimals - 1, -1)]
    first = area.top - GRID_TITLE - WRITE_IN - 3 - PITCH / 2
    digits = []
    for column, power in enumerate(powers):
        x = area.x + (column + 0.5) * PITCH + (_POINT_WIDTH if power is not None and power < 0 else 0)
        for row, label in enumerate(MINUS if power is None else "0123456789"):
            digits.append(Digit(sheet, question, label, round(x, 2), round(first - row * PITCH, 2), RADIUS, power))
    return digits
