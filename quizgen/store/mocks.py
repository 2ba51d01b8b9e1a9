"""Mock exams. Each of a learner's has a number, and is kept for as long as the learner is."""

from datetime import datetime

from sqlalchemy import bindparam, func, select

from quizgen.store import rows
from quizgen.store.database import Database
from quizgen.store.names import position_at
from quizgen.store.tables import learners, mocks

MAX_NUMBER = 2**31 - 1

_named = learners.c.name == bindparam("name")
_LOAD = select(mocks.c.state).join(learners).where(_named, mocks.c.number == bindparam("number"))
_OPEN = select(mocks.c.number).join(learners).where(_named, mocks.c.deadline.is_not(None))
_OVERDUE = _OPEN.where(mocks.c.deadline <= bindparam("now"))


def open_mock(database: Database, name: str) -> int | None:
    """The number of the mock that is neither marked nor abandoned."""
    row = database.first(_OPEN, {"name": name})
    return row.number if row else None


def has_overdue_mock(database: Database, name: str, now: datetime) -> bool:
    return database.first(_OVERDUE, {"name": name, "now": position_at(now)}) is not None


def overdue_learners(database: Database, now: datetime) -> list[str]:
    with database.transaction() as connection:
        return list(connection.scalars(select(learners.c.name).join(mocks).where(mocks.c.deadline <= position_at(now))))


def load_mock(database: Database, name: str, number: int) -> str | None:
    row = database.first(_LOAD, {"name": name, "number": number}) if 0 < number <= MAX_NUMBER else None
    return row.state if row else None


def mock_scores(database: Database, name: str) -> list[tuple[int, str]]:
    """The number and the score of each marked mock, newest first."""
    query = select(mocks.c.number, mocks.c.score).join(learners).where(_named, mocks.c.score.is_not(None))
    with database.transaction() as connection:
        return [
            (number, score)
            for number, score in connection.execute(query.order_by(mocks.c.number.desc()), {"name": name})
        ]


def lock_mocks(database: Database, name: str) -> None:
    """Inside `one_commit`, makes whoever else would change this learner's mocks wait."""
    with database.transaction(write=True) as connection:
        rows.lock_learner(connection, name)


def add_mock(database: Database, name: str, deadline: datetime, state: str) -> int:
    with database.transaction(write=True) as connection:
        learner = rows.lock_learner(connection, name)
        last: int = connection.scalar(select(func.max(mocks.c.number)).where(mocks.c.learner_id == learner)) or 0
        row = {"learner_id": learner, "number": last + 1, "deadline": position_at(deadline), "state": state}
        connection.execute(mocks.insert(), row)
    return last + 1


def save_mock(database: Database, name: str, number: int, state: str) -> None:
    _update(database, name, number, state=state)


def close_mock(database: Database, name: str, number: int, state: str = "", score: str | None = None) -> None:
    """An abandoned mock has neither state nor score. Its row stays, so that an old page cannot answer the next."""
    _update(database, name, number, state=state, score=score, deadline=None)


def _update(database: Database, name: str, number: int, **values: str | None) -> None:
    with database.transaction(write=True) as connection:
        own = mocks.c.learner_id == rows.lock_learner(connection, name)
        connection.execute(mocks.update().where(own, mocks.c.number == number).values(values))
