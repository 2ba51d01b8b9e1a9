"""Test statistics on plain arrays. A figure that the data cannot support is None, never NaN."""

from functools import lru_cache
from math import log

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

FEWEST_STUDENTS = 5
"""For a correlation, for alpha, and on each side of a comparison."""
MISKEY_LEVEL = 0.01
VARIANT_LEVEL = 0.05
_MOST_BANDS = 5
_STUDENTS_TO_A_BAND = 20


def _varies(values: Floats) -> bool:
    # Sums of equal fractions may differ in their last bits.
    return len(values) >= FEWEST_STUDENTS and float(np.ptp(values)) > 1e-9


def cronbach_alpha(points: Floats) -> float | None:
    """`points` has a row for each student and a column for each question."""
    totals, questions = points.sum(axis=1), points.shape[1]
    if questions < 2 or not _varies(totals):
        return None
    return float(questions / (questions - 1) * (1 - points.var(axis=0).sum() / totals.var()))


def correlation(first: Floats, second: Floats) -> float | None:
    return float(np.corrcoef(first, second)[0, 1]) if _varies(first) and _varies(second) else None


@lru_cache(maxsize=128)
def _log_binomials(size: int) -> Floats:
    """The logarithm of `size` choose k, for k from 0 to `size`."""
    chosen = np.arange(1, size + 1)
    return np.concatenate([[0.0], np.cumsum(np.log((size - chosen + 1) / chosen))])


def _chances(log_weights: Floats) -> Floats:
    weights: Floats = np.exp(log_weights - log_weights.max())
    return weights / float(weights.sum())


def binomial_tail(hits: int, trials: int, chance: float) -> float:
    """The probability of at least this many hits. `chance` is above 0."""
    if chance >= 1:
        return 1
    log_odds = log(chance / (1 - chance))
    return float(_chances(_log_binomials(trials) + log_odds * np.arange(trials + 1))[hits:].sum())


def sign_test(wins: int, losses: int) -> float:
    """The chance of at least this many wins with a fair coin."""
    return binomial_tail(wins, wins + losses, 0.5)


def looks_miskeyed(chose_rival: Flags, chose_key: Flags, ability: Floats) -> bool:
    """Whether the better students prefer a wrong answer, among those who were offered it.

    A popular mistake also outdraws the key, but there the few who find the key are the stronger students.
    """
    if len(ability) < FEWEST_STUDENTS:
        return False
    strong = stronger_half(ability)
    if sign_test(int((chose_rival & strong).sum()), int((chose_key & strong).sum())) > MISKEY_LEVEL:
        return False
    return bool(chose_key.sum() < 3 or ability[chose_rival].mean() > ability[chose_key].mean())


def stronger_half(ability: Floats) -> Flags:
    return ability >= float(np.median(ability))


def ability_bands(ability: Floats) -> list[Flags]:
    """Students of like ability, in bands of about equal size. Equal scores share a band."""
    count = min(max(len(ability) // _STUDENTS_TO_A_BAND, 1), _MOST_BANDS)
    band = np.searchsorted(np.quantile(ability, np.arange(1, count) / count), ability)
    return [band == each for each in np.unique(band)]


def harder_test(passed: Flags, group: Flags, bands: list[Flags]) -> tuple[float, float]:
    """The chance of so few passes in `group` if only ability mattered, and the number of passes to expect.

    This is the exact, one-sided Cochran-Mantel-Haenszel test: within a band the group's passes are hypergeometric,
    and their sum is a convolution. A normal approximation raises false alarms on small groups and easy questions.
    """
    chances, fewest = np.ones(1), 0
    for band in bands:
        size, passes, drawn = (int(np.count_nonzero(each)) for each in (band, band & passed, band & group))
        possible = np.arange(max(0, drawn - (size - passes)), min(passes, drawn) + 1)
        ways = _log_binomials(passes)[possible] + _log_binomials(size - passes)[drawn - possible]
        chances = np.convolve(chances, _chances(ways))
        fewest += int(possible[0])
    counts = fewest + np.arange(len(chances))
    return min(float(chances[counts <= np.count_nonzero(passed & group)].sum()), 1), float(chances @ counts)


def holm(p_values: Floats) -> Floats:
    """P-values adjusted so that the chance of any false alarm among them all stays within the level."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
