"""The `quizgen` command."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from quizgen.model.errors import UserError

_MODULES = ("study", "history", "serve", "exam", "grade", "classes", "bank", "export", "trace")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"quizgen {version('quizgen')}")
        raise typer.Exit


def _own_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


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
    app.callback()(_own_options)
    for group in groups:
        app.add_typer(group)
    return app


def run() -> None:
    # Pipes on Windows default to a code page that has neither − nor Arabic.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            build_app(*sys.argv[1:2])(prog_name="quizgen")
        finally:
            # Left until exit, a failure to write could not be caught.
            if sys.stdout:
                sys.stdout.flush()
    except UserError as error:
        message = "".join(
            character if character.isprintable() or character == "\n" else "?" for character in str(error)
        )
        sys.exit(f"quizgen: {message}")
    except OSError as error:
        # Python flushes standard output once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1 if isinstance(error, BrokenPipeError) else f"quizgen: {error}. Put that right, and try again.")
    except UnicodeEncodeError as error:
        sys.exit(f"quizgen: Some text or file name cannot be written as {error.encoding}. Use a UTF-8 locale.")
    except KeyboardInterrupt:
        # typer catches it only once the command has been built.
        sys.exit(130)
    finally:
        # Python would otherwise search every loaded module for garbage on its way out.
        gc.freeze()
