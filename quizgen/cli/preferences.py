"""Commands that change what is asked without asking anything: settings, undo, suspend and resume."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from quizgen.cli import completion
from quizgen.cli.learner_options import Db, LearnerName, StudyLang, language_of, open_learner
from quizgen.cli.options import Banks, Json, Templates, Topics
from quizgen.model.languages import Language

if TYPE_CHECKING:
    from quizgen.app.study.learner import Learner
    from quizgen.model.content import Blocks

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
    name: LearnerName = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show your settings, or change the ones you name."""
    from quizgen.app.study.change_phrases import settings_blocks
    from quizgen.app.study.changes import change_settings, exam_date_change

    named = {
        "retention": retention,
        "minutes": minutes,
        "new_skills": new_skills,
        "lang": lang,
        "rollover_hour": rollover_hour,
    }
    with open_learner(db, name) as learner:
        changes = {key: value for key, value in named.items() if value is not None}
        current = change_settings(learner, {**changes, **exam_date_change(learner, exam_date)}).settings
    _show(as_json, current, settings_blocks(current), current.lang)


@commands.command(epilog="Example: quizgen undo")
def undo(
    banks: Banks = None, lang: StudyLang = None, name: LearnerName = None, db: Db = None, as_json: Json = False
) -> None:
    """Take back your last answer. Repeat it to go further back."""
    from quizgen.app.study.change_phrases import undone_blocks
    from quizgen.app.study.changes import undo_last_answer

    with open_learner(db, name, banks) as learner:
        answer, language = undo_last_answer(learner), language_of(learner, lang)
    record = {"undone": answer.id, "skill": answer.skill, "typed": answer.typed}
    _show(as_json, record, undone_blocks(learner.skill_title(answer.skill, language), answer.typed, language), language)


@commands.command(epilog="Example: quizgen suspend dilation --topic history")
def suspend(
    skills: Skills = None,
    topics: Topics = None,
    templates: Templates = None,
    banks: Banks = None,
    lang: StudyLang = None,
    name: LearnerName = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Leave skills out of your reviews, and list those that are."""
    from quizgen.app.study.changes import find_skills

    with open_learner(db, name, banks) as learner:
        chosen = find_skills(learner, [*(skills or ()), *(templates or ())], topics)
        _set_suspended(learner, chosen, True, language_of(learner, lang), as_json)


@commands.command(epilog="Example: quizgen resume dilation")
def resume(
    skills: Skills = None,
    everything: Annotated[bool, Option("--all", help="Every suspended skill.")] = False,
    topics: Topics = None,
    templates: Templates = None,
    banks: Banks = None,
    lang: StudyLang = None,
    name: LearnerName = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Bring suspended skills back, and list those that remain."""
    from quizgen.app.study.changes import find_skills

    with open_learner(db, name, banks) as learner:
        named = [*(skills or ()), *(templates or ())]
        chosen = learner.history.state().suspended if everything else find_skills(learner, named, topics)
        _set_suspended(learner, chosen, False, language_of(learner, lang), as_json)


def _set_suspended(learner: "Learner", skills: Collection[str], suspended: bool, lang: str, as_json: bool) -> None:
    from quizgen.app.study.change_phrases import suspended_blocks
    from quizgen.app.study.changes import set_suspended

    state = set_suspended(learner, sorted(skills), suspended) if skills else learner.history.state()
    titles = {skill: learner.skill_title(skill, lang) for skill in sorted(state.suspended)}
    _show(as_json, {"suspended": list(titles)}, suspended_blocks(titles, lang), lang)


def _show(as_json: bool, record: object, blocks: "Blocks", lang: str) -> None:
    if as_json:
        from quizgen.cli.dialogue import write_json

        write_json(record)
    else:
        from quizgen.render.terminal import make_console, show_blocks

        show_blocks(make_console(), blocks, lang)
