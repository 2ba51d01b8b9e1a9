"""Writing a file whole or not at all, and never over something that would be missed."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice, takewhile
from pathlib import Path
from secrets import token_hex
from shutil import copymode
from typing import BinaryIO

from quizgen.formats.seals import PDF_COMMENT, is_unedited, sealed
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message

_NOT_UNEDITED = {
    "export": Message("is not an unedited export"),
    "preview": Message("is not an unedited preview"),
    "progress page": Message("is not an unedited progress page"),
    "review sheet": Message("is not an unedited review sheet"),
}
"""By the kind of output that a seal names."""


@contextmanager
def saving(
    path: Path, force: bool, supersedes: Callable[[Path, Path], bool], otherwise: str | Message, private: bool = False
) -> Iterator[BinaryIO]:
    """A file to write. It replaces another only by force or if `supersedes(old, new)`; `otherwise` says why not."""
    with write_errors(path):
        if path.is_dir():
            raise UserError("{path} is a folder. Give the name of a file.", path=path)
        if path.exists() and not path.is_file():
            # A pipe or a device, which must not be renamed over.
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        if target.exists() and _is_database(target):
            raise UserError("{path} is a database, which is never replaced. Give another name.", path=path)
        with replacing(target, private) as new:
            with new.open("wb") as file:
                yield file
            if not force and target.exists() and target.stat().st_size and not supersedes(target, new):
                raise _refusal(path, otherwise)


def _refusal(path: Path, reason: str | Message) -> UserError:
    return UserError(
        "{path} exists and {reason}. Give another name, or --force to replace it.", path=path, reason=reason
    )


def _is_replaceable(path: Path, kind: str) -> bool:
    return path.is_file() and (not path.stat().st_size or is_unedited(path, kind))


def save_sealed(path: Path, content: bytes, kind: str, force: bool) -> None:
    """Write sealed content. Unless forced, it replaces only unedited output of the same kind."""
    with saving(path, force, lambda old, _: is_unedited(old, kind), _NOT_UNEDITED[kind]) as file:
        file.write(content)


def save_parts(path: Path, parts: Sequence[bytes], kind: str, force: bool) -> list[Path]:
    """Write sealed parts to `path`, NAME.part-2.EXT and so on, and remove unedited parts left by a longer run."""
    further = (path.with_name(f"{path.stem}.part-{number}{path.suffix}") for number in count(2))
    paths = [path, *islice(further, len(parts) - 1)]
    with write_errors(path):
        # Checked before the first is written, so that a refusal leaves no mixture of two runs.
        for each in paths[1:]:
            if not force and each.is_file() and not _is_replaceable(each, kind):
                raise _refusal(each, _NOT_UNEDITED[kind])
        for each, content in zip(paths, parts, strict=True):
            save_sealed(each, content, kind, force)
        for stale in takewhile(Path.is_file, further):
            if is_unedited(stale, kind):
                stale.unlink()
    return paths


@contextmanager
def saving_pdf(path: Path, kind: str) -> Iterator[Path]:
    """Where to write a PDF that is then sealed. It replaces only an unedited PDF of the same kind."""
    with write_errors(path), replacing(Path(os.path.realpath(path))) as new:
        yield new
        if path.exists() and not _is_replaceable(path, kind):
            reason = _NOT_UNEDITED[kind]
            raise UserError(
                "{path} exists and {reason}. Give another name, or delete that file.", path=path, reason=reason
            )
        new.write_bytes(sealed(new.read_bytes(), PDF_COMMENT, kind))


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[Path]:
    """Where to write a file that then takes the place of `path`. Whenever the run stops, it is the old or the new.

    Only its owner can read a `private` file.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    # Beside its target: on Windows, a file made in a temporary folder keeps that folder's owner-only permissions.
    new = path.with_name(f".unfinished-{token_hex(8)}{path.suffix[:10]}")
    new.touch(0o600 if private or path.exists() else 0o666, exist_ok=False)
    try:
        yield new
        with new.open("rb+") as file:
            os.fsync(file.fileno())
        if path.exists() and not private:
            copymode(path, new)
        new.replace(path)
    finally:
        new.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with write_errors(path), replacing(path) as new:
        new.write_bytes(content)


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


@contextmanager
def write_errors(what: object) -> Iterator[None]:
    """Turns a failure to write `what`, a path or a message, into an error for the user."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(
            "Cannot write {what}: {reason}. Put that right, or write it elsewhere.",
            what=what,
            reason=error.strerror or error,
        ) from None
