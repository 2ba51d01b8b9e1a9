"""reportlab's Canvas, extended to take shaped glyphs and finished pages. No other module uses its internals.

reportlab's own fonts take characters, so shaped glyphs go in as Type 0 fonts. Pages and images arrive compressed,
because workers have done that already.
"""

import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import blake2b
from io import BytesIO
from typing import IO, Any

from reportlab.pdfbase import pdfdoc, ttfonts
from reportlab.pdfgen.canvas import Canvas

from quizgen.render.pdf.fonts import face_of, font_of
from quizgen.render.pdf.glyphs import character_map
from quizgen.render.pdf.subsets import subset_of
from quizgen.render.pdf.xobjects import XObject

_objects: Any = pdfdoc


class GlyphCanvas(Canvas):
    """A Canvas with these fonts and XObjects.

    `faces` gives the text of each glyph, by face. An XObject's parts come before it.
    """

    _doc: Any

    def __init__(
        self, file: IO[bytes], lang: str, faces: Mapping[str, dict[int, str]], xobjects: Iterable[XObject]
    ) -> None:
        super().__init__(file, invariant=True, pageCompression=False, pdfVersion=(1, 6), lang=lang)
        self._file, self._doc.defaultStreamFilters = file, [_Deflate]
        fonts = self._shared({key: self._font(key, glyphs) for key, glyphs in faces.items()})
        streams: dict[str, object] = {}
        for each in xobjects:
            entries: dict[str, object] = {"Type": "/XObject", **each.entries}
            if entries["Subtype"] == "/Form":
                # Resources of its own, because tools that walk the page's would find the form inside itself.
                parts = _objects.PDFDictionary({part.name: streams[part.name] for part in each.parts})
                entries["Resources"] = _objects.PDFDictionary({"Font": fonts, "XObject": parts})
            streams[each.name] = _objects.PDFStream(_objects.PDFDictionary(entries), each.content)
        self._resources = self._shared({"Font": fonts, "XObject": _objects.PDFDictionary(streams)})

    def show_finished_page(self, paper: tuple[float, float], source: IO[bytes], length: int) -> None:
        """A page whose deflated operators are the next `length` bytes of `source` when the canvas is saved."""
        self.showPage()
        page = self._doc.Pages[-1]
        page.Contents, page.Resources = _Contents(source, length, self._file), self._resources
        page.MediaBox = b"[0 0 %.2f %.2f]" % paper
        page.Trans = page.Rotate = page.stream = None

    def _shared(self, entries: dict[str, object]) -> object:
        return self._doc.Reference(_objects.PDFDictionary(entries))

    def _font(self, key: str, glyphs: dict[int, str]) -> object:
        """Embeds these glyphs of a face as a Type 0 font."""
        program, numbers = subset_of(key, tuple(glyphs))
        tag = "".join(chr(ord("A") + byte % 26) for byte in blake2b(key.encode() + program, digest_size=6).digest())
        name, advance = f"{tag}+{face_of(key).name}", font_of(key).get_glyph_h_advance
        subset: Any = _Subset(program)
        descendant = {
            "Type": "/Font",
            "Subtype": "/CIDFontType2",
            "BaseFont": f"/{name}",
            "CIDSystemInfo": "<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>",
            "CIDToGIDMap": _objects.PDFStream(content=numbers) if numbers else "/Identity",
            "FontDescriptor": subset.addSubsetObjects(self._doc, name, []),
            "W": b"[%b]" % b" ".join([b"%d[%d]" % (glyph, advance(glyph)) for glyph in glyphs]),
        }
        return self._shared(
            {
                "Type": "/Font",
                "Subtype": "/Type0",
                "BaseFont": f"/{name}",
                "Encoding": "/Identity-H",
                "DescendantFonts": _objects.PDFArray([self._shared(descendant)]),
                "ToUnicode": _objects.PDFStream(content=character_map(tuple(glyphs.items()))),
            }
        )


class _Deflate:
    """A stream filter with a memory, as the files of different students mostly hold the same fonts."""

    pdfname = "FlateDecode"

    @staticmethod
    @lru_cache(maxsize=64)
    def encode(content: bytes) -> bytes:
        return zlib.compress(content, 3)


class _Subset(ttfonts.TTFontFace):
    """A font that is cut down already, for reportlab to describe and embed."""

    def __init__(self, program: bytes) -> None:
        ttfonts.TTFontFile.__init__(self, BytesIO(program), charInfo=0)
        self.filename, self.defaultWidth, self._program = "", 0, program

    def makeSubset(self, subset: object) -> bytes:
        return self._program


class _Contents(pdfdoc.PDFObject):
    """A page's stream, which is in memory only while it is written."""

    __RefOnly__ = 1

    def __init__(self, source: IO[bytes], length: int, file: IO[bytes]) -> None:
        self._source, self._length, self._file = source, length, file

    def format(self, document: Any) -> bytes:
        # reportlab would gather the whole file in memory, twice over, and a large class has 40,000 pages.
        self._file.writelines(document.__accum__.strings)
        document.__accum__.strings.clear()
        content = self._source.read(self._length)
        return b"<</Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream\n" % (self._length, content)
