"""Where a sheet lies in a picture, from its corner squares and its code."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import zxingcpp
from msgspec import Struct
from PIL import Image

from quizgen.exams.sheets import Area, SheetCode, SheetPlan, decode_code
from quizgen.scan.pixels import Array, blobs, paper_under, spread

Point = tuple[float, float]
_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
_SEARCH_SIDE = 720
_MOST_BLOBS, _MOST_SQUARES = 2000, 9
_CODE_SLACK = 12.0
"""Points between where the code is and where the corners put it."""


class Square(Struct, frozen=True):
    centre: Point
    side: float
    ink: float = 1
    """From 0, the paper round it, to 1, black."""


class FoundCode(Struct, frozen=True):
    code: SheetCode
    centre: Point


class Placement:
    """The perspective that takes points on the sheet to pixels."""

    def __init__(self, points: Sequence[Point], pixels: Sequence[Point]) -> None:
        rows = []
        for (x, y), (u, v) in zip(points, pixels, strict=True):
            rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
        self.matrix = np.append(np.linalg.lstsq(np.array(rows), np.ravel(pixels))[0], 1).reshape(3, 3)

    def pixel(self, point: Point) -> Point:
        x, y, depth = self.matrix @ (*point, 1)
        return x / depth, y / depth

    def scale(self, point: Point) -> float:
        """Pixels to a point. It is negative if the sheet is mirrored there."""
        stretch = -np.linalg.det(self.matrix) / (self.matrix[2] @ (*point, 1)) ** 3
        return math.copysign(math.sqrt(abs(stretch)), stretch)

    def cut(self, picture: Image.Image, area: Area, scale: float) -> Image.Image:
        """The area, upright, at `scale` pixels to a point."""
        matrix = self.matrix @ np.array([[1 / scale, 0, area.x], [0, -1 / scale, area.top], [0, 0, 1]])
        size = round(area.width * scale), round(area.height * scale)
        terms = (matrix / matrix[2, 2]).ravel()[:8].tolist()
        return picture.transform(size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR, fillcolor=255)


def find_codes(picture: Image.Image, factor: int = 1) -> list[FoundCode]:
    """`factor` is how many times `picture` has been shrunk."""
    found = []
    for barcode in zxingcpp.read_barcodes(picture, _QR, try_rotate=False, try_invert=False):
        if code := decode_code(barcode.text):
            one, other = barcode.position.top_right, barcode.position.bottom_left
            found.append(FoundCode(code, ((one.x + other.x) * factor / 2, (one.y + other.y) * factor / 2)))
    return found


def search_factor(picture: Image.Image) -> int:
    return max(1, round(min(picture.size) / _SEARCH_SIDE))


def find_squares(small: Image.Image, factor: int) -> list[Square]:
    """Solid squares that stand clear on the paper, the largest first."""
    grey = np.asarray(small)
    paper = paper_under(grey, max(8, min(grey.shape) // 36))
    dark = (grey < paper - paper // 3) & (paper > grey.max() // 5)
    squares: list[Square] = []
    for rows, columns in blobs(spread(dark, 1, np.minimum), 4)[:_MOST_BLOBS]:
        top, left = max(rows.start - 3, 0), max(columns.start - 3, 0)
        if min(rows.start, columns.start) == 0 or rows.stop == grey.shape[0] or columns.stop == grey.shape[1]:
            continue
        box = dark[top : rows.stop + 3, left : columns.stop + 3]
        # Opening takes off a pen stroke that touches the square, but rounds a small one that stands on a corner.
        shape = _as_square(box) or _as_square(spread(spread(box, 2, np.minimum), 2))
        if shape:
            centre = (left + shape.centre[0]) * factor, (top + shape.centre[1]) * factor
            if all(math.dist(centre, other.centre) > other.side / 2 for other in squares):
                ink = 1 - np.median(grey[rows, columns]) / np.median(paper[rows, columns])
                squares.append(Square(centre, shape.side * factor, float(ink)))
    return sorted(squares, key=lambda square: -square.side)


def _as_square(mask: Array) -> Square | None:
    ys, xs = np.nonzero(mask)
    if len(xs) < 40:
        return None
    x, y = xs.mean(), ys.mean()
    offsets = xs - x + 1j * (ys - y)
    spreads = np.abs(offsets) ** 2
    # A square scores 0.43, 0 and 1/6. A disc scores 0 on the first.
    cornered = abs((offsets**4).sum()) / (spreads**2).sum()
    oblong, loose = abs((offsets**2).sum()) / spreads.sum(), spreads.mean() / len(xs)
    is_square = cornered > 0.2 + 0.3 * oblong**2 and oblong < 0.45 and loose < 0.19
    return Square((x + 0.5, y + 0.5), math.sqrt(len(xs))) if is_square else None


def placements(squares: Sequence[Square], code: FoundCode | None, plan: SheetPlan) -> Iterator[Placement]:
    """Each way in which the squares could be this sheet's corners. Only the printed circles can confirm one."""
    outermost = _outermost(squares)
    for count in (4, 3):
        for chosen in combinations(outermost, count):
            x, y = np.mean([square.centre for square in chosen], axis=0)
            ring = sorted(chosen, key=lambda square: math.atan2(square.centre[1] - y, square.centre[0] - x))
            for clockwise in (ring, ring[::-1]) if code else (ring,):
                for start in range(count):
                    turned = clockwise[start:] + clockwise[:start]
                    for corners in combinations(plan.corners, count):
                        if placement := _fitted(corners, turned, code, plan):
                            yield placement


def look_like_corners(squares: Sequence[Square], plan: SheetPlan) -> bool:
    """Whether two of them are as far apart, for their size, as a sheet's corners."""
    width = math.dist(plan.corners[0].centre, plan.corners[1].centre) / plan.corners[0].width
    return any(
        one.side < 1.4 * other.side and 0.75 < math.dist(one.centre, other.centre) / one.side / width < 2.2
        for one, other in combinations(_outermost(squares), 2)
    )


def off_the_sheet(squares: Sequence[Square], placement: Placement, plan: SheetPlan) -> list[Square]:
    """Those that are large and dark enough to be another sheet's corners, and not shadows on the desk."""
    least = 0.6 * plan.corners[0].width * placement.scale(plan.code.centre)
    back = np.linalg.pinv(placement.matrix)
    points = [back @ (*square.centre, 1) for square in squares]
    return [
        square
        for square, (x, y, depth) in zip(squares, points, strict=True)
        if square.side > least
        and square.ink > 0.55
        and not (0 < x / depth < plan.paper[0] and 0 < y / depth < plan.paper[1])
    ]


def _outermost(squares: Sequence[Square]) -> list[Square]:
    """Some filled bubbles and parts of the code pass for squares, but they are smaller and further in."""
    centres = np.array([square.centre for square in squares] or [(0, 0)])
    middle = (centres.min(axis=0) + centres.max(axis=0)) / 2
    return sorted(squares, key=lambda square: -(square.side**2) * math.dist(square.centre, middle))[:_MOST_SQUARES]


def _fitted(
    corners: Sequence[Area], squares: Sequence[Square], code: FoundCode | None, plan: SheetPlan
) -> Placement | None:
    points, pixels = [corner.centre for corner in corners], [square.centre for square in squares]
    for one, other in combinations(range(len(points)), 2):
        scale = (squares[one].side + squares[other].side) / 2 / corners[0].width
        if not 0.7 < math.dist(pixels[one], pixels[other]) / math.dist(points[one], points[other]) / scale < 1.4:
            return None
    if len(points) == 3:
        # Without the fourth corner, the sheet is taken to have been seen squarely.
        missing = next(corner.centre for corner in plan.corners if corner not in corners)
        x, y = np.array([*missing, 1]) @ np.linalg.solve(np.column_stack([points, np.ones(3)]), np.array(pixels))
        points, pixels = [*points, missing], [*pixels, (x, y)]
    placement = Placement(points, pixels)
    for corner, square in zip(corners, squares, strict=True):
        if not 0.72 < abs(placement.scale(corner.centre)) * corner.width / square.side < 1.35:
            return None
    centre = plan.code.centre
    if code and math.dist(placement.pixel(centre), code.centre) > _CODE_SLACK * abs(placement.scale(centre)):
        return None
    return placement
