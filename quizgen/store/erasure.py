"""Erasing people from a database and from the backups that quizgen made of it."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import closing

from sqlalchemy import Connection, exists, inspect, select

from quizgen.learning.papers import EXAM_SITTING
from quizgen.store import rows
from quizgen.store.classes import STUDENT, Member
from quizgen.store.database import Database
from quizgen.store.names import DEFAULT_LEARNER, RESERVED_PREFIX
from quizgen.store.tables import classes, learners, log, members, metadata, sign_ins, states


def erase(database: Database, people: Collection[Member], class_name: str | None = None) -> None:
    """Removes the people with everything kept about them, and the class too if one is named."""
    # Backups first, so that an interrupted erasure can be repeated.
    for path in database.backups():
        with closing(Database(str(path), upgrade=False)) as backup:
            _erase(backup, people, class_name)
    _erase(database, people, class_name)


def _erase(database: Database, people: Collection[Member], class_name: str | None) -> None:
    with database.transaction(write=True) as connection:
        names = {member.learner for member in people} | _erase_classless_exams(connection, people)
        if class_name:
            # A backup may hold people who have left the class since.
            names.update(connection.scalars(select(members.c.learner).where(members.c.class_name == class_name)))
        for name in sorted(names):
            connection.execute(members.delete().where(members.c.learner == name))
            _erase_learner(connection, name)
        # Attempts are kept under hashes, and matter for only a minute.
        connection.execute(sign_ins.delete())
        if class_name:
            connection.execute(classes.delete().where(classes.c.name == class_name))
    database.compact()


def _erase_learner(connection: Connection, name: str) -> None:
    learner = rows.find_learner(connection, name, lock=True)
    # A backup has the tables of its own release.
    present = inspect(connection).get_table_names()
    for table in reversed(metadata.sorted_tables):
        if "learner_id" in table.c and table.name in present:
            connection.execute(table.delete().where(table.c.learner_id == learner))
    connection.execute(learners.delete().where(learners.c.id == learner))


def _erase_classless_exams(connection: Connection, people: Collection[Member]) -> set[str]:
    """Erases exams recorded outside any class under these students' ids or names. Returns the learners left empty."""
    students = [member for member in people if member.role == STUDENT]
    spellings = {_spelling(text) for each in students for text in (each.student_id, each.name, each.email) if text}
    outsiders = select(learners.c.id, learners.c.name).where(
        learners.c.name.not_in(select(members.c.learner)), learners.c.name != DEFAULT_LEARNER
    )
    of_exams = (
        log.c.sitting.startswith(EXAM_SITTING) | log.c.undoes.startswith(EXAM_SITTING) | (log.c.kind == "reminder")
    )
    emptied = set()
    for learner, name in connection.execute(outsiders).all():
        if _spelling(name.removeprefix(RESERVED_PREFIX)) in spellings:
            connection.execute(log.delete().where(log.c.learner_id == learner, of_exams))
            connection.execute(states.delete().where(states.c.learner_id == learner))
            if not connection.scalar(select(exists().where(log.c.learner_id == learner))):
                emptied.add(name)
    return emptied


def _spelling(id_or_name: str) -> tuple[str, ...]:
    """The same for `0429` and `429`, and for `Haddad, Sara` and `Sara Haddad`."""
    words = re.split(r"[\s,]+", unicodedata.normalize("NFC", id_or_name.casefold()).strip(" ."))
    return tuple(sorted(word.lstrip("0") for word in words))
