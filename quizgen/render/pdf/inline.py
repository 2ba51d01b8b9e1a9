"""What stands within a line of text without being text: typeset maths, and the blanks to be filled in."""

from msgspec import Struct

from quizgen.model.content import Span
from quizgen.render.pdf.boxes import Box

_CLEARANCE = 1.5
"""Points above and below a box in a line, which keep it from the boxes of the next line."""


class Formula(Struct, frozen=True, gc=False):
    """Typeset maths or another drawing, measured at type size 1 from the left end of its baseline."""

    width: float
    ascent: float
    descent: float
    operators: str

    def at(self, x: float, baseline: float, size: float) -> str:
        return f"q {size:.4f} 0 0 {size:.4f} {x:.2f} {-baseline:.2f} cm {self.operators}Q "

    def within(self, width: float) -> "Formula":
        """The formula, shrunk if it would not fit otherwise."""
        if (scale := max(width, 1) / self.width) >= 1:
            return self
        return Formula(self.width * scale, self.ascent * scale, self.descent * scale, self.at(0, 0, scale))


class Blank(Span, frozen=True):
    """A gap or a cell as it is printed: the place to write in if it has a `drawing`, and otherwise its text."""

    part: str = ""
    drawing: Formula | None = None


def inline(box: Box, em: float) -> Formula:
    """A box that keeps its size in type of this size, centred on the capitals."""
    top = box.height / em / 2 + 0.35
    operators = f"q {1 / em:.6f} 0 0 {1 / em:.6f} 0 {top:.4f} cm {box.operators}Q "
    return Formula(box.width / em, top + _CLEARANCE / em, box.height / em - top + _CLEARANCE / em, operators)
