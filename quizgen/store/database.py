"""Opening a database, creating or upgrading its schema, and saying plainly what is wrong with it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from sqlalchemy import (
    URL,
    Column,
    Connection,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    create_engine,
    event,
    inspect,
    make_url,
    select,
)
from sqlalchemy.exc import ArgumentError, DBAPIError

from quizgen.model.errors import UserError
from quizgen.store import migrations, tables
from quizgen.store.backup import back_up

LOCK_WAIT_SECONDS = 30
ELSEWHERE = "choose another database with --db or QUIZGEN_DB"
_DAMAGED = f"is damaged or is not a quizgen database. It has been left as it is. Restore a backup, or {ELSEWHERE}."
_SQLITE_PROBLEMS = {
    "NOTADB": _DAMAGED,
    "CORRUPT": _DAMAGED,
    "READONLY": f"is read-only, so nothing was saved. Make it and its folder writable, or {ELSEWHERE}.",
    "CANTOPEN": f"cannot be opened. Check that it is a file in a folder that you can write to, or {ELSEWHERE}.",
    "FULL": "is on a full disk, so nothing was saved. Free some space and try again.",
    "IOERR": "could not be read or written, so nothing was saved. Check that its disk has space and try again.",
    "BUSY": "is locked by another program, so nothing was saved. Close that program and try again.",
}

# Alembic's own table, declared here so that a new or current database never imports Alembic.
_version = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32)),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


class Database:
    """Safe to use, and to create, from several processes at once."""

    def __init__(self, location: str | None = None) -> None:
        """`location` is a file path or a SQLAlchemy URL. The default is a file in the user's data folder."""
        try:
            url = _url_of(location)
            sqlite = url.get_backend_name() == "sqlite"
            self._engine = create_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS} if sqlite else {})
        except (ArgumentError, ValueError):
            # The address may hold a password, so it is not repeated.
            raise UserError(
                "The database address cannot be read. Give a file path, or a URL such as sqlite:///history.db."
            ) from None
        except ImportError as error:
            raise UserError(f"That database needs the driver '{error.name}'. Install it, or {ELSEWHERE}.") from None
        self.name = str(url.database) if sqlite else url.set(query={}).render_as_string()
        self._sqlite = sqlite
        if sqlite:
            event.listen(self._engine, "connect", _configure_sqlite)
            event.listen(self._engine, "begin", _begin_sqlite)
        self._prepare_schema()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """Committed on leaving the block. Any failure of the database becomes a `UserError`."""
        try:
            with self._engine.connect().execution_options(write=write) as connection, connection.begin():
                yield connection
        except DBAPIError as error:
            code = getattr(error.orig, "sqlite_errorname", "_").split("_")[1]
            cause = str(error.orig).partition("\n")[0]
            problem = _SQLITE_PROBLEMS.get(code, f"cannot be used ({cause}). Put that right, or {ELSEWHERE}.")
            raise UserError(f"The database {self.name} {problem}") from error

    def damaged(self) -> UserError:
        return UserError(f"The database {self.name} {_DAMAGED}")

    def file(self) -> Path | None:
        """Where SQLite keeps it, whatever form the address took."""
        with self.transaction() as connection:
            return self._file(connection)

    def close(self) -> None:
        self._engine.dispose()

    def _prepare_schema(self) -> None:
        latest = migrations.REVISIONS[-1]
        with self.transaction() as connection:
            if self._revision(connection) == latest:
                return
        with self.transaction(write=True) as connection:
            # Another process may have done the work while this one waited for the lock.
            revision = self._revision(connection)
            if revision is None:
                tables.metadata.create_all(connection, checkfirst=False)
                _version.create(connection)
                connection.execute(_version.insert().values(version_num=latest))
            elif revision != latest:
                self._back_up(connection, revision)
                migrations.upgrade(connection)

    def _back_up(self, connection: Connection, revision: str) -> None:
        if file := self._file(connection):
            back_up(file, revision)
        elif os.environ.get("QUIZGEN_BACKED_UP") != revision:
            raise UserError(
                f"The database {self.name} needs upgrading, and quizgen can back up only SQLite files. "
                f"Back it up yourself, then run this command once with QUIZGEN_BACKED_UP={revision}."
            )

    def _file(self, connection: Connection) -> Path | None:
        name = connection.exec_driver_sql("PRAGMA database_list").all()[0].file if self._sqlite else None
        return Path(name) if name else None

    def _revision(self, connection: Connection) -> str | None:
        """None for an empty database. Refuses one that this release must not write to."""
        names = set(inspect(connection).get_table_names())
        if not names:
            return None
        revision: str | None = connection.scalar(select(_version)) if _version.name in names else None
        if revision is None or tables.learners.name not in names:
            raise self.damaged()
        if revision not in migrations.REVISIONS:
            raise UserError(
                f"The database {self.name} was written by a newer release of quizgen and has been left as it is. "
                f"Upgrade quizgen, or {ELSEWHERE}."
            )
        return revision


def _url_of(location: str | None) -> URL:
    if location and "://" in location:
        return make_url(location)
    path = Path(location) if location else user_data_path("quizgen", appauthor=False) / "quizgen.db"
    try:
        path = path.expanduser().absolute()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError) as error:
        raise UserError(
            f"The folder for the database {path} cannot be made ({getattr(error, 'strerror', error)}). "
            f"Put that right, or {ELSEWHERE}."
        ) from None
    return URL.create("sqlite", database=str(path))


def _configure_sqlite(driver_connection: Any, _record: object) -> None:
    # Left to itself, the driver begins a transaction neither for reads nor for changes of schema.
    driver_connection.isolation_level = None
    driver_connection.execute("PRAGMA foreign_keys = ON")
    # Below EXTRA, a power cut just after a commit can bring the journal back and undo it.
    driver_connection.execute("PRAGMA synchronous = EXTRA")


def _begin_sqlite(connection: Connection) -> None:
    # A reader that turns writer fails at once if another is writing. Taking the lock first makes it wait instead.
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options()["write"] else "BEGIN")
