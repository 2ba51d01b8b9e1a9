"""Commands that look back: progress, and the history behind it."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from quizgen.cli.learner_options import Db, LearnerName, StudyLang, language_of, open_learner
from quizgen.cli.options import Banks, Json, Templates, Topics

commands = typer.Typer()
history = typer.Typer(
    help="Back up, move and merge your answers.",
    epilog="Example: quizgen history export backup.jsonl",
    no_args_is_help=True,
)
commands.add_typer(history, name="history")

Force = Annotated[bool, typer.Option("--force", help="Replace FILE whatever it holds.")]
OneLearner = Annotated[
    str | None, typer.Option("--learner", metavar="NAME", help="Only this learner. By default, everyone.")
]


@commands.command(epilog="Example: quizgen stats --html progress.html")
def stats(
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Write a web page with charts instead.")
    ] = None,
    skills: Annotated[
        bool, typer.Option("--skills", help="List each skill too, as --topic and --template do.")
    ] = False,
    topics: Topics = None,
    templates: Templates = None,
    banks: Banks = None,
    lang: StudyLang = None,
    name: LearnerName = None,
    db: Db = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Show your mastery, mistakes, streak and coming reviews."""
    from quizgen.app.history.stats import stats_report
    from quizgen.app.history.stats_phrases import stats_blocks
    from quizgen.cli.dialogue import write_json

    with open_learner(db, name, banks, topics, templates) as learner:
        language = language_of(learner, lang)
        report = stats_report(learner, language)
        if html is not None:
            from quizgen.app.history.stats_page import save_page, stats_page

            save_page(learner, stats_page(learner, report, language), html, force)
    if as_json:
        write_json(report)
    elif html is not None:
        print(html)
    else:
        from quizgen.render.terminal import make_console, show_blocks

        show_blocks(make_console(), stats_blocks(report, language, bool(skills or topics or templates)), language)


@history.command(epilog="Example: quizgen history export backup.jsonl")
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write, or - for standard output.")],
    name: OneLearner = None,
    db: Db = None,
    force: Force = False,
) -> None:
    """Write the whole log as JSON Lines.

    An existing FILE is replaced only if the new export has everything in it.
    """
    from quizgen.app.history.transfer import export_history
    from quizgen.store.database import Database

    with closing(Database(db)) as database:
        counts = export_history(database, file, name, force)
    for learner, count in counts.items():
        print(f"{learner}: {count:,} exported.", file=sys.stderr)
    if not counts:
        print(f"There is no history in {database.name} yet, so the export is empty.", file=sys.stderr)


@history.command("import", epilog="Example: quizgen history import laptop.jsonl --learner sara")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An export, or - for standard input.")],
    name: Annotated[
        str | None,
        typer.Option("--learner", metavar="NAME", help="Whose history to add to. By default, the names in FILE."),
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="Take only this learner from a FILE of several.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Take back another student's file of the same exam, imported by mistake.")
    ] = False,
    banks: Banks = None,
    lang: StudyLang = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Merge an export into your history.

    All of it is added or none, and what is already there is skipped.
    """
    from msgspec.structs import asdict

    from quizgen.app.catalog import open_bank
    from quizgen.app.history import import_wording as wording
    from quizgen.app.history.transfer import import_history
    from quizgen.app.study.learner import Learner
    from quizgen.cli.dialogue import write_json
    from quizgen.store.database import Database
    from quizgen.store.names import DEFAULT_LEARNER

    bank = open_bank(banks)
    with closing(Database(db)) as database:
        if sys.stderr.isatty():
            print("Importing…", file=sys.stderr)
        results = import_history(database, file, name, source, replace)
        # Now, so that the next drill starts at once.
        states = [Learner(database, result.learner, bank, ()).history.state() for result in results]
    if as_json:
        write_json({"learners": results})
        return
    for result, state in zip(results, states, strict=True):
        language = lang or state.settings.lang
        phrase = wording.ADDED if result.source == result.learner else wording.ADDED_FROM
        print(phrase.text(language, **asdict(result)))
        if name is None and len(results) == 1 and result.learner != DEFAULT_LEARNER:
            print(wording.UNDER_A_NAME.text(language, learner=result.learner), file=sys.stderr)
    if not results:
        print(wording.EMPTY.text(lang or "en"))


@history.command(epilog="Example: quizgen history rebuild")
def rebuild(name: OneLearner = None, banks: Banks = None, db: Db = None) -> None:
    """Work out schedules and mistakes afresh from the log."""
    from quizgen.app.catalog import open_bank
    from quizgen.app.history.transfer import chosen_learners
    from quizgen.app.study.learner import Learner
    from quizgen.store.database import Database

    bank = open_bank(banks)
    with closing(Database(db)) as database:
        for learner in (learners := chosen_learners(database, name)):
            print(f"{learner}: rebuilt. Answers: {Learner(database, learner, bank, ()).history.rebuild().answers:,}.")
    if not learners:
        print(f"There is no history in {database.name} yet.")
