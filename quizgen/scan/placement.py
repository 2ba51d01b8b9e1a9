"""How points on the sheet map to pixels of a picture."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from quizgen.exams.sheets import Area
from quizgen.scan.pixels import Array

Position = tuple[float, float]
"""On the sheet in points, or in a picture in pixels."""
_CELL = 24
"""Pixels. A bent sheet is cut in cells that are each taken to be flat."""


class Placement:
    """The perspective that takes points on the sheet to pixels."""

    def __init__(self, points: Sequence[Position], pixels: Sequence[Position]) -> None:
        rows = []
        for (x, y), (u, v) in zip(points, pixels, strict=True):
            rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
        self.matrix = np.append(np.linalg.lstsq(np.array(rows), np.ravel(pixels))[0], 1).reshape(3, 3)

    def pixel(self, point: Position) -> Position:
        x, y, depth = self.matrix @ (*point, 1)
        return x / depth, y / depth

    def point(self, pixel: Position) -> Position:
        x, y, depth = np.linalg.pinv(self.matrix) @ (*pixel, 1)
        return x / depth, y / depth

    def scale(self, point: Position) -> float:
        """Pixels to a point. It is negative if the sheet is mirrored there."""
        stretch = -np.linalg.det(self.matrix) / (self.matrix[2] @ (*point, 1)) ** 3
        return math.copysign(math.sqrt(abs(stretch)), stretch)

    def cut(self, picture: Image.Image, area: Area, scale: float) -> Image.Image:
        """The area, upright, at `scale` pixels to a point."""
        matrix = self.matrix @ np.array([[1 / scale, 0, area.x], [0, -1 / scale, area.top], [0, 0, 1]])
        size = round(area.width * scale), round(area.height * scale)
        terms = (matrix / matrix[2, 2]).ravel()[:8].tolist()
        return picture.transform(size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR, fillcolor=255)


class BentPlacement(Placement):
    """Paper that is not flat: each of `points` lies `moves` from where `flat` puts it. Only `cut` follows the bend."""

    def __init__(self, flat: Placement, points: Array, moves: Array) -> None:
        self.matrix, self._points, self._moves = flat.matrix, points, moves

    def moves(self, places: Array) -> Array:
        """How far the paper has moved at each place, from a plane fitted to the moves of the points near it."""
        apart = self._points - places[:, None]
        squared = (apart**2).sum(axis=2)
        nearest = squared.min(axis=1, keepdims=True)
        # Far from the bubbles, as round the name, more of them have a say, or the picture would ripple.
        weights = np.exp((nearest - squared) / (2 * np.maximum(nearest, 18**2)))
        terms = np.dstack([np.ones_like(squared), apart])
        weighted = (terms * weights[..., None]).transpose(0, 2, 1)
        # The diagonal levels the plane where too few points tell its slope.
        return np.asarray(np.linalg.solve(weighted @ terms + np.diag([0, 15, 15]), weighted @ self._moves)[:, 0])

    def cut(self, picture: Image.Image, area: Area, scale: float) -> Image.Image:
        size = round(area.width * scale), round(area.height * scale)
        xs, ys = (range(0, side + _CELL, _CELL) for side in size)
        places = np.array([(area.x + x / scale, area.top - y / scale) for y in ys for x in xs])
        moved = np.column_stack([places + self.moves(places), np.ones(len(places))]) @ self.matrix.T
        knots = (moved[:, :2] / moved[:, 2:]).reshape(len(ys), len(xs), 2)
        quads = np.dstack([knots[:-1, :-1], knots[1:, :-1], knots[1:, 1:], knots[:-1, 1:]]).reshape(-1, 8).tolist()
        cells = [(x, y, x + _CELL, y + _CELL) for y in ys[:-1] for x in xs[:-1]]
        mesh = list(zip(cells, quads, strict=True))
        whole = picture.transform(
            (xs[-1], ys[-1]), Image.Transform.MESH, mesh, Image.Resampling.BILINEAR, fillcolor=255
        )
        return whole.crop((0, 0, *size))
