"""From judged bubbles to an answer or a doubt, with no picture."""

import pytest

from quizgen.exams.sheets import MINUS, Bubble, Digit
from quizgen.scan.answers import read_grid, read_options


def options(several=False, hiding="", **kinds):
    judged = [(Bubble(0, 1, label, 0, 0, 1), kinds.get(label, "empty")) for label in "ABCD"]
    return read_options(1, judged, several, hiding)


def grid(*columns, sign="empty", hiding=""):
    """Each column, the last being the units, gives the kind of mark on some digits."""
    judged = [(Digit(0, 1, MINUS, 0, 0, 1, None), sign)]
    for place, column in enumerate(columns, 1):
        power = len(columns) - place
        judged += [(Digit(0, 1, str(digit), 0, 0, 1, power), column.get(digit, "empty")) for digit in range(10)]
    return read_grid(1, judged, hiding)


def test_a_lone_faint_mark_is_offered_unless_something_is_hidden():
    assert [options(B="faint").guess, options(B="faint", C="faint").guess, options(B="hidden").guess] == ["B", "", ""]


def test_where_marks_barely_show_only_a_blank_is_called_one():
    assert options(hiding="barely show").doubt.startswith("it looks blank")
    assert options(several=True, hiding="barely show", A="fill").doubt.startswith("this student's marks barely show")


def test_a_doubt_names_its_column_and_a_trace_on_the_sign_matters():
    assert grid({}, {}, {7: "fill"}, sign="trace").doubt == "column 1: there is a slight mark at -"
    assert grid({1: "fill", 2: "fill"}, {7: "fill"}).doubt == "column 2: 1 and 2 are both marked"


@pytest.mark.parametrize(("faint", "ending"), [(2, "erased"), (3, "; and 1 more")])
def test_only_two_doubts_are_told(faint, ending):
    assert grid(*[{5: "faint"}] * faint).doubt.endswith(ending)


def test_a_gap_in_a_number_is_told_before_the_chance_of_a_hidden_mark():
    assert grid({1: "fill"}, {}, {7: "fill"}, hiding="barely show").doubt == "a column between two digits is empty"
    assert grid({}, {7: "fill"}, hiding="barely show").doubt.startswith("a column is empty, but")
