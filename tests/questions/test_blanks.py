"""Gaps and tables to fill in, with follow-through. Expected values are worked out here, not by the template."""

import json
from fractions import Fraction
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from quizgen.app.banks import Selection, open_bank
from quizgen.bank.mistakes import MistakeLibrary
from quizgen.bank.source import TemplateError
from quizgen.bank.tables import table_location
from quizgen.bank.template import Template
from quizgen.model.blanks import blanks_in, tables_in
from quizgen.model.content import plain_text
from quizgen.model.errors import UserError
from quizgen.model.marking import mark, mark_values
from quizgen.model.records import key_text
from quizgen.model.values import Shape
from quizgen.questions.build import build_question
from quizgen.questions.stored import SavedLogic, restored, saved_logic, saved_values

FOLDER = Path(__file__).parents[1] / "banks" / "blanks"
GAPS, LOAN = ((FOLDER / f"{name}.md").read_text("utf-8") for name in ("conv-gaps", "repayments"))
LOAN_GIVENS = {"loan": 8000, "percent": 10, "payment": 2000}
(LENET,) = Selection(templates=["layer-table"], network="lenet-5").open()[1]


def template_of(text, **fixed):
    return Template(Path("t.md"), "", MistakeLibrary({}), fixed, text)


def question_of(text, lang="en", **fixed):
    return build_question(template_of(text, **fixed), 0, lang)


def marked(question, **changed):
    """Each part that is not simply right, as "follows" or as its mistakes."""
    verdict = mark(question, json.dumps(json.loads(key_text(question)) | changed))
    return {
        part.part: "follows" if part.follows_through else list(part.mistakes)
        for part in verdict.parts
        if part.follows_through or not part.correct
    }


def test_blanks_are_parts_in_lettered_groups():
    question = question_of(LOAN, **LOAN_GIVENS)
    assert [(group.letter, len(group.parts), group.points) for group in question.groups] == [("a", 5, 5), ("b", 1, 2)]
    assert list(question.labels.values()) == ["a1", "a2", "a3", "a4", "a5", "b"]
    assert [plain_text(part.prompt) for part in question.parts[:2]] == ["Year 1, Owed", "Year 2, Interest"]
    assert "1 | 800 | [a1]\n2 | [a2] | [a3]" in plain_text(question.wording)
    assert "3 | 548 | 4,028" in plain_text(question.filled(question.open_wording, question.keys))
    assert blanks_in(question.open_wording) == ["owed_1", "interest_2", "owed_2", "interest_3", "owed_3"]
    assert plain_text(question.parts[3].hints[0]) == "Take 10% of what is owed at the start of year 3."


def test_a_slip_costs_one_cell():
    question = question_of(LOAN, **LOAN_GIVENS)
    cells = {"owed_1": 7000, "interest_2": 700, "owed_2": 5700, "interest_3": 570, "owed_3": 4270, "total": 2070}
    assert marked(question, **cells) == dict.fromkeys(cells, "follows") | {"owed_1": []}


def test_a_given_cell_stands_whatever_was_written_above_it():
    question = question_of(LOAN.replace("if loop.first", "if loop.index == 2"), **LOAN_GIVENS)
    assert "interest_2" not in question.keys
    assert marked(question, owed_1=7000, owed_2=7000 + 680 - 2000)["owed_2"] == "follows"
    assert marked(question, owed_1=7000, owed_2=7000 + 700 - 2000)["owed_2"] == []


def test_a_mistake_is_named_in_every_cell_that_it_is_made_in():
    question = build_question(LENET, 0)
    shapes = {"output_1": "27x27x6", "output_2": "12x12x6", "output_3": "7x7x16", "output_4": "3x3x16"}
    counts = {"count_1": 150, "count_3": 2400, "count_6": 144 * 120, "count_7": 120 * 84 + 84}
    assert marked(question, **shapes, **counts, output_5=144) == {
        **{cell: ["forgot-plus-one"] for cell in ("output_1", "output_2", "output_3")},
        **{cell: ["no-bias"] for cell in ("count_1", "count_3", "count_6")},
        **{"output_4": "follows", "output_5": "follows"},
    }


@pytest.mark.parametrize(
    ("cells", "mistakes"),
    [
        ({"output_3": "9x9x16"}, ["forgot-plus-one"]),
        ({"output_3": "9x9x6"}, ["forgot-plus-one", "kept-input-depth"]),
        ({"output_1": "", "output_2": "", "output_3": "7x7x16"}, ["forgot-plus-one"]),
    ],
)
def test_a_mistake_is_named_in_a_later_row_alone_or_below_empty_cells(cells, mistakes):
    assert marked(build_question(LENET, 0), **cells)["output_3"] == mistakes


def test_a_mistake_made_all_the_way_down_is_named_in_the_only_cell_filled_in():
    assert mark(build_question(LENET, 0), '{"output_3": "7x7x16"}').mistakes == ("forgot-plus-one",)


def test_nothing_follows_from_an_impossible_cell():
    assert marked(build_question(LENET, 0), output_5=0, count_6=120) == {"output_5": [], "count_6": []}


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(20, 60).filter(lambda side: side != 28), st.integers(1, 9))
def test_any_first_shape_worked_on_rightly_loses_only_its_own_cell(side, depth):
    pooled, last = side // 2, (side // 2 - 4) // 2
    question = build_question(LENET, 0)
    values = question.keys | {
        "output_1": Shape((side, side, depth)),
        "output_2": Shape((pooled, pooled, depth)),
        "output_3": Shape((pooled - 4, pooled - 4, 16)),
        "count_3": (25 * depth + 1) * 16,
        "output_4": Shape((last, last, 16)),
        "output_5": last * last * 16,
        "count_6": (last * last * 16 + 1) * 120,
    }
    assert mark_values(question, values).score == 15 / 16


def test_a_rounded_column_is_right_from_rounded_or_exact_rows():
    text = """---
id: thirds
steps:
  years: [1, 2, 3]
  for year in years:
    left: round(previous(left, 100) * 5 / 3, 1)
---
{% for year in years %}{{ left | blank }} {% endfor %}
"""
    question = question_of(text)
    assert list(question.keys.values()) == [Fraction("166.7"), Fraction("277.8"), 463]
    question = question_of(text.replace("5 / 3", "10 / 3"))
    assert question.keys["left_3"] == Fraction("3703.3")
    assert marked(question, left_2="1111.1", left_3="3703.7") == {}
    assert marked(question, left_3="3703.5") == {"left_3": []}


@pytest.mark.parametrize(("lang", "options"), [("en", "smaller than"), ("ar", "أصغر من")])
def test_a_gap_takes_a_number_a_shape_a_choice_or_a_word_in_either_language(lang, options):
    question = question_of(GAPS, lang, n=8, p=0, k=4)
    assert [part.answer.kind for part in question.parts] == ["number", "shape", "choice", "text"]
    assert question.parts[2].answer.options[0].value == options and options in plain_text(question.solution)
    for word in ("Weights", "kernels", "الاوزان"):
        assert marked(question, change="A", learned=word) == {}
    assert marked(question, learned="biases") == {"learned": []}
    assert marked(question, side=9, output="9x9x4", change="C") == {
        "side": [],
        "output": "follows",
        "change": "follows",
    }


def test_a_part_is_worked_from_the_word_that_was_chosen():
    text = GAPS.replace("learned: \"'weights'\"", "learned: \"1 if change == 'same' else 2\"")
    text = text[: text.index("  learned:\n")] + text[text.index("mistakes:") :]
    assert marked(question_of(text, "ar", n=8, p=0, k=4), change="بحجم", learned=1) == {
        "change": [],
        "learned": "follows",
    }


def test_a_tag_in_code_is_only_an_example():
    text = "---\nid: liquid\n---\nWhat is in ``{{ name | blank }}``?\n- [x] A filter\n- [ ] A test"
    assert "{{ name | blank }}" in plain_text(question_of(text).prompt)


def test_a_hundred_cells():
    text = f"""---
id: long
steps:
  days: {list(range(1, 35))}
  for day in days:
    a: previous(c, 0) + day
    b: a + 1
    c: b + 1
---
| Day | A | B | C |
|---|---|---|---|
{{% for day in days %}}
| {{{{ day }}}} | {{{{ a | blank }}}} | {{{{ b | blank }}}} | {{{{ c | blank }}}} |
{{% endfor %}}
"""
    question = question_of(text)
    assert question.keys["c_34"] == 34 * 35 // 2 + 68
    assert mark_values(question, {name: key + 5 for name, key in question.keys.items()}).score == 101 / 102


@pytest.mark.parametrize(
    ("text", "old", "new", "line", "message"),
    [
        (GAPS, "Each map is", "{{ output | blank }}\n# Part: rest\nEach map is", "shape {{", "asked for twice"),
        (GAPS, "output_size(n, 3, 1, p)", "output.width", "side:", "'side' depends on 'output', which comes later"),
        (LOAN, "Complete the", "{{ owed_3 | blank }}", "owed | blank", "asked for twice"),
        (GAPS, "{{ side | blank }} wide", "{{ sides | blank }} wide", "{{ sides", "no step 'sides'.*'side'"),
        (GAPS, "{{ side | blank }} wide", "{{ n | blank }} wide", "{{ n | blank", "no step 'n'"),
        (GAPS, "{{ side | blank }} wide", "`{{ side | blank }}` wide", "`{{ side", "inside a formula"),
        (GAPS, "{{ side | blank }} wide", "{{ side | round | blank }} wide", "{{ side | r", "alone in its tag"),
        (GAPS, "shape {{ output | blank }}", "shape {{ side | blank }}", "shape {{", "asked for twice"),
        (GAPS, "The output is {{ output }}", "It is {{ output | blank }}", "It is", "belongs in the question"),
        (GAPS, "خريطة {{ side | blank }}", "خريطة {{ side }}", "تمر صورة", "same on every draw and in every language"),
        (GAPS, "{{ side | blank }} wide", "{{ side | choice }} wide", "{{ side | c", "list the words"),
        (GAPS, "    smaller: {en: smaller than, ar: أصغر من}\n", "", "  change:\n", "'smaller', which has no word"),
        (GAPS, "en: as large as", "en: larger than", "larger: {", "stands for two values"),
        (GAPS, "en: as large as", "fr: aussi", "same: {", "in each language"),
        (GAPS, "mistakes:", "answer: side\nmistakes:", "answer:", "Remove 'answer'"),
        (LOAN, "How much interest", "{{ owed | blank }} How much", "{{ owed | blank }} How", "is a column"),
        (LOAN, "years: [1, 2, 3]", "years: 3", "for year", "must be a list of 1 to 40"),
        (LOAN, "loan) * percent", "loan) * total", "interest: p", "depends on 'total', which comes later"),
        (LOAN, "interest: previous(owed, loan)", "interest: previous(owed)", "interest: p", r"previous\(STEP, FIRST\)"),
        (LOAN, "# Hints: interest", "# Hints: intrest", "# Hints", "no blank 'intrest'"),
        (LOAN, "points: {total: 2}", "points: {owing: 2}", "points", "'owing' is not asked for"),
        (LOAN, "[1, 2, 3]", "'[1, 2, 3] if percent == 10 else [1, 2]'", "for year", "same number of rows"),
    ],
    ids=lambda value: str(value)[:30],
)  # fmt: skip
def test_a_slip_is_named_with_its_line(text, old, new, line, message):
    assert old in text
    text = text.replace(old, new, 1)
    with pytest.raises(TemplateError, match=message) as raised:
        template = template_of(text)
        for seed in range(12):
            build_question(template, seed, ("en", "ar")[seed % 2])
    assert line in text.splitlines(keepends=True)[raised.value.line - 1]


def test_a_part_may_not_depend_on_a_later_one_but_independent_ones_come_in_any_order():
    text = "---\nid: t\nsteps: {a: 1, b: 2, c: a + 1}\n---\nStem\n# Part: %s\nOne?\n# Part: a\nTwo?\n"
    assert list(question_of(text % "b").keys) == ["b", "a"]
    with pytest.raises(TemplateError, match=r"t\.md:6: 'c' depends on 'a', which is asked later"):
        question_of(text % "c")


def test_a_gap_may_not_depend_on_a_later_one():
    text = "---\nid: t\nsteps: {a: 1, c: a + 1}\n---\nFirst\n{{ c | blank }},\nthen {{ a | blank }}."
    with pytest.raises(TemplateError, match=r"t\.md:6: 'c' depends on 'a', which is asked later"):
        question_of(text)


@pytest.mark.parametrize(("lang", "header"), [("en", "| Year |"), ("ar", "| السنة |")])
def test_a_table_is_traced_to_its_line(lang, header):
    text = LOAN.replace("# Part: table", "| Other | Table |\n|--|--|\n| 1 | 2 |\n\n# Part: table")
    template = template_of(text)
    table = [*tables_in(build_question(template, 0, lang).wording)][-1]
    assert text.split("\n")[table_location(template, table, lang).line - 1].startswith(header)


def through_json(question):
    saved = msgspec.json.encode((saved_logic(question.follow_through), saved_values(question.follow_through)))
    return msgspec.json.decode(saved, type=tuple[SavedLogic, dict])


IN_PARTS = [
    each for each in (*open_bank().templates, *open_bank([FOLDER]).templates) if each.in_parts and each.has_answer
]


@pytest.mark.parametrize("template", [LENET, *IN_PARTS], ids=lambda template: template.id)
def test_follow_through_is_the_same_after_it_is_saved(template):
    question = build_question(template, 3, "ar")
    again = replace(question, follow_through=restored(*through_json(question), "ar"))
    assert again.follow_through.values.keys() == question.follow_through.values.keys()
    for part in question.typed_parts:
        for wrong in list(part.answer.wrong)[:2]:
            own = question.keys | {part.id: wrong}
            for later in question.typed_parts:
                ours, theirs = (each.follow_through(later.id, own) for each in (question, again))
                assert (ours and (ours.key, ours.wrong)) == (theirs and (theirs.key, theirs.wrong))


@pytest.mark.parametrize("values", [{}, {"network": {"Path": ["x"]}}, {"network": {"shape": []}}, {"network": 3}])
def test_damaged_saved_values_are_an_error(values):
    (template,) = Selection(templates=["layer-table"]).open()[1]
    with pytest.raises(UserError):
        restored(through_json(build_question(template, 0))[0], values, "en")


def test_a_script_that_sends_each_answer_is_right(quizgen):
    arguments = ("drill", "--json", "--seed", 1, "-n", 1, "--template", "layer-table", "--network", "alexnet")
    asked = json.loads(quizgen(*arguments, "--db", "one.db").stdout.splitlines()[0])
    assert "[output_1] | [count_1]" in asked["prompt"]
    assert asked["parts"][0] == {"id": "output_1", "prompt": "conv1, Output", "answer": "55 × 55 × 96", "points": 0.5}
    lines = quizgen(*arguments, "--db", "two.db", stdin=asked["answer"] + "\n").stdout.splitlines()
    assert json.loads(lines[1])["score"] == 1
