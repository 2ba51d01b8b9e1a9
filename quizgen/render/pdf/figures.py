"""Figures on paper. Outlines and numbers tell their parts apart, so no colour is needed."""

from functools import lru_cache

from quizgen.model.content import BOLD, FORMULA, Figure, Span
from quizgen.model.phrases import Phrase
from quizgen.model.shapes import Label, Line, Panel, Rectangle
from quizgen.render.pdf.boxes import Box, beside, circle, rectangle, spaced, stack
from quizgen.render.pdf.grids import CAPTION_SCALE, cell_size, grid_box
from quizgen.render.pdf.layout import Layout

ROLES = {"input": Phrase("Input"), "output": Phrase("Output")}
_BADGE_RADIUS, _SPACE = 0.47, 1.8
"""In ems."""
_KEY_GREYS, _SHADE = (0.84, 0.93), 0.92
_SQUEEZE = 0.88
"""How far a chain may shrink to save a row."""


def figure_rows(layout: Layout, figure: Figure, width: float) -> list[Box]:
    """The panels, with the legend beside them where it fits and else below."""
    em, space = layout.em, _SPACE * layout.em
    pictures = [_panel_box(layout, panel, figure.legend_columns) for panel in figure.panels]
    arrows = [panel.follows and not panel.role for panel in figure.panels]
    chained = any(arrows)
    if chained:
        rows = _chain(layout, pictures, arrows, width)
    else:
        rows = layout.flow(pictures, width, space, layout.right_to_left)
    if not figure.legend:
        return rows
    lines, indent = [(Span(text, FORMULA),) for text in figure.legend], 1.5 * em
    widest = indent + em + max([layout.label(line).width for line in lines])

    def entry(key: int, cell_width: float) -> Box:
        radius = _BADGE_RADIUS * em
        marker = Box(2 * radius, layout.leading, _badge(layout, key).at(radius, layout.leading / 2))
        return stack(layout.hanging(marker, indent, layout.paragraph(lines[key], cell_width - indent)))

    if len(rows) == 1 and not chained:
        together = beside(pictures, space, layout.right_to_left)
        legend = stack([Box(0, layout.leading * CAPTION_SCALE), *layout.columns(len(lines), 1, widest, entry)])
        if together.width + space + widest <= width and legend.height <= together.height + layout.leading:
            return [layout.row(beside([together, legend], space, layout.right_to_left), width)]
    across = min(layout.columns_that_fit(widest, width), figure.legend_columns)
    return spaced([rows, layout.columns(len(lines), across, width, entry)], em / 2)


def _chain(layout: Layout, pictures: list[Box], arrows: list[bool], width: float) -> list[Box]:
    """Panels joined by arrows. A long chain has an arrow out of one row and into the next."""
    em = layout.em
    arrow = Box(1.5 * em, 0.5 * em, _line(Line((0, 0.25), (1.5, 0.25), arrow=True), em, em, em))
    rows = [[pictures[0]]]
    for index, picture in enumerate(pictures[1:], 1):
        joint = arrow if arrows[index] else Box(arrow.width, 0)
        rows[-1].append(joint)
        onward = joint.width if index < len(pictures) - 1 else 0
        if sum([each.width for each in rows[-1]]) + picture.width + onward > width / _SQUEEZE:
            rows.append([joint])
        rows[-1].append(picture)
    drawn = [beside(row, 0, drop=0.5) for row in rows]
    # Rows of one width shrink alike, and all start on the left.
    widest = max([row.width for row in drawn])
    return spaced([[layout.row(Box(widest, row.height, row.operators), width)] for row in drawn], 0.6 * em)


@lru_cache(maxsize=512)
def _panel_box(layout: Layout, panel: Panel, legend_columns: int) -> Box:
    em = layout.em
    keyed = [each for each in panel.rectangles if each.key is not None]
    framed = any(each.height * each.width > 1 for each in keyed)
    # A badge on a single cell needs room beside the number.
    side, padding = (2.6, 1.9) if keyed and not framed else (2.3, 0.8)
    wide, high = cell_size(layout, panel.cells, side, padding)
    under, over = [], []
    for shape in panel.shapes:
        match shape:
            case Rectangle():
                fill, outline = _rectangle(layout, shape, wide, high, legend_columns)
                under.append(fill)
                over.append(outline)
            case Line():
                over.append(_line(shape, wide, high, em))
            case Label((x, y), text):
                over.append(layout.centred(Span(text, FORMULA), x * wide, y * high, CAPTION_SCALE * em))
    grid = grid_box(layout, panel.cells, wide, high, (0.55 if framed else 0) if panel.ruled else None)
    box = Box(grid.width, grid.height, "".join([*under, grid.operators, *over]))
    if panel.caption:
        return stack([layout.label((Span(panel.caption, BOLD | FORMULA),)), box])
    return stack([layout.phrase(ROLES[panel.role], CAPTION_SCALE), box], layout.right_to_left) if panel.role else box


def _rectangle(layout: Layout, shape: Rectangle, wide: float, high: float, legend_columns: int) -> tuple[str, str]:
    """The operators that go under the cells' text, and those that go over it."""
    single = shape.key is not None and shape.height == shape.width == 1
    # Outlines are set in, so that neighbours do not share an edge.
    inset = 0 if shape.shaded or single else 0.14 * layout.em
    x, down = shape.left * wide + inset, shape.top * high + inset
    area = (x, down, shape.width * wide - 2 * inset, shape.height * high - 2 * inset)
    outline = rectangle(*area, line=1.3) if inset else ""
    if shape.key is None:
        return rectangle(*area, fill=_SHADE) if shape.shaded else "", outline
    # The two greys alternate like a chessboard.
    row, column = divmod(shape.key, legend_columns)
    grey = _KEY_GREYS[(row + column) % 2]
    corner = 0.35 * layout.em - inset
    return rectangle(*area, fill=grey), outline + _badge(layout, shape.key).at(x + corner, down + corner)


def _line(line: Line, wide: float, high: float, em: float) -> str:
    def point(x: float, down: float) -> str:
        return f"{x:.2f} {-down:.2f}"

    start, end = (point(x * wide, y * high) for x, y in (line.start, line.end))
    if not line.arrow:
        return f"q 0.8 w {start} m {end} l S Q "
    tip, left, right = line.head(wide, high, em / 2)
    neck = point((left[0] + right[0]) / 2, (left[1] + right[1]) / 2)
    return f"q 0.8 w {start} m {neck} l S {point(*tip)} m {point(*left)} l {point(*right)} l f Q "


@lru_cache(maxsize=1024)
def _badge(layout: Layout, key: int) -> Box:
    """A white number on a black disc, centred on the origin."""
    text = str(key + 1)
    size = layout.em * min(0.68, 1.2 / len(text))
    disc = circle(0, 0, _BADGE_RADIUS * layout.em, fill=0)
    return Box(0, 0, f"{disc} 1 g {layout.centred(Span(text, BOLD | FORMULA), 0, 0, size)}")
