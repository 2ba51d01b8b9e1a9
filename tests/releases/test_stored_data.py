"""Files that release 0.1.0 wrote open whole. They are never made again: a new format adds a folder beside them.

The only edit to them is that each reading's path has lost its folder.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from quizgen.app.hosting.sign_in import sign_in
from quizgen.store.classes import all_classes, members_of
from quizgen.store.database import Database
from quizgen.store.history import History

RELEASE = Path(__file__).with_name("0.1.0")
LINK = "https://quiz.example.edu/sign-in#qm7uegacqbg367gyl4gimlmnsm"


@pytest.fixture(autouse=True)
def files(tmp_path):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript((RELEASE / "database.sql").read_text(encoding="utf-8"))


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def grades(folder):
    return (folder / "exam" / "grades.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("database", ["old.db", "imported.db"])
def test_a_database_and_an_export_keep_every_entry(quizgen, tmp_path, database):
    quizgen("history", "import", "history.jsonl", "--db", "imported.db")
    exported = quizgen("history", "export", "-", "--db", database).stdout
    assert lines(exported) == lines((RELEASE / "history.jsonl").read_text(encoding="utf-8"))

    stats = json.loads(quizgen("stats", "--bank", "bank", "--json", "--db", database).stdout)
    skills = [(each["id"], each["answers"], each["right"], each["suspended"]) for each in stats["skills"]]
    assert skills == [("double", 2, 0, False), ("triple", 1, 1, True)]
    with closing(Database(str(tmp_path / database))) as opened:
        settings, student = History(opened).state().settings, History(opened, "maths/0429").state()
    assert (settings.retention, settings.minutes, student.answers, student.right) == (0.85, 20, 3, 2)


def test_a_class_keeps_its_students_and_their_links(tmp_path):
    with closing(Database(str(tmp_path / "old.db"))) as database:
        assert [(each.name, each.url) for each in all_classes(database)] == [("maths", "https://quiz.example.edu")]
        assert [each.name for each in members_of(database, "maths")] == ["Student One", "Student Two"]
        assert sign_in(database, LINK, "127.0.0.1").learner == "maths/0429"


def test_an_exam_keeps_its_readings_decisions_and_amendments(quizgen, tmp_path):
    (tmp_path / "exam" / "grades.csv").unlink()
    quizgen("grade", "exam")
    assert grades(tmp_path) == grades(RELEASE)
    assert "Not taught yet" in quizgen("amend", "list", "exam").stdout
    assert "A and B are both marked" in quizgen("settle", "exam", "c1-q2=undo").stderr


def test_a_printed_sheet_is_still_read(quizgen, tmp_path):
    (tmp_path / "exam" / "grades.csv").unlink()
    for path in (tmp_path / "exam" / "grading" / "readings").iterdir():
        if not json.loads(path.read_bytes())["table"]:
            path.unlink()
    assert "Read 1 answer sheet" in quizgen("grade", "exam", "sheet.png").stderr
    assert grades(tmp_path) == grades(RELEASE)


def test_a_students_old_file_and_its_regrade_count_once(quizgen, tmp_path):
    name = "exam/histories/1-0429-Student-One.jsonl"
    quizgen("history", "import", name)
    quizgen("grade", "exam")
    quizgen("history", "import", name)
    stats = json.loads(quizgen("stats", "--bank", "bank", "--json").stdout)
    assert (stats["answers"], stats["right"]) == (3, 2)


def test_recording_an_old_exam_again_counts_each_answer_once(quizgen, tmp_path):
    quizgen("grade", "exam", "--record", "--class", "maths", "--db", "old.db")
    with closing(Database(str(tmp_path / "old.db"))) as database:
        states = [History(database, f"maths/{student}").state() for student in ("0429", "0430")]
    assert [(state.answers, state.right) for state in states] == [(3, 2), (3, 2)]
