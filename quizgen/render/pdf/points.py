"""Points as they are printed, in brackets at the end of a line."""

from functools import lru_cache

from quizgen.model.content import FORMULA, Span
from quizgen.render.pdf.boxes import Box
from quizgen.render.pdf.layout import Layout

POINTS_GUTTER = 2.8
"""The ems at the end of a line that are kept for its points."""


def points_text(points: float) -> str:
    return f"{round(points, 2):g}"


@lru_cache(maxsize=256)
def points_label(layout: Layout, points: float, style: int = 0) -> Box:
    label = layout.label((Span(f"[{points_text(points)}]", FORMULA | style),), 0.9)
    return label.within((POINTS_GUTTER - 0.3) * layout.em)


def with_points(layout: Layout, row: Box, points: float, style: int = 0) -> Box:
    """A row with points in the gutter that lies beyond its end."""
    label, gutter = points_label(layout, points, style), POINTS_GUTTER * layout.em
    x = -gutter if layout.right_to_left else row.width + gutter - label.width
    drawn = label.at(x, row.sunk + (layout.leading - label.height) / 2)
    return Box(row.width, row.height, row.operators + drawn, row.sunk)
