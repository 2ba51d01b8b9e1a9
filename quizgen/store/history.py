"""One learner's log, and the cached states that keep start-up and undo independent of its length."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from hashlib import blake2b

from msgspec import DecodeError, json
from sqlalchemy import Connection, func, select

from quizgen.learning.log import Answer, Entry, Undo, effective_answers, effective_entries
from quizgen.learning.state import RULES_VERSION, UNDO_DEPTH, LearnerState, advance
from quizgen.model.errors import UserError
from quizgen.store import rows
from quizgen.store.database import Database
from quizgen.store.tables import learners, log, states

KEPT_STATES = 2 * UNDO_DEPTH + 1
"""Enough to undo that many answers in a row, since each undo is an entry too."""


class History:
    def __init__(self, database: Database, learner: str | None = None, renamed: Mapping[str, str] = {}) -> None:
        """`renamed` maps the former names of skills to today's."""
        self.database = database
        self.learner = rows.learner_name(learner)
        self._renamed = renamed
        self._rules = blake2b(json.encode((RULES_VERSION, renamed), order="sorted"), digest_size=16).hexdigest()

    def state(self) -> LearnerState:
        """A new object each time, which the caller may change."""
        with self.database.transaction() as connection:
            learner = rows.find_learner(connection, self.learner)
            if learner is None or not (serial := rows.last_serial(connection, learner)):
                return LearnerState()
            if state := self._from_cache(connection, learner):
                return state
            texts = connection.scalars(rows.undone_ids(learner).with_only_columns(log.c.entry))
            undos = rows.decoded(self.database, texts.all())
        state = LearnerState()
        for page in rows.pages(self.database, learner, serial):
            self._fold(state, undos + rows.decoded(self.database, (row.entry for row in page)))
        # A database that is only being read need not be writable.
        with suppress(UserError), self.database.transaction(write=True) as connection:
            if rows.last_serial(connection, rows.lock_learner(connection, self.learner)) == serial:
                self._cache(connection, learner, state)
        return state

    def rebuild(self) -> LearnerState:
        """The state worked out afresh from the whole log."""
        with self.database.transaction(write=True) as connection:
            connection.execute(
                states.delete().where(states.c.learner_id == rows.lock_learner(connection, self.learner))
            )
        return self.state()

    def entries(self) -> list[Entry]:
        """The whole log, in order."""
        with self.database.transaction() as connection:
            if (learner := rows.find_learner(connection, self.learner)) is None:
                return []
            serial = rows.last_serial(connection, learner)
        pages = rows.pages(self.database, learner, serial)
        return rows.decoded(self.database, (row.entry for page in pages for row in page))

    def examples(self, mistakes: Collection[str]) -> dict[str, Answer]:
        """For each mistake, the latest answer that showed it and has not been undone."""
        with self.database.transaction() as connection:
            if not mistakes or (learner := rows.find_learner(connection, self.learner)) is None:
                return {}
            query = (
                select(log.c.serial, log.c.mistakes)
                .where(log.c.learner_id == learner, log.c.mistakes.is_not(None))
                .where(log.c.id.not_in(rows.undone_ids(learner)))
                .order_by(log.c.position.desc(), log.c.id.desc())
            )
            wanted, found = set(mistakes), {}
            with connection.execute(query) as newest_first:
                for serial, shown in newest_first:
                    for mistake in wanted.intersection(shown.split()):
                        found[mistake] = serial
                        wanted.remove(mistake)
                    if not wanted:
                        break
            texts = [connection.scalar(select(log.c.entry).where(log.c.serial == serial)) for serial in found.values()]
        return dict(zip(found, effective_answers(rows.decoded(self.database, map(str, texts))), strict=True))

    def check_writable(self) -> None:
        """Fail now, not after the learner has worked out an answer."""
        with self.database.transaction(write=True) as connection:
            learner = rows.lock_learner(connection, self.learner)
            # A real change, because SQLite opens its journal only for one.
            connection.execute(learners.update().where(learners.c.id == learner).values(name=""))
            connection.execute(learners.update().where(learners.c.id == learner).values(name=self.learner))

    def append(self, entry: Entry) -> LearnerState:
        """Commit the entry and return the state after it. An entry that is already there changes nothing."""
        with self.database.transaction(write=True) as connection:
            learner = rows.lock_learner(connection, self.learner)
            own = log.c.learner_id == learner
            if connection.scalar(select(log.c.serial).where(own, log.c.id == entry.id)) is None:
                previous = connection.scalar(select(func.max(log.c.position)).where(own)) or 0
                row = rows.row_of(entry, max(rows.position_at(entry.time), previous + 1))
                connection.execute(log.insert(), row | {"learner_id": learner})
            if state := self._from_cache(connection, learner):
                self._cache(connection, learner, state)
        return state or self.state()

    def _from_cache(self, connection: Connection, learner: int) -> LearnerState | None:
        """The newest cached state that no later undo reaches into, brought up to date.

        Later serials always come later in the log here, because adding entries out of order empties the cache.
        """
        own = (states.c.learner_id == learner) & (states.c.rules == self._rules)
        for serial in sorted(connection.scalars(select(states.c.last_serial).where(own)), reverse=True):
            later = select(log.c.entry).where(log.c.learner_id == learner, log.c.serial > serial).order_by(log.c.serial)
            tail = rows.decoded(self.database, connection.scalars(later).all())
            if {entry.answer for entry in tail if isinstance(entry, Undo)} <= {entry.id for entry in tail}:
                text = connection.scalar(select(states.c.state).where(own, states.c.last_serial == serial))
                with suppress(DecodeError):
                    return self._fold(json.decode(text or "", type=LearnerState), tail)
        return None

    def _fold(self, state: LearnerState, entries: Iterable[Entry]) -> LearnerState:
        for entry in effective_entries(entries):
            advance(state, entry, self._renamed)
        return state

    def _cache(self, connection: Connection, learner: int, state: LearnerState) -> None:
        serial, own = rows.last_serial(connection, learner), states.c.learner_id == learner
        connection.execute(states.delete().where(own, states.c.rules == self._rules, states.c.last_serial == serial))
        text = json.encode(state).decode()
        connection.execute(
            states.insert().values(learner_id=learner, rules=self._rules, last_serial=serial, state=text)
        )
        # Each bank has its own states, so a learner who switches banks does not pay for a rebuild.
        for group in (own & (states.c.rules == self._rules), own & (states.c.rules != self._rules)):
            serials = sorted(connection.scalars(select(states.c.last_serial).where(group)), reverse=True)
            if len(serials) > KEPT_STATES:
                connection.execute(states.delete().where(group, states.c.last_serial < serials[KEPT_STATES - 1]))
