"""The pooling templates' keys, found again by walking windows over real arrays."""

from fractions import Fraction
from math import floor

import numpy as np
import pytest

from quizgen.app.banks import open_bank
from quizgen.model.values import Grid, Shape
from quizgen.questions.build import build_question


def stops(size, window, stride, overhang=False):
    starts = []
    while len(starts) * stride + window <= size:
        starts.append(len(starts) * stride)
    if overhang and starts[-1] + window < size:
        starts.append(starts[-1] + stride)
    return starts


def pooled(rows, window, stride, reduce):
    cells = np.array(rows)
    return [
        [reduce(cells[top : top + window, left : left + window]) for left in stops(cells.shape[1], window, stride)]
        for top in stops(cells.shape[0], window, stride)
    ]


def mean(cells):
    return Fraction(int(np.sum(cells)), np.size(cells))


def sides(height, width, window, stride, overhang=False):
    return [len(stops(size, window, stride, overhang)) for size in (height, width)]


def activations(h, w, c, f, s):
    return np.lib.stride_tricks.sliding_window_view(np.zeros((h, w, c)), (f, f), (0, 1))[::s, ::s, :, 0, 0].size


def share_dropped(h, w, c, f, s):
    return floor(100 - Fraction(100 * activations(h, w, c, f, s), h * w * c) + Fraction(1, 2))


def padded(n, c, f, s, p):
    return [*sides(*np.pad(np.zeros((n, n)), p).shape, f, s), c]


def repeated(n, c, k):
    for _ in range(k):
        n = len(stops(n, 2, 2))
    return [n, n, c]


def after_shift(x, way):
    return pooled([[0, *row[:-1]] if way == 1 else [*row[1:], 0] for row in x], 2, 2, np.max)


def gradient(x, g):
    """By finite differences, with a nudge too small to change which cell is largest."""

    def loss(cells):
        return np.sum(np.array(pooled(cells, 2, 2, np.max)) * g)

    nudges = np.eye(8).reshape(8, 2, 4) / 4
    return np.reshape([4 * (loss(x + nudge) - loss(x)) for nudge in nudges], (2, 4)).tolist()


ORACLES = {
    "pool-output-shape": lambda n, f, s, c: [*sides(n, n, f, s), c],
    "overlapping-pool-width": lambda n, f, s, c: len(stops(n, f, s)),
    "rectangular-pool-shape": lambda h, w, c, fh, fw, sh, sw: [len(stops(h, fh, sh)), len(stops(w, fw, sw)), c],
    "padded-pool-shape": padded,
    "ceil-mode-pool-size": lambda h, w, f, s: sides(h, w, f, s, overhang=True),
    "repeated-pooling-shape": repeated,
    "pool-activations-kept": activations,
    "pool-share-dropped": share_dropped,
    "global-pool-batch-values": lambda b, n, c, k: (np.ones((b, n, n, c)) @ np.ones((c, k))).mean((1, 2)).size,
    "global-average-by-hand": lambda a, b, c, d: [[mean(channel) for channel in (a, b, c, d)]],
    "max-pool-grid": lambda x: pooled(x, 2, 2, np.max),
    "max-pool-negatives": lambda x: pooled(x, 2, 2, np.max),
    "max-pool-overlapping-grid": lambda x: pooled(x, 3, 2, np.max),
    "average-pool-grid": lambda x: pooled(x, 2, 2, mean),
    "max-pool-after-shift": after_shift,
    "max-pool-gradient": gradient,
}


def plain(value):
    if isinstance(value, Grid):
        return [list(row) for row in value.rows]
    return list(value.dims) if isinstance(value, Shape) else value


@pytest.mark.parametrize("template_id", ORACLES)
def test_key_matches_an_independent_oracle(template_id):
    template = open_bank().find(template_id)
    for seed in range(100):
        question = build_question(template, seed)
        given = {name: plain(value) for name, value in question.given.items()}
        assert plain(question.answer.key) == ORACLES[template_id](**given), given
