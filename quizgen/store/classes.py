"""Classes, the people who may sign in, and how often they have tried."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any

from msgspec import Struct, json, structs
from sqlalchemy import Connection, bindparam, exists, func, select
from sqlalchemy.exc import IntegrityError

from quizgen.model.errors import UserError
from quizgen.store.database import Database
from quizgen.store.names import name_order
from quizgen.store.tables import classes, learners, log, members, sign_ins

STUDENT, INSTRUCTOR, OWNER = "student", "instructor", "owner"
_names = json.Decoder(tuple[str, ...] | None).decode

# Every request needs these, so they are built once.
_ANY_CLASS = select(classes.c.name).limit(1)
_HOLDER = (
    select(classes, members).select_from(members.outerjoin(classes)).where(members.c.token_hash == bindparam("hash"))
)


class Class(Struct, frozen=True, kw_only=True):
    """Students who practise on one server, under one instructor."""

    name: str
    """As it was typed. Classes are told apart without regard to case."""
    url: str
    """Where its links lead."""
    lang: str
    topics: tuple[str, ...] | None = None
    """Those that are open. None opens all, including any added to the bank later."""
    units: tuple[str, ...] | None = None
    """Likewise. Students practise what is in both an open topic and an open unit."""


class Member(Struct, frozen=True, kw_only=True):
    """Someone who may sign in: a student, an instructor or the server's owner."""

    learner: str
    role: str
    class_name: str | None
    """None for the owner."""
    name: str = ""
    student_id: str = ""
    email: str = ""
    lang: str
    token_hash: str | None = None
    """None once the link is revoked."""
    id: int = 0


def all_classes(database: Database) -> list[Class]:
    with database.transaction() as connection:
        found = [_class(*row) for row in connection.execute(select(classes))]
    return sorted(found, key=lambda group: name_order(group.name))


def has_classes(database: Database) -> bool:
    return database.first(_ANY_CLASS) is not None


def members_of(database: Database, class_name: str | None, role: str = STUDENT) -> list[Member]:
    """The class's members in one role, in the roster's order."""
    query = select(members).where(members.c.class_name == class_name, members.c.role == role).order_by(members.c.id)
    with database.transaction() as connection:
        return [_member(row) for row in connection.execute(query)]


def holder_of(database: Database, token_hash: str) -> tuple[Member, Class | None] | None:
    """The member whose link has this token, and their class."""
    if (row := database.first(_HOLDER, {"hash": token_hash})) is None:
        return None
    member = _member(row[len(classes.c) :])
    return member, None if member.class_name is None else _class(*row[: len(classes.c)])


def save_members(database: Database, people: Sequence[Member], new_class: Class | None = None) -> None:
    """Adds those without an id, and gives the others their new token. All or nothing."""
    database.make_private()
    with database.transaction(write=True) as connection:
        try:
            if new_class:
                connection.execute(
                    classes.insert(),
                    structs.asdict(new_class) | _as_json(topics=new_class.topics, units=new_class.units),
                )
            for member in people:
                _save_member(connection, member)
        except IntegrityError:
            raise UserError("Another command has just changed this class, so nothing was saved. Try again.") from None


def _save_member(connection: Connection, member: Member) -> None:
    if member.id:
        connection.execute(members.update().where(members.c.id == member.id).values(token_hash=member.token_hash))
    else:
        values = structs.asdict(member)
        del values["id"]
        connection.execute(members.insert(), values)


def set_open(database: Database, class_name: str, **opened: Sequence[str] | None) -> None:
    """Sets the class's `topics`, its `units` or both."""
    with database.transaction(write=True) as connection:
        connection.execute(classes.update().where(classes.c.name == class_name).values(_as_json(**opened)))


def set_url(database: Database, class_name: str, url: str) -> None:
    with database.transaction(write=True) as connection:
        connection.execute(classes.update().where(classes.c.name == class_name).values(url=url))


def refuse_used_names(database: Database, people: Collection[Member]) -> None:
    """Refuses newcomers whose links would open a history that was here before them."""
    with database.transaction() as connection:
        query = select(learners.c.name).where(exists().where(log.c.learner_id == learners.c.id))
        for name in {member.learner for member in people}.intersection(connection.scalars(query)):
            raise UserError(
                "This database already has a learner called '{name}'. Give the class another name.", name=name
            )


def exam_days(database: Database, class_name: str, prefix: str) -> Mapping[tuple[str, date], int]:
    """For each learner and day, the answers that count from sittings whose names start with `prefix`."""
    undo = log.alias()
    query = (
        select(learners.c.name, log.c.day, func.count())
        .select_from(log.join(learners))
        .where(learners.c.name.in_(select(members.c.learner).where(members.c.class_name == class_name)))
        .where(log.c.serial.in_(select(undo.c.serial).where(undo.c.sitting.startswith(prefix))))
        .where(~exists().where(undo.c.learner_id == log.c.learner_id, undo.c.undoes == log.c.id))
        .group_by(learners.c.name, log.c.day)
    )
    with database.transaction() as connection:
        return {(name, day): count for name, day, count in connection.execute(query)}


def count_attempt(database: Database, source: str, second: int, limit: int, window: int) -> bool:
    """Counts an attempt to sign in, and says whether it is within the limit. One beyond it costs no write."""
    recent = select(func.count()).where(sign_ins.c.source == source, sign_ins.c.second > second - window)
    with database.transaction() as connection:
        if connection.execute(recent).scalar_one() >= limit:
            return False
    with database.transaction(write=True) as connection:
        connection.execute(sign_ins.delete().where(sign_ins.c.second <= second - window))
        connection.execute(sign_ins.insert().values(source=source, second=second))
        return connection.execute(recent).scalar_one() <= limit


def _as_json(**columns: Sequence[str] | None) -> dict[str, str]:
    return {column: json.encode(names).decode() for column, names in columns.items()}


def _class(name: str, url: str, lang: str, topics: str, units: str) -> Class:
    return Class(name=name, url=url, lang=lang, topics=_names(topics), units=_names(units))


def _member(row: Sequence[Any]) -> Member:
    return Member(**dict(zip(members.c.keys(), row, strict=True)))
