"""What can go wrong only with a database server."""

import socket
import sys

import pytest
from made_up_answers import answer
from sqlalchemy import make_url

from quizgen.model.errors import UserError
from quizgen.store import migrations
from quizgen.store.database import Database
from quizgen.store.history import History


def refusal(location):
    with pytest.raises(UserError) as caught:
        Database(location)
    assert "secret" not in str(caught.value) and "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    "address",
    [
        "nosuchkind://me:secret@/history",
        "postgresql://me:secret/history",
        "postgresql://me:my@secret@127.0.0.1/history",
    ],
)
def test_a_bad_address_does_not_repeat_its_password(address):
    assert "cannot be read" in refusal(address)


def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "pip install" in refusal("postgresql:///history?password=secret")


def test_a_server_that_is_down_is_named(administrator):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{not_listening.getsockname()[1]}/history"
        for url in (f"postgres://me:secret@{address}", f"postgresql://me@{address}?password=secret"):
            assert "server is running" in refusal(url)


def test_a_wrong_password_is_named(postgresql, administrator):
    if not administrator.pgconn.used_password:
        pytest.skip("this server asks for no password")
    url = make_url(postgresql).set(username=administrator.info.user, password="secret")
    assert "password authentication failed" in refusal(url.render_as_string(hide_password=False))


def test_a_database_that_cannot_hold_arabic_is_refused(postgresql, administrator):
    name = make_url(postgresql).database
    administrator.execute(f"DROP DATABASE {name}")
    administrator.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING LATIN1 LOCALE 'C'")
    assert "needs UTF8" in refusal(postgresql)


def test_connections_cut_by_the_server_are_replaced(postgresql, administrator):
    def cut():
        query = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"
        assert administrator.execute(query, [make_url(postgresql).database]).fetchall()

    history = History(database := Database(postgresql.replace("postgresql://", "postgres://")))
    history.append(answer())
    cut()
    with pytest.raises(UserError, match="cannot be reached"), database.transaction(write=True) as connection:
        connection.exec_driver_sql("DELETE FROM log")
        cut()
    assert history.append(answer()).answers == len(history.entries()) == 2


def test_a_migration_waits_for_a_backup_and_is_all_or_nothing(postgresql, monkeypatch):
    def upgrade(connection):
        connection.exec_driver_sql("DROP TABLE log")
        raise KeyboardInterrupt

    (history := History(Database(postgresql))).append(answer())
    current = migrations.REVISIONS[-1]
    monkeypatch.setattr(migrations, "REVISIONS", (current, "next"))
    monkeypatch.setattr(migrations, "upgrade", upgrade)
    assert f"pg_dump, then run this command once with QUIZGEN_BACKED_UP={current}" in refusal(postgresql)
    monkeypatch.setenv("QUIZGEN_BACKED_UP", current)
    with pytest.raises(KeyboardInterrupt):
        Database(postgresql)
    assert len(history.entries()) == 1
