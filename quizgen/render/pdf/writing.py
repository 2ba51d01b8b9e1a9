"""The places in which answers are written by hand: boxes for characters, ruled lines and frames."""

from functools import lru_cache

from quizgen.model.content import FORMULA, Span
from quizgen.render.pdf.boxes import Box, rectangle
from quizgen.render.pdf.layout import LARGE_PRINT, Layout
from quizgen.render.pdf.places import boxes_note, space_note

BOX_WIDTH, BOX_HEIGHT = 19.5, 25.5
"""In points: about 7 by 9 mm."""
LINE_GREY = 0.6
"""Dark enough to survive a photocopier, and pale enough to tell from ink."""
_LARGE_BOXES = 1.25
_WRITING_LINE = 23.1
"""The least height of a ruled line, in points."""


def box_scale(layout: Layout) -> float:
    return _LARGE_BOXES if layout.em >= LARGE_PRINT else 1


def character_boxes(question: int, part: str, group: int, count: int, scale: float) -> Box:
    """Boxes side by side, for the characters of one number."""
    drawn = _outlines(count, scale)
    note = boxes_note(question, part, group, count, BOX_WIDTH * scale, drawn.height)
    return Box(drawn.width, drawn.height, note + drawn.operators)


def example_boxes(layout: Layout, characters: str) -> Box:
    """Small boxes that are already filled in. A space leaves one empty."""
    scale = layout.em / 15
    drawn, step = _outlines(len(characters), scale), BOX_WIDTH * scale
    written = [
        layout.centred(Span(character, FORMULA), (place + 0.5) * step, drawn.height / 2, layout.em)
        for place, character in enumerate(characters)
    ]
    return Box(drawn.width, drawn.height, drawn.operators + "".join(written))


@lru_cache(maxsize=128)
def _outlines(count: int, scale: float) -> Box:
    step, height = BOX_WIDTH * scale, BOX_HEIGHT * scale
    between = "".join([f"{place * step:.2f} 0 m {place * step:.2f} {-height:.2f} l " for place in range(1, count)])
    return Box(count * step, height, f"q 0.7 w {LINE_GREY} G 0 0 {count * step:.2f} {-height:.2f} re {between}S Q ")


def line_height(layout: Layout) -> float:
    return max(_WRITING_LINE, 1.7 * layout.em)


def ruled_lines(layout: Layout, question: int, part: str, count: int, width: float) -> list[Box]:
    height = line_height(layout)
    line = rectangle(0, height - 0.4, width, 0.4, fill=LINE_GREY)
    return [Box(width, height, space_note(question, part, width, height) + line)] * count


def frame(question: int, part: str, width: float, height: float) -> Box:
    outline = f"q {LINE_GREY} G {rectangle(0, 0, width, height, line=0.7)}Q "
    return Box(width, height, space_note(question, part, width, height) + outline)
