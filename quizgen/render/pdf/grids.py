"""Grids of numbers, and windows sliding over them. Outlines and numbers tell windows apart, so no colour is needed."""

from functools import lru_cache

from quizgen.model.content import BOLD, FORMULA, Cells, GridPicture, Span, Sweep
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.boxes import Box, beside, circle, rectangle, spaced, stack
from quizgen.render.pdf.layout import Layout

INPUT = Phrase(en="Input", ar="الدخل")
OUTPUT = Phrase(en="Output", ar="الخرج")
_CAPTION_SCALE = 0.88
_BADGE_RADIUS = 0.47
_SHADES = (0.84, 0.93)


def picture_box(layout: Layout, picture: GridPicture, width: float) -> Box:
    grid = _grid(layout, picture.cells, *_cell_size(layout, picture.cells, 1.85))
    if not picture.caption:
        return grid
    caption = layout.label(picture.caption, _CAPTION_SCALE)
    if caption.width > width:
        caption = stack(layout.paragraph(picture.caption, width, _CAPTION_SCALE))
    return stack([caption, grid], layout.right_to_left)


def sweep_rows(layout: Layout, sweep: Sweep, width: float) -> list[Box]:
    """The source with every window marked, the result, and each window's sum under the same number."""
    em = layout.em
    pictures = [_captioned(layout, INPUT, _panel(layout, sweep, panel)) for panel in sweep.panels()]
    pictures.append(_captioned(layout, OUTPUT, _result(layout, sweep)))
    workings = [(Span(window.working, FORMULA),) for window in sweep.windows]
    indent = 1.5 * em
    widest = indent + em + max([layout.label(working).width for working in workings], default=0)

    def working(index: int, cell_width: float) -> Box:
        radius = _BADGE_RADIUS * em
        marker = Box(2 * radius, layout.leading, _badge(layout, index + 1).at(radius, layout.leading / 2))
        return stack(layout.hanging(marker, indent, layout.paragraph(workings[index], cell_width - indent)))

    across = min(layout.columns_that_fit(widest, width), len(sweep.result[0]))
    drawn = layout.flow(pictures, width, 1.8 * em, layout.right_to_left)
    if len(drawn) == 1:
        together = beside(pictures, 1.8 * em, layout.right_to_left)
        sums = stack([Box(0, layout.leading * _CAPTION_SCALE), *layout.columns(len(workings), 1, widest, working)])
        if together.width + 1.8 * em + widest <= width and sums.height <= together.height + layout.leading:
            return [layout.row(beside([together, sums], 1.8 * em, layout.right_to_left), width)]
    return spaced([drawn, layout.columns(len(workings), across, width, working)], em / 2)


def _captioned(layout: Layout, caption: Phrase, grid: Box) -> Box:
    return stack([layout.phrase(caption, _CAPTION_SCALE), grid], layout.right_to_left)


def _panel(layout: Layout, sweep: Sweep, numbers: list[int]) -> Box:
    wide, high = _cell_size(layout, sweep.source, 2.3)
    inset, under, over = 0.14 * layout.em, [], []
    for number in numbers:
        window = sweep.windows[number]
        x, down = window.left * wide + inset, window.top * high + inset
        frame = (x, down, window.width * wide - 2 * inset, window.height * high - 2 * inset)
        under.append(rectangle(*frame, fill=_shade(sweep, number)))
        over.append(rectangle(*frame, line=1.3) + _badge(layout, number + 1).at(x + 1.5 * inset, down + 1.5 * inset))
    grid = _grid(layout, sweep.source, wide, high, grey=0.55)
    return Box(grid.width, grid.height, "".join([*under, grid.operators, *over]))


def _result(layout: Layout, sweep: Sweep) -> Box:
    wide, high = _cell_size(layout, sweep.result, 2.6, padding=1.9)
    inset, under, over = 0.35 * layout.em, [], []
    for number in range(len(sweep.windows)):
        row, column = divmod(number, len(sweep.result[0]))
        under.append(rectangle(column * wide, row * high, wide, high, fill=_shade(sweep, number)))
        over.append(_badge(layout, number + 1).at(column * wide + inset, row * high + inset))
    grid = _grid(layout, sweep.result, wide, high)
    return Box(grid.width, grid.height, "".join([*under, grid.operators, *over]))


def _shade(sweep: Sweep, number: int) -> float:
    return _SHADES[sum(divmod(number, len(sweep.result[0]))) % 2]


@lru_cache(maxsize=1024)
def _badge(layout: Layout, number: int) -> Box:
    """A white number on a black disc, centred on the origin."""
    text = str(number)
    size = layout.em * min(0.68, 1.2 / len(text))
    disc = circle(0, 0, _BADGE_RADIUS * layout.em, fill=0)
    return Box(0, 0, f"{disc} 1 g {layout.centred(Span(text, BOLD | FORMULA), 0, 0, size)}")


def _cell_size(layout: Layout, cells: Cells, side: float, padding: float = 0.8) -> tuple[float, float]:
    """Square, unless the numbers need more room. `side` and `padding` are in ems."""
    widest = max([_cell(layout, text).width for row in cells for text in row], default=0)
    return max(side * layout.em, widest + padding * layout.em), side * layout.em


@lru_cache(maxsize=4096)
def _cell(layout: Layout, text: str) -> Box:
    span = Span(text, FORMULA)
    return Box(layout.label((span,)).width, 0, layout.centred(span, 0, 0, layout.em))


def _grid(layout: Layout, cells: Cells, wide: float, high: float, grey: float = 0) -> Box:
    frame, centres = _frame(len(cells), max(map(len, cells), default=0), wide, high, grey)
    numbers = [
        f"{centre}{_cell(layout, text).operators}Q "
        for row, row_centres in zip(cells, centres, strict=True)
        for text, centre in zip(row, row_centres, strict=False)
    ]
    return Box(frame.width, frame.height, frame.operators + "".join(numbers))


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
