"""A mock once it is over: each question with the learner's answer, the key and the verdict."""

from contextlib import suppress
from typing import Literal

from msgspec import Struct

from quizgen.app.study.responses import Texts, open_parts, texts_in
from quizgen.exams.mock.mock import Mock, earned
from quizgen.exams.mock.responses import Marking, mark_silently
from quizgen.exams.mock.state import Place
from quizgen.model.answer import Unreadable
from quizgen.model.content import Spans
from quizgen.model.errors import UserError
from quizgen.model.marking import Verdict
from quizgen.model.question import Part, Question

Outcome = Literal["right", "partly-right", "wrong", "blank", "not-reached", "withdrawn", "to-mark"]


class MarkedPlace(Struct, frozen=True, kw_only=True):
    """One question of a marked paper."""

    number: int
    place: Place
    outcome: Outcome
    earned: float
    title: str
    question: Question | None
    """None if the bank no longer has it as it was. The place's entry still has it as text."""
    verdict: Verdict | None
    """None for a blank, or without the question."""
    advice: tuple[Spans, ...]
    mistakes: tuple[Spans, ...]
    """The names of those in the likeliest explanation."""
    has_lesson: bool

    @property
    def texts(self) -> Texts:
        return texts_in(self.question, self.place.typed) if self.question else {}

    @property
    def written(self) -> list[Part]:
        """The open parts that were not left blank."""
        return [part for part in open_parts(self.question) if self.texts[part.id].strip()] if self.question else []

    @property
    def to_mark(self) -> list[Part]:
        return [part for part in self.written if part.id not in self.place.ticks]

    @property
    def is_miss(self) -> bool:
        """Whether the next review will take it up."""
        return self.outcome in ("partly-right", "wrong", "blank")


def marked_paper(mock: Mock, lang: str) -> list[MarkedPlace]:
    assert mock.state.score, "the mock is still open"
    return [marked_place(mock, number, lang) for number in range(1, mock.total + 1)]


def outcome_of(mock: Mock, number: int) -> Outcome:
    place = mock.place(number)
    if place.waiting:
        return "to-mark"
    if place.typed:
        return "right" if place.entry.correct else "partly-right" if place.score else "wrong"
    return "withdrawn" if place.withdrawn else "blank" if mock.is_evidence(number) else "not-reached"


def marked_place(mock: Mock, number: int, lang: str) -> MarkedPlace:
    place, learner = mock.place(number), mock.learner
    entry = place.entry
    # An answer in words may mean nothing in another language.
    question, marking = _as_marked(mock, place, lang) or _as_marked(mock, place, entry.question.lang) or (None, None)
    known = question.mistakes if question else {}
    likeliest = entry.explanations[0] if entry.explanations else ()
    template = mock.questions.bank.find(place.template) if question else None
    return MarkedPlace(
        number=number,
        place=place,
        outcome=outcome_of(mock, number),
        earned=earned(place),
        title=template.title(lang) if template else learner.skill_title(entry.question.skill, lang),
        question=question,
        verdict=marking.verdict if marking else None,
        advice=marking.advice if marking else (),
        mistakes=tuple([known[each].name if each in known else learner.mistake_name(each, lang) for each in likeliest]),
        has_lesson=entry.question.skill in learner.bank.lesson_files,
    )


def _as_marked(mock: Mock, place: Place, lang: str) -> tuple[Question, Marking | None] | None:
    """The question, if it can still be built and still gives the answer the score that it got."""
    with suppress(UserError, Unreadable):
        if question := mock.questions.build(place, lang):
            marking = mark_silently(question, place.typed, place.ticks) if place.typed else None
            if not (marking and marking.verdict) or marking.verdict.score * (1 - place.waiting) == place.score:
                return question, marking
    return None
