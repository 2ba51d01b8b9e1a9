"""The command that sends questions to Moodle, Canvas and Anki."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from quizgen.cli import options
from quizgen.cli.language import say
from quizgen.cli.options import Mode
from quizgen.model.errors import UserError
from quizgen.model.languages import ENGLISH, Language

MAX_VARIANTS = 10_000

commands = typer.Typer()


class Target(StrEnum):
    moodle = "moodle"
    qti = "qti"
    gift = "gift"
    anki = "anki"


@commands.command(epilog="Example: quizgen export moodle --topic pooling --variants 20 --out pool.xml")
def export(
    target: Annotated[
        Target, typer.Argument(metavar="FORMAT", case_sensitive=False, help="moodle, qti (for Canvas), gift or anki.")
    ],
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="Name it .xml, .zip (qti), .txt (gift) or .apkg.")],
    blueprint: Annotated[
        Path | None,
        typer.Argument(metavar="[BLUEPRINT.toml]", help="Export this exam's sections, templates, forms and points."),
    ] = None,
    variants: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_VARIANTS, help="Distinct variants of each template.")
    ] = 10,
    mode: Annotated[
        Mode | None,
        typer.Option(case_sensitive=False, help="'auto' has numbers typed; 'typed', text too; 'choice', nothing."),
    ] = None,
    topics: options.Topics = None,
    templates: options.Templates = None,
    units: options.Units = None,
    banks: options.Banks = None,
    network: options.Network = None,
    lang: Annotated[Language | None, typer.Option(case_sensitive=False, help="Language of the questions.")] = None,
    seed: options.Seed = None,
    one_file: Annotated[
        bool, typer.Option("--one-file", help="Do not split a moodle or gift export into files of under 2 MB.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE even if it is not an unedited export.")] = False,
) -> None:
    """Write questions for Moodle, Canvas or Anki.

    Each template gives distinct variants, with feedback and working.
    """
    from quizgen.app.authoring.exports import ExportRequest, export_questions
    from quizgen.app.banks import Selection

    request = ExportRequest(target.value, out, variants, one_file, force)
    if blueprint is None:
        selection = Selection(banks, topics, templates, units, network)
        done = export_questions(selection, lang or ENGLISH, (mode or Mode.auto).value, seed, request)
    elif mode:
        raise UserError("A blueprint gives each question its form. Leave out --mode, or change 'form' in the file.")
    else:
        from quizgen.exams.export import export_blueprint
        from quizgen.exams.set.blueprint_file import read_blueprint
        from quizgen.exams.set.blueprint_keys import overridden

        wanted = overridden(
            read_blueprint(blueprint),
            topics=topics or None,
            templates=templates or None,
            units=units or None,
            banks=list(map(str, banks)) if banks else None,
            network=network,
            lang=lang,
            seed=seed,
        )
        done = export_blueprint(wanted, request)
    for notice in done.notices:
        print(say(notice), file=sys.stderr)
    if len(done.files) > 1:
        advice = say(
            "Moodle takes 2 MB at a time by default: import the {count} file.",
            "Moodle takes 2 MB at a time by default: import each of the {count} files.",
            count=len(done.files),
        )
        print(advice, file=sys.stderr)
    files = ", ".join(map(str, done.files))
    summary = say(
        "Wrote {files}. Templates: {templates:,}; questions: {questions:,}; seed: {seed}.",
        files=files,
        templates=done.templates,
        questions=done.questions,
        seed=done.seed,
    )
    # FILE may be standard output itself.
    print(summary, file=sys.stdout if out.is_file() else sys.stderr)
