"""Which skill comes next: due first, then new, then (in a drill) whatever has been practised least."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from msgspec import Struct

from quizgen.learning.memory import Memory, recall
from quizgen.learning.state import LearnerState

NEW_SKILLS_A_DAY = 5
RETRY_GAP = 3
"""Questions between a miss and its second try, where there are that many to ask."""
TYPED_AFTER = 2


class Skill(Struct, frozen=True):
    id: str
    topic: str
    prerequisites: tuple[str, ...] = ()


class Turn(Struct, frozen=True):
    """A question that this sitting is done with."""

    skill: str
    template: str
    correct: bool | None
    """None when it was skipped."""


def due_skills(skills: Sequence[Skill], state: LearnerState, today: date) -> list[Skill]:
    """Those last missed, then the most faded."""

    def urgency(skill: Skill) -> tuple[bool, float]:
        memory = state.skills[skill.id]
        return memory.right_in_a_row > 0, recall(memory, today)

    return sorted((s for s in skills if s.id in state.skills and state.skills[s.id].due <= today), key=urgency)


def new_allowance(state: LearnerState, today: date) -> int:
    return max(0, NEW_SKILLS_A_DAY - state.new_skills_on(today))


def review_queue(skills: Sequence[Skill], state: LearnerState, today: date, turns: Sequence[Turn]) -> list[Skill]:
    """What is left of today's review."""
    return _queue(skills, state, today, turns, new_allowance(state, today))


def next_in_drill(skills: Sequence[Skill], state: LearnerState, today: date, turns: Sequence[Turn]) -> Skill:
    previous = turns[-1].skill if turns else None
    others = [skill for skill in skills if skill.id != previous] or skills
    if queue := [skill for skill in _queue(skills, state, today, turns, 1) if skill in others]:
        return queue[0]
    asked = Counter(turn.skill for turn in turns)

    def need(skill: Skill) -> tuple[int, float, int]:
        memory = state.skills.get(skill.id)
        return (asked[skill.id], recall(memory, today), memory.right_in_a_row) if memory else (asked[skill.id], 0, 0)

    return min(others, key=need)


def ready_to_type(memory: Memory | None) -> bool:
    """A right choice may be a guess, so a skill that seems known is asked without options."""
    return memory is not None and memory.right_in_a_row >= TYPED_AFTER


def _queue(
    skills: Sequence[Skill], state: LearnerState, today: date, turns: Sequence[Turn], new_limit: int
) -> list[Skill]:
    asked = Counter(turn.skill for turn in turns)
    by_id = {skill.id: skill for skill in skills}
    # One second try each, so that a review always ends.
    misses = [(index, by_id[t.skill]) for index, t in enumerate(turns) if t.correct is False and asked[t.skill] == 1]
    return [
        *(skill for index, skill in misses if len(turns) - index > RETRY_GAP),
        *(skill for skill in due_skills(skills, state, today) if not asked[skill.id]),
        *_new_skills(
            [skill for skill in skills if skill.id not in state.skills and not asked[skill.id]],
            Counter(by_id[turn.skill].topic for turn in turns),
            new_limit,
        ),
        *(skill for index, skill in misses if len(turns) - index <= RETRY_GAP),
    ]


def _new_skills(unseen: Sequence[Skill], topics_asked: Counter[str], limit: int) -> list[Skill]:
    """Prerequisites first, with topics taking turns."""
    waiting = {skill.id: skill for skill in unseen}
    chosen: list[Skill] = []
    while waiting and len(chosen) < limit:
        ready = [skill for skill in waiting.values() if waiting.keys().isdisjoint(skill.prerequisites)]
        skill = min(ready or waiting.values(), key=lambda skill: topics_asked[skill.topic])
        chosen.append(waiting.pop(skill.id))
        topics_asked[skill.topic] += 1
    return chosen
