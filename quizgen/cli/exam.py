"""Commands for instructors."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from quizgen.cli.options import Banks, Lang, Language, Network, Seed, Templates, Topics

commands = typer.Typer()
_COPIES_WORTH_A_PROGRESS_BAR = 50


@commands.command(epilog='Example: quizgen exam -n 12 --copies 30 --solutions --title "Quiz 2"')
def exam(
    questions: Annotated[int, Option("-n", "--questions", metavar="N", help="Questions on each copy.")] = 10,
    copies: Annotated[int, Option("--copies", metavar="N", help="Copies, all different.")] = 1,
    solutions: Annotated[bool, Option("--solutions", help="Also write worked solutions.")] = False,
    out: Annotated[
        Path | None, Option("--out", metavar="DIR", help="Where to write. By default, a new folder under output/.")
    ] = None,
    title: Annotated[str, Option("--title", metavar="TEXT", help="The heading of each copy.", show_default=False)] = "",
    date: Annotated[
        str,
        Option("--date", metavar="TEXT", help="Printed as given. By default, a line to fill in.", show_default=False),
    ] = "",
    topics: Topics = None,
    templates: Templates = None,
    lang: Lang = Language.en,
    seed: Seed = None,
    banks: Banks = None,
    network: Network = None,
) -> None:
    """Print different copies of an exam, with their key."""
    from quizgen.app.catalog import Selection
    from quizgen.app.publish import ExamRequest, publish

    # Being told to stop clears up like Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    request = ExamRequest(
        questions=questions,
        copies=copies,
        solutions=solutions,
        out=out,
        seed=seed,
        lang=lang.value,
        selection=Selection(banks, topics, templates, network),
        title=title,
        date=date,
    )
    hidden = copies < _COPIES_WORTH_A_PROGRESS_BAR or not sys.stderr.isatty()
    with typer.progressbar(length=copies, label="Copies", show_pos=True, file=sys.stderr, hidden=hidden) as progress:
        published = publish(request, lambda: progress.update(1))
    print(
        f"Wrote {_counted(copies, 'copy', 'copies')} of {_counted(questions, 'question', 'questions')} "
        f"on {_counted(published.pages, 'page', 'pages')}. Hand out only exam.pdf: the other files hold the answers.",
        file=sys.stderr,
    )
    if published.untranslated:
        print(
            f"Printed untranslated, for want of '{lang}' wording: {', '.join(published.untranslated)}", file=sys.stderr
        )
    for file in published.files:
        print(file)


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
