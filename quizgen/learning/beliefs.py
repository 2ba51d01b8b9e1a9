"""The chance that a learner holds each mistake, updated by Bayes' rule after each answer."""

from collections.abc import Mapping
from math import prod

from quizgen.learning.log import Answer

PRIOR = 0.1
HELD = 0.5
FOLLOWED = 0.8
"""How often someone who holds a mistake makes it."""
CHOSEN_BY_CHANCE, TYPED_BY_CHANCE = 0.08, 0.02
# Never certain either way, so that a few answers can always change the belief.
LOWEST, HIGHEST = 0.02, 0.99


def revised(beliefs: Mapping[str, float], answer: Answer) -> dict[str, float]:
    """New beliefs in the mistakes that this answer is evidence about."""
    if answer.typed is None:
        return {}
    by_chance = CHOSEN_BY_CHANCE if answer.option_count else TYPED_BY_CHANCE

    def chance_of_answer(mistake: str, held: float) -> float:
        if mistake not in answer.mistakes:
            return 1 - FOLLOWED * held
        causes = (
            prod(held if part == mistake else beliefs.get(part, PRIOR) for part in explanation)
            for explanation in answer.explanations
        )
        return 1 - (1 - by_chance) * prod(1 - FOLLOWED * cause for cause in causes)

    changes = {}
    for mistake in (*answer.possible_mistakes, *answer.mistakes):
        belief = beliefs.get(mistake, PRIOR)
        with_it, without_it = belief * chance_of_answer(mistake, 1), (1 - belief) * chance_of_answer(mistake, 0)
        changes[mistake] = min(max(with_it / (with_it + without_it), LOWEST), HIGHEST)
    return changes


def held_mistakes(beliefs: Mapping[str, float]) -> list[tuple[str, float]]:
    """Likeliest first."""
    return sorted((item for item in beliefs.items() if item[1] >= HELD), key=lambda item: (-item[1], item[0]))
