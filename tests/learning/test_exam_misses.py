"""What a wrong answer on paper does to the next review."""

from datetime import timedelta
from itertools import repeat

import pytest
from made_up_answers import NOON, OTHER, RIGHT, SHARED, SLIP, answer, replay
from msgspec.structs import replace

from quizgen.app.banks import open_bank
from quizgen.learning.diagnosis import Beliefs
from quizgen.learning.log import Reminder, withdrawal
from quizgen.learning.papers import retracted_sitting, retraction, same_paper, student_mark
from quizgen.learning.picks import Situation, Skill
from quizgen.learning.probes import most_telling
from quizgen.learning.queue import review_queue
from quizgen.learning.schedule import due_on
from quizgen.model.answer import mistakes_in
from quizgen.questions.build import build_question

TODAY = NOON.date()


def on_screen(typed, template="skill", skill="skill"):
    entry = answer(typed, skill=skill)
    return replace(entry, question=replace(entry.question, template=template))


def on_paper(*given, **fields):
    return replace(on_screen(*given), **{"graded": NOON, "sitting": "exam"} | fields)


def waiting(*log):
    return [(miss.sitting, miss.template) for miss in replay(log, {}).unpractised("skill")]


def test_a_right_answer_later_in_the_exam_leaves_the_skill_due():
    state = replay([on_paper(SLIP), on_paper(RIGHT)], {})
    assert due_on(state, "skill", TODAY) == TODAY
    assert due_on(replay([on_screen(SLIP), on_screen(RIGHT)], {}), "skill", TODAY) >= TODAY + timedelta(days=1)


def test_practice_clears_its_own_template_or_else_the_first_that_waits():
    missed = on_paper(SLIP, "one"), on_paper(SLIP, "two")
    assert waiting(*missed, on_screen(RIGHT, "two")) == [("exam", "one")]
    assert waiting(*missed, on_screen(RIGHT, "other")) == [("exam", "two")]


def test_a_reminder_reopens_only_its_own_exams_misses():
    reminder = Reminder(id="late", time=NOON, day=TODAY, sitting="final", templates=("skill",))
    assert waiting(on_paper(SLIP), on_paper(SLIP, sitting="final"), on_screen(RIGHT), reminder) == [("final", "skill")]


def test_misses_are_asked_by_their_likeliest_mistake_and_unexplained_ones_last():
    state = replay([on_paper(OTHER, "a", "a"), on_paper(SHARED, "b", "b"), on_paper(SLIP, "c", "c")], {})
    state.knowledge.beliefs.chances = {"doubled": 0.1, "added": 0.3, "slip": 0.2}
    queue = review_queue(Situation([Skill(name, "topic") for name in "abc"], state, TODAY))
    assert [(pick.template, pick.mistake) for pick in queue] == [("b", "added"), ("c", "slip"), ("a", None)]


def test_the_question_shows_the_mistake_made_on_paper_if_any_can():
    template = open_bank().find("conv-output-shape")
    drawn = [build_question(template, seed) for seed in range(20)]
    for mistake in {
        mistake for question in drawn for (mistake, *more), *_ in question.answer.wrong.values() if not more
    }:
        assert any(mistake in mistakes_in(trap) for trap in most_telling(Beliefs(), drawn, mistake).traps)
    assert most_telling(Beliefs(), repeat(drawn[0]), "no-such-mistake") == drawn[0]

    # Where no option can be exchanged, it is the choice of question that must show it.
    typed = build_question(template, 0, options=0)
    telling = typed.with_answer(replace(typed.answer, wrong={1: (("x",),), 2: (("y",),)}))
    showing = typed.with_answer(replace(typed.answer, wrong={1: (("x", "z"),), 2: (("x", "y"),)}))
    assert most_telling(Beliefs(), [telling, showing], "z") == showing


@pytest.mark.parametrize(
    ("other", "same"),
    [
        ("exam-1-002~aa", True),
        ("exam-2-001~aa", True),
        ("exam-1-001~bb", False),
        ("exam-1-002", True),
        ("exam-2-001", False),
    ],
)
def test_a_paper_is_known_by_its_student_or_else_by_its_copy(other, same):
    assert same_paper(on_paper(SLIP, id="exam-1-001~aa"), on_paper(SLIP, id=other)) == same


def test_a_students_mark_never_changes_as_histories_hold_it():
    assert student_mark("exam", "0429") == "~de30c240"


def test_taking_back_one_answer_retracts_no_exam():
    entry = on_paper(SLIP, id="exam-1-001")
    assert (retracted_sitting(retraction(entry, NOON)), retracted_sitting(withdrawal(entry))) == ("exam", None)
