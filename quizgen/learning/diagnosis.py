"""Which mistakes a learner holds, by Bayes' rule."""

from collections import Counter
from math import prod

from msgspec import Struct

from quizgen.learning.log import Answer
from quizgen.model.question import Explanation

PRIOR = 0.04
NAMED, CLEARED = 0.85, 0.5
"""A mistake is named when the belief reaches the first, and stays so until it falls below the second."""
LOWEST, HIGHEST = 0.01, 0.995
"""Never certain either way, so that a few answers can always change a belief."""
FOLLOWED = 0.8
"""How often someone who holds a mistake makes it."""
SLIP_RATE, SLIP_RATE_WEIGHT, SLIP_RATE_MEMORY = 0.1, 8, 30
"""The share of answers that are wrong for no lasting reason: where it starts, and its least and most inertia."""
TYPED_SLIP_SHARE = 0.1
"""The chance that a typed slip lands on one given known wrong answer."""
GUESSING_LOWEST, GUESSING_HIGHEST = 0.02, 0.95

_FOLLOWED_ODDS = FOLLOWED / (1 - FOLLOWED)


class Beliefs(Struct):
    chances: dict[str, float] = {}
    named: list[str] = []
    slip_rate: float = SLIP_RATE
    answers: int = 0
    guessing: float = GUESSING_LOWEST
    """The chance that options are now being picked blindly. `chances` suppose that they are not."""


def revise(beliefs: Beliefs, answer: Answer) -> None:
    """Each mistake that could have shown competes for the answer with the others, and with a slip or a guess."""
    if answer.typed is None:
        return
    chances = beliefs.chances
    shown = Counter([way[0] for trap in answer.traps for way in trap if len(way) == 1])
    ways = answer.explanations
    # A mistake's pull is the odds that it is made on this question.
    pull = {}
    for mistake in (*shown, *answer.mistakes):
        made = FOLLOWED * chances.get(mistake, PRIOR)
        pull[mistake] = made / (1 - made)
    pairs = [way for way in ways if len(way) > 1]
    all_singles = 1 + sum([pull[mistake] for mistake in shown])
    unprompted = _chance_unprompted(beliefs.slip_rate, answer)

    def pull_of(way: Explanation) -> float:
        return prod([pull[mistake] for mistake in way])

    def toward_answer() -> float:
        # One mistake may lie behind several options, which then share it.
        return unprompted + sum([pull_of(way) / (shown[way[0]] if len(way) == 1 else 1) for way in ways])

    def likelihood(mistake: str, supposed: float) -> float:
        actual, pull[mistake] = pull[mistake], supposed
        everything = all_singles + (supposed - actual) * (mistake in shown) + sum(map(pull_of, pairs))
        chance = toward_answer() / everything
        pull[mistake] = actual
        return chance

    if answer.option_count:
        expected = toward_answer() / (all_singles + sum(map(pull_of, pairs)))
        guessing = _updated(beliefs.guessing, 1 / answer.option_count / expected)
        beliefs.guessing = min(max(guessing, GUESSING_LOWEST), GUESSING_HIGHEST)
    trust = 1 - beliefs.guessing if answer.option_count else 1

    involved = answer.mistakes
    for mistake in pull:
        if mistake in involved:
            ratio = likelihood(mistake, _FOLLOWED_ODDS) / likelihood(mistake, 0)
        else:
            others = all_singles - pull[mistake]
            ratio = others / (others + _FOLLOWED_ODDS)
        before = chances.get(mistake, PRIOR)
        after = chances[mistake] = LOWEST + (HIGHEST - LOWEST) * _updated(before, ratio)
        if after * trust >= NAMED and mistake not in beliefs.named:
            beliefs.named.append(mistake)
        elif after < CLEARED <= before and mistake in beliefs.named:
            beliefs.named.remove(mistake)

    slipped = 0 if answer.correct else unprompted / toward_answer()
    beliefs.answers += 1
    beliefs.slip_rate += (slipped - beliefs.slip_rate) / min(SLIP_RATE_WEIGHT + beliefs.answers, SLIP_RATE_MEMORY)


def _updated(chance: float, likelihood_ratio: float) -> float:
    return chance * likelihood_ratio / (chance * likelihood_ratio + 1 - chance)


def _chance_unprompted(slip_rate: float, answer: Answer) -> float:
    """The chance of this answer from someone who follows no mistake."""
    slip_rate = max(slip_rate, SLIP_RATE)
    if answer.correct:
        return 1 - slip_rate
    return slip_rate / max(1, answer.option_count - 1) if answer.option_count else slip_rate * TYPED_SLIP_SHARE
