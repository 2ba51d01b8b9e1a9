"""What a learner and their instructor are told agrees with what happened."""

import json
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from quizgen.app.banks import open_bank
from quizgen.app.history.stats import stats_report
from quizgen.app.hosting.class_progress import class_progress
from quizgen.app.hosting.classes import founding_links
from quizgen.app.study.changes import change_settings, set_suspended
from quizgen.app.study.due import due_report
from quizgen.app.study.learner import Learner
from quizgen.app.study.sitting import Sitting
from quizgen.app.study.sitting_state import SittingPlan
from quizgen.app.study.summary import summarise
from quizgen.formats.roster import Person
from quizgen.learning.log import answer_entry
from quizgen.questions.build import build_question
from quizgen.store.classes import Class, save_members
from quizgen.store.database import Database

BANK = open_bank()


class Course:
    def __init__(self, database):
        self.database, self.time = database, datetime(2026, 3, 2, 20, tzinfo=UTC)

    def learner(self, topics=None, templates=None, opened=None, name=None):
        return Learner(
            self.database, name, BANK, BANK.select(topics, templates), lambda: self.time, BANK.within(opened)
        )

    def wait(self, **time):
        self.time += timedelta(**time)


@pytest.fixture
def course(tmp_path):
    with closing(Database(str(tmp_path / "quizgen.db"))) as database:
        yield Course(database)


def reply(sitting, mistake=None):
    question = sitting.next_question().question
    wrong = [value for value, ways in question.answer.wrong.items() if (mistake,) in ways]
    sitting.answer(question.answer.text([*wrong, question.answer.key][0]))


@pytest.mark.parametrize(("mode", "typed"), [("choice", "B"), ("typed", "2")])
def test_one_reply_to_every_question_names_no_mistake(quizgen, mode, typed):
    quizgen("drill", "--template", "check-shape-table", "--mode", mode, "--seed", 1, "--json", stdin=f"{typed}\n" * 10)
    stats = json.loads(quizgen("stats", "--json").stdout)
    assert (stats["answers"], stats["mistakes"]) == (10, [])


def test_the_summary_of_one_topic_counts_what_is_due_in_all(quizgen):
    quizgen("drill", "--topic", "convolution", "-n", 3, "--json", stdin="?\n" * 3)
    due = json.loads(quizgen("due", "--json").stdout)["due"]
    assert due and f"Still waiting today: {due} due" in quizgen("drill", "--topic", "history", stdin="q\n").stdout
    quizgen("settings", "--new-skills", 0)
    assert f"None of the skills you chose is due.\nDue now: {due}." in quizgen("review", "--topic", "history").stdout
    assert quizgen("due", "--topic", "history").stdout.startswith("Among the skills you chose")


def test_an_exams_miss_on_a_closed_topic_is_reviewed_until_it_is_right(course):
    learner = course.learner(["history"], opened=["history"])
    change_settings(learner, {"new_skills": 0})
    question = build_question(BANK.find("pool-output-shape"), 1)
    missed = answer_entry(question, None, None, id="exam-1-1", sitting="exam-1", local_time=course.time, seconds=0)
    learner.history.append(replace(missed, graded=course.time))
    assert due_report(learner).skills == ["pool-shape"]
    assert Sitting(learner, SittingPlan(count=1)).next_question().question.topic == "history"
    sitting = Sitting(learner, SittingPlan(mode="typed"))
    assert (sitting.next_question().reason, sitting.next_question().question.template) == ("exam", question.template)
    sitting.dont_know()
    reply(Sitting(learner, sitting.progress))
    course.wait(days=30)
    assert due_report(learner).due == 0


def test_suspending_every_skill_ends_a_drill_and_says_so(quizgen):
    drill = ("drill", "--template", "pool-output-shape")
    shown = quizgen(*drill, stdin="suspend\nA\n").stdout
    assert "Question 2" not in shown and "Every skill of this sitting is suspended" in shown
    assert "Question" not in (again := quizgen(*drill).stdout) and "quizgen resume" in again


def test_a_skill_of_two_topics_counts_under_the_open_one_for_student_and_instructor(course):
    group = Class(name="a", url="http://localhost", lang="en", topics=("parameters",))
    members = [link.member for link in founding_links(course.database, group, [Person("1", "Ana")])]
    save_members(course.database, members, group)
    reply(
        Sitting(course.learner(templates=["grouped-conv-parameters"], name="a/1"), SittingPlan(count=1, mode="typed"))
    )
    (own,) = stats_report(course.learner(group.topics, opened=group.topics, name="a/1"), "en").topics
    (row,) = class_progress(course.learner(), group).students
    assert own.mastery and row.mastery == {"parameters": pytest.approx(own.mastery, abs=1e-4)}


def test_the_promised_minutes_are_those_of_one_review(course):
    learner = course.learner()
    change_settings(learner, {"minutes": 4, "new_skills": 30})
    due = due_report(learner)
    assert (due.new, due.minutes, due.tomorrow.minutes) == (30, 4, 4)


def test_time_away_is_not_charged_to_the_review_or_the_pace(course):
    sitting = Sitting(course.learner(), SittingPlan(minutes=4, mode="typed"))
    usual = sitting.state.pace.overall
    sitting.next_question()
    course.wait(hours=1)
    reply(sitting)
    assert sitting.progress.seconds == sitting.state.pace.overall == usual
    sitting.next_question()
    course.wait(minutes=3)
    sitting.carry_on()
    course.wait(seconds=10)
    reply(sitting)
    assert sitting.progress.seconds == usual + 10


def test_a_mistake_gained_and_lost_in_one_sitting_is_left_behind(course):
    sitting = Sitting(course.learner(templates=["pool-output-shape"]), SittingPlan(count=30, mode="typed", seed=1))
    while not sitting.held:
        reply(sitting, "forgot-plus-one")
    sitting.undo()
    assert summarise(sitting).cleared == []
    reply(sitting, "forgot-plus-one")
    while sitting.held:
        reply(sitting)
    assert summarise(sitting).cleared == [sitting.learner.mistake_name("forgot-plus-one", "en")]


@pytest.mark.parametrize("leave", [Sitting.skip, Sitting.suspend])
def test_skipping_new_skills_does_not_lengthen_a_review(course, leave):
    sitting, totals = Sitting(course.learner(), SittingPlan(seed=1)), []
    while asking := sitting.next_question():
        totals.append(asking.total)
        leave(sitting)
    assert totals == [5] * 5


def test_skills_suspended_from_elsewhere_are_not_asked(course):
    learner = course.learner(["pooling"])
    sitting = Sitting(learner, SittingPlan(count=5, mode="choice"))
    sitting.next_question()
    set_suspended(learner, learner.templates, True)
    sitting.answer("A")
    summary = summarise(sitting)
    assert sitting.next_question() is None and (summary.answered, summary.all_suspended) == (1, True)
