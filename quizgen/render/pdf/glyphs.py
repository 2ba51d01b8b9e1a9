"""Shaped text as PDF operators, and which glyphs some operators show.

Operators are cached and sent between processes as plain text, so they carry all that the file needs to know of them.
Every file holds the common characters of the two main faces. Any other text has a note: a PDF comment that says
which glyphs it needs, and that is left out of the file.
"""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

import uharfbuzz as hb  # type: ignore[import-untyped]

from quizgen.render.pdf.fonts import EM, INVISIBLE, font_of

Glyphs = frozenset[str]
"""Each is a face's key, a space, the font's own glyph number in hex, a space, and the text that it stands for."""
MISSING = "?"
"""In place of a face's key, for a character that no font has. The number is then its code."""

# A ligature is one glyph for several letters, which not every viewer's search undoes.
_FEATURES = {"liga": False, "calt": False}
_MAIN_FACES = ("R", "B")
_COMMON = frozenset(map(chr, range(32, 127))) | frozenset("×−·→")
_NOTE = re.compile(r"%(.*)\n")
"""Entries of the form `face:kind:hex;`. The kinds follow."""
_LEFTWARD, _RIGHTWARD, _GLYPH = "<", ">", "#"
"""The hex is a word in UTF-8 that runs that way, or a glyph's number. With MISSING it is a character's code."""
_CMAP_SECTION = 100
"""The most entries that one section of a character map may hold."""


def set_text(key: str, text: str, right_to_left: bool) -> tuple[float, str]:
    """The width in ems of text in one face, and operators that show it at size 1 and move past it."""
    buffer = _shaped(key, text, right_to_left)
    width, operators = _operators(key, buffer)
    shown = [info.codepoint for info in buffer.glyph_infos]
    if key in _MAIN_FACES and _COMMON.issuperset(text) and _common_numbers(key).issuperset(shown):
        return width, operators
    if not right_to_left and shown != [font_of(key).get_nominal_glyph(ord(character)) for character in text]:
        # Indic scripts reorder their letters, so that no table of glyphs gives the word back.
        operators = f"/Span<</ActualText<feff{text.encode('utf-16-be').hex()}>>>BDC{operators} EMC"
    return width, f"%{key}:{_LEFTWARD if right_to_left else _RIGHTWARD}:{text.encode().hex()};\n{operators}"


def set_glyph(key: str, number: int) -> str:
    return f"%{key}:{_GLYPH}:{number:x};\n/{key} 1 Tf[<{number:04x}>]TJ"


def set_stand_in(character: str) -> tuple[float, str]:
    """The code of a character that no font has, in brackets."""
    width, operators = set_text("R", f"[U+{ord(character):04X}]", False)
    return width, f"%:{MISSING}:{ord(character):x};\n{operators}"


def _shaped(key: str, text: str, right_to_left: bool) -> hb.Buffer:
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character) for character in text])
    buffer.guess_segment_properties()
    buffer.direction = "rtl" if right_to_left else "ltr"
    buffer.language = "ar" if right_to_left else "en"
    buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    buffer.cluster_level = hb.BufferClusterLevel.MONOTONE_CHARACTERS
    hb.shape(font_of(key), buffer, _FEATURES)
    return buffer


def _operators(key: str, buffer: hb.Buffer) -> tuple[float, str]:
    font = font_of(key)
    parts, width = [f"/{key} 1 Tf["], 0
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        shown = f"<{info.codepoint:04x}>"
        if position.x_offset:
            shown = f" {-position.x_offset}{shown}"
        if position.y_offset:
            shown = f"]TJ {position.y_offset / EM} Ts[{shown}]TJ 0 Ts["
        excess = font.get_glyph_h_advance(info.codepoint) + position.x_offset - position.x_advance
        parts.append(f"{shown}{excess}" if excess else shown)
        width += position.x_advance
    return width / EM, "".join(parts).replace("><", "") + "]TJ"


def merged(operators: str) -> str:
    """A line's words under one note, and as one run if they share a face. That halves what is copied and compressed."""
    note = ""
    if "%" in operators:
        parts = _NOTE.split(operators)
        note, operators = f"%{''.join(parts[1::2])}\n", "".join(parts[::2])
    opening = operators[: operators.find("[") + 1]
    if operators.count("/") == operators.count(opening):
        operators = operators.replace("]TJ" + opening, "").replace("><", "")
    return note + operators


def split_notes(operators: str) -> tuple[str, Glyphs]:
    """The operators without their notes, and the glyphs that those name."""
    parts = _NOTE.split(operators)
    return "".join(parts[::2]), frozenset().union(*map(_glyphs_of_note, set(parts[1::2])))


@lru_cache(maxsize=1_500)
def _glyphs_of_note(note: str) -> Glyphs:
    return frozenset().union(*map(_glyphs_of_entry, note.split(";")[:-1]))


@lru_cache(maxsize=5_000)
def _glyphs_of_entry(entry: str) -> Glyphs:
    key, kind, digits = entry.split(":")
    if kind == MISSING:
        return frozenset([f"{MISSING} {digits} "])
    if kind == _GLYPH:
        return frozenset([_plain_glyph(key, int(digits, 16))])
    return frozenset(_glyphs_of_word(key, bytes.fromhex(digits).decode(), kind == _LEFTWARD))


def _glyphs_of_word(key: str, text: str, right_to_left: bool) -> Iterator[str]:
    font, infos = font_of(key), _shaped(key, text, right_to_left).glyph_infos
    starts = sorted({info.cluster for info in infos})
    unclaimed = {start: text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=False)}
    for info in reversed(infos) if right_to_left else infos:
        meaning, number = INVISIBLE.sub("", unclaimed.pop(info.cluster, "")), info.codepoint
        # A mirrored glyph belongs to the opposite bracket, which formulas use as well.
        if len(meaning) == 1 and (unicodedata.mirrored(meaning) or font.get_nominal_glyph(ord(meaning)) == number):
            yield _plain_glyph(key, number)
        else:
            # Viewers turn a right-to-left line round letter by letter, also within a ligature.
            yield sys.intern(f"{key} {number:x} {meaning[::-1] if right_to_left else meaning}")


@cache
def _plain_glyph(key: str, number: int) -> str:
    return f"{key} {number:x} {_characters(key).get(number, '')}"


@cache
def _common_numbers(key: str) -> frozenset[int]:
    return frozenset(filter(None, [font_of(key).get_nominal_glyph(ord(character)) for character in _COMMON]))


@cache
def _characters(key: str) -> dict[int, str]:
    """The first character of each glyph, which leaves out look-alikes such as the Kangxi radicals."""
    font = font_of(key)
    codes = [code for code in font.face.unicodes if code >= 32 and not 0x2E80 <= code < 0x2FE0]
    return {font.get_nominal_glyph(code): chr(code) for code in reversed(codes)}


def glyphs_by_face(glyphs: Iterable[str]) -> dict[str, dict[int, str]]:
    """The text of each glyph of a file, in order. Where a glyph has stood for several texts, the shortest wins."""
    faces: dict[str, dict[int, str]] = {}
    common = [_plain_glyph(key, number) for key in _MAIN_FACES for number in _common_numbers(key)]
    for entry in sorted([*common, *glyphs], key=lambda entry: (len(entry), entry)):
        key, digits, text = entry.split(" ", 2)
        texts, number = faces.setdefault(key, {}), int(digits, 16)
        texts[number] = texts.get(number) or text
    return {key: dict(sorted(texts.items())) for key, texts in sorted(faces.items())}


@lru_cache(maxsize=32)
def character_map(glyphs: tuple[tuple[int, str], ...]) -> bytes:
    """The ToUnicode table, which makes text searchable. reportlab's own allows 256 glyphs of one character each."""
    entries = [f"<{glyph:04x}> <{text.encode('utf-16-be').hex()}>" for glyph, text in glyphs if text]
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
