"""Writing a file whole or not at all, and never over something that would be missed."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryDirectory
from typing import BinaryIO

from quizgen.model.errors import UserError


@contextmanager
def saving(path: Path, force: bool, supersedes: Callable[[Path, Path], bool], otherwise: str) -> Iterator[BinaryIO]:
    """An existing file is replaced only if `supersedes(old, new)` or by force. `otherwise` words the refusal."""
    with write_errors(path):
        if path.is_dir():
            raise UserError(f"{path} is a folder. Give the name of a file.")
        if path.exists() and not path.is_file():
            # A pipe or a device, which must not be renamed over.
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        if target.exists() and _is_database(target):
            raise UserError(f"{path} is a database, which is never replaced. Give another name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as folder:
            new = Path(folder, target.name)
            with new.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                if not force and target.stat().st_size and not supersedes(target, new):
                    raise UserError(f"{path} exists and {otherwise}. Give another name, or --force to replace it.")
                copymode(target, new)
            new.replace(target)


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


@contextmanager
def write_errors(what: object) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(
            f"Cannot write {what}: {error.strerror or error}. Put that right, or write it elsewhere."
        ) from None
