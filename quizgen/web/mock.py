"""A mock exam's pages. Until it is marked, their templates are given nothing that depends on a key."""

from flask import Blueprint, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.exams.mock import phrases
from quizgen.exams.mock.composition import composition_of
from quizgen.exams.mock.marked_paper import marked_paper, marked_place
from quizgen.exams.mock.mock import Closed, Mock, past_scores
from quizgen.exams.mock.overdue import mark_all_overdue, mark_overdue
from quizgen.exams.mock.paper import MAX_MINUTES, MINUTES_A_QUESTION, Syllabus, set_paper
from quizgen.exams.mock.responses import readable_parts
from quizgen.exams.set.blueprint import Blueprint as ExamBlueprint
from quizgen.exams.set.blueprint import Section
from quizgen.exams.set.chooser import Shortage
from quizgen.model.answer import Unreadable
from quizgen.model.languages import LANGUAGES
from quizgen.model.phrases import Phrase
from quizgen.model.question import Question
from quizgen.store.mocks import open_mock
from quizgen.web import mock_phrases
from quizgen.web.answer_form import KeptForm, answer_form, kept_form, marked_form, refused_form, ticked, typed_answer
from quizgen.web.language import language
from quizgen.web.mock_form import is_blank, saved_form
from quizgen.web.pages import show
from quizgen.web.site import current_learner, current_site

MAX_COUNT = 100
"""A mock is read and written whole with each answer."""

blueprint = Blueprint("mock", __name__, url_prefix="/mock")
blueprint.context_processor(lambda: {"exam": phrases})
blueprint.app_context_processor(lambda: {"mock_ui": mock_phrases})


@blueprint.before_app_request
def mark_what_is_overdue() -> None:
    """Pages that show or use a history come after the mock whose time ran out. A sitting's own pages need not."""
    if not g.get("learner_name") or request.blueprint == "mock" or "sitting_id" in (request.view_args or {}):
        return
    site = current_site()
    if request.blueprint == "instructor":
        mark_all_overdue(site.database, site.bank)
    else:
        mark_overdue(site.learner(g.learner_name))


@blueprint.app_template_global()
def has_open_mock() -> bool:
    return open_mock(current_site().database, g.learner_name) is not None


@blueprint.get("")
def page(problem: Phrase | None = None) -> str:
    learner = current_learner()
    mock, usual = Mock.unmarked(learner), composition_of(learner).questions
    return show(
        "mock_start.html",
        phrases.TITLE,
        under_way=_standing(mock) if mock and not mock.state.score else None,
        usual=usual,
        fields={"count": usual, "minutes": ""} | request.form.to_dict(),
        limits={"count": MAX_COUNT, "minutes": MAX_MINUTES, "pace": MINUTES_A_QUESTION},
        scores=past_scores(learner),
        problem=problem,
        abandoned="abandoned" in request.args,
    )


@blueprint.post("")
def start() -> ResponseReturnValue:
    learner, form = current_learner(), request.form
    if not (mock := Mock.unmarked(learner)) or mock.state.score:
        try:
            count, minutes = int(form["count"]), float(form["minutes"]) if form.get("minutes") else None
        except ValueError:
            count, minutes = 0, None
        if not 1 <= count <= MAX_COUNT or not (minutes is None or 0 < minutes <= MAX_MINUTES):
            return page(mock_phrases.BAD_TERMS), 400
        syllabus = Syllabus.of_learner(learner, ExamBlueprint(sections=(Section(questions=count),)))
        try:
            mock = Mock.begin(learner, set_paper(syllabus, language(), minutes, None, learner.now(), has_person=True))
        except Shortage:
            return page(mock_phrases.TOO_FEW), 400
    return _to(mock, mock.state.current)


@blueprint.get("/<int:mock_id>")
def paper(mock_id: int) -> str:
    """The list of questions, from which it is handed in, or the marked paper."""
    mock, lang = _mock(mock_id), language()
    if not (score := mock.state.score):
        title = mock.state.title or phrases.TITLE
        return show("mock_overview.html", title, **_standing(mock), abandoning="abandon" in request.args)
    marked = [
        (each, each.question and marked_form(each.question, each.verdict, lang, each.texts, each.place.ticks))
        for each in marked_paper(mock, lang)
    ]
    return show(
        "mock_marked.html",
        score.title or phrases.TITLE,
        mock_id=mock_id,
        score=score,
        paper=marked,
        late="late" in request.args,
    )


@blueprint.post("/<int:mock_id>")
def end(mock_id: int) -> ResponseReturnValue:
    mock = _mock(mock_id)
    if request.form.get("action") == "abandon" and not mock.state.score:
        mock.abandon()
        return redirect(url_for(".page", abandoned=1), 303)
    mock.hand_in()
    return _to(mock)


@blueprint.post("/<int:mock_id>/<int:position>/marks")
def mark_own(mock_id: int, position: int) -> ResponseReturnValue:
    mock = _mock(mock_id, position)
    if mock.state.score and (asked := marked_place(mock, position, language())).question:
        mock.mark_own(position, asked.question, {part.id: ticked(part, request.form) for part in asked.written})
    return redirect(url_for(".paper", mock_id=mock_id, _anchor=f"question-{position}"), 303)


@blueprint.get("/<int:mock_id>/<int:position>")
def question(mock_id: int, position: int) -> ResponseReturnValue:
    mock = _mock(mock_id, position)
    try:
        asked = mock.show(position, language())
    except Closed:
        return _to(mock)
    return _question_page(mock, position, asked, saved_form(asked, mock.place(position).typed) if asked else KeptForm())


@blueprint.post("/<int:mock_id>/<int:position>")
def reply(mock_id: int, position: int) -> ResponseReturnValue:
    """Saves the answer, then does what the button says. The script's `save` gets a status and no page."""
    mock, form = _mock(mock_id, position), request.form
    action, lang = form.get("action", "next"), form.get("written_in", "")
    asked = mock.questions.build(mock.place(position), lang if lang in LANGUAGES else language())
    if mock.state.score:
        return ("", 409) if action == "save" else _to(mock, late=1)
    if asked and action == "grow":
        return _question_page(mock, position, asked, kept_form(form))
    try:
        if asked:
            _save(mock, position, asked, action)
        if action in ("flag", "unflag"):
            mock.flag(position, action == "flag")
    except Unreadable as unreadable:
        assert asked is not None
        refused = refused_form(asked, form, unreadable, language())
        return ("", 422) if action == "save" else (_question_page(mock, position, asked, refused), 422)
    except Closed:
        return ("", 409) if action == "save" else _to(mock, late=1)
    if action == "save":
        return "", 204 if asked else 409
    return _to(mock, _destination(mock, position, action) if asked or "had" not in form else position)


def _save(mock: Mock, number: int, asked: Question, action: str) -> None:
    form = request.form
    if action != "clear" and not is_blank(form):
        typed = typed_answer(asked, form, asked.lang)
        try:
            mock.answer(number, asked, typed)
        except Unreadable:
            # One cell that cannot be read must not cost the others when time runs out.
            if asked.in_parts and (rest := readable_parts(asked, typed)):
                mock.answer(number, asked, rest)
            raise
    # A page that never showed an answer cannot take back one that was given elsewhere.
    elif action == "clear" or form.get("had"):
        mock.answer(number, asked, None)


def _destination(mock: Mock, number: int, action: str) -> int | None:
    """A question's number, or None for the list."""
    places = {"next": number + 1, "back": max(number - 1, 1), "list": 0}
    wanted = (places | {f"go-{each}": each for each in range(1, mock.total + 1)}).get(action, number)
    return wanted if 1 <= wanted <= mock.total else None


def _mock(mock_id: int, number: int = 1) -> Mock:
    mock = Mock.load(current_site().learner(g.learner_name), mock_id)
    return mock if mock and 1 <= number <= mock.total else abort(404)


def _to(mock: Mock, number: int | None = None, late: int | None = None) -> ResponseReturnValue:
    if number:
        return redirect(url_for(".question", mock_id=mock.number, position=number), 303)
    return redirect(url_for(".paper", mock_id=mock.number, late=late), 303)


def _standing(mock: Mock) -> dict[str, object]:
    lang = language()
    return {
        "mock_id": mock.number,
        "current": mock.state.current,
        "seconds_left": mock.seconds_left,
        "instructions": mock.state.instructions,
        "blanks": mock.blanks,
        "places": [(bool(each.typed), each.flagged, phrases.status_spans(each, lang)) for each in mock.state.places],
    }


def _question_page(mock: Mock, number: int, asked: Question | None, draft: KeptForm) -> str:
    place = mock.place(number)
    return show(
        "mock_question.html",
        mock.state.title or phrases.TITLE,
        **_standing(mock),
        number=number,
        section_title=place.section,
        worth=phrases.worth_spans(place, language()),
        flagged=place.flagged,
        form=asked and answer_form(asked, draft),
        had=bool(place.typed and draft.fields),
        changed=phrases.CHANGED_SINCE if place.typed else phrases.CHANGED,
    )
