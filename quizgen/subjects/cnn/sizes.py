"""The size formula in the three steps that a learner takes: pad, count the moves, add the starting place."""

from quizgen.bank.maths import whole_number
from quizgen.model.phrases import Message
from quizgen.model.values import Number, Shape
from quizgen.subjects.cnn.arithmetic import axis_size
from quizgen.subjects.cnn.layers import DoesNotFit, Pool
from quizgen.subjects.cnn.rules import Rules


def padded_size(rules: Rules, size: int, padding: int) -> int:
    """The size with `padding` cells added on each side."""
    return whole_number(size) + rules.padding(whole_number(padding, 0))


def window_moves(rules: Rules, padded: int, span: int, stride: int = 1) -> int:
    """How many times a window can move on from its starting place."""
    room = rules.room(whole_number(padded), whole_number(span))
    moves = rules.round_down(room, rules.step(span, whole_number(stride)))
    if moves < 0:
        raise DoesNotFit(
            Message(
                "a window that spans {span} does not fit in {padded} cells, padding included", span=span, padded=padded
            )
        )
    return moves


def window_places(rules: Rules, moves: Number, stride: int = 1) -> Number:
    """How many places a window stops at. `moves` is a fraction for someone who has not rounded it."""
    places = moves + rules.first_stop(whole_number(stride))
    if moves < 0 or places < 1:
        raise DoesNotFit(Message("{count} is not a possible count", count=places if places < 1 else moves))
    return places


def pooled_side(rules: Rules, volume: Shape, layer: Pool, axis: int) -> int:
    """The height (axis 0) or width (axis 1) after pooling, worked out alone, so that the two cannot change places."""
    side = axis_size(rules, volume.dims[whole_number(axis, 0, 1)], layer, axis)
    return rules.axes(side, side, volume.height)[axis]


def volume_of(rules: Rules, height: int, width: int, channels: int) -> Shape:
    """A shape put together from earlier steps. Its sides are fractions for someone who has not rounded them."""
    if min(height, width) < 1:
        raise DoesNotFit(Message("{count} is not a possible count", count=min(height, width)))
    return Shape((*rules.axes(height, width, height), whole_number(channels)))
