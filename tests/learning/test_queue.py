from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st
from made_up_answers import NOON, RIGHT, SLIP, answer

from quizgen.learning.queue import NEW_SKILLS_A_DAY, Skill, Turn, next_in_drill, review_queue
from quizgen.learning.state import LearnerState, advance, replay

TODAY = NOON.date()
SKILLS = [Skill(name, "topic") for name in "abcdefgh"]


def sit(choose, state, results):
    turns = []
    for result in results:
        if (skill := choose(state, turns)) is None:
            break
        turns.append(Turn(skill.id, skill.id, result))
        if result is not None:
            state = advance(state, answer(RIGHT if result else SLIP, skill=skill.id), {})
    return "".join(turn.skill for turn in turns)


def drill(results, skills=SKILLS, log=()):
    return sit(lambda state, turns: next_in_drill(skills, state, TODAY, turns), replay(log, {}), results)


def test_due_comes_first_then_new_then_the_rest():
    log = [answer(skill=skill, when=NOON - timedelta(days=ago)) for skill, ago in [("d", 30), ("c", 3), ("a", 0)]]
    assert drill([True] * 4, SKILLS[:4], log) == "dcba"


def test_topics_take_turns_and_prerequisites_come_first():
    skills = [Skill("a", "x"), Skill("b", "x"), Skill("c", "y", ("b",)), Skill("d", "y")]
    assert drill([True] * 4, skills) == "adbc"


def test_a_miss_returns_after_other_questions():
    assert drill([False, *[True] * 5]) == "abcdae"


def test_a_drill_of_one_skill_goes_on():
    assert drill([False, None, True, True], SKILLS[:1]) == "aaaa"


@given(st.lists(st.sampled_from([True, False, None]), min_size=30, max_size=30))
def test_a_review_ends_whatever_the_answers(results):
    asked = sit(
        lambda state, turns: next(iter(review_queue(SKILLS, state, TODAY, turns)), None), LearnerState(), results
    )
    assert all(asked.count(skill) <= 2 for skill in asked)
    assert len({skill for skill, result in zip(asked, results, strict=False) if result is not None}) <= NEW_SKILLS_A_DAY
