import pytest

from quizgen.model.errors import UserError

BLUEPRINT = """
[[section]]
templates = ["conv-parameters"]
questions = 1
penalty = 0.5
points = 2
[[section]]
templates = ["dense-parameters"]
questions = 1
form = "written"
points = 4
"""


@pytest.fixture
def graded(make_exam):
    exam = make_exam("--copies", 2, blueprint=BLUEPRINT)
    exam.grade(exam.table((1, "a100", exam.right(1)), (2, "b200", {1: exam.wrong(2, 1), 2: 3})))
    return exam


def totals(exam):
    return [(row["score"], row["maximum"]) for row in exam.rows()]


def test_everyone_keeps_their_share_of_the_new_points(graded):
    assert totals(graded) == [("6", "6"), ("2.5", "6")]
    assert "2 scores changed" in graded.amend("points", "slot-1", 4).stdout
    assert totals(graded) == [("8", "8"), ("2", "8")]
    graded.amend("points", "dense-parameters", 10)
    assert totals(graded) == [("14", "14"), ("6.5", "14")]
    assert [row["Exam"] for row in graded.rows("canvas.csv")] == ["14", "14", "6.5"]
    graded.amend("withdraw", 1)
    assert totals(graded) == [("12", "12"), ("7", "12")]


def test_points_that_were_set_by_hand_scale_only_with_later_changes(graded):
    graded.amend("points", "slot-1", 6)
    graded.amend("override", 5, "--copy", 2, "--question", "slot-1")
    assert totals(graded)[1] == ("8", "10")
    graded.amend("points", "slot-1", 3)
    assert totals(graded)[1] == ("5.5", "7")


def test_the_same_points_can_be_set_again_after_they_were_scaled(graded):
    graded.amend("override", 1, "--copy", 2, "--question", "slot-1")
    graded.amend("points", "slot-1", 6)
    graded.amend("override", 1, "--copy", 2, "--question", "slot-1")
    assert totals(graded)[1] == ("4", "10")


def test_points_that_were_set_by_hand_keep_their_share_when_a_change_is_withdrawn(graded):
    graded.amend("points", "slot-1", 10)
    graded.amend("override", 5, "--copy", 2, "--question", "slot-1")
    graded.amend("withdraw", 1)
    assert totals(graded)[1] == ("4", "6")


def test_the_same_points_can_be_set_again_after_a_change(graded):
    graded.amend("override", 1, "--copy", 2, "--question", "slot-1")
    graded.amend("points", "slot-1", 10)
    graded.amend("override", 1, "--copy", 2, "--question", "slot-1")
    assert totals(graded)[1] == ("4", "14")


@pytest.mark.parametrize("points", ["0", "nan", "1e9"])
def test_impossible_points_are_refused(graded, points):
    with pytest.raises(UserError, match="void it"):
        graded.amend("points", "slot-1", points)
