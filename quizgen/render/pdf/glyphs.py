"""Shaped text as PDF operators, and which glyphs some operators show.

Operators are cached and sent between processes as plain text, so they carry all that the file needs to know of them.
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
_LINE = re.compile(r"Tm([^E]*+(?:EMC[^E]*+)*+)")
"""Words side by side, from the operator Tm up to ET. Each starts with a slash, and no face's key has an E."""
_NOTE = re.compile(r"%(.)(.*)\n")
"""A PDF comment with a word's direction (`<` or `>`) and text in hex, where the font's character map cannot give
the text back, as in Arabic. A stand-in has MISSING for a direction, and the character that it stands for."""
_CMAP_SECTION = 100
"""The most entries that one section of a character map may hold."""


def set_text(key: str, text: str, right_to_left: bool) -> tuple[float, str]:
    """The width in ems of text in one face, and operators that show it at size 1 and move past it."""
    buffer = _shaped(key, text, right_to_left)
    width, operators = _operators(key, buffer)
    if text.isascii():
        return width, operators
    if right_to_left:
        return width, _noted(operators, "<", text)
    nominal = [font_of(key).get_nominal_glyph(ord(character)) for character in text]
    if nominal == [info.codepoint for info in buffer.glyph_infos]:
        return width, operators
    # Indic scripts reorder their letters, so that no table of glyphs gives the word back.
    actual = text.encode("utf-16-be").hex()
    return width, f"/Span<</ActualText<feff{actual}>>>BDC{_noted(operators, '>', text)} EMC"


def set_stand_in(key: str, character: str) -> tuple[float, str]:
    """The code of a character that no font has, in brackets."""
    width, operators = _operators(key, _shaped(key, f"[U+{ord(character):04X}]", False))
    return width, _noted(operators, MISSING, character)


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


def _noted(operators: str, kind: str, text: str) -> str:
    return operators.replace("Tf", f"Tf%{kind}{text.encode(errors='surrogatepass').hex()}\n")


def without_notes(operators: str) -> str:
    return _NOTE.sub("", operators) if "%" in operators else operators


def glyphs_in(operators: str) -> Glyphs:
    return frozenset().union(*map(_glyphs_of_line, set(_LINE.findall(operators))))


@lru_cache(maxsize=3_000)
def _glyphs_of_line(operators: str) -> Glyphs:
    return frozenset().union(*map(_glyphs_of_word, set(operators.split("/"))))


@lru_cache(maxsize=10_000)
def _glyphs_of_word(operators: str) -> Glyphs:
    key, _, shown = operators.partition(" 1 Tf")
    missing = []
    if note := _NOTE.match(shown):
        text, shown = bytes.fromhex(note[2]).decode(errors="surrogatepass"), shown[note.end() :]
        if note[1] != MISSING:
            return frozenset(_joined_glyphs(key, text, note[1] == "<"))
        missing = [f"{MISSING} {ord(text):x} "]
    digits = "".join(re.findall(r"<(\w+)>", shown))
    return frozenset([*missing, *[_plain_glyph(key, digits[start : start + 4]) for start in range(0, len(digits), 4)]])


def _joined_glyphs(key: str, text: str, right_to_left: bool) -> Iterator[str]:
    font, infos = font_of(key), _shaped(key, text, right_to_left).glyph_infos
    starts = sorted({info.cluster for info in infos})
    unclaimed = {start: text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=False)}
    for info in reversed(infos) if right_to_left else infos:
        meaning, number = INVISIBLE.sub("", unclaimed.pop(info.cluster, "")), f"{info.codepoint:04x}"
        # A mirrored glyph belongs to the opposite bracket, which formulas use as well.
        if len(meaning) == 1 and (
            unicodedata.mirrored(meaning) or font.get_nominal_glyph(ord(meaning)) == info.codepoint
        ):
            yield _plain_glyph(key, number)
        else:
            # Viewers turn a right-to-left line round letter by letter, also within a ligature.
            yield sys.intern(f"{key} {number} {meaning[::-1] if right_to_left else meaning}")


@cache
def _plain_glyph(key: str, number: str) -> str:
    return f"{key} {number} {_characters(key).get(int(number, 16), '')}"


@cache
def _characters(key: str) -> dict[int, str]:
    """The first character of each glyph, which leaves out look-alikes such as the Kangxi radicals."""
    font = font_of(key)
    codes = [code for code in font.face.unicodes if code >= 32 and not 0x2E80 <= code < 0x2FE0]
    return {font.get_nominal_glyph(code): chr(code) for code in reversed(codes)}


def glyphs_by_face(glyphs: Iterable[str]) -> dict[str, dict[int, str]]:
    """The text of each glyph, in order. Where a glyph has stood for several texts, the shortest wins."""
    faces: dict[str, dict[int, str]] = {}
    for entry in sorted(glyphs, key=lambda entry: (len(entry), entry)):
        key, digits, text = entry.split(" ", 2)
        texts, number = faces.setdefault(key, {}), int(digits, 16)
        texts[number] = texts.get(number) or text
    return {key: dict(sorted(texts.items())) for key, texts in sorted(faces.items())}


def character_map(glyphs: dict[int, str]) -> bytes:
    """The ToUnicode table, which makes text searchable. reportlab's own allows 256 glyphs of one character each."""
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
