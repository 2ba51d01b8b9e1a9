"""A small picture of each bubble, centred on its printed ring. Ink runs from 0 (the paper there) to 1 (black)."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from quizgen.exams.sheets import RADIUS, Area, Bubble
from quizgen.scan.locating import Placement
from quizgen.scan.pixels import Array, paper_under

SCALE = 1.5
"""Pixels to a point."""
HALF = 15
"""Pixels from the middle of a patch to its edge."""
_SEARCH = 7
"""How many pixels curled paper may have moved a bubble."""
_NEIGHBOURS = 8
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)


class Samples(Struct):
    patches: Array
    rings: Array
    """For each bubble, the share of its ring that is inked, by the printer or by a mark."""
    clarity: Array
    """For each bubble, how far the rings near it stand out from the paper on both sides of them."""

    @property
    def seen(self) -> Array:
        return (self.rings > min(0.7, 0.6 * float(np.median(self.rings)))) & (self.clarity > 0.025)

    @property
    def printed(self) -> bool:
        """Whether these bubbles are on the page at all."""
        return bool(np.median(self.rings) > 0.6 and np.median(self.clarity) > 0.06 and self.seen.mean() > 0.7)


def sample(picture: Image.Image, placement: Placement, bubbles: Sequence[Bubble]) -> Samples:
    points = np.array([(bubble.x, bubble.y) for bubble in bubbles])
    reach = HALF + _SEARCH
    margin = (reach + 3) / SCALE
    area = Area(*(points.min(axis=0) - margin), *(np.ptp(points, axis=0) + 2 * margin))
    ink = _ink(placement.cut(picture, area, SCALE))
    columns = ((points[:, 0] - area.x) * SCALE).astype(int)
    rows = ((area.top - points[:, 1]) * SCALE).astype(int)
    wide = sliding_window_view(ink, (2 * reach + 1,) * 2)[rows - reach, columns - reach]
    down, across, clarity = _shifts(wide, points)
    patches = sliding_window_view(wide, (2 * HALF + 1,) * 2, axis=(1, 2))[np.arange(len(points)), down, across]
    on_ring = np.max([patches[:, *(_circle(RADIUS + step) + HALF)] for step in (-0.6, 0, 0.6)], axis=0)
    return Samples(patches, (on_ring > 0.12).mean(axis=1), clarity)


def _ink(flat: Image.Image) -> Array:
    # Averaging first keeps the grain from raising the paper's level.
    paper = paper_under(np.asarray(flat.reduce(3)), 6).repeat(3, axis=0).repeat(3, axis=1)
    ink = 1 - np.asarray(flat, np.float32) / np.maximum(paper[: flat.height, : flat.width], 8)
    return np.asarray(ink - np.median(ink[::5, ::5]), np.float32)


def _circle(radius: float) -> Array:
    return np.asarray(np.rint(radius * SCALE * np.array([np.sin(_ANGLES), np.cos(_ANGLES)])), int)


def _shifts(wide: Array, points: Array) -> tuple[Array, Array, Array]:
    """Neighbours decide together, since a mark hides its own ring."""
    side = 2 * _SEARCH + 1
    stacked = np.ascontiguousarray(wide.transpose(1, 2, 0))

    def along(radius: float) -> Array:
        return np.asarray(sum(stacked[y : y + side, x : x + side] for y, x in _circle(radius).T + HALF) / len(_ANGLES))

    ridge = np.maximum(along(RADIUS) - np.maximum(along(RADIUS - 1.9), along(RADIUS + 1.9)), 0)
    places = points[:, 0] + 1j * points[:, 1]
    count = min(_NEIGHBOURS, len(points))
    nearest = np.argpartition(np.abs(places[:, None] - places), count - 1, axis=1)[:, :count]
    own = ridge.reshape(side * side, -1).T.copy()
    shared = own[nearest].mean(axis=1)
    down, across = np.divmod((shared + own / 2).argmax(axis=1), side)
    return down, across, shared.max(axis=1)
