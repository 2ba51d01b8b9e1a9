"""`significant` keeps its trailing zeros in wording, keys and options."""

import json
import pickle

import pytest

from quizgen.model.content import plain_text
from quizgen.model.marking import mark
from quizgen.questions.build import build_question


@pytest.mark.parametrize(
    ("number", "shown"),
    [
        ("2.4951", "2.50"),
        ("-2.4951", "−2.50"),
        ("2", "2.00"),
        ("9.996", "10.0"),
        ("0.0012", "0.00120"),
        ("1204", "1,200"),
        ("5.999e23", "6.00 × 10²³"),
        ("6.7e-10", "6.70 × 10⁻¹⁰"),
    ],
)
def test_the_key_and_the_wording(write_template, number, shown):
    template = write_template(f"---\nid: q\nsteps:\n  x: significant({number}, 3)\nanswer: x\n---\nIs it {{{{ x }}}}?")
    question = pickle.loads(pickle.dumps(build_question(template, 1)))
    assert plain_text(question.prompt) == f"Is it {shown}?"
    assert plain_text([question.answer.right_option.content]) == shown
    assert mark(question, shown).correct


def test_every_option_has_the_figures_of_the_key(quizgen, write_template):
    write_template(
        "---\nid: q\ngiven:\n  x: significant(2.4951, 3)\nanswer: x\nunit: g\nmistakes: {twice: {answer: 2 * x}}\n---\n"
        "{{ x | signed }}, ``{{ x }}``, ${{ x }}$, {{ x | round(1) }}"
    )
    question = json.loads(quizgen("generate", "--bank", "bank", "-n", 1, "--mode", "choice", "--json").stdout)
    assert question["prompt"] == "+ 2.50, 2.50, ${2.50}$, 2.5"
    assert question["answer"] == "2.50 g"
    options = [option["text"] for option in question["options"]]
    assert "5.00 g" in options and {len(text) for text in options} == {len("2.50 g")}
