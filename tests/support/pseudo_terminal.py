"""The real command, as a person at a terminal of 80 by 24 meets it."""

import os
import re
import select
import subprocess
import sys

import pytest


class Terminal:
    """The command on a pseudo-terminal. No line is too wide, so the screen is the last 24."""

    def __init__(self, *arguments):
        self._ours, theirs = pytest.importorskip("pty").openpty()
        environment = os.environ | {"COLUMNS": "80", "LINES": "24", "NO_COLOR": "1", "TERM": "xterm"}
        command = [sys.executable, "-m", "quizgen", *arguments]
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment)
        self._written = b""
        os.close(theirs)

    def after(self, keys, until=b"> "):
        """The screen, once the keys have been answered."""
        termios = pytest.importorskip("termios")
        os.write(self._ours, keys.encode())
        start = len(self._written)
        while not self._written[start:].rstrip(b"\r\n").endswith(until):
            assert select.select([self._ours], [], [], 60)[0], self._written.decode()
            self._written += os.read(self._ours, 65536)
        while not until.endswith(b" ") and termios.tcgetattr(self._ours)[3] & termios.ICANON:
            select.select([], [], [], 0.01)
        text = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]|\r", "", self._written.decode())
        return "\n".join(text.split("\n")[-24:])

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)
