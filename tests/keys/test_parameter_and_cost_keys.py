"""Each key again, by building the layers as arrays and counting their entries."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from quizgen.app.banks import open_bank
from quizgen.model.marking import mark
from quizgen.questions.build import build_question


def image(height, width, channels):
    return np.ones((height, width, channels))


def windows(volume, side, stride=1, padding=0):
    """Indexed by row, column, channel, then the window's own row and column."""
    padded = np.pad(volume, ((padding, padding), (padding, padding), (0, 0)))
    return sliding_window_view(padded, (side, side), axis=(0, 1))[::stride, ::stride]


def conv(volume, filters, side, stride=1, padding=0):
    """The output and the weights, which must fit the windows for the sum to work."""
    patches = windows(volume, side, stride, padding)
    weights = np.stack([np.ones_like(patches[0, 0]) for _ in range(filters)])
    return np.einsum("yxcij,fcij->yxf", patches, weights), weights


def pool(volume, side=2):
    return windows(volume, side, 2).max(axis=(3, 4))


def dense(volume, units):
    weights = np.stack([np.ones_like(volume.ravel()) for _ in range(units)])
    return weights @ volume.ravel(), weights


def with_biases(layer):
    _, weights = layer
    return sum(len([*row.ravel(), "bias"]) for row in weights)


def norm_parameters(batch):
    scale = shift = batch.mean(axis=(0, 1, 2))
    return scale.size + shift.size


def stack_weights(channels, layers):
    volume, count = image(1, 1, channels), 0
    for filters, side in layers:
        volume, weights = conv(volume, filters, side, padding=side // 2)
        count += weights.size
    return count


def conv_parameters(n, c, k, f, s):
    return with_biases(conv(image(n, n, c), f, k, s, k // 2))


def dense_parameters(n, u):
    return with_biases(dense(np.ones(n), u))


def flatten_size(h, w, c, f):
    return len(pool(image(h, w, c), f).ravel())


def dense_after_flatten(n, c, u):
    return with_biases(dense(image(n, n, c), u))


def batch_norm_parameters(n, c, a, b, batch):
    first, _ = conv(image(n, n, c), a, 1)
    second, _ = conv(first, b, 1)
    return sum(norm_parameters(np.stack([volume] * batch)) for volume in (first, second))


def conv_batch_norm_parameters(n, c, k, f):
    output, weights = conv(image(n, n, c), f, k)
    return weights.size + norm_parameters(output[None])


def grouped_conv_parameters(g, c, f, k):
    groups = zip(np.split(image(k, k, c), g, axis=2), np.split(np.arange(f), g), strict=True)
    return sum(with_biases(conv(part, len(filters), k)) for part, filters in groups)


def separable_conv_parameters(c, f, k):
    maps, kernels = zip(*[conv(channel, 1, k) for channel in np.split(image(k, k, c), c, axis=2)], strict=True)
    _, pointwise = conv(np.concatenate(maps, axis=2), f, 1)
    return np.stack(kernels).size + pointwise.size


def bottleneck_parameters(c, m, f, k):
    return stack_weights(c, [(m, 1), (m, k), (f, 1)])


def network_parameters(n, c, k, f, u):
    layer = conv(image(n, n, c), f, k)
    return with_biases(layer) + with_biases(dense(pool(layer[0]), u))


def global_pooling_saving(h, w, c, u):
    volume = image(h, w, c)
    return with_biases(dense(volume, u)) - with_biases(dense(volume.mean(axis=(0, 1)), u))


def stacked_kernels_saving(layers, c, f):
    reach = np.ones(1)
    for _ in range(layers):
        reach = np.convolve(reach, np.ones(3))
    return stack_weights(c, [(f, len(reach))]) - stack_weights(c, [(f, 3)] * layers)


def conv_macs(n, c, k, f, s):
    # With ones everywhere, every product adds 1 to the output.
    output, _ = conv(image(n, n, c), f, k, s)
    return output.sum()


def dense_flops(n, h, u, batch):
    products = sum(dense(np.ones(inputs), units)[0].sum() for inputs, units in pairwise([n, h, u]))
    return sum(products for _ in range(batch) for _ in ("multiply", "add"))


def depthwise_macs(n, c, k, s):
    return windows(image(n, n, c), k, s, k // 2).size


def weight_bytes(c, k, f, bits):
    _, weights = conv(image(k, k, c), f, k)
    return np.packbits(np.ones((*weights.shape, bits), bool)).nbytes + np.ones(len(weights), np.int32).nbytes


def activation_bytes(n, c, k, f, batch, bits):
    output, _ = conv(image(n, n, c), f, k)
    return np.empty_like(np.stack([output] * batch), dtype=f"int{bits}").nbytes


def peak_activations(n, c, a, b):
    tensors = [image(n, n, c)]
    tensors.append(conv(tensors[-1], a, 3, padding=1)[0])
    tensors.append(pool(tensors[-1]))
    tensors.append(conv(tensors[-1], b, 3, padding=1)[0])
    return max(before.size + after.size for before, after in pairwise(tensors))


ORACLES = [
    conv_parameters,
    dense_parameters,
    flatten_size,
    dense_after_flatten,
    batch_norm_parameters,
    conv_batch_norm_parameters,
    grouped_conv_parameters,
    separable_conv_parameters,
    bottleneck_parameters,
    network_parameters,
    global_pooling_saving,
    stacked_kernels_saving,
    conv_macs,
    dense_flops,
    depthwise_macs,
    weight_bytes,
    activation_bytes,
    peak_activations,
]


@pytest.fixture(scope="module")
def bank():
    return open_bank()


@pytest.mark.parametrize("oracle", ORACLES)
def test_key_matches_the_count_from_arrays(bank, oracle):
    template = bank.find(oracle.__name__.replace("_", "-"))
    for seed in range(100):
        question = build_question(template, seed)
        assert question.answer.key == oracle(**question.given), question.given


@pytest.mark.parametrize(
    ("name", "mistake", "inputs"),
    [
        ("conv-parameters", "one-filter-only", lambda given: given["k"] ** 2 * given["c"]),
        ("dense-parameters", "one-unit-only", lambda given: given["n"]),
    ],
)
def test_the_count_of_one_filter_or_unit_is_recognised_with_or_without_its_bias(bank, name, mistake, inputs):
    for seed in range(30):
        question = build_question(bank.find(name), seed, options=0)
        weights = inputs(question.given)
        assert mistake in mark(question, str(weights + 1)).mistakes
        assert {mistake, "no-bias"} <= set(mark(question, str(weights)).mistakes)
