"""The clock, the log and silent marking, below either front end."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction

import pytest

from quizgen.answers.choice import ChoiceAnswer
from quizgen.answers.number import NumberAnswer
from quizgen.answers.shape import ShapeAnswer
from quizgen.app.banks import open_bank
from quizgen.app.study.learner import Learner
from quizgen.exams.mock.mock import Closed, Mock
from quizgen.exams.mock.paper import Syllabus, set_paper
from quizgen.exams.mock.responses import mark_silently
from quizgen.exams.set.blueprint import Blueprint, Section
from quizgen.exams.timing import minutes_in
from quizgen.model.answer import Unreadable
from quizgen.model.marking import mark
from quizgen.model.values import Shape
from quizgen.questions.build import build_question

START = datetime(2027, 3, 14, 9, tzinfo=UTC)
THIRDS = NumberAnswer(key=Fraction(2, 3))


@pytest.fixture
def mock(database, sums):
    bank = open_bank([sums])
    learner = Learner(database, None, bank, bank.templates, now=lambda: START)
    syllabus = Syllabus.of_learner(learner, Blueprint(sections=(Section(questions=3),)))
    return Mock.begin(learner, set_paper(syllabus, "en", 5, 1, START))


def test_a_late_answer_is_not_taken(mock, logged):
    mock.learner.now = lambda: START + timedelta(seconds=299)
    mock.answer(1, mock.show(1, "en"), "A")
    second = mock.show(2, "en")
    mock.learner.now = lambda: START + timedelta(seconds=300)
    with pytest.raises(Closed):
        mock.answer(2, second, "A")
    mock.hand_in()
    assert [(answer.typed, answer.duration_ms) for answer in logged()] == [("A", 299_000)]


def test_a_crash_while_logging_leaves_all_or_nothing(mock, logged, monkeypatch):
    for number in (1, 2, 3):
        mock.answer(number, mock.show(number, "en"), "A")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("quizgen.store.mocks.close_mock", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        mock.hand_in()
    assert logged() == []
    for other in (Mock.unmarked(mock.learner), mock):
        other.hand_in()
    assert len(logged()) == 3


def test_two_front_ends_keep_each_others_answers(mock):
    other = Mock.unmarked(mock.learner)
    first, second = mock.show(1, "en"), other.show(2, "en")
    mock.answer(1, first, "A")
    other.answer(2, second, "B")
    mock.hand_in()
    assert [place.typed for place in mock.state.places] == ["A", "B", ""]
    with pytest.raises(Closed):
        other.answer(2, second, "C")


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        (THIRDS, "0.67"),
        (ChoiceAnswer.among(THIRDS, {each: THIRDS.block(each) for each in (THIRDS.key, 7)}), "0.67"),
        (NumberAnswer(key=1216), "1.216"),
        (ShapeAnswer(key=Shape((27, 27, 96))), "96x27x27"),
    ],
)
def test_advice_that_would_betray_the_key_waits_for_the_end(sums, answer, typed):
    question = build_question(open_bank([sums]).templates[0], 0).with_answer(answer)
    with pytest.raises(Unreadable) as in_a_drill:
        mark(question, typed)
    marking = mark_silently(question, typed)
    assert (marking.verdict.score, marking.advice) == (0, (in_a_drill.value.advice,))
    with pytest.raises(Unreadable) as refused:
        mark_silently(question, "whatever")
    assert refused.value.advice == answer.directions("en")


@pytest.mark.parametrize(
    ("duration", "minutes"),
    [
        ("60 minutes", 60),
        ("1.5 hours", 90),
        ("1h30", 90),
        ("1:15", 75),
        ("٤٥ دقيقة", 45),
        ("", None),
        ("a while", None),
    ],
)
def test_a_duration_is_read(duration, minutes):
    assert minutes_in(duration) == minutes
