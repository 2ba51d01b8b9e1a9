"""Sums, counting words and frameworks' shapes, typed as answers."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.answers.number import NumberAnswer
from quizgen.answers.shape import ShapeAnswer
from quizgen.bank.bank import Bank
from quizgen.bank.sums import work_out
from quizgen.model.answer import Unreadable
from quizgen.model.marking import mark
from quizgen.model.reading import normalise
from quizgen.model.values import Shape
from quizgen.questions.build import build_question

PARAMETERS = NumberAnswer(key=1460, wrong={1440: (("no-bias",),)}, sums=work_out)
VOLUME = ShapeAnswer(key=Shape((27, 13, 96)), wrong={Shape((26, 12, 96)): (("forgot-plus-one",),)})


@pytest.mark.parametrize(
    "typed",
    [
        *("(3*3*8+1)*20", "(3 × 3 × 8 + 1) × 20", "(3x3x8+1)x20", "20(3²·8+1)", "[3^2*8+1]*20", "=3**2*8*20+20"),
        *("(٣×٣×٨+١)×٢٠", "1,440+20", "365*4,0", "⌊2921/2⌋", "floor(2921/2)", "2921//2", "ceil(1459.5)", "01459+1"),
        *("73*20 = 1460", "73*20=1440+20", "1460 params", "1460params", "1,460 Parameters.", "73*20 weights"),
        *("(None, 1460)", "torch.Size([1, 1460])", "(1,1460)", "(1,460)"),
    ],
)
def test_sums_and_counting_words_are_read(typed):
    assert PARAMETERS.read(typed, "en") == 1460


def test_a_wrong_sum_is_named_like_its_value():
    assert PARAMETERS.explain(PARAMETERS.read("3*3*8*20", "en")) == (("no-bias",),)


def test_the_result_counts_where_it_differs_from_its_sum():
    assert PARAMETERS.read("73*20 = 1440", "en") == 1440


@pytest.mark.parametrize(
    "typed",
    [
        *("1460 million", "1.46k", "1460 km", "1460 or 1440", "730 2", "(3*3", "3*", "1/0+1", "()"),
        *("12x12", "1460*1460*3"),
        *("output_size(1460, 1, 1, 0)", "max(1460, 1)", "__import__('os')", "1460 if 1 else 0", "1 != 1460"),
        *("9**9**9", "9^99*9^99", "(" * 300 + "1" + ")" * 300, "1+" * 400 + "1", "sqrt(-1)", "ln(0)", "floor()"),
    ],
)
def test_anything_else_is_asked_again(typed):
    with pytest.raises(Unreadable):
        PARAMETERS.read(typed, "en")


def test_a_sum_is_not_wrong_for_lack_of_rounding():
    assert NumberAnswer(key=Fraction(141, 100), decimals=2, sums=work_out).read("sqrt(2)", "en") == Fraction(141, 100)
    with pytest.raises(Unreadable, match="rounded"):
        NumberAnswer(key=Fraction(141, 100), sums=work_out).read("sqrt(2)", "en")


SUMS = st.recursive(
    st.integers(1, 99).map(lambda number: (str(number), Fraction(number))),
    lambda inner: st.builds(
        lambda left, sign, right: (
            f"({left[0]}{sign}{right[0]})",
            {"+": left[1] + right[1], "−": left[1] - right[1], "×": left[1] * right[1]}[sign],
        ),
        inner,
        st.sampled_from("+−×"),
        inner,
    ),
    max_leaves=12,
)


@given(SUMS)
def test_any_sum_has_its_value(case):
    text, value = case
    assert work_out(normalise(text)) == [value]


@given(st.text("0123456789+-*/^().,x eflorpi⌊⌋", max_size=30))
def test_no_typing_fails(text):
    assert all(isinstance(value, int | Fraction) for value in work_out(normalise(text)))


@pytest.mark.parametrize(
    "typed",
    [
        *("(None, 27, 13, 96)", "(1, 27, 13, 96)", "[-1, 96, 27, 13]", "torch.Size([1, 96, 27, 13])", "1x27x13x96"),
        *("(N, 96, 27, 13)", "(batch_size, 27, 13, 96)", "TensorShape([None, 27, 13, 96])", "(?,27,13,96)"),
        *("(32, 27, 13, 96)", "[128, 96, 27, 13]", "torch.Size([16, 96, 27, 13])"),
    ],
)
def test_a_shape_may_have_its_batch_axis(typed):
    assert VOLUME.read(typed, "en") == VOLUME.key


@pytest.mark.parametrize(
    ("typed", "dims"),
    [
        ("(1, 96, 26, 12)", (26, 12, 96)),
        ("(1, 96, 25, 25)", (25, 25, 96)),
        ("(None, 25, 25, 96)", (25, 25, 96)),
        ("torch.Size([1, 27, 13, 96])", (13, 96, 27)),
        ("(32, 26, 12, 96)", (26, 12, 96)),
        ("(32, 13, 96)", (32, 13, 96)),
        ("(1, 13, 96)", (1, 13, 96)),
        ("(None, 10.875, 10.875, 96)", (10.875, 10.875, 96)),
    ],
)
def test_a_wrong_shape_with_a_batch_axis_stays_wrong(typed, dims):
    assert VOLUME.read(typed, "en") == Shape(dims)


@pytest.mark.parametrize(
    ("front", "wording", "taken"),
    [
        ("given: {a: 'one_of(6)', b: 7}\nanswer: a * b", "The area of sides {{ a }} and {{ b }}?", True),
        ("given: {a: 'one_of(6)', b: 7}\nanswer: a * b\nsums: false", "The area of sides {{ a }} and {{ b }}?", False),
        ("given: {a: 'one_of(6)', b: 7}\nanswer: a * b", "What is `{{ a }} × {{ b }}`?", False),
        ("given: {a: 'one_of(6)', b: 7}\nsteps: {c: a*b}\nanswer: c", "What is {{ a }} times {{ b }}?", False),
        ("given: {a: 'one_of(6)', b: 7}\nanswer: a * b\nsums: true", "How many cells in {{ a }} × {{ b }}?", True),
        ("answer: 42", "What are six sevens?", False),
    ],
)
def test_no_sum_is_taken_where_the_arithmetic_is_the_skill(tmp_path, front, wording, taken):
    (tmp_path / "t.md").write_text(f"---\nid: t\n{front}\n---\n{wording}\n", encoding="utf-8")
    question = build_question(Bank([tmp_path]).templates[0], 1, options=0)
    assert mark(question, "6*7 = 42").correct
    if taken:
        assert mark(question, "6*7").correct
    else:
        with pytest.raises(Unreadable):
            mark(question, "6*7")
