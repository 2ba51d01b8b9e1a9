"""The statistics templates' keys, found again with scipy or by counting people and outcomes."""

from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from quizgen.app.banks import open_bank
from quizgen.model.content import plain_text
from quizgen.questions.build import build_question


def drawn(template):
    found = open_bank([Path("statistics")]).find(template)
    return [build_question(found, seed) for seed in range(100)]


def rounds_to(question, exact):
    return abs(float(question.answer.key) - float(exact)) <= 0.5 * 10**-question.answer.typed_form.decimals + 1e-9


def test_either_event():
    for question in drawn("either-event"):
        tea, coffee, both = (question.given[name] for name in ("tea", "coffee", "both"))
        drinkers = set(range(tea)) | set(range(tea - both, tea - both + coffee))
        assert question.answer.key == len(drinkers) <= 100


def test_conditional_from_table():
    for question in drawn("conditional-from-table"):
        pupils = [kind for kind, count in question.given.items() for _ in range(count)]
        assert rounds_to(question, np.mean([kind == "bus_late" for kind in pupils if kind.startswith("bus")]))


def test_independence():
    for question in drawn("independent-or-not"):
        a, b, gap = (Fraction(question.given[name]) for name in ("a", "b", "gap"))
        both = a * b + gap
        assert min(both, a - both, b - both, 1 - a - b + both) > 0
        assert question.answer.key == str(both / b == (a - both) / (1 - b))


def test_binomial():
    for question in drawn("binomial-exactly"):
        n, k, p = (question.given[name] for name in "nkp")
        outcomes = np.array([each for each in product((0, 1), repeat=n) if sum(each) == k])
        assert rounds_to(question, np.where(outcomes, float(p), float(1 - p)).prod(axis=1).sum())


def test_standard_deviation():
    for question in drawn("sample-standard-deviation"):
        assert rounds_to(question, np.std(question.given["heights"], ddof=1))


def test_normal_tail(oracle):
    norm = oracle("scipy.stats").norm
    for question in drawn("normal-above"):
        mu, sigma, distance = (question.given[name] for name in ("mu", "sigma", "distance"))
        assert f"heavier than {mu + distance} g" in plain_text(question.prompt)
        assert rounds_to(question, norm.sf(mu + distance, mu, sigma))


def test_margin_of_error(oracle):
    norm = oracle("scipy.stats").norm
    for question in drawn("margin-of-error"):
        level, sigma, n = (question.given[name] for name in ("level", "sigma", "n"))
        _, margin = norm.interval(level / 100, scale=sigma / n**0.5)
        assert float(question.answer.key) == pytest.approx(margin, abs=0.007)
        assert abs(float(question.answer.key) - margin) < question.answer.typed_form.tolerance


def test_outlier_effects():
    summaries = {
        "The mean": np.mean,
        "The range": np.ptp,
        "The standard deviation": np.std,
        "The median": np.median,
        "The interquartile range": lambda pay: np.ptp(np.percentile(pay, [25, 75])),
        "The lower quartile": lambda pay: np.percentile(pay, 25),
    }
    for question in drawn("outlier-effects"):
        before = np.sort(np.random.default_rng(question.seed).choice(90_000, question.given["staff"], replace=False))
        after = np.append(before[:-1], before[-1] + question.given["rise"])
        for option in question.options:
            assert option.correct == (summaries[option.value](after) > summaries[option.value](before))
