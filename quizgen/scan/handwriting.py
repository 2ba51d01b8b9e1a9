"""Handwriting where no circle is marked. It is not read, but it shows that the student meant to answer."""

import numpy as np
from PIL import Image

from quizgen.exams.sheets import GRID_TITLE, OPTION_PITCH, WRITE_IN, Area
from quizgen.model.phrases import Message
from quizgen.scan.answers import UNMARKED, JudgedBubbles
from quizgen.scan.pixels import spread
from quizgen.scan.placement import Placement
from quizgen.scan.readings import NO_DOUBT
from quizgen.scan.samples import SCALE, ink_in

_WRITING_INK, _LEAST_AREA = 0.2, 3.0
_AFTER_ROW = 9.0, 16.0
"""The width and height that are bare on every sheet, before the next column's numbers."""
_IN_BOX = 8.0, 12.0
"""The middle of a box, clear of its frame on a curled sheet."""
_REACH = 26.0
"""A streak or a fold runs this far both ways, and a letter does not."""


def writing_beside(picture: Image.Image, placement: Placement, judged: JudgedBubbles) -> Message:
    """The doubt about a blank row of options, if any."""
    last, _ = judged[-1]
    written = _written(picture, placement, last.x + (OPTION_PITCH + _AFTER_ROW[0]) / 2, last.y, _AFTER_ROW)
    return Message("it is blank, but something is written beside it") if written else NO_DOUBT


def writing_above(picture: Image.Image, placement: Placement, grid: Area, judged: JudgedBubbles) -> Message:
    """The doubt about a grid, if a box is written in and its column is empty."""
    marked = {bubble.x for bubble, kind in judged if kind not in UNMARKED}
    for place, x in enumerate(sorted({bubble.x for bubble, _ in judged}), 1):
        if x not in marked and _written(picture, placement, x, grid.top - GRID_TITLE - WRITE_IN / 2, _IN_BOX):
            return Message("column {column}: its box is written in, but no circle is marked", column=place)
    return NO_DOUBT


def _written(picture: Image.Image, placement: Placement, x: float, y: float, size: tuple[float, float]) -> bool:
    """Whether there are lines, other than streaks, in a box of this size centred on the point."""
    ink = ink_in(picture, placement, Area(x - _REACH, y - _REACH, 2 * _REACH, 2 * _REACH))
    lines = ink > _WRITING_INK
    # Widened, since a streak leans as much as the sheet was skewed.
    wide = spread(ink > _WRITING_INK / 2, 2)
    streaks = (wide.mean(axis=0) > 0.9) | (wide.mean(axis=1) > 0.9)[:, None]
    columns, rows = (slice(round((_REACH - side / 2) * SCALE), round((_REACH + side / 2) * SCALE)) for side in size)
    return bool(np.sum((lines & ~spread(streaks, 2))[rows, columns]) >= _LEAST_AREA * SCALE**2)
