"""A grading folder of format 1 is converted whole, once, wherever the conversion stops."""

import json
import shutil
from pathlib import Path

import pytest

from quizgen.exams import versions
from quizgen.exams.update import is_database_behind
from quizgen.model.errors import UserError

OLD = Path(__file__).with_name("451afae") / "exam"


@pytest.fixture
def exam(tmp_path):
    return shutil.copytree(OLD, tmp_path / "exam")


def grades(folder):
    return (folder / "grades.csv").read_bytes()


def test_it_gives_the_same_grades_and_its_old_results_block_nothing(quizgen, exam):
    shutil.rmtree(exam / "grading/cache")
    assert "NOT up to date" not in quizgen("grade", "exam").stderr
    assert grades(exam) == grades(OLD)
    assert quizgen("amend", "list", "exam").stdout.count("Amendment") == 5
    assert "NOT up to date" not in quizgen("settle", "exam", "c5-q1=A").stderr
    assert b"pending" not in grades(exam) and not list(exam.rglob("*.quizgen*"))
    assert (exam / "grading/format-1/feedback.pdf").read_bytes() == (OLD / "feedback.pdf").read_bytes()


def test_the_gradebook_holds_all_of_it_and_the_old_release_is_told_to_upgrade(quizgen, exam):
    with versions.open_gradebook(exam) as book:
        assert book.recorded and not is_database_behind(book)
    assert json.loads((exam / "grading/decisions.json").read_bytes()) == {"format": 2, "exam_id": "DTZMFG7N"}
    for name in ("readings", "pictures", "format-1"):
        shutil.rmtree(exam / "grading" / name)
    quizgen("grade", "exam")
    picture = "grading/pictures/99cb815684a1ffe6.png"
    assert (grades(exam), (exam / picture).read_bytes()) == (grades(OLD), (OLD / picture).read_bytes())


@pytest.mark.parametrize("name", ["grades.csv", "moodle.csv", "report.html", "feedback.pdf"])
def test_an_old_result_that_was_edited_stays(quizgen, exam, name):
    (exam / name).write_bytes(edited := (OLD / name).read_bytes() + b"mine\n")
    assert f"{name} is NOT up to date" in quizgen("grade", "exam").stderr
    assert (exam / name).read_bytes() == edited


def test_decisions_in_an_old_review_list_are_taken_unless_overtaken(quizgen, exam):
    typed = (OLD / "review.csv").read_bytes().replace(b"c5-q1,,", b"c5-q1,A,")
    (exam / "review.csv").write_bytes(typed)
    assert "Settled 1 from review.csv" in quizgen("grade", "exam").stderr
    quizgen("settle", "exam", "c5-q1=B")
    (exam / "review.csv").write_bytes(typed)
    assert "Passed over 'A'" in quizgen("grade", "exam").stderr


@pytest.mark.parametrize("step", ["insert_source", "insert_amendment", "assess", "write_whole"])
def test_an_interrupted_conversion_loses_nothing(quizgen, exam, monkeypatch, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(versions, step, interrupt)
        versions.open_gradebook(exam).__enter__()
    for path in (OLD / "grading/decisions.json", *OLD.glob("grading/readings/*"), OLD / "grades.csv"):
        assert (exam / path.relative_to(OLD)).read_bytes() == path.read_bytes()
    assert "NOT up to date" not in quizgen("grade", "exam").stderr
    assert grades(exam) == grades(OLD)


def test_old_decisions_put_back_do_not_replace_later_ones(quizgen, exam):
    quizgen("settle", "exam", "c5-q1=A")
    shutil.copy(OLD / "grading/decisions.json", exam / "grading")
    with pytest.raises(UserError, match="older grading"):
        versions.open_gradebook(exam).__enter__()
