"""What grading keeps in an exam's folder: each file's readings, and the instructor's decisions and amendments."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct
from msgspec.structs import asdict

from quizgen.app.grading.cache import Cache, digest_of, open_cache
from quizgen.app.parallel import parallel_map, unchanged
from quizgen.app.printing.exam_folder import MANIFEST
from quizgen.app.saving import write_errors, write_whole
from quizgen.exams.amendments import Amendment, Change
from quizgen.exams.assessing import Assessment, Exam, Outcome, Results, Script, Summary, scripts_of, summarise
from quizgen.exams.evidence import Answers, Decision, Source
from quizgen.exams.manifest_file import ManifestFile, open_manifest
from quizgen.exams.matching import Matching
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
        self.cache = open_cache(folder / GRADING / "cache", exam.manifest.digest)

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

    @property
    def ordered_sources(self) -> list[Source]:
        return sorted(self.sources.values(), key=lambda source: source.order)

    def match(self, decisions: Mapping[str, Decision]) -> Matching:
        return Matching(self.exam.people, self.ordered_sources, decisions)

    def assess(self, changes: list[Change] | None = None) -> Assessment:
        changes, decisions = self.changes if changes is None else changes, self.decisions
        matching = self.match(decisions)
        copies = self._outcomes(list(scripts_of(self.exam.people, matching.papers, decisions, changes)))
        results = Results(
            manifest=self.exam.manifest,
            slots=self.exam.slots(changes),
            copies=copies,
            graded_at=self.journal.started,
            changes=tuple(changes),
        )
        review = [*matching.items, *(item for copy in copies for item in copy.review)]
        return Assessment(results, review, matching.papers)

    def _outcomes(self, scripts: list[Script]) -> tuple[Outcome, ...]:
        """Only scripts that the cache does not know are marked."""
        known = [self.cache.get(self.cache.key(script), Summary) for script in scripts]
        new = [script for script, summary in zip(scripts, known, strict=True) if summary is None]
        tools = (self.exam.manifest, self.cache)
        with parallel_map(_summarise, new, unchanged, tools, per_worker=50, batch=16) as fresh:
            pairs = zip(scripts, known, strict=True)
            return tuple([Outcome(**asdict(summary or next(fresh)), script=script) for script, summary in pairs])

    def next_order(self) -> int:
        return max((source.order for source in self.sources.values()), default=0) + 1

    def keep(self, source: Source) -> None:
        if not self._journal_file.exists():
            self.save_journal()
        write_whole(self._readings / f"{source.digest}.json", msgspec.json.encode(source, enc_hook=Answers.unpacked))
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

    def note_recorded(self, results: Results) -> None:
        write_whole(self.folder / GRADING / "recorded", _fingerprint(results))

    def changed_since_recorded(self, results: Results) -> bool:
        path = self.folder / GRADING / "recorded"
        return path.is_file() and path.read_bytes() != _fingerprint(results)

    def save_journal(self) -> None:
        write_whole(self._journal_file, msgspec.json.format(msgspec.json.encode(self.journal), indent=1))


def _fingerprint(results: Results) -> bytes:
    return digest_of([copy.digest for copy in results.graded]).encode()


def _summarise(tools: tuple[ManifestFile, Cache], script: Script) -> Summary:
    manifest, cache = tools
    cache.put(cache.key(script), summary := summarise(manifest, script))
    return summary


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
