"""Planning an exam's answer sheets, in the usual size and in large print."""

from collections.abc import Sequence

from msgspec.structs import replace

from quizgen.exams.paper import NumberGrid
from quizgen.exams.sheet_packing import SPACINGS, Packing, Room
from quizgen.exams.sheets import (
    GRID_HEIGHT,
    GRID_TITLE,
    HEAD_HEIGHT,
    MARGIN,
    MAX_ID_DIGITS,
    MINUS,
    NUMBER_WIDTH,
    OPTION_PITCH,
    PITCH,
    RADIUS,
    WRITE_IN,
    Area,
    Bubble,
    Digit,
    Field,
    Place,
    SheetPlan,
)
from quizgen.model.answer import LABELS
from quizgen.model.errors import UserError

LARGE_SCALE = 1.5
"""How much larger the bubbles are in large print."""
_MARK_SIDE, _MARK_INSET = 16.0, 36.0
"""Far enough in for any printer's unprintable edge."""
_CODE_SIDE = 80.0
_PANEL_HEIGHT, _LARGE_PANEL, _RAISED = 132.0, 150.0, 40.0
_FOOT, _LARGE_FOOT = 60.0, 72.0
_GUTTER, _POINT_WIDTH = 20.0, 10.0


def plan_sheets(
    places: Sequence[Place], paper: tuple[float, float], id_digits: int = 10, large_id_digits: int = 0
) -> SheetPlan:
    """`places` has one entry for each question number.

    Give no digits for an id where every copy in that size of print names its student.
    """
    if not 0 <= id_digits <= MAX_ID_DIGITS:
        raise UserError(
            "An answer sheet cannot hold an id of {id_digits} digits. Ask for {max_id_digits} or fewer.",
            id_digits=id_digits,
            max_id_digits=MAX_ID_DIGITS,
        )
    usual, large = _plan(places, paper, id_digits, 1), _plan(places, paper, large_id_digits, LARGE_SCALE)
    if all(field.sheet for field in large.fields):
        # A sheet is known by its answers' circles, so where the id grid leaves room for none, the id is only written.
        large = _plan(places, paper, 0, LARGE_SCALE)
    return replace(usual, large_print=large)


def _plan(places: Sequence[Place], paper: tuple[float, float], id_digits: int, scale: float) -> SheetPlan:
    """Plans bubbles of the usual size on paper `scale` times smaller, and enlarges that. The marks do not move."""
    numbered = list(enumerate(places, 1))
    rows = [(number, place) for number, place in numbered if place.form in ("single", "several")]
    grids = [(number, place.grid) for number, place in numbered if place.form == "number" and place.grid]
    page = Room(
        MARGIN / scale,
        (paper[1] - MARGIN - HEAD_HEIGHT) / scale,
        (paper[0] - 2 * MARGIN) / scale,
        (_FOOT if scale == 1 else _LARGE_FOOT) / scale,
    )
    row_width = NUMBER_WIDTH + max([place.options for _, place in rows], default=0) * OPTION_PITCH
    widths, id_width = [_grid_width(number, grid, page.width) for number, grid in grids], id_digits * PITCH
    tried = []
    for panel, id_area in _openings(page, id_width, bool(grids), scale):
        id_among_grids = bool(id_digits and not id_area)
        for spacing in SPACINGS:
            packing = Packing(page._replace(top=panel.y - _GUTTER / 2), page, spacing, len(rows), row_width)
            packing.add_all([id_width] * id_among_grids + widths, GRID_HEIGHT, id_among_grids)
            id_spot = packing.grids.pop(0) if id_among_grids else None
            tried.append((packing, panel, _area(*id_spot[1:], id_width, GRID_HEIGHT) if id_spot else id_area))
    packing, panel, id_area = min(tried, key=lambda each: (_starts_empty(each[0]), each[0].sheet))
    fields, bubbles, digits = [], [], []
    for (number, place), (sheet, x, top) in zip(rows, packing.rows, strict=True):
        area = _area(x, top, row_width, packing.spacing.row_pitch)
        fields.append(Field(sheet, number, place.form, area))
        bubbles += _options(sheet, number, area, place.options)
    for (number, grid), width, (sheet, x, top) in zip(grids, widths, packing.grids, strict=True):
        area = _area(x, top, width, GRID_HEIGHT)
        fields.append(Field(sheet, number, "number", area))
        digits += _digits(sheet, number, area, grid)
    unmarked = SheetPlan(
        paper=paper,
        sheets=packing.sheet + 1 if fields else 0,
        corners=(),
        code=Area(0, 0, 0, 0),
        panel=panel,
        id_area=id_area,
        id_grid=tuple(_digits(0, 0, id_area, NumberGrid(id_digits))) if id_area else (),
        fields=tuple(fields),
        bubbles=tuple(bubbles),
        digits=tuple(digits),
    ).scaled(scale)
    near, side = _MARK_INSET - _MARK_SIDE / 2, _MARK_SIDE
    far, high = paper[0] - near - side, paper[1] - near
    marks = (near, high), (far, high), (far, near + side), (near, near + side)
    code = _area(paper[0] - MARGIN - _CODE_SIDE - 4, paper[1] - MARGIN - 4, _CODE_SIDE, _CODE_SIDE)
    return replace(unmarked, paper=paper, corners=tuple([_area(x, y, side, side) for x, y in marks]), code=code)


def _openings(page: Room, id_width: float, has_grids: bool, scale: float) -> list[tuple[Area, Area | None]]:
    """The ways to start the first sheet, best first: its panel, and the id grid if that stands beside the panel."""
    above_a_grid = page.top - page.bottom - GRID_HEIGHT - _GUTTER / 2 - 1
    if scale > 1:
        return [(_area(page.x, page.top, page.width, above_a_grid if id_width or has_grids else _LARGE_PANEL), None)]
    usual: tuple[Area, Area | None] = _area(page.x, page.top, page.width, _PANEL_HEIGHT), None
    if id_width:
        id_area = _area(page.x + page.width - id_width, page.top, id_width, GRID_HEIGHT)
        usual = _area(page.x, page.top, page.width - id_width - _GUTTER, GRID_HEIGHT), id_area
    # With the name beside the code, even a Letter sheet has room for two bands of grids.
    return [usual, (_area(page.x, page.top + _RAISED, page.width - _CODE_SIDE - 34, _PANEL_HEIGHT + 4), None)]


def _starts_empty(packing: Packing) -> bool:
    return all(spot.sheet for spot in (*packing.rows, *packing.grids))


def _grid_width(number: int, grid: NumberGrid, room: float) -> float:
    columns, most = grid.sign + grid.digits + grid.decimals, int((room - _POINT_WIDTH) // PITCH)
    if columns > most:
        raise UserError(
            "Question {number} needs {columns} columns of digits, and an answer sheet holds "
            "{max_columns}. Ask it in another form.",
            number=number,
            columns=columns,
            max_columns=most,
        )
    return columns * PITCH + _POINT_WIDTH * bool(grid.decimals)


def _options(sheet: int, question: int, area: Area, count: int) -> list[Bubble]:
    first, y = area.x + NUMBER_WIDTH + OPTION_PITCH / 2, round(area.centre[1], 2)
    return [
        Bubble(sheet, question, label, round(first + index * OPTION_PITCH, 2), y, RADIUS)
        for index, label in enumerate(LABELS[:count])
    ]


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
