"""The files of results in an exam's folder. Each is current or absent, and no other file is ever replaced.

A file is ours while it has the digest that the gradebook noted for its path. Ours are withdrawn before the gradebook
changes. New ones are made in a staging folder, and moved into place when all are ready.
"""

import os
import sqlite3
from itertools import chain, count
from pathlib import Path, PurePosixPath
from shutil import move, rmtree

from quizgen.app.saving import write_errors
from quizgen.exams.print.folder import content_digest

GRADING = "grading"
GRADES, REPORT, FEEDBACK, HISTORIES = "grades.csv", "report.html", "feedback.pdf", "histories"
CANVAS, MOODLE = "canvas.csv", "moodle.csv"
REVIEW_TABLE, REVIEW_PAGE = "review.csv", "review.html"
STUDENT_FILES, PARTS = "feedback.zip", "grades-by-part.csv"
RESULTS = (GRADES, PARTS, REPORT, REVIEW_TABLE, REVIEW_PAGE, CANVAS, MOODLE, FEEDBACK, STUDENT_FILES)
SUBSTITUTE = ".quizgen"
"""Goes before the suffix of a file whose usual name is taken."""


class ResultFiles:
    """A `name` is a file's usual path within the exam's folder, with / between folders."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self._folder, self._database = folder, database
        self.stage = folder / GRADING / "unfinished"

    @property
    def outdated(self) -> bool:
        """Whether they have been withdrawn and not yet written again."""
        return self.stage.exists()

    @property
    def histories(self) -> Path:
        usual = self._folder / HISTORIES
        return usual.with_suffix(SUBSTITUTE) if os.path.lexists(usual) and not usual.is_dir() else usual

    def paths(self, name: str) -> list[Path]:
        """Where that file has been written, whatever has become of it since."""
        return [self._folder / path for path, (usual, _) in self._noted().items() if usual == name]

    def is_ours(self, path: Path) -> bool:
        _, digest = self._noted().get(path.relative_to(self._folder).as_posix(), ("", None))
        return digest == content_digest(path)

    def adopt(self, files: dict[Path, tuple[str, str]]) -> None:
        """Takes files as ours, once nothing in them would be missed. Each comes with its name and digest."""
        rows = [(path.relative_to(self._folder).as_posix(), *entry) for path, entry in files.items()]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", rows)

    def withdraw(self, only: str = "") -> None:
        """Takes our files out of the folder: all of them, or those whose names start with `only`."""
        with write_errors(self.stage):
            (self.stage / HISTORIES).mkdir(parents=True, exist_ok=True)
        for path, (name, digest) in self._noted().items():
            if name.startswith(only) and content_digest(file := self._folder / path) == digest:
                with write_errors(file):
                    self._withdraw(file, name)

    def _withdraw(self, file: Path, name: str) -> None:
        if name in RESULTS:
            # Only an empty file stays, to pass on any permissions that the user has set.
            (self.stage / name).touch()
            (self.stage / name).chmod(file.stat().st_mode & 0o777 | 0o600)
            file.unlink()
        elif name.startswith(f"{HISTORIES}/") and _stays_inside(name):
            move(file, self.stage / name)

    def begin(self) -> None:
        """Readies the stage: the histories, from which their successors are made, and an empty file for each result."""
        self.withdraw(only=HISTORIES)
        for name in RESULTS:
            (self.stage / name).write_bytes(b"")

    def publish(self) -> dict[str, Path]:
        """Moves the staged files that are not empty into the folder, and gives their paths by name."""
        self.withdraw()
        names = [name for name in RESULTS if (self.stage / name).stat().st_size]
        names += sorted(f"{HISTORIES}/{path.name}" for path in (self.stage / HISTORIES).glob("*.jsonl"))
        paths = {name: self._free_path(name) for name in names}
        before = self._noted()
        noted = {path: entry for path, entry in before.items() if os.path.lexists(self._folder / path)}
        noted |= {path: (name, content_digest(self.stage / name)) for name, path in paths.items()}
        # Noted first, so that a run which stops half way leaves no file that the next takes for the user's.
        if noted != before:
            with self._database:
                self._database.execute("DELETE FROM files")
                rows = [(path, *entry) for path, entry in noted.items()]
                self._database.executemany("INSERT INTO files VALUES (?, ?, ?)", rows)
        self.histories.mkdir(exist_ok=True)
        for name, path in paths.items():
            move(self.stage / name, self._folder / path)
        rmtree(self.stage)
        return {name: self._folder / path for name, path in paths.items()}

    def left_alone(self, published: dict[str, Path]) -> dict[Path, Path | None]:
        """Each file that could pass for a result and is none, with the file that is current in its place."""
        names = {name: name for name in (*RESULTS, *published)}
        names |= {path: name for path, (name, _) in self._noted().items()}
        found = {self._folder / path: published.get(name) for path, name in names.items()}
        return {path: current for path, current in found.items() if path != current and os.path.lexists(path)}

    def _noted(self) -> dict[str, tuple[str, str]]:
        """By path, a file's name and digest."""
        rows = self._database.execute("SELECT * FROM files")
        return {path: (name, digest) for path, name, digest in rows if _stays_inside(path)}

    def _free_path(self, name: str) -> str:
        stem, _, suffix = name.replace(HISTORIES, self.histories.name, 1).rpartition(".")
        marks = chain(["", SUBSTITUTE], (f"{SUBSTITUTE}-{number}" for number in count(2)))
        paths = (f"{stem}{mark}.{suffix}" for mark in marks)
        return next(path for path in paths if not os.path.lexists(self._folder / path))


def _stays_inside(path: str) -> bool:
    """The gradebook may have come from someone else."""
    return not PurePosixPath(path).is_absolute() and ".." not in path and not set(path) & set("\\:")
