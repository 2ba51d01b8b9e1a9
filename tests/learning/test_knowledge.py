import subprocess
import sys
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import msgspec
import pytest
from fsrs import Card, Rating, Scheduler
from hypothesis import given
from hypothesis import strategies as st
from made_up_answers import NOON, OTHER, RIGHT, SHARED, SLIP, answer

from quizgen.learning.knowledge import Knowledge, due_day, learn, practise, predict, ready_to_type
from quizgen.learning.memory import days_until, recall, reviewed

TODAY = NOON.date()


def knowing(*answers):
    knowledge = Knowledge()
    for each in answers:
        learn(knowledge, each.question.skill, each)
    return knowledge


@given(st.lists(st.tuples(st.integers(0, 40), st.booleans()), min_size=1, max_size=6), st.floats(0.7, 0.97))
def test_sure_answers_give_what_the_fsrs_library_gives(steps, retention):
    scheduler = Scheduler(desired_retention=retention, learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    card, memory, now = Card(card_id=1), None, NOON
    for gap, correct in steps:
        now += timedelta(gap)
        card, _ = scheduler.review_card(card, Rating.Good if correct else Rating.Again, now)
        memory = reviewed(memory, now.date(), correct, float(correct), 0)
    later = now + timedelta(9)
    assert recall(memory, later.date()) == pytest.approx(scheduler.get_card_retrievability(card, later))
    assert days_until(memory, retention) == (card.due - now).days


def test_intervals_grow_for_someone_who_studies_a_little_earlier_each_night():
    log = [answer(when=NOON + night * timedelta(hours=23, minutes=55)) for night in range(5)]
    growth = [knowing(*log[:count]).skills["skill"].stability for count in range(1, 6)]
    assert all(later > earlier + 2 for earlier, later in pairwise(growth))


def test_a_missed_skill_is_due_until_it_is_put_right():
    assert due_day(knowing(answer(SLIP)), "skill", 0.9) == TODAY
    assert due_day(knowing(answer(SLIP), answer()), "skill", 0.9) == TODAY + timedelta(1)


def test_a_right_answer_counts_for_less_the_easier_it_was_to_guess():
    def after(option_count):
        knowledge = Knowledge()
        practise(knowledge, "skill", "topic", TODAY, True, option_count)
        return knowledge.skills["skill"].stability, predict(knowledge, "skill", TODAY + timedelta(1))

    for of_two, of_four, typed in zip(after(2), after(4), after(0), strict=True):
        assert of_two < of_four < typed


def test_a_known_topic_earns_long_intervals_at_once():
    def first_interval(topic):
        knowledge = knowing(*(answer(skill=name) for name in "abc"))
        practise(knowledge, "new", topic, TODAY, True)
        return (due_day(knowledge, "new", 0.9) - TODAY).days

    assert first_interval("topic") >= 7 > first_interval("another topic")


def test_ability_carries_over_to_unseen_skills_and_recall_falls_with_time():
    strong, weak = (knowing(*(answer(typed, skill=name) for name in "abcde")) for typed in (RIGHT, OTHER))
    assert predict(strong, "new", TODAY) > predict(Knowledge(), "new", TODAY) > predict(weak, "new", TODAY)
    assert predict(strong, "a", TODAY + timedelta(1)) > predict(strong, "a", TODAY + timedelta(90))


def test_typing_starts_after_two_right_and_stops_after_a_miss():
    log = [answer(), answer(), answer(SLIP)]
    assert [ready_to_type(knowing(*log[:count]), "skill") for count in range(4)] == [False, False, True, False]


@given(st.lists(st.tuples(st.sampled_from([RIGHT, SLIP, SHARED, OTHER, None]), st.integers(-9000, 9000)), min_size=1))
def test_any_log_with_any_clock_gives_sound_knowledge_that_survives_caching(steps):
    log = [answer(typed, NOON + timedelta(hours=hours)) for typed, hours in steps]
    cached = msgspec.json.decode(msgspec.json.encode(knowing(*log[:-1])), type=Knowledge)
    learn(cached, "skill", log[-1])
    assert cached == knowing(*log)
    assert 0 < predict(cached, "skill", TODAY) < 1
    assert (due_day(cached, "skill", 0.9) > cached.skills["skill"].last_day) == (steps[-1][0] == RIGHT)
    assert all(0 < chance < 1 for chance in cached.beliefs.chances.values())


def test_the_prediction_benchmark_does_not_look_at_the_row_it_predicts(tmp_path):
    def predictions(last):
        log = tmp_path / "log.csv"
        rows = f"a,add,2026-03-01T10:00Z,1\nb,add,2026-03-01T11:00Z,0\na,add,2026-03-03T10:00Z,{last}\n"
        log.write_text("learner,skill,time,correct\n" + rows, encoding="utf-8-sig")
        script = Path(__file__).parents[2] / "benchmarks" / "predict.py"
        return [float(line) for line in subprocess.check_output([sys.executable, script, log]).splitlines()]

    first, other_learner, again = predictions(1)
    assert predictions(0) == [first, other_learner, again]
    assert first == other_learner < again
