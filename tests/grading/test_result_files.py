"""The files of results are current or absent, and nobody else's file is ever replaced."""

import csv
import io
import os
import shutil
import sqlite3
import subprocess
import sys
from itertools import count
from pathlib import Path

import pypdf
import pytest
import reportlab

from quizgen.exams.print.folder import kept_fonts
from quizgen.exams.versions import open_gradebook
from quizgen.model.errors import UserError

RESULTS = ("grades.csv", "report.html", "canvas.csv", "moodle.csv", "feedback.pdf", "review.csv", "review.html")


@pytest.fixture
def graded(exam):
    """Copy 1 is all right, and copy 2 waits for a decision on its first question."""
    exam.grade(exam.table((1, "", exam.right(1)), (2, "", exam.right(2) | {1: "AB"})))
    return exam


def uploaded(exam, name):
    return [list(row.values())[-1] for row in exam.rows(name) if row.get("Student") != "Points Possible"]


def typed_into(text, **cells):
    """The review list with these cells of its first row filled in."""
    rows = list(csv.DictReader(io.StringIO(text)))
    rows[0] |= cells
    writer = csv.DictWriter(out := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("doubt", ["A", "AB"])
def test_the_users_own_files_stay_and_ours_go_beside_them(exam, doubt):
    for name in (*RESULTS, "histories"):
        (exam.folder / name).write_text("my,own\n1,2\n", encoding="utf-8")
    for _ in range(2):
        told = exam.grade(exam.table((1, "", exam.right(1)), (2, "", exam.right(2) | {1: doubt}))).stderr
        assert all(f"{name} is NOT up to date" in told for name in RESULTS)
    assert {(exam.folder / name).read_text(encoding="utf-8") for name in (*RESULTS, "histories")} == {"my,own\n1,2\n"}
    assert exam.rows("grades.quizgen.csv")[0]["score"] == "10" and not list(exam.folder.glob("*quizgen-2*"))
    assert (exam.folder / "review.quizgen.csv").exists() == (doubt == "AB")


def test_responses_named_like_a_result_are_read_and_kept(exam):
    table = exam.table((1, "", exam.right(1))).rename(exam.folder / "grades.csv")
    before = table.read_bytes()
    exam.grade(table)
    assert (table.read_bytes(), exam.rows("grades.quizgen.csv")[0]["score"]) == (before, "10")


def test_an_edited_upload_is_called_stale_until_it_is_gone(graded):
    (path := graded.folder / "canvas.csv").write_bytes(edited := path.read_bytes() + b"Late,,1,,,5\r\n")
    told = graded.amend("void", "slot-1").stderr
    assert f"{path} is NOT up to date" in told and f"Use {path.with_suffix('.quizgen.csv')} instead" in told
    assert (path.read_bytes(), uploaded(graded, "canvas.quizgen.csv")[0]) == (edited, "9")
    path.unlink()
    assert "NOT" not in graded.grade().stderr
    assert (uploaded(graded, "canvas.csv")[0], list(graded.folder.glob("*.quizgen.*"))) == ("9", [])


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_link_is_neither_followed_nor_replaced(graded, tmp_path):
    (graded.folder / "grades.csv").rename(kept := tmp_path / "kept.csv")
    (graded.folder / "grades.csv").symlink_to(kept)
    before = kept.read_bytes()
    graded.amend("void", "slot-1")
    assert (graded.folder / "grades.csv").is_symlink() and kept.read_bytes() == before


@pytest.mark.parametrize("name", ["canvas.csv", "moodle.csv"])
def test_an_upload_has_no_row_that_would_erase_a_grade(graded, name):
    assert uploaded(graded, name) == ["10"]


@pytest.mark.parametrize("later", ["B", "blank", "undo"])
def test_an_old_review_list_undoes_no_later_decision(graded, later):
    path = graded.folder / "review.csv"
    still_open = typed_into(path.read_text(encoding="utf-8-sig"), decision="C")
    path.write_text(still_open, encoding="utf-8")
    graded.grade()
    graded.settle(f"c2-q1={later}")
    path.write_text(still_open, encoding="utf-8")
    assert "Passed over 'C' for c2-q1" in graded.grade().stderr
    (saved := graded.folder.parent / "saved.csv").write_text(still_open, encoding="utf-8")
    graded.grade(saved)
    with open_gradebook(graded.folder) as book:
        assert [each.typed for each in book.journal] == ["C", later]


def test_a_list_that_was_never_saved_before_a_later_decision_does_not_undo_it(graded):
    still_open = typed_into((graded.folder / "review.csv").read_text(encoding="utf-8-sig"), decision="blank")
    graded.settle(f"c2-q1={graded.right(2)[1]}")
    (graded.folder / "review.csv").write_text(still_open, encoding="utf-8")
    graded.grade()
    assert graded.scores()["2"] == "10"


def test_a_list_that_is_still_open_can_correct_itself(graded):
    text = (path := graded.folder / "review.csv").read_text(encoding="utf-8-sig")
    for decision, score in (("blank", "9"), (graded.right(2)[1], "10")):
        path.write_text(typed_into(text, decision=decision), encoding="utf-8")
        graded.grade()
        assert (graded.scores()["2"], path.exists()) == (score, False)


@pytest.mark.parametrize("note", [{"problem": "Ask her on Monday"}, {"notes": "Ask her on Monday"}])
def test_notes_in_the_review_list_are_kept_and_its_decisions_taken(graded, note):
    text = (path := graded.folder / "review.csv").read_text(encoding="utf-8-sig")
    path.write_text(typed_into(text, decision="blank", **note), encoding="utf-8")
    graded.grade()
    assert graded.scores()["2"] == "9" and "Ask her" in path.read_text(encoding="utf-8")


class Killed(BaseException):
    pass


def test_wherever_an_amendment_stops_no_file_disagrees_with_it(graded, tmp_path, monkeypatch):
    start = shutil.copytree(graded.folder, tmp_path / "start")
    for stop in count():
        shutil.rmtree(graded.folder)
        shutil.copytree(start, graded.folder)
        steps = count()

        def dying(real, stop=stop, steps=steps):
            def step(*arguments, **more):
                if next(steps) >= stop:
                    raise Killed
                return real(*arguments, **more)

            return step

        with monkeypatch.context() as patch:
            for name in ("unlink", "rename", "replace"):
                patch.setattr(os, name, dying(getattr(os, name)))
            try:
                graded.amend("void", f"slot-{graded.questions(1)[0]['slot']}")
                break
            except Killed:
                pass
        with open_gradebook(graded.folder) as book:
            score = "9" if book.changes else "10"
        shown = [*uploaded(graded, "canvas.csv")[:1], *uploaded(graded, "moodle.csv")[:1], graded.scores().get("1")]
        shown += [str(len(path.read_bytes().splitlines())) for path in graded.folder.glob("histories/1-*")]
        assert set(shown) <= {score, None}
        if score == "9":
            with pytest.raises(UserError, match="already amendment 1"):
                graded.amend("void", f"slot-{graded.questions(1)[0]['slot']}")
            assert (graded.scores()["1"], uploaded(graded, "canvas.csv")[0]) == ("9", "9")
            assert not list(graded.folder.rglob("*.quizgen*"))
    assert stop > 15


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_a_full_disk_changes_nothing(graded):
    command = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", sys.executable, "-m", "quizgen", "amend", "void"]
    run = subprocess.run([*command, graded.folder, "slot-1"], capture_output=True, text=True)
    assert run.returncode == 1 and "Traceback" not in run.stderr
    assert (graded.scores()["1"], uploaded(graded, "canvas.csv")) == ("10", ["10"])
    assert "no amendments" in graded.amend("list").stderr


def test_a_damaged_lost_or_newer_gradebook_is_refused_and_left_alone(graded):
    path, stamp = graded.folder / "grading/gradebook.sqlite", graded.folder / "grading/decisions.json"
    whole = path.read_bytes()
    database = sqlite3.connect(path)
    database.execute("PRAGMA user_version = 3")
    database.close()
    for content, message in ((path.read_bytes(), "Upgrade"), (whole[:5000], "Restore"), (b"", "Restore")):
        path.write_bytes(content)
        with pytest.raises(UserError, match=message):
            graded.grade()
        assert (path.read_bytes(), graded.scores()["1"]) == (content, "10")
    path.write_bytes(whole)
    stamp.write_bytes(b'{"format": 3}')
    with pytest.raises(UserError, match="Upgrade"):
        graded.grade()
    assert (path.read_bytes(), stamp.read_bytes()) == (whole, b'{"format": 3}')


def test_another_exams_gradebook_is_refused(graded, make_exam):
    other = make_exam("-n", 1)
    shutil.copytree(graded.folder / "grading", other.folder / "grading")
    with pytest.raises(UserError, match="belongs to another exam"):
        other.grade()


def test_a_bilingual_copy_gets_feedback_in_both_languages(make_exam):
    exam = make_exam("-n", 1, "--lang", "en+ar")
    exam.grade(exam.table((1, "", {1: exam.wrong(1, 1)})))
    english, _, arabic, _ = [page.extract_text() for page in pypdf.PdfReader(exam.folder / "feedback.pdf").pages]
    assert "Your answer" in english and "Your answer" not in arabic
    assert sum("\u0600" <= letter <= "\u06ff" for letter in arabic) > 200


def test_feedback_does_not_need_a_font_where_it_was(make_exam, tmp_path):
    font = Path(shutil.copy(Path(reportlab.__file__).with_name("fonts") / "Vera.ttf", tmp_path))
    exam, content = make_exam("-n", 1, "--font", font), font.read_bytes()
    font.unlink()
    assert [path.read_bytes() for path in kept_fonts(exam.folder, [str(font)])] == [content]
    exam.grade(exam.table((1, "", exam.right(1))))
    assert (exam.folder / "feedback.pdf").exists()


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "utf-16"])
def test_a_review_list_is_taken_in_whatever_encoding_a_spreadsheet_saves(exam, encoding):
    exam.grade(exam.table((1, "", exam.right(1) | {1: "AB"})))
    text = (path := exam.folder / "review.csv").read_text(encoding="utf-8-sig")
    path.write_text(typed_into(text, decision="blank"), encoding=encoding)
    exam.grade()
    assert (exam.scores(), path.exists()) == ({"1": "9"}, False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs Unix permissions")
def test_a_result_keeps_the_permissions_that_it_was_given(graded):
    (graded.folder / "grades.csv").chmod(0o600)
    graded.grade()
    graded.amend("void", "slot-1")
    assert (graded.folder / "grades.csv").stat().st_mode & 0o777 == 0o600
