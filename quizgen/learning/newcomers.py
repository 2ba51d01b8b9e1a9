"""The order in which skills start, and the prerequisites that hold them back."""

from collections import Counter
from collections.abc import Iterator, Sequence

from quizgen.learning.picks import Pick, Situation, Skill, Turn

LOOK_AHEAD = 3
"""How far a skill may move up the queue for the sake of a change of topic."""
MOST_PER_SKILL = 4


def unpassed(now: Situation, turns: Sequence[Turn]) -> set[str]:
    """The skills that nothing may build on yet.

    One that the learner has left out, or skipped without ever trying it, counts only if they are stuck on it.
    """
    state = now.state
    passed_over = {turn.skill for turn in turns if turn.correct is None} - state.knowledge.skills.keys()
    stuck = {skill for skill, attempts in state.attempts.items() if attempts.stuck} - state.suspended
    return stuck | ({skill.id for skill in now.skills if not state.attempts_at(skill.id).passed} - passed_over)


def waits_for(now: Situation, skill: Skill, lacking: set[str]) -> set[str]:
    """Which of the `lacking` skills keep this one from starting."""
    return set() if skill.id in now.named else lacking.intersection(skill.prerequisites)


def new_picks(now: Situation, turns: Sequence[Turn], topic: str | None, pressing: int = 0) -> Iterator[Pick]:
    """The skills that can start if all goes well, each after the questions that confirm its prerequisites.

    The first `pressing` start whatever becomes of their prerequisites, those with passed ones first. Otherwise it is
    easy before hard, problems before concepts, and foundations before the rest.
    """
    state, asked, lacking = now.state, Counter(turn.skill for turn in turns), unpassed(now, turns)
    skipped = {turn.skill for turn in turns if turn.correct is None}
    unconfirmed = {
        skill.id: skill
        for skill in now.started
        if skill.id in lacking - skipped and skill.id not in state.missed and asked[skill.id] < MOST_PER_SKILL
    }
    needs = {skill.id: waits_for(now, skill, lacking) for skill in now.unseen}

    def rank(skill: Skill) -> tuple[bool, int, bool, bool, int]:
        on_shaky_ground = bool(needs[skill.id]) or not state.missed.keys().isdisjoint(skill.prerequisites)
        return skill.beyond, skill.difficulty, skill.concept, on_shaky_ground, -skill.dependents

    waiting = {skill.id: skill for skill in sorted(now.unseen, key=rank) if not asked[skill.id]}
    while waiting:
        ready = [skill for skill in waiting.values() if waiting.keys().isdisjoint(skill.prerequisites)]
        if pressing > 0:
            ready = sorted(ready, key=lambda skill: (skill.beyond, len(needs[skill.id] & lacking)))
        else:
            ready = [skill for skill in ready if needs[skill.id] & lacking <= unconfirmed.keys()]
        if not ready:
            return
        ready = [skill for skill in ready if waiting.keys().isdisjoint(skill.after)] or ready
        ready = ready[: 1 if pressing > 0 else LOOK_AHEAD + 1]
        skill = change_of_topic([skill for skill in ready if rank(skill)[:4] == rank(ready[0])[:4]], topic)
        if pressing <= 0:
            for earlier in sorted(needs[skill.id] & lacking):
                lacking.remove(earlier)
                yield Pick(unconfirmed[earlier], "confirm")
        topic, pressing = skill.topic, pressing - 1
        lacking.discard(skill.id)
        yield Pick(waiting.pop(skill.id), "new")


def change_of_topic(skills: Sequence[Skill], topic: str | None) -> Skill:
    return next((skill for skill in skills[: LOOK_AHEAD + 1] if skill.topic != topic), skills[0])
