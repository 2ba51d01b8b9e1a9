"""What grading keeps in an exam's folder: each file's readings, and the instructor's decisions and amendments."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from quizgen.app.exam_folder import MANIFEST
from quizgen.app.saving import write_errors, write_whole
from quizgen.exams.amendments import Amendment, Change
from quizgen.exams.assessing import Assessment, Exam, assess
from quizgen.exams.evidence import Decision, Source
from quizgen.exams.manifest_file import open_manifest
from quizgen.model.errors import UserError

FORMAT = 1
GRADING = "grading"


class _Stamp(Struct):
    format: int
    exam_id: str


class Journal(_Stamp):
    """Only ever added to."""

    started: datetime
    decisions: list[Decision] = []
    amendments: list[Amendment] = []


Kept = TypeVar("Kept", Journal, Source)


class Gradebook:
    def __init__(self, folder: Path, exam: Exam) -> None:
        self.folder, self.exam, self.exam_id = folder, exam, exam.manifest.header.exam_id
        self._journal_file, self._readings = folder / GRADING / "decisions.json", folder / GRADING / "readings"
        self.journal = Journal(FORMAT, self.exam_id, datetime.now(UTC).replace(microsecond=0))
        if self._journal_file.exists():
            self.journal = self._load(self._journal_file, Journal, "Restore it from a backup.")
        advice = "Delete it, and give the file that it was read from again."
        found = [self._load(path, Source, advice) for path in self._readings.glob("[!.]*.json")]
        self.sources = {source.digest: source for source in found}

    def _load(self, path: Path, kind: type[Kept], advice: str) -> Kept:
        try:
            content = path.read_bytes()
            stamp = msgspec.json.decode(content, type=_Stamp)
            if stamp.format != FORMAT:
                raise UserError(f"{path} has format {stamp.format}, and this quizgen reads {FORMAT}. Upgrade quizgen.")
            if stamp.exam_id != self.exam_id:
                raise UserError(f"{path} belongs to another exam, {stamp.exam_id}. Move {GRADING} back to its folder.")
            return msgspec.json.decode(content, type=kind)
        except (OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise UserError(f"Cannot read {path} ({error}). {advice}") from None

    @property
    def decisions(self) -> dict[str, Decision]:
        latest = {decision.item: decision for decision in self.journal.decisions}
        return {item: decision for item, decision in latest.items() if decision.value is not None}

    @property
    def changes(self) -> list[Change]:
        return [amendment.change for amendment in self.journal.amendments if not amendment.withdrawn]

    def assess(self, changes: list[Change] | None = None) -> Assessment:
        sources = sorted(self.sources.values(), key=lambda source: source.order)
        return assess(
            self.exam, sources, self.decisions, self.changes if changes is None else changes, self.journal.started
        )

    def next_order(self) -> int:
        return max((source.order for source in self.sources.values()), default=0) + 1

    def keep(self, source: Source) -> None:
        if not self._journal_file.exists():
            self.save_journal()
        write_whole(self._readings / f"{source.digest}.json", msgspec.json.encode(source))
        self.sources[source.digest] = source

    def forget(self, source: Source) -> None:
        with write_errors(self._readings):
            (self._readings / f"{source.digest}.json").unlink()
        del self.sources[source.digest]

    def keep_picture(self, png: bytes) -> str:
        """Its path within the exam's folder."""
        name = f"{GRADING}/pictures/{blake2b(png, digest_size=8).hexdigest()}.png"
        write_whole(self.folder / name, png)
        return name

    def save_journal(self) -> None:
        write_whole(self._journal_file, msgspec.json.format(msgspec.json.encode(self.journal), indent=1))


@contextmanager
def open_gradebook(folder: Path) -> Iterator[Gradebook]:
    """One run at a time: a second waits for the first."""
    folder = folder.parent if folder.name == MANIFEST else folder
    exam = Exam(open_manifest(folder / MANIFEST))
    lock = FileLock(folder / GRADING / "lock")
    with write_errors(folder / GRADING):
        (folder / GRADING).mkdir(exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print(f"Waiting for another quizgen to finish with {folder}.", file=sys.stderr, flush=True)
            lock.acquire()
    try:
        yield Gradebook(folder, exam)
    finally:
        lock.release()


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
