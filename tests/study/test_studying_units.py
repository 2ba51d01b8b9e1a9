"""Learners who keep to units, and who meet the lectures before anything beyond them."""

import json
from contextlib import closing

import pytest

from quizgen.app.banks import open_bank
from quizgen.app.study.changes import set_suspended
from quizgen.app.study.learner import Learner
from quizgen.app.study.sitting import Sitting
from quizgen.app.study.sitting_state import SittingPlan
from quizgen.store.database import Database

BANK = open_bank()
BEYOND = BANK.course.beyond
POOLING = BANK.select(units=["pooling-lecture"])
TAUGHT_SKILLS = {template.skill for template in BANK.templates if template.id not in BEYOND}


@pytest.fixture
def learner(tmp_path):
    with closing(Database(str(tmp_path / "quizgen.db"))) as database:
        yield Learner(database, None, BANK, BANK.templates)


def asked(quizgen, *options, count=12):
    """The templates of a drill in which every question is skipped."""
    lines = quizgen("drill", "--json", "-n", count, "--seed", 1, *options, stdin="s\n" * count).stdout.splitlines()
    return {line["template"] for line in map(json.loads, lines) if "template" in line}


def test_nothing_from_beyond_is_met_until_every_taught_skill_is(learner):
    sitting, met, later = Sitting(learner.choosing(), SittingPlan(count=300, mode="choice", seed=1)), set(), 0
    while later < 3:
        question = sitting.next_question().question
        if question.template in BEYOND:
            assert met >= TAUGHT_SKILLS
            later += 1
        met.add(question.skill)
        sitting.answer(", ".join(option.label for option in question.options if option.correct))


def test_a_drill_of_choices_leaves_out_questions_in_parts_unless_they_are_named(quizgen):
    assert "layer-table" in asked(quizgen, "--topic", "networks", "--topic", "parameters", count=40)
    assert "layer-table" not in asked(
        quizgen, "--topic", "networks", "--topic", "parameters", "--mode", "choice", count=40
    )
    assert "layer-table" in asked(
        quizgen, "--template", "layer-table", "--template", "conv-parameters", "--mode", "choice"
    )


def test_a_suspended_skill_holds_nothing_back(learner):
    assert {skill.id for skill in learner.situation().skills} == TAUGHT_SKILLS
    set_suspended(learner, TAUGHT_SKILLS, True)
    assert "macs" in {skill.id for skill in learner.situation().skills}


def test_a_topic_keeps_to_the_lectures_and_naming_lets_in_the_rest(quizgen):
    assert asked(quizgen, "--topic", "pooling", count=70).isdisjoint(BEYOND)
    assert asked(quizgen, "--unit", "beyond") <= BEYOND
    assert "conv-macs" in asked(quizgen, "--topic", "cost", "--topic", "history", count=30)
    assert "max-pool-gradient" in asked(quizgen, "--topic", "history", "--template", "max-pool-gradient")


def test_the_setting_limits_every_command_until_it_is_lifted(quizgen):
    def unseen(*options):
        return json.loads(quizgen("stats", "--json", *options).stdout)["unseen"]

    everything, statistics = unseen(), unseen("--bank", "statistics")
    settings = quizgen("settings", "--unit", "Pooling-Lecture", "--new-skills", 100, "--json").stdout
    assert json.loads(settings)["units"] == ["pooling-lecture"]
    skills = {template.skill for template in POOLING}
    due = json.loads(quizgen("due", "--json").stdout)
    assert unseen() == due["new"] == len(skills) and "narrowed" not in due
    review = quizgen("review", "--json", "--minutes", 600, stdin="s\n" * 60).stdout.splitlines()
    assert {line["skill"] for line in map(json.loads, review) if "template" in line} == skills
    assert asked(quizgen, "--topic", "convolution") <= {template.id for template in POOLING}
    assert "hubel-and-wiesel" in asked(quizgen, "--topic", "history")
    assert unseen("--bank", "statistics") == statistics

    quizgen("history", "export", "all.jsonl")
    quizgen("history", "import", "all.jsonl", "--db", "other.db")
    assert "pooling-lecture" in quizgen("settings", "--db", "other.db").stdout
    assert "Did you mean 'beyond'?" in quizgen("settings", "--unit", "beyon", status=1).stderr
    quizgen("settings", "--all-units")
    assert unseen() == everything


def test_suspending_what_is_beyond_keeps_the_skills_that_it_shares(quizgen):
    suspended = json.loads(quizgen("suspend", "--unit", "beyond", "--json").stdout)["suspended"]
    assert set(suspended) == {template.skill for template in BANK.templates} - TAUGHT_SKILLS
    assert json.loads(quizgen("resume", "--unit", "beyond", "--json").stdout)["suspended"] == []
