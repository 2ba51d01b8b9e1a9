from datetime import timedelta
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_answers import NOON, OTHER, RIGHT, SLIP, answer, not_guessing, replay

from quizgen.learning.picks import Pick, Situation, Skill, Turn
from quizgen.learning.queue import next_in_drill, review_queue, within_budget
from quizgen.learning.state import LearnerState, advance

TODAY = NOON.date()
SKILLS = [Skill(name, "topic") for name in "abcdefgh"]


def sit(choose, state, results, miss=OTHER):
    turns = []
    for result in results:
        if (pick := choose(state, turns)) is None:
            break
        skill = pick.skill
        turns.append(Turn(skill.id, skill.id, result, pick.mistake))
        if result is not None:
            state = advance(state, answer(RIGHT if result else miss, skill=skill.id), {})
    return "".join(turn.skill for turn in turns)


def drill(results, skills=SKILLS, log=()):
    return sit(lambda state, turns: next_in_drill(Situation(skills, state, TODAY), turns), replay(log, {}), results)


def test_due_comes_first_then_new_then_the_rest():
    log = [answer(skill=skill, when=NOON - timedelta(days=ago)) for skill, ago in [("d", 300), ("c", 30), ("a", 0)]]
    assert drill([True] * 4, SKILLS[:4], log) == "dcba"


def test_topics_take_turns_and_prerequisites_come_first():
    skills = [Skill("a", "x"), Skill("b", "x"), Skill("c", "y", ("b",)), Skill("d", "y")]
    assert drill([True] * 4, skills) == "adbc"


def test_easy_problems_that_much_depends_on_come_first():
    skills = [
        Skill("a", "x", (), 1, True, 9),
        Skill("b", "x", (), 2),
        Skill("c", "x", (), 1),
        Skill("d", "x", (), 1, False, 3),
    ]
    assert drill([True] * 4, skills) == "dcab"


def test_a_miss_returns_after_other_questions():
    assert drill([False, *[True] * 5]) == "abcdae"


def test_a_drill_of_one_skill_goes_on():
    assert drill([False, None, True, True], SKILLS[:1]) == "aaaa"


@given(st.lists(st.sampled_from([True, False, None]), min_size=40, max_size=40), st.sampled_from([SLIP, OTHER]))
def test_a_review_ends_whatever_the_answers(results, miss):
    def choose(state, turns):
        return next(iter(review_queue(Situation(SKILLS, state, TODAY), turns)), None)

    asked = sit(choose, LearnerState(), results, miss)
    assert len(asked) <= 2 * len(SKILLS) + 3
    assert all(asked.count(skill) <= (4 if miss == SLIP else 2) for skill in asked)


def holding_a_slip(**fields):
    """Three skills have shown one mistake, and none is due."""
    slips = [answer(SLIP, skill=skill) for skill in "abc" * 3]
    state = replay([*not_guessing(skill="a"), *slips, *(answer(skill=skill, wrong_answers={}) for skill in "abc")], {})
    return Situation(SKILLS[:3], state, TODAY, **fields)


def checks(now, *turns):
    return [(pick.skill.id, pick.mistake) for pick in review_queue(now, turns) if pick.reason == "mistake"]


def test_a_held_mistake_is_checked_on_the_least_asked_skill_that_can_show_it():
    assert checks(holding_a_slip(), Turn("a", "a", True), Turn("b", "b", True)) == [("c", "slip")]
    assert checks(holding_a_slip(can_show=lambda skill, mistake: skill == "b")) == [("b", "slip")]
    assert checks(holding_a_slip(can_show=lambda skill, mistake: False)) == []


def test_a_held_mistake_is_checked_three_times_and_never_on_a_skipped_skill():
    now, check = holding_a_slip(), Turn("a", "a", True, "slip")
    assert [len(checks(now, *[check] * count)) for count in (2, 3)] == [1, 0]
    assert checks(now, *(Turn(skill, skill, None) for skill in "abc")) == []


@pytest.mark.parametrize(("between", "place"), [(0, 3), (2, 1), (3, 0)])
def test_a_second_try_is_queued_once_and_three_questions_on(between, place):
    turns = [Turn("a", "a", False), *(Turn(skill, skill, True) for skill in "bcd"[:between])]
    reasons = [pick.reason for pick in review_queue(Situation(SKILLS, LearnerState(), TODAY), turns)]
    assert (reasons.index("retry"), reasons.count("retry")) == (place, 1)


def test_a_skill_weighs_more_the_more_depends_on_it():
    now = Situation(SKILLS, LearnerState(), TODAY)
    alone, relied_on = (now.priority(Skill("a", "topic", dependents=count))[1] for count in (0, 9))
    assert relied_on / alone == pytest.approx(1 + log(10) / 4)


@pytest.mark.parametrize(("time_for", "count"), [(0.49, 0), (0.5, 1), (1.49, 1), (1.51, 2), (99, 8)])
def test_a_question_is_started_if_half_of_it_fits(time_for, count):
    state, queue = LearnerState(), [Pick(skill, "new") for skill in SKILLS]
    assert within_budget(queue, state, time_for * state.pace.seconds("a")) == queue[:count]


def test_a_skill_comes_after_the_one_that_defines_its_terms_even_if_that_is_missed():
    skills = [Skill("a", "x", after=frozenset("b")), Skill("b", "x", difficulty=3), Skill("c", "x", ("b",))]
    assert drill([False] * 6, skills) == "bababa"
