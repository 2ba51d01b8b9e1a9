"""Reading the files that users bring."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from quizgen.model.errors import UserError

# Left to choose among every code page, the detector turns Muñoz into Muńoz.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1256"]
# What each code page makes of the other's text: Úáí for علي, and Muٌoz for Muñoz.
_GARBLED = {
    "cp1252": r"(?<![A-Za-zÀ-ÿ])[À-ÿ]{2,}(?![A-Za-zÀ-ÿ])",
    "cp1256": r"[A-Za-z][\u0621-\u06d3]|(?<![\u0621-\u06d3])[\u0621-\u06d3][a-z]",
}


@contextmanager
def read_errors(what: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot read {what}: {error.strerror}. Check the name and try again.") from None


def read_bytes(path: Path, limit: int) -> bytes:
    with read_errors(path), path.open("rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise UserError(f"{path} is larger than the limit of {limit:,} bytes. Check that it is the right file.")
    return content


def decode_text(content: bytes, path: Path) -> str:
    """Text as editors and spreadsheets save it, with every line ending as `\\n`."""
    from charset_normalizer import from_bytes

    # Judged by samples or by language, a long UTF-8 list with one Arabic name passes for cp1252.
    matches = from_bytes(
        content, steps=1, chunk_size=len(content), cp_isolation=_ENCODINGS, threshold=0.5, language_threshold=1.0
    )
    # The library's own ranking can put cp1252's "RiÃ«" above UTF-8's "Rië".
    match = max(matches, key=lambda each: each.multi_byte_usage, default=None)
    if match is None:
        raise UserError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    text = str(match).replace("\r\n", "\n").replace("\r", "\n")
    if match.encoding in _GARBLED and (garbled := re.search(_GARBLED[match.encoding], text)):
        line = text.count("\n", 0, garbled.start()) + 1
        raise UserError(
            f"{path}, line {line}: cannot tell whether {garbled[0][:20]!r} is in Arabic or Western letters, as the "
            'file does not say its encoding. Save it as UTF-8 (in Excel, "CSV UTF-8" or xlsx).'
        )
    return text
