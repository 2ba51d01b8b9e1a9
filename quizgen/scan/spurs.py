"""Small marks squeezed between a filled digit and its neighbour, told by their shape from the fill's own overflow."""

import numpy as np

from quizgen.exams.sheets import PITCH
from quizgen.scan.pixels import Array
from quizgen.scan.samples import HALF, SCALE

_DIRECTIONS = np.exp(2j * np.pi * np.arange(48) / 48)
_GAP = np.rint(HALF * (1 + 1j) + SCALE * np.outer((8, 8.6, 9.3), _DIRECTIONS))
"""Pixels on three circles between the rings."""
_HALF_WIDTH = 3
"""In directions. Overflow is round, and so wider."""
_LEAST_SPUR, _ABOVE_HABIT, _FACING = 0.13, 1.5, 0.85


def touched_by_spurs(excess: Array, filled: Array, points: Array) -> Array:
    """Whether a narrow mark sticks out of a fill towards each bubble, more than out of the student's other fills."""
    fills, touched = np.flatnonzero(filled), np.zeros(len(points), bool)
    round_fills = excess[fills][:, _GAP.imag.astype(int), _GAP.real.astype(int)].clip(0)
    beside = np.maximum(*(np.roll(round_fills, turn, axis=2) for turn in (_HALF_WIDTH, -_HALF_WIDTH)))
    spurs = (round_fills - beside).mean(axis=1)
    worst = spurs.max(axis=1)
    places = points[:, 0] - 1j * points[:, 1]
    for which in np.flatnonzero(worst > _LEAST_SPUR):
        habit = np.quantile(np.delete(worst, which), 0.8) if len(fills) > 1 else 0
        towards = _DIRECTIONS[spurs[which] > max(_LEAST_SPUR, _ABOVE_HABIT * habit)]
        gaps = places - places[fills[which]]
        facing = (np.outer(gaps, towards.conj()).real > _FACING * abs(gaps)[:, None]).any(axis=1)
        touched |= facing & (abs(gaps) <= PITCH + 1)
    return touched
