"""A shape, such as 27 × 27 × 96."""

from collections.abc import Sequence
from typing import Any

from quizgen.answers.number import lists_near
from quizgen.model.answer import Answer
from quizgen.model.content import Spans
from quizgen.model.phrases import Phrase
from quizgen.model.reading import read_shapes
from quizgen.model.seeds import Dice
from quizgen.model.values import Number, Shape, Value

DIRECTIONS = Phrase("Type the shape as `{form}`.")
_FORMS = {2: "height x width", 3: "height x width x channels"}


class ShapeAnswer(Answer, frozen=True, kw_only=True):
    kind = "shape"
    value_types = (Shape,)

    key: Shape

    def directions(self, lang: str) -> Spans:
        axes = len(self.key.dims)
        return DIRECTIONS.spans(lang, form=_FORMS.get(axes, " x ".join("n" * axes)))

    def readings(self, text: str, lang: str) -> Sequence[Value]:
        return [shape for shape in read_shapes(text) if self._is_in_our_form(shape)]

    def _is_in_our_form(self, shape: Shape) -> bool:
        """The key with its channels first, or a shape with other axes, is asked for again."""
        if shape == self.key or shape in self.wrong:
            return True
        channels_first = Shape((self.key.channels, *self.key.dims[:-1]))
        return len(shape.dims) == len(self.key.dims) and (len(shape.dims) < 3 or shape != channels_first)

    def can_carry(self, value: Value) -> bool:
        return isinstance(value, Shape) and value.size > 0

    @staticmethod
    def magnitude(value: Any) -> Number:
        shape: Shape = value
        return shape.size

    def near_values(self, dice: Dice) -> tuple[Sequence[Value], Sequence[Value]]:
        below, above = ([Shape(tuple(map(int, dims))) for dims in side] for side in lists_near(self.key.dims, dice))
        return below, above
