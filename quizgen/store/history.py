"""One learner's log, and the cached states that keep start-up and undo independent of its length."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from hashlib import blake2b

from msgspec import DecodeError, json
from sqlalchemy import Connection, bindparam, func, select

from quizgen.learning.log import AnswerEntry, Entry, Undo, effective_answers, effective_entries
from quizgen.learning.state import RULES_VERSION, UNDO_DEPTH, LearnerState, advance
from quizgen.model.errors import UserError
from quizgen.store import rows
from quizgen.store.database import Database
from quizgen.store.names import learner_name, position_at
from quizgen.store.tables import learners, log, states

KEPT_STATES = 2 * UNDO_DEPTH + 1
"""Enough to undo that many answers in a row, since each undo is an entry too."""

_own_log = log.c.learner_id == bindparam("learner")
_own_states = states.c.learner_id == bindparam("learner")
_same_rules = states.c.rules == bindparam("rules")
_one_state = _own_states & _same_rules & (states.c.last_serial == bindparam("serial"))
_KNOWN_AND_LAST_POSITION = select(
    select(log.c.serial).where(_own_log, log.c.id == bindparam("id")).scalar_subquery(),
    select(func.max(log.c.position)).where(_own_log).scalar_subquery(),
)
_ADD_ENTRY = log.insert()
_LATER_ENTRIES = select(log.c.entry).where(_own_log, log.c.serial > bindparam("serial")).order_by(log.c.serial)
_NEWEST_STATE_BEFORE = (
    select(states.c.last_serial, states.c.state)
    .where(_own_states, _same_rules, states.c.last_serial < bindparam("serial"))
    .order_by(states.c.last_serial.desc())
    .limit(1)
)
_last_serial = select(func.max(log.c.serial)).where(log.c.learner_id == learners.c.id).scalar_subquery()
_CURRENT_STATE = (
    select(states.c.state)
    .join(learners)
    .where(learners.c.name == bindparam("name"), _same_rules, states.c.last_serial == _last_serial)
)
_CACHED = select(states.c.rules, states.c.last_serial).where(_own_states).order_by(states.c.last_serial.desc())
_ADD_STATE = states.insert()
_DROP_STATE = states.delete().where(_one_state)


class History:
    """A learner's log, and the state that follows from it."""

    def __init__(self, database: Database, learner: str | None = None, renamed: Mapping[str, str] = {}) -> None:
        """`renamed` maps the former names of skills to today's."""
        self.database = database
        self.learner = learner_name(learner)
        self._renamed = renamed
        self._rules = blake2b(json.encode((RULES_VERSION, renamed), order="sorted"), digest_size=16).hexdigest()

    def state(self) -> LearnerState:
        """The state after the last entry. It is a new object each time, which the caller may change."""
        if current := self.database.first(_CURRENT_STATE, {"name": self.learner, "rules": self._rules}):
            with suppress(DecodeError):
                return json.decode(current.state, type=LearnerState)
        with self.database.transaction() as connection:
            learner = rows.find_learner(connection, self.learner)
            if learner is None or not (serial := rows.last_serial(connection, learner)):
                return LearnerState()
            if state := self._from_cache(connection, learner, serial):
                return state
            texts = connection.scalars(rows.undone_ids(learner).with_only_columns(log.c.entry))
            undos = rows.decoded(self.database, texts.all())
            # An earlier state is kept too, or the next undo would replay the whole log again.
            before_tail = rows.start_of_tail(connection, learner, KEPT_STATES)
            texts = connection.scalars(_LATER_ENTRIES, {"learner": learner, "serial": before_tail})
            tail = rows.decoded(self.database, texts.all())
        earlier = LearnerState()
        for page in rows.pages(self.database, learner, before_tail):
            self._fold(earlier, undos + rows.decoded(self.database, (row.entry for row in page)))
        state = self._fold(deepcopy(earlier), undos + tail)
        # A database that is only being read need not be writable.
        with suppress(UserError), self.database.transaction(write=True) as connection:
            if rows.last_serial(connection, rows.lock_learner(connection, self.learner)) == serial:
                self._cache(connection, learner, before_tail, earlier)
                self._cache(connection, learner, serial, state)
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

    def examples(self, mistakes: Collection[str]) -> dict[str, AnswerEntry]:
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
        """Fails now if an answer could not be saved, and not after the learner has worked one out."""
        with self.database.transaction(write=True) as connection:
            learner = rows.lock_learner(connection, self.learner)
            # A real change, because SQLite opens its journal only for one.
            connection.execute(learners.update().where(learners.c.id == learner).values(name=""))
            connection.execute(learners.update().where(learners.c.id == learner).values(name=self.learner))

    def append(self, entry: Entry) -> LearnerState:
        """Commits the entry and returns the state after it. An entry that is already there changes nothing."""
        with self.database.transaction(write=True) as connection:
            learner = rows.lock_learner(connection, self.learner)
            known, previous = connection.execute(_KNOWN_AND_LAST_POSITION, {"learner": learner, "id": entry.id}).one()
            if known is None:
                row = rows.row_of(entry, max(position_at(entry.time), (previous or 0) + 1))
                connection.execute(_ADD_ENTRY, row | {"learner_id": learner})
            serial = rows.last_serial(connection, learner)
            if previous is None:
                # A first entry has no cached state before it.
                state: LearnerState | None = self._fold(LearnerState(), [entry])
            else:
                state = self._from_cache(connection, learner, serial)
            if state:
                self._cache(connection, learner, serial, state)
        return state or self.state()

    def _from_cache(self, connection: Connection, learner: int, last_serial: int) -> LearnerState | None:
        """The newest cached state that no later undo reaches into, brought up to date.

        Later serials always come later in the log here, because adding entries out of order empties the cache.
        """
        key = {"learner": learner, "rules": self._rules, "serial": last_serial + 1}
        while cached := connection.execute(_NEWEST_STATE_BEFORE, key).first():
            key["serial"] = cached.last_serial
            later = connection.scalars(_LATER_ENTRIES, key).all() if cached.last_serial < last_serial else []
            tail = rows.decoded(self.database, later)
            if {entry.answer for entry in tail if isinstance(entry, Undo)} <= {entry.id for entry in tail}:
                with suppress(DecodeError):
                    return self._fold(json.decode(cached.state, type=LearnerState), tail)
        return None

    def _fold(self, state: LearnerState, entries: Iterable[Entry]) -> LearnerState:
        for entry in effective_entries(entries):
            advance(state, entry, self._renamed)
        return state

    def _cache(self, connection: Connection, learner: int, serial: int, state: LearnerState) -> None:
        cached = connection.execute(_CACHED, {"learner": learner}).all()
        # Each bank has its own states, so a learner who switches banks does not pay for a rebuild.
        own = [(rules, last) for rules, last in cached if rules == self._rules]
        others = [(rules, last) for rules, last in cached if rules != self._rules]
        stale = {*own[KEPT_STATES - 1 :], *others[KEPT_STATES:], *(key for key in own if key[1] == serial)}
        if stale:
            connection.execute(
                _DROP_STATE, [{"learner": learner, "rules": rules, "serial": last} for rules, last in stale]
            )
        text = json.encode(state).decode()
        connection.execute(
            _ADD_STATE, {"learner_id": learner, "rules": self._rules, "last_serial": serial, "state": text}
        )
