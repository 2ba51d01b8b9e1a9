"""The typefaces, and HarfBuzz shaping of one word into PDF text operators."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import uharfbuzz as hb  # type: ignore[import-untyped]
from msgspec import Struct

from quizgen.model.content import BOLD, ITALIC
from quizgen.model.errors import UserError

EM = 1000
"""Glyph units to the em, as PDF counts them."""


class Face(Struct, frozen=True):
    name: str
    package: str
    file: str
    weight: int | None = None
    """Set for a variable font."""


_ARABIC, _SANS = "fontpkg_ibm_plex_sans_arabic", "fontpkg_ibm_plex_sans"
FACES = {
    "R": Face("IBMPlexSansArabic", _ARABIC, "files/IBMPlexSansArabic-Regular.ttf"),
    "B": Face("IBMPlexSansArabic-SemiBold", _ARABIC, "files/IBMPlexSansArabic-SemiBold.ttf"),
    "R2": Face("IBMPlexSans", _SANS, "files/IBMPlexSans[wdth,wght].ttf", 400),
    "B2": Face("IBMPlexSans-SemiBold", _SANS, "files/IBMPlexSans[wdth,wght].ttf", 600),
    "I": Face("IBMPlexSans-Italic", _SANS, "files/IBMPlexSans-Italic[wdth,wght].ttf", 400),
    "BI": Face("IBMPlexSans-SemiBoldItalic", _SANS, "files/IBMPlexSans-Italic[wdth,wght].ttf", 600),
    "S": Face("STIXTwoMath", "ziamath", "fonts/STIXTwoMath-Regular.ttf"),
}
"""By the name that a page's operators use. All must have TrueType outlines."""

_FALLBACKS = {
    0: ("R", "R2"),
    BOLD: ("B", "B2"),
    ITALIC: ("I", "R"),
    BOLD | ITALIC: ("BI", "B"),
}
# A ligature is one glyph for several letters, which not every viewer's search undoes.
_FEATURES = {"liga": False, "calt": False}
_INVISIBLE = re.compile(r"[\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")

Glyphs = dict[str, dict[int, str]]
"""For each face, the glyphs in use and the text that each stands for. Glyph numbers are the font's own."""


@cache
def font_of(key: str) -> hb.Font:
    face = FACES[key]
    # Found without importing the package, whose code is of no use here.
    package = find_spec(face.package)
    if not package or not package.origin:
        raise UserError(f"The font package {face.package} is missing. Install quizgen again.")
    font = hb.Font(hb.Face((Path(package.origin).parent / face.file).read_bytes()))
    font.scale = (EM, EM)
    if face.weight:
        font.set_variations({"wght": face.weight})
    return font


def font_program(key: str, glyphs: dict[int, str]) -> bytes:
    """A static TrueType font with only these glyphs, under their old numbers."""
    source, weight = font_of(key).face, FACES[key].weight
    request = hb.SubsetInput()
    request.glyph_set.update(glyphs)
    request.layout_feature_tag_set.clear()
    request.flags = hb.SubsetFlags.RETAIN_GIDS | hb.SubsetFlags.NO_LAYOUT_CLOSURE | hb.SubsetFlags.NO_HINTING
    if weight:
        request.pin_all_axes_to_default(source)
        request.pin_axis_location(source, "wght", weight)
    return bytes(request.subset(source).blob.data)


class Shaper:
    """One for each document, because it notes the glyphs that the document must embed."""

    def __init__(self) -> None:
        self.glyphs: Glyphs = {}
        self.word = lru_cache(maxsize=50_000)(self._word)

    def _word(self, text: str, style: int, right_to_left: bool) -> tuple[float, str]:
        """The width in ems of text that runs one way, and operators that show it at size 1 and move past it."""
        text = unicodedata.normalize("NFC", text)
        letters = letters_of(text)
        # Symbols are borrowed one at a time, so that the digits beside them keep their face.
        for key in _FALLBACKS[style & (BOLD | ITALIC)] + (("S",) if len(letters) == 1 else ()):
            if _covers(key, text):
                buffer = _shaped(key, text, right_to_left)
                self._note(key, text, buffer, right_to_left)
                return _operators(key, buffer)
        if len(letters) == 1:
            names = ", ".join(f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip() for character in text)
            raise UserError(f"No font of quizgen's can print '{text}' ({names}). Reword the text that contains it.")
        parts = [self.word(letter, style, right_to_left) for letter in (letters[::-1] if right_to_left else letters)]
        return sum(width for width, _ in parts), "".join(operators for _, operators in parts)

    def _note(self, key: str, text: str, buffer: hb.Buffer, right_to_left: bool) -> None:
        known, font = self.glyphs.setdefault(key, {}), font_of(key)
        infos = buffer.glyph_infos
        starts = sorted({info.cluster for info in infos})
        unclaimed = {start: text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=False)}
        for info in reversed(infos) if right_to_left else infos:
            meaning = unclaimed.pop(info.cluster, "")
            if right_to_left and meaning and unicodedata.mirrored(meaning[0]):
                # The glyph belongs to the opposite bracket, which formulas use as well.
                meaning = next((c for c in "()[]{}<>«»≤≥" if font.get_nominal_glyph(ord(c)) == info.codepoint), meaning)
            if not known.get(info.codepoint):
                # Viewers turn a right-to-left line round letter by letter, also within a ligature.
                known[info.codepoint] = meaning[::-1] if right_to_left else meaning


def letters_of(text: str) -> list[str]:
    """Each character together with the marks on it."""
    letters: list[str] = []
    for character in text:
        if letters and unicodedata.category(character)[0] == "M":
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _covers(key: str, text: str) -> bool:
    """HarfBuzz would build a missing letter from parts, but its accents may then collide."""
    font = font_of(key)
    return all(font.get_nominal_glyph(ord(character)) or _INVISIBLE.match(character) for character in text)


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
