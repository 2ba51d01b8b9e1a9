import operator
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.app.banks import open_bank
from quizgen.bank.logic import Logic
from quizgen.bank.source import Node, TemplateError
from quizgen.model.content import FORMULA, Bullets, Grids, Span, Table, plain_text
from quizgen.model.errors import UserError
from quizgen.questions.build import build_question
from quizgen.questions.examples import run_example, written_examples

SAMPLE = """\
---
id: sample
given:
  a: integer(3, 40)
  b: integer(3, 40)
require:
  - a != b
steps:
  whole: a * b
  half: whole / 2
answer: half
mistakes:
  forgot-half: {half: whole}
  added: {whole: a + b}
  squared: {whole: a * a}
examples:
  - {a: 7, b: 5, answer: 17.5}
---
# Question
Halve `{{ a }} × {{ b }}`.
"""


def evaluate(expression):
    return Logic({"answer": Node(None, 1, expression)}, {}).solve({})["answer"]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("id: sample", "id: two words", 2, "cannot be an id"),
        ("given:", "gven:", 3, "Did you mean 'given'"),
        ("  b: integer", "  a: integer", 5, "appears twice"),
        ("  b: integer", "\tb: integer", 5, "indent with spaces"),
        ("a != b", "a > 99", 7, "none of 2,000 draws"),
        ("a * b", "a * c", 9, "'c' is not defined"),
        ("a * b", "a | b", 9, "not allowed"),
        ("a * b", "9 ** (9 ** 9)", 9, "digits"),
        ("a * b", "integer(1, 2)", 9, "under 'given'"),
        ("a * b", "__import__('os')", 9, "unknown function"),
        ("a * b", "a.__class__", 9, "unknown attribute"),
        ("a * b", "len('x' * 10**12)", 9, "arithmetic on text"),
        ("a * b", "sum([n for n in [1]])", 9, "not allowed"),
        ("whole / 2", "whole / (a - a)", 10, "division by zero"),
        ("{half: whole}", "{halve: whole}", 13, "Did you mean 'half'"),
        ("forgot-half: {half: whole}", "forgot-plus-on:", 13, "Did you mean 'forgot-plus-one'"),
        ("17.5", "18", 17, "the template gives 17.5"),
        ("# Question", "# Questoin", 19, "Did you mean 'Question'"),
        ("{{ b }}", "{{ c }}", 20, "'c' is not defined"),
        ("{{ b }}", "{{ 9**(9**9) }}", 20, "Compute under 'steps'"),
        ("{{ b }}", "{{ b.__class__ }}", 20, "not defined"),
        ("{{ b }}", "{% for x in a %}{% for y in a %}{% endfor %}{% endfor %}", 20, "another loop"),
        ("{{ b }}", "{% include 'secret' %}", 20, "wording takes names"),
        ("{{ b }}", "{{ b ", 20, "cannot read the wording"),
    ],
)
def test_a_fault_is_reported_with_its_file_and_line(write_template, old, new, line, words):
    with pytest.raises(TemplateError) as caught:
        template = write_template(SAMPLE.replace(old, new))
        build_question(template, 1)
        run_example(template, written_examples(template)[0])
    assert f"sample.md:{line}: " in str(caught.value)
    assert words in str(caught.value)


def test_steps_cannot_grow_without_limit(write_template):
    steps = "".join(f"  s{n + 1}: s{n} * s{n}\n" for n in range(60))
    with pytest.raises(TemplateError, match="digits"):
        build_question(write_template(SAMPLE.replace("steps:\n", f"steps:\n  s0: a\n{steps}")), 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_loads_the_same(write_template, encoding):
    clean = build_question(write_template(SAMPLE), 1)
    assert build_question(write_template(SAMPLE.replace("\n", "\r\n").encode(encoding)), 1) == clean


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", Fraction(3, 10)),
        ("2**3**2", 512),
        ("-2**2", -4),
        ("2**-2", 0.25),
        ("round(2.5)", 3),
        ("7 × 3 − 1", 20),
    ],
)
def test_arithmetic_is_exact(expression, value):
    assert evaluate(expression) == value


def combine(parts):
    (left_text, left), sign, (right_text, right) = parts
    operation = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}[sign]
    fails = left is None or right is None or (sign == "/" and not right)
    return f"({left_text} {sign} {right_text})", None if fails else operation(left, right)


sums = st.recursive(
    st.integers(0, 99).map(lambda n: (str(n), Fraction(n))),
    lambda inner: st.tuples(inner, st.sampled_from("+-*/"), inner).map(combine),
    max_leaves=12,
)


@given(sums)
def test_expressions_agree_with_fractions(pair):
    text, expected = pair
    if expected is None:
        with pytest.raises(TemplateError, match="division by zero"):
            evaluate(text)
    else:
        assert evaluate(text) == expected


def test_values_are_formulas_and_never_markdown(write_template):
    text = SAMPLE.replace("  b:", "  word: \"'*not* `code`'\"\n  b:").replace("Halve", "{{ word }} {{ a }} **and**")
    question = build_question(write_template(text), 1)
    a, b = question.given["a"], question.given["b"]
    assert [span for span in question.prompt[0].spans if span.text.strip(" .")] == [
        Span("*not* `code`"),
        Span(str(a), FORMULA),
        Span("and", 1),
        Span(f"{a} × {b}", FORMULA),
    ]


def test_lists_tables_and_grids_become_blocks(write_template):
    wording = "\n- one\n- {{ a }}\n\n| n |\n|---|\n{% for n in pair %}| {{ n }} |\n{% endfor %}\n"
    wording += "{{ g | caption('G') }} {{ g }}\n"
    text = SAMPLE.replace("steps:\n", "steps:\n  pair: [7, 8]\n  g: grid([[1, -2]])\n") + wording
    blocks = build_question(write_template(text), 1).prompt[1:]
    assert [type(block) for block in blocks] == [Bullets, Table, Grids]
    assert plain_text(blocks[1:]) == "n\n7\n8\nG: [[1, -2]]\n[[1, -2]]"


def test_an_id_is_unique_and_follows_a_rename(write_template):
    template = write_template(SAMPLE.replace("id: sample", "id: sample\nformerly: [old]"))
    assert open_bank([template.path.parent]).find("old").id == "sample"
    with pytest.raises(TemplateError, match="also used by"):
        write_template(SAMPLE.replace("id: sample", "id: old"), "other.md")


def test_a_link_out_of_the_bank_is_refused(write_template, tmp_path):
    folder = write_template(SAMPLE).path.parent
    (tmp_path / "outside.md").write_text(SAMPLE, encoding="utf-8")
    try:
        (folder / "link.md").symlink_to(tmp_path / "outside.md")
    except OSError:
        pytest.skip("this account cannot make links")
    with pytest.raises(UserError, match="outside its bank"):
        open_bank([folder])


def test_a_bank_for_another_subject_loads_as_it_stands(shared):
    (template,) = open_bank([shared / "examples" / "geometry"]).templates
    assert run_example(template, *written_examples(template))["answer"] == 17.5
    for seed in range(200):
        question = build_question(template, seed)
        assert question.answer.key == Fraction(question.given["base"] * question.given["height"], 2)
        assert len({option.value for option in question.options}) == 4
