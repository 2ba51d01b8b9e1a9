import json
import shutil
from pathlib import Path

import pypdfium2
import pytest

from quizgen.model.errors import UserError

from .conftest import PrintedExam, run


def make_up(exam, *arguments, name="make-up"):
    said = run("exam", "--like", exam.folder, "--out", exam.folder.with_name(name), *arguments).stderr
    printed = PrintedExam(exam.folder.with_name(name))
    printed.said = said
    return printed


def numbers(exam):
    return {(each["template"], json.dumps(each["given"])) for copy in exam.copies for each in exam.questions(copy)}


def slots(exam):
    questions = next(iter(exam.copies.values()))["questions"]
    return sorted((each["slot"], each["template"], each["form"], each["points"]) for each in questions)


def test_those_who_were_missing_get_the_same_questions_with_unused_numbers(exam):
    exam.grade(exam.table(*[(copy, "", exam.right(copy)) for copy in (2, 4)]))
    second = make_up(exam)
    assert {name: copy["student"]["id"] for name, copy in second.copies.items()} == {"7": "0429", "8": "12345679"}
    assert slots(second) == slots(exam) and numbers(second).isdisjoint(numbers(exam))
    exam.grade()
    assert [row["status"] for row in exam.rows()] == ["missing", "graded", "missing", "graded"]
    second.grade(second.table((7, "", second.right(7) | {1: second.wrong(7, 1)}), name="late.csv"))
    assert [(row["student_id"], row["score"]) for row in exam.rows()] == [
        *[("12345678", "10"), ("12345679", ""), ("0077", "10"), ("0429", "9")]
    ]
    assert len(exam.rows("moodle.csv")) == 3 and not (second.folder / "grades.csv").exists()


def test_the_exams_folder_grades_a_make_up_alone_and_a_later_one_differs_again(exam):
    second = make_up(exam, "--student", "429")
    third = make_up(second, "--student", "0077", "--spares", 1, name="third")
    assert list(third.copies) == ["8", "9"] and numbers(third).isdisjoint(numbers(exam) | numbers(second))
    shutil.rmtree(second.folder)
    exam.grade(exam.table((7, "", second.right(7)), (9, "12345678", third.right(9))))
    assert exam.scores() == {"7": "10", "9": "10"}


def test_a_row_that_names_no_copy_is_not_marked_by_either_key(exam):
    second = make_up(exam, "--student", "0429")
    exam.grade(exam.table(("", "0429", second.right(7))))
    (item,) = exam.review()
    assert exam.scores() == {}
    exam.settle(f"{item}=7")
    assert exam.scores() == {"7": "10"}


def test_it_keeps_the_blueprint_and_each_students_allowances(make_exam, tmp_path):
    (tmp_path / "class.csv").write_text("id,name,lang,large print,extra time\n1001,Ann,ar,yes,25%\n1002,Bo,,,\n")
    (tmp_path / "sheet.md").write_text("Remember the floor.")
    blueprint = (
        'roster = "class.csv"\nduration = "60 min"\nformula_sheet = "sheet.md"\ndate = "1 May"\n'
        '[[section]]\nquestions = 2\nform = "boxes"\npoints = 3\n[[section]]\nquestions = 2\nform = "number"'
    )
    exam = make_exam(blueprint=blueprint)
    second = make_up(exam, "--student", "Ann", "--student", "Bo", "--date", "8 May")
    assert [(copy["lang"], copy["large_print"]) for copy in second.copies.values()] == [("ar", True), ("en", False)]
    assert slots(second) == slots(exam)
    pages = pypdfium2.PdfDocument(second.folder / "exam.pdf")
    text = "".join(page.get_textpage().get_text_range() for page in pages)
    assert "Remember the floor" in text and "8 May" in text and "1 May" not in text and "75" in text


def test_a_template_with_few_numbers_gives_its_last_and_then_says_so(make_exam, tmp_path):
    (tmp_path / "bank").mkdir()
    (tmp_path / "bank" / "t.md").write_text(
        "---\nid: t\ngiven: {n: 'integer(1, 30)'}\nanswer: n + 1\n---\n{{ n }} + 1?"
    )
    exam = make_exam("--bank", tmp_path / "bank", "-n", 1, "--copies", 29)
    second = make_up(exam)
    assert len(numbers(exam) | numbers(second)) == 30 and "no unused numbers" not in second.said
    assert "no unused numbers left" in make_up(exam, name="third").said


def test_an_exam_printed_by_the_first_release_can_be_made_up(tmp_path):
    (manifest, *_) = sorted(Path(__file__).parents[1].glob("releases/451afae/**/manifest.json"))
    (tmp_path / "old").mkdir()
    shutil.copy(manifest, tmp_path / "old")
    exam = PrintedExam(tmp_path / "old")
    second = make_up(exam, "--copies", 1, "--bank", "cnn", "--bank", manifest.parents[1] / "bank")
    (copy,) = second.copies
    assert slots(second) == slots(exam)
    exam.grade(exam.table((copy, next(iter(exam.copies.values()))["student"]["id"], second.right(copy))))
    assert [row["percent"] for row in exam.rows() if row["copy"] == copy] == ["100"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(("-n", 3), "keeps the exam's questions"), (("--paper", "letter"), "keeps"), (("--student", "x"), "no student")],
)
def test_what_cannot_be_made_up_is_refused(exam, arguments, said):
    with pytest.raises(UserError, match=said):
        make_up(exam, *arguments)
    assert not list(exam.folder.glob("make-ups/*.json"))


def test_a_key_that_was_corrected_is_not_printed_again(make_exam, doubling_bank, tmp_path):
    exam = make_exam("--bank", doubling_bank("n + 2", "n + n"), "-n", 1)
    exam.grade(exam.table((1, "", exam.right(1))))
    corrected = shutil.copytree(doubling_bank("n + n", "n + 2"), tmp_path / "corrected")
    doubling_bank("n + 2", "n + n")
    exam.amend("rekey", "double", "--bank", corrected)
    with pytest.raises(UserError, match="still gives the key"):
        make_up(exam)
    (question,) = make_up(exam, "--bank", corrected).questions(2)
    assert question["answer"] == str(2 * question["given"]["n"])
