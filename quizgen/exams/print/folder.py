"""An exam's folder, which gets a whole exam or nothing, and never loses an earlier one."""

import json
import os
import re
import shutil
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from hashlib import file_digest
from itertools import count
from pathlib import Path
from secrets import token_hex

from filelock import FileLock

from quizgen.app.saving import write_whole
from quizgen.exams.paper import Recipient
from quizgen.model.errors import UserError

EXAM, KEY, SOLUTIONS, MANIFEST = "exam.pdf", "key.pdf", "solutions.pdf", "manifest.json"
COPIES, FONTS = "exam-copies", "exam-fonts"
FILES = (EXAM, KEY, SOLUTIONS, MANIFEST, COPIES, FONTS)
OUTPUT = Path("output")
_UNFINISHED = ".unfinished-exam-"
_LONGEST_NAME = 50
"""Characters. File systems take 255 bytes, and a character can take four."""


def unused_folder() -> Path:
    stem = f"exam-{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(OUTPUT / name for name in names if not os.path.lexists(OUTPUT / name))


def copy_file_name(recipient: Recipient, copies: int) -> str:
    """Safe on any system. The copy's number keeps namesakes apart and the files in order."""
    who = unicodedata.normalize("NFC", f"{recipient.student.id} {recipient.student.name}" if recipient.student else "")
    words = re.findall(r"\w+", who[:_LONGEST_NAME])
    return "-".join([str(recipient.number).zfill(len(str(copies))), *words]) + ".pdf"


def keep_fonts(folder: Path, fonts: Sequence[str]) -> None:
    """Copies the instructor's fonts into an exam's folder, so that feedback does not need them where they were."""
    for number, font in enumerate(fonts, 1):
        (folder / FONTS).mkdir(exist_ok=True)
        shutil.copyfile(font, _font_copy(folder, number, font))


def kept_fonts(folder: Path, fonts: Sequence[str]) -> list[Path]:
    """An exam that was printed before its fonts were kept has only the originals."""
    pairs = [(_font_copy(folder, number, font), Path(font)) for number, font in enumerate(fonts, 1)]
    paths = [copy if copy.is_file() else original for copy, original in pairs]
    return [path.resolve() for path in paths if path.is_file()]


def _font_copy(folder: Path, number: int, font: str) -> Path:
    return folder / FONTS / f"{number}{Path(font).suffix}"


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A hidden folder to write in. Its files move to `folder` if the block ends well, and are deleted if not."""
    try:
        # On the destination's own file system, so that moving is renaming.
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise UserError(
                "Cannot write the exam to {folder}: {nearest} is a file. Name a folder with --out.",
                folder=folder,
                nearest=nearest,
            )
        for abandoned in nearest.glob(f"{_UNFINISHED}*"):
            # A run that is still going holds its lock.
            with suppress(OSError):
                _clear_up(abandoned)
        _refuse_existing_exam(folder)
        # Not a TemporaryDirectory, whose files stay private to their owner on Windows wherever they are moved.
        work = nearest / f"{_UNFINISHED}{token_hex(4)}"
        try:
            with FileLock(work / "lock"):
                (work / "exam").mkdir()
                yield work / "exam"
                _refuse_existing_exam(folder)
                _move(work, folder)
        finally:
            _clear_up(work)
    except OSError as error:
        raise UserError(
            "Cannot write the exam to {folder}: {reason}. Name another folder with --out.",
            folder=folder,
            reason=error.strerror or error,
        ) from error


def _refuse_existing_exam(folder: Path) -> None:
    if found := [name for name in FILES if os.path.lexists(folder / name)]:
        raise UserError(
            "{folder} already holds an exam ({found}), and an exam is never overwritten. Name another "
            "folder with --out, or leave --out off to get a new one.",
            folder=folder,
            found=", ".join(found),
        )


def _move(work: Path, folder: Path) -> None:
    stage = work / "exam"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        stage.rename(folder)
        return
    digests = {str(file.relative_to(stage)): content_digest(file) for file in stage.rglob("*") if file.is_file()}
    write_whole(work / "moved.json", json.dumps(digests).encode())
    # The manifest goes last: the exam is whole once it is there.
    for file in sorted(stage.iterdir(), key=lambda file: file.name == MANIFEST):
        file.rename(folder / file.name)


def _clear_up(work: Path) -> None:
    """Removes a run's working folder, and those files of an unfinished exam that it had moved out and nobody edited."""
    with FileLock(work / "lock", timeout=0):
        if (work / "moved.json").exists() and (work / "exam" / MANIFEST).exists():
            for name, digest in json.loads((work / "moved.json").read_bytes()).items():
                path = work.parent / name
                is_exam_file = Path(name).parts[0] in FILES and ".." not in name
                if is_exam_file and not (work / "exam" / name).exists() and content_digest(path) == digest:
                    path.unlink()
            for name in (COPIES, FONTS):
                with suppress(OSError):
                    (work.parent / name).rmdir()
    shutil.rmtree(work, ignore_errors=True)


def content_digest(path: Path) -> str:
    """Empty for a link, and for anything else that is not a readable file."""
    try:
        if path.is_symlink() or not path.is_file():
            return ""
        with path.open("rb", buffering=0) as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""
