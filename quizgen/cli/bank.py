"""Commands that show and check a bank."""

import sys
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from quizgen.cli import bank_import, options
from quizgen.cli.language import message_language, say
from quizgen.cli.options import Mode
from quizgen.cli.output import write_json
from quizgen.model.languages import ENGLISH, Language

MAX_QUESTIONS = 1_000_000
MAX_PREVIEWS = 200

Source = Annotated[
    Path | None,
    typer.Argument(metavar="[DIR|FILE]", help="A bank, or one template or lesson. Default: the built-in bank."),
]


class TemplateKind(StrEnum):
    computed = "computed"
    choice = "choice"
    several = "several"
    true_false = "true-false"
    text = "text"
    matching = "matching"
    ordering = "ordering"
    open = "open"
    parts = "parts"
    lesson = "lesson"


commands = typer.Typer()
bank_commands = typer.Typer(
    help="Write, preview and check question banks.", no_args_is_help=True, epilog="Example: quizgen bank list"
)
commands.add_typer(bank_commands, name="bank")
bank_commands.command("import", epilog=bank_import.EXAMPLE)(bank_import.import_file)


@commands.command(epilog="Example: quizgen generate -n 3 --topic pooling --seed 1")
def generate(
    count: Annotated[
        int, typer.Option("-n", "--count", metavar="N", min=1, max=MAX_QUESTIONS, help="How many questions.")
    ] = 5,
    mode: Annotated[Mode, typer.Option(case_sensitive=False, help="'typed' leaves out the options.")] = Mode.auto,
    topics: options.Topics = None,
    templates: options.Templates = None,
    units: options.Units = None,
    banks: options.Banks = None,
    network: options.Network = None,
    lang: options.Lang = "en",
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Show questions with their answers and working."""
    from quizgen.app.banks import Selection, choosable
    from quizgen.model.seeds import random_seed
    from quizgen.questions.series import question_series

    bank, chosen = Selection(banks, topics, templates, units, network).open()
    named_ids = {each.id for each in bank.select(templates=templates)} if templates else set()
    named = {each for each in chosen if each.id in named_ids}
    asked = choosable(chosen, named) if mode == Mode.choice else chosen
    questions = question_series(asked, count, random_seed() if seed is None else seed, lang, mode.value)
    if as_json:
        from msgspec.json import Encoder

        from quizgen.questions.open_records import generated_record

        encode = Encoder().encode
        for question in questions:
            sys.stdout.buffer.write(encode(generated_record(question)) + b"\n")
        sys.stdout.flush()
        return
    from quizgen.render.terminal import make_console
    from quizgen.render.terminal_bank import show_worked_question

    console = make_console()
    for number, question in enumerate(questions, 1):
        show_worked_question(console, number, question)


@bank_commands.command("list", epilog="Example: quizgen bank list --topic pooling")
def list_templates(
    topics: options.Topics = None,
    templates: options.Templates = None,
    units: options.Units = None,
    banks: options.Banks = None,
    lang: options.Lang = "en",
    as_json: options.Json = False,
) -> None:
    """List the templates, by topic."""
    from quizgen.app.banks import Selection, list_bank

    bank, chosen = Selection(banks, topics, templates, units).open()
    entries = list_bank(bank, chosen, lang)
    if as_json:
        for entry in entries:
            write_json(entry)
        return
    from quizgen.render.terminal import make_console
    from quizgen.render.terminal_bank import show_table

    console, header = make_console(), (say("Topic"), say("Template"), say("Level"), say("Title"))
    # A column of units would leave no room for titles, so templates with the same units share a table.
    places = {name: place for place, name in enumerate(bank.course.units)}
    entries.sort(key=lambda entry: [places[name] for name in entry.units])
    for number, (names, group) in enumerate(groupby(entries, lambda entry: entry.units)):
        if places:
            heading = say("Units: {names}", names=", ".join(names)) if names else say("In no unit")
            console.print("\n" * bool(number) + heading, style="bold", markup=False, highlight=False)
        show_table(console, header, [(entry.topic, entry.id, entry.difficulty, entry.title) for entry in group])


@bank_commands.command(epilog="Example: quizgen bank new my-bank/tickets.md")
def new(
    target: Annotated[
        Path, typer.Argument(metavar="[DIR|FILE]", help="A .md file, or the folder to put one in.")
    ] = Path("my-bank"),
    kind: Annotated[
        TemplateKind, typer.Option(case_sensitive=False, help="The kind of question, or a lesson.")
    ] = TemplateKind.computed,
) -> None:
    """Write a working, commented template to edit. No file is ever overwritten."""
    from quizgen.app.authoring.starters import write_template

    path = write_template(target, kind.value)
    print(path)
    print(say('Edit it in any text editor, then run: quizgen bank preview "{path}"', path=path), file=sys.stderr)


@bank_commands.command(epilog="Example: quizgen bank copy statistics my-statistics")
def copy(
    name: Annotated[str, typer.Argument(metavar="NAME", help="statistics or cnn.")],
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="A new folder. Default: NAME.")] = None,
) -> None:
    """Copy a bank that comes with quizgen, to learn from or to change."""
    from quizgen.app.authoring.starters import copy_bank

    folder = folder or Path(name)
    copy_bank(name, folder)
    print(folder)


@bank_commands.command(epilog="Example: quizgen bank preview my-bank/tickets.md --seed 7")
def preview(
    source: Source = None,
    count: Annotated[
        int | None,
        typer.Option(
            "-n",
            "--count",
            metavar="N",
            min=1,
            max=MAX_PREVIEWS,
            help="Of each template. Default: 1, or 3 of one alone.",
        ),
    ] = None,
    pdf: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a PDF instead.")] = None,
    topics: options.Topics = None,
    templates: options.Templates = None,
    units: options.Units = None,
    banks: options.Banks = None,
    lang: options.Lang = "en",
    seed: Annotated[int | None, typer.Option(metavar="N", help="Start at this draw, as named by 'bank check'.")] = None,
) -> None:
    """Show lessons, and questions with their keys and steps."""
    from quizgen.app.authoring.preview import preview_bank
    from quizgen.app.banks import Selection

    selection = Selection(_with_source(source, banks), topics, templates, units)
    items = preview_bank(selection, count, seed, lang)
    if pdf:
        from quizgen.app.authoring.preview_pdf import write_preview

        write_preview(list(items), pdf, lang)
        print(pdf)
        return
    from quizgen.model.lesson import Lesson
    from quizgen.render.terminal import make_console
    from quizgen.render.terminal_bank import show_lesson, show_preview

    console = make_console()
    for item in items:
        if isinstance(item, Lesson):
            show_lesson(console, item)
        else:
            show_preview(console, item)


@bank_commands.command(epilog="Example: quizgen bank check my-bank")
def check(
    source: Source = None,
    topics: options.Topics = None,
    templates: options.Templates = None,
    units: options.Units = None,
    banks: options.Banks = None,
    draws: Annotated[
        int, typer.Option(metavar="N", min=10, max=100_000, help="Questions drawn from each template.")
    ] = 1000,
    lang: Annotated[
        Language | None,
        typer.Option(case_sensitive=False, help="Only this language, and name the templates that lack it."),
    ] = None,
    seed: options.Seed = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: options.Json = False,
) -> None:
    """Find errors and weak questions in a bank.

    Runs each template's examples and many draws, and reports errors, guessability, variants and dead mistakes.
    """
    from quizgen.app.authoring.checks import check_bank
    from quizgen.app.banks import Selection
    from quizgen.exams.print.wide_tables import check_table_widths
    from quizgen.render.terminal import make_console
    from quizgen.render.terminal_bank import show_audits

    selection = Selection(_with_source(source, banks), topics, templates, units)
    audits = check_bank(
        selection, draws, seed or 0, lang, ENGLISH if as_json else message_language(), check_table_widths
    )
    if as_json:
        for audit in audits:
            # Scripts read a line as a template's figures, so a lesson has one only if something is wrong with it.
            if audit.kind != "lesson" or audit.errors or audit.warnings:
                write_json(audit)
    else:
        show_audits(make_console(), audits, message_language())
    if any(audit.errors or (strict and audit.warnings) for audit in audits):
        raise typer.Exit(1)


@bank_commands.command(epilog="Example: quizgen bank balance my-bank --template triangle-area")
def balance(
    source: Annotated[
        Path | None,
        typer.Argument(metavar="DIR|FILE", help="A bank, or one template. Files are written beside templates."),
    ] = None,
    topics: options.Topics = None,
    templates: options.Templates = None,
    units: options.Units = None,
    banks: options.Banks = None,
) -> None:
    """Make the key hard to guess from the options.

    Works out which wrong answers to show together.
    """
    from quizgen.app.authoring.checks import balance_bank
    from quizgen.app.banks import Selection

    path = None
    for path in balance_bank(Selection(_with_source(source, banks), topics, templates, units)):
        print(path, flush=True)
    if path is None:
        print(say("Nothing to balance: no template here has more wrong answers than it shows."), file=sys.stderr)


def _with_source(source: Path | None, banks: list[Path] | None) -> list[Path]:
    """The bank given as an argument, then those given with --bank."""
    return [path for path in (source, *(banks or ())) if path]
