from itertools import product

import pytest

from quizgen.bank.registry import rules_with
from quizgen.subjects.cnn import SUBJECT
from quizgen.subjects.cnn.functions import output_size
from quizgen.subjects.cnn.layers import DoesNotFit
from quizgen.subjects.cnn.sizes import padded_size, window_moves, window_places


def in_steps(rules, size, kernel, stride, padding):
    return window_places(rules, window_moves(rules, padded_size(rules, size, padding), kernel, stride), stride)


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (DoesNotFit, ValueError):
        return None


@pytest.mark.parametrize("made", [(), *[(mistake,) for mistake in SUBJECT.mistakes]], ids=str)
def test_the_steps_lead_where_the_whole_formula_does(made):
    rules = rules_with(SUBJECT, *made)
    for layer in product((5, 7, 12), (1, 3, 7), (1, 2, 3), (0, 2)):
        assert outcome(in_steps, rules, *layer) == outcome(output_size, rules, *layer)
