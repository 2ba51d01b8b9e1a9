"""Each migration, on a database that the revision before it filled."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import text

from quizgen.store import migrations, mocks
from quizgen.store.classes import Class, all_classes, set_open
from quizgen.store.database import Database


def test_a_class_from_before_units_has_them_all_open(location, monkeypatch):
    with closing(Database(location, upgrade=False)) as old, old.transaction(write=True) as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, "0001")
        connection.execute(text("""INSERT INTO classes VALUES ('cnn', 'http://localhost', 'ar', '["pooling"]')"""))
    monkeypatch.setenv("QUIZGEN_BACKED_UP", "0001")
    with closing(Database(location)) as database:
        assert all_classes(database) == [Class(name="cnn", url="http://localhost", lang="ar", topics=("pooling",))]
        set_open(database, "cnn", units=["beyond"])
        assert [(group.topics, group.units) for group in all_classes(database)] == [(("pooling",), ("beyond",))]


def test_a_database_from_before_mocks_can_keep_them(location, monkeypatch):
    with closing(Database(location, upgrade=False)) as old, old.transaction(write=True) as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, "0002")
        connection.execute(text("INSERT INTO learners (name) VALUES ('sara')"))
    monkeypatch.setenv("QUIZGEN_BACKED_UP", "0002")
    deadline = datetime(2027, 3, 14, 9, tzinfo=UTC)
    with closing(Database(location)) as database:
        assert [mocks.add_mock(database, name, deadline, name) for name in ("sara", "omar")] == [1, 1]
        assert not mocks.has_overdue_mock(database, "sara", deadline - timedelta(seconds=1))
        mocks.close_mock(database, "omar", 1, "marked", "score")
        assert mocks.overdue_learners(database, deadline) == ["sara"]
        assert [mocks.load_mock(database, name, 1) for name in ("sara", "omar")] == ["sara", "marked"]
        assert [mocks.open_mock(database, name) for name in ("sara", "omar")] == [1, None]
        assert [mocks.mock_scores(database, name) for name in ("sara", "omar")] == [[], [(1, "score")]]
