import csv

from quizgen.exams.paper import Student
from quizgen.formats.gradebooks import Score, canvas_upload, moodle_upload

ANN = Student("00012", "Ann Lee", "Ann", "Lee", "ann@example.edu", canvas_id="5101")
BO = Student("00013", "=cmd()", email="bo@example.edu")
CY = Student("cy@example.edu", "Cy", email="cy@example.edu")


def rows(upload):
    return list(csv.reader(upload.content.decode("utf-8-sig").splitlines()))


def test_canvas_gets_only_its_own_ids():
    assert rows(canvas_upload("Final Grade (2027)", 10, [Score(ANN, 12), Score(BO, 1), Score(CY, 0)])) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Final-Grade [2027]"],
        ["Points Possible", "", "", "", "", "10"],
        ["Lee, Ann", "5101", "00012", "", "", "10"],
        ["'=cmd()", "", "00013", "", "", "1"],
        ["Cy", "", "", "", "", "0"],
    ]


def test_moodle_gets_only_full_columns_and_known_students():
    stranger = Student("999", "")
    upload = moodle_upload("Quiz", 10, [Score(ANN, 2.5), Score(CY, 11), Score(stranger, 3)], [ANN, BO, CY])
    assert rows(upload) == [
        ["Email address", "Full name", "Quiz"],
        ["ann@example.edu", "Ann Lee", "2.5"],
        ["cy@example.edu", "Cy", "10"],
    ]
    assert upload.left_out == (stranger,)
    assert moodle_upload("Quiz", 10, [Score(stranger, 3)], []).content is None
