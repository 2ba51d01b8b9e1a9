"""Timing whole processes, for the benchmarks that run the real command."""

import compileall
import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from threading import Event, Thread
from typing import NamedTuple

import psutil

import quizgen

QUIZGEN = Path(sys.executable).with_name("quizgen")


class Run(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def median_run(runs):
    return Run(*map(median, zip(*runs, strict=True)))


@cache
def compile_as_installed():
    """pip compiles what it installs, whereas a checkout may have no bytecode."""
    compileall.compile_dir(quizgen.__path__[0], quiet=1)


def resident_megabytes(process):
    """With its workers. Pages that they share count once for each, so this errs upwards."""
    with suppress(psutil.Error):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6
    return 0


def measure(*command, db=None, until=None, watch_memory=False):
    """To the end of the process, or `until` it has written that text. Watching memory takes a little of a core."""
    compile_as_installed()
    environment = os.environ | ({"QUIZGEN_DB": str(db)} if db else {})
    sizes, ended = [0], Event()

    def watch():
        while not ended.wait(0.04):
            sizes.append(resident_megabytes(process))

    with TemporaryFile() as errors:
        before, start, output = os.times(), time.perf_counter(), b""
        process = psutil.Popen(
            list(map(str, command)), env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
        )
        if watch_memory:
            Thread(target=watch, daemon=True).start()
        while until and until not in output and (more := process.stdout.read1()):
            output += more
        written = time.perf_counter()
        if until:
            sizes.append(resident_megabytes(process))
        process.communicate()
        wall = (written if until else time.perf_counter()) - start
        ended.set()
        if process.returncode or (until and until not in output):
            errors.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read().decode()}")
    return Run(wall, sum(os.times()[2:4]) - sum(before[2:4]), max(sizes))


def first_question(db, *options):
    """From launch until the drill waits for an answer."""
    return measure(QUIZGEN, "drill", *options, db=db, until=b"\n" if "--json" in options else b"\n> ")
