"""The commands that ask a learner questions, and say what is due."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import replace

from quizgen.cli import preferences
from quizgen.cli.learner_options import LearnerOptions, with_learner_options
from quizgen.cli.options import Mode, Network, Seed, Templates, Topics, Units
from quizgen.cli.output import at_terminal, require_input, write_json
from quizgen.model.content import plain_spans
from quizgen.model.seeds import random_seed

if TYPE_CHECKING:
    from quizgen.app.study.learner import Learner
    from quizgen.app.study.sitting_state import SittingPlan

commands = typer.Typer()
commands.add_typer(preferences.commands)

AskMode = Annotated[
    Mode, typer.Option("--mode", case_sensitive=False, help="auto gives choices until a skill is right twice running.")
]


@commands.command(epilog="Example: quizgen drill -n 5 --topic pooling --mode typed")
@with_learner_options
def drill(
    options: LearnerOptions,
    count: Annotated[int, typer.Option("-n", "--count", metavar="N", help="How many questions.")] = 10,
    mode: AskMode = Mode.auto,
    topics: Topics = None,
    templates: Templates = None,
    units: Units = None,
    network: Network = None,
    seed: Seed = None,
) -> None:
    """Practise now, whether or not anything is due.

    Type ? if you don't know, s to skip, u to undo, 'suspend' to drop the skill and q to quit.
    For help, type hint, steps or lesson. Each answer is saved as you give it.
    """
    with options.open(topics, templates, units, network) as (learner, lang):
        sit(learner, _plan(count, None, mode, lang, seed), options.as_json)


@commands.command(epilog="Example: quizgen review --minutes 5")
@with_learner_options
def review(
    options: LearnerOptions,
    minutes: Annotated[
        float | None, typer.Option("--minutes", metavar="M", help="Time for tonight. By default, your setting.")
    ] = None,
    exam_date: preferences.ExamDate = None,
    sheet: Annotated[
        Path | None,
        typer.Option("--sheet", metavar="FILE.pdf", help="Write the questions and solutions; ask and record nothing."),
    ] = None,
    mode: AskMode = Mode.auto,
    topics: Topics = None,
    templates: Templates = None,
    units: Units = None,
    seed: Seed = None,
) -> None:
    """Answer what is due and a few new skills, then stop.

    Type ? if you don't know, s to skip, u to undo, 'suspend' to drop the skill and q to quit.
    For help, type hint, steps or lesson. Each answer is saved as you give it.
    """
    from quizgen.app.study.changes import change_settings, exam_date_change
    from quizgen.cli.exam_notice import say_if_time_is_short

    with options.open(topics, templates, units) as (learner, lang):
        plan = _plan(None, minutes, mode, lang, seed)
        changes = exam_date_change(learner, exam_date)
        if sheet is None:
            change_settings(learner, changes)
            say_if_time_is_short(learner, lang, options.as_json, minutes, starting=True)
            sit(learner, plan, options.as_json)
            return
        from quizgen.app.study.review_sheet import write_review_sheet

        questions = write_review_sheet(learner, plan, sheet, changes)
    if options.as_json:
        write_json({"sheet": str(sheet), "questions": len(questions)})
    else:
        print(sheet)


@commands.command(epilog="Example: quizgen due --count --quiet")
@with_learner_options
def due(
    options: LearnerOptions,
    count: Annotated[bool, typer.Option("--count", help="Write only the number of due skills, for a prompt.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Write nothing when nothing is waiting.")] = False,
    topics: Topics = None,
    templates: Templates = None,
    units: Units = None,
) -> None:
    """Say how many skills are due for review."""
    from quizgen.app.study.due import due_report
    from quizgen.app.study.study_phrases import due_lines

    with options.open(topics, templates, units) as (learner, lang):
        report = due_report(learner, lang=lang)
    if quiet and not report.due and (count or not report.new):
        return
    if options.as_json:
        write_json(report)
    else:
        print(report.due if count else "\n".join(plain_spans(line, lang) for line in due_lines(report, lang)))


def _plan(count: int | None, minutes: float | None, mode: Mode, lang: str, seed: int | None) -> "SittingPlan":
    from quizgen.app.study.sitting_state import SittingPlan

    return SittingPlan(
        count=count, minutes=minutes, mode=mode.value, lang=lang, seed=random_seed() if seed is None else seed
    )


def sit(learner: "Learner", plan: "SittingPlan", as_json: bool) -> None:
    """Holds a sitting on standard input and output. It is guided only where a person is at a terminal."""
    from quizgen.app.study.sitting import Sitting
    from quizgen.cli.dialogue import Dialogue

    require_input()
    guided = not as_json and at_terminal()
    plan = replace(plan, guided=guided, piped=not (as_json or guided))
    sitting = Sitting(learner if guided else learner.as_script(), plan)
    if as_json:
        from quizgen.cli.json_screen import JsonScreen

        Dialogue(sitting, JsonScreen(sitting)).hold()
    else:
        from quizgen.cli.terminal_screen import TerminalScreen

        Dialogue(sitting, TerminalScreen(sitting)).hold()
