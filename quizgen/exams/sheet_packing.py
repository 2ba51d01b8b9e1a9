"""Packing rows of options and grids of digits onto as few answer sheets as will hold them."""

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


SPACINGS = Spacing(20.0, 6.0, 20.0, False), Spacing(20.0, 6.0, 12.0, False), Spacing(18.0, 4.0, 12.0, True)
"""From the roomiest. A tighter one is used only where it saves a sheet."""


class Packing:
    """Where each row and grid goes. Sheets fill from the top: first the rows, then the grids."""

    def __init__(self, first: Room, later: Room, spacing: Spacing, rows: int, row_width: float) -> None:
        self.spacing, self._later, self._row_width, self._waiting = spacing, later, row_width, rows
        self.sheet, self._room = 0, first
        self.rows: list[Spot] = []
        self.grids: list[Spot] = []

    def add_rows_in(self, room: Room, keep: int = 0) -> float:
        """Adds the waiting rows that fit, but for the last `keep`, and gives the height that they take."""
        columns, most = self._capacity(room)
        count = min(self._waiting - keep, columns * most)
        if count <= 0:
            return 0
        down = -(-count // columns)
        if self._height(whole := down + -down % _GROUP) <= room.top - room.bottom and not self.spacing.fills_gaps:
            down = whole
        step = (room.width - self._row_width) / max(columns - 1, 1)
        for index in range(count):
            column, row = divmod(index, down)
            top = room.top - self._height(row + 1) + self.spacing.row_pitch
            self.rows.append(Spot(self.sheet, room.x + column * step, top))
        self._waiting -= count
        return self._height(min(down, count))

    def add_all(self, grids: int, width: float, height: float) -> None:
        """Adds the waiting rows, and so many grids of this size."""
        page, step = self._later, width + self.spacing.gutter
        across = int((page.width + self.spacing.gutter) // step)
        # The slots that the grids leave over come first, and take the last rows.
        empty = -grids % across if self.spacing.fills_gaps and self._waiting else 0
        gap = Room(page.x, height, empty * step - self.spacing.gutter, 0)
        columns, most = self._capacity(gap)
        keep = min(self._waiting, columns * most)
        while self._waiting > keep:
            self._use(self.add_rows_in(self._room, keep) + _ABOVE_GRIDS)
            if self._waiting > keep:
                self._next_sheet()
        first = empty if keep else 0
        for slot in range(first, first + grids):
            if slot > first and not slot % across:
                self._use(height + self.spacing.gutter / 2)
            if self._room.top - height < self._room.bottom:
                self._next_sheet()
            self.add_rows_in(gap._replace(top=self._room.top, bottom=self._room.top - height))
            self.grids.append(Spot(self.sheet, page.x + slot % across * step, self._room.top))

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
