"""The `quizgen` command."""

import io
import os
import sys

import typer

from quizgen.cli import bank, classes, exam, export, grade, history, serve, study, trace
from quizgen.model.errors import UserError

app = typer.Typer(
    help="Drills and printed exams in which every wrong answer is a named mistake.",
    epilog="Example: quizgen drill",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (study, serve, classes, history, exam, grade, export, trace, bank):
    app.add_typer(module.commands)


def run() -> None:
    # Pipes on Windows default to a code page that has neither − nor Arabic.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="quizgen")
    except UserError as error:
        message = "".join(
            character if character.isprintable() or character == "\n" else "?" for character in str(error)
        )
        sys.exit(f"quizgen: {message}")
    except BrokenPipeError:
        # Python flushes standard output once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
