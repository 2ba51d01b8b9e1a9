"""Which skill comes next: an exam's misses, held mistakes, what is due, what is new, then the least practised."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import islice
from math import log1p
from typing import Literal

from msgspec import Struct

from quizgen.learning.knowledge import held_mistakes, predict, suspicion
from quizgen.learning.schedule import due_on, new_allowance
from quizgen.learning.state import LearnerState

RETRY_GAP = 3
"""Questions between a miss and its second try, where there are that many to ask."""
MISTAKES_AT_ONCE = 3
CHECKS_PER_MISTAKE = 3
MOST_PER_SKILL = 4
LOOK_AHEAD = 3
"""How far a skill may move up the queue for the sake of a change of topic."""

Reason = Literal["exam", "mistake", "retry", "due", "new", "practice", "confirm", "kind"]
Remedy = Literal["example", "smaller", "different", "prerequisite"]
"""How the task is changed for a learner who keeps missing a skill."""


class Skill(Struct, frozen=True):
    """What is scheduled: one thing to know, asked by one or more templates."""

    id: str
    topic: str
    prerequisites: tuple[str, ...] = ()
    difficulty: int = 2
    """Of its easiest template."""
    concept: bool = False
    dependents: int = 0
    """How many skills build on it, directly or not."""


class Pick(Struct, frozen=True):
    """A skill to ask, and why."""

    skill: Skill
    reason: Reason
    mistake: str | None = None
    """The mistake that the question should be able to show."""
    template: str | None = None
    """The one that was missed in an exam."""
    remedy: Remedy | None = None
    stuck_on: str | None = None
    """The skill for whose sake a prerequisite is asked."""


class Turn(Struct, frozen=True):
    """A question that this sitting is done with."""

    skill: str
    template: str
    correct: bool | None
    """None when it was skipped."""
    mistake: str | None = None
    hints: tuple[str, ...] = ()
    """For each hint that was given, the id of its part."""

    @property
    def missed(self) -> bool:
        """Whether it was answered wrongly, or only with help."""
        return self.correct is not None and (not self.correct or bool(self.hints))


class Situation(Struct, frozen=True):
    """All that the queue depends on: the skills on offer, the learner's state and the day."""

    skills: Sequence[Skill]
    state: LearnerState
    today: date
    can_show: Callable[[str, str], bool] = lambda skill, mistake: True
    """Whether a skill's templates still have a mistake. It is slow, so it is asked last."""

    @property
    def started(self) -> list[Skill]:
        return [skill for skill in self.skills if skill.id in self.state.knowledge.skills]

    def priority(self, skill: Skill) -> tuple[bool, float]:
        """Highest if last missed, then by the risk of a miss. Suspect mistakes and dependent skills add weight."""
        knowledge = self.state.knowledge
        risk = 1 - predict(knowledge, skill.id, self.today) + suspicion(knowledge, self.state.traps.get(skill.id, ()))
        return skill.id in self.state.missed, risk * (1 + log1p(skill.dependents) / 4)


def review_queue(now: Situation, turns: Sequence[Turn] = ()) -> list[Pick]:
    """What is left of today's review, however long it would take."""
    allowance = new_allowance(now.state, now.today, len(now.skills) - len(now.started))
    # A new skill that is skipped has used its place, or skipping would never bring the end nearer.
    skipped = {turn.skill for turn in turns} - now.state.knowledge.skills.keys()
    return _queue(now, turns, max(0, allowance - len(skipped)))


def within_budget(queue: Sequence[Pick], state: LearnerState, seconds: float) -> list[Pick]:
    """The questions that, at this learner's pace, would be at least half done when the time is up."""
    for count, pick in enumerate(queue):
        expected = state.pace.seconds(pick.skill.id)
        if expected / 2 > seconds:
            return list(queue[:count])
        seconds -= expected
    return list(queue)


def first_review(queue: Sequence[Pick], state: LearnerState, minutes: float | None = None) -> list[Pick]:
    """The part of the queue that a review begun now would ask: at least one question, however short the time."""
    return within_budget(queue, state, (minutes or state.settings.minutes) * 60) or list(queue[:1])


def next_in_drill(now: Situation, turns: Sequence[Turn]) -> Pick:
    """What a review would ask, or else the skill asked least. No skill comes twice running if there are others."""
    previous = turns[-1].skill if turns else None
    others = [skill for skill in now.skills if skill.id != previous] or now.skills
    if queue := [pick for pick in _queue(now, turns, LOOK_AHEAD) if pick.skill in others]:
        return queue[0]
    asked = Counter(turn.skill for turn in turns)
    fewest = min(asked[skill.id] for skill in others)
    return Pick(max((skill for skill in others if asked[skill.id] == fewest), key=now.priority), "practice")


def _queue(now: Situation, turns: Sequence[Turn], new_limit: int) -> list[Pick]:
    asked = Counter(turn.skill for turn in turns)
    by_id = {skill.id: skill for skill in now.skills}
    since = {turn.skill: len(turns) - 1 - index for index, turn in enumerate(turns)}
    # One second try each, so that a review always ends.
    missed = [by_id[t.skill] for t in turns if t.missed and asked[t.skill] == 1 and t.skill in by_id]
    urgent = {skill: Pick(skill, "retry") for skill in missed} | {pick.skill: pick for pick in _exam_checks(now, turns)}
    for check in islice(_mistake_checks(now, turns), MISTAKES_AT_ONCE):
        urgent.setdefault(check.skill, check)
    unasked = [skill for skill in now.started if not asked[skill.id] and skill not in urgent]
    due = [skill for skill in unasked if due_on(now.state, skill.id, now.today) <= now.today]
    due.sort(key=now.priority, reverse=True)
    queue = [pick for skill, pick in urgent.items() if since.get(skill.id, RETRY_GAP) >= RETRY_GAP]
    topic = by_id[turns[-1].skill].topic if turns and turns[-1].skill in by_id else None
    while due:
        skill = _change_of_topic(due, queue[-1].skill.topic if queue else topic)
        queue.append(Pick(skill, "due"))
        due.remove(skill)
    unseen = [skill for skill in now.skills if skill.id not in now.state.knowledge.skills and not asked[skill.id]]
    new = _new_skills(unseen, now.state, queue[-1].skill.topic if queue else topic)
    queue += [Pick(skill, "new") for skill in islice(new, new_limit)]
    too_soon = [pick for skill, pick in urgent.items() if since.get(skill.id, RETRY_GAP) < RETRY_GAP]
    for place, pick in enumerate(sorted(too_soon, key=lambda pick: -since[pick.skill.id])):
        queue.insert(max(place, RETRY_GAP - since[pick.skill.id]), pick)
    return queue


def _exam_checks(now: Situation, turns: Sequence[Turn]) -> list[Pick]:
    """One for each skill with a wrong answer on paper still to practise, those with the likeliest mistakes first."""
    chances = now.state.knowledge.beliefs.chances
    skipped = {turn.skill for turn in turns if turn.correct is None}

    def belief(pick: Pick) -> float:
        return chances.get(pick.mistake or "", 0)

    picks = []
    for skill in now.skills:
        if skill.id not in skipped and (misses := now.state.unpractised(skill.id)):
            ways = [Pick(skill, "exam", each, miss.template) for miss in misses for each in miss.mistakes or (None,)]
            picks.append(max(ways, key=belief))
    return sorted(picks, key=lambda pick: (belief(pick), now.priority(pick.skill)), reverse=True)


def _mistake_checks(now: Situation, turns: Sequence[Turn]) -> Iterator[Pick]:
    """For each held mistake, likeliest first, a skill on which it would show, due or not."""
    asked, checked = Counter(turn.skill for turn in turns), Counter(turn.mistake for turn in turns)
    skipped = {turn.skill for turn in turns if turn.correct is None}
    usable = [skill for skill in now.started if asked[skill.id] < MOST_PER_SKILL and skill.id not in skipped]
    taken: set[str] = set()
    for mistake, _ in held_mistakes(now.state.knowledge):
        if checked[mistake] >= CHECKS_PER_MISTAKE:
            continue
        skills = [skill for skill in usable if mistake in now.state.traps.get(skill.id, ())]
        skills.sort(key=lambda skill: (-asked[skill.id], now.priority(skill)), reverse=True)
        skill = next((skill for skill in skills if now.can_show(skill.id, mistake)), None)
        if skill and skill.id not in taken:
            taken.add(skill.id)
            yield Pick(skill, "mistake", mistake)


def _new_skills(unseen: Sequence[Skill], state: LearnerState, topic: str | None) -> Iterator[Skill]:
    """Prerequisites first. Then easy before hard, problems before concepts, and foundations before the rest."""

    def rank(skill: Skill) -> tuple[int, bool, bool, int]:
        on_shaky_ground = not state.missed.keys().isdisjoint(skill.prerequisites)
        return skill.difficulty, skill.concept, on_shaky_ground, -skill.dependents

    waiting = {skill.id: skill for skill in sorted(unseen, key=rank)}
    while waiting:
        unblocked = (skill for skill in waiting.values() if waiting.keys().isdisjoint(skill.prerequisites))
        ready = list(islice(unblocked, LOOK_AHEAD + 1))
        skill = _change_of_topic([skill for skill in ready if rank(skill)[:3] == rank(ready[0])[:3]], topic)
        topic = skill.topic
        yield waiting.pop(skill.id)


def _change_of_topic(skills: Sequence[Skill], topic: str | None) -> Skill:
    return next((skill for skill in skills[: LOOK_AHEAD + 1] if skill.topic != topic), skills[0])
