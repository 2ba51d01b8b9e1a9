"""An option that is shorter than the rest stands out, so all are written to the template's `decimals`."""

import json
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import json as json_codec

from quizgen.exams.printed_questions import PrintedQuestion, item_of
from quizgen.exams.score.corrected_keys import corrected_key
from quizgen.model.content import plain_text
from quizgen.model.marking import mark
from quizgen.model.records import record_of
from quizgen.model.values import format_number
from quizgen.questions.build import build_question

QUARTER = """---
id: quarter
given:
  n: integer(5, 40)
answer: n / 4
decimals: 3
unit: m
mistakes:
  halved: {answer: n / 2}
  thirds: {answer: n / 3}
  undivided: {answer: n}
  fifths: {answer: n / 5}
---
What is a quarter of {{ n }} m?
"""


@given(st.integers(-(10**7), 10**7), st.integers(0, 5))
def test_numbers_are_padded_as_python_pads_them(whole, places):
    assert format_number(Fraction(whole, 10**places), minus="-", decimals=places) == f"{whole / 10**places:,.{places}f}"


def test_every_option_has_the_same_places_and_is_read_as_written(write_template):
    template = write_template(QUARTER)
    for seed in range(30):
        question = build_question(template, seed)
        (spare,) = question.answer.wrong.keys() - {option.value for option in question.options}
        label = next(each.label for each in question.options if not each.correct)
        question = question.with_answer(question.answer.offering(label, spare))
        for option, record in zip(question.options, record_of(question).options, strict=True):
            assert re.fullmatch(r"\d+\.\d{3} m", record.text)
            assert plain_text([option.content]) == record.text
            assert mark(question, record.text).parts[0].value == option.value


def test_a_typed_answer_is_shown_with_its_zeros(write_template, quizgen):
    write_template(QUARTER.replace("integer(5, 40)", "one_of(10)"))
    drill = ("drill", "-n", 1, "--bank", "bank", "--mode", "typed")
    assert "Right answer: 2.500 m" in quizgen(*drill, stdin="?\n").stdout
    verdict = json.loads(quizgen(*drill, "--json", stdin="2.5\n").stdout.splitlines()[1])
    assert (verdict["correct"], verdict["answer"]) == (True, "2.500 m")


@pytest.mark.parametrize("texts", [("2.5 m", "5 m"), ("2.500 m", "5.000 m")])
def test_a_corrected_key_is_found_whether_or_not_the_exam_printed_zeros(write_template, quizgen, tmp_path, texts):
    printed = QUARTER.replace("integer(5, 40)", "one_of(10)")
    write_template(printed)
    quizgen("exam", "-n", 1, "--copies", 1, "--bank", "bank", "--out", "exam")
    question = json.loads((tmp_path / "exam/manifest.json").read_bytes())["copies"][0]["questions"][0]
    question["options"] = [
        question["options"][0] | {"label": label, "text": text, "correct": label == "A"}
        for label, text in zip("AB", texts, strict=True)
    ]
    question = item_of(json_codec.decode(json.dumps(question), type=PrintedQuestion), dict, str.encode).question
    assert corrected_key(write_template(printed), question) is None
    assert corrected_key(write_template(printed.replace("n / 4", "n * 0.5")), question).labels == ("B",)
