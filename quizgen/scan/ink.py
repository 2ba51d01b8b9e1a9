"""What is in each bubble, judged against the empty bubbles and the other marks of the same sheet."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from quizgen.exams.sheets import Bubble
from quizgen.scan.pixels import Array, spread
from quizgen.scan.sampling import HALF, SCALE

Kind = Literal["empty", "trace", "faint", "stray", "fill", "stroke", "struck", "hidden"]
"""A trace is what a good erasure or a speck leaves. A stroke is a tick or a cross. Struck is filled and crossed out."""

_Y, _X = np.mgrid[-HALF : HALF + 1, -HALF : HALF + 1] / SCALE
_DISTANCE = np.hypot(_X, _Y)
_INSIDE, _WITHIN_RING, _OUTSIDE = _DISTANCE <= 5.4, _DISTANCE <= 6.4, _DISTANCE >= 7.6
_LETTER = (abs(_X) < 3) & (abs(_Y) < 3.6)
_BARE = (_DISTANCE < 5) & ~_LETTER
_AROUND = (_DISTANCE > 8.5) & (_DISTANCE < 9.5)
_FAR_CORNERS = [(_DISTANCE > 10.5) & (x * _X > 4) & (y * _Y > 4) for x in (-1, 1) for y in (-1, 1)]

# Tones are mean ink above that of an empty bubble. Areas are in square points.
_TRACE_TONE, _FAINT_TONE, _FILL_TONE, _SURE_TONE = 0.055, 0.14, 0.25, 0.4
_SPECK_AREA, _BESIDE_AREA, _STROKE_AREA, _STRAY_AREA = 1.5, 4.0, 5.0, 16.0
_HAIRLINE_INK, _HAIRLINE_AREA = 0.06, 2.5
_SPILL = 11.5
"""How far from its bubble's centre a mark may reach, in points."""
_LINE_INK, _FIRM_INK = 0.16, 0.3
_TINT, _DOT, _MOST_CHANCE = 0.021, 0.12, 0.04


class Judgement(Struct):
    kinds: list[Kind]
    may_hide_marks: bool
    """The scan has lost its pale greys, and a light mark of this student's might have gone with them."""


def judge(patches: Array, seen: Array, bubbles: Sequence[Bubble]) -> Judgement:
    points = np.array([(bubble.x, bubble.y) for bubble in bubbles])
    means = patches[:, _INSIDE].mean(axis=1)
    least = np.quantile(means[seen], 0.15)
    empty = seen & (means < min(least, 0.25) + 0.06)
    # When nearly every bubble is marked, there is no empty one to judge by.
    if not empty.any() or np.quantile(np.median(patches[empty][:, _BARE], axis=0), 0.9) > _LINE_INK:
        return Judgement(["hidden"] * len(patches), True)
    tones = means - np.median(means[empty])
    # A faint mark may wipe out the letter, and so add no ink on the whole.
    margins = patches[:, _INSIDE & ~_LETTER].mean(axis=1)
    tones = np.maximum(tones, np.minimum(margins - np.median(margins[empty]), _FAINT_TONE))
    clean = patches[empty]
    excess = patches - _printed(clean)
    lines = excess > _LINE_INK
    inner, outer = (lines[:, zone].sum(axis=1) / SCALE**2 for zone in (_WITHIN_RING, _OUTSIDE))
    hairlines = (excess[:, _INSIDE] > _HAIRLINE_INK).sum(axis=1) / SCALE**2
    covered = (patches[:, _INSIDE] > 0.15).mean(axis=1)
    solid = (tones > _FILL_TONE) & (covered > 0.75)
    usual = float(np.median(tones[solid])) if solid.any() else 0.0
    fill_tone = np.clip(0.55 * usual, _FILL_TONE, _SURE_TONE)
    greys_lost = bool(np.median(np.quantile(clean[:, _LETTER], 0.85, axis=1)) < 0.04)

    labels, paper = np.array([bubble.label for bubble in bubbles]), np.median(patches[:, _AROUND], axis=1)
    boldness, chance = _boldness(patches[:, _DISTANCE <= 8].mean(axis=1) - paper, empty, labels)
    dotted, dot_chance = _boldness(patches[:, _DISTANCE <= 2.5].mean(axis=1) - paper, empty, labels)
    # Print that is too thin has been rubbed or painted out, unless the light is uneven.
    tinted = (abs(boldness) if greys_lost else boldness) > max(_TINT, chance)
    tinted |= dotted > max(_DOT, dot_chance)

    marked = (inner >= _STROKE_AREA) | solid

    def own_lines(index: int) -> Array:
        """Those outside the ring, less what spills over from a neighbour's mark."""
        own = lines[index] & _OUTSIDE
        for x, y in points[marked] - points[index]:
            if 0 < x * x + y * y < 30**2:
                own &= np.hypot(_X - x, _Y + y) > _SPILL
        return np.asarray(own)

    def kind(index: int) -> Kind:
        tone = tones[index]
        if not seen[index]:
            return "hidden"
        # Without greys, pencil comes out as specks.
        if (tone >= fill_tone and covered[index] > 0.75) or (greys_lost and tone >= _FILL_TONE and usual):
            own = own_lines(index)
            return "struck" if sum(own[zone].sum() >= 3 for zone in _FAR_CORNERS) >= 3 else "fill"
        if inner[index] >= _STROKE_AREA:
            # Where greys are lost, an erasure breaks up into specks that could pass for a tick.
            return "stroke" if _is_stroke(excess[index]) and not (greys_lost and usual) else "faint"
        if tone >= _FAINT_TONE or tone >= max(_TRACE_TONE, 0.3 * usual):
            return "faint"
        beside = own_lines(index).sum() / SCALE**2 if outer[index] >= _BESIDE_AREA else 0
        if beside >= _STRAY_AREA:
            return "stray"
        slight = tone >= _TRACE_TONE or inner[index] >= _SPECK_AREA or hairlines[index] >= _HAIRLINE_AREA
        return "trace" if slight or tinted[index] or beside >= _BESIDE_AREA else "empty"

    kinds = [kind(index) for index in range(len(patches))]
    patchy = not marked.any() or "faint" in kinds or bool(np.quantile(covered[marked], 0.1) < 0.55)
    return Judgement(kinds, greys_lost and (patchy or chance > _MOST_CHANCE))


def _boldness(ink: Array, empty: Array, labels: Array) -> tuple[Array, float]:
    """How much more ink each bubble has than the empty ones with its letter, and how much of that can be chance.

    A mark too pale for a black-and-white scan still darkens the print beneath it, so its letter and ring come out bold.
    """
    boldness = ink - np.median(ink[empty])
    for label in set(labels):
        alike = boldness[empty & (labels == label)]
        boldness[labels == label] -= np.median(alike) if len(alike) > 2 else 0
    # Six standard deviations, from a median that the odd faint mark does not move.
    return boldness, 9 * float(np.median(abs(boldness[empty])))


def _printed(clean: Array) -> Array:
    """The most ink that the ring and any letter put at each pixel."""
    ordered = np.sort(clean[:: 1 + len(clean) // 80], axis=0)
    usual, most = ordered[len(ordered) // 2], ordered[int(0.9 * (len(ordered) - 1))]
    # Thin ticks weigh so little that they pass for empty here, and must not be taken for print.
    most = np.minimum(most, usual + 0.08)
    # In black and white, one letter may be whole where most have vanished.
    letters, untouched = clean[:, _LETTER].max(axis=1), clean[:, _BARE].max(axis=1) < _LINE_INK
    letter = np.quantile(letters[untouched], 0.97, method="lower") if untouched.any() else np.median(letters)
    return np.asarray(np.maximum(np.maximum(spread(usual, 1) * (_DISTANCE > 5.5), most), letter * _LETTER))


def _is_stroke(excess: Array) -> bool:
    """Firm, long and bent, with clean paper beside it: not a smudge, a dot, or a line passing through."""
    firm = (excess > _LINE_INK) & (_DISTANCE <= 7.5)
    narrow, long = np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(_X[firm], _Y[firm]))))
    off_centre = np.hypot(_X[firm].mean(), _Y[firm].mean())
    is_firm = np.quantile(excess[firm], 0.8) > _FIRM_INK
    return bool(is_firm and long > 2.2 and narrow > 1.0 and off_centre < 3.5)
