"""What a learner can change besides answering. Each change is an entry of their log."""

from collections.abc import Iterable, Sequence
from datetime import UTC, date
from uuid import uuid4

from quizgen.app.study.learner import Learner
from quizgen.learning.log import SettingsChange, Suspension, Undo
from quizgen.learning.settings import Changes
from quizgen.learning.state import LearnerState, Undoable
from quizgen.model.errors import UserError, suggestion


def undo_answer(learner: Learner, answer: str) -> LearnerState:
    """Takes back an answer with its steps."""
    return take_back(learner, [answer, *reversed(learner.history.state().teaching.steps.get(answer, ()))])


def take_back(learner: Learner, ids: Sequence[str]) -> LearnerState:
    """Undoes one or more entries. An undo's id follows from the entry's, so a second one changes nothing."""
    time, day = learner.now().astimezone(UTC), learner.today()
    with learner.history.database.one_commit():
        states = [learner.history.append(Undo(id=f"undo-{id}", time=time, day=day, answer=id)) for id in ids]
    return states[-1]


def undo_last_answer(learner: Learner) -> Undoable:
    latest = learner.history.state().latest
    if not latest:
        raise UserError(
            "The learner '{learner}' has no answer to undo. An exam's answers stay.", learner=learner.history.learner
        )
    undo_answer(learner, latest[-1].id)
    return latest[-1]


def set_suspended(learner: Learner, skills: Iterable[str], suspended: bool, id: str | None = None) -> LearnerState:
    time, day = learner.now().astimezone(UTC), learner.today()
    entry = Suspension(id=id or uuid4().hex, time=time, day=day, skills=tuple(skills), suspended=suspended)
    return learner.history.append(entry)


def change_settings(learner: Learner, changes: Changes) -> LearnerState:
    state = learner.history.state()
    if state.settings.changed(changes) == state.settings:
        return state
    entry = SettingsChange(id=uuid4().hex, time=learner.now().astimezone(UTC), day=learner.today(), changes=changes)
    return learner.history.append(entry)


def exam_date_change(learner: Learner, typed: str | None) -> Changes:
    if typed is None:
        return {}
    if typed.strip().lower() == "none":
        return {"exam_date": None}
    today = learner.today()
    try:
        day = date(*map(int, typed.split("-")))
    except (ValueError, TypeError, OverflowError):
        day = None
    if day is None or day.year < 1000:
        raise UserError(
            "Cannot read the date '{typed}'. Give --exam-date as year-month-day, like {today}, or 'none'.",
            typed=typed,
            today=today,
        )
    if day < today:
        raise UserError("{day} has passed. Give --exam-date a day from {today} on, or 'none'.", day=day, today=today)
    return {"exam_date": day.isoformat()}


def find_skills(
    learner: Learner, names: Sequence[str], topics: Sequence[str] | None, units: Sequence[str] | None
) -> list[str]:
    """The skills meant by topics, units and ids of skills or templates. A suspended one may have left the bank."""
    bank = learner.bank
    known = {template.skill for template in bank.templates} | learner.history.state().suspended
    selected = bank.select(topics, units=units) if topics or units else []
    if units:
        # A unit beyond the course does not take with it the skills that it shares with a taught one.
        beyond = bank.course.beyond
        taught = {template.skill for template in bank.templates if template.id not in beyond}
        selected = [template for template in selected if template.id not in beyond or template.skill not in taught]
    skills = [template.skill for template in selected]
    for name in names:
        if name in known:
            skills.append(name)
        elif template := bank.find(name):
            skills.append(template.skill)
        elif any(template.topic.casefold() == name.casefold() for template in bank.templates):
            raise UserError("'{name}' is a topic, not a skill. For all of its skills, give --topic {name}.", name=name)
        else:
            raise UserError("There is no skill '{name}'. {advice}", name=name, advice=suggestion(name, known))
    return list(dict.fromkeys(skills))
