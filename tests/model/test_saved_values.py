from fractions import Fraction

import pytest
from msgspec import json

from quizgen.model.saved_values import restored_value, saved_value
from quizgen.model.values import Chain, Grid, Labels, Rounded, Shape


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (None, "null"),
        (True, "true"),
        ("5/2", '"5/2"'),
        (-7, "-7"),
        (2**53 + 1, '{"number":"9007199254740993"}'),
        (Fraction(-5, 2), '{"number":"-5/2"}'),
        (Rounded.to(2, 3), '{"number":"3","places":2}'),
        (Shape((27, 27, 96)), '{"shape":[27,27,96]}'),
        (Grid(((1, Fraction(1, 3)), (3, 4))), '{"grid":[[1,{"number":"1/3"}],[3,4]]}'),
        (Labels(("A", "C")), '{"labels":["A","C"]}'),
        ((1, Chain((3, 1))), '[1,{"chain":[3,1]}]'),
    ],
)
def test_a_value_is_stored_as_documented_and_comes_back_exactly(value, text):
    assert json.encode(saved_value(value)).decode() == text
    restored = restored_value(json.decode(text))
    assert restored == value and type(restored) is type(value)
    assert getattr(restored, "places", None) == getattr(value, "places", None)
