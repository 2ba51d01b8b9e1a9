import json
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readiness import KINDS, trials_of
from tutoring import gives_up, never_getting, right_with, student

from quizgen.exams.mock.readiness import readiness
from quizgen.learning.readiness import Asked, _chances_of_scores, _likeliest_range, forecast


@given(st.integers(1, 20), st.floats(0.02, 0.99), st.floats(8, 50))
def test_the_range_holds_the_expected_score(questions, expected, weight):
    chances = _chances_of_scores(questions, expected, weight)
    assert sum(chances) == pytest.approx(1)
    assert sum(right * chance for right, chance in enumerate(chances)) == pytest.approx(questions * expected)
    low, high = _likeliest_range(chances, questions * expected)
    assert 0 <= low <= questions * expected <= high <= questions


def test_the_range_holds_about_four_scores_in_five():
    trials = [trial for kind in KINDS for trial in trials_of(kind(Random(kind.__name__)), (3,))]
    assert 0.7 < fmean(each.low <= score <= each.high for _, each, scores in trials for score in scores) < 0.9


@pytest.mark.parametrize(("chance", "least", "most"), [(1, 0.9, 1), (0, 0, 0.25)])
def test_it_follows_the_learner(chance, least, most):
    with student(right_with(chance), 1) as one:
        one.study(3)
        assert least < readiness(one.learner, "en").expected < most


def test_a_missed_foundation_is_advised_and_not_what_builds_on_it():
    with student(never_getting({"conv-parameters"}, gives_up), 1) as one:
        one.study(6)
        advised = [gain.skill for gain in readiness(one.learner, "en").gains]
    assert advised[0] == "conv-parameters" and "network-parameters" not in advised


def test_stats_gives_it(quizgen):
    at_first = json.loads(quizgen("stats", "--json").stdout)["readiness"]
    assert 0 <= at_first["low"] < at_first["expected"] < at_first["high"] <= 1
    quizgen("drill", "-n", "6", "--json", stdin="?\n" * 6)
    later = json.loads(quizgen("stats", "--json").stdout)["readiness"]
    assert later["expected"] < at_first["expected"]
    shown = quizgen("stats").stdout
    assert f"Expected mock score: {later['expected']:.0%}" in shown
    assert f"quizgen learn {later['gains'][0]['skill']}" in " ".join(shown.split())


def test_untried_skills_are_not_counted_on_while_their_foundations_are_missed():
    with student(never_getting({"conv-size", "pool-shape", "conv-parameters"}, gives_up), 1) as one:
        one.study(6)
        state, today = one.learner.history.state(), one.learner.today()
    assert "layer-chain" not in state.knowledge.skills
    alone, built = (forecast(state, today, [Asked("layer-chain", 1, 4, needs)], 10) for needs in ((), ("conv-size",)))
    assert built.expected < alone.expected - 0.15
