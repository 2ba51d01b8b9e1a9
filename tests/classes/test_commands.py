import csv
import os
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

    (tmp_path / "r.csv").write_text(ROSTER + "1003,Late Joiner,en\n", encoding="utf-8")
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
