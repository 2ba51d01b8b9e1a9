"""Grids drawn with box characters. A window has an outline and a letter as well as a colour, so colour is optional."""

from collections.abc import Sequence
from math import ceil

from rich.text import Text

from quizgen.model.content import Cells, Sweep
from quizgen.render.windows import Owners, result_owners, source_owners, window_name

Drawing = list[Text]

GAP = 3
# Dark text on pale fills reads the same on light and dark terminals.
_FILLS = (153, 223, 157, 218, 183, 229, 159, 216, 252)
# Indexed by the lines that meet: 1 up, 2 down, 4 left, 8 right.
_JOINTS = " │││─┘┐┤─└┌├─┴┬┼"


def window_style(number: int) -> str:
    return f"color(16) on color({_FILLS[number % len(_FILLS)]})"


def draw_grid(cells: Cells, max_width: int, owners: Owners | None = None) -> Drawing:
    """Every cell in a box of its own or, given `owners`, one box around each window."""
    rows, columns = len(cells), len(cells[0])
    widest = max(len(cell) for row in cells for cell in row)
    padding = " " if columns * (widest + 3) < max_width else ""
    width = widest + 2 * len(padding)

    def region(row: int, column: int) -> object:
        if not (0 <= row < rows and 0 <= column < columns):
            return "outside"
        return (row, column) if owners is None else owners.get((row, column))

    def style(*places: tuple[int, int]) -> str:
        first, *others = [region(*place) for place in places]
        return window_style(first) if isinstance(first, int) and all(other == first for other in others) else "dim"

    def line_above(row: int, column: int) -> bool:
        return region(row - 1, column) != region(row, column)

    def line_left(row: int, column: int) -> bool:
        return region(row, column - 1) != region(row, column)

    drawing = []
    for row in range(rows + 1):
        rule, numbers = Text(), Text()
        for column in range(columns + 1):
            here, above, before = (row, column), (row - 1, column), (row, column - 1)
            joint = line_left(*above) + 2 * line_left(*here) + 4 * line_above(*before) + 8 * line_above(*here)
            rule.append(_JOINTS[joint], style(here, above, before, (row - 1, column - 1)))
            numbers.append("│" if line_left(*here) else " ", style(here, before))
            if column == columns:
                break
            owner = region(*here)
            name = (
                window_name(owner)[:width] if isinstance(owner, int) and line_above(*here) and line_left(*here) else ""
            )
            rule.append(name, "bold")
            rule.append(("─" if line_above(*here) else " ") * (width - len(name)), style(here, above))
            if row < rows:
                cell = f"{padding}{cells[row][column]:>{widest}}{padding}"
                numbers.append(cell, "" if owners is None else style(here))
        drawing += [rule, numbers]
    return drawing[:-1]


def draw_sweep(sweep: Sweep, max_width: int) -> list[Drawing]:
    """A copy of the source for each group of windows that do not overlap, then an arrow and the result."""
    drawings = [draw_grid(sweep.source, max_width, source_owners(sweep, panel)) for panel in sweep.panels()]
    result = draw_grid(sweep.result, max_width - GAP - 1, result_owners(sweep))
    arrow = [Text("→" if index == len(result) // 2 else " ") for index in range(len(result))]
    return [*drawings, _join([arrow, result])]


def side_by_side(drawings: Sequence[Drawing], max_width: int) -> Drawing:
    """In as few rows as fit, evenly filled: four options make two rows of two, not three and one."""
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
