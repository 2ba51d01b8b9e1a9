"""The PDF file, written an object at a time, with fonts embedded as Type 0 because our text is shaped glyphs.

PDF libraries keep every page's objects until they save, which a class of thousands cannot afford.
"""

import zlib
from array import array
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile

from quizgen.render.pdf.finished import Page
from quizgen.render.pdf.fonts import added_faces, face_of, font_of, font_program
from quizgen.render.pdf.shared import XObject

Entries = Mapping[str, object]
"""Of a PDF dictionary, with values as they stand in the file."""

_CMAP_SECTION = 100
"""The most entries that one section of a character map may hold."""
_DEFLATED = {"Filter": "/FlateDecode"}
_IN_MEMORY = 500_000
"""Bytes beyond which a document waits on disk."""


class Document:
    """`add` pages from any process, then `save`. The same pages give the same bytes, wherever they were laid out.

    A page brings its own glyphs, images and shared drawings (see `shared.py`), and the file holds each once. Only
    its place in the file stays in memory. For a file per student, add the same pages to a `Document` each: it
    embeds only what those pages show.
    """

    def __init__(self, path: Path, title: str, lang: str) -> None:
        self._path, self._title, self._lang = path, title, lang
        self._spool = SpooledTemporaryFile(_IN_MEMORY, dir=str(path.parent))  # noqa: SIM115
        self._size = self._spool.write(b"%PDF-1.6\n%\xe2\xe3\xcf\xd3\n")
        self._offsets, self._pages = array("Q"), array("I")
        self._tree, self._resources, self._fonts = self._reserve(), self._reserve(), self._reserve()
        self._bookmarks: list[tuple[str, int]] = []
        self._glyphs: set[str] = set()
        self._xobjects: dict[str, str] = {}

    @property
    def page_count(self) -> int:
        return len(self._pages)

    def add(self, pages: Iterable[Page], bookmark: str = "") -> None:
        for index, page in enumerate(pages):
            self._pages.append(number := self._reserve())
            if bookmark and index == 0:
                self._bookmarks.append((bookmark, number))
            entries = {
                "Type": "/Page",
                "MediaBox": f"[0 0 {page.paper[0]:.4f} {page.paper[1]:.4f}]",
                "Parent": _reference(self._tree),
                "Contents": self._write(_DEFLATED, page.deflated),
                "Resources": _reference(self._resources),
            }
            self._write(entries, number=number)
            self._glyphs |= page.glyphs
            added_faces().update(page.faces)
            self._include(page.xobjects)

    def save(self) -> None:
        self._write_fonts()
        self._write(self._resources_with(self._xobjects), number=self._resources)
        kids = " ".join(map(_reference, self._pages))
        self._write({"Type": "/Pages", "Count": self.page_count, "Kids": f"[{kids}]"}, number=self._tree)
        catalog = {"Type": "/Catalog", "Pages": _reference(self._tree), "Lang": _text(self._lang)}
        trailer = {
            "Root": self._write(catalog | ({"Outlines": self._outline()} if self._bookmarks else {})),
            "Info": self._write({"Title": _text(self._title), "Creator": "(quizgen)"}),
            "Size": len(self._offsets) + 1,
        }
        with self._spool, self._path.open("wb") as file:
            self._spool.seek(0)
            copyfileobj(self._spool, file)
            file.write(b"xref\n0 %d\n0000000000 65535 f \n" % (len(self._offsets) + 1))
            file.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets)
            file.write(f"trailer\n{_dictionary(trailer)}\nstartxref\n{self._size}\n%%EOF\n".encode("ascii"))

    def close(self) -> None:
        """Drops what has not been saved."""
        self._spool.close()

    def _reserve(self) -> int:
        """The number of an object that is written later."""
        self._offsets.append(0)
        return len(self._offsets)

    def _write(self, entries: Entries, stream: bytes | None = None, number: int = 0) -> str:
        """Gives a reference to the object."""
        number = number or self._reserve()
        body = _dictionary(entries if stream is None else {**entries, "Length": len(stream)}).encode("ascii")
        if stream is not None:
            body += b"\nstream\n%s\nendstream" % stream
        self._offsets[number - 1] = self._size
        self._size += self._spool.write(b"%d 0 obj\n%s\nendobj\n" % (number, body))
        return _reference(number)

    def _resources_with(self, xobjects: Entries) -> Entries:
        return {"Font": _reference(self._fonts), "XObject": _dictionary(xobjects)}

    def _include(self, xobjects: Iterable[XObject]) -> None:
        for each in xobjects:
            if each.name not in self._xobjects:
                entries = {"Type": "/XObject", **each.entries}
                if entries["Subtype"] == "/Form":
                    # Resources of its own, because tools that walk the page's would find the form inside itself.
                    self._include(each.parts)
                    parts = {part.name: self._xobjects[part.name] for part in each.parts}
                    entries["Resources"] = _dictionary(self._resources_with(parts))
                self._xobjects[each.name] = self._write(entries, each.content)
                self._glyphs |= each.glyphs

    def _outline(self) -> str:
        root, numbers = self._reserve(), [self._reserve() for _ in self._bookmarks]
        first, last = numbers[0], numbers[-1]
        for number, (title, page) in zip(numbers, self._bookmarks, strict=True):
            entries = {"Title": _text(title), "Parent": _reference(root), "Dest": f"[{_reference(page)} /Fit]"}
            neighbours = {"Prev": number - 1, "Next": number + 1}
            entries |= {name: _reference(other) for name, other in neighbours.items() if first <= other <= last}
            self._write(entries, number=number)
        ends = {"First": _reference(first), "Last": _reference(last)}
        return self._write({"Type": "/Outlines", "Count": len(numbers), **ends}, number=root)

    def _write_fonts(self) -> None:
        faces: dict[str, dict[int, str]] = {}
        # Where a glyph has stood for several texts, the shortest wins.
        for entry in sorted(self._glyphs, key=lambda entry: (len(entry), entry)):
            key, glyph = entry.split(" ", 1)
            texts, number = faces.setdefault(key, {}), int(glyph[:4], 16)
            texts[number] = texts.get(number) or glyph[4:]
        fonts = {key: self._font(key, dict(sorted(texts.items()))) for key, texts in sorted(faces.items())}
        self._write(fonts, number=self._fonts)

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


def _reference(number: int) -> str:
    return f"{number} 0 R"


def _dictionary(entries: Entries) -> str:
    return "<<" + " ".join([f"/{name} {value}" for name, value in entries.items()]) + ">>"


def _text(text: str) -> str:
    return f"<feff{text.encode('utf-16-be', 'replace').hex()}>"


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
