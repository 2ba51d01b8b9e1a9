"""A manifest read one copy at a time, since that of a large exam is far bigger than grading needs in memory."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct

from quizgen.exams.keys import Seated
from quizgen.exams.manifest import Header, PrintedCopy, PrintedQuestion, check_format, reading_errors
from quizgen.exams.manifest_images import with_images
from quizgen.model.errors import UserError
from quizgen.model.question import Mistake

Extent = tuple[int, int]
"""The offset and length of some JSON."""
Part = TypeVar("Part")

_SEAT = re.compile(rb'\{"copy":"\d+","student":.*?"lang":"[^"]*"(?=,"large_print":)')
_MISTAKE = re.compile(rb'"(\w+)":(\{"id":.*\}),?\r?\n')
_IMAGE = re.compile(rb'"(\w+\.\w+)":("[^"]*"),?\r?\n')
_BUFFER = 1 << 18


class ManifestFile(Struct, frozen=True):
    """Small enough to hand to a worker process."""

    path: Path
    header: Header
    digest: str
    """Of the whole file."""
    seats: list[Seated]
    copies: dict[str, Extent]
    """Both in printed order."""
    mistakes: dict[str, Extent]
    images: dict[str, Extent] = {}

    def copy(self, name: str) -> PrintedCopy:
        return self.copy_as(name, PrintedCopy)

    def copy_as(self, name: str, kind: type[Part]) -> Part:
        """A `kind` with few fields is several times faster to read."""
        return self._read(self.copies[name], kind)

    def mistake(self, question: PrintedQuestion, mistake_id: str) -> Mistake:
        return self.wording(question.feedback[mistake_id])

    def wording(self, key: str) -> Mistake:
        return self._read(self.mistakes[key], Mistake)

    def _read(self, extent: Extent, kind: type[Part]) -> Part:
        with reading_errors(self.path), self.path.open("rb", buffering=0) as file:

            def part(offset: int, length: int) -> bytes:
                file.seek(offset)
                return file.read(length)

            encoded = part(*extent)
            if self.images and kind in (PrintedCopy, Mistake):
                encoded = with_images(encoded, lambda name: part(*self.images[name]))
            return msgspec.json.decode(encoded, type=kind)


def open_manifest(path: Path) -> ManifestFile:
    with reading_errors(path):
        return _as_written(path) or _reformatted(path)


def _as_written(path: Path) -> ManifestFile | None:
    """None unless every line is as `ManifestWriter` left it."""
    copies, mistakes, images, seats = {}, {}, {}, []
    with path.open("rb", buffering=_BUFFER) as file:
        head = file.readline()
        if not head.startswith(b"{") or not head.rstrip().endswith(b',"copies":['):
            return None
        offset, closed, digest = len(head), False, sha256(head)
        for line in file:
            digest.update(line)
            if (match := _SEAT.match(line)) and line.endswith((b"}\n", b"},\n", b"}\r\n", b"},\r\n")):
                seats.append(msgspec.json.decode(match[0] + b"}", type=Seated))
                copies[seats[-1].copy] = (offset, line.rindex(b"}") + 1)
            elif match := _MISTAKE.fullmatch(line):
                mistakes[match[1].decode()] = (offset + match.start(2), len(match[2]))
            elif match := _IMAGE.fullmatch(line):
                images[match[1].decode()] = (offset + match.start(2), len(match[2]))
            elif line.strip() == b"}}":
                closed = True
            elif line.strip() not in (b'],"mistakes":{', b'},"images":{'):
                return None
            offset += len(line)
    if not closed:
        return None
    return ManifestFile(path, _header(head + b"]}", path), digest.hexdigest(), seats, copies, mistakes, images)


class _Parts(Struct):
    copies: list[Raw]
    mistakes: dict[str, Raw]
    images: dict[str, Raw] = {}


def _reformatted(path: Path) -> ManifestFile:
    content = path.read_bytes()
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise UserError(f"{path} has been saved as UTF-16. Save it as UTF-8.")
    body = memoryview(content)[len(BOM_UTF8) * content.startswith(BOM_UTF8) :]
    header, parts = _header(body, path), msgspec.json.decode(body, type=_Parts)

    def located(pieces: dict[str, Raw]) -> dict[str, Extent]:
        extents, offset = {}, 0
        for name, piece in pieces.items():
            offset = content.index(piece, offset)
            extents[name] = (offset, len(piece))
        return extents

    seats = [msgspec.json.decode(piece, type=Seated) for piece in parts.copies]
    copies = located({seat.copy: piece for seat, piece in zip(seats, parts.copies, strict=True)})
    digest = sha256(content).hexdigest()
    return ManifestFile(path, header, digest, seats, copies, located(parts.mistakes), located(parts.images))


def _header(content: bytes | memoryview, path: Path) -> Header:
    check_format(content, path)
    return msgspec.json.decode(content, type=Header)
