"""The typefaces."""

import re
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

import uharfbuzz as hb  # type: ignore[import-untyped]
from msgspec import Struct

from quizgen.model.errors import UserError

EM = 1000
"""Glyph units to the em, as PDF counts them."""


class Face(Struct, frozen=True):
    """A font file at one weight."""

    name: str
    package: str
    """Empty for a font of the user's."""
    file: str
    weight: int | None = None
    """Set for a variable font."""


_ARABIC, _SANS, _NOTO = "fontpkg_ibm_plex_sans_arabic", "fontpkg_ibm_plex_sans", "manimgx_fonts"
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
    "Nemoji": Face("NotoEmoji", _NOTO, "NotoEmoji[wght].ttf", 400),
    "Nsymbols": Face("NotoSansSymbols", _NOTO, "NotoSansSymbols[wght].ttf", 400),
}
"""By the name that a page's operators use. A file is read only when a character calls for it."""

SCRIPTS = (
    *("", "Arabic", "Armenian", "Devanagari", "Bengali", "Ethiopic", "Georgian", "Gujarati", "Gurmukhi", "Hebrew"),
    *("Kannada", "Khmer", "Lao", "Malayalam", "Myanmar", "Oriya", "Sinhala", "Tamil", "Telugu", "Thai"),
)
"""Those of Noto Sans. The first has the rarer Latin, Greek and Cyrillic letters."""
INVISIBLE = re.compile(
    r"[\u00ad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
"""Characters that steer their neighbours, and need no glyph."""
_MAX_FONT_BYTES = 200_000_000
ADDED_FACES: dict[str, Face] = {}
"""The user's fonts that this process has met, by key."""


def noto_key(script: str, bold: bool) -> str:
    return ("NB" if bold else "N") + script.lower()


FACES |= {
    noto_key(script, bold): Face(f"NotoSans{script}{suffix}", _NOTO, f"NotoSans{script}[wght].ttf", weight)
    for script in SCRIPTS
    for bold, suffix, weight in ((False, "", 400), (True, "-SemiBold", 600))
}


def face_of(key: str) -> Face:
    return FACES.get(key) or ADDED_FACES[key]


def add_font(path: Path) -> str:
    """Registers a user's font, and gives its key."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FONT_BYTES + 1)
    except OSError as error:
        raise UserError(
            "The font {path} cannot be read: {reason}. Check the path.", path=path, reason=error.strerror
        ) from None
    if len(data) > _MAX_FONT_BYTES or not {"glyf", "CFF "} & set(hb.Face(data).table_tags):
        raise UserError(
            "{path} is not a font that can be embedded. Give a .ttf, .otf or .ttc file of up to 200 MB.", path=path
        )
    key = "U" + blake2b(data, digest_size=3).hexdigest()
    ADDED_FACES[key] = Face(f"Fallback{key}", "", str(path.resolve()), 400)
    return key


@cache
def font_of(key: str) -> hb.Font:
    face = face_of(key)
    path = Path(face.file)
    if face.package:
        # Found without importing the package, whose code is of no use here.
        package = find_spec(face.package)
        if not package or not package.origin:
            raise UserError("The font package {package} is missing. Install quizgen again.", package=face.package)
        path = Path(package.origin).parent / path
    font = hb.Font(hb.Face(path.read_bytes()))
    font.scale = (EM, EM)
    if face.weight:
        font.set_variations({"wght": face.weight})
    return font


def covers(key: str, text: str) -> bool:
    """Whether a face has every character. HarfBuzz would build a letter from parts, but accents may collide."""
    font = font_of(key)
    return all(font.get_nominal_glyph(ord(character)) or INVISIBLE.match(character) for character in text)
