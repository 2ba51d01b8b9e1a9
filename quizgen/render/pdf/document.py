"""The PDF file. This is the only module that knows reportlab, and it leans on its internals.

reportlab's own fonts take characters where we have shaped glyphs, so fonts are embedded here as Type 0.
"""

import zlib
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from reportlab.pdfbase import pdfdoc
from reportlab.pdfgen.canvas import Canvas

from quizgen.render.pdf.finished import Page
from quizgen.render.pdf.fonts import added_faces, face_of, font_of, font_program
from quizgen.render.pdf.shared import XObject

_objects: Any = pdfdoc
_CMAP_SECTION = 100
"""The most entries that one section of a character map may hold."""
_DEFLATED = {"Filter": "/FlateDecode"}
_IN_MEMORY = 4_000_000
"""Bytes of content beyond which a document waits on disk."""


class _SpooledStream(pdfdoc.PDFObject):
    """reportlab builds a file in memory. This keeps its content out until its turn, and drains what was built."""

    __RefOnly__ = 1

    def __init__(self, spool: IO[bytes], content: bytes, entries: dict[str, Any]) -> None:
        self._spool, self._start, self._length, self._entries = spool, spool.tell(), len(content), entries
        spool.write(content)

    def format(self, document: Any) -> bytes:
        document.output.writelines(document.__accum__.strings)
        document.__accum__.strings.clear()
        self._spool.seek(self._start)
        if self._entries is _DEFLATED:
            head = b"<</Filter/FlateDecode/Length %d>>" % self._length
        else:
            head = _objects.PDFDictionary({**self._entries, "Length": self._length}).format(document)
        return b"%s\nstream\n%s\nendstream\n" % (head, self._spool.read(self._length))


class _Page(pdfdoc.PDFObject):
    """Lighter than reportlab's own, which tells in the one process that writes every page."""

    __RefOnly__ = 1

    def __init__(self, paper: tuple[float, float], contents: _SpooledStream, resources: Any) -> None:
        self._paper, self._contents, self._resources = paper, contents, resources

    def format(self, document: Any) -> bytes:
        parts = (document.Pages, self._contents, self._resources)
        references = [document.Reference(part).format(document) for part in parts]
        return b"<</Type/Page/MediaBox[0 0 %.4f %.4f]/Parent %s/Contents %s/Resources %s>>" % (
            *self._paper,
            *references,
        )


class Document:
    """`add` pages from any process, then `save`. The same pages give the same bytes, wherever they were laid out.

    A page brings its own glyphs, images and shared drawings (see `shared.py`), and the file holds each once. Content
    waits on disk, so memory stays nearly flat. For a file per student, add the same pages to a `Document` each: it
    embeds only what those pages show.
    """

    def __init__(self, path: Path, title: str, lang: str) -> None:
        self._path = path
        self._canvas = Canvas(str(path), invariant=True, lang=lang, pdfVersion=(1, 6))
        self._canvas.setTitle(title)
        self._canvas.setCreator("quizgen")
        self._canvas.setAuthor("")
        self._canvas.setSubject("")
        self._file = self._canvas._doc  # type: ignore[attr-defined]
        self._spool = SpooledTemporaryFile(_IN_MEMORY, dir=str(path.parent))  # noqa: SIM115
        self._glyphs: set[str] = set()
        self._fonts, self._xobjects = _objects.PDFDictionary(), _objects.PDFDictionary()
        self._resources = self._file.Reference(_objects.PDFDictionary({"Font": self._fonts, "XObject": self._xobjects}))
        self.page_count = 0

    def add(self, pages: Iterable[Page], bookmark: str = "") -> None:
        for index, page in enumerate(pages):
            if bookmark and index == 0:
                self._canvas.bookmarkPage(str(self.page_count))
                self._canvas.addOutlineEntry(bookmark, str(self.page_count))
            self._file.addPage(_Page(page.paper, self._stream(page.deflated), self._resources))
            self._glyphs |= page.glyphs
            added_faces().update(page.faces)
            self._include(page.xobjects)
            self.page_count += 1

    def save(self) -> None:
        faces: dict[str, dict[int, str]] = {}
        # Where a glyph has stood for several texts, the shortest wins.
        for entry in sorted(self._glyphs, key=lambda entry: (len(entry), entry)):
            key, glyph = entry.split(" ", 1)
            texts, number = faces.setdefault(key, {}), int(glyph[:4], 16)
            texts[number] = texts.get(number) or glyph[4:]
        for key, texts in sorted(faces.items()):
            self._fonts[key] = self._file.Reference(self._font(key, dict(sorted(texts.items()))))
        with self._spool, self._path.open("wb") as self._file.output:
            self._file.output.write(self._file.GetPDFData(self._canvas))
        # reportlab's objects refer to each other, so they would otherwise linger while the next document is saved.
        vars(self._file).clear()

    def _stream(self, content: bytes, entries: dict[str, Any] = _DEFLATED) -> Any:
        return _SpooledStream(self._spool, content, entries)

    def _include(self, xobjects: Iterable[XObject]) -> None:
        for each in xobjects:
            if each.name not in self._xobjects:
                entries: dict[str, Any] = {"Type": "/XObject", **each.entries}
                if entries["Subtype"] == "/Form":
                    # Resources of its own, because tools that walk the page's would find the form inside itself.
                    self._include(each.parts)
                    parts = _objects.PDFDictionary({part.name: self._xobjects[part.name] for part in each.parts})
                    entries["Resources"] = _objects.PDFDictionary({"Font": self._fonts, "XObject": parts})
                self._xobjects[each.name] = self._file.Reference(self._stream(each.content, entries))
                self._glyphs |= each.glyphs

    def _font(self, key: str, glyphs: dict[int, str]) -> Any:
        font = font_of(key)
        program, length = _deflated_program(key, tuple(glyphs))
        tag = "".join(chr(ord("A") + byte % 26) for byte in blake2b(program, digest_size=6).digest())
        name = f"/{tag}+{face_of(key).name}"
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
        }
        if "glyf" in font.face.table_tags:
            descriptor["FontFile2"] = self._stream(program, {**_DEFLATED, "Length1": length})
            kind = {"Subtype": "/CIDFontType2", "CIDToGIDMap": "/Identity"}
        else:
            descriptor["FontFile3"] = self._stream(program, {**_DEFLATED, "Subtype": "/OpenType"})
            kind = {"Subtype": "/CIDFontType0"}
        descendant = {
            "Type": "/Font",
            **kind,
            "BaseFont": name,
            "CIDSystemInfo": "<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>",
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
                "ToUnicode": self._stream(zlib.compress(_character_map(glyphs))),
            }
        )


@lru_cache(maxsize=32)
def _deflated_program(key: str, glyphs: tuple[int, ...]) -> tuple[bytes, int]:
    program = font_program(key, glyphs)
    return zlib.compress(program, 3), len(program)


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
