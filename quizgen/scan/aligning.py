"""Which sheet a picture shows, and where each of its bubbles is."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image

from quizgen.exams.sheets import Bubble, SheetCode, SheetPlan
from quizgen.scan import locating
from quizgen.scan.locating import FoundCode, Placement, Square
from quizgen.scan.sampling import Samples, sample

_MOST_PLACEMENTS = 16
_NOT_ALIGNED = "The sheet cannot be lined up. Scan it again, flat and sharp, with all four corner squares showing."


class Aligned(NamedTuple):
    placement: Placement
    sheet: int
    bubbles: list[Bubble]
    """With the id grid, if it is printed."""
    samples: Samples


def _bubbles(plan: SheetPlan, sheet: int) -> list[Bubble]:
    return [bubble for bubble in (*plan.bubbles, *plan.digits) if bubble.sheet == sheet]


def align(
    picture: Image.Image, squares: list[Square], found: FoundCode | None, code: SheetCode | None, plan: SheetPlan
) -> Aligned | str:
    """Or else why it cannot be done."""
    sheets = [sheet for sheet in range(plan.sheets) if not code or code.sheet == sheet]
    for placement in islice(locating.placements(squares, found, plan), _MOST_PLACEMENTS):
        if placement.scale(plan.code.centre) < 0:
            return "The picture is a mirror image. Flip it, or scan the sheet again."
        tried = [
            Aligned(placement, sheet, _bubbles(plan, sheet), sample(picture, placement, _bubbles(plan, sheet)))
            for sheet in sheets
        ]
        fitting = sorted((each for each in tried if each.samples.printed), key=lambda each: -each.samples.seen.sum())
        if len(fitting) > 1 and fitting[1].samples.seen.sum() > 0.95 * fitting[0].samples.seen.sum():
            return "The code cannot be read, and several sheets of this exam look alike. Enter its answers by hand."
        if fitting:
            return _with_id_grid(picture, fitting[0], plan)
    return _NOT_ALIGNED


def _with_id_grid(picture: Image.Image, aligned: Aligned, plan: SheetPlan) -> Aligned:
    grid = sample(picture, aligned.placement, plan.id_grid) if plan.id_grid and not aligned.sheet else None
    if not grid or np.median(grid.rings) <= 0.5 * np.median(aligned.samples.rings):
        return aligned
    both = Samples(
        *(np.concatenate([getattr(aligned.samples, name), getattr(grid, name)]) for name in Samples.__struct_fields__)
    )
    return aligned._replace(bubbles=[*aligned.bubbles, *plan.id_grid], samples=both)
