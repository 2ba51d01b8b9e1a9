"""From an address to an engine, set up so that SQLite and PostgreSQL behave alike."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from quizgen.model.errors import UserError
from quizgen.store.failures import ELSEWHERE

LOCK_WAIT_SECONDS = 30
CONNECT_WAIT_SECONDS = 5
# Part of such a password would be read as the host, and shown.
_AT_SIGN_IN_PASSWORD = re.compile(r"://[^:/]*:[^@]*@.*@", re.DOTALL)


def engine_for(location: str | None) -> Engine:
    try:
        url = _url_of(location)
        if url.get_backend_name() == "sqlite":
            return _sqlite_engine(url)
        if url.get_backend_name() in ("postgresql", "postgres") and not _AT_SIGN_IN_PASSWORD.search(location or ""):
            return _postgresql_engine(url)
    except (ArgumentError, ValueError):
        pass
    # The address may hold a password, so it is not repeated.
    raise UserError(
        "The database address cannot be read. Give a file path, or a URL such as sqlite:///history.db or "
        "postgresql://user:password@host/name, with any @ in the password written as %40."
    )


def _url_of(location: str | None) -> URL:
    if location and "://" in location:
        return make_url(location.strip())
    path = Path(location) if location else user_data_path("quizgen", appauthor=False) / "quizgen.db"
    try:
        path = path.expanduser().absolute()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError) as error:
        raise UserError(
            "The folder for the database {path} cannot be made ({cause}). Put that right, or {alternative}.",
            path=path,
            cause=getattr(error, "strerror", error),
            alternative=ELSEWHERE,
        ) from None
    # SQLite would let everyone read a new file. If this fails, opening the database says why.
    with suppress(OSError):
        path.touch(0o600, exist_ok=False)
    return URL.create("sqlite", database=str(path))


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url.set(drivername="sqlite"), connect_args={"timeout": LOCK_WAIT_SECONDS})
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(driver_connection: Any, _record: object) -> None:
    # Left to itself, the driver begins a transaction neither for reads nor for changes of schema.
    driver_connection.isolation_level = None
    driver_connection.execute("PRAGMA foreign_keys = ON")
    # The rollback journal stays: with a write-ahead log, a copy of the file would lack the latest answers.
    # Below EXTRA, a power cut just after a commit can bring the journal back and undo it.
    driver_connection.execute("PRAGMA synchronous = EXTRA")
    # On macOS, a plain fsync leaves the data in the drive's cache.
    driver_connection.execute("PRAGMA fullfsync = ON")
    # Otherwise deleted text stays readable in the file.
    driver_connection.execute("PRAGMA secure_delete = ON")


def _postgresql_engine(url: URL) -> Engine:
    query = {"connect_timeout": str(CONNECT_WAIT_SECONDS), **url.query, "client_encoding": "utf8"}
    try:
        # The ping replaces connections that a restart of the server has cut.
        engine = create_engine(
            url.set(drivername="postgresql+psycopg", query=query), pool_pre_ping=True, isolation_level="READ COMMITTED"
        )
    except ImportError:
        raise UserError(
            "PostgreSQL needs the driver psycopg. Install it with: pip install 'psycopg[binary]', or {alternative}.",
            alternative=ELSEWHERE,
        ) from None
    event.listen(engine, "connect", _configure_postgresql)
    return engine


def _configure_postgresql(driver_connection: Any, _record: object) -> None:
    if (encoding := driver_connection.info.parameter_status("server_encoding")) != "UTF8":
        driver_connection.close()
        raise UserError(
            "That PostgreSQL database is encoded in {encoding}, and quizgen needs UTF8. Make one with: "
            "createdb --encoding=UTF8 --template=template0 NAME",
            encoding=encoding,
        )
    driver_connection.execute(f"SET lock_timeout = '{LOCK_WAIT_SECONDS}s'")
    driver_connection.commit()


def begin(connection: Connection, write: bool) -> None:
    """A reader sees one moment of the database. A writer sees all that was committed before it got its lock."""
    if connection.dialect.name == "sqlite":
        # A reader that turns writer fails at once if another is writing. Taking the lock first makes it wait instead.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
    else:
        (connection if write else connection.execution_options(isolation_level="REPEATABLE READ")).begin()
