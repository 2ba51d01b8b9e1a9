"""The pictures of this subject."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from quizgen.model.content import Cells, Figure, nested_text
from quizgen.model.shapes import Panel, Rectangle


class Window(NamedTuple):
    """One stop of a sliding window: the cells that it covers and the sum done there."""

    top: int
    left: int
    height: int
    width: int
    working: str


def sweep_figure(source: Cells, result: Cells, windows: Sequence[Window]) -> Figure:
    """A window slid over `source`. Window i gives cell i of `result`, counting row by row."""
    across = len(result[0])
    frames = [Rectangle(top, left, height, width, key) for key, (top, left, height, width, _) in enumerate(windows)]
    inputs = [Panel(source, group, role="input") for group in _apart(tuple(frames))]
    marks = [Rectangle(key // across, key % across, 1, 1, key) for key in range(len(windows))]
    return Figure(
        panels=(*inputs, Panel(result, tuple(marks), follows=True, role="output")),
        text=(nested_text(result),),
        legend=tuple([window.working for window in windows]),
        legend_columns=across,
    )


@lru_cache(maxsize=256)
def _apart(frames: tuple[Rectangle, ...]) -> list[tuple[Rectangle, ...]]:
    """In groups that do not overlap, so that each group can be drawn on one copy of the source."""
    groups: list[tuple[set[tuple[int, int]], list[Rectangle]]] = []
    for frame in frames:
        cells = frame.cells()
        for taken, group in groups:
            if taken.isdisjoint(cells):
                taken.update(cells)
                group.append(frame)
                break
        else:
            groups.append((set(cells), [frame]))
    return [tuple(group) for _, group in groups]


def chain_figure(boxes: Iterable[Sequence[str]]) -> Figure:
    """Boxes joined by arrows, of which the first is the input. A box is a heading and its lines."""
    panels: list[Panel] = []
    text = []
    for heading, *lines in boxes:
        cells = (("\n".join([heading, *lines]),),)
        text.append(f"{'→ ' if panels else ''}{heading}: {', '.join(lines)}")
        panels.append(Panel(cells, follows=True) if panels else Panel(cells, (Rectangle(0, 0, 1, 1, shaded=True),)))
    return Figure(tuple(panels), tuple(text))
