"""The page on which a learner changes their settings and resumes suspended skills."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.app.study import change_phrases
from quizgen.app.study.changes import change_settings, exam_date_change, set_suspended
from quizgen.app.study.outlook import shortfall
from quizgen.app.study.outlook_phrases import shortfall_lines
from quizgen.learning.settings import MAX_MINUTES, MAX_NEW_SKILLS, Changes
from quizgen.model.errors import UserError
from quizgen.web import phrases
from quizgen.web.language import language
from quizgen.web.pages import show
from quizgen.web.site import current_learner, open_units

blueprint = Blueprint("settings", __name__, url_prefix="/settings")


@blueprint.get("")
def page(refused: bool = False) -> str:
    learner = current_learner()
    state = learner.history.state()
    settings, today = state.settings, learner.today(state)
    exam_date = settings.exam_date if settings.exam_date and settings.exam_date >= today else ""
    fields = {"minutes": f"{settings.minutes:g}", "new_skills": settings.new_skills, "exam_date": exam_date}
    return show(
        "settings.html",
        phrases.SETTINGS,
        fields=fields | request.form.to_dict(),
        units=open_units(),
        ticked=request.form.getlist("unit") if refused else settings.units,
        today=today,
        suspended={skill: learner.skill_title(skill, language()) for skill in sorted(state.suspended)},
        refused=refused,
        notices=shortfall_lines(shortfall(learner, state), language()),
        max_minutes=MAX_MINUTES,
        max_new_skills=MAX_NEW_SKILLS,
        words=change_phrases,
    )


@blueprint.post("")
def save() -> ResponseReturnValue:
    learner, form = current_learner(), request.form
    settings = learner.history.state().settings
    try:
        changes: Changes = {"minutes": float(form["minutes"]), "new_skills": int(form["new_skills"])}
        changes |= exam_date_change(learner, form["exam_date"] or "none")
        if offered := [unit.name for unit in open_units()]:
            ticked = tuple(name for name in offered if name in form.getlist("unit"))
            # A unit that is not on the page, being closed or another bank's, stays until the ticks are changed.
            if set(ticked) != set(settings.units).intersection(offered):
                changes["units"] = ticked
        wanted = settings.changed(changes)
    except (ValueError, UserError):
        return page(refused=True), 400
    # The form sends every field, and one left alone must not override another machine's change in a merge.
    change_settings(
        learner, {key: new for key, new in changes.items() if getattr(wanted, key) != getattr(settings, key)}
    )
    return redirect(url_for(".page", saved=1), 303)


@blueprint.post("/resume")
def resume() -> ResponseReturnValue:
    learner, skill = current_learner(), request.form["skill"]
    if skill in learner.history.state().suspended:
        set_suspended(learner, [skill], False)
    return redirect(url_for(".page"), 303)
