"""Files that commit 451afae wrote open whole and give the same grades. They are never made again.

The only edit to them is that each reading's path has lost its folder. The exam has every form of question, both
languages, scans and tables, an open doubt, a decision and every kind of amendment, and was recorded in the class.
"""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pypdf import PdfReader

RELEASE = Path(__file__).with_name("451afae")
BANKS = ("--bank", "bank", "--bank", "cnn")


@pytest.fixture(autouse=True)
def files(tmp_path):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript((RELEASE / "database.sql").read_text(encoding="utf-8"))


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def grades(folder):
    return list(csv.DictReader((folder / "exam" / "grades.csv").read_text(encoding="utf-8-sig").splitlines()))


def answers_by_skill(stats):
    return {skill["id"]: (skill["answers"], skill["right"]) for skill in stats["skills"] if skill["answers"]}


@pytest.mark.parametrize("database", ["old.db", "imported.db"])
def test_a_database_and_an_export_keep_every_entry(quizgen, database):
    quizgen("history", "import", "history.jsonl", "--db", "imported.db")
    exported = lines(quizgen("history", "export", "-", "--db", database).stdout)
    stored = lines((RELEASE / "history.jsonl").read_text(encoding="utf-8"))
    assert [(line["learner"], line["position"], line["entry"]) for line in exported] == [
        (line["learner"], line["position"], line["entry"]) for line in stored
    ]
    stats = json.loads(quizgen("stats", *BANKS, "--json", "--db", database).stdout)
    assert answers_by_skill(stats) == answers_by_skill(json.loads((RELEASE / "stats.json").read_bytes()))


def test_a_grading_folder_gives_the_same_grades_and_feedback(quizgen, tmp_path):
    (tmp_path / "exam" / "grades.csv").unlink()
    (tmp_path / "exam" / "feedback.pdf").unlink()
    quizgen("grade", "exam")
    assert grades(tmp_path) == grades(RELEASE)
    assert len(PdfReader(tmp_path / "exam" / "feedback.pdf").outline) == 3
    amendments = quizgen("amend", "list", "exam").stdout
    assert all(reason in amendments for reason in ("Too easy", "Not taught yet", "Regraded on appeal"))


def test_a_printed_exam_is_graded_from_the_start(quizgen, tmp_path):
    (tmp_path / "printed").mkdir()
    shutil.copy(RELEASE / "exam" / "manifest.json", tmp_path / "printed")
    quizgen("grade", "printed", "one.png", "spare.png", "responses.csv", "points.csv")
    quizgen("settle", "printed", "c1-q2=B")
    rows = csv.DictReader((tmp_path / "printed" / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["score"] for row in rows] == ["4", "1.5", "8.75", "pending"]


def test_recording_the_exam_again_adds_nothing(quizgen):
    before = quizgen("history", "export", "-", "--db", "old.db").stdout
    quizgen("grade", "exam", "--record", "--class", "physics", "--db", "old.db")
    assert quizgen("history", "export", "-", "--db", "old.db").stdout == before


def test_a_blueprint_and_its_bank_still_print(quizgen, tmp_path):
    quizgen("bank", "check", "bank")
    quizgen("exam", "midterm.toml", "--out", "again")
    copies = json.loads((tmp_path / "again" / "manifest.json").read_bytes())["copies"]
    assert [len(copy["questions"]) for copy in copies] == [8] * 5
