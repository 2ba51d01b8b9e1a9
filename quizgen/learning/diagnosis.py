"""Which mistakes a learner holds, by Bayes' rule, and which question would tell us most."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from math import log, prod

from msgspec import Struct

from quizgen.learning.log import Answer
from quizgen.model.question import Explanation, Question

PRIOR = 0.04
NAMED, CLEARED = 0.93, 0.5
"""A mistake is named when the belief reaches the first, and stays so until it falls below the second."""
LOWEST, HIGHEST = 0.004, 0.99
"""Never certain either way, so that a few answers can always change a belief."""
FOLLOWED = 0.8
"""How often someone who holds a mistake makes it."""
SLIP_RATE, SLIP_RATE_WEIGHT, SLIP_RATE_MEMORY = 0.1, 8, 30
"""The share of answers that are wrong for no lasting reason: where it starts, and its least and most inertia."""
TYPED_SLIP_SHARE = 0.1
"""The chance that a typed slip lands on one given known wrong answer."""
SUSPECTED = 0.15
USUAL_CANDIDATES, MOST_CANDIDATES = 8, 20

_FOLLOWED_ODDS = FOLLOWED / (1 - FOLLOWED)


class Beliefs(Struct):
    chances: dict[str, float] = {}
    named: list[str] = []
    slip_rate: float = SLIP_RATE
    answers: int = 0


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

    involved = answer.mistakes
    for mistake in pull:
        if mistake in involved:
            ratio = likelihood(mistake, _FOLLOWED_ODDS) / likelihood(mistake, 0)
        else:
            others = all_singles - pull[mistake]
            ratio = others / (others + _FOLLOWED_ODDS)
        before = chances.get(mistake, PRIOR)
        after = chances[mistake] = min(max(before * ratio / (before * ratio + 1 - before), LOWEST), HIGHEST)
        if after >= NAMED and mistake not in beliefs.named:
            beliefs.named.append(mistake)
        elif after < CLEARED <= before and mistake in beliefs.named:
            beliefs.named.remove(mistake)

    slipped = 0 if answer.correct else unprompted / toward_answer()
    beliefs.answers += 1
    beliefs.slip_rate += (slipped - beliefs.slip_rate) / min(SLIP_RATE_WEIGHT + beliefs.answers, SLIP_RATE_MEMORY)


def _chance_unprompted(slip_rate: float, answer: Answer) -> float:
    """The chance of this answer from someone who follows no mistake."""
    slip_rate = max(slip_rate, SLIP_RATE)
    if answer.correct:
        return 1 - slip_rate
    return slip_rate / max(1, answer.option_count - 1) if answer.option_count else slip_rate * TYPED_SLIP_SHARE


def pick(beliefs: Beliefs, candidates: Iterable[Question]) -> Question:
    """The greatest expected information gain. It looks further while the chief suspect has not shown on its own."""
    stream = iter(candidates)
    questions = list(islice(stream, USUAL_CANDIDATES))
    splits = [_split(question) for question in questions]
    # Capped, so that a mistake we are sure of is still put in the learner's way.
    chances = {each: min(beliefs.chances.get(each, PRIOR), 0.6) for question in questions for each in question.mistakes}
    chief = max(chances, key=chances.__getitem__, default="")
    if chances.get(chief, 0) >= SUSPECTED and not any([chief] in split for split in splits):
        for question in islice(stream, MOST_CANDIDATES - USUAL_CANDIDATES):
            questions.append(question)
            splits.append(_split(question))
            if [chief] in splits[-1]:
                break
    odds = {mistake: chance / (1 - chance) for mistake, chance in chances.items()}
    total = 1 + sum(odds.values())
    gains = [_gain([sum([odds.get(each, 0) for each in group]) / total for group in split]) for split in splits]
    # Rounded, so that the last bit of a platform's logarithm does not settle a tie.
    return questions[gains.index(max(gains, key=lambda gain: round(gain, 9)))]


def _split(question: Question) -> list[list[str]]:
    """The single mistakes that can show, grouped by the answer they lead to."""
    traps = [option.explanations for option in question.options] or question.wrong_answers.values()
    groups = [tuple([way[0] for way in trap]) for trap in traps if trap and len(trap[0]) == 1]
    return [list(group) for group in dict.fromkeys(groups)]


def _gain(groups: Sequence[float]) -> float:
    """Mutual information between the answer and the group of the mistake held, given each group's chance."""
    followed = [FOLLOWED * group for group in groups]
    return _entropy([*followed, 1 - sum(followed)]) - sum(groups) * _entropy([FOLLOWED, 1 - FOLLOWED])


def _entropy(chances: Iterable[float]) -> float:
    return -sum([chance * log(chance) for chance in chances if chance > 0])
