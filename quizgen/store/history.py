"""One learner's log, and the cached state that keeps start-up independent of its length."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import blake2b

from msgspec import DecodeError, json
from sqlalchemy import Connection, func, select

from quizgen.learning.log import Entry
from quizgen.learning.state import RULES_VERSION, LearnerState, advance, replay
from quizgen.model.errors import UserError
from quizgen.store.database import Database
from quizgen.store.tables import learners, log, states

DEFAULT_LEARNER = "default"
MAX_NAME_LENGTH = 100


def learner_name(typed: str | None) -> str:
    """One spelling for each name, so that `Zoë` and `zoë ` share a history."""
    if typed is None:
        return DEFAULT_LEARNER
    name = unicodedata.normalize("NFC", " ".join(typed.split()).casefold())
    name = "".join(character for character in name if unicodedata.category(character) != "Cf")
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise UserError(f"A learner's name needs 1 to {MAX_NAME_LENGTH} printable characters, as in --learner sara.")
    return name


class History:
    def __init__(self, database: Database, learner: str | None = None, renamed: Mapping[str, str] = {}) -> None:
        """`renamed` maps the former names of skills to today's."""
        self.database = database
        self.learner = learner_name(learner)
        self._renamed = renamed
        self._rules = blake2b(json.encode((RULES_VERSION, renamed), order="sorted"), digest_size=16).hexdigest()

    def state(self) -> LearnerState:
        with self.database.transaction() as connection:
            learner = self._find(connection)
            if learner is None:
                return LearnerState()
            last_serial = _last_serial(connection, learner)
            if cached := self._cached(connection, learner, last_serial):
                return cached
            state = replay(self._entries(connection, learner), self._renamed)
        # A database that is only being read need not be writable.
        with suppress(UserError), self.database.transaction(write=True) as connection:
            self._cache(connection, self._lock(connection), last_serial, state)
        return state

    def entries(self) -> list[Entry]:
        """The whole log, in order."""
        with self.database.transaction() as connection:
            learner = self._find(connection)
            return [] if learner is None else list(self._entries(connection, learner))

    def check_writable(self) -> None:
        """Fail now, not after the learner has worked out an answer."""
        with self.database.transaction(write=True) as connection:
            learner = self._lock(connection)
            # A real change, because SQLite opens its journal only for one.
            connection.execute(learners.update().where(learners.c.id == learner).values(name=""))
            connection.execute(learners.update().where(learners.c.id == learner).values(name=self.learner))

    def append(self, entry: Entry) -> LearnerState:
        """Commit the entry and return the state after it. An entry that is already there changes nothing."""
        with self.database.transaction(write=True) as connection:
            learner = self._lock(connection)
            state = self._cached(connection, learner, _last_serial(connection, learner))
            if state is None:
                state = replay(self._entries(connection, learner), self._renamed)
            if connection.scalar(select(log.c.serial).where(log.c.id == entry.id)) is not None:
                return state
            previous = connection.scalar(select(func.max(log.c.position)).where(log.c.learner_id == learner)) or 0
            connection.execute(
                log.insert().values(
                    id=entry.id,
                    learner_id=learner,
                    position=max(round(entry.time.timestamp() * 1e6), previous + 1),
                    kind=entry.__struct_config__.tag,
                    day=entry.day,
                    entry=json.encode(entry).decode(),
                )
            )
            state = advance(state, entry, self._renamed)
            self._cache(connection, learner, _last_serial(connection, learner), state)
        return state

    def _find(self, connection: Connection, lock: bool = False) -> int | None:
        query = select(learners.c.id).where(learners.c.name == self.learner)
        learner: int | None = connection.scalar(query.with_for_update() if lock else query)
        return learner

    def _lock(self, connection: Connection) -> int:
        """The learner's id, made if need be. Other writers for this learner wait until the transaction ends."""
        while (learner := self._find(connection, lock=True)) is None:
            connection.execute(learners.insert().values(name=self.learner))
        return learner

    def _entries(self, connection: Connection, learner: int) -> Iterator[Entry]:
        query = select(log.c.entry).where(log.c.learner_id == learner).order_by(log.c.position, log.c.id)
        decode = json.Decoder(Entry).decode
        with connection.execute(query) as rows:
            try:
                yield from map(decode, rows.scalars())
            except DecodeError:
                raise self.database.damaged() from None

    def _cached(self, connection: Connection, learner: int, last_serial: int) -> LearnerState | None:
        text = connection.scalar(
            select(states.c.state).where(
                states.c.learner_id == learner, states.c.rules == self._rules, states.c.last_serial == last_serial
            )
        )
        try:
            return None if text is None else json.decode(text, type=LearnerState)
        except DecodeError:
            return None

    def _cache(self, connection: Connection, learner: int, last_serial: int, state: LearnerState) -> None:
        row = {"rules": self._rules, "last_serial": last_serial, "state": json.encode(state).decode()}
        if not connection.execute(states.update().where(states.c.learner_id == learner).values(row)).rowcount:
            connection.execute(states.insert().values(learner_id=learner, **row))


def _last_serial(connection: Connection, learner: int) -> int:
    return connection.scalar(select(func.max(log.c.serial)).where(log.c.learner_id == learner)) or 0
