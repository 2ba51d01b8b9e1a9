"""Commands that look back: progress, and the history behind it."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import asdict

from quizgen.cli.language import message_language, say
from quizgen.cli.learner_options import Db, LearnerOptions, StudyLang, with_learner_options
from quizgen.cli.options import Banks, Json, Templates, Topics, Units
from quizgen.cli.output import show, write_json
from quizgen.model.languages import ENGLISH
from quizgen.model.phrases import Phrase

commands = typer.Typer()
history = typer.Typer(
    help="Back up, move and merge your answers.",
    epilog="Example: quizgen history export backup.jsonl",
    no_args_is_help=True,
)
commands.add_typer(history, name="history")

ADDED = Phrase("{learner}: {added:,} added, {already_there:,} already there.")
ADDED_FROM = Phrase("{learner}: {added:,} added from '{source}', {already_there:,} already there.")
UNDER_A_NAME = Phrase(
    'To study with it, give each command `--learner "{learner}"`, or import again with `--learner default`.'
)

Force = Annotated[bool, typer.Option("--force", help="Replace FILE whatever it holds.")]
OneLearner = Annotated[
    str | None, typer.Option("--learner", metavar="NAME", help="Only this learner. By default, everyone.")
]


@commands.command(epilog="Example: quizgen stats --html progress.html")
@with_learner_options
def stats(
    options: LearnerOptions,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Write a web page with charts instead.")
    ] = None,
    skills: Annotated[
        bool, typer.Option("--skills", help="List each skill too, as --topic and --template do.")
    ] = False,
    topics: Topics = None,
    templates: Templates = None,
    units: Units = None,
    force: Force = False,
) -> None:
    """Show your mastery, mistakes and expected mock score."""
    from quizgen.app.history.stats_phrases import stats_blocks
    from quizgen.exams.mock.readiness import stats_with_readiness

    with options.open(topics, templates, units) as (learner, lang):
        report = stats_with_readiness(learner, lang)
    if html is not None:
        from quizgen.app.history.stats_page import save_page, stats_page

        save_page(stats_page(learner, report, lang), html, force)
    if html is None or options.as_json:
        show(report, stats_blocks(report, lang, bool(skills or topics or templates or units)), lang, options.as_json)
    else:
        print(html)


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
    from quizgen.exams.mock.overdue import mark_all_overdue
    from quizgen.store.database import Database

    with closing(Database(db)) as database:
        mark_all_overdue(database)
        counts = export_history(database, file, name, force)
    for learner, count in counts.items():
        print(say("{learner}: {count:,} exported.", learner=learner, count=count), file=sys.stderr)
    if not counts:
        print(say("There is no history in {db} yet, so the export is empty.", db=database.name), file=sys.stderr)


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
    from quizgen.app.banks import open_bank
    from quizgen.app.history.transfer import import_history
    from quizgen.app.study.learner import Learner
    from quizgen.store.database import Database
    from quizgen.store.names import DEFAULT_LEARNER

    bank = open_bank(banks)
    with closing(Database(db)) as database:
        if sys.stderr.isatty():
            print(say("Importing…"), file=sys.stderr)
        results = import_history(database, file, name, source, replace)
        # The states are rebuilt now, so that the next drill starts at once.
        states = [Learner(database, result.learner, bank, ()).history.state() for result in results]
    if as_json:
        write_json({"learners": results})
        return
    for result, state in zip(results, states, strict=True):
        # English is also the setting of a learner who has chosen nothing.
        language = lang or (message_language() if state.settings.lang == ENGLISH else state.settings.lang)
        phrase = ADDED if result.source == result.learner else ADDED_FROM
        print(phrase.text(language, **asdict(result)))
        if name is None and len(results) == 1 and result.learner != DEFAULT_LEARNER:
            print(UNDER_A_NAME.text(language, learner=result.learner), file=sys.stderr)
    if not results:
        print(Phrase("The file is empty, so nothing was added.").text(lang or message_language()))


@history.command(epilog="Example: quizgen history rebuild")
def rebuild(name: OneLearner = None, banks: Banks = None, db: Db = None) -> None:
    """Work out schedules and mistakes afresh from the log."""
    from quizgen.app.banks import open_bank
    from quizgen.app.history.transfer import chosen_learners
    from quizgen.app.study.learner import Learner
    from quizgen.store.database import Database

    bank = open_bank(banks)
    with closing(Database(db)) as database:
        learners = chosen_learners(database, name)
        for learner in learners:
            state = Learner(database, learner, bank, ()).history.rebuild()
            print(say("{learner}: rebuilt. Answers: {count:,}.", learner=learner, count=state.answers))
    if not learners:
        print(say("There is no history in {db} yet.", db=database.name))
