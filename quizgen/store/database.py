"""An open database: its transactions, and the creation or upgrade of its schema."""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from threading import RLock, local
from typing import Any

from sqlalchemy import Column, Connection, Executable, MetaData, Row, String, Table, func, inspect, select
from sqlalchemy.exc import DBAPIError

from quizgen.model.errors import UserError
from quizgen.store import migrations, tables
from quizgen.store.backup import back_up, backups_of
from quizgen.store.engines import begin, engine_for
from quizgen.store.failures import ELSEWHERE, damage, failure
from quizgen.store.turns import ProcessLock

_SCHEMA_LOCK = int.from_bytes(b"quizgen")

# Alembic's own table, declared here so that a new or current database never imports Alembic.
_version = Table(
    "alembic_version",
    MetaData(naming_convention={"pk": "%(table_name)s_pkc"}),
    Column("version_num", String(32), primary_key=True),
)


class Database:
    """A SQLite file or a PostgreSQL database. Several threads and processes may use it, or create it, at once."""

    def __init__(self, location: str | None = None, *, upgrade: bool = True) -> None:
        """`location` is a file path or a SQLAlchemy URL. The default is a file in the user's data folder.

        A backup is opened without an `upgrade`, so that it keeps its own schema.
        """
        self._engine = engine_for(location)
        url = self._engine.url
        self._sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database) if self._sqlite else url.set(drivername="postgresql", query={}).render_as_string()
        # SQLite waits for a lock by sleeping ever longer, so a busy server's threads queue here instead.
        self._turn: AbstractContextManager[object] = RLock() if self._sqlite else nullcontext()
        self._thread = local()
        self._autocommit = (
            self._engine if self._sqlite else self._engine.execution_options(isolation_level="AUTOCOMMIT")
        )
        try:
            self._file = self._sqlite_file()
            if upgrade:
                self._prepare_schema()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """Committed on leaving the block. Any failure of the database becomes a `UserError`."""
        if shared := getattr(self._thread, "shared", None):
            # Its failure is reported where `one_commit` ends, so that nothing can catch it and carry on.
            yield shared
            return
        try:
            with self._turn, self._engine.connect() as connection:
                begin(connection, write)
                yield connection
                try:
                    connection.commit()
                except DBAPIError:
                    # It would go back to the pool with its transaction open, and SQLite's lock with it.
                    connection.invalidate()
                    raise
        except DBAPIError as error:
            raise failure(self.name, error) from error

    def first(self, query: Executable, values: Mapping[str, object] = {}) -> Row[Any] | None:
        """The query's first row. One statement sees one moment by itself, so it needs no transaction."""
        if shared := getattr(self._thread, "shared", None):
            row: Row[Any] | None = shared.execute(query, values).first()
            return row
        try:
            with self._turn, self._autocommit.connect() as connection:
                return connection.execute(query, values).first()
        except DBAPIError as error:
            raise failure(self.name, error) from error

    @contextmanager
    def one_commit(self) -> Iterator[None]:
        """This thread's transactions inside the block become one, which is committed only when the block ends."""
        outer = getattr(self._thread, "shared", None)
        with self.transaction(write=True) as self._thread.shared:
            try:
                yield
            finally:
                self._thread.shared = outer

    def take_turns(self) -> None:
        """Makes this process queue for a SQLite file with the others that call this. Not for Windows."""
        if self._file:
            self._turn = ProcessLock(self._file.with_name(f"{self._file.name}-queue"))

    def backups(self) -> list[Path]:
        """The copies of a SQLite file that were made before its upgrades."""
        return backups_of(self._file) if self._file else []

    def make_private(self) -> None:
        """Leaves a SQLite file and its backups readable only by their owner, before it gains a secret or a student."""
        for path in [self._file, *self.backups()] if self._file else []:
            # Some file systems have no modes, and only the owner can change one.
            with suppress(OSError):
                path.chmod(path.stat().st_mode & 0o700)

    def compact(self) -> None:
        """Rewrites a SQLite file without its free pages, where earlier releases left deleted text."""
        if not self._sqlite:
            return
        try:
            with self._turn, self._engine.connect() as connection:
                connection.exec_driver_sql("VACUUM")
        except DBAPIError as error:
            raise UserError(
                "The rows are erased, but the free space of {name} could not be cleared ({cause}). "
                "Put that right, and run VACUUM on it with sqlite3.",
                name=self.name,
                cause=error.orig,
            ) from error

    def close(self) -> None:
        self._engine.dispose()

    def _prepare_schema(self) -> None:
        latest = migrations.REVISIONS[-1]
        with self.transaction() as connection:
            if self._revision(connection) == latest:
                return
        with self.transaction(write=True) as connection:
            if not self._sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
            # Another process may have done the work while this one waited for the lock.
            revision = self._revision(connection)
            if revision is None:
                self.make_private()
                tables.metadata.create_all(connection, checkfirst=False)
                _version.create(connection)
                connection.execute(_version.insert().values(version_num=latest))
            elif revision != latest:
                self._back_up(revision)
                migrations.upgrade(connection)

    def _back_up(self, revision: str) -> None:
        if self._file:
            back_up(self._file, revision)
        elif os.environ.get("QUIZGEN_BACKED_UP") != revision:
            raise UserError(
                "The database {name} needs upgrading, and quizgen can back up only SQLite files. "
                "Back it up with pg_dump, then run this command once with QUIZGEN_BACKED_UP={revision}.",
                name=self.name,
                revision=revision,
            )

    def _sqlite_file(self) -> Path | None:
        if not self._sqlite:
            return None
        with self.transaction() as connection:
            name = connection.exec_driver_sql("PRAGMA database_list").all()[0].file
        return Path(name) if name else None

    def _revision(self, connection: Connection) -> str | None:
        """None for an empty database. Refuses one that this release must not write to."""
        names = set(inspect(connection).get_table_names())
        if not names:
            return None
        revision: str | None = connection.scalar(select(_version)) if _version.name in names else None
        if revision is None or tables.learners.name not in names:
            raise damage(self.name)
        if revision not in migrations.REVISIONS:
            raise UserError(
                "The database {name} was written by a newer release of quizgen and has been left as it is. "
                "Upgrade quizgen, or {alternative}.",
                name=self.name,
                alternative=ELSEWHERE,
            )
        return revision
