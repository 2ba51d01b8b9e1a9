"""What a `Figure` is drawn from.

A panel is measured in cells, from its top left corner. Each medium makes a cell large enough for the longest text.
"""

from string import ascii_lowercase
from typing import Literal

from msgspec import Struct


class _Shape(Struct, frozen=True, array_like=True, tag=str.lower, gc=False):
    pass


class Rectangle(_Shape, frozen=True):
    """An outline round some cells, or with `shaded` a grey fill behind them."""

    top: int
    left: int
    height: int
    width: int
    key: int | None = None
    """The line of the figure's legend that it stands for, which gives it a fill and a mark."""
    shaded: bool = False

    def cells(self) -> list[tuple[int, int]]:
        return [(self.top + row, self.left + column) for row in range(self.height) for column in range(self.width)]


class Line(_Shape, frozen=True):
    """Between two points, each (across, down)."""

    start: tuple[float, float]
    end: tuple[float, float]
    arrow: bool = False

    def head(self, wide: float, high: float, size: float) -> list[tuple[float, float]]:
        """The corners of an arrowhead `size` long, where a cell is `wide` by `high`."""
        start, tip = (complex(x * wide, y * high) for x, y in (self.start, self.end))
        back = size * (start - tip) / (abs(start - tip) or 1)
        return [(corner.real, corner.imag) for corner in (tip, tip + back * (1 + 0.5j), tip + back * (1 - 0.5j))]


class Label(_Shape, frozen=True):
    """A few characters, centred on a point (across, down)."""

    centre: tuple[float, float]
    text: str


Shape = Rectangle | Line | Label


class Panel(Struct, frozen=True, array_like=True, gc=False):
    """One drawing, which is never broken. It runs left to right in any language."""

    cells: tuple[tuple[str, ...], ...]
    """The text of each, row by row. A text of several lines has the first as its heading."""
    shapes: tuple[Shape, ...] = ()
    follows: bool = False
    """Whether it follows from the panels before it, as an arrow shows."""
    role: Literal["", "input", "output"] = ""
    """On paper, this is a caption that takes the arrow's place."""
    ruled: bool = True
    """Whether the cells have borders."""
    caption: str = ""
    """A few characters above it, such as its size."""

    @property
    def rows(self) -> int:
        return len(self.cells)

    @property
    def columns(self) -> int:
        return max(map(len, self.cells), default=0)

    @property
    def lines_to_a_cell(self) -> int:
        return 1 + max([text.count("\n") for row in self.cells for text in row], default=0)

    @property
    def rectangles(self) -> list[Rectangle]:
        return [shape for shape in self.shapes if isinstance(shape, Rectangle)]

    @property
    def lines(self) -> list[Line]:
        return [shape for shape in self.shapes if isinstance(shape, Line)]

    @property
    def labels(self) -> list[Label]:
        return [shape for shape in self.shapes if isinstance(shape, Label)]

    @property
    def needs_vectors(self) -> bool:
        """Whether it has more than a table can show."""
        return len(self.rectangles) < len(self.shapes)

    @property
    def description(self) -> str:
        """For a screen reader."""
        rows = [", ".join(row).replace("\n", ", ") for row in self.cells if any(row)]
        return "; ".join([*rows, *[label.text for label in self.labels]])

    def covered(self) -> dict[tuple[int, int], Rectangle]:
        """The topmost rectangle over each (row, column) that has one."""
        return {cell: rectangle for rectangle in self.rectangles for cell in rectangle.cells()}


def key_letter(key: int) -> str:
    """How a screen marks a line of a legend: a to z, then aa."""
    laps, place = divmod(key, len(ascii_lowercase))
    return (key_letter(laps - 1) if laps else "") + ascii_lowercase[place]
