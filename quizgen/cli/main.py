"""The `quizgen` command."""

import gc
import io
import os
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Annotated

import typer
from typer.main import solve_typer_info_help
from typer.models import CommandInfo, TyperInfo

from quizgen.model.errors import UserError

_MODULES = ("study", "history", "serve", "exam", "grade", "classes", "bank", "export", "trace")
_HELP = ["-h", "--help"]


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
    """With only what the first argument, `wanted`, calls for: typer takes long to build every command's options."""
    app = typer.Typer(
        help="Drills and printed exams in which every wrong answer is a named mistake.",
        epilog="Example: quizgen drill",
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP},
    )
    groups = []
    for module in _MODULES:
        groups.append(import_module(f"quizgen.cli.{module}").commands)
        if entry := dict(_entries(groups[-1])).get(wanted or ""):
            app.add_typer(alone := typer.Typer())
            if isinstance(entry, CommandInfo):
                alone.registered_commands.append(entry)
            else:
                alone.registered_groups.append(entry)
            return app
    app.callback()(_own_options)
    for group in groups:
        if wanted in _HELP:
            for name, entry in _entries(group):
                app.command(name, help=_description(entry))(lambda: None)
        else:
            app.add_typer(group)
    return app


def _entries(group: typer.Typer) -> Iterator[tuple[str, CommandInfo | TyperInfo]]:
    """The commands and groups of commands that it adds to the top level, by name, in the order of the help."""
    for command in group.registered_commands:
        assert command.callback
        yield command.name or command.callback.__name__, command
    for inner in group.registered_groups:
        assert inner.typer_instance
        yield from [(inner.name, inner)] if inner.name else _entries(inner.typer_instance)


def _description(entry: CommandInfo | TyperInfo) -> str | None:
    return solve_typer_info_help(entry) if isinstance(entry, TyperInfo) else entry.help or entry.callback.__doc__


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
