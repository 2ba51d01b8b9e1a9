"""Wrong options that no mistake explains, for a template whose mistakes give too few."""

from collections.abc import Iterator

from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Grid, Number, Shape, Value, decimal_places, divide, grid_of, written_like

_REACH = 9


def near_values(key: Value, tolerance: Number, dice: Dice) -> tuple[list[Value], list[Value]]:
    """Those below the key and those above, nearest first, evenly spaced so that the key is not their centre."""
    if isinstance(key, Number):
        step = _step(key, dice)
        while step <= 2 * tolerance:
            step *= 2
        lower = (key - step * n for n in range(1, _REACH))
        return (
            [written_like(key, value) for value in lower if value > 0 or key <= 0],
            [written_like(key, key + step * n) for n in range(1, _REACH)],
        )
    if isinstance(key, (Shape, Chain, Grid)):
        parts = key.dims if isinstance(key, Shape) else key.items if isinstance(key, Chain) else key.cells
        place = dice.below(len(parts))
        below, above = near_values(parts[place], 0, dice)
        return list(_replaced(key, parts, place, below)), list(_replaced(key, parts, place, above))
    return [], []


def _step(key: Number, dice: Dice) -> Number:
    """Some tenth of the key, in units of its last digit, so that the others are as round as it is."""
    places = decimal_places(key)
    unit = divide(1, key.denominator if places is None else 10**places)
    while key and key % (10 * unit) == 0:
        unit *= 10
    tenth = max(key, -key) // unit // 10
    step = unit * (1 + dice.below(tenth) if tenth else 1)
    return divide(step, 10) if step >= 10 and max(key, -key) < 3 * step else step


def _replaced(key: Shape | Chain | Grid, parts: tuple[Number, ...], place: int, others: list[Value]) -> Iterator[Value]:
    for other in others:
        assert isinstance(other, Number)
        changed = (*parts[:place], other, *parts[place + 1 :])
        if isinstance(key, Grid):
            yield grid_of(changed[start : start + key.width] for start in range(0, len(changed), key.width))
        else:
            yield Shape(tuple(map(int, changed))) if isinstance(key, Shape) else Chain(changed)
