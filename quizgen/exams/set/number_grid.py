"""The grid in which an exam's numbers are bubbled."""

from collections.abc import Sequence
from functools import lru_cache

from quizgen.bank.template import Template
from quizgen.exams.paper import NumberGrid
from quizgen.exams.set.misses import skipping_misses
from quizgen.model.seeds import Dice
from quizgen.model.values import Number, Value, decimal_places

SMALLEST_GRID = NumberGrid(digits=5, decimals=2, sign=True)
LARGEST_GRID = NumberGrid(digits=11, decimals=4, sign=True)
_SAMPLES = 24


def fits(value: Value, grid: NumberGrid) -> bool:
    if not isinstance(value, Number):
        return False
    places = decimal_places(value)
    return places is not None and places <= grid.decimals and -(10**grid.digits) < value < 10**grid.digits


def can_be_bubbled(template: Template) -> bool:
    return len(_sample_keys(template)) >= _SAMPLES / 2


@lru_cache(maxsize=1024)
def _sample_keys(template: Template) -> list[Number]:
    """Those that the largest grid can hold. The draws are always the same, so they say nothing of any exam's keys."""
    keys = []
    for seed in range(_SAMPLES):
        with skipping_misses(template):
            keys.append(template.logic.draw(Dice(seed, "grid"))["answer"])
    return [key for key in keys if fits(key, LARGEST_GRID)]


def grid_for(templates: Sequence[Template]) -> NumberGrid:
    """With a spare digit, a sign and decimals whatever the keys are, so that its shape is no hint."""
    keys = [key for template in templates for key in _sample_keys(template)]
    digits = max([SMALLEST_GRID.digits, *[len(str(abs(int(key)))) + 1 for key in keys]])
    decimals = max([SMALLEST_GRID.decimals, *[decimal_places(key) or 0 for key in keys]])
    return NumberGrid(min(digits, LARGEST_GRID.digits), decimals, sign=True)
