"""Moodle's own sample files, against what Moodle 4.5 read from them, and our exports read back."""

import html
import json
import re

import pytest

from quizgen.app.authoring.imports import import_questions
from quizgen.app.banks import open_bank
from quizgen.model.content import images_in, plain_text
from quizgen.model.marking import mark
from quizgen.questions.audit import audit_template


def words(markup):
    return re.findall(r"\w+|[=~#{}\\&<>]", html.unescape(re.sub(r"<[^>]*>|\*\*", " ", markup)))


def shown(blocks):
    text = re.sub(r"\[[^\]]* #\w{6}\]|\(http\S*\)", " ", plain_text(blocks))
    return words(html.escape(text))


def test_every_question_has_the_key_that_moodle_reads(shared, bring):
    cases, compared = shared / "cases" / "moodle", 0
    for name, expected in json.loads((cases / "expected.json").read_text(encoding="utf-8")).items():
        if not expected["measured_ok"]:
            continue
        readings = json.loads((cases / "moodle_readings" / f"{name.split('/')[1]}.json").read_text(encoding="utf-8"))
        for (outcome, question), read in zip(bring(cases / name), readings["questions"], strict=True):
            assert outcome.status == "written", (name, outcome)
            compared += 1
            stem = words(re.sub(r"\{#(\d+)\}", r"\1", read["text"]))
            assert shown(question.wording)[: len(stem)] == stem
            if not re.fullmatch(r"Default for c6\w+", read["category"][-1]):
                assert question.topic == read["category"][-1].lower().replace(" ", "-")
            everything = [*question.prompt, *question.solution, *(each.content for each in question.options)]
            everything += [block for mistake in question.mistakes.values() for block in mistake.feedback]
            assert len(list(images_in(everything))) == sum(not each.endswith(".mp3") for each in read["files"])
            for answer in read["answers"]:
                assert " ".join(words(answer["feedback"])) in " ".join(shown(everything))
            CHECKS.get(read["type"], check_typed)(question, read)
    assert compared == 76


def check_choice(question, read):
    labels = {tuple(shown([option.content])): option.label for option in question.options}
    assert len(labels) == len(read["answers"])
    rights = [each for each in read["answers"] if each["fraction"] >= (1 if read["single"] else 0.01)]
    assert mark(question, " ".join(labels[tuple(words(each["text"]))] for each in rights)).correct
    assert sum(option.correct for option in question.options) == len(rights)


def check_typed(question, read):
    rights = {each["text"] for each in read["answers"] if each["fraction"] == 1}
    for answer in read["answers"]:
        if answer["text"] != "*":
            assert mark(question, answer["text"]).correct == (answer["text"] in rights)
    if read["type"] == "truefalse":
        assert not mark(question, "false" if rights == {"True"} else "true").correct


def check_pairs(question, read):
    """The readings hold no pairs: `test_kinds.py` has those of the sample files."""
    assert question.answer.kind == "matching"


def check_gaps(question, read):
    assert len(question.parts) == read["text"].count("{#")


def check_essay(question, read):
    assert question.answer.needs_person


CHECKS = {"multichoice": check_choice, "match": check_pairs, "multianswer": check_gaps, "essay": check_essay}


def test_tolerances_are_those_in_the_sample_file(shared, bring):
    questions = [each for _, each in bring(shared / "cases/moodle/gift/examples.txt") if each]
    bands = [
        (each.answer.key, each.answer.typed_form.tolerance)
        for each in questions
        if each.parts[0].answer.typed_form.kind == "number"
    ]
    assert [(float(key), float(margin)) for key, margin in bands] == [
        *((1822, 1), (1822, 0), (3.1415, 0.0005), (3.1415, 0.0005), (1822, 0), (4, 0), (1822, 5), (1822, 0))
    ]


def test_all_the_files_make_one_bank_that_checks(shared, tmp_path):
    for path in sorted((shared / "cases" / "moodle").glob("[agx]*/*")):
        import_questions(path, tmp_path / "bank", {})
    templates = open_bank([tmp_path / "bank"]).templates
    assert len(templates) >= 66
    assert [error for each in templates for error in audit_template(each, (), 20, 0).errors] == []


OURS = {
    "sum": "---\nid: sum\ngiven:\n  a: integer(11, 99)\nanswer: a / 4\ntolerance: 0.1\nmistakes:\n"
    "  doubled: {answer: a / 2}\n---\nsum: what is {{ a }} quarters?\n\n# Mistake: doubled\nNot halves: 2 = 4 / 2.\n",
    "city": "---\nid: city\nanswer: New York\naccept: [NYC]\n---\ncity: which is the *Big Apple*?\n",
    "sky": "---\nid: sky\nanswer: false\n---\nsky: it is green & 1 < 2.\n",
    "pick": "---\nid: pick\n---\npick: which?\n\n- [ ] x = y\n  > No ~ #\n- [x] {c} $x^2$\n- [ ] نعم\n",
    "many": "---\nid: many\n---\nmany: which are odd?\n\n- [x] 1\n- [ ] 2\n- [x] 3\n- [x] 5\n",
}


@pytest.mark.parametrize("target", ["moodle", "gift"])
@pytest.mark.parametrize("mode", ["typed", "choice"])
def test_our_exports_come_back_with_the_same_keys(target, mode, tmp_path, quizgen, bring):
    (tmp_path / "ours").mkdir()
    for name, text in OURS.items():
        (tmp_path / "ours" / f"{name}.md").write_text(text, encoding="utf-8")
    out = tmp_path / ("out.xml" if target == "moodle" else "out.txt")
    quizgen("export", target, "--bank", "ours", "--out", out, "--variants", 3, "--mode", mode, "--seed", 1)
    seen = set()
    for outcome, question in bring(out):
        assert question, outcome
        prompt = plain_text(question.prompt)
        seen.add(name := prompt.partition(":")[0])
        keys = {"city": ["New York"], "sky": ["False"], "pick": ["{c} $x^2$"], "many": ["1", "3", "5"]}.get(name)
        keys = keys or [f"{int(re.search('[0-9]+', prompt)[0]) / 4:g}"]
        if question.options:
            options = {plain_text([each.content]): each.correct for each in question.options}
            assert options == {text: text in keys for text in options} and any(options.values())
        else:
            assert mark(question, keys[0]).correct
    assert seen == set(OURS)


@pytest.mark.parametrize("target", ["moodle", "gift"])
def test_the_whole_built_in_bank_survives_the_trip(target, tmp_path, quizgen, bring):
    out = tmp_path / ("out.xml" if target == "moodle" else "out.txt")
    summary = quizgen("export", target, "--out", out, "--variants", 1, "--seed", 1).stdout
    outcomes = [outcome for outcome, _ in bring(out)]
    assert f"questions: {len(outcomes)};" in summary
    assert {each.name.split()[0] for each in outcomes} == {each.id for each in open_bank(None).templates}
    assert [each for each in outcomes if each.status != "written"] == []
