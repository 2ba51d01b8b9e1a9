from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st
from made_up_answers import NOON, OTHER, RIGHT, SLIP, answer

from quizgen.learning.queue import Situation, Skill, Turn, next_in_drill, review_queue
from quizgen.learning.state import LearnerState, advance, replay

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
