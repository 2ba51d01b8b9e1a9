"""Puts the help and typer's own words into the user's language. Only this module reaches into typer."""

import inspect
import re
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import typer
import typer.core
from typer._click.exceptions import UsageError

from quizgen.cli.language import message_language, say
from quizgen.model.languages import catalogue
from quizgen.model.phrases import Message, Phrase

# What typer passes to gettext. They are declared here so that the catalogues have them.
GETTEXT_WORDS = (
    Phrase("Arguments"),
    Phrase("Options"),
    Phrase("Commands"),
    Phrase("required"),
    Phrase("default: {default}"),
    Phrase("env var: {var}"),
    Phrase("Aborted!"),
)
# Its complaints come as finished English, and are recognised by their shape. The first that fits is used.
_COMPLAINTS = (
    Phrase("Missing command."),
    Phrase("No such command {name}. Did you mean {others}?"),
    Phrase("No such command {name}."),
    Phrase("No such option: {name} (Possible options: {others})"),
    Phrase("No such option: {name}"),
    Phrase("Missing argument {name}. Choose from:{others}"),
    Phrase("Missing argument {name}."),
    Phrase("Missing option {name}. Choose from:{others}"),
    Phrase("Missing option {name}."),
    Phrase("Option {name} requires an argument."),
    Phrase("Option {name} does not take a value."),
    Phrase("Got unexpected extra argument(s) ({values})"),
    Phrase("Invalid value for {name}: {value} is not one of {others}."),
    Phrase("Invalid value for {name}: {value} is not in the range {range}."),
    Phrase("Invalid value for {name}: {value} is not a valid {kind}."),
)


def help_texts(command: Any) -> Iterator[tuple[Any, str, str]]:
    """Each help text of a command and its subcommands: what holds it, under which attribute, and its English."""
    for each in _commands(command):
        context = typer.Context(each, **command.context_settings)
        places = [(each, "help"), (each, "epilog"), *((parameter, "help") for parameter in each.get_params(context))]
        for holder, attribute in places:
            if english := getattr(holder, attribute):
                yield holder, attribute, inspect.cleandoc(english)


def translate(command: Any) -> None:
    for holder, attribute, english in list(help_texts(command)):
        setattr(holder, attribute, _help(english))
    for each in _commands(command):
        each.format_usage = partial(_format_usage, each)
    # gettext itself finds only compiled catalogues.
    typer.core._ = catalogue(message_language()).gettext  # type: ignore[attr-defined]
    UsageError.show = _show_complaint  # type: ignore[method-assign]


def example_in(english: str) -> str:
    """The command in a help text that is only an example, and so needs no translation of its own."""
    example = re.fullmatch("Example: (quizgen [^\n]*)", english)
    return example[1] if example else ""


def _help(english: str) -> str:
    example = example_in(english)
    return say("Example: {command}", command=example) if example else say(english)


def _commands(command: Any) -> Iterator[Any]:
    yield command
    for subcommand in getattr(command, "commands", {}).values():
        yield from _commands(subcommand)


def _format_usage(command: Any, context: typer.Context, formatter: Any) -> None:
    formatter.write_usage(context.command_path, " ".join(command.collect_usage_pieces(context)), say("Usage:") + " ")


def _show_complaint(self: UsageError, file: Any = None) -> None:
    if self.ctx:
        advice = say("Try '{command}' for help.", command=f"{self.ctx.command_path} -h")
        print(self.ctx.get_usage(), advice, "", sep="\n", file=sys.stderr)
    print(say("Error: {problem}", problem=_recognised(" ".join(self.format_message().split()))), file=sys.stderr)


def _recognised(complaint: str) -> Message | str:
    for phrase in _COMPLAINTS:
        pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", re.escape(phrase.english))
        if found := re.fullmatch(pattern, complaint):
            return Message(phrase.english, **found.groupdict())
    return complaint
