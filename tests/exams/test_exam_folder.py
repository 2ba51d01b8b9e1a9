"""An exam that is killed while it is written blocks nothing, and leaves no key lying about."""

import subprocess
import sys

import pytest

DIE = """
import os, pathlib, sys
from quizgen.cli.main import run
left, rename = int(sys.argv.pop(1)), pathlib.Path.rename
def dying(*paths):
    global left
    if (left := left - 1) < 0:
        os._exit(9)
    return rename(*paths)
pathlib.Path.rename = dying
run()
"""
COMMAND = ("exam", "-n", "1", "--per-student", "--out", "out")


def kill_after(moves, folder):
    assert subprocess.run([sys.executable, "-c", DIE, str(moves), *COMMAND], cwd=folder).returncode == 9


@pytest.mark.parametrize(("exists", "moves"), [(False, 0), (True, 1), (True, 3)])
def test_the_rerun_gives_the_clean_result(quizgen, tmp_path, exists, moves):
    if exists:
        (tmp_path / "out").mkdir()
    kill_after(moves, tmp_path)
    quizgen(*COMMAND)
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "exam.pdf",
        "exam-copies",
        "key.pdf",
        "manifest.json",
    }
    assert not list(tmp_path.rglob(".unfinished*"))


def test_a_file_that_was_edited_after_the_kill_stays(quizgen, tmp_path):
    (tmp_path / "out").mkdir()
    kill_after(3, tmp_path)
    (tmp_path / "out/key.pdf").write_bytes(b"mine")
    assert "key.pdf" in quizgen(*COMMAND, status=1).stderr
    assert (tmp_path / "out/key.pdf").read_bytes() == b"mine"
