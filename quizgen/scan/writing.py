"""Handwriting where no circle is marked. It is not read, but it shows that the student meant to answer."""

from PIL import Image

from quizgen.exams.sheets import GRID_TITLE, OPTION_PITCH, ROW_PITCH, WRITE_IN, Area
from quizgen.scan.answers import Judged
from quizgen.scan.placement import Placement
from quizgen.scan.sampling import SCALE, ink_in

_WRITING_INK, _LEAST_AREA = 0.2, 3.0
_AFTER_ROW = 9.0
"""Points that are bare on every sheet, before the next column's numbers."""
_BOX_WIDTH, _BOX_HEIGHT = 8.0, 12.0
"""The middle of a box, clear of its frame on a curled sheet."""


def writing_beside(picture: Image.Image, placement: Placement, judged: Judged) -> str:
    """The doubt about a blank row of options, if any."""
    last, _ = judged[-1]
    area = Area(last.x + OPTION_PITCH / 2, last.y - ROW_PITCH / 2 + 2, _AFTER_ROW, ROW_PITCH - 4)
    written = (ink_in(picture, placement, area) > _WRITING_INK).sum() >= _LEAST_AREA * SCALE**2
    return "it is blank, but something is written beside it" if written else ""


def writing_above(picture: Image.Image, placement: Placement, grid: Area, judged: Judged) -> str:
    """The doubt about a grid, if a box is written in and its column is empty."""
    boxes = Area(grid.x, grid.top - GRID_TITLE - (WRITE_IN + _BOX_HEIGHT) / 2, grid.width, _BOX_HEIGHT)
    lines = (ink_in(picture, placement, boxes) > _WRITING_INK).sum(axis=0) / SCALE**2
    marked = {bubble.x for bubble, kind in judged if kind not in ("empty", "trace")}
    for place, x in enumerate(sorted({bubble.x for bubble, _ in judged}), 1):
        left, right = (round((x - grid.x + side * _BOX_WIDTH / 2) * SCALE) for side in (-1, 1))
        if x not in marked and lines[left:right].sum() >= _LEAST_AREA:
            return f"column {place}: its box is written in, but no circle is marked"
    return ""
