"""Runs the command in a process of its own, forked from one that has already imported the slow libraries."""

import multiprocessing
import os
import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

# Nothing of quizgen's, so that each command still imports all that it needs and starts with empty caches.
_LIBRARIES = [
    "bs4",
    "chardet",
    "filelock",
    "flask",
    "fsrs",
    "genanki",
    "jinja2.sandbox",
    "markdown_it",
    "markdownify",
    "msgspec",
    "numpy",
    "PIL.Image",
    "reportlab.pdfgen.canvas",
    "rich.console",
    "rich.table",
    "sqlalchemy.dialects.sqlite",
    "typer",
    "uharfbuzz",
    "yaml",
]
_STREAMS = ("stdin", "stdout", "stderr")


def run_warm(arguments, stdin, folder, environment, timeout):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_LIBRARIES)
    with TemporaryDirectory() as streams:
        Path(streams, "stdin").write_text(stdin, encoding="utf-8")
        process = context.Process(target=_command, args=(arguments, folder, environment, streams))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        outputs = (Path(streams, name).read_text(encoding="utf-8") for name in _STREAMS[1:])
        return subprocess.CompletedProcess(arguments, process.exitcode, *outputs)


def _command(arguments, folder, environment, streams):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, name in enumerate(_STREAMS):
        os.dup2(os.open(Path(streams, name), os.O_RDWR | os.O_CREAT), number)
        setattr(sys, name, open(number, "w" if number else "r", encoding="utf-8", closefd=False))  # noqa: SIM115
    sys.argv = ["quizgen", *arguments]
    runpy.run_module("quizgen", run_name="__main__")
