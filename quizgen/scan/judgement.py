"""What each bubble's ink amounts to, judged by itself and against the student's other marks."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from quizgen.exams.sheets import PITCH, Bubble, Digit
from quizgen.scan.ink import DISTANCE, FAINT_TONE, LINE_INK, OUTSIDE, Ink, X, Y, measure
from quizgen.scan.pixels import Array
from quizgen.scan.samples import SCALE
from quizgen.scan.spurs import touched_by_spurs

MarkKind = Literal["empty", "trace", "faint", "stray", "fill", "stroke", "struck", "hidden"]
"""A trace is what a good erasure or a speck leaves. A stroke is a tick or a cross. Struck is filled and crossed out."""

_TRACE_TONE, _PALEST_HABIT, _FILL_TONE, _SURE_TONE = 0.055, 0.17, 0.25, 0.52
_PENCIL_TO_PEN = 0.52
"""A fill that is any paler, beside the student's others, may be a poor erasure."""
_ODD_TONE, _ODD_WITHOUT_GREYS = 0.68, 0.85
"""The same beside the student's paler fills. Black and white makes all fills alike, so a smaller step tells."""
_SPECK_AREA, _HAIRLINE_AREA, _BESIDE_AREA, _STROKE_AREA, _STRAY_AREA = 1.5, 2.5, 4.0, 5.0, 16.0
_FIRM_INK = 0.3
_SOLID, _ROUGH, _ROUGH_TONE = 0.75, 0.6, 0.4
"""The share of a bubble that a fill covers. A dark one may be rougher."""
_SPILL, _NEAT_SPILL = 11.5, 9
"""How far from its bubble's centre a mark may reach, in points; and a fill that keeps to its ring on that side."""
_FEWEST_FOR_A_HABIT = 3
_ARMS = [(DISTANCE > 8.7) & (x * X > 4) & (y * Y > 4) for x in (-1, 1) for y in (-1, 1)]
_SIDES = (DISTANCE > 8.7) & (np.minimum(abs(X), abs(Y)) < 2.5)
_RIM = OUTSIDE & (DISTANCE < 8.6)
_NEAR = DISTANCE <= 7.5


Visibility = Literal["clear", "no greys", "barely show"]
"""Whether every mark can be expected to show. A scan may drop what is pale, and a student may write too lightly."""


class Judgement(Struct):
    """The kind of mark in each bubble, and whether others may have been lost."""

    kinds: list[MarkKind]
    visibility: Visibility


class _Lines(NamedTuple):
    """The form of the lines drawn in a bubble. Lengths are in points."""

    darkness: float
    narrow: float
    long: float
    """Their standard deviation along the shortest axis and the longest."""
    off_centre: float

    @property
    def is_stroke(self) -> bool:
        """Firm, long and bent: not a dot, or a line passing through."""
        return self.darkness > _FIRM_INK and self.long > 2.2 and self.narrow > 1.0 and self.off_centre < 3.5


def judge(patches: Array, seen: Array, bubbles: Sequence[Bubble], no_greys: bool) -> Judgement:
    """Judges all the bubbles of a sheet. `seen` says which of them were found in the picture."""
    ink = measure(patches, seen, bubbles, no_greys)
    if ink is None:
        return Judgement(["hidden"] * len(patches), "barely show")
    tones, points = ink.tones, np.array([(bubble.x, bubble.y) for bubble in bubbles])
    solid = (tones > _FILL_TONE) & (ink.covered > _SOLID)
    usual = float(np.median(tones[solid])) if solid.any() else 0.0
    filled = _filled(ink, usual)
    palest_usual = _palest_usual(tones[filled], ink.greys_lost)
    marked = (ink.inner >= _STROKE_AREA) | solid
    shapes = _shapes(ink.excess, np.flatnonzero(seen & (ink.inner >= _HAIRLINE_AREA)))
    groups = _groups(bubbles)
    habitual = _habitual(ink, shapes, groups)
    # Dust and show-through are on every bubble, and a slight mark must stand out from them.
    speck = _SPECK_AREA + _noise(ink.inner[~marked])
    hairline = _HAIRLINE_AREA + _noise(ink.hairlines[~marked])
    dust = _BESIDE_AREA + _noise(ink.outer[~marked])

    sticking_out = np.sum([(ink.excess[:, arm] > LINE_INK).any(axis=1) for arm in _ARMS], axis=0) >= 3
    slight = (tones >= _TRACE_TONE) | (ink.inner >= speck) | (ink.hairlines >= hairline) | ink.tinted
    slight |= touched_by_spurs(ink.excess, filled, points)

    def own_lines(index: int) -> Array:
        """The lines outside a bubble's ring, less what spills over from a neighbour's mark."""
        own = (ink.excess[index] > LINE_INK) & OUTSIDE
        gaps = np.hypot(*(points - points[index]).T)
        for other in np.flatnonzero(marked & (gaps > 0) & (gaps < 30)):
            x, y = points[other] - points[index]
            facing = _RIM & (y * Y - x * X > 0.8 * gaps[other] * DISTANCE)
            # Digits stand too close together for this to tell.
            neat = gaps[other] > PITCH + 1 and filled[other] and (ink.excess[other][facing] > LINE_INK).mean() < 0.4
            own &= np.hypot(X - x, Y + y) > (_NEAT_SPILL if neat else _SPILL)
        return np.asarray(own)

    def kind(index: int) -> MarkKind:
        tone = tones[index]
        if not seen[index]:
            return "hidden"
        if filled[index] and tone < palest_usual:
            return "faint"
        if filled[index]:
            return "struck" if sticking_out[index] and _is_struck(own_lines(index)) else "fill"
        if ink.streaked[index] and ink.inner[index] >= _STROKE_AREA:
            return "faint"
        if index in habitual:
            return "fill" if filled.any() or ink.covered[index] > _SOLID else "stroke"
        if ink.inner[index] >= _STROKE_AREA:
            # A smudge is no tick, nor are the specks that it breaks into where greys are lost.
            broad = ink.covered[index] > (_ROUGH if usual else _SOLID)
            smudge = broad or (ink.greys_lost and usual) or shapes[index].darkness < 0.6 * usual
            return "stroke" if shapes[index].is_stroke and not smudge else "faint"
        if tone >= FAINT_TONE or tone >= max(_TRACE_TONE, 0.3 * usual):
            return "faint"
        beside = own_lines(index).sum() / SCALE**2 if ink.outer[index] >= dust else 0
        if beside >= _STRAY_AREA:
            return "stray"
        return "trace" if slight[index] or beside >= dust else "empty"

    kinds = [kind(index) for index in range(len(patches))]
    patchy = not marked.any() or "faint" in kinds or bool(np.quantile(ink.covered[marked], 0.1) < 0.55)
    if (ink.greys_lost and (patchy or ink.noisy)) or _mostly_unclear(kinds, groups):
        return Judgement(kinds, "barely show")
    return Judgement(kinds, "no greys" if ink.greys_lost else "clear")


def _noise(areas: Array) -> float:
    """The area of ink that an unmarked bubble may have by chance."""
    return 2 * float(np.quantile(areas, 0.8)) if len(areas) else 0


def _filled(ink: Ink, usual: float) -> Array:
    """Which bubbles are filled in. `usual` is the tone of the student's fills, or 0 if there are none."""
    least = np.clip(_PENCIL_TO_PEN * usual, _FILL_TONE, _SURE_TONE)
    filled = (ink.tones >= least) & (ink.covered > np.where(ink.tones > _ROUGH_TONE, _ROUGH, _SOLID))
    if ink.greys_lost and usual:
        # Without greys, pencil comes out as specks.
        filled |= ink.tones >= max(_FILL_TONE, 0.4 * usual)
    return np.asarray(filled & (~ink.streaked | (ink.covered > 0.9)))


def _palest_usual(fills: Array, greys_lost: bool) -> float:
    """The tone below which a fill is unlike even the student's paler ones, and so may be a poor erasure."""
    if len(fills) <= _FEWEST_FOR_A_HABIT:
        return 0
    paler = np.sort(fills)[max(1, len(fills) // 5)]
    return float(paler) * (_ODD_WITHOUT_GREYS if greys_lost else _ODD_TONE)


def _groups(bubbles: Sequence[Bubble]) -> list[list[int]]:
    """The bubbles of each row of options, and of each column of digits."""
    groups: dict[tuple[int, int | None], list[int]] = {}
    for index, bubble in enumerate(bubbles):
        groups.setdefault((bubble.question, bubble.power if isinstance(bubble, Digit) else None), []).append(index)
    return list(groups.values())


def _shapes(excess: Array, indices: Array) -> dict[int, _Lines]:
    near = excess[indices][:, _NEAR]
    lines, places = near > LINE_INK, (X + 1j * Y)[_NEAR]
    pixels = lines.sum(axis=1)
    centre, squared, distance = ((lines * each).sum(axis=1) / pixels for each in (places, places**2, abs(places) ** 2))
    # The sum of the variances along the two principal axes, and their difference.
    both, stretch = distance - abs(centre) ** 2, abs(squared - centre**2)
    darkness = np.sort(near, axis=1)[np.arange(len(near)), -1 - pixels // 5]
    columns = darkness, np.sqrt(abs(both - stretch) / 2), np.sqrt((both + stretch) / 2), abs(centre)
    return dict(zip(indices.tolist(), map(_Lines._make, np.column_stack(columns).tolist()), strict=True))


def _habitual(ink: Ink, shapes: dict[int, _Lines], groups: list[list[int]]) -> set[int]:
    """Marks that are like most of the student's answers. So slashes or light pencil count, if used throughout."""
    possible = {
        index
        for index, shape in shapes.items()
        if (ink.tones[index] >= _PALEST_HABIT or (shape.darkness > _FIRM_INK and ink.covered[index] < _SOLID))
        and shape.long > 1.3
        and shape.off_centre < 4.2
        and not ink.streaked[index]
    }
    inked_groups = [[index for index in group if index in shapes] for group in groups]
    answers = [max(inked, key=lambda index: ink.tones[index]) for inked in inked_groups if inked]
    if len(answers) < _FEWEST_FOR_A_HABIT:
        return set()
    tone, darkness, area = np.quantile(
        [(ink.tones[index], shapes[index].darkness, ink.inner[index]) for index in answers], 0.65, axis=0
    )
    alike = {
        index
        for index in possible
        if shapes[index].darkness > 0.7 * darkness
        and ink.tones[index] > (0.65 if tone > _PALEST_HABIT else 0.4) * tone
        and 0.3 * area < ink.inner[index] < 2.5 * area
    }
    return alike if len(alike.intersection(answers)) >= max(_FEWEST_FOR_A_HABIT, 0.7 * len(answers)) else set()


def _is_struck(outside: Array) -> bool:
    """Whether the arms of a cross stick out. Short ones count only with clean paper between them."""
    arms = [outside & arm for arm in _ARMS]
    if sum(arm[DISTANCE > 10.5].sum() >= 3 for arm in arms) >= 3:
        return True
    return all(arm.sum() >= 2 for arm in arms) and not outside[_SIDES].any()


def _mostly_unclear(kinds: list[MarkKind], groups: list[list[int]]) -> bool:
    """Whether most of the rows and columns that have any ink lack a firm mark."""
    found = [{kinds[index] for index in group} - {"empty"} for group in groups]
    unclear = sum(bool(own) and own.isdisjoint(("fill", "stroke", "struck")) for own in found)
    return unclear >= 2 and 2 * unclear > sum(map(bool, found))
