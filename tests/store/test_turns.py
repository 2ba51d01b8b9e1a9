import subprocess
import sys
from contextlib import ExitStack, closing
from itertools import groupby

import pytest
from sqlalchemy import select

from quizgen.store.database import Database
from quizgen.store.tables import sign_ins

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has one worker.")

# With no patience for SQLite's own lock, any write that is not in its turn fails.
WORKER = """
import sys, time
from quizgen.store import engines
from quizgen.store.database import Database
from quizgen.store.tables import sign_ins

engines.LOCK_WAIT_SECONDS = 0
database = Database(sys.argv[1])
database.take_turns()
print("ready", flush=True)
input()
for _ in range(20):
    with database.transaction(write=True) as connection:
        connection.execute(sign_ins.insert().values(source=sys.argv[2], second=0))
        with database._turn:
            print("in turn", flush=True)
        time.sleep(float(sys.argv[3]))
"""


def start(stack, path, name, seconds):
    command = [sys.executable, "-c", WORKER, path, name, str(seconds)]
    worker = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
    stack.callback(worker.kill)
    assert worker.stdout.readline() == "ready\n"
    return worker


def writers(path):
    with closing(Database(str(path))) as database, database.transaction() as connection:
        return connection.scalars(select(sign_ins.c.source).order_by(sign_ins.c.id)).all()


def test_busy_workers_alternate_and_none_fails(tmp_path):
    with ExitStack() as stack:
        workers = [start(stack, tmp_path / "class.db", name, 0.02) for name in "ab"]
        for worker in workers:
            print(file=worker.stdin, flush=True)
        assert [worker.wait(60) for worker in workers] == [0, 0]
    order = writers(tmp_path / "class.db")
    assert len(order) == 40
    # Strict turns make 40 runs, and SQLite's own lock makes 2. A busy machine may hold a worker back for a few.
    assert len(list(groupby(order))) >= 20


def test_a_worker_that_is_killed_in_its_turn_gives_it_up(tmp_path):
    with ExitStack() as stack:
        stuck, waiting = start(stack, tmp_path / "class.db", "a", 60), start(stack, tmp_path / "class.db", "b", 0)
        print(file=stuck.stdin, flush=True)
        assert stuck.stdout.readline() == "in turn\n"
        stuck.kill()
        stuck.wait(30)
        print(file=waiting.stdin, flush=True)
        assert waiting.wait(60) == 0
    assert writers(tmp_path / "class.db") == ["b"] * 20
