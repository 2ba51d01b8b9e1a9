"""A learner's pages. Each change is a POST that redirects, so reloading and going back only read."""

from functools import partial

from flask import Blueprint, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from quizgen.app.history import stats_phrases
from quizgen.app.history.stats import stats_report
from quizgen.app.history.stats_page import stats_page
from quizgen.app.study import study_phrases
from quizgen.app.study.due import due_report
from quizgen.app.study.sitting import AskedQuestion, MarkedQuestion
from quizgen.app.study.sitting_state import SittingPlan
from quizgen.app.study.summary import summarise
from quizgen.model.answer import Unreadable
from quizgen.render.html.page import main_of
from quizgen.web import phrases
from quizgen.web.answer_form import KeptForm, answer_form, kept_form, marked_form, refused_form, typed_answer
from quizgen.web.language import language
from quizgen.web.pages import show
from quizgen.web.site import Limits, current_learner, current_site, open_units
from quizgen.web.visit import Visit, resumed, unfinished

COUNTS = (5, 10, 20, 50)
MAX_COUNT = 200
"""A sitting is read and written whole with each answer."""
NOTICES = {
    "skipped": study_phrases.SKIPPED,
    "suspended": phrases.SUSPENDED,
    "undone": study_phrases.UNDONE,
    "no-undo": study_phrases.NOTHING_TO_UNDO,
    "stale": phrases.STALE,
}

blueprint = Blueprint("study", __name__)


@blueprint.get("/")
def home() -> str:
    learner = current_learner()
    due, saved = due_report(learner), unfinished()
    recent = saved and (learner.now() - saved.progress.clock).days < 1
    return show("home.html", phrases.TONIGHT, due=due, saved=saved if recent else None, any_open=bool(learner.skills))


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
    stats = stats_report(learner, language())
    if g.member and g.member.name:
        stats = replace(stats, learner=g.member.name)
    content = main_of(stats_page(learner, stats, language())) if stats.answers else None
    return show("progress.html", stats_phrases.TITLE, content=content)


@blueprint.post("/review")
def start_review() -> ResponseReturnValue:
    return _back_to(Visit.begin(SittingPlan(lang=language())))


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
    plan = SittingPlan(count=count, mode=mode, lang=language())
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
            return question_page(visit, asking)
        summary = study_phrases.summary_blocks(summarise(visit.sitting), language())
        return _show(visit, "summary.html", phrases.SUMMARY.text(language()), summary=summary)


@blueprint.post("/sitting/<sitting_id>")
def reply(sitting_id: str) -> ResponseReturnValue:
    action = request.form.get("action", "answer")
    with resumed(sitting_id) as visit:
        saved, sitting = visit.saved, visit.sitting
        if request.form.get("ticket") != saved.ticket:
            return _back_to(visit, "stale")
        if action == "undo":
            return _back_to(visit, "undone" if visit.undo() else "no-undo")
        if action == "finish":
            visit.save("over")
            return _back_to(visit)
        if saved.stage != "asking" or saved.progress.open is None or not (asking := sitting.next_question()):
            return _back_to(visit, "stale")
        with current_site().database.one_commit():
            return _take(visit, asking, action)


def _take(visit: Visit, asking: AskedQuestion, action: str) -> ResponseReturnValue:
    match action:
        case "grow":
            return _ask_again(visit)
        case "skip":
            visit.sitting.skip()
            visit.go_on()
            return _back_to(visit, "skipped")
        case "suspend":
            visit.sitting.suspend()
            visit.go_on()
            return _back_to(visit, "suspended")
        case "dont-know":
            verdict = visit.sitting.dont_know()
        case "answer":
            try:
                verdict = visit.sitting.answer(typed_answer(asking.question, request.form, language()))
            except Unreadable as unreadable:
                return _ask_again(visit, refused_form(asking.question, request.form, unreadable, language()))
        case _:
            part = next((each for each in asking.question.parts if action == f"hint-{each.id}"), None) or abort(400)
            visit.sitting.hint(part)
            return _ask_again(visit)
    if verdict and verdict.correct:
        visit.go_on()
    else:
        visit.save("explaining")
    return _back_to(visit)


def _ask_again(visit: Visit, draft: KeptForm | None = None) -> ResponseReturnValue:
    visit.ask_again(draft or kept_form(request.form))
    return _back_to(visit)


def _back_to(visit: Visit, notice: str | None = None) -> ResponseReturnValue:
    """Redirects to the sitting. A notice names its ticket, so that going back to its address does not repeat it."""
    saved = visit.saved
    return redirect(url_for(".sitting", sitting_id=saved.progress.id, notice=notice, at=notice and saved.ticket), 303)


def question_page(visit: Visit, asking: AskedQuestion) -> str:
    """The page that asks. Its template is given nothing that depends on the key, apart from the kind of value."""
    form = answer_form(asking.question, visit.saved.draft, visit.saved.progress.hints)
    return _show(visit, "question.html", asking.title, **_heading(asking), form=form, problem=form.problem)


def explanation_page(visit: Visit, marked: MarkedQuestion) -> str:
    form = marked_form(marked.asking.question, marked.verdict, language())
    return _show(visit, "explanation.html", marked.asking.title, **_heading(marked.asking), marked=form)


def _heading(asking: AskedQuestion) -> dict[str, object]:
    question = asking.question
    return {
        "number": asking.number,
        "total": asking.total,
        "reason": study_phrases.REASONS.get(asking.reason),
        "prompt": question.prompt,
        "written_in": question.lang,
    }


def _show(visit: Visit, template: str, title: str, **values: object) -> str:
    progress = visit.saved.progress
    notice = NOTICES.get(request.args.get("notice", "")) if request.args.get("at") == visit.saved.ticket else None
    if visit.sitting.topic_closed and visit.saved.stage != "over":
        notice = notice or study_phrases.TOPIC_CLOSED
    return show(
        template,
        title,
        here=partial(url_for, ".sitting", sitting_id=progress.id),
        over=visit.saved.stage == "over",
        ticket=visit.saved.ticket,
        notice=notice,
        was_right=bool(progress.turns and progress.turns[-1].correct),
        can_undo=any(turn.correct is not None for turn in progress.turns),
        **values,
    )
