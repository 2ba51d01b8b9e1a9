import pytest

from quizgen.bank.functions import shape
from quizgen.bank.registry import rules_with
from quizgen.subjects.cnn import SUBJECT, counts, stacks
from quizgen.subjects.cnn.functions import conv, enlarged, pool_maker
from quizgen.subjects.cnn.network import part_of
from quizgen.subjects.cnn.rules import RIGHT

VOLUME, LAYER = shape(9, 9, 3), conv(10, 5, 2)
STACK = (conv(1, 5, 2, 1), pool_maker("max")(3, 2), conv(1, 3, 2), conv(1, 3))


def test_a_conv_layer_is_counted_in_steps():
    assert counts.filter_weights(RIGHT, VOLUME, LAYER) == 75
    assert counts.filter_count(RIGHT, VOLUME, LAYER) == counts.bias_count(RIGHT, VOLUME, LAYER) == 10
    assert counts.conv_macs(RIGHT, 750, 3, VOLUME, LAYER) == 6750


@pytest.mark.parametrize("made", [(), *[(each,) for each in SUBJECT.mistakes if "field" in each]], ids=str)
def test_a_field_can_be_carried_on_from_any_layer(made):
    rules = rules_with(SUBJECT, *made)
    for cut in range(len(STACK) + 1):
        field, jump = stacks.receptive_field(rules, *STACK[:cut]), stacks.jump_after(rules, *STACK[:cut])
        assert stacks.wider_field(rules, field, jump, *STACK[cut:]) == stacks.receptive_field(rules, *STACK)


def test_the_halves_of_an_excerpt_have_sums_without_results():
    earlier, later = part_of(enlarged("lenet-5", 0), 1, 4).halves
    assert (earlier.parameter_sum, later.parameter_sum) == ("(5 × 5 × 1 + 1) × 6", "(5 × 5 × 6 + 1) × 16")
    assert later.size_sum == "⌊(28 − 2)/2⌋ + 1 = 14; ⌊(14 − 5)/1⌋ + 1"
    assert later.mac_sum == "(5 × 5 × 6) × 16 × (10 × 10)"
    assert (later.growth_sum, later.stride_product) == ("(2 − 1) × 1 + (5 − 1) × 2", "1 × 2 × 1")


def test_no_size_is_worked_out_before_a_dense_layer():
    assert part_of(enlarged("lenet-5", 0), 4, 8).size_sum == ""
