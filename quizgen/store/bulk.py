"""Many learners' entries at once. Each addition is all or nothing, and repeating it changes nothing."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from datetime import UTC, datetime
from hashlib import blake2b
from itertools import chain, count
from typing import Any
from uuid import uuid4

from msgspec import json, structs
from sqlalchemy import Connection, exists, func, select

from quizgen.learning.days import local_now, study_day
from quizgen.learning.log import AnswerEntry, Entry, Reminder, Undo, effective_answers, withdrawal
from quizgen.learning.papers import same_paper
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.store import rows
from quizgen.store.database import Database
from quizgen.store.names import learner_name, name_order, position_at
from quizgen.store.tables import learners, log, states

Rows = Sequence[Mapping[str, Any]]
"""Entries as `rows.row_of` gives them."""
_BATCH = 500


class Conflict(UserError):
    """Two different entries of one learner have the same id."""

    def __init__(self, learner: str, entry_id: str) -> None:
        super().__init__(
            Message("The learner '{name}' already has a different entry with the id '{id}'.", name=learner, id=entry_id)
        )
        self.learner, self.entry_id = learner, entry_id


class OtherPaper(UserError):
    """A learner would have two students' papers in one exam."""

    def __init__(self, learner: str) -> None:
        super().__init__(
            Message(
                "The learner '{name}' already has the answers of another student's paper in this exam.", name=learner
            )
        )


def learner_names(database: Database) -> list[str]:
    """The learners who have any history, in alphabetical order."""
    with database.transaction() as connection:
        query = select(learners.c.name).where(exists().where(log.c.learner_id == learners.c.id))
        return sorted(connection.scalars(query), key=name_order)


def stored_entries(database: Database, name: str) -> Iterator[tuple[int, str]]:
    """The position and the JSON of each entry, in order."""
    with database.transaction() as connection:
        if (learner := rows.find_learner(connection, name)) is None:
            return
        serial = rows.last_serial(connection, learner)
    for page in rows.pages(database, learner, serial):
        yield from ((row.position, row.entry) for row in page)


def add_rows(
    database: Database, additions: Mapping[str, Rows], exams: Set[str] = frozenset(), replace: bool = False
) -> dict[str, int]:
    """Adds entries to each learner's log, and returns how many were new.

    In each of the sittings `exams` a learner has one paper, of which only the latest grading counts.
    Another student's paper is refused, unless it is to `replace` the one that is there.
    """
    added = {}
    with database.transaction(write=True) as connection:
        for name in sorted(additions):
            learner, new = rows.lock_learner(connection, learner_name(name)), additions[name]
            sittings = sorted(exams & {row["sitting"] or row["undoes"] for row in new})
            before = {sitting: _counting(database, connection, learner, sitting) for sitting in sittings}
            # A history brings its own reminders, and two machines that merge must end with the same log.
            only_papers = all(row["sitting"] in exams for row in new)
            for sitting in sittings:
                # An old export of the learner's own may hold a paper that has been withdrawn here since.
                withdrawn = set() if only_papers or replace else set(connection.scalars(rows.undone_ids(learner)))
                if others := _other_paper(database, before[sitting], new, withdrawn):
                    if not replace:
                        raise OtherPaper(name)
                    _add(database, connection, name, _rows_by_time(map(withdrawal, others)))
                    new = _revived(database, new, sitting, set(connection.scalars(rows.undone_ids(learner))))
            added[name] = _add(database, connection, name, new)
            for sitting in sittings:
                _withdraw_earlier_gradings(database, connection, name, sitting)
                if only_papers:
                    after = _counting(database, connection, learner, sitting)
                    _remind(database, connection, name, before[sitting], after)
    return added


def _other_paper(database: Database, counting: list[AnswerEntry], new: Rows, withdrawn: Set[str]) -> list[AnswerEntry]:
    """Those of the answers that count in an exam which are from another paper than the one that `new` brings."""
    if not counting:
        return []
    texts = [row["entry"] for row in new if row["sitting"] == counting[0].sitting]
    answers = effective_answers(rows.decoded(database, texts))
    undone = {row["undoes"] for row in new}
    arriving = [answer for answer in answers if answer.id not in undone and answer.id not in withdrawn]
    # A history that once had the learner's paper, and has taken it back, is their own after a regrade.
    taken_back = [answer for answer in answers if answer.id in undone]
    if any(same_paper(counting[0], answer) for answer in taken_back):
        return []
    return [old for old in counting if not all(same_paper(old, answer) for answer in arriving)]


def _revived(database: Database, new: Rows, sitting: str, spent: Set[str]) -> Rows:
    """The rows, with fresh ids for the exam's answers that count in them but were withdrawn here."""
    returning = spent - {row["undoes"] for row in new}
    revived = []
    for row in new:
        if row["sitting"] == sitting and row["id"] in returning:
            (answer,) = rows.decoded(database, [row["entry"]])
            row = rows.row_of(structs.replace(answer, id=_unspent(answer.id, spent)), row["position"])
        revived.append(row)
    return revived


def _remind(
    database: Database, connection: Connection, name: str, before: list[AnswerEntry], after: list[AnswerEntry]
) -> None:
    """Logs a reminder of newly recorded misses, if the learner has practised since the exam.

    An exam's answers go in at its date, so that practice would otherwise count as having mended them.
    """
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
    """Undoes an exam's answers that a later grading has replaced or retracted."""
    learner = rows.lock_learner(connection, learner_name(name))
    counting = _counting(database, connection, learner, sitting)
    latest = max((answer.graded for answer in counting if answer.graded), default=None)
    outdated = {old.id: old for old in counting if old.graded != latest}
    retractions = select(log.c.entry).where(log.c.learner_id == learner, log.c.undoes == sitting)
    for undo in rows.decoded(database, connection.scalars(retractions).all()):
        if isinstance(undo, Undo) and latest and latest < undo.time:
            outdated |= {old.id: old for old in counting if same_paper(old, undo)}
    _add(database, connection, name, _rows_by_time(map(withdrawal, outdated.values())))


def _counting(database: Database, connection: Connection, learner: int, sitting: str) -> list[AnswerEntry]:
    """The learner's answers in a sitting that have not been undone."""
    query = select(log.c.entry).where(
        log.c.learner_id == learner, log.c.sitting == sitting, log.c.id.not_in(rows.undone_ids(learner))
    )
    return effective_answers(rows.decoded(database, connection.scalars(query).all()))


def replace_sitting(
    database: Database,
    sitting: str,
    time: datetime,
    answers: Mapping[str, Iterable[AnswerEntry]],
    in_scope: Callable[[str], bool],
    regraded: bool = True,
) -> tuple[int, int]:
    """Makes these the only answers of an exam that count, as when it is graded again.

    A learner who is not given loses theirs only if they are `in_scope` and their answers have the exam's `time`.
    Two printings with one seed share a sitting, and differ in their time.
    The ids given need only tell one learner's answers apart; they give the order of answers with the same time.
    A paper whose answers differ only in when they were `graded` is left alone.
    Unless `regraded`, so is one that differs only in scores and traps, which earlier releases logged otherwise.
    Returns how many answers were added and how many undone.
    """
    wanted: dict[str, list[Iterable[AnswerEntry]]] = {}
    for name, own in answers.items():
        wanted.setdefault(learner_name(name), []).append(own)
    added = undone = 0
    database.make_private()
    with database.transaction(write=True) as connection:
        of_this_exam = (log.c.sitting == sitting) & (log.c.position == position_at(time))
        sat = connection.scalars(select(learners.c.name).join(log).where(of_this_exam).distinct())
        for name in sorted({*wanted, *filter(in_scope, sat)}):
            learner = rows.lock_learner(connection, name)
            spent = set(connection.scalars(rows.undone_ids(learner)))
            current = {
                _unspent(stem, spent): answer for stem, answer in _by_content(sitting, chain(*wanted.get(name, ())))
            }
            before = _counting(database, connection, learner, sitting)
            renamed = [structs.replace(answer, id=id) for id, answer in current.items()]
            if _ungraded(before, regraded) == _ungraded(renamed, regraded):
                continue
            undos = [withdrawal(old) for old in before if old.id not in current]
            undone += _add(database, connection, name, _rows_by_time(undos))
            added += _add(database, connection, name, _rows_by_time(renamed))
            _remind(database, connection, name, before, [answer for answer in current.values() if answer.graded])
    return added, undone


def _ungraded(answers: Iterable[AnswerEntry], in_full: bool) -> list[bytes]:
    if not in_full:
        answers = [structs.replace(answer, score=None, traps=()) for answer in answers]
    stripped = (structs.replace(answer, id=answer.id.rsplit(".", 2)[0], graded=None) for answer in answers)
    return sorted(json.encode(answer, order="sorted") for answer in stripped)


def _unspent(stem: str, spent: Set[str]) -> str:
    """The first id with this stem that has not been undone. An undo is for good, so a returning answer needs one."""
    return next(id for number in count(1) if (id := f"{stem}.{number}") not in spent)


def _by_content(sitting: str, answers: Iterable[AnswerEntry]) -> Iterator[tuple[str, AnswerEntry]]:
    """Each answer, put in the sitting, after the stem of an id that changes with its content."""
    for answer in answers:
        answer = structs.replace(answer, sitting=sitting)
        yield f"{answer.id}.{blake2b(json.encode(answer, order='sorted'), digest_size=10).hexdigest()}", answer


def _rows_by_time(entries: Iterable[Entry]) -> Rows:
    return [rows.row_of(entry, position_at(entry.time)) for entry in entries]


def _add(database: Database, connection: Connection, name: str, additions: Rows) -> int:
    """Inserts the rows that the learner lacks, and returns how many they were."""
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
