"""The places in which answers are written by hand: boxes for characters, ruled lines and frames."""

from quizgen.render.pdf.boxes import Box, rectangle
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.places import space_note

LINE_GREY = 0.6
"""Dark enough to survive a photocopier, and pale enough to tell from ink."""
_WRITING_LINE = 23.1
"""The least height of a ruled line, in points."""


def line_height(layout: Layout) -> float:
    return max(_WRITING_LINE, 1.7 * layout.em)


def ruled_lines(layout: Layout, question: int, part: str, count: int, width: float) -> list[Box]:
    height = line_height(layout)
    line = rectangle(0, height - 0.4, width, 0.4, fill=LINE_GREY)
    return [Box(width, height, space_note(question, part, width, height) + line)] * count


def frame(question: int, part: str, width: float, height: float) -> Box:
    outline = f"q {LINE_GREY} G {rectangle(0, 0, width, height, line=0.6)}Q "
    return Box(width, height, space_note(question, part, width, height) + outline)
