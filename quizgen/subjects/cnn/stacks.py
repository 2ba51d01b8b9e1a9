"""The shape, cost and receptive field of layers that are applied one after another."""

from collections.abc import Iterator

from quizgen.model.phrases import Message
from quizgen.model.values import Chain, Shape
from quizgen.subjects.cnn.arithmetic import field_after, layer_macs, layer_parameters, shape_after
from quizgen.subjects.cnn.layers import Activation, BatchNorm, Conv, ConvTranspose, DoesNotFit, Layer, Pool
from quizgen.subjects.cnn.rules import Rules


def _passes(rules: Rules, shape: Shape, layers: tuple[Layer, ...]) -> Iterator[tuple[Layer, Shape, Shape]]:
    """Each layer, with the shapes before and after it."""
    for layer in layers:
        before, shape = shape, shape_after(rules, shape, layer)
        yield layer, before, shape


def output_shape(rules: Rules, shape: Shape, *layers: Layer) -> Shape:
    for layer in layers:
        shape = shape_after(rules, shape, layer)
    return shape


def widths(rules: Rules, shape: Shape, *layers: Layer) -> Chain:
    """The width after each layer."""
    return Chain(tuple([after.width for _, _, after in _passes(rules, shape, layers)]))


def parameters(rules: Rules, shape: Shape, *layers: Layer) -> int:
    return sum([layer_parameters(rules, *each) for each in _passes(rules, shape, layers)])


def macs(rules: Rules, shape: Shape, *layers: Layer) -> int:
    return sum([layer_macs(rules, *each) for each in _passes(rules, shape, layers)])


def receptive_field(rules: Rules, *layers: Layer) -> int:
    """The width in input pixels that one output of the last layer depends on."""
    return _field_and_jump(rules, rules.first_field, 1, layers)[0]


def wider_field(rules: Rules, field: int, jump: int, *layers: Layer) -> int:
    """The receptive field after more layers, given the field and the jump before them."""
    # Unary plus refuses text and lists.
    return _field_and_jump(rules, +field, +jump, layers)[0]


def jump_after(rules: Rules, *layers: Layer) -> int:
    """The distance in input pixels between neighbouring outputs of the last layer."""
    return _field_and_jump(rules, rules.first_field, 1, layers)[1]


def _field_and_jump(rules: Rules, field: int, jump: int, layers: tuple[Layer, ...]) -> tuple[int, int]:
    for layer in layers:
        if isinstance(layer, (Conv, Pool)) and not isinstance(layer, ConvTranspose):
            field, jump = field_after(rules, field, jump, layer, 1)
        elif not isinstance(layer, (Activation, BatchNorm)):
            raise DoesNotFit(Message("a receptive field is counted through conv and pooling layers only"))
    return field, jump
