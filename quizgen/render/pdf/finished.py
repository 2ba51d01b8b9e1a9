"""A finished page. It carries all that a `Document` needs, so any process may lay it out."""

import zlib

from msgspec import Struct

from quizgen.render.pdf.fonts import Face, added_faces
from quizgen.render.pdf.glyphs import Glyphs, split_notes
from quizgen.render.pdf.shared import XObject, xobjects_in


class Page(Struct, frozen=True, gc=False):
    paper: tuple[float, float]
    deflated: bytes
    """The page's operators."""
    glyphs: Glyphs
    xobjects: tuple[XObject, ...]
    faces: dict[str, Face]
    """Those beyond quizgen's own."""


def page_of(paper: tuple[float, float], operators: str) -> Page:
    """A page whose operators start from its top left corner."""
    operators, glyphs = split_notes(operators)
    deflated = zlib.compress(f"1 0 0 1 0 {paper[1]} cm {operators}".encode("ascii"), 1)
    return Page(paper, deflated, glyphs, xobjects_in(operators), added_faces())
