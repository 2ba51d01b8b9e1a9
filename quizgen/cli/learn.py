"""The command that teaches one skill."""

from typing import Annotated

import typer

from quizgen.cli.learner_options import LearnerOptions, with_learner_options
from quizgen.cli.options import Mode, Seed, Topics, Units
from quizgen.cli.output import show
from quizgen.cli.study import AskMode, sit
from quizgen.model.seeds import random_seed

commands = typer.Typer()


@commands.command(epilog="Example: quizgen learn conv-size")
@with_learner_options
def learn(
    options: LearnerOptions,
    asked: Annotated[
        str | None, typer.Argument(metavar="[SKILL]", help="A skill or template. By default, your next lesson.")
    ] = None,
    listed: Annotated[bool, typer.Option("--list", help="List the lessons, and start none.")] = False,
    mode: AskMode = Mode.auto,
    topics: Topics = None,
    units: Units = None,
    seed: Seed = None,
) -> None:
    """Read a lesson and an example, then practise."""
    from quizgen.app.study import lessons
    from quizgen.app.study.sitting_state import SittingPlan
    from quizgen.app.study.tutor_phrases import lesson_table

    with options.open(topics, None, units) as (learner, lang):
        skill = (
            None
            if listed
            else lessons.next_lesson(learner)
            if asked is None
            else lessons.find_skill(learner, asked, lang)
        )
        if skill:
            plan = SittingPlan(skill=skill, mode=mode.value, lang=lang, seed=random_seed() if seed is None else seed)
            sit(lessons.studying_skill(learner, skill), plan, options.as_json)
        else:
            rows = lessons.lesson_list(learner, lang)
            show({"lessons": rows}, lesson_table(rows, lang), lang, options.as_json)
