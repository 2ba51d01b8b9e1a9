"""The `quizgen` command."""

import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from typer.main import get_command

from quizgen.cli import bank, classes, exam, export, grade, history, learn, mock, question, serve, study, trace
from quizgen.cli.language import choose_language, message_language, say
from quizgen.model.errors import UserError
from quizgen.model.languages import ENGLISH, Language


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"quizgen {version('quizgen')}")
        raise typer.Exit


def _own_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
    lang: Annotated[
        Language | None,
        typer.Option(
            "--lang", case_sensitive=False, help="Of help and messages. By default, QUIZGEN_LANG or the locale's."
        ),
    ] = None,
) -> None:
    pass


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_own_options,
        help="Drills and printed exams in which every wrong answer is a named mistake.",
        epilog="Example: quizgen drill",
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in (learn, study, mock, history, serve, exam, question, grade, classes, bank, export, trace):
        app.add_typer(module.commands)
    return app


class _WarningPrinter(logging.Handler):
    """Prints a logged `Message` in the user's language."""

    def emit(self, record: logging.LogRecord) -> None:
        print(say(record.msg), file=sys.stderr)


def run() -> None:
    try:
        _prepare_streams()
        choose_language(sys.argv[1:])
        logging.getLogger("quizgen.render").addHandler(_WarningPrinter())
        command = get_command(build_app())
        if message_language() != ENGLISH:
            from quizgen.cli.help import translate

            translate(command)
        try:
            command(prog_name="quizgen")
        finally:
            # Left until exit, a failure to write could not be caught.
            sys.stdout.flush()
    except UserError as error:
        _fail(say(error))
    except OSError as error:
        # Python flushes standard output once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        _fail(say("{error}. Put that right, and try again.", error=error))
    except UnicodeEncodeError as error:
        _fail(
            say("Some text or file name cannot be written as {encoding}. Use a UTF-8 locale.", encoding=error.encoding)
        )


def _prepare_streams() -> None:
    if sys.stdout is None:
        raise UserError("Standard output is closed. To discard the output, send it to {devnull}.", devnull=os.devnull)
    # Filling a closed descriptor keeps a file that is opened later from taking its place.
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    # Pipes on Windows default to a code page that has neither − nor Arabic.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _fail(message: str) -> NoReturn:
    sys.exit(f"quizgen: {message}")
