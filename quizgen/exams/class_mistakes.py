"""How often the class made each mistake, out of the answers that could have shown it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct, field

from quizgen.exams.analysis import wilson_interval
from quizgen.exams.observations import Observation, SlotAnswers
from quizgen.model.question import Explanation, mistakes_in


class ClassMistake(Struct):
    id: str = ""
    chances: int = 0
    """Answers, not blank, to questions on which it led to a wrong answer that could be given."""
    certain: int = 0
    """Those that cannot be explained without it."""
    ambiguous: int = 0
    """Those that other mistakes explain too."""
    blame: float = 0
    """The certain answers, and its part of each ambiguous one."""
    blame_by_luck: float = 0
    """What `blame` would be if the same students had picked their wrong options at random."""
    copies_offered: set[str] = field(default_factory=set)
    copies_shown: Counter[str] = field(default_factory=Counter)
    slots: set[int] = field(default_factory=set)
    """Where it was shown."""
    examples: list[Observation] = field(default_factory=list)

    @property
    def share(self) -> float:
        return self.blame / self.chances

    @property
    def share_by_luck(self) -> float:
        return self.blame_by_luck / self.chances

    @property
    def standing(self) -> tuple[bool, bool, float]:
        """Neither one answer out of one, nor a mistake that stands behind every wrong option, should head the list."""
        at_least, _ = wilson_interval(self.blame, self.chances)
        return at_least > self.share_by_luck, self.share > self.share_by_luck + 1e-9, at_least

    @property
    def repeaters(self) -> int:
        return sum(times > 1 for times in self.copies_shown.values())


def class_mistakes(columns: Sequence[SlotAnswers]) -> list[ClassMistake]:
    """Those that some answer showed, the best supported first."""
    tallies: defaultdict[str, ClassMistake] = defaultdict(ClassMistake)
    for column in columns:
        for seen in column.observations:
            if not (seen.answer.blank or seen.answer.rekeyed or seen.answer.form == "written"):
                _count(seen, tallies)
    for id, tally in tallies.items():
        tally.id = id
    shown = [tallies[id] for id in sorted(tallies) if tallies[id].blame]
    return sorted(shown, key=lambda tally: tally.standing, reverse=True)


def _count(seen: Observation, tallies: defaultdict[str, ClassMistake]) -> None:
    answer = seen.answer
    for id in answer.exposed:
        tallies[id].chances += 1
        tallies[id].copies_offered.add(seen.copy)
    if answer.correct or (answer.form == "single" and len(answer.labels) > 1):
        return
    wrong = [option for option in seen.asked.options if option.label not in answer.key]
    picked = [option.explanations for option in wrong if option.label in answer.labels]
    for id, part in _parts([option.explanations for option in wrong], answer.exposed).items():
        tallies[id].blame_by_luck += min(sum(part) * len(picked) / len(wrong), 1)
    for id, part in _parts(picked if wrong else [answer.explanations], answer.exposed).items():
        tally, blame = tallies[id], max(part)
        tally.blame += blame
        tally.certain += blame == 1
        tally.ambiguous += blame < 1
        tally.copies_shown[seen.copy] += 1
        tally.slots.add(answer.slot)
        tally.examples.append(seen)


def _parts(answers: Sequence[tuple[Explanation, ...]], exposed: tuple[str, ...]) -> dict[str, list[float]]:
    parts: dict[str, list[float]] = {}
    for explanations in answers:
        for id, part in _shared_out(explanations):
            if id in exposed:
                parts.setdefault(id, []).append(part)
    return parts


@lru_cache(maxsize=4096)
def _shared_out(explanations: tuple[Explanation, ...]) -> tuple[tuple[str, float], ...]:
    """Each explanation is taken to be as likely as another. Two mistakes made together both take its whole part."""
    return tuple((id, sum(id in way for way in explanations) / len(explanations)) for id in mistakes_in(explanations))
