"""Small SVG charts. Their colours come from `page.css`, and they run from the right in a right-to-left language."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup
from msgspec import Struct, structs

from quizgen.model.languages import is_right_to_left
from quizgen.render.html.page import macro

WIDTH = 800
_LINE = 20


class Point(Struct, frozen=True):
    """One column or square of a chart."""

    value: float
    tip: str
    """Shown under the pointer."""
    label: str = ""
    """Written under a column."""


class _Box(Struct, frozen=True):
    """A drawn rectangle. `strength` is its opacity, and 0 draws it as an empty track."""

    x: float
    y: float
    width: float
    height: float
    strength: float
    tip: str


def meter(share: float, label: str) -> Markup:
    """A bar filled to `share`, from 0 to 1."""
    return macro("charts.html", "meter", share, label)


def column_chart(points: Sequence[Point], label: str, lang: str, height: int = 170) -> Markup:
    """Columns that start at zero, each with its value above it."""
    step, base = WIDTH / max(len(points), 1), height - _LINE
    most = max((point.value for point in points), default=0) or 1
    boxes, texts = [], []
    for index, point in enumerate(points):
        tall, middle = max(2, (base - _LINE) * point.value / most), (index + 0.5) * step
        boxes.append(_Box(middle - 0.38 * step, base - tall, 0.76 * step, tall, float(point.value > 0), point.tip))
        texts += [(middle, base - tall - 5, f"{point.value:,g}"), (middle, height - 4, point.label)]
    return _chart("columns", height, boxes, texts, label, lang)


def heat_map(
    columns: Sequence[Sequence[Point]], row_names: Sequence[str], headings: Mapping[int, str], label: str, lang: str
) -> Markup:
    """Squares that are stronger for larger values. `headings` names some of the columns, by index."""
    margin = 60
    step = min(28, (WIDTH - margin) / max(len(columns), 1))
    most = max((point.value for column in columns for point in column), default=0) or 1
    boxes = [
        _Box(margin + x * step, _LINE + y * step, step - 3, step - 3, p.value and 0.35 + 0.65 * p.value / most, p.tip)
        for x, column in enumerate(columns)
        for y, p in enumerate(column)
    ]
    texts = [(margin / 2, _LINE + (y + 0.6) * step, name) for y, name in enumerate(row_names)]
    texts += [(margin + (x + 0.45) * step, _LINE - 7.0, name) for x, name in headings.items()]
    return _chart("squares", round(_LINE + len(row_names) * step), boxes, texts, label, lang)


def _chart(
    kind: str, height: int, boxes: Sequence[_Box], texts: Sequence[tuple[float, float, str]], label: str, lang: str
) -> Markup:
    if is_right_to_left(lang):
        boxes = [structs.replace(box, x=WIDTH - box.x - box.width) for box in boxes]
        texts = [(WIDTH - x, y, text) for x, y, text in texts]
    return macro("charts.html", "chart", kind, WIDTH, height, boxes, texts, label)
