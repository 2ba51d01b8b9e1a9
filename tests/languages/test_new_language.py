"""Adding a language takes one `.po` file and a bank's wording. This one is English with "Zed" before each message."""

import csv
import json
import os
import re
import subprocess
import sys
import urllib.request

import polib
import pytest
from pypdf import PdfReader

TEMPLATE = """\
---
id: sound
answer: false
---
# Question
## en
Sound is faster in air than in water.
## zz
Zound is zaster in air.
"""
OWN_WORDS = {"ltr": "rtl", "English": "Zeddish", "false, f, no, n": "zo", "s, skip": "zkip"}


@pytest.fixture(scope="module")
def catalogues(tmp_path_factory):
    path = tmp_path_factory.mktemp("catalogues") / "zz.po"
    subprocess.run([sys.executable, "-m", "quizgen.locale", path], check=True)
    catalog = polib.pofile(path)
    for entry in catalog:
        if entry.msgid_plural:
            entry.msgstr_plural = {0: f"Zed {entry.msgid}", 1: f"Zed {entry.msgid_plural}"}
        else:
            entry.msgstr = OWN_WORDS.get(entry.msgid, f"Zed {entry.msgid}")
    catalog.find("Did you mean '{name}'?").msgstr = "Zed {nmae}?"
    catalog.save()
    return path.parent


@pytest.fixture(autouse=True)
def installed(catalogues, tmp_path, monkeypatch):
    monkeypatch.setenv("QUIZGEN_CATALOGUES", str(catalogues))
    (tmp_path / "bank").mkdir()
    (tmp_path / "bank" / "sound.md").write_text(TEMPLATE)


def text_of(path):
    return " ".join(page.extract_text() for page in PdfReader(path).pages)


def test_a_drill_is_worded_and_answered_in_it(quizgen):
    drill = ("drill", "--bank", "bank", "--lang", "zz", "--mode", "typed", "-n", 1)
    shown = quizgen(*drill, stdin="zo\n").stdout
    assert "Zound is zaster" in shown and "Zed 1 of 1 right" in re.sub("[\u2066-\u2069]", "", shown)
    assert "Skipped" in quizgen(*drill, stdin="zkip\n").stdout


def test_an_exam_is_printed_and_graded_in_it(quizgen, tmp_path):
    (tmp_path / "class.csv").write_text("id,name,language\n1,Student One,Zeddish\n2,Student Two,en+zz\n")
    (tmp_path / "exam.toml").write_text('lang = "zz"\nquestions = 1\nroster = "class.csv"\n')
    quizgen("exam", "exam.toml", "--bank", "bank", "--out", "exam")
    copies = json.loads((tmp_path / "exam" / "manifest.json").read_text(encoding="utf-8"))["copies"]
    assert [copy["lang"] for copy in copies] == ["zz", "en+zz"]
    printed = text_of(tmp_path / "exam" / "exam.pdf")
    assert (printed.count("zaster"), printed.count("faster")) == (2, 1) and "Zed" in printed

    options = [(copy["copy"], option) for copy in copies for option in copy["questions"][0]["options"]]
    rows = [f"{copy},{option['label']}\n" for copy, option in options if option["correct"] == (copy == "1")]
    (tmp_path / "answers.csv").write_text("copy,Q1\n" + "".join(rows))
    quizgen("grade", "exam", "answers.csv")
    results = next((tmp_path / "exam").rglob("grades.csv")).parent
    with (results / "grades.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["score"]) for row in csv.DictReader(file)] == [1, 0]
    assert 'lang="zz" dir="rtl"' in (results / "report.html").read_text(encoding="utf-8")
    feedback = text_of(results / "feedback.pdf")
    assert "faster" in feedback and "zaster" in feedback, "the missed question is shown in both of its languages"


def test_pages_are_served_in_it(tmp_path):
    command = [sys.executable, "-m", "quizgen", "serve", "--bank", "bank", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            address = re.search(r"http://[\w.:]+", server.stdout.readline())[0]
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            english, zeddish = (opener.open(f"{address}/?lang={lang}").read().decode() for lang in ("en", "zz"))
        finally:
            server.terminate()
    assert 'lang="zz">Zeddish</a>' in english
    assert 'lang="zz" dir="rtl"' in zeddish and "Zed Practice" in zeddish


def test_help_and_errors_are_in_it(quizgen):
    shown = quizgen("--lang", "zz", "exam", "--help").stdout
    assert "Zed Print varied copies" in shown and "Zed Options" in shown and "en+zz" in shown
    said = quizgen("drill", "--topic", "poolin", status=1, QUIZGEN_LANG="zz").stderr
    assert "Zed There is no topic" in said
    assert "Did you mean" in said, "a translation with a misspelt slot gives way to the English"


def test_a_history_outlives_the_catalogue_of_its_language(quizgen):
    quizgen("settings", "--lang", "zz")
    assert "Question 1" in quizgen("drill", stdin="q\n", QUIZGEN_CATALOGUES="").stdout


def test_a_damaged_catalogue_is_named(quizgen, tmp_path):
    (tmp_path / "zz.po").write_text("not a catalogue")
    said = quizgen("--lang", "zz", "due", status=1, QUIZGEN_CATALOGUES=os.fspath(tmp_path)).stderr
    assert "Cannot read the catalogue" in said and "zz.po" in said
