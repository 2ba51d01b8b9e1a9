"""Straight lines that run through many bubbles: dust on the scanner's glass, or a fold."""

from collections.abc import Sequence

import numpy as np

from quizgen.exams.sheets import Bubble
from quizgen.scan.pixels import Array
from quizgen.scan.sampling import SCALE

_LEAST_INK = 0.1
_WIDEST = 4.5
"""Points. A wider streak could hide a tick."""
_FEWEST_DOWN, _FEWEST_ACROSS = 3, 6
"""Bubbles that a streak must run through. A student may strike out a row of options."""


def streaks(patches: Array, unfilled: Array, bubbles: Sequence[Bubble]) -> tuple[Array, Array]:
    """The pixels that lie under a streak, and the bubbles that some other line runs right through."""
    under, crossed = np.zeros(patches.shape, bool), np.zeros(len(patches), bool)
    inked, places = patches > _LEAST_INK, np.array([(bubble.x, bubble.y) for bubble in bubbles])
    down, across = (inked, under, places, _FEWEST_DOWN), (inked.mT, under.mT, places[:, ::-1], _FEWEST_ACROSS)
    for dark, mask, place, fewest in (down, across):
        suspects = np.flatnonzero(dark[:, 0].any(axis=1) & dark[:, -1].any(axis=1))
        # A pixel of slack each way follows a line on a skewed sheet.
        lines = np.asarray(_widened(dark[suspects]).all(axis=1))
        through = lines.any(axis=1)
        suspects, lines = suspects[through], lines[through]
        streak = _in_unbroken_runs(suspects, place, fewest) & (lines.sum(axis=1) - 2 <= _WIDEST * SCALE)
        mask[suspects[streak]] |= _widened(lines[streak])[:, None]
        crossed[suspects[~streak]] = True
    return under & unfilled[:, None, None], crossed


def _in_unbroken_runs(suspects: Array, places: Array, fewest: int) -> Array:
    """A streak skips no bubble on its way, as a student's upright strokes would. It runs along the second axis."""
    found = np.zeros(len(places), bool)
    for side in set(places[suspects, 0]):
        line = np.flatnonzero(abs(places[:, 0] - side) < 1)
        hit = np.isin(line, suspects)
        along = places[line, 1]
        between = (along >= along[hit].min()) & (along <= along[hit].max())
        found[line] = hit.sum() >= max(fewest, 0.9 * between.sum())
    return found[suspects]


def _widened(flags: Array) -> Array:
    wide = flags.copy()
    wide[..., 1:] |= flags[..., :-1]
    wide[..., :-1] |= flags[..., 1:]
    return wide
