"""From judged bubbles to an answer or a doubt, with no picture."""

import msgspec
import pytest

from quizgen.exams.sheets import MINUS, Bubble, Digit
from quizgen.model.saved_messages import SavedMessage, restored, saved
from quizgen.scan.answers import read_grid, read_options


def options(several=False, visibility="clear", **kinds):
    judged = [(Bubble(0, 1, label, 0, 0, 1), kinds.get(label, "empty")) for label in "ABCD"]
    return read_options(1, judged, several, visibility)


def grid(*columns, sign="empty", visibility="clear"):
    """Each column, the last being the units, gives the kind of mark on some digits."""
    judged = [(Digit(0, 1, MINUS, 0, 0, 1, None), sign)]
    for place, column in enumerate(columns, 1):
        power = len(columns) - place
        judged += [(Digit(0, 1, str(digit), 0, 0, 1, power), column.get(digit, "empty")) for digit in range(10)]
    return read_grid(1, judged, visibility)


def test_a_lone_faint_mark_is_offered_unless_something_is_hidden():
    assert [options(B="faint").guess, options(B="faint", C="faint").guess, options(B="hidden").guess] == ["B", "", ""]


def test_where_marks_barely_show_only_a_blank_is_called_one():
    assert str(options(visibility="barely show").doubt).startswith("it looks blank")
    assert str(options(several=True, visibility="barely show", A="fill").doubt).startswith(
        "this student's marks barely show"
    )


def test_a_doubt_names_its_column_and_a_trace_on_the_sign_matters():
    assert str(grid({}, {}, {7: "fill"}, sign="trace").doubt) == "column 1: there is a slight mark at -"
    assert str(grid({1: "fill", 2: "fill"}, {7: "fill"}).doubt) == "column 2: 1 and 2 are both marked"


@pytest.mark.parametrize(("faint", "ending"), [(2, "erased"), (3, "; and 1 more")])
def test_only_two_doubts_are_told(faint, ending):
    assert str(grid(*[{5: "faint"}] * faint).doubt).endswith(ending)


def test_a_gap_in_a_number_is_told_before_the_chance_of_a_hidden_mark():
    assert (
        str(grid({1: "fill"}, {}, {7: "fill"}, visibility="barely show").doubt)
        == "a column between two digits is empty"
    )
    assert str(grid({}, {7: "fill"}, visibility="barely show").doubt).startswith("a column is empty, but")


def test_three_marks_are_all_named():
    assert str(options(A="fill", B="fill", D="fill").doubt) == "A, B and D are all marked"


def test_a_stored_doubt_is_worded_as_a_fresh_one_and_an_old_one_as_it_stands():
    doubt = grid(*[{5: "faint"}] * 3).doubt
    stored = msgspec.json.encode([saved(doubt), "B is {faint}"])
    new, old = map(restored, msgspec.json.decode(stored, type=list[str | SavedMessage]))
    assert [new.text(lang) for lang in ("en", "ar")] == [doubt.text(lang) for lang in ("en", "ar")]
    assert str(old) == "B is {faint}"
