"""Which skill comes next: an exam's misses, held mistakes, what is due, what is new, then the least practised."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from quizgen.learning.knowledge import held_mistakes
from quizgen.learning.newcomers import LOOK_AHEAD, MOST_PER_SKILL, change_of_topic, new_picks, unpassed, waits_for
from quizgen.learning.picks import Pick, Situation, Skill, Turn
from quizgen.learning.remedies import remedy_for, with_remedies
from quizgen.learning.schedule import due_on, new_allowance
from quizgen.learning.state import LearnerState

RETRY_GAP = 3
"""Questions between a miss and its second try, where there are that many to ask."""
MISTAKES_AT_ONCE = 3
CHECKS_PER_MISTAKE = 3


def review_queue(now: Situation, turns: Sequence[Turn] = ()) -> list[Pick]:
    """What is left of today's review, however long it would take."""
    ahead = now.countdown
    # A new skill that is skipped has used its place, or skipping would never bring the end nearer.
    skipped = len({turn.skill for turn in turns} - now.state.knowledge.skills.keys())
    allowance = new_allowance(now.state, now.today, ahead.skills if ahead else 0) - skipped
    if ahead is None:
        return _queue(now, turns, allowance)
    pressing = max(0, ahead.pressing - skipped)
    share = max(pressing, ahead.share - skipped)
    queue = _queue(now, turns, max(allowance, share), share, pressing)
    if pressing and len(turns) + pressing >= ahead.places:
        queue.sort(key=lambda pick: pick.reason != "new")
    return queue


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
    """What a review would ask, or else the skill asked least. No skill comes twice running if there are others.

    A skill that rests or waits for a prerequisite is asked only when the learner has chosen nothing else.
    """
    previous, lacking, started = turns[-1].skill if turns else None, unpassed(now, turns), now.state.knowledge.skills
    ready = [skill for skill in now.skills if skill.id in started or not waits_for(now, skill, lacking)]
    askable = [skill for skill in ready if not now.rests(skill.id) or now.state.unpractised(skill.id)]
    askable = askable or ready or list(now.skills)
    others = [skill for skill in askable if skill.id != previous] or askable
    if queue := [pick for pick in _queue(now, turns, LOOK_AHEAD) if pick.skill in others]:
        return queue[0]
    asked = Counter(turn.skill for turn in turns)
    fewest = min(asked[skill.id] for skill in others)
    skill = max((skill for skill in others if asked[skill.id] == fewest), key=now.priority)
    return Pick(skill, "practice", remedy=remedy_for(now.state, skill.id))


def _queue(now: Situation, turns: Sequence[Turn], new_limit: int, share: int = 0, pressing: int = 0) -> list[Pick]:
    """With an exam ahead, a `share` of the new skills come before what is due, and `pressing` of them cannot wait."""
    state, asked = now.state, Counter(turn.skill for turn in turns)
    by_id = {skill.id: skill for skill in now.skills}
    since = {turn.skill: len(turns) - 1 - index for index, turn in enumerate(turns)}
    urgent = _urgent(now, turns)
    unasked = [skill for skill in now.started if not asked[skill.id] and skill not in urgent]
    due = [s for s in unasked if due_on(state, s.id, now.today) <= now.today or _named_and_missed(now, s)]
    due.sort(key=now.priority, reverse=True)
    queue = [pick for skill, pick in urgent.items() if since.get(skill.id, RETRY_GAP) >= RETRY_GAP]
    topic = by_id[turns[-1].skill].topic if turns and turns[-1].skill in by_id else None
    first_due = len(queue)
    while due:
        skill = change_of_topic(due, queue[-1].skill.topic if queue else topic)
        queue.append(Pick(skill, "due"))
        due.remove(skill)
    new = _up_to(new_limit, new_picks(now, turns, queue[-1].skill.topic if queue else topic, pressing))
    early = _up_to(share, iter(new))
    queue[first_due:first_due] = early
    queue += _with_new_kinds(now, new[len(early) :], new_limit - _count_new(early), {*asked, *_ids(queue)})
    too_soon = [pick for skill, pick in urgent.items() if since.get(skill.id, RETRY_GAP) < RETRY_GAP]
    for place, pick in enumerate(sorted(too_soon, key=lambda pick: -since[pick.skill.id])):
        queue.insert(max(place, RETRY_GAP - since[pick.skill.id]), pick)
    once: dict[str, Pick] = {}
    for pick in queue:
        once.setdefault(pick.skill.id, pick)
    return list(with_remedies(now, turns, list(once.values())))


def _urgent(now: Situation, turns: Sequence[Turn]) -> dict[Skill, Pick]:
    """Second tries, an exam's misses and held mistakes."""
    asked, by_id = Counter(turn.skill for turn in turns), {skill.id: skill for skill in now.skills}
    # One second try each, so that a review always ends.
    missed = [by_id[t.skill] for t in turns if t.missed and asked[t.skill] == 1 and t.skill in by_id]
    urgent = {skill: Pick(skill, "retry") for skill in missed if not now.rests(skill.id)}
    urgent |= {pick.skill: pick for pick in _exam_checks(now, turns)}
    for check in islice(_mistake_checks(now, turns), MISTAKES_AT_ONCE):
        urgent.setdefault(check.skill, check)
    return urgent


def _named_and_missed(now: Situation, skill: Skill) -> bool:
    return skill.id in now.named and skill.id in now.state.missed


def _up_to(limit: int, picks: Iterator[Pick]) -> list[Pick]:
    """The picks as far as that many new skills."""
    taken: list[Pick] = []
    while limit > 0 and (pick := next(picks, None)):
        taken.append(pick)
        limit -= pick.reason == "new"
    return taken


def _with_new_kinds(now: Situation, new: list[Pick], limit: int, busy: set[str]) -> list[Pick]:
    """What the course's new skills leave of the `limit` goes to unseen templates, and only then to skills beyond it."""
    state, busy = now.state, busy | _ids(new)
    taught = _up_to(sum(pick.reason == "new" and not pick.skill.beyond for pick in new), iter(new))
    room = limit - _count_new(taught) - state.new_kinds_on(now.today)
    settled = (
        skill
        for skill in now.started
        if skill.id not in busy
        and skill.id not in state.missed
        and state.knowledge.skills[skill.id].last_day < now.today
    )
    unseen = {skill: found for skill in settled if (found := now.unseen_kinds(skill.id))} if room > 0 else {}
    most_first = sorted(unseen, key=lambda skill: (skill.beyond, -len(unseen[skill])))
    kinds = [Pick(skill, "kind", template=unseen[skill][0]) for skill in most_first[: max(0, room)]]
    return [*taught, *kinds, *_up_to(room - len(kinds), iter(new[len(taught) :]))]


def _count_new(picks: Sequence[Pick]) -> int:
    return sum(pick.reason == "new" for pick in picks)


def _ids(picks: Sequence[Pick]) -> set[str]:
    return {pick.skill.id for pick in picks}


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
    # More of the same does not help someone who is stuck and still missing.
    failing = {skill for skill in now.state.missed if now.state.attempts_at(skill).stuck and skill not in now.named}
    usable = [skill for skill in usable if skill.id not in failing]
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
