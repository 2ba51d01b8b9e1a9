"""How much ink each bubble holds, and where, beyond what the printer put in the empty bubbles of the same sheet."""

from collections.abc import Sequence
from statistics import median

import numpy as np
from msgspec import Struct

from quizgen.exams.sheets import Bubble
from quizgen.scan.pixels import Array, spread
from quizgen.scan.samples import HALF, SCALE
from quizgen.scan.streaks import streaks

Y, X = np.mgrid[-HALF : HALF + 1, -HALF : HALF + 1] / SCALE
"""Of each pixel of a patch, in points from its centre."""
DISTANCE = np.hypot(X, Y)
OUTSIDE = DISTANCE >= 7.6
LINE_INK = 0.16
"""The least that counts as a line."""
FAINT_TONE = 0.14

_INSIDE, _WITHIN_RING = DISTANCE <= 5.4, DISTANCE <= 6.4
_LETTER = (abs(X) < 3) & (abs(Y) < 3.6)
_BARE = (DISTANCE < 5) & ~_LETTER
_AROUND = (DISTANCE > 8.5) & (DISTANCE < 9.5)
_HAIRLINE_INK, _CLEAN_PAPER = 0.06, 0.1
_TINTS = {8: 0.021, 4.5: 0.04, 2.5: 0.12}
"""By radius, the most ink that uneven light adds to an empty bubble."""
_MOST_CHANCE, _EVEN_PAPER = 0.04, 0.012


class Ink(Struct, frozen=True, kw_only=True):
    """The ink of a sheet's bubbles. The arrays have an entry for each bubble. Areas are in square points."""

    excess: Array
    """Its patch, less the print."""
    tones: Array
    """The mean ink inside the ring, above that of an empty bubble."""
    covered: Array
    """The share of the inside that is inked."""
    inner: Array
    outer: Array
    """The area of lines within the ring, and beyond it."""
    hairlines: Array
    """The area of the palest ink that can be seen inside."""
    tinted: Array
    """Whether its print is bolder than that of the empty bubbles with its letter."""
    streaked: Array
    """Whether a line runs right through it that was too wide, or too local, to take out."""
    greys_lost: bool
    """As in a black-and-white scan, which drops whatever is pale."""
    noisy: bool
    """Empty bubbles differ so much that a tint would not show."""


def measure(patches: Array, seen: Array, bubbles: Sequence[Bubble], no_greys: bool) -> Ink | None:
    """The ink of each bubble, or None if nearly all are marked, which leaves no empty one to judge by."""
    means = patches[:, _INSIDE].mean(axis=1)
    empty = seen & (means < min(np.quantile(means[seen], 0.15), 0.25) + 0.06)
    if not empty.any():
        return None
    ordered = np.sort(patches[empty][:: 1 + empty.sum() // 80], axis=0)
    usual = ordered[len(ordered) // 2]
    if np.quantile(usual[_BARE], 0.9) > LINE_INK:
        return None
    unfilled = (patches[:, _INSIDE] > 0.15).mean(axis=1) < 0.85
    under_streaks, streaked = streaks(patches, bubbles)
    under_streaks &= unfilled[:, None, None] | OUTSIDE
    if under_streaks.any():
        patches = np.where(under_streaks, np.minimum(patches, usual), patches)
    inside, clean = patches[:, _INSIDE], patches[empty]
    labels = np.array([bubble.label for bubble in bubbles])
    margins = patches[:, _INSIDE & ~_LETTER].mean(axis=1)
    tones, _ = _above_alike(inside.mean(axis=1), empty, labels)
    # A faint mark may wipe out the letter, and so add no ink on the whole.
    tones = np.maximum(tones, np.minimum(margins - np.median(margins[empty]), FAINT_TONE))
    excess = patches - _printed(clean, ordered)
    # The boxes for writing in stand just above the zeros of a grid.
    excess[labels == "0", :2] = 0
    inner, outer = ((excess[:, zone] > LINE_INK).sum(axis=1) / SCALE**2 for zone in (_WITHIN_RING, OUTSIDE))
    letters_lost = bool(np.median(np.quantile(clean[:, _LETTER], 0.85, axis=1)) < 0.04)
    tinted, noisy = _tints(patches, empty, labels)
    return Ink(
        excess=excess,
        tones=tones,
        covered=(inside > 0.15).mean(axis=1),
        inner=inner,
        outer=outer,
        hairlines=(excess[:, _INSIDE] > _HAIRLINE_INK).sum(axis=1) / SCALE**2,
        tinted=tinted & ~under_streaks.any(axis=(1, 2)),
        streaked=streaked,
        greys_lost=no_greys or letters_lost,
        noisy=noisy,
    )


def _printed(clean: Array, ordered: Array) -> Array:
    """The most ink that the ring and any letter put at each pixel. `ordered` is `clean`, sorted pixel by pixel."""
    usual, most = ordered[len(ordered) // 2], ordered[int(0.9 * (len(ordered) - 1))]
    # Thin ticks weigh so little that they pass for empty here, and must not be taken for print.
    most = np.minimum(most, usual + 0.08)
    # In black and white, one letter may be whole where most have vanished.
    letters, untouched = clean[:, _LETTER].max(axis=1), clean[:, _BARE].max(axis=1) < _CLEAN_PAPER
    letter = np.quantile(letters[untouched], 0.97, method="lower") if untouched.any() else np.median(letters)
    ring = np.where(DISTANCE > 5.5, spread(usual, 1), 0)
    return np.asarray(np.maximum(np.maximum(ring, most), np.where(_LETTER, letter, 0)))


def _above_alike(values: Array, empty: Array, labels: Array) -> tuple[Array, Array]:
    """Each value less that of the empty bubbles with the same letter, and whether there were enough of those."""
    above, known = values - np.median(values[empty]), np.zeros(len(values), bool)
    for label in set(labels):
        same = labels == label
        if len(alike := above[empty & same].tolist()) > 2:
            above[same] -= median(alike)
            known |= same
    return above, known


def _tints(patches: Array, empty: Array, labels: Array) -> tuple[Array, bool]:
    """Which bubbles have bolder print than their like, and whether the scan is too noisy to tell.

    A mark too pale for a black-and-white scan still darkens the print beneath it, which then comes out bold.
    """
    paper = np.median(patches[:, _AROUND], axis=1)
    evenly_lit = np.ptp(np.quantile(paper[empty], [0.02, 0.98])) < _EVEN_PAPER
    tinted, chances = np.zeros(len(patches), bool), []
    for radius, uneven_light in _TINTS.items():
        boldness, known = _above_alike(patches[:, radius >= DISTANCE].mean(axis=1) - paper, empty, labels)
        # Six standard deviations, from a median that the odd faint mark does not move.
        chances.append(9 * float(np.median(abs(boldness[empty]))))
        tinted |= boldness > np.maximum(chances[-1], np.where(known, 1, 1.5) * uneven_light)
        if evenly_lit:
            # With no shadow to blame, less will do, and print that is too thin has been rubbed or painted out.
            tinted |= known & (abs(boldness) > max(1.3 * chances[-1], uneven_light / 2))
    return tinted, chances[0] > _MOST_CHANCE
