"""A shape, such as 27 × 27 × 96."""

from collections.abc import Sequence
from typing import Any

from quizgen.answers.number import is_rounding_of, lists_near
from quizgen.model.answer import Answer, Unreadable
from quizgen.model.content import Span, Spans
from quizgen.model.phrases import Phrase
from quizgen.model.reading import read_batched_shapes, read_shapes
from quizgen.model.seeds import Dice
from quizgen.model.values import Number, Shape, Value

DIRECTIONS = Phrase("Type the shape as `{form}`.")
CHANNELS_FIRST = Phrase("That has the channels first, as PyTorch writes them.")
_FORMS = {2: "height x width", 3: "height x width x channels"}


class ShapeAnswer(Answer, frozen=True, kw_only=True):
    kind = "shape"
    value_types = (Shape,)

    key: Shape

    def directions(self, lang: str) -> Spans:
        axes = len(self.key.dims)
        return DIRECTIONS.spans(lang, form=_FORMS.get(axes, " x ".join("n" * axes)))

    def readings(self, text: str, lang: str) -> Sequence[Value]:
        axes = len(self.key.dims)
        shapes = [self._as_known(shape) for shape in read_shapes(text)]
        known = [shape for shape in (self.key, *self.wrong) if isinstance(shape, Shape)]
        if any(shape in known for shape in shapes):
            return shapes
        if batched := [self._as_known(shape) for shape in read_batched_shapes(text) if len(shape.dims) == axes]:
            return [self.key] if self.key in batched else sorted(batched, key=lambda shape: shape not in known)[:1]
        if axes > 2 and any(_channels_first(each) in shapes for each in known):
            raise Unreadable((*CHANNELS_FIRST.spans(lang), Span(" "), *self.directions(lang)))
        return [shape for shape in shapes if len(shape.dims) == axes]

    def _as_known(self, shape: Shape) -> Shape:
        """The wrong answer that a shape such as 27.67 × 27.67 × 96 is a rounding of, or else the shape."""
        for wrong in self.wrong:
            if isinstance(wrong, Shape) and len(wrong.dims) == len(shape.dims):
                sizes = zip(shape.dims, wrong.dims, strict=True)
                if all(size == other or is_rounding_of(size, other) for size, other in sizes):
                    return wrong
        return shape

    def can_carry(self, value: Value) -> bool:
        return isinstance(value, Shape) and all(size > 0 and size.denominator == 1 for size in value.dims)

    @staticmethod
    def magnitude(value: Any) -> Number:
        shape: Shape = value
        return shape.size

    def near_values(self, dice: Dice) -> tuple[Sequence[Value], Sequence[Value]]:
        below, above = ([Shape(tuple(map(int, dims))) for dims in side] for side in lists_near(self.key.dims, dice))
        return below, above


def _channels_first(shape: Shape) -> Shape:
    return Shape((shape.channels, *shape.dims[:-1]))
