"""Work in the student's own words, which a person marks."""

from collections.abc import Iterable

from msgspec import Struct

from quizgen.model.answer import Answer
from quizgen.model.content import Blocks
from quizgen.model.values import Number, Value, divide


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
    cap: Number | None = None
    """The most that the criteria can earn, where they offer more than that, as in "any two of"."""
    model: Blocks = ()
    """The model answer. Where there is none, the question's solution serves."""
    lines: int = 0
    """The height of the space that it wants on paper, in lines of handwriting. With 0, its points decide."""
    drawing: bool = False
    """Whether that space is an empty frame, and not ruled."""

    def share(self, met: Iterable[int]) -> Number:
        """The value of an answer that meets the criteria at these places of the rubric, counted from 0."""
        full = self.cap or sum([criterion.points for criterion in self.rubric])
        return min(divide(sum([self.rubric[place].points for place in set(met)]), full), 1)

    def score(self, value: Value) -> float:
        assert isinstance(value, Number)
        return float(value)

    def text(self, value: Value) -> str:
        return value if isinstance(value, str) else ""
