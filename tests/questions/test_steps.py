"""Working in steps. Expected values are worked out here, not by the template."""

import json

import pytest

from quizgen.app.banks import open_bank
from quizgen.model.content import plain_text
from quizgen.model.marking import mark
from quizgen.questions.build import build_question
from quizgen.questions.steps import first_wrong_step, in_steps

WIDTH = """---
id: width
given: {n: 7, p: 1, f: 3, s: 2}
steps:
  padded: n + 2 * p
  moves: (padded - f) // s
  out: moves + 1
answer: out
unit: px
skills: {padded: [padding, adding, padding], moves: stride}
mistakes:
  one-side: {padded: n + p}
  no-stride: {moves: padded - f}
  no-start: {out: moves}
---
How wide is the output?

# Step: padded
How wide is the padded input?
> Both sides are padded.
> `{{ n }} + 2 × {{ p }}`

# Step: moves
How many moves?

# Step: out
How many places?
> `{{ moves }} + 1`
"""
KINDS = """---
id: kinds
given: {cells: "grid([[1, 2], [3, 4]])"}
steps:
  moved: shift(cells, 0, 1)
  top: pool(moved, max_pool(2))
  size: shape(moved.height, moved.width, 3)
  sizes: chain(size.height * 2, 2)
  word: "'wide' if size.width > 1 else 'thin'"
answer: 10 if word == 'wide' else 20
---
Go on.
""" + "".join(f"# Step: {name}\nWhich?\n" for name in ("moved", "top", "size", "sizes", "word"))


@pytest.fixture
def worked(write_template):
    def work(text):
        template = write_template(text)
        return in_steps(template, build_question(template, 1))

    return work


def outcomes(steps, **texts):
    parts = [part for part in mark(steps, json.dumps(texts)).parts if part.part in texts]
    return " ".join("follows" if part.follows_through else "right" if part.correct else "wrong" for part in parts)


def test_a_question_with_options_is_worked_in_typed_steps(write_template):
    template = write_template(WIDTH)
    question = build_question(template, 1, on_screen=True)
    assert question.options and not question.in_parts and not question.parts[0].hints
    steps = in_steps(template, question)
    shown = [(part.id, part.answer.text(part.answer.key), part.skills) for part in steps.parts]
    assert shown == [("padded", "9", ("padding", "adding")), ("moves", "3", ("stride",)), ("out", "4 px", ())]
    assert not any(part.answer.options for part in steps.parts)
    assert list(map(plain_text, steps.parts[0].hints)) == ["Both sides are padded.", "7 + 2 × 1"]


def test_the_answer_is_asked_for_even_where_no_step_names_it(worked):
    steps = worked(WIDTH.partition("# Step: moves")[0].replace(", moves: stride", ""))
    assert [(part.id, part.answer.key) for part in steps.parts] == [("padded", 9), ("answer", 4)]


def test_a_single_step_gives_the_question_its_hints(write_template):
    front = WIDTH.partition("# Step")[0].replace("skills:", "# skills:")
    template = write_template(front + "# Step: answer\nHow wide?\n> Count the places.\n")
    question = build_question(template, 1, on_screen=True)
    assert in_steps(template, question) is None
    assert list(map(plain_text, question.parts[0].hints)) == ["Count the places."]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"padded": "8", "moves": "2", "out": "3"}, "wrong follows follows"),
        ({"padded": "8", "moves": "3", "out": "4"}, "wrong right right"),
        ({"padded": "11", "moves": "", "out": "5"}, "wrong wrong follows"),
        ({"padded": "", "moves": "3", "out": "4"}, "wrong right right"),
        ({"padded": "9", "moves": "0", "out": "1"}, "right wrong wrong"),
        ({"padded": "9", "moves": "2.5", "out": "3.5"}, "right wrong wrong"),
        ({"padded": "1", "moves": "-1"}, "wrong wrong"),
    ],
)
def test_only_a_possible_value_is_followed_through(worked, texts, expected):
    assert outcomes(worked(WIDTH), **texts) == expected


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"moved": "0 1; 0 3", "top": "3", "size": "2x2x3", "sizes": "4, 2", "word": "wide"}, "right " * 4 + "right"),
        ({"moved": "0 1; 0 7", "top": "7"}, "wrong follows"),
        ({"moved": "0 0; 0 0", "top": "0"}, "wrong wrong"),
        ({"size": "5x2x3", "sizes": "10, 2"}, "wrong follows"),
        ({"word": "purple", "answer": "20"}, "wrong wrong"),
    ],
)
def test_steps_may_be_grids_shapes_chains_and_words(worked, texts, expected):
    assert outcomes(worked(KINDS), **texts) == expected


def test_a_mistake_is_placed_at_the_first_step_that_it_changes(worked):
    steps = worked(WIDTH)
    ways = [("one-side",), ("no-start",), ("no-start", "no-stride")]
    assert [first_wrong_step(steps, way).id for way in ways] == ["padded", "out", "moves"]
    assert first_wrong_step(steps, ("unheard-of",)) is None
    (way,) = steps.named(mark(steps, '{"padded": "8"}').explanations)
    assert [mistake.id for mistake in way] == ["one-side"]


def test_fixed_givens_are_worked_as_they_were_asked(write_template):
    template = write_template(WIDTH).with_givens(n=21)
    assert [part.answer.key for part in in_steps(template, build_question(template, 1)).parts] == [23, 10, 11]


def test_steps_and_typed_parts_are_mixed_in_order(shared):
    (template,) = open_bank([shared / "examples" / "parts"]).templates
    question = build_question(template, 1)
    assert [part.id for part in question.parts] == ["width", "inputs", "count", "why"]
    assert [part.id for part in in_steps(template, question).parts] == ["moves", "width", "inputs", "count"]


def test_a_step_with_no_wording_on_a_draw_is_left_out(worked):
    text = WIDTH.replace("How many moves?", "{% if s > 2 %}How many moves?{% endif %}")
    assert [part.id for part in worked(text).parts] == ["padded", "out"]
    assert worked(text.replace("How wide is the padded input?", "{% if p > 1 %}How wide?{% endif %}")) is None


@pytest.mark.parametrize(
    ("rounding", "right", "wrong"),
    [("round(sqrt(2), 2)", "1.4142", "1.42"), ("significant(sqrt(200), 3)", "14.14", "14.2")],
)
def test_a_rounded_step_may_be_typed_with_more_places(worked, rounding, right, wrong):
    steps = worked(f"---\nid: root\nsteps:\n  root: {rounding}\nanswer: root * 2\n---\nGo.\n# Step: root\nWhich?\n")
    assert (outcomes(steps, root=right), outcomes(steps, root=wrong)) == ("right", "wrong")


def test_a_question_that_asks_for_the_mistake_has_hints_and_no_steps(write_template):
    front = WIDTH.partition("# Step")[0].replace("skills:", "ask: mistake\n# skills:").replace("p: 1", "p: 3")
    template = write_template(front + "# Step: answer\nWhich?\n> Compare yours with {{ result }}.\n")
    question = build_question(template, 1, on_screen=True)
    assert in_steps(template, question) is None
    assert plain_text(question.parts[0].hints[0]) == f"Compare yours with {question.given['result']}."


@pytest.mark.parametrize(("least", "hints"), [(2, [2, 1, 1]), (3, [2, 1])])
def test_a_condition_may_enclose_a_steps_hints_too(worked, least, hints):
    step = f"{{% if s >= {least} %}}\nHow many moves?\n> Divide.\n{{% endif %}}"
    assert [len(part.hints) for part in worked(WIDTH.replace("How many moves?", step)).parts] == hints


@pytest.mark.parametrize(
    ("rounded", "typed", "expected"),
    [
        ("sqrt(2)", "141", "right"),
        ("sqrt(2)", "141.4", "right"),
        ("sqrt(2)", "141.2", "wrong"),
        ("1.414", "141.4", "wrong"),
    ],
)
def test_a_later_step_is_right_from_the_rounded_value_or_an_endless_exact_one(worked, rounded, typed, expected):
    front = f"id: root\nsteps:\n  root: round({rounded}, 2)\nanswer: root * 100\ndecimals: 1\n"
    steps = worked(f"---\n{front}---\nGo.\n# Step: root\nWhich?\n")
    assert outcomes(steps, root="1.414", answer=typed) == f"right {expected}"
