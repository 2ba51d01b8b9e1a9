"""The `quizgen` command."""

import gc
import io
import os
import sys
from importlib import import_module

import typer

from quizgen.model.errors import UserError

_MODULES = ("study", "serve", "classes", "history", "exam", "grade", "export", "trace", "bank")


def build_app(wanted: str | None = None) -> typer.Typer:
    """With only the `wanted` command, if there is one of that name: typer takes long to build them all."""
    app = typer.Typer(
        help="Drills and printed exams in which every wrong answer is a named mistake.",
        epilog="Example: quizgen drill",
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    groups = []
    for module in _MODULES:
        groups.append(import_module(f"quizgen.cli.{module}").commands)
        for command in groups[-1].registered_commands:
            if wanted == (command.name or command.callback.__name__):
                alone = typer.Typer()
                alone.registered_commands.append(command)
                app.add_typer(alone)
                return app
    for group in groups:
        app.add_typer(group)
    return app


def run() -> None:
    # Pipes on Windows default to a code page that has neither − nor Arabic.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        build_app(*sys.argv[1:2])(prog_name="quizgen")
    except UserError as error:
        message = "".join(
            character if character.isprintable() or character == "\n" else "?" for character in str(error)
        )
        sys.exit(f"quizgen: {message}")
    except BrokenPipeError:
        # Python flushes standard output once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    finally:
        # Python would otherwise search every loaded module for garbage on its way out.
        gc.freeze()
