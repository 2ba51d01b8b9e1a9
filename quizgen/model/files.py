"""Reading the files that users bring."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from quizgen.model.errors import UserError

# Left to choose among every code page, the detector turns Muñoz into Muńoz.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1256"]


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
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
