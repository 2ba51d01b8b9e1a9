"""How a message is worded, and in which language the command line speaks."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

from quizgen.answers.chain import DIRECTIONS
from quizgen.bank.source import TemplateError
from quizgen.model.errors import UserError, suggestion
from quizgen.model.phrases import Message, joined, worded

ARABIC = re.compile("[ء-ي]")


def bare(text):
    return re.sub("[\u2066-\u2069]", "", text)


@pytest.mark.parametrize(
    ("count", "words"), [(1, "عدداً واحداً"), (2, "عددين"), (3, "3 أعداد"), (11, "11 عدداً"), (100, "100 عدد ")]
)
def test_arabic_counts_take_their_own_forms(count, words):
    assert words in bare(DIRECTIONS.text("ar", count=count))


def test_english_is_used_where_a_catalogue_has_nothing():
    said = [Message("{count} unheard-of thing", "{count} unheard-of things", count=count) for count in (1, 2, 1.5)]
    assert [bare(each.text("ar")) for each in said] == [
        "1 unheard-of thing",
        "2 unheard-of things",
        "1.5 unheard-of things",
    ]
    assert joined(["", ""]).text("ar") == ""


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_a_slot_is_never_read_as_a_format(lang):
    typed = "{advice} {0} %s `x` {"
    error = UserError("There is no topic '{topic}'. {advice}", topic=typed, advice=suggestion("a", []))
    assert typed in worded(error, lang)


def test_paths_and_options_stay_left_to_right_in_arabic():
    said = Message("{out} is a file. Give --out a folder.", out=Path("ملف/a.txt")).text("ar")
    assert f"\u2066{Path('ملف/a.txt')}\u2069" in said and "\u2066--out\u2069" in said


def test_an_error_keeps_its_slots_between_processes():
    sent = TemplateError(Path("a.md"), 3, "the mistake '{mistake}' appears twice.", mistake="m")
    error = pickle.loads(pickle.dumps(sent))
    assert (type(error), error.line, str(error)) == (TemplateError, 3, "a.md:3: the mistake 'm' appears twice.")
    assert bare(worded(error, "ar")) == "a.md:3: ورد الخطأ «m» مرتين."


@pytest.mark.parametrize(
    ("line", "environment", "arabic"),
    [
        ("--lang ar exam", {}, True),
        ("--lang=AR exam", {}, True),
        ("--lang en exam --lang ar", {"QUIZGEN_LANG": "ar"}, False),
        ("drill --lang ar", {}, True),
        ("exam --lang ar", {}, False),
        ("export gift --out a.txt --lang ar", {}, False),
        ("exam --lang en", {"QUIZGEN_LANG": "ar"}, True),
        ("exam", {"QUIZGEN_LANG": "", "LANGUAGE": "", "LC_ALL": "ar_EG.UTF-8"}, True),
        ("exam", {"QUIZGEN_LANG": "", "LANGUAGE": "", "LC_ALL": "fr_FR.UTF-8"}, False),
    ],
)
def test_the_language_of_an_error(quizgen, line, environment, arabic):
    said = quizgen(*line.split(), "--topic", "poolin", status=1, **environment).stderr
    assert "pooling" in said and bool(ARABIC.search(said)) == arabic


def test_an_unknown_language_is_named(quizgen):
    assert "QUIZGEN_LANG is 'klingon'" in quizgen("due", status=1, QUIZGEN_LANG="klingon").stderr


@pytest.mark.parametrize(
    "line",
    ["drll", "zzz", "due --cont", "due --zzz", "due x", "due --json=1", "export", "trace", "exam -n", "exam -n x"],
)
def test_the_parser_complains_in_arabic(quizgen, line):
    said = quizgen("--lang", "ar", *line.split(), status=2).stderr
    assert ARABIC.search(said.partition("خطأ: ")[2]) and "Usage" not in said


def test_help_is_in_arabic(quizgen):
    shown = quizgen("--lang", "ar", "class", "create", "--help").stdout
    assert "الخيارات:" in shown and not re.search("Usage|Options|Show this|required|Example", shown)


def test_english_reads_no_catalogue():
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import quizgen.__main__ as m; m.run()"
    command = [sys.executable, "-c", code, "drill", "-n", "1"]
    modules = subprocess.run(command, input="?\n", capture_output=True, encoding="utf-8", check=True).stdout.split()
    assert "quizgen.model.languages" in modules and "polib" not in modules
