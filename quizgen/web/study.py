"""A learner's pages. Each change is a POST that redirects, so reloading and going back only read."""

from flask import Blueprint, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from quizgen.app.history import stats_phrases
from quizgen.app.history.stats import stats_report
from quizgen.app.history.stats_page import stats_page
from quizgen.app.study.due import due_report
from quizgen.app.study.responses import MAX_WRITING
from quizgen.app.study.sitting import AskedQuestion, Sitting
from quizgen.app.study.sitting_state import SittingPlan
from quizgen.exams.mock.readiness import readiness, stats_with_readiness
from quizgen.model.answer import Unreadable
from quizgen.model.question import Part, Question
from quizgen.render.html.page import main_of
from quizgen.web import phrases
from quizgen.web.answer_field import text_of
from quizgen.web.answer_form import kept_form, refused_form, texts_of, ticked, typed_answer
from quizgen.web.language import language
from quizgen.web.pages import show
from quizgen.web.site import Limits, current_learner, current_site, has_open_lesson, open_units
from quizgen.web.sitting_pages import asking_page, explanation_page, summary_page
from quizgen.web.visit import Visit, resumed, unfinished

COUNTS = (5, 10, 20, 50)
MAX_COUNT = 200
"""A sitting is read and written whole with each answer."""

blueprint = Blueprint("study", __name__)


@blueprint.get("/")
def home() -> str:
    learner = current_learner()
    due, saved = due_report(learner, lang=language()), unfinished()
    recent = saved and (learner.now() - saved.progress.clock).days < 1
    return show(
        "home.html",
        phrases.TONIGHT,
        due=due,
        saved=saved if recent else None,
        any_open=bool(learner.skills),
        readiness=readiness(learner, language()) if learner.history.state().answers else None,
        lesson_address=lambda skill: has_open_lesson(skill) and url_for("learn.lesson", skill=skill),
    )


@blueprint.get("/practice")
def practice() -> str:
    learner = current_learner()
    reports = {report.topic: report for report in stats_report(learner, language()).topics}
    topics = [reports[topic] for topic in current_site().topics if topic in reports]
    started = learner.history.state().knowledge.skills.keys()
    units = [(unit, len(skills & started), len(skills)) for unit, skills in open_units().items()]
    title = phrases.PRACTICE if units else phrases.BY_TOPIC
    return show("practice.html", title, topics=topics, units=units, counts=COUNTS)


@blueprint.get("/progress")
def progress() -> str:
    learner = current_learner()
    stats = stats_with_readiness(learner, language())
    if g.member and g.member.name:
        stats = replace(stats, learner=g.member.name)
    content = main_of(stats_page(learner, stats, language())) if stats.answers else None
    return show("progress.html", stats_phrases.TITLE, content=content)


@blueprint.post("/review")
def start_review() -> ResponseReturnValue:
    return _back_to(Visit.begin(SittingPlan(guided=True, lang=language())))


@blueprint.post("/practice")
def start_practice() -> ResponseReturnValue:
    form = request.form
    count, mode = form.get("count", 10, type=int), form.get("mode", "auto")
    topics, units = (tuple(sorted(set(form.getlist(field)) - {""})) for field in ("topic", "unit"))
    if not 1 <= count <= MAX_COUNT or mode not in phrases.MODES:
        abort(400)
    if not set(units) <= {unit.name for unit in open_units()}:
        return show("error.html", phrases.SORRY, message=phrases.UNIT_NOT_OPEN), 404
    if not set(topics) <= {each.topic for each in current_site().bank.within(g.opened.topics, g.opened.units)}:
        return show("error.html", phrases.SORRY, message=phrases.NOT_OPEN), 404
    plan = SittingPlan(count=count, mode=mode, guided=True, lang=language())
    return _back_to(Visit.begin(plan, Limits(topics or None, units or None)))


@blueprint.get("/sitting/<sitting_id>")
def sitting(sitting_id: str) -> ResponseReturnValue:
    """The sitting's page. `?after=TICKET` leaves an explanation: that records nothing, so a link can do it."""
    with resumed(sitting_id) as visit:
        if "resumed" in request.args:
            visit.carry_on()
            return _back_to(visit)
        saved = visit.saved
        leaving = saved.stage == "explaining" and request.args.get("after") == saved.ticket
        visit.switch_language(language())
        explaining = not leaving and (saved.stage == "explaining" or "working" in request.args)
        if explaining and (marked := visit.sitting.last_marked()):
            return explanation_page(visit, marked)
        if saved.stage != "over" and saved.progress.open is None:
            visit.go_on()
        if saved.stage != "over" and (asking := visit.sitting.next_question()):
            return asking_page(visit, asking)
        return summary_page(visit)


@blueprint.post("/sitting/<sitting_id>")
def reply(sitting_id: str) -> ResponseReturnValue:
    action = request.form.get("action", "answer")
    with resumed(sitting_id) as visit:
        saved, sitting = visit.saved, visit.sitting
        if request.form.get("ticket") != saved.ticket:
            return _back_to(visit, "stale")
        with current_site().database.one_commit():
            if action in ("keep", "finish"):
                _keep(visit)
            match action:
                case "keep":
                    return "", 204
                case "undo":
                    return _back_to(visit, "undone" if visit.undo() else "no-undo")
                case "guessed":
                    return _back_to(visit, "guessed" if visit.guessed() else "stale")
                case "retry":
                    return _back_to(visit, None if visit.retry_in_steps() else "stale")
                case "finish":
                    visit.save("over")
                    return _back_to(visit)
            if saved.stage != "asking" or saved.progress.open is None or not (asking := sitting.next_question()):
                return _back_to(visit, "stale")
            return _take(visit, asking, action)


def _keep(visit: Visit) -> None:
    """Saves what has been filled in of a long question, so that leaving it loses nothing."""
    sitting = visit.sitting
    asking = sitting.next_question() if visit.saved.stage == "asking" and sitting.progress.open else None
    if asking and sitting.goes_part_by_part and not (sitting.work or sitting.to_mark or sitting.preface()):
        texts = texts_of(asking.question, request.form)
        sitting.keep({part: text[:MAX_WRITING] for part, text in texts.items() if text})
        visit.ask_again(replace(visit.saved.draft, fields=kept_form(request.form).fields))


def _take(visit: Visit, asking: AskedQuestion, action: str) -> ResponseReturnValue:
    sitting, form = visit.sitting, request.form
    if part := sitting.to_mark:
        if action != "mark":
            return _back_to(visit, "stale")
        visit.mark_own(ticked(part, form))
        return _back_to(visit)
    if action != "read":
        sitting.close_preface(read=False)
    work = sitting.work
    question = work.as_question(work.current) if work and work.current else asking.question
    match action:
        case "read":
            visit.read_on()
        case "known":
            visit.save("asking")
        case "answer":
            try:
                typed = typed_answer(question, form, language())
                if work or not sitting.goes_part_by_part:
                    visit.answer(typed)
                else:
                    visit.hand_in(texts_of(question, form))
            except Unreadable as unreadable:
                visit.ask_again(refused_form(question, form, unreadable, language()))
        case "dont-know":
            visit.answer(None)
        case "grow":
            visit.ask_again(kept_form(form))
        case "steps":
            begun = sitting.begin_steps()
            visit.save("asking")
            return _back_to(visit, None if begun else "no-steps")
        case "lesson":
            sitting.lesson()
            visit.save("asking", kept_form(form))
            return redirect(url_for("learn.lesson", skill=question.skill, sitting=sitting.progress.id), 303)
        case "skip":
            sitting.skip()
            visit.go_on()
            return _back_to(visit, "skipped")
        case "suspend":
            sitting.suspend()
            visit.go_on()
            return _back_to(visit, "suspended")
        case _:
            part = next((each for each in question.parts if action == f"hint-{each.id}"), None) or abort(400)
            hint = sitting.hint(_to_hint(sitting, question, part))
            visit.save("asking", kept_form(form))
            return _back_to(visit, None if hint else "no-hint")
    return _back_to(visit)


def _to_hint(sitting: Sitting, question: Question, part: Part) -> Part:
    """A table has one button, whose hint is for its first empty cell that has any."""
    blanks = next((group.parts for group in question.groups if part.is_blank and part in group.parts), ())
    empty_first = sorted(blanks, key=lambda blank: bool(text_of(blank, request.form)))
    return next(filter(sitting.has_hint, empty_first), part)


def _back_to(visit: Visit, notice: str | None = None) -> ResponseReturnValue:
    """Redirects to the sitting. A notice names its ticket, so that going back to its address does not repeat it."""
    saved = visit.saved
    return redirect(url_for(".sitting", sitting_id=saved.progress.id, notice=notice, at=notice and saved.ticket), 303)
