"""How the task changes for a learner who keeps missing a skill."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from quizgen.learning.picks import Pick, Remedy, Situation, Turn
from quizgen.learning.state import LearnerState

_FIRST_REMEDY_AFTER = 2
_LADDER: tuple[Remedy, ...] = ("example", "smaller", "different")


def remedy_for(state: LearnerState, skill: str) -> Remedy | None:
    """After one miss there is a plain second try. Each further miss brings the next remedy, round and round."""
    misses = state.attempts_at(skill).misses
    if misses < _FIRST_REMEDY_AFTER or skill not in state.missed:
        return None
    return _LADDER[(misses - _FIRST_REMEDY_AFTER) % len(_LADDER)]


def with_remedies(now: Situation, turns: Sequence[Turn], queue: Sequence[Pick]) -> Iterator[Pick]:
    """The queue with each task changed. A skill that is back from a rest follows its nearest sound prerequisite."""
    state, asked = now.state, {turn.skill for turn in turns}
    brought_forward = set[str]()
    for pick in queue:
        skill = pick.skill
        if skill.id in brought_forward:
            continue
        remedy = None if pick.reason == "exam" else remedy_for(state, skill.id)
        if remedy and state.attempts_at(skill.id).rests and skill.id not in asked:
            sound = [s for s in now.started if s.id in skill.prerequisites and not state.attempts_at(s.id).stuck]
            nearest = min(sound, key=lambda each: each.dependents, default=None)
            if nearest and nearest.id not in asked:
                asked.add(nearest.id)
                brought_forward.add(nearest.id)
                yield Pick(nearest, "due", remedy="prerequisite")
        asked.add(skill.id)
        yield replace(pick, remedy=remedy) if remedy else pick
