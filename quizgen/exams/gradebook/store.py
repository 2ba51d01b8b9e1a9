"""The gradebook: one SQLite file with an exam's readings, decisions and amendments. Scores are never stored."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from quizgen.exams.gradebook.amendments import Amendment, Change
from quizgen.exams.gradebook.exam import Exam
from quizgen.exams.gradebook.readings import Reading, Source
from quizgen.exams.gradebook.result_files import GRADING, ResultFiles
from quizgen.exams.gradebook.review import Decision
from quizgen.model.saved_messages import SavedMessage

TABLES = """
CREATE TABLE exam (id TEXT NOT NULL, started TEXT, recorded TEXT);
CREATE TABLE sources (digest TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE readings (
    id INTEGER PRIMARY KEY, source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE, json TEXT NOT NULL);
CREATE TABLE answers (
    reading INTEGER REFERENCES readings ON DELETE CASCADE, question INTEGER, part TEXT DEFAULT '',
    answer TEXT, doubt TEXT, guess TEXT, crop TEXT, PRIMARY KEY (reading, question, part)) WITHOUT ROWID;
CREATE TABLE crops (name TEXT PRIMARY KEY, png BLOB NOT NULL);
CREATE TABLE decisions (
    number INTEGER PRIMARY KEY, item TEXT NOT NULL, value TEXT, made TEXT NOT NULL, seen TEXT NOT NULL,
    part TEXT NOT NULL, typed TEXT NOT NULL, revision INTEGER);
CREATE TABLE amendments (
    number INTEGER PRIMARY KEY, change TEXT NOT NULL, made TEXT NOT NULL, reason TEXT NOT NULL,
    withdrawn TEXT NOT NULL);
CREATE TABLE files (path TEXT PRIMARY KEY, name TEXT NOT NULL, digest TEXT NOT NULL);
CREATE TABLE cache (key TEXT PRIMARY KEY, content BLOB NOT NULL);
"""
_BY_QUESTION = ("answers", "doubts", "guesses", "pictures")
"""The fields of a reading that the table `answers` holds."""


class Gradebook:
    """Each method that changes it is one transaction. It is read once, since its opener holds the folder's lock."""

    def __init__(self, folder: Path, exam: Exam, database: sqlite3.Connection) -> None:
        self.folder, self.exam, self.database = folder, exam, database
        self.files = ResultFiles(folder, database)
        started, self.recorded = database.execute("SELECT started, recorded FROM exam").fetchone()
        self.started = datetime.fromisoformat(started) if started else datetime.now(UTC).replace(microsecond=0)
        """When it was first changed, which dates the students' answers for good."""
        self.sources = self._load_sources()
        self.journal = [
            Decision(item, value, made, tuple(json.decode(seen)), *rest)
            for _, item, value, made, seen, *rest in database.execute("SELECT * FROM decisions ORDER BY number")
        ]
        """Every decision in order, with those that were replaced or taken back."""
        self.amendments = [
            Amendment(number, json.decode(change, type=Change), *rest)
            for number, change, *rest in database.execute("SELECT * FROM amendments ORDER BY number")
        ]
        self._new_crops: dict[str, bytes] = {}
        self.upgraded = False
        """Whether opening it converted the folder from format 1."""

    @property
    def decisions(self) -> dict[str, Decision]:
        """Those in force, by item."""
        latest = {decision.item: decision for decision in self.journal}
        return {item: decision for item, decision in latest.items() if decision.value is not None}

    @property
    def changes(self) -> list[Change]:
        """The amendments in force."""
        return [amendment.change for amendment in self.amendments if not amendment.withdrawn]

    @property
    def ordered_sources(self) -> list[Source]:
        return sorted(self.sources.values(), key=lambda source: source.order)

    def new_source(self, path: Path, digest: str, table: bool) -> Source:
        order = max((source.order for source in self.sources.values()), default=0) + 1
        return Source(digest=digest, path=str(path.resolve()), table=table, order=order, readings=())

    def put_source(self, source: Source) -> None:
        with self._change():
            insert_source(self.database, source)
            self.database.executemany("INSERT OR IGNORE INTO crops VALUES (?, ?)", self._new_crops.items())
        self._new_crops.clear()
        self.sources[source.digest] = source

    def remove_sources(self, sources: Sequence[Source]) -> None:
        with self._change():
            self.database.executemany("DELETE FROM sources WHERE digest = ?", [(each.digest,) for each in sources])
        for source in sources:
            del self.sources[source.digest]

    def add_decisions(self, decisions: Sequence[Decision]) -> None:
        with self._change():
            insert_decisions(self.database, decisions)
        self.journal += decisions

    def put_amendment(self, amendment: Amendment) -> None:
        with self._change():
            insert_amendment(self.database, amendment)
        self.amendments[amendment.number - 1 : amendment.number] = [amendment]

    def add_crop(self, png: bytes) -> str:
        """Gives its path in the exam's folder. It is stored with the source that shows it."""
        name = f"{GRADING}/pictures/{blake2b(png, digest_size=8).hexdigest()}.png"
        self._new_crops[name] = png
        return name

    def crop(self, name: str) -> bytes | None:
        found = self.database.execute("SELECT png FROM crops WHERE name = ?", (name,)).fetchone()
        return found[0] if found else None

    def note_recorded(self, digest: str) -> None:
        with self.database:
            self.database.execute("UPDATE exam SET recorded = ?", (digest,))
        self.recorded = digest

    @contextmanager
    def _change(self) -> Iterator[None]:
        """A transaction that may change a score. The results go before it commits, so that none can outlive it."""
        with self.database:
            yield
            self.database.execute("UPDATE exam SET started = ? WHERE started IS NULL", (self.started.isoformat(),))
            self.files.withdraw()

    def _load_sources(self) -> dict[str, Source]:
        readings: dict[int, Reading] = {}
        by_source: dict[str, list[Reading]] = defaultdict(list)
        for reading_id, source, encoded in self.database.execute("SELECT * FROM readings ORDER BY id"):
            readings[reading_id] = json.decode(encoded, type=Reading)
            by_source[source].append(readings[reading_id])
        for field, column in zip(_BY_QUESTION, ("answer", "doubt", "guess", "crop"), strict=True):
            query = f"SELECT reading, question, {column} FROM answers WHERE part = '' AND {column} IS NOT NULL"
            for reading_id, question, value in self.database.execute(query):
                stored = json.decode(value, type=str | SavedMessage) if field == "doubts" else value
                getattr(readings[reading_id], field)[question] = stored
        return {
            digest: replace(json.decode(encoded, type=Source), readings=tuple(by_source[digest]))
            for digest, encoded in self.database.execute("SELECT * FROM sources")
        }


def insert_source(database: sqlite3.Connection, source: Source) -> None:
    """Replaces what was read from the same file before."""
    database.execute("DELETE FROM sources WHERE digest = ?", (source.digest,))
    database.execute("INSERT INTO sources VALUES (?, ?)", (source.digest, _text(replace(source, readings=()))))
    for reading in source.readings:
        heading = replace(reading, **{field: {} for field in _BY_QUESTION})
        added = database.execute("INSERT INTO readings VALUES (NULL, ?, ?)", (source.digest, _text(heading)))
        doubts = {number: _text(doubt) for number, doubt in reading.doubts.items()}
        columns = [reading.answers, doubts, reading.guesses, reading.pictures]
        rows = [
            (added.lastrowid, number, *[each.get(number) for each in columns]) for number in set[int]().union(*columns)
        ]
        database.executemany("INSERT INTO answers VALUES (?, ?, '', ?, ?, ?, ?)", rows)


def insert_decisions(database: sqlite3.Connection, decisions: Iterable[Decision]) -> None:
    rows = [
        (each.item, each.value, each.made, _text(each.seen), each.part, each.typed, each.revision) for each in decisions
    ]
    database.executemany("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)


def insert_amendment(database: sqlite3.Connection, amendment: Amendment) -> None:
    row = (amendment.number, _text(amendment.change), amendment.made, amendment.reason, amendment.withdrawn)
    database.execute("INSERT OR REPLACE INTO amendments VALUES (?, ?, ?, ?, ?)", row)


def _text(value: object) -> str:
    return json.encode(value).decode()


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
