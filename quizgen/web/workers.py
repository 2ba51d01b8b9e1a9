"""Several server processes on one port. Only on Linux: Windows cannot fork, and on macOS it is not safe to."""

import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile
from threading import RLock, Thread
from time import sleep

from quizgen.store.database import Database

MOST_BY_DEFAULT = 4
RESTART_SECONDS = 0.5
"""So that a worker that fails as it starts does not keep the machine busy."""


def worker_count(asked: int | None, for_class: bool) -> int:
    if sys.platform == "linux":
        return asked or (min(len(os.sched_getaffinity(0)), MOST_BY_DEFAULT) if for_class else 1)
    if asked and asked > 1:
        print("--workers needs Linux, so one process will serve.", file=sys.stderr)
    return 1


def run_in_workers(serve: Callable[[], None], count: int, database: Database) -> None:
    """Workers end when this process does, however it ends. It starts no threads, so it can fork a replacement."""
    if sys.platform != "linux" or count == 1:
        return serve()
    database.prepare_to_fork(_Turn())
    lifeline, held_by_parent = os.pipe()

    def start() -> None:
        if os.fork() == 0:
            os.close(held_by_parent)
            _work(serve, lifeline)

    with suppress(KeyboardInterrupt):
        for _ in range(count):
            start()
        while True:
            pid, status = os.wait()
            code = os.waitstatus_to_exitcode(status)
            print(f"Server process {pid} ended with status {code}. Starting another.", file=sys.stderr)
            sleep(RESTART_SECONDS)
            start()


def _work(serve: Callable[[], None], lifeline: int) -> None:
    def end_with_parent() -> None:
        os.read(lifeline, 1)
        os._exit(0)

    try:
        # Ctrl-C reaches every process, and is the parent's to act on.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        Thread(target=end_with_parent, daemon=True).start()
        serve()
    except Exception:
        with suppress(OSError):
            traceback.print_exc()
    finally:
        os._exit(1)


if sys.platform == "linux":
    import fcntl

    class _Turn:
        """A re-entrant lock for the threads of all the workers. The system frees it if its holder dies."""

        def __init__(self) -> None:
            self._threads, self._depth = RLock(), 0
            self._file = TemporaryFile()  # noqa: SIM115

        def __enter__(self) -> None:
            self._threads.acquire()
            self._depth += 1
            fcntl.lockf(self._file, fcntl.LOCK_EX)

        def __exit__(self, *_: object) -> None:
            self._depth -= 1
            if not self._depth:
                fcntl.lockf(self._file, fcntl.LOCK_UN)
            self._threads.release()
