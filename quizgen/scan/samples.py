"""A small picture of each bubble, centred on its printed ring. Ink runs from 0 (the paper there) to 1 (black)."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from quizgen.exams.sheets import RADIUS, Area, Bubble
from quizgen.scan.pixels import Array, paper_under, squares_at
from quizgen.scan.placement import Placement

SCALE = 1.5
"""Pixels to a point."""
HALF = 15
"""Pixels from the middle of a patch to its edge."""
_SEARCH = 7
"""How many pixels curled paper may have moved a bubble."""
_NEIGHBOURS = 8
PALEST, _FULL_RING = 0.07, 0.24
"""The ink of a ring that is just usable, and of one that is not washed out."""
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)


class Samples(Struct):
    """The patch of ink round each bubble, and how well its ring was found."""

    patches: Array
    rings: Array
    """For each bubble, the share of its ring that is inked, by the printer or by a mark."""
    clarity: Array
    """For each bubble, how far the rings near it stand out from the paper on both sides of them."""
    moves: Array
    """For each bubble, how many pixels it lies from where it was expected."""

    @property
    def seen(self) -> Array:
        return (self.rings > min(0.7, 0.6 * float(np.median(self.rings)))) & (self.clarity > 0.025)

    @property
    def printed(self) -> bool:
        """Whether these bubbles are on the page at all."""
        return bool(np.median(self.rings) > 0.6 and np.median(self.clarity) > 0.06 and self.seen.mean() > 0.7)

    @property
    def whole(self) -> bool:
        """Whether every ring is in its place. Print and the edge of a neighbour do not ink so much of one."""
        return bool(self.printed and self.seen.all() and self.rings.min() > 0.7 and self.moves.max() <= 4)

    @property
    def bare(self) -> bool:
        """Whether there is more clean paper than a grid leaves, however far it has moved."""
        return bool((self.patches.std(axis=(1, 2)) < 0.02).mean() > 0.4 and np.median(self.rings) < 0.3)


def sample(picture: Image.Image, placement: Placement, bubbles: Sequence[Bubble]) -> Samples:
    """Cuts out each bubble, a few pixels from where the placement puts it if its ring is there."""
    points = centres(bubbles)
    ink, area = ink_round(picture, placement, points, HALF + _SEARCH)
    wide = squares_at(ink, *pixels_of(points, area), HALF + _SEARCH)
    down, across, clarity = _shifts(wide, points)
    patches = sliding_window_view(wide, (2 * HALF + 1,) * 2, axis=(1, 2))[np.arange(len(points)), down, across]
    on_ring = np.max([patches[:, *(circle(RADIUS + step) + HALF)] for step in (-0.6, 0, 0.6)], axis=0)
    # A scanner that whitens the paper leaves the rings pale.
    usual = np.clip(np.median(on_ring), PALEST, _FULL_RING)
    moves = np.maximum(abs(down - _SEARCH), abs(across - _SEARCH))
    return Samples(patches, (on_ring > usual / 2).mean(axis=1), clarity * _FULL_RING / usual, moves)


def centres(bubbles: Sequence[Bubble]) -> Array:
    return np.array([(bubble.x, bubble.y) for bubble in bubbles])


def ink_round(picture: Image.Image, placement: Placement, points: Array, reach: int) -> tuple[Array, Area]:
    """The ink within `reach` pixels of the points, and the area that it covers."""
    margin = (reach + 3) / SCALE
    area = Area(*(points.min(axis=0) - margin), *(np.ptp(points, axis=0) + 2 * margin))
    return ink_in(picture, placement, area), area


def pixels_of(points: Array, area: Area) -> tuple[Array, Array]:
    """The rows and columns of the points in the ink of that area."""
    return ((area.top - points[:, 1]) * SCALE).astype(int), ((points[:, 0] - area.x) * SCALE).astype(int)


def ink_in(picture: Image.Image, placement: Placement, area: Area) -> Array:
    """The ink of an area of the sheet, upright and at `SCALE`."""
    flat = placement.cut(picture, area, SCALE)
    # Averaging first keeps the grain from raising the paper's level.
    paper = paper_under(np.asarray(flat.reduce(3)), 6).repeat(3, axis=0).repeat(3, axis=1)
    ink = 1 - np.asarray(flat, np.float32) / np.maximum(paper[: flat.height, : flat.width], 8)
    return np.asarray(ink - np.median(ink[::5, ::5]), np.float32)


def circle(radius: float) -> Array:
    """The rows and columns, from its centre, of pixels along a circle whose radius is in points."""
    return np.asarray(np.rint(radius * SCALE * np.array([np.sin(_ANGLES), np.cos(_ANGLES)])), int)


def _shifts(wide: Array, points: Array) -> tuple[Array, Array, Array]:
    """The row and column at which each patch starts, and its ring's clarity.

    Neighbours decide together, since a mark hides its own ring.
    """
    side = 2 * _SEARCH + 1
    stacked = np.ascontiguousarray(wide.transpose(1, 2, 0))

    def along(radius: float) -> Array:
        return np.asarray(sum(stacked[y : y + side, x : x + side] for y, x in circle(radius).T + HALF) / len(_ANGLES))

    ridge = np.maximum(along(RADIUS) - np.maximum(along(RADIUS - 1.9), along(RADIUS + 1.9)), 0)
    places = points[:, 0] + 1j * points[:, 1]
    count = min(_NEIGHBOURS, len(points))
    nearest = np.argpartition(np.abs(places[:, None] - places), count - 1, axis=1)[:, :count]
    own = ridge.reshape(side * side, -1).T.copy()
    shared = own[nearest].mean(axis=1)
    down, across = np.divmod((shared + own / 2).argmax(axis=1), side)
    return down, across, shared.max(axis=1)
