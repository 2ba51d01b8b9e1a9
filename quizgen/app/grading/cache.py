"""Work that grading has done before, each piece in a file named by a hash of all that went into it.

Nothing is ever looked up by a student or a copy, so nothing can be out of date: other inputs have another name.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from msgspec import DecodeError, Struct, msgpack

import quizgen
from quizgen.exams.evidence import Answers

Kept = TypeVar("Kept")

_OURS = re.compile(r"[0-9a-f]{32}(\.\d+)?")
_CHECKSUM_BYTES = 4
_encode = msgpack.Encoder(enc_hook=Answers.unpacked).encode


class Cache(Struct, frozen=True):
    folder: Path
    basis: str
    """What everything in it depends on."""

    def key(self, *inputs: object) -> str:
        return digest_of(self.basis, inputs)

    def has(self, key: str) -> bool:
        return (self.folder / key).is_file()

    def get(self, key: str, kind: type[Kept]) -> Kept | None:
        with suppress(OSError, DecodeError):
            with (path := self.folder / key).open("rb", buffering=0) as file:
                checksum, content = file.read(_CHECKSUM_BYTES), file.read()
            if checksum == _checksum(key, content):
                return msgpack.decode(content, type=kind)
            path.unlink()
        return None

    def put(self, key: str, value: object) -> None:
        """What cannot be kept is worked out again when it is needed."""
        content, unfinished = _encode(value), self.folder / f"{key}.{os.getpid()}"
        with suppress(OSError):
            self.folder.mkdir(exist_ok=True)
            with unfinished.open("xb") as file:
                file.write(_checksum(key, content) + content)
            unfinished.replace(self.folder / key)

    def keep_only(self, keys: set[str]) -> None:
        with suppress(OSError):
            for path in self.folder.iterdir():
                if path.name not in keys and _OURS.fullmatch(path.name):
                    path.unlink()


def open_cache(folder: Path, manifest_digest: str) -> Cache:
    return Cache(folder, digest_of(manifest_digest, list(_software())))


def digest_of(*inputs: object) -> str:
    return sha256(_encode(inputs)).hexdigest()[:32]


def content_digest(path: Path) -> str:
    """Empty for a file that cannot be read."""
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _software() -> Iterator[str]:
    """Our own code by its content, as a checkout changes under one version number, and libraries by their versions."""
    yield sys.version
    yield from map(content_digest, sorted(Path(quizgen.__file__).parent.rglob("*.py")))
    for folder in filter(os.path.isdir, sys.path):
        yield from sorted(path.name for path in Path(folder).glob("*.*-info"))


def _checksum(key: str, content: bytes) -> bytes:
    return crc32(content, crc32(key.encode())).to_bytes(_CHECKSUM_BYTES)
