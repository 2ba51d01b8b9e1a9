"""A conv layer's parameters and cost, cut into the steps that a learner works out one by one."""

from quizgen.model.values import Shape
from quizgen.subjects.cnn import arithmetic
from quizgen.subjects.cnn.layers import Conv
from quizgen.subjects.cnn.rules import Rules


def filter_weights(rules: Rules, shape: Shape, layer: Conv) -> int:
    """The weights of one filter."""
    return arithmetic.filter_weights(rules, layer, shape)


def filter_count(rules: Rules, shape: Shape, layer: Conv) -> int:
    """How many filters have weights of their own."""
    return arithmetic.filter_count(rules, layer, arithmetic.shape_after(rules, shape, layer))


def bias_count(rules: Rules, shape: Shape, layer: Conv) -> int:
    return arithmetic.conv_biases(rules, layer, shape, arithmetic.shape_after(rules, shape, layer))


def conv_macs(rules: Rules, weights: int, output: int | Shape, shape: Shape, layer: Conv) -> int:
    """The MACs of a layer that has this many weights, and this output: a shape, or the side of a square."""
    height, width = output.dims[:2] if isinstance(output, Shape) else (output, output)
    # Unary plus refuses text and lists. A mistake may leave the side a fraction.
    after = Shape((+height, +width, layer.filters))
    return arithmetic.macs_of_weights(rules, +weights, after, shape, after.size)
