"""Small operations on arrays of pixels."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]


def spread(values: Array, radius: int, pick: np.ufunc = np.maximum) -> Array:
    """The greatest (or least) value in the square round each pixel."""
    result = np.pad(values, radius, mode="edge")
    side, done = 2 * radius + 1, 1
    while done < side:
        step = min(done, side - done)
        result = pick(result[step:], result[:-step])
        result = pick(result[:, step:], result[:, :-step])
        done += step
    return result


def paper_under(grey: Array, radius: int) -> Array:
    """The picture without whatever is dark and narrower than twice `radius`. Shadows keep their edges."""
    # A shadow that reaches the border is taken to go on beyond it.
    wider = np.pad(grey, radius, mode="edge")
    return spread(spread(wider, radius), radius, np.minimum)[radius:-radius, radius:-radius]


def squares_at(values: Array, rows: Array, columns: Array, radius: int) -> Array:
    """The square round each of these pixels."""
    return np.asarray(sliding_window_view(values, (2 * radius + 1,) * 2)[rows - radius, columns - radius])


def blobs(mask: Array, least: int) -> list[tuple[slice, slice]]:
    """The box round each connected part that is at least `least` pixels each way."""
    width = mask.shape[1] + 2
    edges = np.flatnonzero(np.diff(np.pad(mask, ((0, 0), (1, 1))).ravel()))
    starts, ends = edges[::2], edges[1::2]
    if not len(starts):
        return []
    # Each run of pixels in a row is paired with the runs that it touches in the row above.
    first, last = np.searchsorted(ends, starts - width, "right"), np.searchsorted(starts, ends - width)
    counts = np.maximum(last - first, 0)
    lower = np.repeat(np.arange(len(starts)), counts)
    upper = np.arange(len(lower)) - np.repeat(np.cumsum(counts) - counts - first, counts)
    # Touching runs take the least of their labels, until each part has one.
    labels = np.arange(len(starts))
    while (labels[lower] != labels[upper]).any():
        one, other = labels[lower], labels[upper]
        np.minimum.at(labels, np.maximum(one, other), np.minimum(one, other))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    order = np.argsort(labels)
    groups = np.flatnonzero(np.diff(labels[order], prepend=-1))
    top, left = (np.minimum.reduceat(part[order], groups) for part in (starts // width, starts % width))
    bottom, right = (np.maximum.reduceat(part[order], groups) for part in (starts // width + 1, ends % width))
    large = np.flatnonzero((bottom - top >= least) & (right - left >= least))
    return [(slice(top[each], bottom[each]), slice(left[each], right[each])) for each in large]
