"""When a lesson comes first, how its examples fade, and which questions have been helped."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from msgspec import Struct

from quizgen.learning.log import AnswerEntry, HelpEntry, StepEntry
from quizgen.model.records import numbers_of

PLACED_IN_TOPIC, PLACED_EVERYWHERE = 2, 4
"""Right first answers, given without the lesson, after which lessons stop coming first."""
SETBACK = 2
"""How many of those a wrong first answer, or a lesson that was wanted, takes away."""
MOST_PRACTICE = 7
MOST_MISSES = 3
"""The practice after a lesson ends with this many questions or misses, even without two right in a row."""
MOST_REMEMBERED = 50

Outcome = Literal["right", "helped", "wrong"]


class Helped(Struct, array_like=True):
    """The help given on a question that has not been answered since."""

    day: date
    help: list[str]


class Teaching(Struct, kw_only=True):
    """What a learner has been taught, and what they have shown that they need not be."""

    met: set[str] = set()
    """Skills with an answered question."""
    read: set[str] = set()
    """Skills whose lesson was read."""
    spared: set[str] = set()
    """Skills that were met without their lesson being offered."""
    owed: set[str] = set()
    """Spared skills that have just been missed."""
    placement: int = 0
    topic_placement: dict[str, int] = {}
    helped: dict[str, Helped] = {}
    """By a question's `numbers`, so that meeting it again after a skip or a restart does not make it unaided."""
    steps: dict[str, list[str]] = {}
    """For the latest answers' ids, those of their steps, which an undo takes back with them."""

    def is_placed(self, topic: str) -> bool:
        return self.placement >= PLACED_EVERYWHERE or self.topic_placement.get(topic, 0) >= PLACED_IN_TOPIC

    def lesson_due(self, skill: str, topic: str) -> bool:
        """Whether the lesson comes before the skill's next question."""
        return skill in self.owed or not (skill in self.met or skill in self.read or self.is_placed(topic))

    def help_on(self, numbers: str, today: date) -> list[str]:
        """The help that a question with these numbers has had today."""
        helped = self.helped.get(numbers)
        return [*helped.help] if helped and helped.day >= today else []

    def note_answer(self, answer: AnswerEntry, skill: str) -> None:
        topic = answer.question.topic
        self.owed.discard(skill)
        if skill not in self.met and skill not in self.read:
            # No lesson comes before an exam's question.
            if self.is_placed(topic) or answer.graded:
                self.spared.add(skill)
            self._place(topic, 1 if answer.right_unaided else -SETBACK)
        self.met.add(skill)
        if skill in self.spared and not answer.right_unaided:
            self.spared.remove(skill)
            self.owed.add(skill)
        if answer.help:
            self.helped.pop(numbers_of(answer.question.template, answer.question.given), None)

    def note_step(self, step: StepEntry) -> None:
        self.steps.setdefault(step.of, []).append(step.id)
        _forget_oldest(self.steps)

    def note_help(self, entry: HelpEntry, skill: str) -> None:
        if entry.numbers:
            self.helped[entry.numbers] = Helped(entry.day, [*self.help_on(entry.numbers, entry.day), entry.help])
            _forget_oldest(self.helped)
        if entry.help == "lesson":
            if skill not in self.met and skill not in self.read:
                self._place(entry.topic, -SETBACK)
            self.read.add(skill)
            self.spared.discard(skill)
            self.owed.discard(skill)

    def _place(self, topic: str, change: int) -> None:
        self.placement = min(max(self.placement + change, 0), 2 * PLACED_EVERYWHERE)
        self.topic_placement[topic] = min(max(self.topic_placement.get(topic, 0) + change, 0), 2 * PLACED_IN_TOPIC)


def needs_practice(outcomes: Sequence[Outcome]) -> bool:
    """Whether the practice after a lesson goes on, given how its questions have gone."""
    return outcomes[-2:] != ["right", "right"] and outcomes.count("wrong") < MOST_MISSES


def steps_to_show(count: int, outcomes: Sequence[Outcome]) -> int:
    """How many of `count` steps are worked for the learner: all but the last, then fewer with each success."""
    shown = count - 1
    for outcome in outcomes:
        shown = min(max(2 * shown, count // 2), count - 1) if outcome == "wrong" else shown // 2
    return shown


def _forget_oldest(items: dict[str, Helped] | dict[str, list[str]]) -> None:
    if len(items) > MOST_REMEMBERED:
        del items[next(iter(items))]
