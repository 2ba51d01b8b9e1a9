"""The list of lessons, and a page for each."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.app.study.lessons import LessonRow, lesson_list, log_help, next_lesson
from quizgen.app.study.sitting_state import SittingPlan
from quizgen.web import phrases
from quizgen.web.language import language
from quizgen.web.pages import show
from quizgen.web.site import Limits, current_learner, current_site, has_open_lesson
from quizgen.web.visit import Visit

blueprint = Blueprint("learn", __name__)


@blueprint.get("/learn")
def contents() -> str:
    learner, lang = current_learner(), language()
    rows, skill = lesson_list(learner, lang), next_lesson(learner)
    topics: dict[str, list[LessonRow]] = {}
    for row in rows:
        topics.setdefault(row.topic, []).append(row)
    return show(
        "learn.html",
        phrases.LEARN,
        topics=[(current_site().bank.topic_title(topic, lang), own) for topic, own in topics.items()],
        upcoming=next((row for row in rows if row.skill == skill), None),
    )


@blueprint.get("/learn/<skill>")
def lesson(skill: str) -> str:
    """With `?sitting=ID`, the page leads back to that sitting."""
    if not (has_open_lesson(skill) and (lesson := current_site().bank.lesson(skill, language()))):
        abort(404)
    return show("lesson.html", lesson.title, lesson=lesson, sitting_id=request.args.get("sitting"))


@blueprint.post("/learn/<skill>")
def finish_lesson(skill: str) -> ResponseReturnValue:
    if not has_open_lesson(skill):
        abort(404)
    if request.form.get("action") != "practise":
        log_help(current_learner(), "lesson", skill)
        return redirect(url_for(".contents"), 303)
    visit = Visit.begin(SittingPlan(skill=skill, guided=True, lang=language()), Limits(skill=skill))
    if visit.lesson_ahead():
        visit.read_on()
    return redirect(url_for("study.sitting", sitting_id=visit.saved.progress.id), 303)
