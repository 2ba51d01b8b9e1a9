"""Learners and entries as rows: what one learner's history and the bulk operations share."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any

from msgspec import DecodeError, json
from sqlalchemy import Connection, Row, Select, Table, bindparam, func, or_, select

from quizgen.learning.log import AnswerEntry, Entry, Undo
from quizgen.store.database import Database
from quizgen.store.failures import damage
from quizgen.store.tables import learners, log

PAGE = 300
_decode = json.Decoder(Entry).decode

# Building a statement costs more than running it, so those that every answer needs are built once.
_FIND = select(learners.c.id).where(learners.c.name == bindparam("name"))
_LOCK = _FIND.with_for_update()
_LAST_SERIAL = select(func.max(log.c.serial)).where(log.c.learner_id == bindparam("learner"))


def find_learner(connection: Connection, name: str, lock: bool = False) -> int | None:
    learner: int | None = connection.scalar(_LOCK if lock else _FIND, {"name": name})
    return learner


def lock_learner(connection: Connection, name: str) -> int:
    """The learner's id, made if need be. Other writers for this learner wait until the transaction ends."""
    while (learner := find_learner(connection, name, lock=True)) is None:
        insert_if_absent(connection, learners, name=name)
    return learner


def insert_if_absent(connection: Connection, table: Table, **values: Any) -> None:
    """If another process is inserting the same key, this waits for it and leaves its row."""
    dialect = import_module(f"sqlalchemy.dialects.{connection.dialect.name}")
    connection.execute(dialect.insert(table).values(values).on_conflict_do_nothing())


def last_serial(connection: Connection, learner: int) -> int:
    return connection.scalar(_LAST_SERIAL, {"learner": learner}) or 0


def undone_ids(learner: int) -> Select[Any]:
    """A query for the ids that the learner's undos name."""
    # A range, unlike IS NOT NULL, is sure to use the index.
    return select(log.c.undoes).where(log.c.learner_id == learner, log.c.undoes > "")


def start_of_tail(connection: Connection, learner: int, most: int) -> int:
    """The serial just before the log's tail, which can be replayed on top of the state before it.

    The tail is at `most` that many of the last entries. They arrived in the log's order, and no earlier one undoes any.
    """
    own = select(log.c.serial, log.c.id, log.c.undoes).where(log.c.learner_id == learner).limit(most)
    by_arrival = connection.execute(own.order_by(log.c.serial.desc())).all()
    by_position = connection.execute(own.order_by(log.c.position.desc(), log.c.id.desc())).all()
    undone, start = set(connection.scalars(undone_ids(learner))), last_serial(connection, learner)
    for row, other in zip(by_arrival, by_position, strict=True):
        if row != other or row.id in undone:
            break
        undone.discard(row.undoes)
        start = row.serial - 1
    return start


def row_of(entry: Entry, position: int) -> dict[str, Any]:
    """The entry as a row of the log, with every column but the learner."""
    answer = entry if isinstance(entry, AnswerEntry) else None
    return {
        "id": entry.id,
        "position": position,
        "kind": entry.__struct_config__.tag,
        "day": entry.day,
        "sitting": answer.sitting if answer else None,
        "undoes": entry.answer if isinstance(entry, Undo) else None,
        "mistakes": " ".join(answer.mistakes) if answer and answer.explanations else None,
        "entry": json.encode(entry).decode(),
    }


def decoded(database: Database, texts: Iterable[str]) -> list[Entry]:
    try:
        return [_decode(text) for text in texts]
    except DecodeError:
        raise damage(database.name) from None


def pages(database: Database, learner: int, up_to_serial: int) -> Iterator[list[Row[Any]]]:
    """The log in order, as it stood at that serial. No lock is held between pages, so a drill never waits long."""
    query = first = (
        select(log.c.position, log.c.id, log.c.entry)
        # The sum keeps SQLite on the index that is already in order.
        .where(log.c.learner_id == learner, log.c.serial + 0 <= up_to_serial)
        .order_by(log.c.position, log.c.id)
        .limit(PAGE)
    )
    while True:
        with database.transaction() as connection:
            page: list[Row[Any]] = list(connection.execute(query))
        if not page:
            return
        yield page
        position, last_id = page[-1].position, page[-1].id
        query = first.where(log.c.position >= position, or_(log.c.position > position, log.c.id > last_id))
