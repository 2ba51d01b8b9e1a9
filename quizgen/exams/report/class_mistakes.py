"""Which mistakes a class holds: those that its answers show more often than guessing would."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from math import comb

from msgspec import Struct, field

from quizgen.exams.report.analysis import binomial_tail
from quizgen.exams.report.facts import Exposed, Picked
from quizgen.exams.report.observations import Observations

COMMON_LEVEL, RARE_LEVEL = 0.01, 0.001
"""For a mistake that a third of the class shows, and for the many rarer ones, among which luck has more tries."""
FEWEST_HOLDERS = 2


class ClassMistake(Struct):
    """How often a class made one mistake. A student is an index into the graded copies."""

    id: str
    chances: Counter[int] = field(default_factory=Counter)
    """By student, the answers that could have shown it."""
    fitting: Counter[int] = field(default_factory=Counter)
    """By student, the answers that it explains."""
    ambiguous: int = 0
    """Fitting answers that other mistakes explain too."""
    by_luck: float = 0
    """The fitting answers to expect if the same wrong answers had been picked at random."""
    by_guessing: float = 0
    """The fitting answers to expect if every answer had been a guess."""
    slots: set[int] = field(default_factory=set)
    examples: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    """By language, its plainest case: the number of mistakes involved, the slot and the student."""
    held: bool = False
    """Whether neither guessing nor a mistake with more holders accounts for it."""

    @property
    def holders(self) -> list[int]:
        """The students who showed it on at least half of their chances."""
        return sorted(student for student, count in self.fitting.items() if 2 * count >= self.chances[student])


class _Luck(Struct):
    """Of the wrong answers that could have fitted a mistake, how many did and how many would by luck."""

    answers: int = 0
    fitting: int = 0
    expected: float = 0


def class_mistakes(seen: Observations) -> list[ClassMistake]:
    """The mistakes that some answer fits: first those held, by their number of holders, then the likeliest."""
    mistakes, wrong_answers = _counted(seen)
    for mistake_id, luck in _luck(wrong_answers, set()).items():
        mistakes[mistake_id].by_luck = luck.expected
    rest = [mistake for _, mistake in sorted(mistakes.items()) if mistake.fitting]
    rest.sort(key=lambda each: (-len(each.holders), -each.fitting.total(), each.ambiguous, each.chances.total()))
    candidates = [mistake for mistake in rest if len(mistake.holders) >= FEWEST_HOLDERS]
    held: list[ClassMistake] = []
    while True:
        # What a held mistake explains is no evidence for another that happens to give the same answer.
        unexplained = _luck(wrong_answers, {mistake.id for mistake in held})
        p_values = {mistake.id: _p_value(mistake, unexplained[mistake.id]) for mistake in rest}
        found = next((each for each in candidates if p_values[each.id] <= _level(each, seen.students)), None)
        if found is None:
            break
        found.held = True
        held.append(found)
    held.sort(key=lambda mistake: -len(mistake.holders))
    rest.sort(key=lambda mistake: p_values[mistake.id])
    return held + [mistake for mistake in rest if not mistake.held]


def _counted(seen: Observations) -> tuple[dict[str, ClassMistake], Counter[Picked]]:
    mistakes: dict[str, ClassMistake] = {}
    wrong_answers: Counter[Picked] = Counter()
    for slot in seen.slots:
        for chance, students in seen.facts(slot, Exposed):
            if chance.answered:
                mistake = mistakes.setdefault(chance.mistake, ClassMistake(chance.mistake))
                mistake.chances.update(students.tolist())
                mistake.by_guessing += chance.by_guessing * len(students)
        for answer, students in seen.facts(slot, Picked):
            wrong_answers[answer] += len(students)
            fitted = _mistakes_of(answer.picked)
            for mistake_id in fitted:
                mistake, case = mistakes[mistake_id], (len(fitted), slot.slot, int(students[0]))
                mistake.fitting.update(students.tolist())
                mistake.ambiguous += 0 if mistake_id in answer.certain else len(students)
                mistake.slots.add(slot.slot)
                mistake.examples[answer.lang] = min(case, mistake.examples.get(answer.lang, case))
    return mistakes, wrong_answers


def _luck(wrong_answers: Counter[Picked], set_aside: Set[str]) -> defaultdict[str, _Luck]:
    """By mistake, leaving out every option that one of the mistakes `set_aside` explains."""
    found: defaultdict[str, _Luck] = defaultdict(_Luck)
    for answer, count in wrong_answers.items():
        picked = [option for option in answer.picked if set_aside.isdisjoint(option)]
        options = picked + [option for option in answer.passed_over if set_aside.isdisjoint(option)]
        for mistake_id in _mistakes_of(options) if picked else ():
            others = sum(mistake_id not in option for option in options)
            chance_to_miss = comb(others, len(picked)) / comb(len(options), len(picked))
            luck = found[mistake_id]
            luck.answers += count
            luck.fitting += count if any(mistake_id in option for option in picked) else 0
            luck.expected += count * (1 - chance_to_miss)
    return found


def _level(mistake: ClassMistake, students: int) -> float:
    return COMMON_LEVEL if 3 * len(mistake.holders) >= students else RARE_LEVEL


def _p_value(mistake: ClassMistake, luck: _Luck) -> float:
    """The probability that guessing gives so many fitting answers."""
    if luck.fitting < FEWEST_HOLDERS:
        return 1
    among_wrong = binomial_tail(luck.fitting, luck.answers, luck.expected / luck.answers)
    # Where the mistake is behind every wrong option, as in true or false, only the number who chose them tells.
    chances = mistake.chances.total()
    among_all = binomial_tail(luck.fitting, chances, mistake.by_guessing / chances)
    return min(among_wrong, among_all)


def _mistakes_of(options: Iterable[tuple[str, ...]]) -> set[str]:
    return {mistake for option in options for mistake in option}
