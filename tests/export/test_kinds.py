"""Parts, blanks, matching, ordering and open questions in each format, and an exam's blueprint."""

import json
import re
import sqlite3
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.app.authoring.imports import import_questions
from quizgen.app.banks import open_bank
from quizgen.formats.export.cloze import escaped
from quizgen.formats.importing.foreign import Text
from quizgen.formats.importing.gaps import read_cloze
from quizgen.model.content import plain_text
from quizgen.model.marking import mark, response_in_parts
from quizgen.questions.build import build_question

BANKS = Path(__file__).parents[1] / "banks"
FIXED = """---
id: fixed
steps:
  side: 6
  output: shape(side, side, 2)
  third: 1 / 3
  mass: 2.5
  symbol: "'Co'"
points: {side: 0.5, mass: 2}
tolerance: {mass: 0.1}
case: {symbol: matters}
mistakes:
  short: {side: 5}
---
Not a field: {1:SA:=x}. Side {{ side | blank }}, output {{ output | blank }}, third {{ third | blank }}.

# Part: mass
Mass?

# Part: symbol
Cobalt?

# Part: why
Why?

# Rubric: why
- 2: Gives a reason

# Answer: why
Because.

# Mistake: short
Count $\\{a\\}$ ~ #1 & more
"""


@pytest.fixture
def send(quizgen, tmp_path, write_template):
    """Exports one variant of every kind, and gives the file and the notices by template."""
    write_template(FIXED)

    def run(target, name, *more):
        banks = ("--bank", "bank", "--bank", BANKS / "kinds", "--bank", BANKS / "blanks")
        said = quizgen("export", target, *banks, "--variants", 1, "--seed", 1, "--out", name, *more).stderr
        lines = [line.removesuffix(".").rpartition(": ") for line in said.splitlines()]
        return tmp_path / name, lambda words: {
            name for reason, _, names in lines if words in reason for name in names.split(", ")
        }

    return run


def bare(html):
    return " ".join(re.sub("<.*?>", "", html).split())


def by_name(path):
    return {
        each.findtext("name/text"): each for each in ElementTree.parse(path).getroot() if each.find("name") is not None
    }


def read_back(path):
    outcomes = import_questions(path, path.with_name("back"), {}).outcomes
    assert [each for each in outcomes if each.status != "written"] == []
    bank = open_bank([path.with_name("back")])
    return {each.name: build_question(bank.find(each.id), 0, options=0) for each in outcomes}


def test_moodle_has_a_type_for_each_kind(send):
    path, noted = send("moodle", "out.xml")
    questions = by_name(path)
    types = {name: each.get("type") for name, each in questions.items()}
    assert [types[f"{name} 001"] for name in ("garden", "conv-table", "capitals", "planets", "seasons")] == [
        *("cloze", "cloze", "matching", "ordering", "essay")
    ]
    cloze = questions["fixed 001"].findtext("questiontext/text")
    assert re.findall(r"\{(\d+:\w+:=[^~}]+)", cloze) == [
        *("1:NUMERICAL:=6:0", "2:SHORTANSWER:=6x6x2", "2:SHORTANSWER:=1/3", "4:NUMERICAL:=2.5:0.1"),
        "2:SHORTANSWER_C:=Co",
    ]
    assert "~=6 \\* 6 \\* 2~" in cloze and "~=(6, 6, 2)~" in cloze and "~%0%5:0#" in cloze
    essay = questions["fixed 001 (why)"]
    assert bare(essay.findtext("graderinfo/text")) == "Because. Rubric, out of 2: 2: Gives a reason"
    assert essay.findtext("defaultgrade") == "2" and "Side [1]" in bare(essay.findtext("questiontext/text"))
    planets = [bare(each.findtext("text")) for each in questions["planets 001"].iter("answer")]
    assert planets == ["Mercury", "Venus", "Earth", "Mars", "Jupiter"]
    shares = [(bare(each.findtext("text")), each.get("fraction")) for each in questions["no-primes 001"].iter("answer")]
    assert shares[-1] == ("None of these", "100") and {share for _, share in shares[:-1]} == {"-100"}
    assert noted("No follow-through") == {"fixed", "garden", "conv-gaps", "conv-table", "repayments"}
    assert noted("Split into") == {"fixed", "garden", "water"}
    assert noted("select-all") == {"garden", "any-even", "no-primes"} and noted("partly right") == {"planets"}


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_moodle_xml_comes_back(send, lang):
    back = read_back(send("moodle", "out.xml", "--lang", lang)[0])
    fixed = back["fixed 001"]

    def marked(*typed):
        return mark(fixed, response_in_parts(dict(zip(fixed.keys, typed, strict=True))))

    assert marked("6", "6 by 6 by 2", "1/3", "2.6", "Co").score == 1
    verdict = marked("5", "6x6x2", "0.33", "2.4", "CO")
    assert verdict.score == pytest.approx((1 + 2) / 5.5)
    assert plain_text(fixed.mistakes[verdict.mistakes[0]].feedback).endswith("Count $\\{a\\}$ ~ #1 & more")
    assert "{1:SA:=x}" in plain_text(fixed.prompt)
    save = back["water 001 (save)"].parts[0]
    assert (save.points, len(save.answer.rubric), save.answer.lines) == (2, 3, 3)
    assert [back[f"{name} 001"].answer.kind for name in ("capitals", "planets")] == ["matching", "ordering"]


def test_gift_asks_each_part_alone(send):
    path, noted = send("gift", "out.txt")
    back = read_back(path)
    assert [mark(back[f"fixed 001 ({name})"], typed).correct for name, typed in TYPED.items()] == [True] * len(TYPED)
    assert plain_text(back["fixed 001 (output)"].prompt).count("answer only [2]") == 1
    assert plain_text(back["fixed 001 (symbol)"].solution).startswith("Co")
    assert plain_text(back["fixed 001 (why)"].answer.rubric[0].wording) == "Gives a reason"
    places = back["planets 001"].answer
    picks = zip(places.items, places.key.items, strict=True)
    assert {plain_text([item, places.choices[pick - 1]]) for item, pick in picks} > {"Mercury\n1", "Mars\n4"}
    assert noted("person to mark, because GIFT") == {"fixed"} and noted("its place") == {"garden", "planets"}
    assert "fixed" in noted("holds no points") & noted("No follow-through") & noted("for graders")


TYPED = {"side": "6", "output": "(6, 6, 2)", "third": "1/3", "mass": "2.6"}


def test_canvas_has_blanks_menus_and_points(send):
    path, noted = send("qti", "out.zip", "--mode", "choice")
    with ZipFile(path) as archive:
        quiz = ElementTree.fromstring(archive.read(archive.namelist()[2]))
    items = {item.get("title"): item for item in quiz.iterfind(".//{*}item")}

    def about(name):
        return [each.text for each in items[name].iterfind(".//{*}fieldentry")][:2]

    def rights(name):
        found = {}
        for test in items[name].iterfind(".//{*}respcondition[{*}setvar]//{*}varequal"):
            response = items[name].find(f".//{{*}}response_lid[@ident='{test.get('respident')}']")
            choice = response.findtext(f".//{{*}}response_label[@ident='{test.text}']//{{*}}mattext")
            found[bare(response.findtext("{*}material/{*}mattext"))] = choice
        return found

    assert about("fixed 001") == ["fill_in_multiple_blanks_question", "2.5"]
    assert rights("fixed 001") == {"blank1": "6", "blank2": "6x6x2", "blank3": "1/3"}
    assert "Side [blank1], output [blank2]" in bare(items["fixed 001"].findtext(".//{*}mattext"))
    assert about("fixed 001 (mass)") == ["numerical_question", "2"]
    assert about("fixed 001 (why)") == ["essay_question", "2"]
    assert rights("garden 001 (menus)") == {"blank1": "It is four times as large"}
    capitals = {"Egypt": "Cairo", "Morocco": "Rabat", "Jordan": "Amman", "Oman": "Muscat"}
    assert len(rights("capitals 001").items() & capitals.items()) == 3
    assert "fixed" in noted("equal share") & noted("No follow-through") & noted("Canvas ignores case")
    assert "fixed" in noted("not as a choice")


def test_an_anki_card_has_every_part(send, tmp_path):
    path, noted = send("anki", "out.apkg")
    with ZipFile(path) as archive:
        database = sqlite3.connect(archive.extract("collection.anki2", tmp_path))
    notes = [list(map(bare, fields.split("\x1f"))) for (fields,) in database.execute("select flds from notes")]
    database.close()
    cards = {name: sides for name, *sides in notes}
    front, back, _, mistakes = cards["fixed 001"]
    assert "Side [1], output [2]" in front and "(c) Why?" in front and "6" not in front
    assert "Side 6, output 6 × 6 × 2" in back and "Because. Rubric" in back and "If you answered: 5" in mistakes
    assert re.search("Mercury.*Venus.*Earth.*Mars.*Jupiter", cards["planets 001"][1])
    assert "fixed" in noted("No follow-through")


@given(st.text("ab\\}{#~&;=%<: ", min_size=1).map(str.strip).filter(bool) | st.sampled_from(["&amp;", "&#126;"]))
def test_any_text_survives_in_a_field(text):
    _, (gap,) = read_cloze(1, Text(f"{{1:SA:={escaped(text)}#{escaped(text)}~%0%{escaped(text)}}}"))
    assert [(each.text.content, each.feedback.content) for each in gap.answers] == [(text, text), (text, "")]


BLUEPRINT = """title = "Midterm"
seed = 7
roster = "class.csv"
[[section]]
title = "Choose"
questions = 3
options = 5
points = 1.5
penalty = 0.5
[[section]]
questions = 2
templates = ["network-part-parameters"]
form = "number"
network = "lenet-5"
[[section]]
title = "Write"
questions = 1
form = "written"
points = 4
"""


def test_a_blueprint_gives_the_exams_templates_forms_and_points(quizgen, tmp_path):
    (tmp_path / "exam.toml").write_text(BLUEPRINT, encoding="utf-8")
    said = quizgen("export", "moodle", "exam.toml", "--variants", 2, "--out", "out.xml").stderr
    pools = {}
    for question in ElementTree.parse(tmp_path / "out.xml").getroot():
        if question.get("type") == "category":
            pool = pools[question.findtext("category/text").removeprefix("$course$/top/Midterm/")] = []
        else:
            pool.append(question)
    assert [
        (path.split("/")[0], pool[0].get("type"), pool[0].findtext("defaultgrade")) for path, pool in pools.items()
    ] == [
        *[("Choose", "multichoice", "1.5")] * 3,
        *[("Section 2", "numerical", "1")] * 2,
        ("Write", "essay", "4"),
    ]
    assert [[len(each.findall("answer")) for each in pool] for pool in pools.values()][:3] == [[5, 5]] * 3
    sizes = [each.findtext("questiontext/text") for path, pool in pools.items() if "Section 2" in path for each in pool]
    assert len(set(sizes)) == len(sizes) and all("LeNet" in text for text in sizes) and "penalty" in said

    quizgen("exam", "exam.toml", "--copies", 1, "--out", "paper")
    printed = json.loads((tmp_path / "paper/manifest.json").read_text(encoding="utf-8"))["copies"][0]["questions"]
    assert sorted(each["template"] for each in printed) == sorted(re.findall(r"/([\w-]+)", " ".join(pools)))
    assert "--mode" in quizgen("export", "qti", "exam.toml", "--mode", "typed", "--out", "out.zip", status=1).stderr


@pytest.mark.parametrize("shuffle", ["true", "false"])
def test_moodle_shuffles_a_matching_only_if_its_template_does(quizgen, tmp_path, shuffle):
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels/labels.md").write_text(
        f"---\nid: labels\nshuffle: {shuffle}\n---\nMatch.\n\n# Pairs\n- Top -> lid\n- Side -> wall\n- Foot -> base\n"
    )
    quizgen("export", "moodle", "--bank", "labels", "--variants", 1, "--out", "labels.xml")
    assert ElementTree.parse(tmp_path / "labels.xml").findtext(".//shuffleanswers") == shuffle
