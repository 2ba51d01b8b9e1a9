"""Whether a scan has kept its greys. One that has not drops a pale mark without a trace."""

import numpy as np
from PIL import Image

from quizgen.scan.pixels import spread

_MOST_GREYS = 0.2
"""Of the print's pixels. A greyscale scan of a sheet has 0.5 or more, and JPEG adds a few to any."""
_LEAST_ALTERNATION = 0.06
"""Of the changes between black and white along a row. Dithering gives over 0.12, and grain under 0.03."""


def is_two_tone(picture: Image.Image) -> bool:
    """Whether the print is all black, with hardly any grey at its edges."""
    grey = np.asarray(picture.resize((300, 300), Image.Resampling.NEAREST))
    paper = float(np.quantile(grey, 0.9))
    dark = grey < 0.75 * paper
    # A desk or the scanner's lid is dark too, but has no paper close by.
    printed = grey[dark & spread(~dark, 1)]
    return bool(np.count_nonzero(printed > paper / 3) < _MOST_GREYS * len(printed))


def is_dithered(two_tone: Image.Image) -> bool:
    """Whether greys survive in the density of dots, which makes pixels alternate."""
    changes = np.diff(np.asarray(two_tone)[::3] < 128)
    alternating = changes[:, :-2] & changes[:, 1:-1] & changes[:, 2:]
    return bool(np.count_nonzero(alternating) > _LEAST_ALTERNATION * np.count_nonzero(changes))
