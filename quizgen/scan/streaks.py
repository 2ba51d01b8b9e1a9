"""Straight lines that run through many bubbles: dust on the scanner's glass, or a fold."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from quizgen.exams.sheets import Bubble
from quizgen.scan.pixels import Array
from quizgen.scan.samples import HALF, SCALE, centres

_PALEST_INK, _FIRM_INK = 0.04, 0.1
_WIDEST = 4.5
"""Points. A wider streak could hide a tick."""
_FEWEST_DOWN, _FEWEST_ACROSS = 3, 6
"""Bubbles that a streak must run through. A student may strike out a row of options."""
_SLOPES = np.array(sorted(np.linspace(-0.08, 0.08, 41), key=abs))[:, None]
"""A streak leans on the sheet as much as the sheet was skewed in the scanner."""
_PROBES = 48
_COLUMNS = np.arange(-HALF, HALF + 1)


def without_hairlines(picture: Image.Image) -> Image.Image:
    """Paints out each dark row or column of pixels that spans the scan. Sampling would break it into dashes."""
    width, height = picture.size
    columns = _hairlines(np.asarray(picture.resize((width, _PROBES), Image.Resampling.NEAREST), np.int16))
    rows = _hairlines(np.asarray(picture.resize((_PROBES, height), Image.Resampling.NEAREST), np.int16).T)
    if not columns and not rows:
        return picture
    picture = picture.copy()
    for x in columns:
        picture.paste(picture.crop((x - 1, 0, x, height)), (x, 0))
    for y in rows:
        picture.paste(picture.crop((0, y - 1, width, y)), (0, y))
    return picture


def _hairlines(grey: Array) -> list[int]:
    """The columns that are darker than those on both sides for most of their length."""
    darker = np.minimum(grey[:, :-4], grey[:, 4:]) - grey[:, 2:-2] > 20
    return [int(place) + 2 for place in np.flatnonzero(darker.mean(axis=0) > 0.7)]


def streaks(patches: Array, bubbles: Sequence[Bubble]) -> tuple[Array, Array]:
    """The pixels that lie under a streak, and the bubbles that some other line runs right through."""
    x, y = SCALE * centres(bubbles).T
    down, crossed_down = _upright_streaks(patches, x, y, _FEWEST_DOWN)
    across, crossed_across = _upright_streaks(patches.mT, -y, x, _FEWEST_ACROSS)
    return down[:, None, :] | across[:, :, None], crossed_down | crossed_across


def _upright_streaks(patches: Array, x: Array, y: Array, fewest: int) -> tuple[Array, Array]:
    """For each patch, the columns under a streak, and whether another line crosses it. `x` and `y` are in pixels."""
    ink = np.zeros(patches.shape[:2], patches.dtype)
    suspects = np.minimum(patches[:, 0].max(axis=1), patches[:, -1].max(axis=1)) > _PALEST_INK
    # A pixel of slack each way follows a leaning line.
    ink[suspects] = _widened(patches[suspects]).min(axis=1)
    lines = ink > np.maximum(_PALEST_INK, 0.3 * ink.max(axis=1, keepdims=True))
    lines[lines.sum(axis=1) - 2 > _WIDEST * SCALE] = False
    near_lines, under = _widened(lines), np.zeros(lines.shape, bool)
    for start in np.flatnonzero(lines.any(axis=1)):
        if under[start, ink[start].argmax()]:
            continue
        # Where a line from this bubble would cross every other, at each slope.
        peak = _COLUMNS[ink[start] == ink[start].max()].mean()
        columns = np.rint(x[start] + peak + _SLOPES * (y - y[start]) - x).astype(int)
        found = (abs(columns) <= HALF + 1) & near_lines[np.arange(len(x)), columns.clip(-HALF, HALF) + HALF]
        best = found.sum(axis=1).argmax()
        column, hit = columns[best], found[best]
        if len(set(y[hit])) < fewest:
            continue
        beyond_ends = np.maximum(y[hit].min() - y, y - y[hit].max())
        passed = (abs(column) < HALF - 2) & (beyond_ends <= 0)
        # A streak skips no bubble on its way, as a student's upright strokes would.
        if hit[passed].sum() >= 0.9 * passed.sum():
            grazed = (abs(column) >= HALF - 2) & (beyond_ends < 8 * HALF)
            under[hit] |= near_lines[hit]
            under |= (passed | grazed)[:, None] & (abs(_COLUMNS - column[:, None]) <= 2)
    return under, ((ink > _FIRM_INK) & ~under).any(axis=1)


def _widened(values: Array) -> Array:
    """Each pixel raised to the greater of its left and right neighbours."""
    wide = values.copy()
    np.maximum(wide[..., 1:], values[..., :-1], out=wide[..., 1:])
    np.maximum(wide[..., :-1], values[..., 1:], out=wide[..., :-1])
    return wide
