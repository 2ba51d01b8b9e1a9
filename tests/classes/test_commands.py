import csv
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pypdfium2
import pytest
import zxingcpp

from quizgen.app.hosting.sign_in import sign_in
from quizgen.store.classes import all_classes

ROSTER = "id,name,lang\n0042,=Zoë Muñoz,en\n1002,ليلى الحداد,ar\n"


def links_in(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_a_term_from_roster_to_deletion(quizgen, database, tmp_path):
    def signs_in(link):
        return (member := sign_in(database, link, "here")) and member.learner

    (tmp_path / "r.csv").write_text(ROSTER, encoding="utf-8")
    made = quizgen("class", "create", "CNN", "r.csv", "--url", "https://Quiz.example.edu:443/", "--topic", "Pooling")
    folder = tmp_path / "cnn-links"
    first = links_in(folder / "links.csv")
    assert [row["name"] for row in first] == ["'=Zoë Muñoz", "ليلى الحداد"]
    assert all(row["link"].startswith("https://quiz.example.edu/sign-in#") for row in first)
    assert "#" not in made.stdout + made.stderr
    assert os.name == "nt" or {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o600}
    with closing(pypdfium2.PdfDocument(folder / "slips.pdf")) as slips:
        codes = zxingcpp.read_barcodes(slips[0].render(scale=2).to_pil())
    assert {code.text for code in codes} == {row["link"] for row in first}
    assert signs_in((folder / "instructor.txt").read_text(encoding="utf-8")) == "cnn (instructor)"
    assert "exists" in quizgen("class", "create", "cnn", "r.csv", status=1).stderr

    (tmp_path / "r.csv").write_text(ROSTER.replace("0042", "42") + "1003,Late Joiner,en\n", encoding="utf-8")
    quizgen("class", "add", "cnn", "r.csv")
    assert [signs_in(row["link"]) for row in first + links_in(folder / "links-2.csv")] == [
        "cnn/0042",
        "cnn/1002",
        "cnn/1003",
    ]
    quizgen("class", "links", "cnn", "0042")
    quizgen("class", "revoke", "cnn", "ليلى الحداد")
    assert [signs_in(row["link"]) for row in first + links_in(folder / "links-3.csv")] == [None, None, "cnn/0042"]
    assert "open   pooling" in quizgen("class", "topics", "cnn").stdout
    quizgen("class", "delete-student", "cnn", "1003", status=1)
    quizgen("class", "delete-student", "cnn", "1003", stdin="yes\n")
    listed = quizgen("class", "list", "cnn").stdout.splitlines()[1:]
    assert [line.split()[:2] for line in listed] == [["0042", "active"], ["1002", "revoked"]]
    quizgen("class", "delete", "cnn", "--yes")
    assert all_classes(database) == []


@pytest.mark.parametrize("bad", [("a/b",), ("a", "--url", "quiz.example.edu"), ("a", "--out", "r.csv")])
def test_bad_input_makes_no_class(quizgen, database, tmp_path, bad):
    (tmp_path / "r.csv").write_text(ROSTER, encoding="utf-8")
    assert bad[-1] in quizgen("class", "create", bad[0], "r.csv", *bad[1:], status=1).stderr
    assert all_classes(database) == []


# Runs a command, and dies without cleaning up just before it opens, renames or removes a path with this ending.
KILLED_AT = """
import os, runpy, sys
event, ending = sys.argv.pop(1), sys.argv.pop(1)
sys.addaudithook(lambda name, on: name == event and any(str(each).endswith(ending) for each in on) and os._exit(9))
runpy.run_module("quizgen", run_name="__main__")
"""


def run_killed(folder, point, *arguments):
    assert (
        subprocess.run([sys.executable, "-c", KILLED_AT, *point, *arguments], cwd=folder, check=False).returncode == 9
    )


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != ".lock")


@pytest.mark.parametrize(
    "point",
    [("os.rename", "slips.pdf"), ("os.rename", "a-links/links.csv".replace("/", os.sep)), ("shutil.rmtree", "links")],
    ids=["before saving", "between two files", "at the end"],
)
def test_a_killed_creation_is_finished_by_running_it_again(quizgen, database, tmp_path, point):
    (tmp_path / "r.csv").write_text(ROSTER, encoding="utf-8")
    run_killed(tmp_path, point, "class", "create", "a", "r.csv")
    quizgen("class", "create", "a", "r.csv")
    assert visible(tmp_path / "a-links") == ["instructor.txt", "links.csv", "slips.pdf"]
    assert all(sign_in(database, row["link"], "here") for row in links_in(tmp_path / "a-links/links.csv"))


@pytest.mark.parametrize("command", [("add", "a", "--name", "Late", "--id", "7"), ("links", "a", "0042")])
def test_links_that_were_saved_before_a_kill_are_handed_out_once(quizgen, database, tmp_path, command):
    (tmp_path / "r.csv").write_text(ROSTER, encoding="utf-8")
    quizgen("class", "create", "a", "r.csv")
    run_killed(tmp_path, ("os.rename", f"a-links{os.sep}links-2.csv"), "class", *command)
    assert "links-2.csv" in quizgen("class", *command).stdout
    assert visible(tmp_path / "a-links") == ["instructor.txt", "links-2.csv", "links.csv", "slips-2.pdf", "slips.pdf"]
    (row,) = links_in(tmp_path / "a-links/links-2.csv")
    assert sign_in(database, row["link"], "here")


@pytest.mark.parametrize("folders", [("one", "one"), ("one", "two")])
def test_of_two_creations_at_once_one_wins_and_its_links_work(database, tmp_path, folders):
    (tmp_path / "r.csv").write_text(ROSTER, encoding="utf-8")
    command = [sys.executable, "-m", "quizgen", "class", "create", "a", "r.csv", "--out"]
    runs = [subprocess.Popen([*command, folder], cwd=tmp_path) for folder in folders]
    assert sorted(run.wait(60) for run in runs) == [0, 1]
    (table,) = tmp_path.rglob("links*.csv")
    assert all(sign_in(database, row["link"], "here") for row in links_in(table))


def test_a_class_keeps_its_capitals_any_name_and_the_users_own_files(quizgen, tmp_path):
    (tmp_path / "r.csv").write_text("id,name\n1,प्रिया शर्मा\n2,王芳\n3,Zoë 🦊\n", encoding="utf-8")
    (tmp_path / "links.csv").write_text("mine", encoding="utf-8")
    quizgen("class", "create", "CNN Fall", "r.csv", "--out", ".")
    assert (tmp_path / "links.csv").read_text(encoding="utf-8") == "mine"
    assert links_in(tmp_path / "links-2.csv")[0]["name"] == "प्रिया शर्मा"
    assert "CNN Fall" in quizgen("class", "list").stdout
    assert "cnn fall/1" in quizgen("class", "list", "cnn fall").stdout
    assert "exists" in quizgen("class", "create", "cnn FALL", "r.csv", status=1).stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_what_holds_a_secret_or_answers_is_for_its_owner_only(quizgen, tmp_path):
    (tmp_path / "r.csv").write_text(ROSTER, encoding="utf-8")
    old, backup, export = tmp_path / "old.db", tmp_path / "old.db.0001-20260101-120000.bak", tmp_path / "all.jsonl"
    quizgen("history", "export", export, "--db", old)
    assert {path.stat().st_mode & 0o777 for path in (old, export)} == {0o600}
    shutil.copy(old, backup)
    for path in (old, backup):
        path.chmod(0o644)
    quizgen("class", "create", "a", "r.csv", "--db", old)
    assert {path.stat().st_mode & 0o777 for path in (old, backup)} == {0o600}


def test_erasing_a_student_leaves_nothing_in_the_database_or_its_backups(quizgen, tmp_path):
    db, backup = tmp_path / "own.db", tmp_path / "own.db.0001-20260101-120000.bak"
    (tmp_path / "r.csv").write_text("id,name\n0987654,Quentin Ostrowski\n1002,Ana Ruiz\n", encoding="utf-8")
    (tmp_path / "answers.csv").write_text("copy,student_id,Q1\n1,987654,A\n2,1002,A\n", encoding="utf-8")
    quizgen("exam", "--copies", 2, "-n", 1, "--seed", 1, "--out", "exam")
    quizgen("grade", "exam", "answers.csv", "--record", "--db", db)
    quizgen("class", "create", "a", "r.csv", "--db", db)
    with closing(sqlite3.connect(db)) as connection:
        # What an earlier release left in free pages.
        connection.executescript(
            "PRAGMA secure_delete = OFF; CREATE TABLE t AS SELECT printf('%.99999c', 'x') || 'Ostrowski'; DROP TABLE t"
        )
    shutil.copy(db, backup)
    quizgen("class", "delete-student", "a", "0987654", "--yes", "--db", db)
    for content in (db.read_bytes(), backup.read_bytes()):
        assert b"Ostrowski" not in content and b"a/0987654" not in content and b"Ana Ruiz" in content
    assert quizgen("history", "export", "-", "--db", db).stderr == "1002: 1 exported.\n"


def test_the_real_server_lets_a_proxy_give_itself_away():
    command = [sys.executable, "-m", "quizgen", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            port = urlsplit(server.stdout.readline().strip()).port
            for headers, status in (({}, 200), ({"X-Forwarded-For": "192.0.2.1"}, 401), ({"Host": "x.example"}, 400)):
                with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
                    connection.request("GET", "/", headers=headers)
                    assert connection.getresponse().status == status
        finally:
            server.terminate()
