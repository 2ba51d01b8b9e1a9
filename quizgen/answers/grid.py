"""A grid of numbers, such as the result of pooling."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

from quizgen.answers.number import lists_near
from quizgen.model.answer import Answer
from quizgen.model.content import Block, Spans, value_block
from quizgen.model.phrases import Phrase
from quizgen.model.reading import read_grids
from quizgen.model.seeds import Dice
from quizgen.model.values import Grid, Number, Value, grid_of

DIRECTIONS = Phrase("Type the grid row by row, with `;` between rows, such as `1 2; 3 4`.")


class GridAnswer(Answer, frozen=True, kw_only=True):
    kind = "grid"
    value_types = (Grid,)

    key: Grid

    def directions(self, lang: str) -> Spans:
        return DIRECTIONS.spans(lang)

    def readings(self, text: str, lang: str) -> Sequence[Value]:
        grids = []
        for grid in read_grids(text):
            shows_its_rows = text.startswith("[[") or (grid.height > 1 and grid.width > 1)
            if shows_its_rows:
                grids.append(grid)
            elif width := self._width_for(len(grid.cells)):
                grids.append(_wrapped(grid.cells, width))
        return sorted(grids, key=lambda grid: (grid.height, grid.width) != (self.key.height, self.key.width))

    def _width_for(self, count: int) -> int | None:
        """Numbers in one line say nothing of size: they fill the key's, a known wrong one, or else a square."""
        known = [grid for grid in (self.key, *self.wrong) if isinstance(grid, Grid)]
        side = max(isqrt(count), 2)
        sizes = [*((grid.height, grid.width) for grid in known), (side, side)]
        return next((width for height, width in sizes if height * width == count), None)

    def block(self, value: Value) -> Block:
        return value_block(value)

    @staticmethod
    def magnitude(value: Any) -> Number:
        grid: Grid = value
        return sum(grid.cells)

    def near_values(self, dice: Dice) -> tuple[Sequence[Value], Sequence[Value]]:
        sides = lists_near(self.key.cells, dice)
        below, above = ([_wrapped(cells, self.key.width) for cells in side] for side in sides)
        return below, above


def _wrapped(cells: tuple[Number, ...], width: int) -> Grid:
    return grid_of(cells[start : start + width] for start in range(0, len(cells), width))
