"""What holds for every command: its help, its shared flags and completion."""

import json
import os
import re
import shlex
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import typer

from quizgen import __main__ as entry_point
from quizgen.cli import main


def contexts(command, name="quizgen", parent=None):
    context = typer.Context(command, info_name=name, parent=parent, terminal_width=78)
    yield context
    for child_name, child in getattr(command, "commands", {}).items():
        yield from contexts(child, child_name, context)


COMMANDS = {context.command_path: context for context in contexts(typer.main.get_command(main.build_app()))}


@pytest.mark.parametrize("path", COMMANDS)
def test_help_ends_with_an_example_that_parses(path):
    context = COMMANDS[path]
    last_line = context.get_help().splitlines()[-1].strip()
    assert last_line.startswith(f"Example: {path} ") or last_line == f"Example: {path}"
    words = shlex.split(last_line.removeprefix("Example:"))
    length = max(count for count in (1, 2, 3) if " ".join(words[:count]) in COMMANDS)
    COMMANDS[" ".join(words[:length])].command.make_context(path, words[length:])


@pytest.mark.parametrize("path", COMMANDS)
def test_help_is_whole_and_in_the_users_terms(path):
    context = COMMANDS[path]
    text = context.get_help()
    assert not re.search(r"[^\]]\.\.\.$", text, re.MULTILINE)
    assert not re.search(r"<(list|str|int|float|path)\b", text)
    assert all(parameter.help for parameter in context.command.params)


@pytest.mark.parametrize("path", COMMANDS)
def test_shared_flags_behave_alike(path):
    flags = {flag: parameter for parameter in COMMANDS[path].command.params for flag in parameter.opts}
    assert all(flags[flag].multiple for flag in ("--bank", "--topic", "--template") if flag in flags)
    assert "--db" not in flags or flags["--db"].envvar == "QUIZGEN_DB"
    assert "--learner" not in flags or "--db" in flags
    assert "--template" not in flags or "--topic" in flags
    assert "-n" not in flags or "--count" in flags
    if "--lang" in flags:
        assert flags["--lang"].type.convert("AR", None, None).lower() == "ar"


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("dri", ["drill"]),
        ("drill --topic poo", ["pooling"]),
        ("exam --template pool-output-sh", ["pool-output-shape"]),
        ("drill --bank statistics --topic pro", ["probability"]),
        ("drill --bank missing --topic p", []),
        ("trace vg", ["vgg-16"]),
        ("generate --network le", ["lenet-5"]),
    ],
)
def test_completion_in_bash(quizgen, line, offered):
    asked = {"COMP_WORDS": f"quizgen {line}", "COMP_CWORD": str(len(line.split()))}
    assert quizgen(_QUIZGEN_COMPLETE="complete_bash", **asked).stdout.split() == offered


def test_a_skill_is_suspended_and_resumed_by_its_template(quizgen):
    named = ("--template", "pool-output-shape", "--json")
    assert json.loads(quizgen("suspend", *named).stdout) == {"suspended": ["pool-shape"]}
    assert json.loads(quizgen("resume", *named).stdout) == {"suspended": []}


def test_version(quizgen):
    assert quizgen("--version").stdout == f"quizgen {version('quizgen')}\n"


def test_ctrl_c_while_starting_is_quiet(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(main, "build_app", interrupted)
    with pytest.raises(SystemExit, match="130"):
        entry_point.run()


def errors_when_writing_to(output):
    """With output buffered, as it is for users."""
    command, environment = [sys.executable, "-m", "quizgen", "due"], os.environ | {"PYTHONUNBUFFERED": ""}
    result = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, env=environment, timeout=60)
    assert result.returncode == 1
    return result.stderr.decode()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe as an invalid argument")
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert errors_when_writing_to(pipe) == ""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named():
    with Path("/dev/full").open("wb") as full:
        assert re.fullmatch(r"quizgen: .*No space left.*\n", errors_when_writing_to(full))
