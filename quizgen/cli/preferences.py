"""Commands that change what is asked without asking anything: settings, undo, suspend and resume."""

from typing import Annotated

from typer import Argument, Option, Typer

from quizgen.cli import completion
from quizgen.cli.learner_options import Db, LearnerName, LearnerOptions, with_learner_options
from quizgen.cli.options import Banks, Json, Templates, Topics, Units
from quizgen.cli.output import show
from quizgen.model.errors import UserError
from quizgen.model.languages import Language

commands = Typer()

ExamDate = Annotated[
    str | None,
    Option(
        "--exam-date", metavar="YYYY-MM-DD", help="Make recall peak on this day. It is remembered; 'none' clears it."
    ),
]
Skills = Annotated[
    list[str] | None,
    Argument(metavar="[SKILL]...", help="Ids of skills or of their templates.", autocompletion=completion.skills),
]


@commands.command(epilog="Example: quizgen settings --minutes 15 --lang ar")
def settings(
    retention: Annotated[
        float | None, Option("--retention", metavar="R", help="Review when recall falls to this, from 0.7 to 0.99.")
    ] = None,
    minutes: Annotated[float | None, Option("--minutes", metavar="M", help="The length of a review.")] = None,
    new_skills: Annotated[int | None, Option("--new-skills", metavar="N", help="New skills a day.")] = None,
    lang: Annotated[Language | None, Option("--lang", case_sensitive=False, help="The language you study in.")] = None,
    rollover_hour: Annotated[
        int | None, Option("--rollover-hour", metavar="H", help="When a new study day starts, from 0 to 23.")
    ] = None,
    exam_date: ExamDate = None,
    units: Annotated[
        list[str] | None,
        Option(
            "--unit",
            metavar="NAME",
            help="Study only this unit from now on. Repeatable.",
            autocompletion=completion.units,
        ),
    ] = None,
    all_units: Annotated[bool, Option("--all-units", help="Study every unit again.")] = False,
    banks: Banks = None,
    name: LearnerName = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show your settings, or change the ones you name."""
    from quizgen.app.study.change_phrases import settings_blocks
    from quizgen.app.study.changes import change_settings, exam_date_change
    from quizgen.cli.exam_notice import say_if_time_is_short
    from quizgen.learning.settings import Changes

    if units and all_units:
        raise UserError("Give --unit or --all-units, not both.")
    named = {
        "retention": retention,
        "minutes": minutes,
        "new_skills": new_skills,
        "lang": lang,
        "rollover_hour": rollover_hour,
    }
    with LearnerOptions(banks=banks, name=name, db=db).open() as (learner, _):
        changes: Changes = {key: value for key, value in named.items() if value is not None}
        if units or all_units:
            changes["units"] = learner.bank.unit_names(units or ())
        current = change_settings(learner, {**changes, **exam_date_change(learner, exam_date)}).settings
        show(current, settings_blocks(current), current.lang, as_json)
        say_if_time_is_short(learner, current.lang, as_json)


@commands.command(epilog="Example: quizgen undo")
@with_learner_options
def undo(options: LearnerOptions) -> None:
    """Take back your last answer. Repeat it to go further back."""
    from quizgen.app.study.change_phrases import undone_blocks
    from quizgen.app.study.changes import undo_last_answer

    with options.open() as (learner, lang):
        answer = undo_last_answer(learner)
    record = {"undone": answer.id, "skill": answer.skill, "typed": answer.typed}
    show(record, undone_blocks(learner.skill_title(answer.skill, lang), answer.typed, lang), lang, options.as_json)


@commands.command(epilog="Example: quizgen suspend dilation --topic history")
@with_learner_options
def suspend(
    options: LearnerOptions,
    skills: Skills = None,
    topics: Topics = None,
    templates: Templates = None,
    units: Units = None,
) -> None:
    """Leave skills out of your reviews, and list those that are."""
    _set_suspended(options, [*(skills or ()), *(templates or ())], topics, units, suspended=True)


@commands.command(epilog="Example: quizgen resume dilation")
@with_learner_options
def resume(
    options: LearnerOptions,
    skills: Skills = None,
    everything: Annotated[bool, Option("--all", help="Every suspended skill.")] = False,
    topics: Topics = None,
    templates: Templates = None,
    units: Units = None,
) -> None:
    """Bring suspended skills back, and list those that remain."""
    _set_suspended(
        options, [*(skills or ()), *(templates or ())], topics, units, suspended=False, everything=everything
    )


def _set_suspended(
    options: LearnerOptions, names: list[str], topics: Topics, units: Units, suspended: bool, everything: bool = False
) -> None:
    from quizgen.app.study.change_phrases import suspended_blocks
    from quizgen.app.study.changes import find_skills, set_suspended

    with options.open() as (learner, lang):
        state = learner.history.state()
        if skills := sorted(state.suspended if everything else find_skills(learner, names, topics, units)):
            state = set_suspended(learner, skills, suspended)
    titles = {skill: learner.skill_title(skill, lang) for skill in sorted(state.suspended)}
    show({"suspended": list(titles)}, suspended_blocks(titles, lang), lang, options.as_json)
