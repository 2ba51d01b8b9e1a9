"""A new kind of answer is one file in `quizgen/answers`. This one takes a list of numbers in any order."""

import json
import subprocess
import sys

import pytest
from pypdf import PdfReader

KIND = """
from quizgen.model.answer import Answer
from quizgen.model.content import FORMULA, Span
from quizgen.model.reading import read_chains


class RootsAnswer(Answer, frozen=True, kw_only=True):
    kind = "roots"
    value_types = (tuple,)

    def directions(self, lang):
        return (Span("Type the roots in any order."),)

    def readings(self, text, lang):
        return [tuple(sorted(chain.items)) for chain in read_chains(text)]

    def span(self, value):
        return Span(self.text(value), FORMULA)

    def text(self, value):
        return "; ".join(map(str, value))
"""
TEMPLATE = """---
id: roots
given:
  a: integer(1, 40)
  b: integer(41, 90)
answer: "[a, b]"
mistakes:
  signs: {answer: "[-b, -a]"}
  first-sign: {answer: "[-a, b]"}
  second-sign: {answer: "[-b, a]"}
examples:
  - {a: 1, b: 50, answer: 50 1}
---
Solve `(x − {{ a }})(x − {{ b }}) = 0`.
"""
COMMAND = "from quizgen import __main__, answers; answers.__path__.append('kinds'); __main__.run()"


@pytest.fixture
def run(tmp_path):
    for name, text in (("kinds/roots.py", KIND), ("bank/roots.md", TEMPLATE)):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, encoding="utf-8")

    def run(*arguments, stdin=""):
        command = [sys.executable, "-c", COMMAND, *arguments]
        result = subprocess.run(command, input=stdin, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


def test_it_is_drilled_and_its_mistakes_are_named(run):
    drill = ("drill", "--bank", "bank", "-n", "1", "--seed", "1", "--json")
    a, b = json.loads(run(*drill, "--db", "look.db"))["given"].values()
    assert json.loads(run(*drill, "--db", "one.db", stdin=f"{b} {a}\n").splitlines()[1])["correct"]
    assert json.loads(run(*drill, "--db", "two.db", stdin=f"{b} -{a}\n").splitlines()[1])["mistakes"] == ["first-sign"]


def test_it_is_checked_printed_graded_and_exported(run, tmp_path):
    assert "Errors: 0" in run("bank", "check", "bank")
    run("exam", "--bank", "bank", "-n", "1", "--solutions", "--out", "exam")
    (question,) = json.loads((tmp_path / "exam" / "manifest.json").read_bytes())["copies"][0]["questions"]
    key = "{a}; {b}".format(**question["given"])
    assert key in PdfReader(tmp_path / "exam" / "key.pdf").pages[0].extract_text()
    label = next(option["label"] for option in question["options"] if option["text"] == key)
    (tmp_path / "responses.csv").write_text(f"copy,Q1\n1,{label}\n", encoding="utf-8")
    run("grade", "exam", "responses.csv")
    assert ",graded,1,1," in (tmp_path / "exam" / "grades.csv").read_text(encoding="utf-8-sig")
    run("export", "moodle", "--bank", "bank", "--out", "roots.xml")
    assert 'type="multichoice"' in (tmp_path / "roots.xml").read_text(encoding="utf-8")
