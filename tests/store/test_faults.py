"""The real command, when the process or the disk fails."""

import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from made_up_answers import add_entries, answer
from sqlalchemy import event

from quizgen.app.history.transfer import export_history
from quizgen.model.errors import UserError
from quizgen.store import engines, migrations
from quizgen.store.database import Database
from quizgen.store.history import History

DRILL = ("drill", "-n", "500", "--mode", "choice", "--json", "--topic", "pooling")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "quizgen.db"


def start(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-m", "quizgen", *arguments], encoding="utf-8", **pipes, **options)


def acknowledged(output):
    return sum(line.startswith('{"correct"') for line in output.splitlines())


def test_two_drills_and_a_job_create_one_database_and_a_drill_is_killed(location, monkeypatch):
    monkeypatch.setenv("QUIZGEN_DB", location)
    victim, survivor, job = start(*DRILL), start(*DRILL), start("due", "--json")
    for drill, count in ((victim, 400), (survivor, 15)):
        print("A\n" * count, end="", file=drill.stdin, flush=True)
    output = "".join(victim.stdout.readline() for _ in range(21))
    victim.kill()
    output += victim.stdout.read() + "\n" + survivor.communicate(timeout=60)[0]
    victim.communicate()
    assert "due" in json.loads(job.communicate(timeout=60)[0]) and survivor.returncode == 0
    history = History(Database(location))
    # The kill can fall between a commit and its acknowledgement.
    assert acknowledged(output) >= 25 and history.state().answers - acknowledged(output) in (0, 1)


def test_an_import_killed_while_writing_adds_all_or_nothing(path, tmp_path):
    add_entries(source := Database("sqlite://"), {"default": [answer() for _ in range(4000)]})
    export_history(source, tmp_path / "many")
    History(Database(str(path))).append(answer())
    importing = start("history", "import", tmp_path / "many")
    while importing.poll() is None and not path.with_name("quizgen.db-journal").exists():
        time.sleep(0.001)
    importing.kill()
    importing.communicate()
    assert len(History(Database(str(path))).entries()) in (1, 4001)


def test_a_file_that_cannot_grow_stops_the_drill_unacknowledged(path):
    resource = pytest.importorskip("resource")
    Database(str(path)).close()
    limit = path.stat().st_size + 30_000
    drill = start(*DRILL, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    output, errors = drill.communicate("A\n" * 500, timeout=60)
    assert drill.returncode == 1 and "nothing was saved" in errors and "Traceback" not in errors
    assert 0 < acknowledged(output) == len(History(Database(str(path))).entries())


def test_a_full_disk_is_named_and_loses_nothing(path):
    history, saved = History(database := Database(str(path))), []
    pages = path.stat().st_size // 4096 + 12
    event.listen(database._engine, "checkout", lambda raw, *_: raw.execute(f"PRAGMA max_page_count = {pages}"))
    with pytest.raises(UserError, match="full disk"):
        for _ in range(1000):
            history.append(entry := answer())
            saved.append(entry)
    assert History(Database(str(path))).entries() == saved != []


def test_a_read_only_database_stops_the_drill_before_a_question(path, quizgen):
    History(Database(str(path))).append(answer())
    result = quizgen(*DRILL, "--db", f"sqlite:///file:{path.as_posix()}?mode=ro&uri=true", stdin="A\n", status=1)
    assert "read-only" in result.stderr and not result.stdout


@pytest.fixture
def behind(path, monkeypatch):
    """A database with one answer, and a release whose migration is interrupted after deleting it."""

    def upgrade(connection):
        connection.exec_driver_sql("DELETE FROM log")
        raise KeyboardInterrupt

    History(Database(str(path))).append(answer())
    monkeypatch.setattr(migrations, "REVISIONS", (*migrations.REVISIONS, "next"))
    monkeypatch.setattr(migrations, "upgrade", upgrade)
    return path


def test_a_migration_backs_up_first_and_is_all_or_nothing(behind):
    with pytest.raises(KeyboardInterrupt):
        Database(str(behind))
    (backup,) = behind.parent.glob("quizgen.db.*.bak")
    for file in (behind, backup):
        with closing(sqlite3.connect(file)) as connection:
            assert connection.execute("SELECT count(*) FROM log").fetchall() == [(1,)]


def test_no_backup_means_no_migration(behind):
    behind.with_name("quizgen.db.partial").mkdir()
    before = behind.read_bytes()
    with pytest.raises(UserError, match="backup could not be written"):
        Database(str(behind))
    assert behind.read_bytes() == before


def test_commits_are_flushed_to_the_drive_itself(path):
    with Database(str(path)).transaction() as connection:
        assert [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("synchronous", "fullfsync")] == [
            3,
            1,
        ]


def test_a_commit_that_times_out_leaves_no_lock_behind(path, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_WAIT_SECONDS", 0.05)
    history = History(Database(str(path)))
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM log").fetchall()
        with pytest.raises(UserError, match="locked by another program"):
            history.append(answer())
    assert History(Database(str(path))).append(answer()).answers == 1
    assert history.append(answer()).answers == 2
