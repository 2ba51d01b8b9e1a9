"""Packing rows of options and grids of digits onto as few answer sheets as will hold them."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

_GROUP = 5
"""Rows stand in groups, so that the eye keeps its line."""
_MOST_COLUMNS, _COLUMN_GAP = 4, 10.0
_ABOVE_GRIDS = 4.0
"""No more, or a Letter sheet with an id grid has no room for both a group of rows and a number grid."""


class Spot(NamedTuple):
    """The top left corner of a row or a grid."""

    sheet: int
    x: float
    top: float


class Room(NamedTuple):
    """A rectangle that is free for answers."""

    x: float
    top: float
    width: float
    bottom: float


class Spacing(NamedTuple):
    row_pitch: float
    group_gap: float
    gutter: float
    """Between grids side by side."""
    fills_gaps: bool
    """Whether rows may stand beside grids, and a column may end within a group."""


SPACINGS = Spacing(20.0, 6.0, 20.0, False), Spacing(20.0, 6.0, 12.0, False), Spacing(18.0, 4.0, 11.0, True)
"""From the roomiest. A tighter one is used only where it saves a sheet."""


class Packing:
    """Where each row and grid goes. Sheets fill from the top: first the rows, then bands of grids side by side."""

    def __init__(self, first: Room, later: Room, spacing: Spacing, rows: int, row_width: float) -> None:
        self.spacing, self._later, self._row_width, self._waiting = spacing, later, row_width, rows
        self.sheet, self._room = 0, first
        self.rows: list[Spot] = []
        self.grids: list[Spot] = []

    def add_all(self, widths: Sequence[float], height: float, starts_with_grid: bool = False) -> None:
        """Adds the rows, and grids of these widths. With `starts_with_grid`, the first band goes above the rows."""
        if self.spacing.fills_gaps and not starts_with_grid:
            # The band that is not full comes first, so that the rows beside it keep their place in the order.
            bands = [band[::-1] for band in reversed(self._bands(widths[::-1]))]
        else:
            bands = self._bands(widths)
        if starts_with_grid:
            self._add_band(bands.pop(0), height)
        beside = sum([prod(self._capacity(self._gap(band, height))) for band in bands])
        while self._waiting > beside:
            self._use(self._add_rows(self._room, self._waiting - beside) + _ABOVE_GRIDS)
            if self._waiting > beside:
                self._next_sheet()
        for band in bands:
            self._add_band(band, height)

    def _bands(self, widths: Sequence[float]) -> list[list[float]]:
        bands: list[list[float]] = []
        for width in widths:
            if not bands or width > self._left_over(bands[-1]):
                bands.append([])
            bands[-1].append(width)
        return bands

    def _add_rows(self, room: Room, wanted: int) -> float:
        """Adds as many of the `wanted` rows as fit, and gives the height that they take."""
        columns, most = self._capacity(room)
        if not (count := min(wanted, columns * most)):
            return 0
        down = -(-count // columns)
        if not self.spacing.fills_gaps:
            down += -down % _GROUP
        step = (room.width - self._row_width) / max(columns - 1, 1)
        for index in range(count):
            column, row = divmod(index, down)
            top = room.top - self._height(row + 1) + self.spacing.row_pitch
            self.rows.append(Spot(self.sheet, room.x + column * step, top))
        self._waiting -= count
        return self._height(min(down, count))

    def _add_band(self, widths: Sequence[float], height: float) -> None:
        if self._room.top - height < self._room.bottom:
            self._next_sheet()
        gap, x = self._gap(widths, height), self._room.x
        if self._add_rows(gap, self._waiting):
            x += gap.width + self.spacing.gutter
        for width in widths:
            self.grids.append(Spot(self.sheet, x, self._room.top))
            x += width + self.spacing.gutter
        self._use(height + self.spacing.gutter / 2)

    def _left_over(self, widths: Sequence[float]) -> float:
        return self._room.width - sum(widths) - len(widths) * self.spacing.gutter

    def _gap(self, widths: Sequence[float], height: float) -> Room:
        """The room for rows to the left of a band."""
        room = self._room
        return Room(room.x, room.top, self._left_over(widths) if self.spacing.fills_gaps else 0, room.top - height)

    def _capacity(self, room: Room) -> tuple[int, int]:
        """How many columns of rows fit, and how many rows in each."""
        columns = min(_MOST_COLUMNS, int((room.width + _COLUMN_GAP) // (self._row_width + _COLUMN_GAP)))
        most, step = 0, 1 if self.spacing.fills_gaps else _GROUP
        while self._height(most + step) <= room.top - room.bottom + 0.001:
            most += step
        return max(columns, 0), most

    def _height(self, rows: int) -> float:
        return rows * self.spacing.row_pitch + (rows - 1) // _GROUP * self.spacing.group_gap

    def _use(self, height: float) -> None:
        self._room = self._room._replace(top=self._room.top - height)

    def _next_sheet(self) -> None:
        self.sheet, self._room = self.sheet + 1, self._later
