"""A seal is a checksum at the end of a file. It tells our own unedited output from a file that would be missed."""

import re
from collections.abc import Iterable, Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo
from zlib import crc32

EXPORT = "export"
MARKUP_COMMENT, PDF_COMMENT = "<!-- {} -->", "% {}"

# Release 0.1.0 did not seal these. A program that edits a PDF rewrites this ending or adds to it.
_UNSEALED_PDF = (
    rb"%%PDF-1\.6\n.*/Title \((%b)\)\n>>.*/Creator \(quizgen\) [^>]*/Title \(\1\) /Trapped /False\n>>\nendobj\n"
    rb"(?P<table>xref)\n[0-9fn \n]*trailer\n<<[^>]*>>\nstartxref\n(?P<offset>\d+)\n%%%%EOF\n"
)
_ARABIC_REVIEW = re.escape(rb"\376\377\006E\0061\006'\006,\0069\006\)")
_UNSEALED = {
    "review sheet": _UNSEALED_PDF % (b"Review|" + _ARABIC_REVIEW),
    "preview": _UNSEALED_PDF % b"quizgen preview",
    "progress page": rb'<!doctype html>\n.*<meta name="generator" content="quizgen stats"></head>.*</body>\n</html>',
}


def sealed(content: bytes, comment: str, kind: str) -> bytes:
    """The content with a last line that holds its seal. `comment` is the format's own comment, with {} for the text."""
    return content + f"\n{comment.format(_seal(content, kind))}\n".encode()


def sealed_text(lines: Iterable[str], comment: str) -> bytes:
    return sealed("\n".join(lines).encode(), comment, EXPORT)


def sealed_zip(files: Mapping[str, bytes]) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            # Undated, so that the same questions give the same bytes.
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
        archive.comment = _zip_seal(archive, EXPORT)
    return buffer.getvalue()


def is_unedited(path: Path, kind: str) -> bool:
    """Whether the file was sealed as this kind of output, and has not changed since."""
    try:
        with ZipFile(path) as archive:
            return archive.comment == _zip_seal(archive, kind)
    except BadZipFile:
        content = path.read_bytes()
        body, _, last_line = content.removesuffix(b"\n").rpartition(b"\n")
        return last_line.strip(b"<!->/% ") == _seal(body, kind).encode() or _predates_seals(content, kind)


def _predates_seals(content: bytes, kind: str) -> bool:
    """Whether this is output of the kind from before it was sealed, with no sign of an edit."""
    found = re.fullmatch(_UNSEALED[kind], content, re.DOTALL) if kind in _UNSEALED else None
    if found and "offset" in found.groupdict():
        return int(found["offset"]) == found.start("table")
    return found is not None


def _zip_seal(archive: ZipFile, kind: str) -> bytes:
    listing = repr([(entry.filename, entry.CRC) for entry in archive.infolist()])
    return _seal(listing.encode(), kind).encode()


def _seal(content: bytes, kind: str) -> str:
    return f"quizgen {kind} {crc32(content):08x}"
