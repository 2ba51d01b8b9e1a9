"""The instructor's pages. They reach only the class that the link in use belongs to."""

import hmac
from collections.abc import Callable
from datetime import date
from io import BytesIO
from secrets import token_hex
from typing import Any

from flask import Blueprint, abort, g, redirect, request, send_file, session, url_for
from flask.typing import ResponseReturnValue

from quizgen.app.history import stats_phrases
from quizgen.app.history.stats import stats_report
from quizgen.app.hosting import sign_in
from quizgen.app.hosting.class_progress import (
    ClassProgress,
    StudentProgress,
    class_learner,
    class_progress,
    progress_csv,
)
from quizgen.render.html.charts import meter
from quizgen.store import classes
from quizgen.store.classes import Member
from quizgen.store.erasure import erase
from quizgen.store.names import name_order
from quizgen.web import class_phrases
from quizgen.web.language import language
from quizgen.web.pages import show
from quizgen.web.site import current_site

blueprint = Blueprint("instructor", __name__, url_prefix="/class")
blueprint.context_processor(lambda: {"stats_ui": stats_phrases, "meter": meter})

# Those who most need attention come first.
_ORDERS: dict[str, Callable[[StudentProgress], Any]] = {
    "name": lambda row: name_order(row.member.name),
    "last": lambda row: row.last_practised or date.min,
    "week": lambda row: row.this_week,
    "mastery": lambda row: row.overall,
}


@blueprint.before_request
def instructors_only() -> None:
    if not g.member or g.member.role != classes.INSTRUCTOR:
        abort(403)


@blueprint.get("")
def overview() -> str:
    progress, learner = _progress(), current_site().learner(g.learner_name)
    order = request.args["sort"] if request.args.get("sort") in _ORDERS else "name"
    return show(
        "class.html",
        g.group.name,
        progress=progress,
        students=sorted(progress.students, key=_ORDERS[order]),
        order=order,
        units=current_site().units,
        open_units=g.group.units,
        topic_title=learner.bank.topic_title,
        skill_titles={skill: learner.skill_title(skill, language()) for skill in progress.stuck},
        mistake_names={mistake: learner.mistake_name(mistake, language()) for mistake in progress.holders},
    )


@blueprint.get("/progress.csv")
def table() -> ResponseReturnValue:
    content = BytesIO(progress_csv(_progress()))
    response = send_file(content, "text/csv", as_attachment=True, download_name=f"{g.group.name}.csv", max_age=0)
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.post("/topics")
def open_topics() -> ResponseReturnValue:
    site = current_site()
    chosen = site.among(request.form.getlist("topic"))
    classes.set_open(site.database, g.group.name, topics=None if chosen == site.topics else chosen)
    return redirect(url_for(".overview", saved=1, _anchor="topics"), 303)


@blueprint.post("/units")
def open_units() -> ResponseReturnValue:
    site = current_site()
    chosen = [name for name in site.units if name in request.form.getlist("unit")]
    classes.set_open(site.database, g.group.name, units=None if chosen == list(site.units) else chosen)
    return redirect(url_for(".overview", units_saved=1, _anchor="units"), 303)


@blueprint.get("/students/<int:number>")
def student(number: int) -> str:
    """A student's page. With `?renewal=` it shows the link that this browser made, while that link works."""
    member = _student(number)
    link = _renewed_link(member, request.args.get("renewal", ""))
    learner = class_learner(current_site().learner(None), g.group).classmate(member.learner)
    return show(
        "student.html",
        member.name,
        student=member,
        stats=stats_report(learner, language()),
        new_link=link.url if link.member == member else None,
        link_stamp=_link_stamp(member),
        renewal=token_hex(8),
    )


@blueprint.post("/students/<int:number>/renew")
def renew(number: int) -> ResponseReturnValue:
    member, renewal = _student(number), request.form.get("renewal") or token_hex(8)
    # An old page must not end a link that has been made since.
    if request.form.get("replaces") == _link_stamp(member):
        classes.save_members(current_site().database, [_renewed_link(member, renewal).member])
    return redirect(url_for(".student", number=number, renewal=renewal), 303)


@blueprint.get("/students/<int:number>/revoke")
def confirm_revoking(number: int) -> str:
    return show("student_revoking.html", class_phrases.REVOKE, student=_student(number))


@blueprint.post("/students/<int:number>/revoke")
def revoke(number: int) -> ResponseReturnValue:
    sign_in.revoke(current_site().database, [_student(number)])
    return redirect(url_for(".student", number=number, _anchor="link"), 303)


@blueprint.get("/students/<int:number>/delete")
def confirm_deletion(number: int) -> str:
    return show("student_deletion.html", class_phrases.DELETE, student=_student(number))


@blueprint.post("/students/<int:number>/delete")
def delete(number: int) -> ResponseReturnValue:
    member = _student(number)
    if not request.form.get("confirmed"):
        return redirect(url_for(".confirm_deletion", number=number), 303)
    erase(current_site().database, [member])
    return redirect(url_for(".overview", deleted=1), 303)


def _progress() -> ClassProgress:
    return class_progress(current_site().learner(g.learner_name), g.group)


def _student(number: int) -> Member:
    enrolled = classes.members_of(current_site().database, g.group.name)
    return next((member for member in enrolled if member.id == number), None) or abort(404)


def _link_stamp(member: Member) -> str:
    return (member.token_hash or "")[:8]


def _renewed_link(member: Member, renewal: str) -> sign_in.Link:
    """A link derived from a key that only this browser holds, so that it can be shown again yet is stored nowhere."""
    key = session.setdefault("renewal_key", token_hex(16))
    secret = hmac.digest(key.encode(), f"{member.id} {renewal}".encode(), "sha256")
    return sign_in.new_link(member, g.group.url, secret)
