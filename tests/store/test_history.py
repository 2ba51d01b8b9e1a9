import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from made_up_answers import NOON, SLIP, add_entries, answer, replay
from msgspec import structs

from quizgen.learning.log import Undo, withdrawal
from quizgen.model.errors import UserError
from quizgen.store import migrations, tables
from quizgen.store.database import Database
from quizgen.store.engines import engine_for
from quizgen.store.history import KEPT_STATES, History

WRITER = """
import sys
from made_up_answers import answer
from quizgen.store.database import Database
from quizgen.store.history import History
print("ready", flush=True)
input()
history = History(Database(sys.argv[1]))
for _ in range(int(sys.argv[2])):
    history.append(entry := answer())
    print(entry.id, flush=True)
assert "alembic" not in sys.modules
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a folder" / "100% my history #1.db"


def history(path, *arguments):
    return History(Database(str(path)), *arguments)


def run_sql(path, statement):
    with closing(Database(str(path))) as database, database.transaction(write=True) as connection:
        connection.exec_driver_sql(statement)


def test_entries_come_back_whole_and_in_order_when_the_clock_goes_back(location):
    log = [answer(SLIP), answer(None, NOON - timedelta(days=30)), answer(when=NOON - timedelta(days=30))]
    for entry in log:
        history(location).append(entry)
    assert history(location).entries() == log
    assert history(location).state() == replay(log, {})


def test_an_entry_is_stored_once(location):
    entry = answer()
    assert [history(location).append(entry).answers for _ in range(2)] == [1, 1]


def test_learners_are_apart_and_spellings_together(location):
    history(location, "Zoë").append(answer())
    assert [history(location, name).state().answers for name in (" zoe\u0308", "zoe", None)] == [1, 0, 0]


@pytest.mark.parametrize(
    "harm",
    ["DELETE FROM states", "UPDATE states SET state = 'x'", "DELETE FROM states WHERE last_serial = 2"],
)
def test_a_lost_or_stale_cache_is_rebuilt(location, harm):
    history(location).append(answer(SLIP))
    state = history(location).append(answer())
    run_sql(location, harm)
    assert history(location).state() == state


@pytest.mark.parametrize("order", [range(50), range(49, -1, -1), [*range(47), 48, 47, 49]])
def test_undo_after_a_rebuild_equals_a_replay(location, order):
    entries = [answer(when=NOON + timedelta(minutes=number)) for number in order]
    own = history(location)
    # The undo arrives before its answer, as a merge may have it.
    add_entries(own.database, {"default": [withdrawal(entries[-4]), *entries]})
    own.rebuild()
    for _ in range(3):
        state = own.append(Undo(id=uuid4().hex, time=NOON, day=NOON.date(), answer=own.state().latest[-1].id))
        assert state == replay(own.entries(), {})


def test_undo_after_an_import_does_not_read_the_whole_log(location):
    entries = [answer(when=NOON + timedelta(minutes=number)) for number in range(60)]
    own = history(location)
    add_entries(own.database, {"default": entries})
    own.rebuild()
    run_sql(location, "UPDATE log SET entry = 'x' WHERE serial = 1")
    assert own.append(Undo(id="u", time=NOON, day=NOON.date(), answer=entries[-1].id)).answers == 59


def test_start_up_does_not_read_the_log_but_a_rebuild_reports_its_damage(location):
    history(location).append(answer())
    run_sql(location, "UPDATE log SET entry = 'x'")
    assert history(location).state().answers == 1
    with pytest.raises(UserError, match="damaged"):
        history(location, None, {"skill": "renamed"}).state()


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_bytes(b"not a database" * 99), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: run_sql(path, "DROP TABLE alembic_version"), "not a quizgen database"),
        (lambda path: run_sql(path, "UPDATE alembic_version SET version_num = '9999'"), "newer release"),
    ],
)
def test_an_unusable_database_is_refused_untouched(path, harm, message):
    history(path).append(answer())
    harm(path)
    before = path.read_bytes()
    with pytest.raises(UserError, match=message):
        history(path).append(answer())
    assert path.read_bytes() == before


def test_a_read_only_database_can_be_read_but_takes_no_answer(tmp_path):
    history(tmp_path / "h.db").append(answer())
    run_sql(tmp_path / "h.db", "DELETE FROM states")
    read_only = history(f"sqlite:///file:{tmp_path.as_posix()}/h.db?mode=ro&uri=true")
    assert read_only.state().answers == 1
    for write in (read_only.check_writable, lambda: read_only.append(answer())):
        with pytest.raises(UserError, match="read-only"):
            write()


def test_a_newer_database_is_refused(location):
    run_sql(location, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UserError, match="newer release"):
        Database(location)


def test_a_typed_answer_may_hold_any_character(location):
    entry = structs.replace(answer(SLIP), typed="9\0 ٩ '%s' \\u0000 🙂")
    history(location).append(entry)
    assert history(location).entries() == [entry] and history(location).state().latest[0].typed == entry.typed


def test_threads_make_the_same_learner_at_once(location):
    database, entries = Database(location), [answer() for _ in range(24)]
    with ThreadPoolExecutor(6) as pool:
        for name in "abc":
            list(pool.map(History(database, name).append, entries * 2))
            assert History(database, name).state() == replay(log := History(database, name).entries(), {})
            assert len(log) == len(entries)


def test_the_cache_stays_small(location):
    own = history(location)
    for _ in range(KEPT_STATES + 3):
        own.append(answer())
    with own.database.transaction() as connection:
        assert len(connection.execute(tables.states.select()).all()) == KEPT_STATES


def test_migrations_build_the_same_schema_as_the_tables(location):
    with engine_for(location).begin() as connection:
        migrations.upgrade(connection)
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
    scripts = ScriptDirectory(str(Path(migrations.__file__).parent))
    assert tuple(script.revision for script in scripts.walk_revisions())[::-1] == migrations.REVISIONS


def test_processes_create_and_share_a_database_and_one_is_killed(location):
    writers = [
        subprocess.Popen(
            [sys.executable, "-c", WRITER, location, count],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            cwd=Path(__file__).parents[1] / "support",
        )
        for count in ("100000", "15", "15")
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        print(file=writer.stdin, flush=True)
    acknowledged = [writers[0].stdout.readline().strip() for _ in range(10)]
    writers[0].kill()
    for writer in writers:
        acknowledged += writer.communicate(timeout=60)[0].split()
    assert [writer.returncode for writer in writers[1:]] == [0, 0]
    log = history(location).entries()
    assert len(acknowledged) >= 40 and set(acknowledged) <= {entry.id for entry in log}
    assert history(location).state() == replay(log, {})


def test_one_commit_keeps_all_of_its_changes_or_none(location):
    own = history(location)
    with pytest.raises(UserError), own.database.one_commit():
        own.append(answer())
        with suppress(UserError), own.database.transaction() as connection:
            connection.exec_driver_sql("SELECT * FROM nowhere")
    with own.database.one_commit():
        assert [own.append(answer()).answers for _ in range(2)] == [1, 2]
    assert history(location).state().answers == 2
