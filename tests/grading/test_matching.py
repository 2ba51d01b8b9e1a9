"""Tables of responses: whose they are, the review list, and what the folder keeps."""

import json
import subprocess
import sys

import pytest

from quizgen.exams.manifest import read_manifest
from quizgen.exams.manifest_file import open_manifest
from quizgen.model.errors import UserError


def test_ids_keep_their_zeros_and_their_last_digit(exam):
    result = exam.grade(exam.table(("", 429, exam.right(1)), ("", 12345679, exam.right(3))))
    assert [(row["student_id"], row["name"], row["status"], row["score"]) for row in exam.rows()] == [
        ("0429", "Zoë Muñoz", "graded", "10"),
        ("12345678", "Alex Smith", "missing", ""),
        ("12345679", "Alex Smith", "graded", "10"),
        ("0077", "'=1+1", "missing", ""),
    ]
    assert "Missing: 12345678 Alex Smith (copy 2); 0077" in result.stderr


def test_an_unknown_or_ambiguous_id_is_raised(make_exam, tmp_path):
    (tmp_path / "class.csv").write_text("id,name\n0429,Ann Lee\n00429,Bo Kim\n12345678,Cy Orr\n", encoding="utf-8")
    exam = make_exam("--roster", tmp_path / "class.csv", "-n", 2)
    exam.grade(exam.table(("", 429, exam.right(2)), ("", 1234567, exam.right(3))))
    first, second = exam.review()
    assert [row["problem"] for row in exam.review().values()] == [
        "'429' matches 2 students of the class list: 00429 Bo Kim, 0429 Ann Lee.",
        "'1234567' matches no student of the class list.",
    ]
    assert exam.scores() == {}
    exam.settle(f"{first}=2", f"{second}=ignore")
    assert (exam.scores(), exam.review()) == ({"2": "2"}, {})


def test_a_spare_takes_the_place_of_the_students_own_copy(exam):
    exam.grade(exam.table((5, 429, exam.right(5)), (6, 999, exam.right(6))))
    assert [(row["copy"], row["score"]) for row in exam.rows() if row["student_id"] == "0429"] == [("5", "10")]
    assert exam.scores()["6"] == "pending"
    exam.grade(exam.table((1, "", exam.right(1))))
    assert set(exam.scores().values()) == {"pending"}
    exam.settle("c5-student=77", "c6-student=+999 Late Comer")
    graded = {row["copy"]: row["student_id"] for row in exam.rows() if row["score"] == "10"}
    assert graded == {"1": "0429", "5": "0077", "6": "999"}


def test_students_can_share_a_photocopied_version(make_exam):
    exam = make_exam("--copies", 2, "-n", 2)
    exam.grade(exam.table(("A", 11, exam.right(1)), ("A", 12, {1: "-", 2: "AB"}), ("B", 13, exam.right(2))))
    exam.settle("c1.12-q2=AB")
    exam.amend("override", 1.5, "--student", 11)
    assert [(row["student_id"], row["score"]) for row in exam.rows()] == [("11", "1.5"), ("12", "0"), ("13", "2")]


def test_a_corrected_table_replaces_its_earlier_rows_and_another_table_disputes_them(exam):
    slip = exam.right(1) | {1: exam.wrong(1, 1)}
    for answers, score in ((slip, "9"), (exam.right(1), "10"), (slip, "9")):
        exam.grade(exam.table((1, "", answers), name="typed.csv"))
        assert exam.scores() == {"1": score}
    exam.grade(exam.table((1, 429, exam.right(1)), name="other.csv"))
    assert (exam.scores(), list(exam.review())) == ({"1": "pending"}, ["c1-q1"])
    exam.grade("--forget", "typed.csv")
    assert exam.scores() == {"1": "10"}


def test_correcting_a_rows_student_moves_it_and_a_second_batch_adds_to_the_first(exam):
    for student, copy in ((999, 3), (12345678, 3), (12345679, 3), (429, 1)):
        exam.grade(exam.table(("", student, exam.right(copy)), name="typed.csv"))
    assert (exam.scores(), exam.review()) == ({"1": "10", "3": "10"}, {})


def test_decisions_typed_into_the_review_file_are_never_lost(exam):
    table = exam.table((1, "", exam.right(1) | {2: "AB", 3: "H"}))
    exam.grade(table)
    review = exam.folder / "review.csv"
    text = review.read_text(encoding="utf-8").replace("c1-q2,,", f"c1-q2,{exam.right(1)[2].lower()},")
    review.write_text(text.replace("c1-q3,,", "c1-q3,Z,"), encoding="utf-8")
    with pytest.raises(UserError, match="row 3: c1-q3: 'Z' does not fit"):
        exam.grade()
    assert exam.review()["c1-q3"]["decision"] == "Z"
    review.write_text(text, encoding="utf-8")
    exam.settle("c1-q3=blank")
    exam.grade(table)
    assert (exam.scores(), review.exists()) == ({"1": "9"}, False)
    exam.settle("c1-q3=undo")
    assert exam.scores() == {"1": "pending"}


def test_a_note_above_the_review_files_header_is_passed_over(exam):
    exam.grade(exam.table((1, "", exam.right(1) | {2: "AB"})))
    review = exam.folder / "review.csv"
    text = review.read_text(encoding="utf-8-sig").replace("c1-q2,,", "c1-q2,blank,")
    review.write_text(f"Checked on Monday,,,,,,\n{text}", encoding="utf-8")
    exam.grade()
    assert exam.scores() == {"1": "9"}
    assert review.read_text(encoding="utf-8").startswith("Checked on Monday")


def test_two_runs_at_once_lose_nothing(exam):
    command = [sys.executable, "-m", "quizgen", "grade", exam.folder]
    runs = [subprocess.Popen([*command, exam.table((copy, "", exam.right(copy)))]) for copy in "12"]
    assert [run.wait(60) for run in runs] == [0, 0]
    assert exam.scores() == {"1": "10", "2": "10"}


@pytest.mark.parametrize("style", [None, {"indent": 2, "sort_keys": True}, {"separators": (",", ":")}])
def test_a_manifest_reads_the_same_copy_by_copy_and_when_reformatted(exam, style):
    path = exam.folder / "manifest.json"
    whole = read_manifest(path)
    if style:
        path.write_text(json.dumps(json.loads(path.read_bytes()), **style), encoding="utf-8-sig")
    manifest = open_manifest(path)
    assert tuple(map(manifest.copy, manifest.copies)) == whole.copies
    assert {key: manifest.wording(key) for key in whole.mistakes} == whole.mistakes


def test_recording_twice_counts_each_answer_once(exam, quizgen):
    exam.grade(exam.table((1, "", exam.right(1))), "--record")
    exam.grade("--record")
    assert json.loads(quizgen("stats", "--json", "--learner", "0429").stdout)["answers"] == 10


def test_a_table_without_a_question_is_not_called_a_missing_sheet(exam):
    exam.grade(exam.table((1, "", {number: answer for number, answer in exam.right(1).items() if number != 4})))
    assert exam.review()["c1-sheet1"]["problem"].startswith("The table has no column for Q4")


def test_several_students_on_a_named_copy_are_listed_once_each(exam):
    exam.grade(exam.table((1, 429, exam.right(1)), (1, 77, exam.right(1))))
    problem = exam.review()["c1-student"]["problem"]
    assert "students: 0429, 0077." in problem and "c1-student=shared" in problem


def test_an_overridden_total_is_never_above_the_maximum(exam):
    exam.grade(exam.table((1, "", exam.right(1))))
    exam.amend("override", 10, "--copy", 1)
    exam.amend("void", "slot-1")
    assert [exam.rows()[0][column] for column in ("score", "maximum", "percent")] == ["9", "9", "100"]
    assert float(list(exam.rows("moodle.csv")[0].values())[-1]) == 9
    with pytest.raises(UserError, match="from 0 to 9"):
        exam.amend("override", 9.5, "--copy", 1)
    exam.amend("withdraw", 2)
    assert exam.scores() == {"1": "10"}


def test_answers_are_not_compared_while_a_copy_has_several_students(exam):
    exam.grade(exam.table((1, 429, exam.right(1)), (1, 77, exam.right(1) | {1: exam.wrong(1, 1)})))
    assert list(exam.review()) == ["c1-student"]
    exam.settle("c1-student=429")
    assert list(exam.review()) == ["c1-q1"]


@pytest.mark.parametrize(("whose", "scores"), [(("--student", 429), ["10", "4"]), (("--copy", 1), ["4", "10"])])
def test_a_total_set_for_a_student_does_not_pass_to_whoever_sat_their_copy(exam, whose, scores):
    exam.amend("override", 4, *whose)
    exam.grade(exam.table((1, "", exam.right(1)), (5, 429, exam.right(5))))
    exam.settle("c1-student=77")
    assert [(row["student_id"], row["score"]) for row in exam.rows() if row["score"]] == [
        *zip(("0077", "0429"), scores, strict=True)
    ]


def test_settle_alone_brings_the_grades_up_to_the_edited_review_file(exam):
    exam.grade(exam.table((1, "", exam.right(1) | {1: "ABC"})))
    (exam.folder / "review.csv").write_text("item,decision\nc1-q1,blank\n", encoding="utf-8")
    exam.settle()
    assert exam.scores() == {"1": "9"}


def test_a_review_list_saved_under_another_name_is_taken_when_given(exam, tmp_path):
    exam.grade(exam.table((1, "", exam.right(1) | {1: "ABC"})))
    (saved := tmp_path / "review (1).csv").write_text("item;decision\nc1-q1;blank\n", encoding="utf-8")
    exam.grade(saved)
    assert exam.scores() == {"1": "9"}


def test_unmarked_written_answers_do_not_crowd_out_the_doubts(make_exam):
    exam = make_exam("--copies", 20, blueprint='[[section]]\nquestions=1\n[[section]]\nquestions=1\nform="written"')
    told = exam.grade(exam.table(*[(copy, "", {1: "AB" if copy == 20 else "A"}) for copy in range(1, 21)])).stderr
    assert "c20-q1" in told and "20 written answers" in told and "Q2 points" in told


def test_rows_that_a_corrected_table_leaves_out_are_named_and_can_be_dropped(exam):
    exam.grade(exam.table((1, 429, exam.right(1)), (2, "", exam.right(2)), name="t.csv"))
    table = exam.table((1, 429, dict.fromkeys(exam.right(1), "absent")), (2, "", exam.right(2)), name="t.csv")
    assert "still count (1): 429 copy 1." in exam.grade(table).stderr
    exam.grade("--forget", table, table)
    assert exam.scores() == {"2": "10"}


def test_a_manifest_saved_as_utf16_is_not_called_damaged(exam):
    path = exam.folder / "manifest.json"
    path.write_text(path.read_text(encoding="utf-8"), encoding="utf-16")
    with pytest.raises(UserError, match="UTF-16"):
        exam.grade()
