"""Many learners' entries at once. Each addition is all or nothing, and repeating it changes nothing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from datetime import UTC
from hashlib import blake2b
from itertools import chain, count
from typing import Any
from uuid import uuid4

from msgspec import json, structs
from sqlalchemy import Connection, exists, func, select

from quizgen.learning.days import local_now, study_day
from quizgen.learning.log import Answer, Entry, Reminder, Undo, effective_answers, withdrawal
from quizgen.learning.papers import same_paper
from quizgen.model.errors import UserError
from quizgen.store import rows
from quizgen.store.database import Database
from quizgen.store.names import learner_name, position_at
from quizgen.store.tables import learners, log, states

Rows = Sequence[Mapping[str, Any]]
"""From `rows.row_of`."""
_BATCH = 500


class Conflict(UserError):
    def __init__(self, learner: str, entry_id: str) -> None:
        super().__init__(f"The learner '{learner}' already has a different entry with the id '{entry_id}'.")
        self.learner, self.entry_id = learner, entry_id


class OtherPaper(UserError):
    def __init__(self, learner: str) -> None:
        super().__init__(f"The learner '{learner}' already has the answers of another student's paper in this exam.")


def learner_names(database: Database) -> list[str]:
    """Those who have any history."""
    with database.transaction() as connection:
        query = select(learners.c.name).where(exists().where(log.c.learner_id == learners.c.id))
        return sorted(connection.scalars(query))


def stored_entries(database: Database, name: str) -> Iterator[tuple[int, str]]:
    """The position and the JSON of each entry, in order."""
    with database.transaction() as connection:
        if (learner := rows.find_learner(connection, name)) is None:
            return
        serial = rows.last_serial(connection, learner)
    for page in rows.pages(database, learner, serial):
        yield from ((row.position, row.entry) for row in page)


def add_rows(database: Database, additions: Mapping[str, Rows], exams: Set[str] = frozenset()) -> dict[str, int]:
    """`exams` are sittings of which only the latest grading may count, in whatever order the gradings arrive."""
    added = {}
    with database.transaction(write=True) as connection:
        for name in sorted(additions):
            added[name] = _add(database, connection, name, additions[name])
            for sitting in sorted(exams & {row["sitting"] or row["undoes"] for row in additions[name]}):
                _withdraw_earlier_gradings(database, connection, name, sitting)
    return added


def add_papers(database: Database, answers: Mapping[str, Sequence[Answer]], replace: bool = False) -> dict[str, int]:
    """Exams' answers, as handed to each student. A learner has one paper in an exam, unless this is to `replace` it."""
    added = dict.fromkeys(answers, 0)
    with database.transaction(write=True) as connection:
        for name in sorted(answers):
            learner = rows.lock_learner(connection, learner_name(name))
            for sitting in sorted({answer.sitting for answer in answers[name]}):
                new = [answer for answer in answers[name] if answer.sitting == sitting]
                before = _counting(database, connection, learner, sitting)
                if replace and (others := [old for old in before if not any(same_paper(old, one) for one in new)]):
                    _add(database, connection, name, _rows_by_time(map(withdrawal, others)))
                    spent = set(connection.scalars(rows.undone_ids(learner)))
                    new = [structs.replace(one, id=_unspent(one.id, spent)) if one.id in spent else one for one in new]
                elif before and not all(any(same_paper(old, answer) for old in before) for answer in new):
                    raise OtherPaper(name)
                added[name] += _add(database, connection, name, _rows_by_time(new))
                _withdraw_earlier_gradings(database, connection, name, sitting)
                _remind(database, connection, name, before, _counting(database, connection, learner, sitting))
    return added


def _remind(database: Database, connection: Connection, name: str, before: list[Answer], after: list[Answer]) -> None:
    """An exam's answers go in at its date. Practice since then must not pass for practice of what is news today."""
    known = {answer.question.template for answer in before if not answer.correct}
    if not (news := [answer for answer in after if not answer.correct and answer.question.template not in known]):
        return
    learner = rows.lock_learner(connection, learner_name(name))
    last = connection.scalar(select(func.max(log.c.position)).where(log.c.learner_id == learner)) or 0
    if last > position_at(news[0].time):
        now, templates = local_now(), tuple(sorted({answer.question.template for answer in news}))
        entry = Reminder(
            id=uuid4().hex, time=now.astimezone(UTC), day=study_day(now), sitting=news[0].sitting, templates=templates
        )
        _add(database, connection, name, [rows.row_of(entry, last + 1)])


def _withdraw_earlier_gradings(database: Database, connection: Connection, name: str, sitting: str) -> None:
    learner = rows.lock_learner(connection, learner_name(name))
    counting = _counting(database, connection, learner, sitting)
    latest = max((answer.graded for answer in counting if answer.graded), default=None)
    outdated = {old.id: old for old in counting if old.graded != latest}
    retractions = select(log.c.entry).where(log.c.learner_id == learner, log.c.undoes == sitting)
    for undo in rows.decoded(database, connection.scalars(retractions).all()):
        if isinstance(undo, Undo) and latest and latest < undo.time:
            outdated |= {old.id: old for old in counting if same_paper(old, undo)}
    _add(database, connection, name, _rows_by_time(map(withdrawal, outdated.values())))


def _counting(database: Database, connection: Connection, learner: int, sitting: str) -> list[Answer]:
    query = select(log.c.entry).where(
        log.c.learner_id == learner, log.c.sitting == sitting, log.c.id.not_in(rows.undone_ids(learner))
    )
    return effective_answers(rows.decoded(database, connection.scalars(query).all()))


def replace_sitting(database: Database, sitting: str, answers: Mapping[str, Iterable[Answer]]) -> tuple[int, int]:
    """Makes these the only answers of a sitting that count, over all learners, as when an exam is graded again.

    The ids given need only tell one learner's answers apart; they give the order of answers with the same time.
    Give them the exam's time. A paper whose answers differ only in when they were `graded` is left alone.
    Returns how many answers were added and how many undone.
    """
    wanted: dict[str, list[Iterable[Answer]]] = {}
    for name, own in answers.items():
        wanted.setdefault(learner_name(name), []).append(own)
    added = undone = 0
    with database.transaction(write=True) as connection:
        sat = connection.scalars(select(learners.c.name).join(log).where(log.c.sitting == sitting).distinct())
        for name in sorted({*wanted, *sat}):
            learner = rows.lock_learner(connection, name)
            spent = set(connection.scalars(rows.undone_ids(learner)))
            current = {
                _unspent(stem, spent): answer for stem, answer in _by_content(sitting, chain(*wanted.get(name, ())))
            }
            before = _counting(database, connection, learner, sitting)
            renamed = [structs.replace(answer, id=id) for id, answer in current.items()]
            if _ungraded(before) == _ungraded(renamed):
                continue
            undos = [withdrawal(old) for old in before if old.id not in current]
            undone += _add(database, connection, name, _rows_by_time(undos))
            added += _add(database, connection, name, _rows_by_time(renamed))
            _remind(database, connection, name, before, [answer for answer in current.values() if answer.graded])
    return added, undone


def _ungraded(answers: Iterable[Answer]) -> list[bytes]:
    stripped = (structs.replace(answer, id=answer.id.rsplit(".", 2)[0], graded=None) for answer in answers)
    return sorted(json.encode(answer, order="sorted") for answer in stripped)


def _unspent(stem: str, spent: Set[str]) -> str:
    """An undo is for good, so an answer that comes back after one needs another id."""
    return next(id for number in count(1) if (id := f"{stem}.{number}") not in spent)


def _by_content(sitting: str, answers: Iterable[Answer]) -> Iterator[tuple[str, Answer]]:
    for answer in answers:
        answer = structs.replace(answer, sitting=sitting)
        yield f"{answer.id}.{blake2b(json.encode(answer, order='sorted'), digest_size=10).hexdigest()}", answer


def _rows_by_time(entries: Iterable[Entry]) -> Rows:
    return [rows.row_of(entry, position_at(entry.time)) for entry in entries]


def _add(database: Database, connection: Connection, name: str, additions: Rows) -> int:
    learner, added = rows.lock_learner(connection, learner_name(name)), 0
    for start in range(0, len(additions), _BATCH):
        batch, new = additions[start : start + _BATCH], []
        query = select(log.c.id, log.c.entry).where(
            log.c.learner_id == learner, log.c.id.in_([row["id"] for row in batch])
        )
        known: dict[str, str] = {row.id: row.entry for row in connection.execute(query)}
        for row in batch:
            if (text := known.get(row["id"])) is None:
                known[row["id"]] = row["entry"]
                new.append({**row, "learner_id": learner})
            elif text != row["entry"] and rows.decoded(database, [text]) != rows.decoded(database, [row["entry"]]):
                raise Conflict(name, row["id"])
        if new:
            connection.execute(log.insert(), new)
            added += len(new)
    if added:
        connection.execute(states.delete().where(states.c.learner_id == learner))
    return added
