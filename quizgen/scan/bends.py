"""Which printed circle is which, when curl, a fold or a lost corner has moved them by as much as a row.

One circle looks like the next, so all are matched at once: each may move far, but only a little from its neighbour.
A grid that has slipped by a row leaves a row without circles, and so scores less than the right one.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from quizgen.exams.sheets import RADIUS, Area
from quizgen.scan.pixels import Array, spread, squares_at
from quizgen.scan.placement import Placement
from quizgen.scan.samples import PALEST, SCALE, circle, ink_round, pixels_of

_REACH = 48
"""How many pixels a circle may have moved."""
_STRAIN, _MOST_STEP = 0.12, 12
"""The moves of two neighbours may differ by this share of their distance, up to this many pixels."""
_STEP_COST = 0.02
"""What each pixel of that difference takes off the score."""
_ROUND = 15
"""Pixels that hold a circle and the paper round it."""
_ELSEWHERE = 14
"""Pixels: half way to the next circle."""


class CircleMatch(NamedTuple):
    """Where the circles are. All but `spare` have an entry for each bubble."""

    moves: Array
    """In points."""
    found: Array
    """Whether a circle is there."""
    leads: Array
    """By how many circles the match beats the best one that puts this bubble elsewhere."""
    spare: Array
    """Where there are circles that no bubble accounts for."""


def match(picture: Image.Image, placement: Placement, points: Array, printed: int) -> CircleMatch:
    """Finds the circle of each bubble at `points`. Those after the first `printed` may not be on this copy."""
    # Twice the reach, to show the circles that a slipped match leaves over.
    ink, area = ink_round(picture, placement, points, 2 * _REACH + _ROUND)
    rows, columns = pixels_of(points, area)
    likeness = _likeness(ink, rows[:printed], columns[:printed])
    scores = squares_at(likeness, rows, columns, _REACH)
    places, leads = _best_together(scores, points)
    down, across = (places - _REACH).T
    rows, columns = rows + down, columns + across
    found = likeness[rows, columns] > 0.5
    # A circle at the end of its reach may belong further off.
    leads[abs(places - _REACH).max(axis=1) >= _REACH - 1] = 0
    moves = np.column_stack([across, -down]) / SCALE
    return CircleMatch(moves, found, leads, _spare(likeness, rows, columns, area))


def _likeness(ink: Array, rows: Array, columns: Array) -> Array:
    """For each pixel, from 0 to about 1, how like the middle of a bubble it is: ink all round, and paper beyond."""
    ring = np.clip(
        np.quantile(np.quantile(squares_at(ink, rows, columns, _ROUND), 0.93, axis=(1, 2)), 0.4), PALEST, 0.5
    )
    # Nothing counts for more than a ring does, or black print would outweigh it.
    padded, (height, width) = np.pad((np.clip(ink / ring, 0, 1) * 255).astype(np.uint16), _ROUND), ink.shape

    def along(radius: float) -> Array:
        return np.asarray(sum(padded[y : y + height, x : x + width] for y, x in circle(radius).T + _ROUND), np.float32)

    contrast = along(RADIUS) - along(RADIUS + 2.2)
    usual = np.median(squares_at(contrast, rows, columns, _ROUND).max(axis=(1, 2)))
    contrast /= max(usual, 0.4 * 255 * circle(RADIUS).shape[1])
    # Every circle counts about the same and print counts nothing. The slope that is left finds the middle.
    return np.asarray(np.interp(contrast, [0.45, 0.7, 1.2], [0, 0.9, 1.1]), np.float32)


def _best_together(scores: Array, points: Array) -> tuple[Array, Array]:
    """Each bubble's place in its square of scores, and its lead. This is the Viterbi algorithm, on a tree."""
    links = _shortest_tree(points)
    totals, passed = scores.copy(), {}
    for child, parent, step in reversed(links):
        passed[child] = _loosened(totals[child], step)
        totals[parent] += passed[child]
    places = np.zeros((len(points), 2), int)
    places[0] = np.unravel_index(totals[0].argmax(), totals[0].shape)
    for child, parent, step in links:
        totals[child] += _loosened(totals[parent] - passed[child], step)
        near = _square(places[parent], step)
        best = np.unravel_index(totals[child][near].argmax(), totals[child][near].shape)
        places[child] = near[0].start + best[0], near[1].start + best[1]
    leads = totals.max(axis=(1, 2))
    for total, place in zip(totals, places, strict=True):
        total[_square(place, _ELSEWHERE)] = 0
    return places, leads - totals.max(axis=(1, 2))


def _shortest_tree(points: Array) -> list[tuple[int, int, int]]:
    """A minimum spanning tree, as (child, parent, pixels by which their moves may differ), parents first."""
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    gaps, parents, waiting = distances[0].copy(), np.zeros(len(points), int), np.arange(len(points)) > 0
    links = []
    while waiting.any():
        child = int(np.where(waiting, gaps, np.inf).argmin())
        links.append((child, int(parents[child]), min(1 + int(gaps[child] * SCALE * _STRAIN), _MOST_STEP)))
        waiting[child] = False
        parents[distances[child] < gaps] = child
        gaps = np.minimum(gaps, distances[child])
    return links


def _loosened(scores: Array, steps: int) -> Array:
    """For each place, the best score within `steps` pixels of it, less the cost of those steps."""
    result = scores.copy()
    for lines in (result, result.T):
        for _ in range(steps):
            stepped = lines - _STEP_COST
            np.maximum(lines[1:], stepped[:-1], out=lines[1:])
            np.maximum(lines[:-1], stepped[1:], out=lines[:-1])
    return result


def _square(centre: Array, radius: int) -> tuple[slice, ...]:
    return tuple(slice(max(each - radius, 0), each + radius + 1) for each in centre)


def _spare(likeness: Array, rows: Array, columns: Array, area: Area) -> Array:
    """The places, in points, of the circles that are far from every matched one."""
    taken = np.zeros(likeness.shape, bool)
    taken[rows, columns] = True
    places = []
    left = (likeness > 0.9) & ~spread(taken, _ELSEWHERE)
    while left.any():
        row, column = np.unravel_index(left.argmax(), left.shape)
        places.append((area.x + column / SCALE, area.top - row / SCALE))
        left[_square(np.array([row, column]), _ELSEWHERE)] = False
    return np.array(places).reshape(-1, 2)
