"""The steps of the templates that count parameters, cost and fields."""

import pytest

from quizgen.app.banks import open_bank
from quizgen.app.networks import about_network
from quizgen.model.content import plain_text
from quizgen.model.marking import mark_values
from quizgen.questions.build import build_question
from quizgen.questions.steps import first_wrong_step, in_steps

BANK = open_bank()
CONV = {"n": 32, "c": 3, "k": 5, "f": 10, "s": 1}
POOLED = {"k1": 3, "k2": 1, "f": 2, "s": 2, "k3": 3, "k4": 3}
MACS = {"n": 9, "c": 4, "k": 3, "f": 5, "s": 2}


def steps_of(name, given):
    template = BANK.find(name).with_givens(**given)
    return in_steps(template, build_question(template, 0))


@pytest.mark.parametrize(
    ("name", "given", "places"),
    [
        ("conv-parameters", CONV, {"no-input-depth": "each", "no-weight-sharing": "weights", "no-bias": "biases"}),
        ("conv-macs", MACS, {"forgot-plus-one": "size", "no-input-depth": "weights", "macs-on-input-size": "answer"}),
        ("field-with-pooling", POOLED, {"field-skips-pooling": "field3", "field-ignores-stride": "jump"}),
    ],
)
def test_a_mistake_shows_at_the_step_where_it_is_made(name, given, places):
    steps = steps_of(name, given)
    assert {mistake: first_wrong_step(steps, (mistake,)).id for mistake in places} == places


@pytest.mark.parametrize(
    ("name", "given", "work"),
    [
        ("conv-parameters", CONV, {"each": 25, "weights": 250, "biases": 10, "answer": 260}),
        ("conv-macs", MACS, {"size": 3, "weights": 180, "answer": 1620}),
        ("field-with-pooling", POOLED, {"field2": 4, "field3": 5, "jump": 2, "field": 13}),
    ],
)
def test_a_slip_in_the_first_step_costs_only_that_step(name, given, work):
    first, *later = mark_values(steps_of(name, given), work).parts
    assert not first.correct and all(part.correct for part in later) and later[-1].follows_through


def test_a_network_of_one_layer_has_hints_and_no_steps(tmp_path):
    path = tmp_path / "one.yaml"
    path.write_text("input: [12, 12, 3]\nlayers:\n  - {type: conv, filters: 4, kernel: 5}\n")
    (template,) = about_network([BANK.find("network-part-parameters")], str(path))
    question = build_question(template, 0, on_screen=True)
    assert in_steps(template, question) is None
    assert plain_text(question.parts[0].hints[-1]) == "(5 × 5 × 3 + 1) × 4"
