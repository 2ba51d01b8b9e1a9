"""Work in the student's own words, which a person marks."""

from msgspec import Struct

from quizgen.model.answer import Answer
from quizgen.model.content import Blocks
from quizgen.model.values import Number, Value


class Criterion(Struct, frozen=True):
    """One line of a rubric."""

    points: Number
    wording: Blocks


class WrittenAnswer(Answer, frozen=True, kw_only=True):
    """Its value is the share of the points that the person gave. Its key is the result to be reached, if it has one."""

    kind = "written"
    needs_person = True

    key: str = ""
    rubric: tuple[Criterion, ...] = ()

    def score(self, value: Value) -> float:
        assert isinstance(value, Number)
        return float(value)

    def text(self, value: Value) -> str:
        return value if isinstance(value, str) else ""
