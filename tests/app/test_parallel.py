"""The ordered map over worker processes."""

import itertools
import multiprocessing
import operator
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from quizgen.app import parallel
from quizgen.app.parallel import parallel_map
from quizgen.model.errors import UserError
from quizgen.render.pdf.text import Typesetter

METHODS = [method for method in ("fork", "spawn") if method in multiprocessing.get_all_start_methods()]


@pytest.fixture(params=METHODS)
def method(request, monkeypatch):
    monkeypatch.setattr(parallel, "START_METHOD", request.param)
    yield request.param
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(("count", "workers"), [(0, 2), (5, 2), (101, 1), (101, 3)])
def test_results_come_in_order(method, count, workers):
    with parallel_map(operator.mul, range(count), int, "7", workers=workers) as results:
        assert list(results) == [7 * number for number in range(count)]


def test_items_and_results_may_be_larger_than_a_pipe(method):
    with parallel_map(operator.add, [bytes(300_000)] * 40, bytes, b"a", workers=2) as results:
        assert [len(result) for result in results] == [300_001] * 40


def test_items_are_read_only_a_little_ahead(method):
    endless = itertools.count()
    with parallel_map(operator.mul, endless, int, "1", workers=2) as results:
        assert list(itertools.islice(results, 100)) == list(range(100))
    assert next(endless) < 130


def test_an_error_comes_after_the_results_before_it(method):
    seen = []
    with pytest.raises(ZeroDivisionError), parallel_map(operator.mod, range(-50, 50), int, 1, workers=2) as results:
        for result in results:
            seen.append(result)
    assert len(seen) == 50


def test_a_user_error_passes_through(method):
    job = parallel_map(operator.add, range(99), Typesetter, [Path("absent.ttf")], workers=2)
    with pytest.raises(UserError, match="absent"), job as results:
        next(results)


def test_a_worker_that_dies_is_reported(method):
    with pytest.raises(UserError, match="stopped"), parallel_map(max, range(99), os._exit, 1, workers=2) as results:
        next(results)


def test_a_worker_that_is_killed_while_it_sends_is_reported(method):
    job = parallel_map(operator.mul, itertools.repeat(5_000_000), bytes, b"a", workers=2)
    with pytest.raises(UserError, match="stopped"), job as results:
        next(results)
        multiprocessing.active_children()[0].kill()
        for _ in results:
            pass


ENDLESS = """
import itertools, operator, sys
from quizgen.app import parallel
parallel.START_METHOD = sys.argv[1]
try:
    with parallel.parallel_map(operator.mul, itertools.count(), int, 1, workers=2) as results:
        for result in results:
            if result == 99:
                print("running", flush=True)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize(
    ("name", "group"), [("SIGINT", True), ("SIGTERM", True), ("SIGTERM", False), ("SIGKILL", False)]
)
def test_a_signal_leaves_no_worker_and_no_traceback(method, name, group):
    process = subprocess.Popen(
        [sys.executable, "-c", ENDLESS, method],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.stdout.readline() == b"running\n"
    assert len(psutil.Process(process.pid).children()) >= 2
    (os.killpg if group else os.kill)(process.pid, getattr(signal, name))
    # The workers hold the same pipes, so these close only when every one has ended.
    errors = process.communicate(timeout=20)[1].splitlines()
    if (method, name) == ("spawn", "SIGKILL"):
        # Python says that it has cleaned up the executor's semaphores.
        errors = [line for line in errors if b"resource_tracker" not in line]
    assert errors == []
    assert process.returncode != 0


STOPPED_WHILE_FORKING = """
import os, signal
from quizgen.app.parallel import parallel_map

os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGTERM))
with parallel_map(max, range(9), int, 0, per_worker=1, workers=2) as results:
    list(results)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
def test_being_told_to_stop_while_a_worker_starts_is_not_lost():
    result = subprocess.run([sys.executable, "-c", STOPPED_WHILE_FORKING], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (143, b"")
