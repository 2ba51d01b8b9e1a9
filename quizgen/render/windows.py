"""The letter of each window of a sweep, and the cells that it covers."""

from collections.abc import Iterable, Mapping
from string import ascii_lowercase

from quizgen.model.content import Sweep

Owners = Mapping[tuple[int, int], int]
"""The number of the window that each (row, column) belongs to."""


def window_name(number: int) -> str:
    laps, place = divmod(number, len(ascii_lowercase))
    return (window_name(laps - 1) if laps else "") + ascii_lowercase[place]


def source_owners(sweep: Sweep, panel: Iterable[int]) -> Owners:
    return {
        (sweep.windows[number].top + row, sweep.windows[number].left + column): number
        for number in panel
        for row in range(sweep.windows[number].height)
        for column in range(sweep.windows[number].width)
    }


def result_owners(sweep: Sweep) -> Owners:
    return {divmod(number, len(sweep.result[0])): number for number in range(len(sweep.windows))}
