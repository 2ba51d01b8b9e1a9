"""Boxes joined by arrows."""

from functools import lru_cache

from quizgen.model.content import BOLD, FORMULA, Diagram, Span
from quizgen.render.pdf.boxes import Box, beside, rectangle, spaced
from quizgen.render.pdf.layout import Layout

_SCALE = 0.88
_SQUEEZE = 0.88
"""How far a diagram may shrink to save a row."""


def diagram_rows(layout: Layout, diagram: Diagram, width: float) -> list[Box]:
    """A long chain goes on in the next row, with an arrow out of one row and into the next."""
    if not diagram.boxes:
        return []
    boxes = [_box(layout, texts, shaded=not index) for index, texts in enumerate(diagram.boxes)]
    arrow = _arrow(layout.em)
    rows = [[boxes[0]]]
    for box in boxes[1:]:
        rows[-1].append(arrow)
        needed = sum([each.width for each in rows[-1]]) + box.width + arrow.width * (box is not boxes[-1])
        if needed > width / _SQUEEZE:
            rows.append([arrow])
        rows[-1].append(box)
    drawn = [beside(row, 0, drop=0.5) for row in rows]
    # Rows of one width shrink alike, and all start on the left.
    widest = max([row.width for row in drawn])
    return spaced([[layout.row(Box(widest, row.height, row.operators), width)] for row in drawn], 0.6 * layout.em)


@lru_cache(maxsize=2048)
def _box(layout: Layout, texts: tuple[str, ...], shaded: bool) -> Box:
    size = _SCALE * layout.em
    step = 1.35 * size
    spans = [Span(text, FORMULA if index else BOLD | FORMULA) for index, text in enumerate(texts)]
    width = max([layout.label((span,), _SCALE).width for span in spans], default=0) + 1.2 * size
    height = len(texts) * step + size
    parts = [rectangle(0.35, 0.35, width - 0.7, height - 0.7, line=0.7, fill=0.92 if shaded else None)]
    parts += [layout.centred(span, width / 2, size / 2 + (row + 0.5) * step, size) for row, span in enumerate(spans)]
    return Box(width, height, "".join(parts))


def _arrow(em: float) -> Box:
    length, head = 1.5 * em, 0.5 * em
    neck, y = length - head, -head / 2
    shaft = f"0.8 w 0 {y:.2f} m {neck:.2f} {y:.2f} l S"
    point = f"{length:.2f} {y:.2f} m {neck:.2f} {y + head / 2:.2f} l {neck:.2f} {y - head / 2:.2f} l f"
    return Box(length, head, f"q {shaft} {point} Q ")
