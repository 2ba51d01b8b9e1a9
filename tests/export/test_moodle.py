"""Moodle XML, marked here by Moodle's rules, and what the command does for every format."""

import base64
import math
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from quizgen.answers.several import SeveralAnswer
from quizgen.answers.text import TextAnswer
from quizgen.app.banks import open_bank
from quizgen.formats.export import answers, moodle
from quizgen.formats.export.pools import Html, VariantPool
from quizgen.questions.build import build_question

MOODLE_GRADES = {100, 50, 33.33333, 25, 20, 16.66667, 14.28571, 12.5}
SAMPLE = build_question(open_bank().find("conv-output-size"), 1)


def read(path):
    pools = {}
    for question in ElementTree.parse(path).getroot():
        if question.get("type") == "category":
            pool = pools[question.findtext("category/text").rpartition("/")[2]] = []
        else:
            pool.append(question)
    return pools


def marked(question, number):
    for answer in question.iter("answer"):
        if abs(float(answer.findtext("text")) - number) <= float(answer.findtext("tolerance")) + 1e-12:
            return float(answer.get("fraction")), answer.findtext("feedback/text")
    return 0, ""


def shares(question):
    return {re.sub("<.*?>", "", each.findtext("text")): float(each.get("fraction")) for each in question.iter("answer")}


def test_every_kind_keeps_its_key_and_feedback(export, bank):
    path, notices = export("moodle", "out.xml")
    pools = read(path)
    radii = set()
    for question in pools["number"]:
        radius = int(re.search(r"radius \D*(\d)", question.findtext("questiontext/text"))[1])
        radii.add(radius)
        assert marked(question, math.pi * radius**2)[0] == marked(question, round(math.pi * radius**2, 2))[0] == 100
        assert marked(question, math.pi * radius**2 + 0.011)[0] == 0
        grade, feedback = marked(question, 2 * math.pi * radius + 100)
        assert grade == 0 and "That is the rim." in feedback
        assert question.findtext("units/unit/unit_name") == "cm²"
        assert "Square it." in question.findtext("generalfeedback/text")
    assert radii == {2, 3, 5}
    assert [marked(pools["near"][0], typed)[0] for typed in (-9.9, -9.7, -9.69, 9.8)] == [100, 100, 0, 0]
    assert shares(pools["several"][0]) == {"two": 33.33333, "three": 33.33333, "four": -100, "five": 33.33333}
    assert [pools["several"][0].findtext(tag) for tag in ("single", "shuffleanswers")] == ["false", "false"]
    assert shares(pools["truth"][0]) == {"true": 0, "false": 100}
    assert "horizon" in pools["truth"][0].findtext("answer/feedback/text")
    assert shares(pools["text"][0]) == {"Paris": 100, "Paris.": 100, "Lutetia": 100, "Lutetia.": 100, "Lyon": 0}
    assert pools["cased"][0].findtext("usecase") == "1"
    assert shares(pools["third"][0])["1/3"] == 100
    assert "no exact decimal: third" in notices and "near (1)" in notices and "number (" not in notices

    text = pools["single"][0].find("questiontext")
    assert "&amp; &lt;h&gt; ]]&gt;" in text.findtext("text") and r"\(\nabla x^{2}\)" in text.findtext("text")
    assert f'src="@@PLUGINFILE@@/{text.find("file").get("name")}"' in text.findtext("text")
    assert base64.b64decode(text.findtext("file")).startswith(b"\x89PNG")
    assert len(pools["single"][0].findall("answer/file")) == 1


def test_the_built_in_bank_in_arabic(quizgen, tmp_path):
    result = quizgen("export", "moodle", "--variants", 1, "--lang", "ar", "--mode", "typed", "--out", "all.xml")
    pools = read(tmp_path / "all.xml")
    templates = open_bank().templates
    essays = {f"{each.id} ({part.name})" for each in templates for part in each.parts if part.is_open}
    assert pools.keys() == {template.id for template in templates} | essays
    assert pools["conv-output-shape"][0].get("type") == "multichoice" and "conv-output-shape" in result.stderr
    assert pools["conv-output-size"][0].get("type") == "numerical"
    for (question,) in pools.values():
        assert question.findtext("questiontext/text").startswith('<div dir="rtl"')
        # A cloze question has its grades in its text. An essay, a matching and an order have none.
        if question.get("type") not in ("cloze", "essay", "matching", "ordering"):
            grades = [float(answer.get("fraction")) for answer in question.iter("answer")]
            assert sum(grade for grade in grades if grade > 0) == pytest.approx(100, abs=0.001)


@given(st.lists(st.booleans(), min_size=2, max_size=8).filter(any))
def test_shares_are_on_moodles_list(ticks):
    options = tuple(replace(SAMPLE.options[0], correct=tick) for tick in ticks)
    grades = [float(share) for share in answers.percentages(SeveralAnswer.of(options))]
    assert {abs(grade) for grade in grades} <= MOODLE_GRADES
    assert [grade > 0 for grade in grades] == ticks


@given(st.text(min_size=1) | st.sampled_from(["]]>", "\x00\x0b\uffff", "a/b"]))
def test_any_text_gives_well_formed_xml(text):
    question = SAMPLE.with_answer(TextAnswer(key=text))
    pool = VariantPool(collection=text, topic=text, template="t", first_id="t", title=text, questions=[question])
    assert len(ElementTree.fromstring(moodle.write([pool], lambda *_: Html(text), math.inf)[0])) == 2


def test_only_an_unedited_export_is_replaced(export):
    path, _ = export("moodle", "out.xml", "--seed", 1)
    first = path.read_bytes()
    assert export("moodle", "out.xml", "--seed", 1)[0].read_bytes() == first
    path.write_bytes(edited := first.replace(b"Gravity", b"Weight"))
    assert "--force" in export("moodle", "out.xml", status=1)[1]
    assert path.read_bytes() == edited
    assert b"Gravity" in export("moodle", "out.xml", "--force")[0].read_bytes()


def test_refusals_write_nothing(export, quizgen, tmp_path):
    assert "end the name in .zip" in export("qti", "out.xml", status=1)[1]
    assert "nothing to export" in export("gift", "out.txt", "--template", "cased", status=1)[1]
    assert "50,000" in quizgen("export", "moodle", "--variants", 10_000, "--out", "out.xml", status=1).stderr
    assert not list(tmp_path.glob("out.*"))
