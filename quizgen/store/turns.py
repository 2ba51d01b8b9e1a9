"""Turns at a SQLite file for a server's processes. SQLite's own wait sleeps ever longer, so newcomers overtake."""

import sys
from pathlib import Path
from threading import RLock

if sys.platform != "win32":
    from fcntl import LOCK_EX, LOCK_UN, lockf

_TURN, _NEXT_IN_LINE = 0, 1


class ProcessLock:
    """A re-entrant lock for all threads of all processes that open one file. The system frees it if its holder dies.

    A waiter holds the place of next in line, so a process that has just had its turn cannot take the next one too.
    """

    def __init__(self, path: Path) -> None:
        self._threads, self._depth = RLock(), 0
        path.touch(0o600)
        self._file = path.open("ab")

    def __enter__(self) -> None:
        self._threads.acquire()
        self._depth += 1
        if self._depth == 1:
            # Each place is one byte of the file.
            lockf(self._file, LOCK_EX, 1, _NEXT_IN_LINE)
            lockf(self._file, LOCK_EX, 1, _TURN)
            lockf(self._file, LOCK_UN, 1, _NEXT_IN_LINE)

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            lockf(self._file, LOCK_UN, 1, _TURN)
        self._threads.release()
