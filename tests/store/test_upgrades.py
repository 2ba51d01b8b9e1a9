"""Each migration, on a database that the revision before it filled."""

from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import text

from quizgen.store import migrations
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
