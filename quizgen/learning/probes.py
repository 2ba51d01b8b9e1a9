"""The question that would tell most about a learner's mistakes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from math import log

from quizgen.answers.choice import ChoiceAnswer
from quizgen.learning.diagnosis import FOLLOWED, PRIOR, Beliefs
from quizgen.model.answer import Explanation, mistakes_behind, mistakes_in
from quizgen.model.question import Question

TYPED_CANDIDATES, CHOICE_CANDIDATES, MOST_CANDIDATES = 6, 12, 20
SUSPECTED = 0.15
EXCHANGES, WORTH_EXCHANGING = 3, 1.05
SURE_ENOUGH = 0.6
"""Beliefs are capped at this, so that a mistake we are sure of is still put in the learner's way."""


def most_telling(beliefs: Beliefs, candidates: Iterable[Question], mistake: str | None = None) -> Question:
    """One of the first few candidates, perhaps with a wrong option exchanged for one that tests more.

    It can show `mistake` if any of them can, however little that is suspected.
    """
    if mistake is None:
        return _greatest_gain(beliefs.chances, candidates)
    chances = beliefs.chances | {mistake: 1}
    questions = [_sharpened(question, chances) for question in islice(candidates, MOST_CANDIDATES)]
    showing = [question for question in questions if any(mistake in mistakes_in(trap) for trap in question.traps)]
    return _greatest_gain(chances, showing or questions)


def _greatest_gain(believed: Mapping[str, float], candidates: Iterable[Question]) -> Question:
    """The candidate expected to tell most. More are looked at while the chief suspect has not shown on its own."""
    stream = (_sharpened(question, believed) for question in candidates)
    questions = [next(stream)]
    questions += islice(stream, (CHOICE_CANDIDATES if questions[0].options else TYPED_CANDIDATES) - 1)
    splits = [_split(question) for question in questions]
    named = [each for question in questions for part in question.parts for each in mistakes_behind(part.answer.wrong)]
    chances = {each: believed.get(each, PRIOR) for each in named}
    chief = max(chances, key=chances.__getitem__, default="")
    if chances.get(chief, 0) >= SUSPECTED and not any((chief,) in split for split in splits):
        for question in islice(stream, MOST_CANDIDATES - len(questions)):
            questions.append(question)
            splits.append(_split(question))
            if (chief,) in splits[-1]:
                break
    odds = {mistake: 1 / (1 - min(chance, SURE_ENOUGH)) - 1 for mistake, chance in chances.items()}
    total = 1 + sum(odds.values())
    gains = [_gain([sum([odds.get(each, 0) for each in group]) / total for group in split]) for split in splits]
    # Rounded, so that the last bit of a platform's logarithm does not settle a tie.
    return questions[gains.index(max(gains, key=lambda gain: round(gain, 9)))]


def _sharpened(question: Question, chances: Mapping[str, float]) -> Question:
    """The question with its least likely wrong options exchanged for likelier mistakes, which may be seldom drawn.

    Equal beliefs change nothing, which leaves the options as they were balanced against guessing.
    """

    def likeliest(ways: tuple[Explanation, ...]) -> float:
        return max([chances.get(each, PRIOR) for way in ways for each in way], default=0)

    def can_offer(explanation: Explanation) -> bool:
        return len(explanation) == 1 and question.commonness.is_offered(explanation)

    if not question.options or not isinstance(choice := question.answer, ChoiceAnswer):
        return question
    for _ in range(EXCHANGES):
        offered = {option.value for option in choice.options}
        # Statements, and options that number the rows of a table, stand or fall together.
        if isinstance(choice.key, str) or offered == set(range(1, len(offered) + 1)):
            break
        spare = {value: ways for value, ways in choice.wrong.items() if value not in offered and can_offer(ways[0])}
        if not spare:
            break
        value = max(spare, key=lambda each: likeliest(spare[each]))
        wrong_options = [option for option in choice.options if not option.correct]
        weakest = min(wrong_options, key=lambda option: likeliest(option.explanations))
        if likeliest(spare[value]) < WORTH_EXCHANGING * likeliest(weakest.explanations):
            break
        # Two mistakes together are shown only beside both halves, so that option is the first to go.
        double = next((each for each in wrong_options if any(len(way) > 1 for way in each.explanations)), None)
        choice = choice.offering((double or weakest).label, value)
    return question.with_answer(choice)


def _split(question: Question) -> list[tuple[str, ...]]:
    """The single mistakes that can show, grouped by the answer they lead to."""
    return list(dict.fromkeys([mistakes_in(trap) for trap in question.traps if trap and len(trap[0]) == 1]))


def _gain(groups: Sequence[float]) -> float:
    """Mutual information between the answer and the group of the mistake held, given each group's chance."""
    followed = [FOLLOWED * group for group in groups]
    return _entropy([*followed, 1 - sum(followed)]) - sum(groups) * _entropy([FOLLOWED, 1 - FOLLOWED])


def _entropy(chances: Iterable[float]) -> float:
    return -sum([chance * log(chance) for chance in chances if chance > 0])
