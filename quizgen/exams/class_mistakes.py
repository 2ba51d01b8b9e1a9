"""How often the class made each mistake, out of the answers that could have shown it."""

from collections import defaultdict

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from quizgen.exams.analysis import Flags, Floats, wilson_interval
from quizgen.exams.facts import Exposed, Luck, Shown
from quizgen.exams.observations import Observations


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
    offered: int = 0
    """Students who had a chance to show it."""
    shown: int = 0
    repeaters: int = 0
    slots: set[int] = field(default_factory=set)
    """Where it was shown."""
    examples: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    """By language, its plainest case: the number of mistakes involved, the slot and the student."""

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


def class_mistakes(seen: Observations) -> list[ClassMistake]:
    """Those that some answer showed, the best supported first."""
    tallies: defaultdict[str, ClassMistake] = defaultdict(ClassMistake)
    offered: defaultdict[str, Flags] = defaultdict(lambda: np.zeros(seen.students, bool))
    times_shown: defaultdict[str, NDArray[np.uint8]] = defaultdict(lambda: np.zeros(seen.students, np.uint8))
    for slot in seen.slots:
        blame, luck = (defaultdict[str, Floats](lambda: np.zeros(seen.students)) for _ in range(2))
        for chance, rows in seen.facts(slot, Exposed):
            if chance.answered:
                tallies[chance.mistake].chances += len(rows)
                offered[chance.mistake][rows] = True
        for guess, rows in seen.facts(slot, Luck):
            luck[guess.mistake][rows] = guess.blame
        for fact, rows in seen.facts(slot, Shown):
            tally, case = tallies[fact.mistake], (fact.involved, slot.slot, int(rows[0]))
            blame[fact.mistake][rows] = fact.blame
            times_shown[fact.mistake][rows] = np.minimum(times_shown[fact.mistake][rows] + 1, 2)
            tally.certain += len(rows) * (fact.blame == 1)
            tally.ambiguous += len(rows) * (fact.blame < 1)
            tally.slots.add(slot.slot)
            tally.examples[fact.lang] = min(case, tally.examples.get(fact.lang, case))
        for id, parts in blame.items():
            tallies[id].blame = _added(tallies[id].blame, parts)
        for id, parts in luck.items():
            tallies[id].blame_by_luck = _added(tallies[id].blame_by_luck, parts)
    for id, times in times_shown.items():
        tally = tallies[id]
        tally.id = id
        tally.offered, tally.shown, tally.repeaters = (int(each.sum()) for each in (offered[id], times > 0, times > 1))
    return sorted([tallies[id] for id in sorted(times_shown)], key=lambda tally: tally.standing, reverse=True)


def _added(total: float, parts: Floats) -> float:
    """Student by student, as the last bits of a sum decide the order of mistakes that tie."""
    return float(np.append(total, parts).cumsum()[-1])
