"""A diagram of boxes and arrows, for any subject."""

from typing import Any

from quizgen.model.content import Figure, cells_of, nested_text
from quizgen.model.phrases import Message
from quizgen.model.shapes import Panel
from quizgen.model.values import Grid, format_value

MAX_BOXES = 12
MAX_BOX_TEXT = 40


def diagram(*boxes: Any) -> Figure:
    """Boxes joined by arrows. Each is a text or a value, or a list of a caption and what is written in the box."""
    if not 1 <= len(boxes) <= MAX_BOXES:
        raise ValueError(Message("a diagram has from 1 to {most} boxes", most=MAX_BOXES))
    panels, lines = [], []
    for place, box in enumerate(boxes):
        caption, *contents = box if isinstance(box, tuple) and len(box) > 1 else ("", box)
        if len(contents) == 1 and isinstance(contents[0], Grid):
            cells = cells_of(contents[0])
            text = nested_text(cells)
        else:
            text = _line(contents)
            cells = ((text,),)
        panels.append(Panel(cells, follows=place > 0, caption=_line([caption])))
        lines.append(f"{'→ ' if place else ''}{': '.join(filter(None, [panels[-1].caption, text]))}")
    return Figure(tuple(panels), tuple(lines))


def _line(values: list[Any]) -> str:
    text = " ".join(map(format_value, values))
    if len(text) > MAX_BOX_TEXT or not text.isprintable():
        raise ValueError(Message("a box or a caption holds one line of up to {most} characters", most=MAX_BOX_TEXT))
    return text
