"""Each export ends in a checksum, which tells an untouched export from a file that somebody would miss."""

from collections.abc import Iterable, Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo
from zlib import crc32


def sealed_text(lines: Iterable[str], comment: str) -> bytes:
    body = "\n".join(lines).encode()
    return body + f"\n{comment.format(_seal(body))}\n".encode()


def sealed_zip(files: Mapping[str, bytes]) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            # Undated, so that the same questions give the same bytes.
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
        archive.comment = _zip_seal(archive)
    return buffer.getvalue()


def is_untouched_export(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return archive.comment == _zip_seal(archive)
    except BadZipFile:
        body, _, last = path.read_bytes().removesuffix(b"\n").rpartition(b"\n")
        return _seal(body).encode() in last


def _zip_seal(archive: ZipFile) -> bytes:
    return _seal(repr([(entry.filename, entry.CRC) for entry in archive.infolist()]).encode()).encode()


def _seal(content: bytes) -> str:
    return f"quizgen export {crc32(content):08x}"
