"""GIFT and Anki exports in real readers, and the QTI by the rules of Canvas's importer."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

PARSE = "console.log(JSON.stringify(require('gift-pegjs').parse(require('fs').readFileSync(0, 'utf8'))))"


@pytest.fixture(scope="module")
def parse_gift():
    def node(script, text=""):
        return subprocess.run(["node", "-e", script], input=text, capture_output=True, encoding="utf-8", timeout=60)

    if not shutil.which("node") or node("require('gift-pegjs')").returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs node, and npm's gift-pegjs on NODE_PATH")

    def parse(path):
        result = node(PARSE, path.read_text(encoding="utf-8"))
        assert result.returncode == 0, result.stderr[-2000:]
        return {each["title"]: each for each in json.loads(result.stdout) if each["type"] != "Category"}

    return parse


def bare(html):
    return re.sub("<.*?>", "", html).strip()


def test_gift_keeps_every_key(parse_gift, export):
    path, notices = export("gift", "out.txt")
    read = parse_gift(path)
    single = read["single 001"]
    assert "a = b ~ c # d {e} f: g" in single["stem"]["text"] and "data:image/png;base64," in single["stem"]["text"]
    assert r"\(\nabla x^{2}\)" in single["stem"]["text"]
    assert len(single["choices"]) == 3
    assert [bare(each["text"]["text"]) for each in single["choices"] if each["isCorrect"]] == ["right"]
    assert [bare(each["feedback"]["text"]) for each in single["choices"] if each["feedback"]] == ["No: x = y ~ z # w"]
    assert [each["weight"] for each in read["several 001"]["choices"]] == [33.33333, 33.33333, -100, 33.33333]
    assert read["truth 001"]["isTrue"] is False
    assert read["near 001"]["choices"][0]["text"] == {"type": "range", "number": -9.8, "range": 0.1}
    right, wrong = read["number 001"]["choices"]
    assert (right["weight"], wrong["weight"]) == (100, 0) and "That is the rim." in wrong["feedback"]["text"]
    assert "Square it." in read["number 001"]["globalFeedback"]["text"]
    typed = {each["text"]["text"]: each["weight"] for each in read["text 001"]["choices"]}
    assert typed == {"Paris": 100, "Paris.": 100, "Lutetia": 100, "Lutetia.": 100, "Lyon": 0}
    assert "cased 001" not in read and "case matters" in notices


def test_gift_of_the_built_in_bank_parses(parse_gift, quizgen, tmp_path):
    summary = quizgen("export", "gift", "--variants", 1, "--lang", "ar", "--out", "all.txt").stdout
    read = parse_gift(tmp_path / "all.txt")
    assert f"questions: {len(read)};" in summary
    for question in read.values():
        if question["type"] == "MC":
            weights = [100 if each["isCorrect"] else each["weight"] or 0 for each in question["choices"]]
            assert sum(weight for weight in weights if weight > 0) == pytest.approx(100, abs=0.001)


def test_gift_of_matching_and_open_questions_parses(parse_gift, quizgen, tmp_path):
    quizgen("export", "gift", "--bank", Path(__file__).parents[1] / "banks/kinds", "--variants", 1, "--out", "all.txt")
    read = parse_gift(tmp_path / "all.txt")
    places = {bare(each["subquestion"]["text"]): each["subanswer"] for each in read["planets 001"]["matchPairs"]}
    assert places == {"Mercury": "1", "Venus": "2", "Earth": "3", "Mars": "4", "Jupiter": "5"}
    assert [read[f"{name} 001"]["type"] for name in ("capitals", "seasons")] == ["Matching", "Essay"]


def test_anki_imports_a_deck_and_updates_it(oracle, export, bank, tmp_path):
    anki = oracle("anki.collection")
    collection = anki.Collection(str(tmp_path / "collection.anki2"))

    def load(path):
        collection.import_anki_package(anki.ImportAnkiPackageRequest(package_path=str(path)))
        return {note["Name"]: note for note in map(collection.get_note, collection.find_notes(""))}

    try:
        first = load(export("anki", "deck.apkg")[0])
        assert len(first) == collection.card_count() == 10
        card = first["single 001"].cards()[0]
        assert not card.question_av_tags()
        assert Path(collection.media.dir(), re.search('src="(.*?)"', card.question())[1]).is_file()
        card = first["text 001"].cards()[0]
        assert "Paris" not in card.question() and "Paris" in card.answer() and "Too far south." in card.answer()

        source = bank / "text.md"
        text = source.read_text(encoding="utf-8")
        source.write_text(text.replace("Capital?", "Seat?").replace("id: text", "id: seat\nformerly: text"), "utf-8")
        time.sleep(1)  # Anki dates notes to the second, and takes only newer ones.
        second = load(export("anki", "deck.apkg")[0])
        assert {note.id for note in second.values()} == {note.id for note in first.values()}
        assert "Seat?" in second["seat 001"]["Question"]
        assert second["number 002"].fields == first["number 002"].fields
        assert sum(each.name.startswith("quizgen") for each in collection.models.all_names_and_ids()) == 1
    finally:
        collection.close()


def test_qti_scores_only_right_answers(export):
    path, notices = export("qti", "out.zip")
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = ElementTree.fromstring(files.pop("imsmanifest.xml"))
    listed = [each.get("href") for each in manifest.iterfind(".//{*}file")]
    assert sorted(listed) == sorted(files)
    quiz = ElementTree.fromstring(files[listed[0]])
    groups = quiz.findall("{*}assessment/{*}section/{*}section")
    assert [group.findtext(".//{*}selection_number") for group in groups] == ["1"] * 7
    assert "Canvas ignores case" in notices
    items = {item.get("title"): item for item in quiz.iterfind(".//{*}item")}

    def key(name):
        labels = {
            each.get("ident"): each.findtext(".//{*}mattext") for each in items[name].iterfind(".//{*}response_label")
        }
        (scoring,) = items[name].findall(".//{*}respcondition[{*}setvar]/{*}conditionvar")
        barred = scoring.findall(".//{*}not/*")
        return [bare(labels.get(each.text, each.text)) for each in scoring.iter() if each.text and each not in barred]

    assert key("single 001") == ["right"]
    assert key("several 001") == ["A) two", "B) three", "D) five"]
    assert key("truth 001") == ["False"]
    assert key("near 001") == ["-9.8", "-9.9", "-9.7"]
    assert key("text 001") == ["Paris", "Paris.", "Lutetia", "Lutetia."]
    for name, told in (("number 001", "That is the rim."), ("text 001", "Too far south.")):
        assert len(items[name].findall(".//{*}respcondition/{*}conditionvar[{*}other]")) + 1 == len(
            items[name].findall(".//{*}respcondition")
        )
        assert told in items[name].findtext("{*}itemfeedback[@ident='general_incorrect_fb']//{*}mattext")
    for item in items.values():
        links = [each.get("linkrefid") for each in item.iterfind(".//{*}displayfeedback")]
        assert links == [each.get("ident") for each in item.iterfind("{*}itemfeedback")]
    stem = items["single 001"].findtext(".//{*}mattext")
    assert "<math" in stem and re.search('FILEBASE%24/(.*?)"', stem)[1] in files
