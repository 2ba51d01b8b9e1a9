"""The PDF file. This is the only module that knows reportlab, and it leans on its internals.

reportlab's own fonts take characters where we have shaped glyphs, so fonts are embedded here as Type 0.
"""

import zlib
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path
from typing import Any

from reportlab.pdfbase import pdfdoc
from reportlab.pdfgen.canvas import Canvas

from quizgen.render.pdf.fonts import FACES, Glyphs, font_of, font_program
from quizgen.render.pdf.pages import Page

_objects: Any = pdfdoc
_CMAP_SECTION = 100
"""The most entries that one section of a character map may hold."""


class _SpentStream(pdfdoc.PDFStream):
    """Lets go of its content once written, because reportlab builds the whole file in memory beside it."""

    def format(self, document: Any) -> Any:
        written = super().format(document)
        self.content = b""
        return written


class Document:
    """Holds only compressed pages until it is saved. The same pages give the same bytes."""

    def __init__(self, path: Path, title: str, lang: str) -> None:
        self._canvas = Canvas(str(path), invariant=True, lang=lang)
        self._canvas.setTitle(title)
        self._canvas.setCreator("quizgen")
        self._canvas.setAuthor("")
        self._canvas.setSubject("")
        self._file = self._canvas._doc  # type: ignore[attr-defined]
        self._fonts = _objects.PDFDictionary()
        self._resources = self._file.Reference(_objects.PDFDictionary({"Font": self._fonts}))
        self.page_count = 0

    def add(self, pages: Iterable[Page], bookmark: str = "") -> None:
        for index, page in enumerate(pages):
            self._canvas.setPageSize(page.paper)
            if bookmark and index == 0:
                self._canvas.bookmarkPage(str(self.page_count))
                self._canvas.addOutlineEntry(bookmark, str(self.page_count))
            self._canvas.showPage()
            added = self._file.Pages.pages[-1]
            added.Contents, added.Resources, added.Trans = _stream(page.deflated), self._resources, None
            self.page_count += 1

    def save(self, glyphs: Glyphs) -> None:
        """`glyphs` comes from the shaper that set the pages."""
        for key, used in sorted(glyphs.items()):
            if used:
                self._fonts[key] = self._file.Reference(self._font(key, dict(sorted(used.items()))))
        self._canvas.save()
        # reportlab's objects refer to each other, so they would otherwise linger while the next document is saved.
        vars(self._file).clear()

    def _font(self, key: str, glyphs: dict[int, str]) -> Any:
        font, program = font_of(key), font_program(key, glyphs)
        tag = "".join(chr(ord("A") + byte % 26) for byte in blake2b(program, digest_size=6).digest())
        name = f"/{tag}+{FACES[key].name}"
        extents = font.get_font_extents("ltr")
        descriptor = {
            "Type": "/FontDescriptor",
            "FontName": name,
            "Flags": 4,
            "FontBBox": f"[-500 {extents.descender} 1500 {extents.ascender}]",
            "ItalicAngle": 0,
            "Ascent": 800,
            "Descent": -200,
            "CapHeight": 700,
            "StemV": 80,
            "FontFile2": _stream(zlib.compress(program), Length1=len(program)),
        }
        descendant = {
            "Type": "/Font",
            "Subtype": "/CIDFontType2",
            "BaseFont": name,
            "CIDSystemInfo": "<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>",
            "CIDToGIDMap": "/Identity",
            "FontDescriptor": self._file.Reference(_objects.PDFDictionary(descriptor)),
            "W": "[" + " ".join(f"{glyph}[{font.get_glyph_h_advance(glyph)}]" for glyph in glyphs) + "]",
        }
        return _objects.PDFDictionary(
            {
                "Type": "/Font",
                "Subtype": "/Type0",
                "BaseFont": name,
                "Encoding": "/Identity-H",
                "DescendantFonts": _objects.PDFArray([self._file.Reference(_objects.PDFDictionary(descendant))]),
                "ToUnicode": _stream(zlib.compress(_character_map(glyphs))),
            }
        )


def _stream(deflated: bytes, **entries: int) -> Any:
    return _SpentStream(_objects.PDFDictionary({"Filter": "/FlateDecode", **entries}), deflated + b"\n")


def _character_map(glyphs: dict[int, str]) -> bytes:
    """What makes the text searchable."""
    entries = [f"<{glyph:04x}> <{text.encode('utf-16-be').hex()}>" for glyph, text in glyphs.items() if text]
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo <</Registry(Adobe)/Ordering(UCS)/Supplement 0>> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange <0000> <ffff> endcodespacerange",
    ]
    for start in range(0, len(entries), _CMAP_SECTION):
        section = entries[start : start + _CMAP_SECTION]
        lines += [f"{len(section)} beginbfchar", *section, "endbfchar"]
    lines.append("endcmap CMapName currentdict /CMap defineresource pop end end")
    return "\n".join(lines).encode("ascii")
