"""Pages, bookmarks and fonts in a PDF file. reportlab's own fonts take characters, so shaped glyphs go in as Type 0."""

import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from quizgen.render.pdf.finished import Page
from quizgen.render.pdf.fonts import added_faces, face_of, font_of, font_program
from quizgen.render.pdf.shared import XObject
from quizgen.render.pdf.streamed import StreamedFile, objects, reference

Entries = Mapping[str, object]
"""Of a PDF dictionary, with values as they stand in the file."""

_CMAP_SECTION = 100
"""The most entries that one section of a character map may hold."""
_DEFLATED = {"Filter": "/FlateDecode"}


class Document:
    """`add` pages from any process, then `save`. The same pages give the same bytes, wherever they were laid out.

    A page brings its own glyphs, images and shared drawings (see `shared.py`), and the file holds each once. Only
    its place in the file stays in memory. For a file per student, add the same pages to a `Document` each: it
    embeds only what those pages show.
    """

    def __init__(self, path: Path, title: str, lang: str) -> None:
        self._file = StreamedFile(path, lang)
        self._document = document = self._file.document
        vars(document.info).update(title=title, creator="quizgen", author="", subject="")
        self._fonts, self._xobjects = objects.PDFDictionary(), objects.PDFDictionary()
        resources = objects.PDFDictionary({"Font": document.Reference(self._fonts), "XObject": self._xobjects})
        self._tree = document.Catalog.Pages = objects.PDFDictionary({"Type": "/Pages"})
        page = {
            "Type": "/Page",
            "Parent": document.Reference(self._tree),
            "Resources": document.Reference(resources),
            "MediaBox": "[0 0 %(width).4f %(height).4f]",
            "Contents": "%(contents)b",
        }
        # Pages differ only in their size and contents, so the rest is formatted once.
        self._page_pattern: bytes = objects.PDFDictionary(page).format(document)
        self.page_count = 0
        self._page_references = bytearray()
        self._bookmarks: list[tuple[str, int]] = []
        self._glyphs: set[str] = set()

    def add(self, pages: Iterable[Page], bookmark: str = "") -> None:
        for index, page in enumerate(pages):
            contents = self._write(_DEFLATED, page.deflated).encode()
            own = {b"width": page.paper[0], b"height": page.paper[1], b"contents": contents}
            number = self._file.write(self._page_pattern % own)
            self._page_references += f"{reference(number)} ".encode()
            self.page_count += 1
            if bookmark and index == 0:
                self._bookmarks.append((bookmark, number))
            self._glyphs |= page.glyphs
            added_faces().update(page.faces)
            self._include(page.xobjects)

    def save(self) -> None:
        self._write_fonts()
        self._tree["Count"], self._tree["Kids"] = self.page_count, b"[" + self._page_references + b"]"
        self._document.Catalog.Outlines = self._outline() if self._bookmarks else None
        self._file.save()

    def close(self) -> None:
        """Drops what has not been saved."""
        self._file.close()

    def _write(self, entries: Entries, stream: bytes | None = None) -> str:
        """Gives a reference to the object."""
        dictionary = objects.PDFDictionary(dict(entries))
        return reference(self._file.write(dictionary if stream is None else objects.PDFStream(dictionary, stream)))

    def _include(self, xobjects: Iterable[XObject]) -> None:
        for each in xobjects:
            if each.name not in self._xobjects:
                entries = {"Type": "/XObject", **each.entries}
                if entries["Subtype"] == "/Form":
                    # Resources of its own, because tools that walk the page's would find the form inside itself.
                    self._include(each.parts)
                    parts = objects.PDFDictionary({part.name: self._xobjects[part.name] for part in each.parts})
                    fonts = self._document.Reference(self._fonts)
                    entries["Resources"] = objects.PDFDictionary({"Font": fonts, "XObject": parts})
                self._xobjects[each.name] = self._write(entries, each.content)
                self._glyphs |= each.glyphs

    def _outline(self) -> str:
        first = self._file.next_number
        last = first + len(self._bookmarks) - 1
        for number, (title, page) in enumerate(self._bookmarks, first):
            links = {
                name: other for name, other in (("Prev", number - 1), ("Next", number + 1)) if first <= other <= last
            }
            entries = {name: reference(other) for name, other in (links | {"Parent": last + 1}).items()}
            self._write({**entries, "Title": objects.PDFString(title), "Dest": f"[{reference(page)} /Fit]"})
        ends = {"First": reference(first), "Last": reference(last)}
        return self._write({"Type": "/Outlines", "Count": len(self._bookmarks), **ends})

    def _write_fonts(self) -> None:
        faces: dict[str, dict[int, str]] = {}
        # Where a glyph has stood for several texts, the shortest wins.
        for entry in sorted(self._glyphs, key=lambda entry: (len(entry), entry)):
            key, glyph = entry.split(" ", 1)
            texts, number = faces.setdefault(key, {}), int(glyph[:4], 16)
            texts[number] = texts.get(number) or glyph[4:]
        for key, texts in sorted(faces.items()):
            self._fonts[key] = self._font(key, dict(sorted(texts.items())))

    def _font(self, key: str, glyphs: dict[int, str]) -> str:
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
            descriptor["FontFile2"] = self._write({**_DEFLATED, "Length1": length}, program)
            kind = {"Subtype": "/CIDFontType2", "CIDToGIDMap": "/Identity"}
        else:
            descriptor["FontFile3"] = self._write({**_DEFLATED, "Subtype": "/OpenType"}, program)
            kind = {"Subtype": "/CIDFontType0"}
        descendant = {
            "Type": "/Font",
            **kind,
            "BaseFont": name,
            "CIDSystemInfo": "<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>",
            "FontDescriptor": self._write(descriptor),
            "W": "[" + " ".join(f"{glyph}[{font.get_glyph_h_advance(glyph)}]" for glyph in glyphs) + "]",
        }
        return self._write(
            {
                "Type": "/Font",
                "Subtype": "/Type0",
                "BaseFont": name,
                "Encoding": "/Identity-H",
                "DescendantFonts": f"[{self._write(descendant)}]",
                "ToUnicode": self._write(_DEFLATED, zlib.compress(_character_map(glyphs))),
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
