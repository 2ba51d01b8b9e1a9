"""Which sheet a picture shows, and where each of its bubbles is."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple, replace
from PIL import Image

from quizgen.exams.sheets import Area, Bubble, SheetPlan
from quizgen.model.phrases import Message
from quizgen.scan import bends, corners
from quizgen.scan.corners import Guess
from quizgen.scan.landmarks import FoundCode, Square
from quizgen.scan.pixels import Array
from quizgen.scan.placement import BentPlacement, Placement
from quizgen.scan.samples import Samples, centres, ink_in, sample

_MOST_GUESSES, _MOST_BENT = 12, 5
_LEAD = 1.5
"""By how many circles a bubble's place must beat its next best."""
_MOST_SPARE = 20
"""Circles that no bubble accounts for."""
_FLAT = 4.5
"""Points by which a circle may be off on a sheet that counts as flat."""
_NOT_ALIGNED = Message(
    "The sheet cannot be lined up. Scan it again, flat, sharp and not too light, with all four corner squares showing."
)
WHICH_SHEET = Message(
    "The code cannot be read, and the circles do not tell which sheet this is. Enter its answers by hand."
)


class Aligned(NamedTuple):
    """A sheet found in a picture, with a sample of each of its bubbles."""

    placement: Placement
    sheet: int
    bubbles: list[Bubble]
    """With the id grid, if it is printed."""
    samples: Samples


def align(picture: Image.Image, squares: list[Square], found: FoundCode | None, plan: SheetPlan) -> Aligned | Message:
    """Lines a sheet's plan up with the picture, or says why that cannot be done."""
    if not found:
        return _without_code(picture, squares, plan)
    sheet, tried = found.code.sheet, []
    if sheet >= plan.sheets:
        return _NOT_ALIGNED
    for guess in islice(corners.guesses(squares, found, plan), _MOST_GUESSES):
        if guess.corners >= 3 and (aligned := _as_flat(picture, guess.placement, sheet, plan)):
            return aligned
        tried.append(guess)
    for guess in tried[:_MOST_BENT]:
        if aligned := _as_bent(picture, guess, sheet, plan):
            return aligned
    if corners.count_mirrored(squares, found, plan) > (tried[0].corners if tried else 0):
        return Message("The picture is a mirror image. Flip it, or scan the sheet again.")
    return _NOT_ALIGNED


def _without_code(picture: Image.Image, squares: list[Square], plan: SheetPlan) -> Aligned | Message:
    """Aligns a sheet whose code is lost.

    Upside down or mirrored, a sheet is much like a bent one. So it must lie flat, and fit in one way only.
    """
    fits: list[Aligned] = []
    for guess in islice(corners.guesses(squares, None, plan), _MOST_GUESSES):
        for sheet in range(plan.sheets):
            printed = sample(picture, guess.placement, _bubbles(plan, sheet)).printed
            if not printed or _is_head_down(picture, guess.placement, sheet, plan):
                continue
            if aligned := _as_bent(picture, guess, sheet, plan, must_be_flat=True):
                fits.append(aligned)
    if not fits:
        return _NOT_ALIGNED
    best = max(fits, key=lambda each: each.samples.seen.sum())
    code_at = best.placement.pixel(plan.code.centre)
    slack = 0.1 * math.dist(code_at, best.placement.pixel(plan.corners[3].centre))
    for other in fits:
        differs = other.sheet != best.sheet or math.dist(code_at, other.placement.pixel(plan.code.centre)) > slack
        if differs and other.samples.seen.sum() > 0.95 * best.samples.seen.sum():
            return WHICH_SHEET
    return best


def _is_head_down(picture: Image.Image, placement: Placement, sheet: int, plan: SheetPlan) -> bool:
    """Whether the title is at the foot. Some grids of circles are the same from either end."""
    margin = plan.panel.x
    foot = Area(margin, margin + 6, plan.code.x - margin, (plan.paper[1] - margin - plan.panel.top) / 2)
    if any(field.sheet == sheet and field.area.y < foot.top for field in plan.fields):
        return False
    head = replace(foot, y=plan.paper[1] - foot.top)
    at_head, at_foot = ((ink_in(picture, placement, area) > 0.3).sum() for area in (head, foot))
    return bool(at_head <= at_foot)


def _bubbles(plan: SheetPlan, sheet: int) -> list[Bubble]:
    return [bubble for bubble in (*plan.bubbles, *plan.digits) if bubble.sheet == sheet]


def _id_grid(plan: SheetPlan, sheet: int) -> list[Bubble]:
    """The id's bubbles on this sheet. A copy that names its student leaves them out."""
    return [] if sheet else list(plan.id_grid)


def _joined(one: Samples, other: Samples) -> Samples:
    return Samples(*map(np.concatenate, zip(astuple(one), astuple(other), strict=True)))


def _as_flat(picture: Image.Image, placement: Placement, sheet: int, plan: SheetPlan) -> Aligned | None:
    """The quick alignment, which needs every circle in its place. A grid that has slipped by a row fails it."""
    bubbles, grid = _bubbles(plan, sheet), _id_grid(plan, sheet)
    samples = sample(picture, placement, bubbles)
    if not samples.whole:
        return None
    if grid:
        more = sample(picture, placement, grid)
        if more.whole:
            return Aligned(placement, sheet, bubbles + grid, _joined(samples, more))
        if not more.bare:
            return None
    return Aligned(placement, sheet, bubbles, samples)


def _as_bent(
    picture: Image.Image, guess: Guess, sheet: int, plan: SheetPlan, must_be_flat: bool = False
) -> Aligned | None:
    """The slow alignment, which finds each circle wherever the paper has moved it."""
    bubbles, grid = _bubbles(plan, sheet), _id_grid(plan, sheet)
    points, count = centres(bubbles + grid), len(bubbles)
    moves, found, leads, spare = bends.match(picture, guess.placement, points, count)
    if not grid or found[count:].mean() < 0.15:
        grid, points, moves, found, leads = [], points[:count], moves[:count], found[:count], leads[:count]
    if found[:count].mean() < 0.5 or _has_slipped(found, spare, plan, sheet):
        return None
    sure = leads >= min(_LEAD, 0.1 * len(points))
    if not (found & sure).any():
        return None
    flat = guess.corners >= 3 and abs(moves[found & sure]).max() <= _FLAT
    if must_be_flat and not flat:
        return None
    placement = BentPlacement(guess.placement, points[found & sure], moves[found & sure])
    samples = sample(picture, placement, bubbles)
    if not samples.printed:
        return None
    if grid:
        samples = _joined(samples, sample(picture, placement, grid))
    sure &= abs(placement.moves(points) - moves).max(axis=1) <= 2 * _FLAT
    samples = replace(samples, clarity=np.where(sure, samples.clarity, 0))
    # Unless the corners vouch for the rest, missing circles may mean that it has slipped by a whole block.
    enough = samples.seen[:count].mean() > 0.7 if flat else samples.seen.mean() > 0.95
    return Aligned(placement, sheet, bubbles + grid, samples) if enough else None


def _has_slipped(found: Array, spare: Array, plan: SheetPlan, sheet: int) -> bool:
    """Whether the match is off by a row: circles are both missing and left over, or many are left over."""
    x, y = spare.T
    # The directions show three circles.
    in_panel = (y > plan.panel.y) & (x < plan.panel.x + plan.panel.width) & (sheet == 0)
    extra = (~in_panel).sum() + max(in_panel.sum() - 3, 0)
    return bool(extra > _MOST_SPARE or min(extra, (~found).sum()) >= min(3, len(found) / 8))
