"""Which mistakes a learner holds, by Bayes' rule."""

from collections import Counter
from collections.abc import Collection, Mapping
from math import prod

from msgspec import Struct, field

from quizgen.learning.guesses import Guessing
from quizgen.learning.log import Attempt
from quizgen.model.commonness import RARE

PRIOR = 0.04
NAMED, CLEARED = 0.85, 0.5
"""A mistake is named when the belief reaches the first, and stays so until it falls below the second."""
LOWEST, HIGHEST = 0.01, 0.995
"""Never certain either way, so that a few answers can always change a belief."""
FOLLOWED = 0.8
"""How often someone who holds a mistake makes it."""
SLIP_RATE, SLIP_RATE_WEIGHT, SLIP_RATE_MEMORY = 0.1, 8, 30
"""The share of answers that are wrong for no lasting reason: where it starts, and its least and most inertia."""
WORKING_SLIP_RATE = 0.3
"""More slips than this are put down to guessing."""
TYPED_SLIP_SHARE = 0.1
"""The chance that a typed slip lands on one given known wrong answer."""

_FOLLOWED_ODDS = FOLLOWED / (1 - FOLLOWED)


class Beliefs(Struct):
    """What a learner's answers suggest about the mistakes that they hold."""

    chances: dict[str, float] = {}
    """The chance that each mistake is held, supposing that the learner is not guessing."""
    named: list[str] = []
    slip_rate: float = SLIP_RATE
    answers: int = 0
    guessing: Guessing = field(default_factory=Guessing)


class _Causes:
    """What could lead to one answer. Each mistake has a pull: the odds that it is made on this question."""

    def __init__(self, answer: Attempt, chances: Mapping[str, float]) -> None:
        self._ways = answer.explanations
        # One mistake may lie behind several options, which then share its pull.
        self._options = Counter([way[0] for trap in answer.traps for way in trap if len(way) == 1])
        self.pulls = {}
        for mistake in (*self._options, *answer.mistakes):
            made = FOLLOWED * _belief(chances, mistake, answer)
            self.pulls[mistake] = made / (1 - made)

    def toward_answer(self, pulls: Mapping[str, float]) -> float:
        singles = sum([pulls[way[0]] / self._options[way[0]] for way in self._ways if len(way) == 1])
        return singles + self._of_pairs(pulls)

    def total(self, pulls: Mapping[str, float]) -> float:
        """The pull towards all answers together. Following no mistake has a pull of 1."""
        return 1 + sum([pulls[mistake] for mistake in self._options]) + self._of_pairs(pulls)

    def chance(self, unprompted: float, supposed: Mapping[str, float]) -> float:
        """The chance of the answer, with the `supposed` pulls in place of those believed."""
        pulls = {**self.pulls, **supposed}
        return (unprompted + self.toward_answer(pulls)) / self.total(pulls)

    def _of_pairs(self, pulls: Mapping[str, float]) -> float:
        return sum([prod([pulls[mistake] for mistake in way]) for way in self._ways if len(way) > 1])


def revise(beliefs: Beliefs, answer: Attempt) -> None:
    """Updates the beliefs: each mistake that could have shown competes with the others, a slip and a guess."""
    # A hint steers the learner round a mistake, so avoiding it then says nothing.
    if answer.typed is None or (answer.help and not answer.mistakes):
        return
    causes, shown = _Causes(answer, beliefs.chances), answer.mistakes
    toward_answer, total = causes.toward_answer(causes.pulls), causes.total(causes.pulls)
    slip_rate = max(beliefs.slip_rate, SLIP_RATE)
    beliefs.guessing.observe(answer, _chance_if_working(answer, causes, slip_rate))

    unprompted = _chance_unprompted(answer, slip_rate, TYPED_SLIP_SHARE)
    for mistake, pull in causes.pulls.items():
        if mistake in shown:
            ratio = causes.chance(unprompted, {mistake: _FOLLOWED_ODDS}) / causes.chance(unprompted, {mistake: 0})
        else:
            ratio = (total - pull) / (total - pull + _FOLLOWED_ODDS)
        if answer.help and ratio < 1:
            continue
        belief = LOWEST + (HIGHEST - LOWEST) * _updated(_belief(beliefs.chances, mistake, answer), ratio)
        beliefs.chances[mistake] = belief
        if belief < CLEARED and mistake in beliefs.named:
            beliefs.named.remove(mistake)
    _name_mistakes(beliefs, shown)

    slipped = 0 if answer.correct else unprompted / (unprompted + toward_answer)
    beliefs.answers += 1
    beliefs.slip_rate += (slipped - beliefs.slip_rate) / min(SLIP_RATE_WEIGHT + beliefs.answers, SLIP_RATE_MEMORY)


def evidence(beliefs: Beliefs) -> dict[str, float]:
    """How many times likelier than at first each mistake is, where the learner has shown it."""
    return {mistake: chance / PRIOR for mistake, chance in beliefs.chances.items() if chance > PRIOR}


def _belief(chances: Mapping[str, float], mistake: str, answer: Attempt) -> float:
    """A rare mistake that has not shown before gets less of the blame than a common one that explains as much."""
    belief = chances.get(mistake, PRIOR)
    return belief * RARE if mistake in answer.rare and belief <= PRIOR else belief


def _chance_if_working(answer: Attempt, causes: _Causes, slip_rate: float) -> float:
    """The chance of this answer from someone who is not guessing. Over all answers it adds up to at most 1."""
    share = min(TYPED_SLIP_SHARE, 1 / max(1, len(answer.traps)))
    unprompted, pulls = _chance_unprompted(answer, min(slip_rate, WORKING_SLIP_RATE), share), causes.pulls
    other_pairs = [way for trap in answer.traps if trap != answer.explanations for way in trap if len(way) > 1]
    elsewhere = sum([prod([pulls.get(mistake, 0) for mistake in way]) for way in other_pairs])
    return (unprompted + causes.toward_answer(pulls)) / (causes.total(pulls) + elsewhere)


def _name_mistakes(beliefs: Beliefs, shown: Collection[str]) -> None:
    """Names the mistakes that are likely enough once guessing is allowed for."""
    for mistake, belief in beliefs.chances.items():
        # The evidence for a mistake that did not show just now is older, so any earlier guess counts against it.
        in_earnest = beliefs.guessing.working if mistake in shown else beliefs.guessing.never
        if belief * in_earnest >= NAMED and mistake not in beliefs.named:
            beliefs.named.append(mistake)


def _updated(chance: float, likelihood_ratio: float) -> float:
    return chance * likelihood_ratio / (chance * likelihood_ratio + 1 - chance)


def _chance_unprompted(answer: Attempt, slip_rate: float, typed_share: float) -> float:
    """The chance of this answer from someone who follows no mistake."""
    if answer.correct:
        return 1 - slip_rate
    return slip_rate / max(1, answer.option_count - 1) if answer.option_count else slip_rate * typed_share
