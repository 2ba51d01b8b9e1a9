"""What one layer does to a shape, and what it costs. Shapes are height × width × channels, or one flat size."""

from functools import lru_cache

from quizgen.model.phrases import Message
from quizgen.model.values import Number, Shape, format_value
from quizgen.subjects.cnn.layers import (
    Activation,
    BatchNorm,
    Conv,
    ConvTranspose,
    Dense,
    DoesNotFit,
    Flatten,
    GlobalPool,
    Layer,
    Pool,
)
from quizgen.subjects.cnn.rules import Rules


def slid_size(
    rules: Rules, size: int, kernel: int, stride: int = 1, padding: int = 0, dilation: int = 1, ceil: bool = False
) -> int:
    """How many stops a window makes along one axis."""
    span = rules.span(kernel, dilation) if dilation > 1 else kernel
    padded = size + rules.padding(padding)
    room, step = rules.room(padded, span), rules.step(kernel, stride)
    if ceil:
        moves = rules.round_up(room, step)
        # PyTorch and Caffe drop a last window that would start beyond the input.
        if moves * step >= size + padding:
            moves -= 1
    else:
        moves = rules.round_down(room, step)
    stops = moves + rules.first_stop(stride)
    if moves < 0 or stops < 1:
        raise DoesNotFit(
            Message(
                "a window that spans {span} does not fit in {padded} cells, padding included", span=span, padded=padded
            )
        )
    return stops


def axis_size(rules: Rules, size: int, layer: Conv | Pool, axis: int) -> int:
    kernel, stride, padding = layer.kernel[axis], layer.stride[axis], layer.padding
    if isinstance(layer, ConvTranspose):
        if isinstance(padding, str):
            return size * rules.step(kernel, stride)
        spread = rules.spread(size, rules.step(kernel, stride), rules.span(kernel, layer.dilation[axis]))
        grown = spread + rules.trim(rules.padding(padding[axis])) + rules.output_padding(layer.output_padding[axis])
        if grown < 1:
            raise DoesNotFit(
                Message(
                    "padding {padding} on each side trims away all {spread} cells", padding=padding[axis], spread=spread
                )
            )
        return grown
    if isinstance(padding, str):
        return rules.same_size(size, rules.step(kernel, stride))
    if isinstance(layer, Pool):
        return slid_size(rules, size, kernel, stride, padding[axis], 1, layer.ceil)
    return slid_size(rules, size, kernel, stride, padding[axis], layer.dilation[axis])


def _possible_count(count: Number) -> int:
    if count.denominator != 1 or count < 1:
        raise DoesNotFit(Message("{count} is not a possible count", count=count))
    return count.numerator


def _volume(shape: Shape) -> tuple[int, ...]:
    if len(shape.dims) != 3:
        raise DoesNotFit(Message("it needs height × width × channels, not {shape}", shape=format_value(shape)))
    return shape.dims


def _flat_size(rules: Rules, shape: Shape) -> int:
    return rules.flat_size(*shape.dims) if len(shape.dims) == 3 else shape.size


@lru_cache(maxsize=4096)
def shape_after(rules: Rules, shape: Shape, layer: Layer) -> Shape:
    if isinstance(layer, (Conv, Pool)):
        height, width, channels = _volume(shape)
        if isinstance(layer, Pool):
            depth = _possible_count(rules.pooled_depth(channels))
        elif channels % layer.groups or layer.filters % layer.groups:
            raise DoesNotFit(
                Message(
                    "{groups} groups do not divide {channels} channels and {filters} filters",
                    groups=layer.groups,
                    channels=channels,
                    filters=layer.filters,
                )
            )
        else:
            depth = rules.conv_depth(channels, layer.filters, 0 if isinstance(layer.padding, str) else layer.padding[1])
        height, width = rules.axes(axis_size(rules, height, layer, 0), axis_size(rules, width, layer, 1), height)
        return Shape((height, width, depth))
    match layer:
        case Activation() | BatchNorm():
            return shape
        case GlobalPool():
            return Shape((1, 1, _possible_count(rules.pooled_depth(_volume(shape)[2]))))
        case Flatten():
            return Shape((_flat_size(rules, shape),))
        case Dense():
            return Shape((layer.units,))


def filter_weights(rules: Rules, layer: Conv, before: Shape) -> int:
    return rules.area(*layer.kernel) * _possible_count(rules.filter_depth(before.dims[2], layer.groups, layer.filters))


def filter_count(rules: Rules, layer: Conv, after: Shape) -> int:
    return _possible_count(rules.filter_count(layer.filters, after.dims[0] * after.dims[1], layer.stride[1]))


def conv_biases(rules: Rules, layer: Conv, before: Shape, after: Shape) -> int:
    biases = rules.biases(layer.filters, before.dims[2] // layer.groups, after.dims[0] * after.dims[1])
    return biases if rules.has_bias(layer.bias) else 0


def _conv_weights(rules: Rules, layer: Conv, before: Shape, after: Shape) -> int:
    return filter_weights(rules, layer, before) * filter_count(rules, layer, after)


def macs_of_weights(rules: Rules, weights: int, visited: Shape, other: Shape, outputs: int) -> int:
    """The MACs of using each weight at every position of `visited`. `other` is the layer's other end."""
    positions = rules.positions(visited.dims[0], visited.dims[1], other.dims[0] * other.dims[1])
    return _possible_count(rules.layer_macs(weights * positions, outputs))


def layer_parameters(rules: Rules, layer: Layer, before: Shape, after: Shape) -> int:
    """Trainable parameters."""
    if isinstance(layer, Conv):
        return _conv_weights(rules, layer, before, after) + conv_biases(rules, layer, before, after)
    if isinstance(layer, Dense):
        inputs = _flat_size(rules, before)
        biases = rules.biases(layer.units, inputs, 1)
        return rules.dense_weights(inputs, layer.units) + (biases if rules.has_bias(layer.bias) else 0)
    if isinstance(layer, Pool):
        return rules.pool_parameters(layer.kernel[0] * layer.kernel[1], before.channels)
    if isinstance(layer, GlobalPool):
        return rules.pool_parameters(before.height * before.width, before.channels)
    if isinstance(layer, BatchNorm):
        return rules.norm_parameters(before.channels, before.size // before.channels)
    return 0


def layer_macs(rules: Rules, layer: Layer, before: Shape, after: Shape) -> int:
    """Multiply-accumulates of conv and dense weights, for one image, without biases."""
    if isinstance(layer, Conv):
        # A transposed conv applies its kernel once for each input cell, an ordinary one for each output cell.
        visited, other = (before, after) if isinstance(layer, ConvTranspose) else (after, before)
        return macs_of_weights(rules, _conv_weights(rules, layer, before, after), visited, other, after.size)
    if isinstance(layer, Dense):
        return _possible_count(
            rules.layer_macs(rules.dense_weights(_flat_size(rules, before), layer.units), layer.units)
        )
    return 0


def field_after(rules: Rules, field: int, jump: int, layer: Conv | Pool, axis: int) -> tuple[int, int]:
    """The receptive field along one axis, and the distance in input pixels between neighbouring outputs."""
    stride = layer.stride[axis]
    if isinstance(layer, Pool):
        field = rules.pool_field(field, layer.kernel[axis], jump, stride)
    else:
        field = rules.conv_field(field, rules.span(layer.kernel[axis], layer.dilation[axis]), jump, stride)
    padding = 0 if isinstance(layer.padding, str) else layer.padding[axis]
    return field + rules.field_padding(padding), rules.jump(jump, stride)
