"""The typefaces, and HarfBuzz shaping of one word into PDF text operators."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from hashlib import blake2b
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import uharfbuzz as hb  # type: ignore[import-untyped]
from msgspec import Struct

from quizgen.model.content import BOLD, CODE, ITALIC
from quizgen.model.errors import UserError

EM = 1000
"""Glyph units to the em, as PDF counts them."""


class Face(Struct, frozen=True):
    name: str
    package: str
    """Empty for a font of the user's."""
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
    "M": Face("IBMPlexMono", "fontpkg_ibm_plex_mono", "files/IBMPlexMono-Regular.ttf"),
    "S": Face("STIXTwoMath", "ziamath", "fonts/STIXTwoMath-Regular.ttf"),
    "K": Face("NotoSansCJKjp", "noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
}
"""By the name that a page's operators use. A file is read only when a character calls for it."""

_FALLBACKS = {
    0: ("R", "R2"),
    BOLD: ("B", "B2"),
    ITALIC: ("I", "R"),
    BOLD | ITALIC: ("BI", "B"),
}
# A ligature is one glyph for several letters, which not every viewer's search undoes.
_FEATURES = {"liga": False, "calt": False}
_MAX_FONT_BYTES = 200_000_000
_INVISIBLE = re.compile(r"[\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")

_LINE = re.compile(r"/[A-Z]\w* 1 Tf[^E]*\]TJ")
"""Words side by side, up to the operator ET. Each starts with a slash, and no face's key has an E."""
_NOTE = re.compile(r"%(.*)\n")
"""A PDF comment with a word's glyphs and their text, where the font's character map cannot tell, as in Arabic."""

Glyphs = frozenset[str]
"""Each is a face's key, a space, the font's own glyph number in four hex digits, and the text that it stands for."""

_ADDED: dict[str, Face] = {}


class UnprintableError(UserError):
    """No font has a character of the text."""


def added_faces() -> dict[str, Face]:
    return _ADDED


def face_of(key: str) -> Face:
    return FACES.get(key) or _ADDED[key]


def _add_font(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FONT_BYTES + 1)
    except OSError as error:
        raise UserError(f"The font {path} cannot be read: {error.strerror}. Check the path.") from None
    if len(data) > _MAX_FONT_BYTES or not {"glyf", "CFF "} & set(hb.Face(data).table_tags):
        raise UserError(f"{path} is not a font that can be embedded. Give a .ttf, .otf or .ttc file of up to 200 MB.")
    key = "U" + blake2b(data, digest_size=3).hexdigest()
    _ADDED[key] = Face(f"Fallback{key}", "", str(path.resolve()), 400)
    return key


@cache
def font_of(key: str) -> hb.Font:
    face = face_of(key)
    path = Path(face.file)
    if face.package:
        # Found without importing the package, whose code is of no use here.
        package = find_spec(face.package)
        if not package or not package.origin:
            raise UserError(f"The font package {face.package} is missing. Install quizgen again.")
        path = Path(package.origin).parent / path
    font = hb.Font(hb.Face(path.read_bytes()))
    font.scale = (EM, EM)
    if face.weight:
        font.set_variations({"wght": face.weight})
    return font


def font_program(key: str, glyphs: Iterable[int]) -> bytes:
    """A static font with only these glyphs, under their old numbers."""
    source, weight = font_of(key).face, face_of(key).weight
    request = hb.SubsetInput()
    request.glyph_set.update(set(glyphs))
    request.layout_feature_tag_set.clear()
    request.flags = hb.SubsetFlags.RETAIN_GIDS | hb.SubsetFlags.NO_LAYOUT_CLOSURE | hb.SubsetFlags.NO_HINTING
    request.flags |= hb.SubsetFlags.CFF_IDENTITY_CHARSET
    if weight and source.has_var_data:
        request.pin_all_axes_to_default(source)
        if any(axis.tag == "wght" for axis in source.axis_infos):
            request.pin_axis_location(source, "wght", weight)
    return bytes(request.subset(source).blob.data)


def glyphs_in(operators: str) -> Glyphs:
    """The glyphs that operators show."""
    return frozenset().union(*map(_glyphs_of_line, set(_LINE.findall(operators))))


def without_notes(operators: str) -> str:
    return _NOTE.sub("", operators)


@lru_cache(maxsize=1_500)
def _glyphs_of_line(operators: str) -> Glyphs:
    return frozenset().union(*map(_glyphs_of_word, set(operators.split("/")[1:])))


@lru_cache(maxsize=5_000)
def _glyphs_of_word(operators: str) -> Glyphs:
    if note := _NOTE.search(operators):
        return frozenset([sys.intern(bytes.fromhex(glyph).decode()) for glyph in note[1].split()])
    key, digits = operators[: operators.index(" ")], "".join(re.findall(r"<(\w+)>", operators))
    return frozenset([_plain_glyph(key, digits[start : start + 4]) for start in range(0, len(digits), 4)])


@cache
def _plain_glyph(key: str, number: str) -> str:
    return f"{key} {number}{_characters(key).get(int(number, 16), '')}"


@cache
def _characters(key: str) -> dict[int, str]:
    """The first character of each glyph, which leaves out look-alikes such as the Kangxi radicals."""
    font = font_of(key)
    codes = [code for code in font.face.unicodes if code >= 32 and not 0x2E80 <= code < 0x2FE0]
    return {font.get_nominal_glyph(code): chr(code) for code in reversed(codes)}


class Shaper:
    """`fonts` are files to try for the characters that quizgen's own faces lack."""

    def __init__(self, fonts: Sequence[Path] = ()) -> None:
        self._last_resorts = ("S", *[_add_font(path) for path in fonts], "K")
        self.word = lru_cache(maxsize=10_000)(self._word)

    def _word(self, text: str, style: int, right_to_left: bool) -> tuple[float, str]:
        """The width in ems of text that runs one way, and operators that show it at size 1 and move past it."""
        text = unicodedata.normalize("NFC", text)
        keys = ("M", "R", "R2") if style & CODE else _FALLBACKS[style & (BOLD | ITALIC)]
        for key in keys:
            if _covers(key, text):
                return _set(key, text, right_to_left)
        # Only the missing letters are borrowed, so that the digits beside a symbol keep their face.
        runs = groupby(_faces_for(text, keys + self._last_resorts), key=lambda pair: pair[0])
        parts = [_set(key, "".join([letter for _, letter in run]), right_to_left) for key, run in runs]
        if right_to_left:
            parts.reverse()
        return sum(width for width, _ in parts), "".join(operators for _, operators in parts)


def _faces_for(word: str, keys: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    key: str | None = keys[0]
    for letter in letters_of(word):
        # A joiner belongs to the letters around it.
        if not _INVISIBLE.match(letter):
            key = next((each for each in keys if _covers(each, letter)), None)
        if not key:
            names = ", ".join(f"U+{ord(part):04X} {unicodedata.name(part, '')}".strip() for part in letter)
            raise UnprintableError(
                f"No font at hand can print '{letter}' ({names}) in '{word[:40]}'. "
                "Give `quizgen exam` a font that has it with --font FILE, or spell the word another way."
            )
        yield key, letter


def _set(key: str, text: str, right_to_left: bool) -> tuple[float, str]:
    buffer = _shaped(key, text, right_to_left)
    width, operators = _operators(key, buffer)
    if key not in FACES or not text.isascii():
        operators = operators.replace("Tf", "Tf" + _note(key, text, buffer, right_to_left))
    return width, operators


def _note(key: str, text: str, buffer: hb.Buffer, right_to_left: bool) -> str:
    font, infos = font_of(key), buffer.glyph_infos
    starts = sorted({info.cluster for info in infos})
    unclaimed = {start: text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=False)}
    glyphs, joined = set(), False
    for info in reversed(infos) if right_to_left else infos:
        meaning, number = _INVISIBLE.sub("", unclaimed.pop(info.cluster, "")), f"{info.codepoint:04x}"
        # A mirrored glyph belongs to the opposite bracket, which formulas use as well.
        if len(meaning) == 1 and (
            unicodedata.mirrored(meaning) or font.get_nominal_glyph(ord(meaning)) == info.codepoint
        ):
            glyphs.add(_plain_glyph(key, number))
        else:
            # Viewers turn a right-to-left line round letter by letter, also within a ligature.
            glyphs.add(f"{key} {number}{meaning[::-1] if right_to_left else meaning}")
            joined = True
    return f"%{' '.join(sorted(glyph.encode().hex() for glyph in glyphs))}\n" if joined else ""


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
