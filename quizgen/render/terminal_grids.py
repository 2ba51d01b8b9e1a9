"""Grids and figures in box characters. A key has an outline and a letter as well as a colour, so colour is optional."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from math import ceil

from rich.text import Text

from quizgen.model.shapes import Line, Panel, Rectangle, key_letter

Drawing = list[Text]
_Place = tuple[int, int]
"""A line and a column of the screen."""

GAP = 3
# Dark text on pale fills reads the same on light and dark terminals.
_FILLS = (153, 223, 157, 218, 183, 229, 159, 216, 252)
_SHADE = "color(16) on color(250)"
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JOINTS = " │││─┘┐┤─└┌├─┴┬┼"
"""Indexed by the sum of the lines that meet."""


def key_style(key: int) -> str:
    return f"color(16) on color({_FILLS[key % len(_FILLS)]})"


def draw_panel(panel: Panel, max_width: int) -> Drawing:
    drawing = _Screen(panel, max_width - (GAP + 1) * panel.follows).drawing()
    above = [Text(panel.caption, "bold")] if panel.caption else []
    if not panel.follows:
        return above + drawing
    return _join([[*[Text()] * (len(above) + len(drawing) // 2), Text("→")], above + drawing])


def draw_panels(panels: Sequence[Panel], max_width: int) -> Drawing:
    """Side by side. Where they fit on one row, their middles are level, so that the arrows line up."""
    drawings = [draw_panel(panel, max_width) for panel in panels]
    if sum(width_of(each) + GAP for each in drawings) - GAP > max_width:
        return side_by_side(drawings, max_width)
    middles = [(len(each) + bool(panel.caption)) // 2 for panel, each in zip(panels, drawings, strict=True)]
    lines = _join([[Text()] * (max(middles) - middle) + each for middle, each in zip(middles, drawings, strict=True)])
    for line in lines:
        line.rstrip()
    return lines


class _Screen:
    """A panel as characters and their styles. A row of cells takes two lines, of which the first is for borders."""

    def __init__(self, panel: Panel, max_width: int) -> None:
        widest = max(len(cell) for row in panel.cells for cell in row)
        padding = 1 if panel.columns * (widest + 3) < max_width else 0
        self._step = max(widest, 1) + 2 * padding + 1
        self._size = 2 * panel.rows + 1, self._step * panel.columns + 1
        self._characters: dict[_Place, str] = {}
        self._styles: dict[_Place, str] = {}
        self._joints: dict[_Place, int] = defaultdict(int)
        for rectangle in (*_borders(panel), *panel.rectangles):
            self._rectangle(rectangle)
        self._characters = {place: _JOINTS[joint] for place, joint in self._joints.items()} | self._characters
        for line in panel.lines:
            self._line(line)
        # A line between two rows is left out unless something is drawn along it, so that more fits on a screen.
        self._needed = {down for (down, _), character in self._characters.items() if character != "│"}
        if panel.needs_vectors:
            self._needed = set(range(self._size[0]))
        # Beside cells that are picked out by a key, the others are dim.
        plain = "dim" if any(each.key is not None for each in panel.rectangles) else ""
        for row, texts in enumerate(panel.cells):
            for column, text in enumerate(texts):
                start = 2 * row + 1, (column + 1) * self._step - padding - len(text)
                self._write(start, text, self._styles.get(start, plain))
        for label in panel.labels:
            down, across = self._place(*label.centre)
            self._write((down, max(0, across - len(label.text) // 2)), label.text, "")

    def drawing(self) -> Drawing:
        lines = [Text() for _ in range(self._size[0])]
        width = max([self._size[1], *[across + 1 for _, across in self._characters]])
        for down, line in enumerate(lines):
            places = [(down, across) for across in range(width)]
            for style, run in groupby(places, lambda place: self._styles.get(place, "dim")):
                line.append("".join([self._characters.get(place, " ") for place in run]), style)
        return [line for down, line in enumerate(lines) if down % 2 or down in self._needed]

    def _place(self, x: float, y: float) -> _Place:
        return round(2 * y), round(self._step * x)

    def _write(self, start: _Place, text: str, style: str) -> None:
        for across, character in enumerate(text, start[1]):
            self._characters[start[0], across], self._styles[start[0], across] = character, style

    def _rectangle(self, shape: Rectangle) -> None:
        top, left = self._place(shape.left, shape.top)
        bottom, right = self._place(shape.left + shape.width, shape.top + shape.height)
        if shape.shaded or shape.key is not None:
            inside = product(range(top + 1, bottom), range(left + 1, right))
            self._styles |= dict.fromkeys(inside, _SHADE if shape.key is None else key_style(shape.key))
        if shape.key is not None:
            self._write((top, left + 1), key_letter(shape.key)[: self._step - 1], "bold")
        if shape.shaded:
            return
        for down, across in product((top, bottom), range(left, right)):
            self._joints[down, across] |= _RIGHT
            self._joints[down, across + 1] |= _LEFT
        for down, across in product(range(top, bottom), (left, right)):
            self._joints[down, across] |= _DOWN
            self._joints[down + 1, across] |= _UP

    def _line(self, line: Line) -> None:
        (top, left), end = self._place(*line.start), self._place(*line.end)
        down, across = end[0] - top, end[1] - left
        stroke = "─" if not down else "│" if not across else "╲" if down * across > 0 else "╱"
        steps = abs(down) or abs(across) or 1
        for step in range(steps + 1):
            self._write((top + round(down * step / steps), left + round(across * step / steps)), stroke, "")
        if line.arrow:
            self._write(end, ("↓" if down > 0 else "↑") if down else ("→" if across > 0 else "←"), "")


def _borders(panel: Panel) -> Iterator[Rectangle]:
    """The ruling of a panel: each cell, or just its edge where the cells' borders would hide an outline."""
    if panel.ruled and any(not each.shaded for each in panel.rectangles):
        yield Rectangle(0, 0, panel.rows, panel.columns)
    elif panel.ruled:
        yield from (Rectangle(row, column, 1, 1) for row in range(panel.rows) for column in range(panel.columns))


def side_by_side(drawings: Sequence[Drawing], max_width: int) -> Drawing:
    """The drawings in as few rows as fit, evenly filled: four make two rows of two, not three and one."""
    rows = _pack(drawings, max_width, len(drawings))
    even = _pack(drawings, max_width, ceil(len(drawings) / len(rows)))
    return [line for row in min(even, rows, key=len) for line in _join(row)]


def _pack(drawings: Sequence[Drawing], max_width: int, most: int) -> list[list[Drawing]]:
    rows: list[list[Drawing]] = [[]]
    for drawing in drawings:
        used = sum(width_of(other) + GAP for other in rows[-1])
        if used and (len(rows[-1]) == most or used + width_of(drawing) > max_width):
            rows.append([])
        rows[-1].append(drawing)
    return rows


def width_of(drawing: Drawing) -> int:
    return max(line.cell_len for line in drawing)


def _join(drawings: Sequence[Drawing]) -> Drawing:
    lines = [Text() for _ in range(max(map(len, drawings), default=0))]
    start = 0
    for drawing in drawings:
        for line, part in zip(lines, drawing, strict=False):
            line.append(" " * (start - line.cell_len))
            line.append_text(part)
        start += width_of(drawing) + GAP
    return lines
