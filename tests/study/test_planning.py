"""Being stuck, honest mastery and the exam, with the simulated learners of benchmarks/tutoring.py."""

import json
from datetime import date, timedelta

import pytest
from tutoring import (
    BANK,
    LECTURE,
    LECTURE_SKILLS,
    PADDING_AND_BIAS,
    ROOTS,
    errs,
    gives_up,
    guesses,
    never_getting,
    right_with,
    student,
)

from quizgen.app.history.stats import stats_report
from quizgen.app.study.draw import draw_question
from quizgen.app.study.due import due_report
from quizgen.app.study.learner import Learner
from quizgen.learning.picks import Pick
from quizgen.learning.queue import review_queue


def keep_to(one, *templates):
    one.learner = Learner(one.learner.history.database, None, BANK, BANK.select(None, templates), one.learner.now)


@pytest.mark.parametrize(
    ("skills", "reply", "plan"), [(PADDING_AND_BIAS, errs, {}), (ROOTS, guesses, {}), (ROOTS, gives_up, {"count": 8})]
)
def test_four_skills_never_got_take_a_third_at_most_and_nothing_builds_on_them(skills, reply, plan):
    with student(never_getting(skills, reply), seed=1) as one:
        one.study(10, **plan)
        stuck = {skill.id for skill in stats_report(one.learner, "en").stuck}
    assert one.share_of_commonest() <= 1 / 3 and not one.built_on(skills)
    assert stuck == one.skills_met & set(skills)


def test_the_task_changes_then_rests_grow_and_the_skill_always_comes_back():
    with student(never_getting({"size-backwards"}, errs), seed=1) as one:
        keep_to(one, "conv-output-size", "input-from-output", "kernel-from-sizes")
        one.study(20)
    tries = [(night, asking) for night, asking in one.log if asking.question.skill == "size-backwards"]
    assert [night for night, _ in tries] == [0, 0, 1, 2, 5, 12, 19]
    assert [asking.remedy for _, asking in tries[:5]] == [None, None, "example", "smaller", "different"]
    assert tries[4][1].question.template != tries[3][1].question.template
    before = one.log[one.log.index(tries[4]) - 1][1]
    assert (before.question.skill, before.remedy) == ("conv-size", "prerequisite")


def test_getting_it_at_last_lifts_the_flag_and_lets_the_rest_start():
    with student(errs, seed=1) as one:
        keep_to(one, "conv-output-size", "conv-output-shape")
        one.study(3)
        (rest,) = due_report(one.learner).resting
        assert (rest.skill, rest.holds_back, rest.until) == ("conv-size", 1, due_report(one.learner).next_review)
        one.reply = right_with(1)
        one.study(3)
        assert "conv-shape" in one.skills_met and not stats_report(one.learner, "en").stuck


def test_a_right_choice_is_confirmed_by_typing_before_anything_builds_on_it():
    with student(right_with(1), seed=1) as one:
        keep_to(one, "conv-output-size", "conv-output-shape")
        one.study(1)
    assert [(each.skill, bool(each.options)) for each in one.asked[:2]] == [("conv-size", True), ("conv-size", False)]
    assert one.asked[2].skill == "conv-shape"


def test_smaller_numbers_are_smaller():
    with student(errs, seed=1) as one:
        learner, state = one.learner, one.learner.history.state()
        skill = next(skill for skill in learner.skills if skill.id == "conv-parameters")

        def keys(remedy):
            pick = Pick(skill, "due", remedy=remedy)
            drawn = [draw_question(learner, state, pick, mode="typed", lang="en", seed=seed) for seed in range(9)]
            return sorted(question.answer.key for question in drawn)

        assert 3 * keys("smaller")[4] < keys(None)[4]


def test_a_drill_leaves_a_resting_skill_alone_unless_it_is_named(quizgen):
    def asked(*options, count):
        lines = quizgen("drill", "--json", "-n", count, *options, stdin="?\n" * count).stdout.splitlines()
        return [line["skill"] for line in map(json.loads, lines) if "prompt" in line]

    assert asked("--template", "conv-output-size", count=5) == ["conv-size"] * 5
    assert {"conv-size", "conv-shape"}.isdisjoint(asked(count=8))
    both = asked("--template", "conv-output-size", "--template", "conv-output-shape", count=2)
    assert set(both) == {"conv-size", "conv-shape"}
    assert "quizgen learn conv-size" in quizgen("stats").stdout


def test_a_review_with_nothing_left_says_what_rests_and_what_waits(quizgen, write_template):
    text = "---\nid: {}\ngiven:\n  n: integer(1, 99)\nanswer: n + 1\n---\n# Question\nWhat follows {{{{ n }}}}?\n"
    write_template(text.format("counting"), "a.md")
    write_template(text.format("adding\nprerequisites: [counting]"), "b.md")
    quizgen("drill", "--bank", "bank", "--json", "-n", 4, stdin="?\n" * 4)
    said = " ".join(quizgen("review", "--bank", "bank").stdout.split())
    assert "Next try: tomorrow. 1 skill that builds on it will wait." in said and "quizgen learn counting" in said


def test_a_perfect_learner_meets_every_lecture_template_and_masters_nothing_unseen():
    with student(right_with(1), seed=1) as one:
        one.study(6)
        stats, seen = stats_report(one.learner, "en"), {question.template for question in one.asked}
        assert any(skill.mastered for skill in stats.skills)
        unfinished = {template.skill for template in BANK.templates if template.id not in seen}
        assert not [skill for skill in stats.skills if skill.mastered and skill.id in unfinished]
        assert sum(topic.mastery * topic.templates for topic in stats.topics) <= len(seen)
        one.study(8)
    assert {each.id for each in LECTURE} <= {question.template for question in one.asked}


@pytest.mark.parametrize(
    ("reply", "how"),
    [
        (right_with(0.75), {}),
        (gives_up, {}),
        (right_with(0.75), {"guided": True}),
        (right_with(0.75), {"seconds": 0.01, "most": 15}),
    ],
)
def test_five_nights_of_ten_minutes_meet_every_lecture_skill_first(reply, how):
    with student(reply, seed=1) as one:
        one.set_exam(5)
        assert due_report(one.learner).shortfall is None
        one.study(5, **how)
    last_met = max([question.skill for question in one.asked].index(skill) for skill in LECTURE_SKILLS)
    assert BANK.course.beyond.isdisjoint(question.template for question in one.asked[:last_met])
    assert not any(question.in_parts for question in one.asked[:last_met])


def test_the_gate_holds_while_the_exam_is_far():
    with student(never_getting(ROOTS, errs), seed=1) as one:
        one.set_exam(30)
        one.study(5)
        assert not one.built_on(ROOTS)
        one.set_exam(1)
        assert review_queue(one.learner.situation())[0].reason == "new"


def test_the_minutes_advised_are_enough():
    with student(right_with(0.75), seed=1) as one:
        one.set_exam(2)
        one.study(2, minutes=due_report(one.learner).shortfall.minutes_needed)
    assert one.skills_met >= LECTURE_SKILLS


def test_every_command_says_when_the_time_is_too_short(quizgen):
    exam = date.fromisoformat(json.loads(quizgen("due", "--json").stdout)["today"]) + timedelta(2)
    review = quizgen("review", "--json", "--exam-date", exam, stdin="q\n")
    assert "20 minutes a night" in review.stderr and all(map(json.loads, review.stdout.splitlines()))
    for command in (["settings", "--exam-date", exam], ["due"], ["stats"], ["review"]):
        assert "20 minutes a night" in " ".join(quizgen(*command, stdin="q\n").stdout.split())
    for command in ("due", "stats"):
        assert json.loads(quizgen(command, "--json").stdout)["shortfall"]["minutes_needed"] == 20
    assert not quizgen("review", "--json", "--minutes", 20, stdin="q\n").stderr
