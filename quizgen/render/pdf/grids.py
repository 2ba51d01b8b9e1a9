"""Grids of numbers or other short texts."""

from functools import lru_cache

from quizgen.model.content import BOLD, FORMULA, Cells, GridPicture, Span
from quizgen.render.pdf.boxes import Box, stack
from quizgen.render.pdf.layout import Layout

CAPTION_SCALE = 0.88
_LINE_STEP = 1.35
"""From line to line within a cell, in ems of its type."""


def picture_box(layout: Layout, picture: GridPicture, width: float) -> Box:
    grid = grid_box(layout, picture.cells, *cell_size(layout, picture.cells, 1.85))
    if not picture.caption:
        return grid
    caption = layout.label(picture.caption, CAPTION_SCALE)
    if caption.width > width:
        caption = stack(layout.paragraph(picture.caption, width, CAPTION_SCALE))
    return stack([caption, grid], layout.right_to_left)


def cell_size(layout: Layout, cells: Cells, side: float, padding: float = 0.8) -> tuple[float, float]:
    """Square, unless the text needs more room. `side` and `padding` are in ems."""
    texts = [_cell(layout, text) for row in cells for text in row]
    widest, tallest = max([text.width for text in texts], default=0), max([text.height for text in texts], default=0)
    return max(side * layout.em, widest + padding * layout.em), max(side * layout.em, tallest)


@lru_cache(maxsize=4096)
def _cell(layout: Layout, text: str) -> Box:
    """Centred on the origin. Several lines are in smaller type, and bring a margin."""
    heading, *lines = text.split("\n")
    if not lines:
        span = Span(text, FORMULA)
        return Box(layout.label((span,)).width, 0, layout.centred(span, 0, 0, layout.em))
    spans, size = [Span(heading, BOLD | FORMULA), *[Span(line, FORMULA) for line in lines]], CAPTION_SCALE * layout.em
    step = _LINE_STEP * size
    drawn = [layout.centred(span, 0, (row - len(lines) / 2) * step, size) for row, span in enumerate(spans)]
    width = max([layout.label((span,), CAPTION_SCALE).width for span in spans])
    return Box(width + 0.3 * size, len(spans) * step + size, "".join(drawn))


def grid_box(layout: Layout, cells: Cells, wide: float, high: float, grey: float | None = 0) -> Box:
    """`grey` is that of the ruled lines, or None for no lines."""
    frame, centres = _frame(len(cells), max(map(len, cells), default=0), wide, high, grey or 0)
    numbers = [
        f"{centre}{_cell(layout, text).operators}Q "
        for row, row_centres in zip(cells, centres, strict=True)
        for text, centre in zip(row, row_centres, strict=False)
    ]
    return Box(frame.width, frame.height, ("" if grey is None else frame.operators) + "".join(numbers))


@lru_cache(maxsize=256)
def _frame(rows: int, columns: int, wide: float, high: float, grey: float) -> tuple[Box, list[list[str]]]:
    """The ruled lines, and for each cell the operators that move to its centre."""
    width, height = columns * wide, rows * high
    across = [f"0 {-row * high:.2f} m {width:.2f} {-row * high:.2f} l " for row in range(1, rows)]
    down = [f"{column * wide:.2f} 0 m {column * wide:.2f} {-height:.2f} l " for column in range(1, columns)]
    operators = f"q 0.6 w {grey} G 0 0 {width:.2f} {-height:.2f} re {''.join(across + down)}S Q "
    centres = [
        [f"q 1 0 0 1 {(column + 0.5) * wide:.2f} {-(row + 0.5) * high:.2f} cm " for column in range(columns)]
        for row in range(rows)
    ]
    return Box(width, height, operators), centres
