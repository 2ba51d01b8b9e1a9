"""Finished pages, and the PDF file that reportlab's Canvas writes of them."""

import logging
import unicodedata
import zlib
from collections.abc import Iterable
from pathlib import Path
from tempfile import SpooledTemporaryFile

from msgspec import Struct

from quizgen.model.phrases import Message
from quizgen.render.pdf.fonts import ADDED_FACES, Face
from quizgen.render.pdf.glyphs import MISSING, Glyphs, glyphs_by_face, split_notes
from quizgen.render.pdf.xobjects import XObject, xobjects_in

_IN_MEMORY = 500_000
"""Bytes of pages beyond which they wait on disk."""
_NAMED = 5
"""How many missing characters a warning names."""

_reported: set[str] = set()
"""Missing characters already warned of, as an exam's files share most of their text."""


class Page(Struct, frozen=True, gc=False):
    """A finished page. It carries all that a `Document` needs, so any process may lay it out."""

    paper: tuple[float, float]
    deflated: bytes
    """The page's operators."""
    glyphs: Glyphs
    xobjects: tuple[XObject, ...]
    faces: dict[str, Face]
    """The user's fonts."""


def page_of(paper: tuple[float, float], operators: str) -> Page:
    """A page whose operators start from its top left corner."""
    operators, glyphs = split_notes(operators)
    deflated = zlib.compress(f"1 0 0 1 0 {paper[1]} cm {operators}".encode("ascii"), 1)
    return Page(paper, deflated, glyphs, xobjects_in(operators), ADDED_FACES)


class Document:
    """A PDF file: `add` pages from any process, then `save`. The same pages give the same bytes.

    A page brings its own glyphs, images and shared drawings (see `xobjects.py`), and the file holds each once. For a
    file per student, add the same pages to a `Document` each: it embeds only what those pages show.
    """

    def __init__(self, path: Path, title: str, lang: str) -> None:
        self._path, self._title, self._lang = path, title, lang
        self._spool = SpooledTemporaryFile(_IN_MEMORY, dir=str(path.parent))  # noqa: SIM115
        self._pages: list[tuple[tuple[float, float], int, str]] = []
        """The paper, the length in the spool, and the bookmark of each."""
        self._glyphs: set[str] = set()
        self._xobjects: dict[str, XObject] = {}

    @property
    def page_count(self) -> int:
        return len(self._pages)

    def add(self, pages: Iterable[Page], bookmark: str = "") -> None:
        for index, page in enumerate(pages):
            self._pages.append((page.paper, self._spool.write(page.deflated), "" if index else bookmark))
            self._glyphs |= page.glyphs
            ADDED_FACES.update(page.faces)
            self._include(page.xobjects)

    def save(self) -> None:
        """Writes the file. Logs a `Message` if a character was printed as its code, for want of a font."""
        from quizgen.render.pdf.canvas import GlyphCanvas

        faces = glyphs_by_face(self._glyphs)
        _warn_of(faces.pop(MISSING, {}))
        self._spool.seek(0)
        with self._spool, self._path.open("wb") as file:
            canvas = GlyphCanvas(file, self._lang, faces, self._xobjects.values())
            canvas.setTitle(self._title)
            canvas.setCreator("quizgen")
            canvas.setAuthor("")
            canvas.setSubject("")
            for number, (paper, length, bookmark) in enumerate(self._pages):
                if bookmark:
                    canvas.bookmarkPage(str(number))
                    canvas.addOutlineEntry(bookmark, str(number))
                canvas.show_finished_page(paper, self._spool, length)
            canvas.save()

    def close(self) -> None:
        """Drops what has not been saved."""
        self._spool.close()

    def _include(self, xobjects: Iterable[XObject]) -> None:
        for each in xobjects:
            if each.name not in self._xobjects:
                self._include(each.parts)
                self._xobjects[each.name] = each
                self._glyphs |= each.glyphs


def _warn_of(codes: Iterable[int]) -> None:
    if new := sorted(set(map(chr, codes)) - _reported):
        _reported.update(new)
        names = [f"U+{ord(each):04X} {unicodedata.name(each, '')}".strip() for each in new[:_NAMED]]
        listed: str | Message = ", ".join(names)
        if (more := len(new) - _NAMED) > 0:
            listed = Message("{names} and {count:,} more", "{names} and {count:,} more", names=listed, count=more)
        warning = Message(
            "No font at hand has {characters}. Each is printed as its code, like {example}.",
            characters=listed,
            example=f"[U+{ord(new[0]):04X}]",
        )
        logging.getLogger(__name__).warning(warning)
