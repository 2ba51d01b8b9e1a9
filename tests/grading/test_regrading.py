"""A regrade reuses earlier work, and always writes what grading from nothing would."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import datetime

import pypdfium2
import pytest
from PIL import Image

from quizgen.exams.report import feedback, histories

OUTPUTS = ("grades.csv", "report.html", "feedback.pdf", "canvas.csv", "moodle.csv", "review.csv")


@pytest.fixture
def drawn(monkeypatch):
    """The copies whose feedback is laid out."""
    copies, real = [], feedback.feedback_pages
    monkeypatch.setattr(feedback, "feedback_pages", lambda *given: copies.append(given[3].copy) or real(*given))
    return copies


@pytest.fixture
def graded(exam):
    exam.grade(exam.table(*[(copy, "", exam.right(copy) | {2: exam.wrong(copy, 2)}) for copy in (1, 2, 3)]))
    return exam


def written(exam):
    paths = [*(exam.folder / name for name in OUTPUTS), *(exam.folder / "histories").iterdir()]
    return {path.name: path.read_bytes() for path in paths if path.exists()}


def sql(exam, statement):
    with closing(sqlite3.connect(exam.folder / "grading/gradebook.sqlite")) as database, database:
        return database.execute(statement).fetchall()


def cached(exam):
    return dict(sql(exam, "SELECT key, length(content) FROM cache"))


def test_only_changed_copies_are_redone_and_the_files_are_those_of_a_fresh_run(graded, drawn):
    exam, slot = graded, f"slot-{graded.questions(3)[1]['slot']}"
    steps = [
        (lambda: exam.grade(), ""),
        (lambda: exam.settle("c2-q1=blank"), "2"),
        (lambda: exam.amend("override", 3, "--copy", 1), "1"),
        (lambda: exam.amend("accept", slot, exam.wrong(3, 2), "--copy", 3), "3"),
        (lambda: exam.grade(exam.table((4, "", exam.right(4)))), "4"),
        (lambda: exam.grade(exam.table((4, "", {1: exam.wrong(4, 1)}))), ""),
        (lambda: exam.amend("void", slot), "123"),
        (lambda: exam.amend("withdraw", 3), "123"),
        (lambda: exam.settle("c2-q1=undo"), "2"),
    ]
    for step, redone in steps:
        drawn.clear()
        step()
        assert "".join(drawn) == redone
        reused, kept = written(exam), cached(exam)
        sql(exam, "DELETE FROM cache")
        exam.grade()
        assert (written(exam), cached(exam)) == (reused, kept)


def test_a_damaged_cache_changes_nothing(graded):
    before = written(graded)
    sql(graded, "UPDATE cache SET content = substr(content, 1, 40)")
    graded.grade()
    assert written(graded) == before


def test_a_deleted_history_is_written_again_and_an_edited_one_is_left(graded):
    first, second, _ = sorted((graded.folder / "histories").iterdir())
    first.write_bytes(first.read_bytes().splitlines(keepends=True)[0])
    second.unlink()
    assert f"{first} is NOT up to date" in graded.grade().stderr
    paths = (first, first.with_suffix(".quizgen.jsonl"), second)
    assert [len(path.read_bytes().splitlines()) for path in paths] == [1, 10, 10]


def test_an_edited_manifest_is_graded_anew(graded):
    path = graded.folder / "manifest.json"
    assert graded.scores()["1"] == "9"
    path.write_bytes(
        path.read_bytes().replace(b'"points":1,', b'"points":2,').replace(b'"points":1.0,', b'"points":2.0,')
    )
    graded.grade()
    assert graded.scores()["1"] == "18"


def test_another_release_lays_out_every_page_again(graded, drawn, monkeypatch):
    monkeypatch.setattr(feedback, "version", lambda package: "99")
    graded.grade()
    assert drawn == ["1", "2", "3"]


def test_an_image_is_kept_once_and_outlasts_the_loss_of_any_one_entry(make_exam, doubling_bank):
    bank = doubling_bank("2 * n", "n + 2")
    Image.effect_noise((300, 300), 60).save(bank / "noise.png")
    text = (bank / "double.md").read_text(encoding="utf-8")
    (bank / "double.md").write_text(text.replace("# Solution", "\n![Noise](noise.png)\n# Solution"), encoding="utf-8")
    exam = make_exam("--bank", bank, "-n", 1, "--copies", 3)
    exam.grade(exam.table(*[(copy, "", {1: exam.wrong(copy, 1)}) for copy in (1, 2, 3)]))
    before = written(exam)
    assert sum(size > 50_000 for size in cached(exam).values()) == 1
    with pypdfium2.PdfDocument(before["feedback.pdf"]) as pdf:
        assert sum(isinstance(each, pypdfium2.PdfImage) for page in pdf for each in page.get_objects()) == 3
    for key in cached(exam):
        sql(exam, f"DELETE FROM cache WHERE key = '{key}'")
        exam.grade()
        assert written(exam) == before


def test_photocopies_count_as_separate_students_in_the_report(make_exam, doubling_bank):
    exam = make_exam("--bank", doubling_bank("2 * n", "n + 2"), "-n", 1, "--copies", 1)
    wrong = [(1, student, {1: exam.wrong(1, 1)}) for student in range(11, 23)]
    exam.grade(exam.table(*wrong, (1, "23", exam.right(1))))
    assert "12 of 13 students" in re.sub("<[^>]+>", "", written(exam)["report.html"].decode())


def test_an_arabic_report_words_its_amendments_in_arabic(graded):
    assert "Voided slot 1 (" in graded.amend("void", "slot-1").stdout
    graded.grade("--lang", "ar")
    page = written(graded)["report.html"].decode()
    assert ("أُلغي السؤال" in page, "Voided" in page) == (True, False)


def test_a_regrade_is_dated_after_the_last_even_if_the_clock_has_gone_back(graded, monkeypatch):
    class Future(datetime):
        @staticmethod
        def now(zone):
            return datetime(2999, 1, 1, tzinfo=zone)

    with monkeypatch.context() as patch:
        patch.setattr(histories, "datetime", Future)
        graded.settle("c1-q3=blank")
    graded.settle("c1-q1=blank")
    assert b'"graded":"2999-01-01T00:00:00.001000Z"' in min((graded.folder / "histories").iterdir()).read_bytes()


def test_a_blank_paper_is_noted_unless_its_total_was_set(exam):
    table = exam.table((1, "", dict.fromkeys(range(1, 11), "-")))
    assert "Wholly blank" in exam.grade(table).stderr
    assert [cell for name, cell in exam.rows()[0].items() if name.startswith("slot-")] == ["0"] * 10
    assert "Wholly blank" not in exam.amend("override", 3, "--copy", 1).stderr


def test_accepting_on_one_copy_says_which(graded):
    slot = f"slot-{graded.questions(3)[1]['slot']}"
    assert "on copy 3." in graded.amend("accept", slot, graded.wrong(3, 2), "--copy", 3).stdout


def test_other_histories_in_the_folder_are_left_alone(graded):
    folder = graded.folder / "histories"
    undo = {"kind": "undo", "id": "1", "time": "2026-03-02T12:00:00Z", "day": "2026-03-02", "answer": "a"}
    others = {
        folder / "other-exam.jsonl": min(folder.iterdir()).read_bytes().replace(b'"exam-', b'"exam-OTHER'),
        folder / "own.jsonl": json.dumps({"format": 1, "learner": "default", "position": 1, "entry": undo}).encode(),
    }
    for path, content in others.items():
        path.write_bytes(content)
    graded.grade()
    assert {path: path.read_bytes() for path in others} == others
