import subprocess
import sys

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from quizgen.cli.main import build_app

WHOLE = build_app()
AT_THE_PROMPT = """
import builtins, gc, sys
from quizgen.cli.main import run
builtins.input = lambda: print(gc.isenabled(), *sys.modules, file=sys.stderr) or "q"
run()
"""


@pytest.mark.parametrize("name", get_command(WHOLE).commands)
def test_a_command_built_alone_is_the_same_command(name):
    alone, among_all = (CliRunner().invoke(app, [name, "-h"]) for app in (build_app(name), WHOLE))
    assert (alone.exit_code, alone.output) == (0, among_all.output)


def test_the_help_is_the_same_without_building_the_commands():
    assert CliRunner().invoke(build_app("--help"), ["--help"]).output == CliRunner().invoke(WHOLE, ["--help"]).output


def test_a_mistyped_command_is_matched_against_all():
    assert "'export'" in CliRunner().invoke(build_app("exprot"), ["exprot"]).output


def test_a_drill_loads_only_what_it_needs_and_collects_garbage_once_it_has_asked(tmp_path):
    command = [sys.executable, "-c", AT_THE_PROMPT, "drill", "--json", "--db", tmp_path / "history.db"]
    collecting, *modules = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stderr.split()
    assert collecting == "True"
    assert not {"rich", "alembic", "numpy", "flask", "pydantic", "quizgen.cli.exam"} & set(modules)
