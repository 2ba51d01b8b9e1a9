"""An exam's folder, which gets a whole exam or nothing, and never loses an earlier one."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from quizgen.exams.paper import Seat
from quizgen.model.errors import UserError

EXAM, KEY, SOLUTIONS, MANIFEST = "exam.pdf", "key.pdf", "solutions.pdf", "manifest.json"
COPIES = "exam-copies"
FILES = (EXAM, KEY, SOLUTIONS, MANIFEST, COPIES)
OUTPUT = Path("output")
_LONGEST_NAME = 50
"""Characters. File systems take 255 bytes, and a character can take four."""


def unused_folder() -> Path:
    stem = f"exam-{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(OUTPUT / name for name in names if not os.path.lexists(OUTPUT / name))


def copy_file_name(seat: Seat, copies: int) -> str:
    """Safe on any system. The copy's number keeps namesakes apart and the files in order."""
    who = unicodedata.normalize("NFC", f"{seat.student.id} {seat.student.name}" if seat.student else "")
    words = re.findall(r"\w+", who[:_LONGEST_NAME])
    return "-".join([str(seat.number).zfill(len(str(copies))), *words]) + ".pdf"


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A hidden folder to write in. Its files move to `folder` if the block ends well, and are deleted if not."""
    try:
        _refuse_existing_exam(folder)
        # On the destination's own file system, so that moving is renaming.
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise UserError(f"Cannot write the exam to {folder}: {nearest} is a file. Name a folder with --out.")
        with TemporaryDirectory(prefix=".unfinished-exam-", dir=nearest) as temporary:
            # A folder of its own, because the temporary one is private to its owner.
            stage = Path(temporary, "exam")
            stage.mkdir()
            yield stage
            _refuse_existing_exam(folder)
            _move(stage, folder)
    except OSError as error:
        raise UserError(
            f"Cannot write the exam to {folder}: {error.strerror or error}. Name another folder with --out."
        ) from error


def _refuse_existing_exam(folder: Path) -> None:
    if found := [name for name in FILES if os.path.lexists(folder / name)]:
        raise UserError(
            f"{folder} already holds an exam ({', '.join(found)}), and an exam is never overwritten. "
            "Name another folder with --out, or leave --out off to get a new one."
        )


def _move(stage: Path, folder: Path) -> None:
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        stage.rename(folder)
        return
    moved = []
    try:
        for file in sorted(stage.iterdir(), key=lambda file: file.name == MANIFEST):
            moved.append(file.rename(folder / file.name))
    except BaseException:
        for file in moved:
            file.rename(stage / file.name)
        raise
