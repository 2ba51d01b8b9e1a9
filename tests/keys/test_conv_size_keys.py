"""The keys of the convolution size templates, found again by walking windows and by trying every candidate."""

import numpy as np
import pytest

from quizgen.app.banks import open_bank
from quizgen.model.values import Chain, Shape
from quizgen.questions.build import build_question


def windows(size, kernel, stride=1, padding=0, dilation=1):
    """The cells under each window that fits. The input's own cells are numbered from 0."""
    found = []
    cells = [tap * dilation - padding for tap in range(kernel)]
    while cells[-1] < size + padding:
        found.append(cells)
        cells = [cell + stride for cell in cells]
    return found


def stops(*args):
    return len(windows(*args))


def uncovered(size, kernel, stride, padding=0):
    covered = {cell for window in windows(size, kernel, stride, padding) for cell in window}
    return len(set(range(-padding, size + padding)) - covered)


def least(condition, start=0):
    return next(number for number in range(start, 1000) if condition(number))


def only(condition, candidates):
    (number,) = filter(condition, candidates)
    return number


def square(size, maps):
    return Shape((size, size, maps))


def conv_pool_chain(n, f, g):
    sizes = [n]
    for kernel, stride in [(f, 1), (f, 1), (2, 2), (g, 1), (g, 1), (2, 2)]:
        sizes.append(stops(sizes[-1], kernel, stride))
    return Chain(tuple(sizes))


def conv_pool_final_shape(n, k2, f1, s1, p1, f2, **_):
    for layer in [(f1, s1, p1), (2, 2), (f2,), (2, 2)]:
        n = stops(n, *layer)
    return square(n, k2)


def same_size(n, s):
    return len(range(n)[::s])


def stride_from_sizes(n, f, p, out, **_):
    return only(lambda s: stops(n, f, s, p) == out and windows(n, f, s, p)[-1][-1] == n + p - 1, range(1, n + 1))


def kernel_from_sizes(n, s, p, out, **_):
    return only(lambda f: stops(n, f, s, p) == out and windows(n, f, s, p)[-1][-1] == n + p - 1, range(1, n + 1))


def depthwise_output_shape(n, c, m, f, s, p):
    size = stops(n, f, s, p)
    return Shape(np.dstack([np.zeros((size, size, m)) for _ in range(c)]).shape)


def grouped_output_shape(n, g, k, f, s, p, **_):
    size = stops(n, f, s, p)
    return Shape(np.dstack([np.zeros((size, size, len(group))) for group in np.split(np.arange(k), g)]).shape)


def transposed_conv_size(n, f, s, p, extra):
    """Zeros go between the cells, and an ordinary convolution runs over the result."""
    spaced = np.trim_zeros(np.kron(np.ones(n), np.eye(s)[0]))
    border = f - 1 - p
    return len(np.convolve(np.pad(spaced, (border, border + extra)), np.ones(f), "valid"))


ORACLES = {
    "conv-output-size": lambda n, f, s, p: stops(n, f, s, p),
    "conv-output-shape": lambda n, c, k, f, s, p: square(stops(n, f, s, p), k),
    "conv-rectangular-shape": lambda h, w, c, k, fh, fw, sh, sw: Shape((stops(h, fh, sh), stops(w, fw, sw), k)),
    "conv-pool-chain": conv_pool_chain,
    "conv-pool-final-shape": conv_pool_final_shape,
    "stride-leftover-columns": lambda n, f, s: uncovered(n, f, s),
    "padding-to-fit-stride": lambda n, f, s: least(lambda p: uncovered(n, f, s, p) == 0),
    "padding-keeps-size": lambda n, f, **_: least(lambda p: stops(n, f, 1, p) == n),
    "dilated-padding": lambda n, f, d: least(lambda p: stops(n, f, 1, p, d) == n),
    "padding-for-target-size": lambda n, f, s, out, **_: least(lambda p: stops(n, f, s, p) == out),
    "keras-same-shape": lambda n, c, k, f, s: square(same_size(n, s), k),
    "keras-same-total-padding": lambda n, f, s: least(lambda zeros: stops(n + zeros, f, s) == same_size(n, s)),
    "stride-from-sizes": stride_from_sizes,
    "kernel-from-sizes": kernel_from_sizes,
    "input-from-output": lambda out, f, s, p: least(lambda n: stops(n, f, s, p) == out, 1),
    "one-by-one-conv-shape": lambda n, c, k, s: square(stops(n, 1, s), k),
    "dilated-conv-size": lambda n, f, d, s, p: stops(n, f, s, p, d),
    "depthwise-output-shape": depthwise_output_shape,
    "grouped-output-shape": grouped_output_shape,
    "transposed-conv-size": transposed_conv_size,
}


@pytest.fixture(scope="module")
def bank():
    return open_bank()


@pytest.mark.parametrize("template_id", ORACLES)
def test_key_matches_an_independent_count(bank, template_id):
    template = bank.find(template_id)
    for seed in range(100):
        question = build_question(template, seed)
        assert question.answer.key == ORACLES[template_id](**question.given), question.given
