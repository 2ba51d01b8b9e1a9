"""Slots whose answers are written in the booklet: boxes, parts, tables, matching and open questions."""

import json
import re
from pathlib import Path

import pytest

from quizgen.exams.paper import Boxes, Recipient
from quizgen.exams.set.blueprint import Asked, Blueprint, Section
from quizgen.exams.set.blueprint_keys import overridden
from quizgen.exams.set.box_counts import holds
from quizgen.exams.set.copies import copies_for
from quizgen.exams.set.plan import plan_exam
from quizgen.model.content import plain_text
from quizgen.model.errors import UserError

BANKS = Path(__file__).parents[1] / "banks"


def copies(count, blueprint=None, **flags):
    plan = plan_exam(overridden(blueprint or Blueprint(), **{"seed": 1} | flags))[0]
    recipients = [Recipient(number, lang=plan.blueprint.lang) for number in range(1, count + 1)]
    return [next(copies_for(plan.outline, plan.slot_templates, each, plan.seed)) for each in recipients]


def by_template(bank, names, **flags):
    (copy,) = copies(1, banks=[str(BANKS / bank)], templates=names, questions=len(names), **flags)
    return {item.question.template: item for item in copy.items}


def test_every_key_fits_boxes_that_are_the_same_on_every_copy_and_for_every_seed():
    counts, wrong_fits = {}, []
    for seed in (1, 2):
        for item in (item for copy in copies(4, form="boxes", questions=30, seed=seed) for item in copy.items):
            answer, boxes = item.question.answer, item.boxes[""]
            assert counts.setdefault(item.question.template, boxes) == boxes
            numbers = re.findall(r"-?[\d.]+", re.sub(r"(?<=\d),(?=\d)", "", answer.text(answer.key)))
            assert 0 < len(numbers) <= len(boxes.groups)
            assert all(len(number) <= room for number, room in zip(numbers, boxes.groups, strict=False))
            wrong_fits += [holds(boxes, answer, value) for value in answer.wrong]
    assert {len(boxes.groups) for boxes in counts.values()} >= {1, 3}
    assert sum(wrong_fits) > 0.95 * len(wrong_fits)


def test_a_draw_whose_key_is_too_long_for_the_boxes_is_drawn_again(tmp_path):
    (tmp_path / "rare.md").write_text(
        "---\nid: rare\ngiven:\n  n: integer(1, 400)\nanswer: 10 ** 20 if n > 340 else n\n---\n# Question\n{{ n }}?\n",
        encoding="utf-8",
    )
    items = [copy.items[0] for copy in copies(40, banks=[str(tmp_path)], form="boxes", questions=1)]
    assert {item.boxes[""] for item in items} == {Boxes((6,))}
    assert max(item.question.answer.key for item in items) <= 340


def test_parts_are_worth_their_own_points_or_share_those_given(shared):
    flags = {"banks": [str(shared / "examples" / "parts")], "questions": 1, "form": "boxes"}
    for points, shares in ((None, [1, 1, 2, 2]), (3, [0.5, 0.5, 1, 1])):
        (item,) = copies(1, points=points, **flags)[0].items
        assert (item.form, item.points, list(item.boxes)) == ("parts", sum(shares), ["width", "inputs", "count"])
        assert [item.points_of(part) for part in item.question.parts] == shares


def test_a_tables_column_has_the_same_boxes_all_the_way_down():
    boxes = by_template("blanks", ["conv-table"], lang="en+ar")["conv-table"].boxes
    assert boxes["output_1"] == boxes["output_2"] == boxes["output_3"]
    assert boxes["count_1"] == boxes["count_2"] == boxes["count_3"]
    assert (len(boxes["output_1"].groups), len(boxes["count_1"].groups)) == (3, 1)


def test_each_kind_of_question_takes_its_own_form():
    items = by_template("kinds", ["planets", "seasons", "water", "any-even"], lang="en+ar")
    forms = {name: item.form for name, item in items.items()}
    assert forms == {"planets": "boxes", "seasons": "written", "water": "parts", "any-even": "several"}
    assert items["planets"].boxes[""] == Boxes((1,) * len(items["planets"].question.answer.key.items))
    assert items["seasons"].points == sum(each.points for each in items["seasons"].question.answer.rubric)
    assert (items["seasons"].lines, items["water"].boxes) == (0, {})


def test_a_section_of_bubbles_takes_no_handwritten_question_unasked():
    with pytest.raises(UserError, match='form "parts" of its own'):
        copies(1, banks=[str(BANKS / "blanks")], form="single", questions=1)
    assert {item.form for seed in range(5) for item in copies(1, seed=seed)[0].items} == {"single"}


def test_no_question_on_a_network_shows_the_shape_that_another_asks_for():
    ask = tuple(Asked(template=f"network-part-{name}") for name in ("shape", "parameters", "field", "parameters"))
    for copy in copies(15, Blueprint(sections=(Section(network="lenet", ask=ask),))):
        (asked,) = [item.question for item in copy.items if item.question.template == "network-part-shape"]
        key = " × ".join(map(str, asked.answer.typed_form.key.dims))
        others = [plain_text(item.question.wording) for item in copy.items if item.question is not asked]
        assert all("LeNet-5" in text and f"receives {key}." not in text for text in others)


def test_a_default_exam_on_a_network_shows_no_shape_that_it_asks_for():
    for copy in copies(15, network="lenet"):
        questions = [item.question for item in copy.items]
        wording = " ".join(plain_text(each.wording) for each in questions)
        shapes = [each.answer.typed_form.key for each in questions if each.template == "network-part-shape"]
        assert shapes
        assert not [key for key in shapes if f"receives {' × '.join(map(str, key.dims))}." in wording]


def test_a_networks_table_is_asked_only_by_name_and_may_be_the_same_on_every_copy(tmp_path, print_exam):
    assert {item.form for item in copies(1, network="lenet", form="boxes", questions=10)[0].items} == {"boxes"}
    manifest = print_exam(tmp_path, network="lenet", templates=["layer-table"], copies=2)
    assert [[each.form for each in copy.questions] for copy in manifest.copies] == [["parts"]] * 2


def test_a_question_that_would_ask_a_tables_cell_again_is_refused():
    ask = Asked(template="layer-table"), Asked(template="network-part-shape")
    with pytest.raises(UserError, match="gives another away"):
        copies(1, Blueprint(sections=(Section(network="lenet", ask=ask),)))


def test_a_topics_problems_are_not_drawn_for_the_points_of_one_answer():
    flags = {"topics": ["parameters"], "form": "boxes", "questions": 16}
    assert {item.form for item in copies(1, **flags)[0].items} == {"boxes", "parts"}
    assert {item.form for item in copies(1, points=2, **flags)[0].items} == {"boxes"}


@pytest.mark.parametrize("choice", [("--topic", "parameters"), ("--unit", "beyond"), ("--bank", "cnn")])
def test_the_built_in_bank_stays_gradable_by_scanner_unless_handwriting_is_asked_for(quizgen, choice):
    shown = json.loads(quizgen("exam", *choice, "-n", 40, "--preview", "--json", "--seed", 1).stdout)
    assert {question["form"] for question in shown["questions"]} == {"single"}


def test_a_built_in_select_all_with_any_number_right_is_asked_when_it_is_named():
    name = "what-adds-parameters"
    for section in (Section(templates=(name,), questions=1), Section(ask=(Asked(template=name),))):
        (item,) = copies(1, Blueprint(sections=(section,)))[0].items
        assert (item.question.template, item.form) == (name, "several")
