"""The signs of an answer sheet in a picture: its code, its corner squares and its rows of circles."""

import math
from typing import NamedTuple

import numpy as np
import zxingcpp
from msgspec import Struct
from PIL import Image

from quizgen.exams.booklet import PageCode, decode_page_code
from quizgen.exams.sheets import SheetCode, decode_code
from quizgen.scan.pixels import Array, blobs, paper_under, spread
from quizgen.scan.placement import Position

_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
_SEARCH_SIDE = 720
_MOST_BLOBS = 2000
_LEAST_AREA, _LEAST_OPENED = 40, 120
"""Pixels. Opening makes a square of anything small, such as an arrowhead."""
_LEAST_CIRCLES = 8


class Square(Struct, frozen=True):
    """A solid square in a picture, which may be a sheet's corner. In pixels."""

    centre: Position
    side: float
    ink: float = 1
    """From 0, the paper round it, to 1, black."""


class FoundCode(Struct, frozen=True):
    """A sheet's code, and where it is in a picture."""

    code: SheetCode
    corners: tuple[Position, ...]
    """Clockwise from the code's own top left."""

    @property
    def centre(self) -> Position:
        _, (x, y), _, (u, v) = self.corners
        return (x + u) / 2, (y + v) / 2


class Codes(NamedTuple):
    """The codes of ours that a picture shows."""

    sheets: list[FoundCode]
    pages: list[PageCode]
    """Of a booklet's question pages and spare pages."""


def find_codes(picture: Image.Image, factor: int = 1) -> Codes:
    """The codes in a picture that has been shrunk `factor` times, placed in the full-size one."""
    found = Codes([], [])
    for barcode in zxingcpp.read_barcodes(picture, _QR, try_rotate=False, try_invert=False):
        if code := decode_code(barcode.text):
            at = barcode.position
            corners = at.top_left, at.top_right, at.bottom_right, at.bottom_left
            found.sheets.append(FoundCode(code, tuple((each.x * factor, each.y * factor) for each in corners)))
        elif page := decode_page_code(barcode.text):
            found.pages.append(page)
    return found


def search_factor(picture: Image.Image) -> int:
    """How many times a picture is shrunk to look for its code and squares."""
    return max(1, round(min(picture.size) / _SEARCH_SIDE))


def _grey_and_paper(small: Image.Image) -> tuple[Array, Array]:
    grey = np.asarray(small)
    return grey, paper_under(grey, max(8, min(grey.shape) // 36))


def find_squares(small: Image.Image, factor: int) -> list[Square]:
    """Solid squares that stand clear on the paper, the largest first."""
    grey, paper = _grey_and_paper(small)
    dark = (grey < paper - paper // 3) & (paper > grey.max() // 5)
    # Opening takes off a pen stroke that touches a square, but rounds a small one that stands on a corner.
    opened = spread(spread(dark, 2, np.minimum), 2)
    squares: list[Square] = []
    for rows, columns in blobs(spread(dark, 1, np.minimum), 4)[:_MOST_BLOBS]:
        top, left = max(rows.start - 3, 0), max(columns.start - 3, 0)
        if min(rows.start, columns.start) == 0 or rows.stop == grey.shape[0] or columns.stop == grey.shape[1]:
            continue
        box = slice(top, rows.stop + 3), slice(left, columns.stop + 3)
        shape = _as_square(dark[box], _LEAST_AREA) or _as_square(opened[box], _LEAST_OPENED)
        if shape:
            centre = (left + shape.centre[0]) * factor, (top + shape.centre[1]) * factor
            if all(math.dist(centre, other.centre) > other.side / 2 for other in squares):
                ink = 1 - grey[rows, columns][dark[rows, columns]].mean() / paper[rows, columns].mean()
                squares.append(Square(centre, shape.side * factor, float(ink)))
    return sorted(squares, key=lambda square: -square.side)


def _as_square(mask: Array, least: int) -> Square | None:
    """The square that the mask shows, judged by its moments, if it has `least` pixels."""
    if np.count_nonzero(mask) < least:
        return None
    ys, xs = np.nonzero(mask)
    x, y = xs.sum() / len(xs), ys.sum() / len(ys)
    offsets = xs - x + 1j * (ys - y)
    spreads = np.abs(offsets) ** 2
    # A square scores 0.43, 0 and 1/6. A disc scores 0 on the first.
    cornered = abs((offsets**4).sum()) / (spreads**2).sum()
    oblong, loose = abs((offsets**2).sum()) / spreads.sum(), spreads.sum() / len(xs) ** 2
    is_square = cornered > 0.2 + 0.3 * oblong**2 and oblong < 0.45 and loose < 0.19
    return Square((x + 0.5, y + 0.5), math.sqrt(len(xs))) if is_square else None


def shows_circles(small: Image.Image) -> bool:
    """Whether circles of one size stand in rows and columns, as close together as bubbles do."""
    grey, paper = _grey_and_paper(small)
    inked = grey < paper - paper // 7
    circles = []
    for rows, columns in blobs(inked, 10)[:_MOST_BLOBS]:
        height, width = rows.stop - rows.start, columns.stop - columns.start
        if 0.7 < height / width < 1.4 and _is_round(inked[rows, columns]):
            circles.append((complex(columns.start + width / 2, rows.start + height / 2), (height + width) / 2))
    if len(circles) < _LEAST_CIRCLES:
        return False
    centres, sizes = map(np.array, zip(*circles, strict=True))
    steps = (centres[:, None] - centres) / sizes
    beside = (abs(abs(steps) - 1.35) < 0.25) & (abs(sizes[:, None] / sizes - 1) < 0.15)
    # Doubling the angles makes opposite directions agree, and a row and a column cancel.
    directions = np.exp(2j * np.angle(steps)) * beside
    return bool((abs(directions.sum(axis=1)) < beside.sum(axis=1) - 1).sum() >= _LEAST_CIRCLES)


def _is_round(mask: Array) -> bool:
    ys, xs = np.nonzero(mask)
    offsets = (2 * xs + 1) / mask.shape[1] - 1 + 1j * ((2 * ys + 1) / mask.shape[0] - 1)
    rim = offsets[abs(offsets) > 0.75]
    return bool(abs(offsets).max() < 1.13 and len(set(np.floor(np.angle(rim) * 6 / np.pi))) >= 12)
