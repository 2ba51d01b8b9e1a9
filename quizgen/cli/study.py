"""Commands for learners."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from quizgen.cli.options import Banks, Json, Lang, Language, Mode, Network, Seed, Templates, Topics

if TYPE_CHECKING:
    from quizgen.app.learner import Learner
    from quizgen.app.sitting import Plan

commands = typer.Typer()

LearnerName = Annotated[
    str | None, typer.Option("--learner", metavar="NAME", help="Whose history to use, when people share a database.")
]
Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        envvar="QUIZGEN_DB",
        metavar="FILE|URL",
        help="Where history is kept. By default, a file in your data folder.",
    ),
]
AskMode = Annotated[
    Mode, typer.Option("--mode", case_sensitive=False, help="auto gives choices until a skill is right twice running.")
]


@commands.command(epilog="Example: quizgen drill -n 5 --topic pooling --mode typed")
def drill(
    count: Annotated[int, typer.Option("-n", "--count", metavar="N", help="How many questions.")] = 10,
    mode: AskMode = Mode.auto,
    topics: Topics = None,
    templates: Templates = None,
    banks: Banks = None,
    network: Network = None,
    lang: Lang = Language.en,
    seed: Seed = None,
    name: LearnerName = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Practise now, whether or not anything is due.

    Type ? if you don't know, s to skip and q to quit. Each answer is saved as you give it.
    """
    plan = _plan(count, None, mode, lang, seed)
    with _learner(db, name, banks, topics, templates, network) as learner:
        _sit(learner, plan, as_json)


@commands.command(epilog="Example: quizgen review --minutes 5")
def review(
    minutes: Annotated[
        float, typer.Option("--minutes", metavar="M", help="Start no question after this many minutes.")
    ] = 10,
    mode: AskMode = Mode.auto,
    topics: Topics = None,
    templates: Templates = None,
    banks: Banks = None,
    lang: Lang = Language.en,
    seed: Seed = None,
    name: LearnerName = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Answer what is due and a few new skills, then stop.

    Type ? if you don't know, s to skip and q to quit. Each answer is saved as you give it.
    """
    plan = _plan(None, minutes, mode, lang, seed)
    with _learner(db, name, banks, topics, templates) as learner:
        _sit(learner, plan, as_json)


@commands.command(epilog="Example: quizgen due --json")
def due(
    topics: Topics = None,
    templates: Templates = None,
    banks: Banks = None,
    lang: Lang = Language.en,
    name: LearnerName = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Say how many skills are due for review."""
    from quizgen.app.progress import due_report
    from quizgen.app.study_wording import due_spans
    from quizgen.cli.dialogue import write_json
    from quizgen.model.content import plain_spans

    with _learner(db, name, banks, topics, templates) as learner:
        report = due_report(learner)
    if as_json:
        write_json(report)
    else:
        print(plain_spans(due_spans(report, lang.value), lang.value))


@commands.command(epilog="Example: quizgen stats --learner sara")
def stats(
    topics: Topics = None,
    templates: Templates = None,
    banks: Banks = None,
    lang: Lang = Language.en,
    name: LearnerName = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show your skills and the mistakes to watch."""
    from quizgen.app.progress import stats_report
    from quizgen.app.study_wording import stats_blocks
    from quizgen.cli.dialogue import write_json

    with _learner(db, name, banks, topics, templates) as learner:
        report = stats_report(learner, lang.value)
    if as_json:
        write_json(report)
    else:
        from quizgen.render.terminal import make_console, show_blocks

        show_blocks(make_console(), stats_blocks(report, lang.value), lang.value)


@contextmanager
def _learner(
    db: str | None, name: str | None, banks: Banks, topics: Topics, templates: Templates, network: Network = None
) -> Iterator["Learner"]:
    from quizgen.app.catalog import Selection
    from quizgen.app.learner import Learner
    from quizgen.store.database import Database

    bank, chosen = Selection(banks, topics, templates, network).open()
    with closing(Database(db)) as database:
        yield Learner(database, name, bank, chosen)


def _plan(count: int | None, minutes: float | None, mode: Mode, lang: Language, seed: int | None) -> "Plan":
    from quizgen.app.sitting import Plan
    from quizgen.model.seeds import random_seed

    return Plan(
        count=count, minutes=minutes, mode=mode.value, lang=lang.value, seed=random_seed() if seed is None else seed
    )


def _sit(learner: "Learner", plan: "Plan", as_json: bool) -> None:
    from quizgen.app.sitting import Sitting
    from quizgen.cli.dialogue import JsonScreen, hold_sitting

    sitting = Sitting(learner, plan)
    if as_json:
        hold_sitting(sitting, JsonScreen(plan.lang))
    else:
        from quizgen.cli.terminal_screen import TerminalScreen

        hold_sitting(sitting, TerminalScreen(plan.lang))
