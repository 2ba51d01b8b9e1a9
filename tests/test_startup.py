"""What a command loads, and what it does when a standard stream is closed or full."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

AT_THE_PROMPT = """
import builtins, sys
from quizgen.cli.main import run
builtins.input = lambda: print(*sys.modules, file=sys.stderr) or "q"
run()
"""


def test_a_drill_loads_only_what_it_needs(tmp_path):
    command = [sys.executable, "-c", AT_THE_PROMPT, "drill", "--json", "--db", tmp_path / "history.db"]
    modules = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stderr.split()
    assert "quizgen.app.study.sitting" in modules
    assert not {"rich", "alembic", "numpy", "flask", "pydantic", "PIL"} & set(modules)


def test_an_english_exam_reads_no_catalogue(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "quizgen", "exam", "-n", "1", "--template", "flatten-size"]
    imports = subprocess.run([*command, "--out", tmp_path / "exam"], capture_output=True, check=True, encoding="utf-8")
    assert "reportlab" in imports.stderr and "polib" not in imports.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a POSIX shell and a device that is always full")
@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("drill <&-", 1, "Standard input is closed"),
        ("review --json <&-", 1, "Standard input is closed"),
        ("due <&- 2>&-", 0, ""),
        ("history export >&-", 1, "Standard output is closed"),
        ("drill </dev/null >/dev/full", 1, "No space left"),
        ("trace no-such-network 2>&-", 1, ""),
    ],
)
def test_a_closed_or_full_stream_gives_a_message(line, status, message):
    command = f"{shlex.quote(sys.executable)} -m quizgen {line}"
    result = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8", timeout=60)
    assert result.returncode == status and message in result.stderr and "Traceback" not in result.stderr
    assert not status or not result.stdout
