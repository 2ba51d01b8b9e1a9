"""Finished drawings that can be measured, moved and cached. They are plain data, so they can cross processes."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct


class Box(Struct, frozen=True, gc=False):
    """PDF operators that draw right of and below the origin, in points."""

    width: float
    height: float
    operators: str = ""
    sunk: float = 0
    """How much lower than usual its first line of text is, to make room for tall maths."""

    def at(self, x: float, down: float) -> str:
        """The operators that draw it with its top left corner at this place."""
        return f"{_move(x, down)}{self.operators} Q\n" if self.operators else ""

    def within(self, width: float, height: float = float("inf")) -> "Box":
        """The box, shrunk if it would not fit otherwise."""
        if self.width <= width + 0.01 and self.height <= height + 0.01:
            return self
        scale = min(width / (self.width or width), height / (self.height or 1))
        return Box(self.width * scale, self.height * scale, f"q {scale:.5f} 0 0 {scale:.5f} 0 0 cm {self.operators} Q")


@lru_cache(maxsize=4096)
def _move(x: float, down: float) -> str:
    # Formatting floats is slow. The cache takes −0.0 for 0.0, so both must give one text.
    return f"q 1 0 0 1 {x:z.2f} {-down:z.2f} cm "


def gap(height: float) -> Box:
    return Box(0, height)


def stack(boxes: Sequence[Box], right_to_left: bool = False) -> Box:
    """Boxes one below the other, flush with the side where reading starts."""
    if len(boxes) == 1:
        return boxes[0]
    width = max([box.width for box in boxes], default=0)
    parts, down = [], 0.0
    for box in boxes:
        parts.append(box.at(width - box.width if right_to_left else 0, down))
        down += box.height
    return Box(width, down, "".join(parts), boxes[0].sunk if boxes else 0)


def beside(boxes: Sequence[Box], space: float, right_to_left: bool = False, drop: float = 0) -> Box:
    """Boxes in reading order. `drop` aligns their tops (0), middles (0.5) or bottoms (1)."""
    height = max([box.height for box in boxes])
    parts, x = [], 0.0
    for box in reversed(boxes) if right_to_left else boxes:
        parts.append(box.at(x, (height - box.height) * drop))
        x += box.width + space
    return Box(x - space, height, "".join(parts))


def spaced(groups: Iterable[Sequence[Box]], height: float) -> list[Box]:
    """The rows of every group, with a gap between groups."""
    rows: list[Box] = []
    for group in groups:
        if rows:
            rows.append(gap(height))
        rows.extend(group)
    return rows


def rule(width: float, thickness: float = 0.5, grey: float = 0) -> Box:
    return Box(width, thickness, rectangle(0, 0, width, thickness, fill=grey))


def rectangle(x: float, down: float, width: float, height: float, line: float = 0, fill: float | None = None) -> str:
    """Its operators. `fill` is a grey from 0 (black) to 1 (white); `line` is the thickness of the outline."""
    return _painted(f"{x:.2f} {-down - height:.2f} {width:.2f} {height:.2f} re", line, fill)


def circle(x: float, down: float, radius: float, line: float = 0, fill: float | None = None) -> str:
    r, k = f"{radius:.2f}", f"{radius * 0.5523:.2f}"
    path = (
        f"1 0 0 1 {x:.2f} {-down:.2f} cm {r} 0 m {r} {k} {k} {r} 0 {r} c -{k} {r} -{r} {k} -{r} 0 c "
        f"-{r} -{k} -{k} -{r} 0 -{r} c {k} -{r} {r} -{k} {r} 0 c h"
    )
    return _painted(path, line, fill)


def _painted(path: str, line: float, fill: float | None) -> str:
    paint = "S" if fill is None else "B" if line else "f"
    return f"q {line:.2f} w {fill or 0} g {path} {paint} Q "
