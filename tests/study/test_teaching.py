"""Lessons, fading examples, steps and help, as both front ends get them from a sitting."""

from datetime import UTC, datetime, timedelta

import pytest
from msgspec import json
from taught_bank import write_bank

from quizgen.app.banks import open_bank
from quizgen.app.study.changes import undo_last_answer
from quizgen.app.study.learner import Learner
from quizgen.app.study.sitting import Sitting
from quizgen.app.study.sitting_state import SittingPlan, SittingProgress
from quizgen.learning.log import AnswerEntry, StepEntry, effective_entries
from quizgen.model.answer import Unreadable
from quizgen.model.content import plain_text
from quizgen.model.records import key_text
from quizgen.store.database import Database


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    return open_bank([write_bank(tmp_path_factory.mktemp("bank"))])


@pytest.fixture
def sit(tmp_path, bank):
    """Opens the first question of a drill on some templates, some days after the first."""
    database = Database(str(tmp_path / "history.db"))

    def begin(*templates, day=0, **plan):
        chosen, now = bank.select(None, templates), datetime(2026, 3, 2, 20, tzinfo=UTC) + timedelta(day)
        learner = Learner(database, None, bank, chosen, lambda: now, named=chosen)
        sitting = Sitting(learner, SittingPlan(**{"count": 10, "seed": day, "mode": "typed"} | plan))
        sitting.next_question()
        return sitting

    yield begin
    database.close()


def resumed(sitting):
    return Sitting(sitting.learner, json.decode(json.encode(sitting.progress), type=SittingProgress))


def solve(sitting):
    """Answers the open question rightly, and returns how many of its steps were shown."""
    question, work = sitting.next_question().question, sitting.work
    if not work:
        sitting.answer(key_text(question))
        return 0
    while work.current:
        work = sitting.answer_step(str(work.current.answer.key))
    return work.shown


def logged(sitting, kind):
    return [entry for entry in effective_entries(sitting.learner.history.entries()) if isinstance(entry, kind)]


def test_a_lesson_is_followed_by_an_example_that_fades_until_two_in_a_row_are_right(sit):
    sitting = sit("fence", count=None, skill="fence", guided=True)
    preface = resumed(sitting).preface()
    assert preface.lesson.title == "All about fence"
    assert preface.example.question.given != sitting.next_question().question.given
    sitting.close_preface(read=True)
    shown = []
    while (sitting := resumed(sitting)).next_question():
        assert sitting.preface() is None
        shown.append(solve(sitting))
    assert shown == [2, 1, 0, 0]
    memory = sitting.state.knowledge.skills["fence"]
    assert (memory.answers, memory.right) == (2, 2)


def test_the_example_comes_back_after_a_miss_and_a_first_lessons_steps_are_no_lapse(sit):
    sitting = sit("fence", guided=True)
    sitting.close_preface(read=True)
    solve(sitting)
    sitting.next_question()
    sitting.answer_step("1")
    sitting.answer_step("1")
    sitting.next_question()
    assert sitting.work.shown == 2
    assert not sitting.state.knowledge.skills and not sitting.state.missed


def test_a_skipped_lesson_leaves_a_whole_question_that_counts(sit):
    sitting = sit("fence", guided=True)
    sitting.close_preface(read=False)
    assert solve(sitting) == 0 and sitting.state.knowledge.skills["fence"].right == 1


def lessons_met(sit, skills, read):
    met = []
    for skill in skills:
        sitting = sit(skill, guided=True)
        met.append(sitting.preface() is not None)
        sitting.close_preface(read)
        solve(sitting)
    return met


SKILLS = ["add-a", "add-b", "add-c", "add-d", "add-e", "add-f"]


def test_someone_who_knows_it_is_placed_in_a_topic_then_everywhere_until_they_miss(sit):
    assert lessons_met(sit, SKILLS, read=False) == [True, True, False, True, False, False]
    sitting = sit("add-f", day=1, guided=True)
    assert sitting.preface() is None
    sitting.answer("1000")
    sitting.next_question()
    assert sitting.preface().lesson.skill == "add-f"


def test_someone_who_reads_lessons_keeps_getting_them(sit):
    assert all(lessons_met(sit, SKILLS, read=True))


def test_reading_a_lesson_again_is_help_unless_it_was_due(sit):
    sitting = sit("add-a")
    for _ in range(2):
        assert sitting.next_question() and sitting.lesson()
        solve(sitting)
    sitting.lesson()
    solve(sitting)
    assert [entry.help for entry in logged(sitting, AnswerEntry)] == [(), ("lesson",), ()]


def test_steps_are_committed_one_by_one_and_follow_the_learners_own_values(sit):
    sitting = sit("fence")
    gaps, price = sitting.next_question().question.given.values()
    assert sitting.begin_steps()
    with pytest.raises(Unreadable):
        sitting.answer_step("many")
    assert not logged(sitting, StepEntry)
    assert sitting.answer_step(str(gaps)).verdicts[-1].mistakes == ("no-end-post",)
    assert [step.typed for step in logged(sitting, StepEntry)] == [str(gaps)]
    sitting = resumed(sitting)
    own, key = sitting.answer_step(str(gaps * price)), sitting.answer_step(str((gaps + 1) * price + 7))
    assert [(work.verdicts[-1].correct, work.verdicts[-1].follows_through) for work in (own, key)] == [
        (True, True),
        (True, False),
    ]
    assert key.current is None and sitting.last_marked().work == key
    assert (sitting.state.answers, sitting.state.right) == (1, 0)
    assert sitting.state.knowledge.beliefs.chances["no-end-post"] > 0.1


def test_a_step_is_not_blamed_on_a_mistake_in_an_earlier_one_that_was_right(sit):
    sitting = sit("fence")
    gaps, price = sitting.next_question().question.given.values()
    sitting.begin_steps()
    sitting.answer_step(str(gaps + 1))
    verdict = sitting.answer_step(str(gaps * price)).verdicts[-1]
    assert not verdict.correct and not verdict.mistakes
    assert [step.possible_mistakes for step in logged(sitting, StepEntry)] == [("no-end-post",), ()]


def test_a_step_is_evidence_of_each_of_its_skills_once_and_undo_takes_it_back(sit):
    solve(sit("add-a"))
    solve(sit("add-b"))
    sitting = sit("fence", day=1)
    before = sitting.learner.history.state().knowledge
    for undo in (sitting.undo, lambda: undo_last_answer(sitting.learner)):
        sitting.begin_steps()
        solve(sitting)
        assert [sitting.state.knowledge.skills[skill].right for skill in ("add-a", "add-b", "fence")] == [2, 2, 0]
        undo()
        assert sitting.learner.history.state().knowledge == before == sitting.learner.history.rebuild().knowledge
        assert not logged(sitting, StepEntry)


def test_a_step_starts_no_skill(sit):
    solve(sit("add-a"))
    sitting = sit("fence", day=1)
    sitting.begin_steps()
    solve(sitting)
    assert logged(sitting, StepEntry)[0].skills.keys() == {"add-a", "add-b"}
    for state in (sitting.state, sitting.learner.history.rebuild()):
        assert {skill: memory.answers for skill, memory in state.knowledge.skills.items()} == {"add-a": 2, "fence": 1}
    assert sit("add-b", day=1).preface().lesson.skill == "add-b"


def test_undo_in_the_middle_takes_back_only_the_open_questions_steps(sit):
    sitting = sit("fence")
    solve(sitting)
    second = sitting.next_question()
    sitting.begin_steps()
    sitting.answer_step("1")
    assert sitting.undo() and sitting.next_question() == second and sitting.work is None
    assert not logged(sitting, StepEntry) and sitting.state.answers == 1


@pytest.mark.parametrize("way", ["quit", "skip", "undo"])
def test_a_hint_stays_on_its_numbers(sit, way):
    sitting = sit("fence")
    if way == "undo":
        sitting.answer("1")
    hinted = sitting.next_question().question
    assert plain_text(sitting.hint()) == "Both ends have a post."
    if way == "undo":
        sitting.undo()
        sitting.answer("1")
    else:
        if way == "skip":
            sitting.skip()
        sitting = sit("fence")
    assert sitting.next_question().question.given == hinted.given
    solve(sitting)
    assert logged(sitting, AnswerEntry)[-1].help == ("hint",) and sitting.state.right == 0


def test_a_miss_is_placed_at_its_step_and_the_steps_on_offer_are_no_second_lapse(sit):
    sitting = sit("fence", count=1)
    missed = sitting.next_question().question
    sitting.answer(str(missed.given["gaps"] * missed.given["price"] + 7))
    assert sitting.last_marked().wrong_step.id == "posts"
    memory = sitting.state.knowledge.skills["fence"]
    assert sitting.retry_in_steps() and sitting.next_question().question.given != missed.given
    solve(sitting)
    assert sitting.state.knowledge.skills["fence"] == memory and sitting.next_question() is None


def test_a_guess_counts_as_not_known_and_can_be_undone(sit):
    sitting = sit("add-a")
    solve(sitting)
    sitting.next_question()
    assert sitting.guessed() and not sitting.guessed()
    assert [entry.help for entry in logged(sitting, AnswerEntry)] == [("guessed",)]
    assert (sitting.state.answers, sitting.state.right, [*sitting.state.missed]) == (1, 0, ["add-a"])
    assert sitting.undo() and sitting.state.answers == 0
    solve(sitting)
    assert sitting.state.right == 0


def test_an_example_comes_back_for_someone_who_keeps_missing(sit):
    sitting = sit("fence", guided=True)
    sitting.close_preface(read=False)
    while sitting.next_question().remedy != "example":
        sitting.dont_know()
    assert sitting.preface().example and not sitting.preface().lesson
    sitting.close_preface(read=True)
    assert [solve(sitting) for _ in range(3)] == [2, 1, 0]
    assert sitting.state.right == 1
