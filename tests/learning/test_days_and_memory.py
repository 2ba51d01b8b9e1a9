from datetime import date, datetime, timedelta, timezone
from math import exp

import pytest
from fsrs import Scheduler
from msgspec.structs import replace

from quizgen.learning.days import latest_day, study_day
from quizgen.learning.knowledge import Knowledge, practise, predict, suspicion
from quizgen.learning.memory import Memory, days_until, recall, reviewed

DAY = date(2026, 3, 2)
MEMORY = Memory(stability=10, difficulty=5, last_day=DAY, answers=4, right=3, right_in_a_row=2)


def after(days):
    return DAY + timedelta(days)


def knowing(memory, durability=1):
    knowledge = Knowledge(durability=durability)
    practise(knowledge, "a", "topic", DAY, True)
    knowledge.skills["a"] = memory
    return knowledge


def test_a_study_day_turns_over_at_four_on_the_wall_clock():
    zone = timezone(timedelta(hours=9))
    assert study_day(datetime(2026, 3, 2, 3, 59, tzinfo=zone)) == after(-1)
    assert study_day(datetime(2026, 3, 2, 4, tzinfo=zone)) == DAY
    assert study_day(datetime(2026, 3, 2, 0, tzinfo=zone), 0) == DAY


def test_one_day_back_is_travel_and_more_is_a_corrected_clock():
    assert [latest_day(DAY, after(days)) for days in (-2, -1, 0, 1)] == [after(-2), DAY, DAY, after(1)]
    assert latest_day(None, DAY) == DAY


def test_stability_is_the_days_until_recall_is_nine_in_ten():
    assert recall(MEMORY, after(10)) == recall(MEMORY, after(30), durability=3) == pytest.approx(0.9)
    assert recall(MEMORY, DAY) == recall(MEMORY, after(-5)) == 1
    assert (days_until(MEMORY, 0.9), days_until(MEMORY, 0.9, durability=3)) == (10, 30)
    assert days_until(replace(MEMORY, stability=0.01), 0.9) == 1


def test_a_first_easy_answer_has_the_stability_that_fsrs_lists():
    assert reviewed(None, DAY, True, 1, 1).stability == pytest.approx(Scheduler().parameters[3])


def test_answers_are_tallied():
    def tally(memory):
        return memory.answers, memory.right, memory.right_in_a_row

    assert tally(reviewed(None, DAY, True, 1, 0)) == (1, 1, 1)
    assert tally(reviewed(MEMORY, after(9), True, 1, 0)) == (5, 4, 3)
    assert tally(reviewed(MEMORY, after(9), False, 0, 0)) == (5, 3, 0)


def test_a_doubtful_answer_is_the_average_of_sure_ones_and_a_right_one_never_sets_back():
    def stability(known, ease, correct=True):
        return reviewed(MEMORY, after(10), correct, known, ease).stability

    again, good, easy = stability(0, 0, correct=False), stability(1, 0), stability(1, 1)
    assert again < 10 < good < easy
    assert stability(0.8, 0.25) == pytest.approx(0.2 * again + 0.6 * good + 0.2 * easy)
    assert stability(0.01, 0) == 10


@pytest.mark.parametrize(
    ("correct", "options", "surprise"), [(True, 0, 0.1), (False, 0, -0.9), (True, 4, 0.075), (False, 4, -0.925)]
)
def test_durability_moves_with_the_surprise_of_a_later_answer(correct, options, surprise):
    knowledge = knowing(MEMORY, durability=2)
    practise(knowledge, "a", "topic", after(20), correct, options)
    assert knowledge.durability == pytest.approx(2 * exp(0.15 * surprise))


@pytest.mark.parametrize(("memory", "days"), [(MEMORY, 0), (replace(MEMORY, right_in_a_row=0), 10)])
def test_a_second_try_says_nothing_about_durability(memory, days):
    knowledge = knowing(memory)
    practise(knowledge, "a", "topic", after(days), False)
    assert knowledge.durability == 1


@pytest.mark.parametrize(("known", "ease"), [(5, 0), (6.5, 0.5), (8, 1)])
def test_a_new_skill_is_as_easy_as_its_topic_has_been(known, ease):
    knowledge = Knowledge(first_sights={"topic": (known, 8)})
    practise(knowledge, "a", "topic", DAY, True)
    assert knowledge.first_sights == {"topic": (known + 1, 9)}
    assert knowledge.skills["a"].stability == pytest.approx(reviewed(None, DAY, True, 1, ease).stability)


@pytest.mark.parametrize("options", [0, 2, 4])
def test_a_right_choice_is_discounted_by_bayes_rule(options):
    knowledge = Knowledge()
    prior = predict(knowledge, "a", DAY)
    lucky = (1 - prior) / options if options else 0
    practise(knowledge, "a", "topic", DAY, True, options)
    assert knowledge.first_sights["topic"] == (pytest.approx(prior / (prior + lucky)), 1)


def test_mistakes_never_shown_are_not_suspected():
    assert suspicion(Knowledge(), ["slip", "rare"]) == 0


@pytest.mark.parametrize(("right", "days", "ease"), [(4, 10, 1), (3, 10, 0), (4, 0, 0)])
def test_a_review_is_easy_only_on_a_later_day_and_if_never_missed(right, days, ease):
    knowledge = knowing(memory := replace(MEMORY, right=right))
    knowledge.first_sights["topic"] = (20, 20)
    practise(knowledge, "a", "topic", after(days), True)
    assert knowledge.skills["a"] == reviewed(memory, after(days), True, 1, ease)
