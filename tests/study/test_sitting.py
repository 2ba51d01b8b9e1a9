from datetime import UTC, datetime, timedelta

import pytest

from quizgen.app.catalog import open_bank
from quizgen.app.learner import Learner
from quizgen.app.progress import due_report, stats_report
from quizgen.app.sitting import Plan, Sitting
from quizgen.model.marking import Unreadable
from quizgen.model.records import answer_text
from quizgen.store.database import Database

START = datetime(2026, 3, 2, 20, tzinfo=UTC)


@pytest.fixture
def learner(tmp_path):
    bank = open_bank(None)

    def on_day(day=0, templates=None):
        database = Database(str(tmp_path / "history.db"))
        return Learner(database, None, bank, bank.select(None, templates), lambda: START + timedelta(days=day))

    return on_day


def answer_rightly(sitting):
    questions = []
    while asking := sitting.next_question():
        questions.append(asking.question)
        assert sitting.answer(answer_text(asking.question.answer, asking.question.unit)).correct
    return questions


def test_reviews_follow_the_schedule(learner):
    first = [question.skill for question in answer_rightly(Sitting(learner(), Plan(seed=1)))]
    count = min(5, len(learner().skills))
    assert len(set(first)) == count
    assert Sitting(learner(), Plan()).next_question() is None
    assert [due_report(learner(day)).due for day in (0, 1, 2)] == [0, 0, count]
    later = [question.skill for question in answer_rightly(Sitting(learner(2), Plan(seed=2)))]
    assert set(later[:count]) == set(first) and set(later[count:]).isdisjoint(first)


def test_a_review_stops_when_its_time_is_up(learner):
    seconds = [0]
    sitting = Sitting(learner(), Plan(minutes=1), timer=lambda: seconds[0])
    sitting.next_question()
    seconds[0] = 61
    sitting.dont_know()
    assert sitting.next_question() is None
    assert [entry.duration_ms for entry in learner().history.entries()] == [61_000]


def test_auto_moves_from_choices_to_typing_with_new_numbers(learner):
    questions = answer_rightly(Sitting(learner(templates=["pool-output-shape"]), Plan(count=4, seed=1)))
    assert [len(question.options) for question in questions] == [4, 4, 0, 0]
    assert len({question.prompt for question in questions}) == 4


def test_unreadable_and_skipped_answers_are_not_stored(learner):
    sitting = Sitting(learner(), Plan(count=2, mode="choice"))
    asking = sitting.next_question()
    with pytest.raises(Unreadable):
        sitting.answer("")
    assert sitting.next_question() is asking
    sitting.skip()
    assert (sitting.next_question().number, learner().history.entries()) == (2, [])


def test_a_repeated_mistake_is_summed_up_and_believed(learner):
    sitting = Sitting(learner(templates=["pool-output-shape"]), Plan(count=6, mode="typed", seed=1))
    while asking := sitting.next_question():
        wrong = asking.question.wrong_answers
        sitting.answer(
            answer_text(next((v for v in wrong if ("forgot-plus-one",) in wrong[v]), asking.question.answer))
        )
    assert "forgot-plus-one" in [way[0].id for way in sitting.summary().mistakes[0][0]]
    assert stats_report(learner(), "en").mistakes[0].id == "forgot-plus-one"
