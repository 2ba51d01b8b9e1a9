"""Which of the squares in a picture could be a sheet's corners, and where the sheet would then lie."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from quizgen.exams.sheets import Area, SheetPlan
from quizgen.scan.landmarks import FoundCode, Square
from quizgen.scan.placement import Placement, Position

_MOST_SQUARES = 9
_CODE_SLACK = 22.0
"""Points between where the code is and where the corners put it."""
_PILE_OVERHANG = 120.0
"""Points by which the sheets below may stick out of a pile."""

Pairs = Sequence[tuple[Area, Square]]
"""Corners of the plan, each with the square in the picture that is taken for it."""


class Guess(NamedTuple):
    """A way in which the sheet may lie. Only the printed circles can confirm it."""

    placement: Placement
    corners: int
    """How many it rests on."""


def guesses(squares: Sequence[Square], code: FoundCode | None, plan: SheetPlan) -> Iterator[Guess]:
    """The distinct guesses, those with the most corners first. With fewer than three, the code is needed."""
    earlier: list[list[Position]] = []
    for count in (4, 3, 2, 1, 0) if code else (4, 3):
        for placement in _placements(squares, count, code, plan):
            pixels = [placement.pixel(corner.centre) for corner in plan.corners]
            scale = placement.scale(plan.code.centre)
            if scale > 0 and all(max(map(math.dist, pixels, other)) > 4 * scale for other in earlier):
                earlier.append(pixels)
                yield Guess(placement, count)


def count_mirrored(squares: Sequence[Square], code: FoundCode, plan: SheetPlan) -> int:
    """How many corners fit a mirror image of the sheet."""
    for count in (4, 3):
        for pairs in _pairings(squares, count, plan, clockwise=False):
            if _agrees(_through(pairs, plan), pairs, code, plan):
                return count
    return 0


def look_like_corners(squares: Sequence[Square], plan: SheetPlan) -> bool:
    """Whether two of the squares are as far apart, for their size, as a sheet's corners."""
    width = math.dist(plan.corners[0].centre, plan.corners[1].centre) / plan.corners[0].width
    return any(
        one.side < 1.4 * other.side and 0.75 < math.dist(one.centre, other.centre) / one.side / width < 2.2
        for one, other in combinations(_outermost(squares), 2)
    )


def show_another_sheet(squares: Sequence[Square], placement: Placement, plan: SheetPlan) -> bool:
    """Whether the corners of a second sheet lie further outside this one than the rest of a pile would."""
    least = 0.6 * plan.corners[0].width * placement.scale(plan.code.centre)
    middle = np.array(plan.paper) / 2
    # Shadows on the desk are too small or pale to count.
    past_edge = {
        square: (abs(placement.point(square.centre) - middle) - middle).max()
        for square in squares
        if square.side > least and square.ink > 0.55
    }
    outside = [square for square in past_edge if past_edge[square] > 0]
    return look_like_corners(outside, plan) and max(past_edge.values()) > _PILE_OVERHANG


def _outermost(squares: Sequence[Square]) -> list[Square]:
    """The squares likeliest to be corners. Filled bubbles and parts of the code are smaller and further in."""
    centres = np.array([square.centre for square in squares] or [(0, 0)])
    middle = (centres.min(axis=0) + centres.max(axis=0)) / 2
    return sorted(squares, key=lambda square: -(square.side**2) * math.dist(square.centre, middle))[:_MOST_SQUARES]


def _placements(squares: Sequence[Square], count: int, code: FoundCode | None, plan: SheetPlan) -> list[Placement]:
    """The placements that rest on `count` squares. Those that put the code nearest to where it is come first."""
    fitting = []
    for pairs in _pairings_by_code(squares, count, code, plan) if code else _pairings(squares, count, plan):
        ways = [_through(pairs, plan)] if count >= 3 else []
        if code and count < 4:
            ways += _with_code(pairs, code, plan)
        fitting.append([placement for placement in ways if _agrees(placement, pairs, code, plan)])
    fitting = [ways for ways in fitting if ways]
    if code:
        fitting.sort(key=lambda ways: math.dist(ways[0].pixel(plan.code.centre), code.centre))
    return [placement for ways in fitting for placement in ways]


def _pairings(squares: Sequence[Square], count: int, plan: SheetPlan, clockwise: bool = True) -> Iterator[Pairs]:
    """Each set of `count` squares with the corners, in every rotation that is in proportion."""
    for chosen in combinations(_outermost(squares), count):
        x, y = np.mean([square.centre for square in chosen], axis=0)
        ring = sorted(
            chosen, key=lambda square: math.atan2(square.centre[1] - y, square.centre[0] - x), reverse=not clockwise
        )
        for start in range(count):
            for corners in combinations(plan.corners, count):
                pairs = list(zip(corners, ring[start:] + ring[:start], strict=True))
                if _in_proportion(pairs):
                    yield pairs


def _pairings_by_code(squares: Sequence[Square], count: int, code: FoundCode, plan: SheetPlan) -> Iterator[Pairs]:
    """Each corner with a square that lies in about the right direction from the code, and about as far."""
    top_left, top_right, _, bottom_left = np.array(code.corners)
    back = np.linalg.pinv(np.column_stack([top_right - top_left, top_left - bottom_left]) / plan.code.width)
    seen = {square: complex(*back @ np.subtract(square.centre, code.centre)) for square in _outermost(squares)}
    choices = []
    for corner in plan.corners:
        due = complex(*np.subtract(corner.centre, plan.code.centre))
        near = [each for each, at in seen.items() if abs(cmath.phase(at / due)) < 0.3 and 0.5 < abs(at / due) < 2.5]
        choices.append([(corner, square) for square in near])
    for chosen in combinations(choices, count):
        yield from filter(_in_proportion, product(*chosen))


def _in_proportion(pairs: Pairs) -> bool:
    """Whether the squares are about as far apart, for their size, as their corners."""
    for (corner, square), (other_corner, other) in combinations(pairs, 2):
        due = math.dist(corner.centre, other_corner.centre) * (square.side + other.side) / 2 / corner.width
        if not 0.6 < math.dist(square.centre, other.centre) / due < 1.65:
            return False
    return True


def _through(pairs: Pairs, plan: SheetPlan) -> Placement:
    """The placement through three or four corners."""
    points, pixels = [corner.centre for corner, _ in pairs], [square.centre for _, square in pairs]
    return Placement(points, pixels) if len(pairs) == 4 else _seen_squarely(points, pixels, plan)


def _with_code(pairs: Pairs, code: FoundCode, plan: SheetPlan) -> list[Placement]:
    """Placements through the corners and the code. The code tells little of the far end, so the stiffest is first."""
    area = plan.code
    right = area.x + area.width
    points = [corner.centre for corner, _ in pairs]
    points += [(area.x, area.top), (right, area.top), (right, area.y), (area.x, area.y)]
    pixels = [*(square.centre for _, square in pairs), *code.corners]
    if len(pairs) == 3:
        return [Placement(points, pixels)]
    turn, shift = np.polyfit([complex(x, -y) for x, y in points], [complex(*pixel) for pixel in pixels], 1)
    turned = [turn * complex(x, -y) + shift for x, y in points]
    rigid = _seen_squarely(points, [(each.real, each.imag) for each in turned], plan)
    return [rigid, _seen_squarely(points, pixels, plan), Placement(points, pixels)]


def _seen_squarely(points: Sequence[Position], pixels: Sequence[Position], plan: SheetPlan) -> Placement:
    """The placement without perspective that best takes the points to the pixels."""
    terms = np.linalg.lstsq(np.column_stack([points, np.ones(len(points))]), np.array(pixels))[0]
    corners = [corner.centre for corner in plan.corners]
    return Placement(corners, (np.column_stack([corners, np.ones(4)]) @ terms).tolist())


def _agrees(placement: Placement, pairs: Pairs, code: FoundCode | None, plan: SheetPlan) -> bool:
    """Whether the placement agrees with the sizes of the squares and the place of the code."""
    centre = plan.code.centre
    if code and math.dist(placement.pixel(centre), code.centre) > _CODE_SLACK * abs(placement.scale(centre)):
        return False
    return all(
        0.72 < abs(placement.scale(corner.centre)) * corner.width / square.side < 1.35 for corner, square in pairs
    )
