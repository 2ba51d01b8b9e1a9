"""What server processes share, so that none holds state of its own: open sittings and the key that signs cookies."""

from secrets import token_hex

from sqlalchemy import bindparam, func, select

from quizgen.store import rows
from quizgen.store.database import Database
from quizgen.store.names import learner_name
from quizgen.store.tables import learners, secrets, sittings

KEPT_SITTINGS = 10
"""For each learner. Pruning one loses its place, and none of its answers."""

_by_name = select(sittings.c.progress).join(learners).where(learners.c.name == bindparam("name"))
_LOAD = _by_name.where(sittings.c.id == bindparam("sitting"))
_LATEST = _by_name.order_by(sittings.c.turn.desc()).limit(1)
_own = sittings.c.learner_id == bindparam("learner")
_next_turn = select(func.coalesce(func.max(sittings.c.turn), 0) + 1).where(_own).correlate(None).scalar_subquery()
_UPDATE = sittings.update().where(_own, sittings.c.id == bindparam("sitting")).values(turn=_next_turn)
_INSERT = sittings.insert().values(learner_id=bindparam("learner"), id=bindparam("sitting"), turn=_next_turn)
_kept = select(sittings.c.id).where(_own).order_by(sittings.c.turn.desc()).limit(KEPT_SITTINGS).correlate(None)
_PRUNE = sittings.delete().where(_own, sittings.c.id.not_in(_kept))


def load_sitting(database: Database, name: str | None, sitting_id: str) -> str | None:
    """The text of a saved sitting. None if this learner has no such sitting, even when another has."""
    if not sitting_id.isprintable():
        return None
    row = database.first(_LOAD, {"name": learner_name(name), "sitting": sitting_id})
    return row.progress if row else None


def latest_sitting(database: Database, name: str | None) -> str | None:
    """The text of the sitting that this learner saved last."""
    row = database.first(_LATEST, {"name": learner_name(name)})
    return row.progress if row else None


def save_sitting(database: Database, name: str | None, sitting_id: str, text: str) -> None:
    with database.transaction(write=True) as connection:
        learner = rows.lock_learner(connection, learner_name(name))
        values = {"learner": learner, "sitting": sitting_id, "progress": text}
        if not connection.execute(_UPDATE, values).rowcount:
            connection.execute(_INSERT, values)
            connection.execute(_PRUNE, {"learner": learner})


def server_secret(database: Database) -> bytes:
    """The key that signs cookies. The first process makes it, and the rest read it."""
    query = select(secrets.c.value).where(secrets.c.name == "server")
    database.make_private()
    with database.transaction(write=True) as connection:
        rows.insert_if_absent(connection, secrets, name="server", value=token_hex(32))
        return bytes.fromhex(connection.execute(query).scalar_one())
