"""A tolerance, further right answers and case, given for single gaps and columns."""

import pytest

from quizgen.app.banks import open_bank
from quizgen.bank.source import TemplateError
from quizgen.model.marking import mark, response_in_parts
from quizgen.questions.build import build_question

GAPS = """---
id: gaps
steps:
  symbol: "'Co'"
  city: "'Paris'"
  sides: [10, 20]
  for side in sides:
    area: side * side
  root: 3
tolerance: {area: 2%, root: 0.5}
accept: {city: ["'Lut*'"], root: [-3]}
case: {symbol: matters}
---
{{ symbol | blank }} {{ city | blank }} {% for side in sides %}{{ area | blank }} {% endfor %}{{ root | blank }}
"""


def right_parts(tmp_path, **typed):
    question = build_question(open_bank([tmp_path / "bank"]).find("gaps"), 0)
    return [part.part for part in mark(question, response_in_parts(typed)).parts if part.correct]


def test_each_step_has_its_own(write_template, tmp_path):
    write_template(GAPS)
    near = {"symbol": "Co", "city": "LUTETIA", "area_1": "102", "area_2": "392", "root": "-3.5"}
    assert right_parts(tmp_path, **near) == list(near)
    assert right_parts(tmp_path, symbol="CO", city="Lyon", area_1="103", area_2="391", root="3.6") == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("root: 0.5", "rot: 0.5", ":10: there is no step 'rot'"),
        ("{city:", "{area:", ":11: these must be the same kind"),
    ],
)
def test_a_wrong_entry_is_named(write_template, tmp_path, old, new, said):
    write_template(GAPS.replace(old, new))
    with pytest.raises(TemplateError, match=said):
        right_parts(tmp_path, root="3")
