"""What a sitting asks next: the practice that follows a lesson, or else what the queue gives."""

from collections.abc import Sequence

from msgspec import Struct

from quizgen.app.study.sitting_state import FinishedTurn, SittingProgress
from quizgen.learning.picks import Pick, Situation
from quizgen.learning.queue import next_in_drill, review_queue, within_budget
from quizgen.learning.teaching import MOST_PRACTICE, Outcome, needs_practice


class Upcoming(Struct, frozen=True):
    pick: Pick
    total: int
    """How many questions the sitting will have in all."""
    practice: int = 0
    """Its place in the practice that follows a lesson or an example."""


def upcoming(now: Situation, progress: SittingProgress) -> Upcoming | None:
    """None when the sitting is over."""
    plan, turns = progress.plan, progress.turns
    practice, place = _practice(now, turns, plan.skill is not None), len(practice_so_far(turns)) + 1
    if plan.skill:
        if not turns and now.skills:
            return Upcoming(Pick(now.skills[0], "practice"), 2, 1)
        return Upcoming(practice, len(turns) + _still_needed(turns), place) if practice else None
    # To the schedule, a rehearsal has not happened.
    tries = [turn for turn in turns if not turn.rehearsal]
    if plan.count is not None:
        total = plan.count + sum(turn.drawn.after_miss for turn in turns)
        if not now.skills or len(turns) >= total:
            return None
        return Upcoming(practice, total, place) if practice else Upcoming(next_in_drill(now, tries), total)
    queue = review_queue(now, tries)
    if practice:
        queue = [*[practice] * _still_needed(turns), *(pick for pick in queue if pick.skill != practice.skill)]
    seconds_left = (plan.minutes or now.state.settings.minutes) * 60 - progress.seconds
    queue = within_budget(queue, now.state, seconds_left) or ([] if turns else queue[:1])
    return Upcoming(queue[0], len(turns) + len(queue), place if practice else 0) if queue else None


def practice_so_far(turns: Sequence[FinishedTurn]) -> list[FinishedTurn]:
    """The last turns, if they are the practice that follows one lesson or example."""
    own = [turn for turn in turns if not turn.drawn.after_miss]
    return own[-own[-1].drawn.practice :] if own and own[-1].drawn.practice else []


def outcomes(turns: Sequence[FinishedTurn]) -> list[Outcome]:
    answered = [turn for turn in turns if turn.correct is not None]
    return ["wrong" if turn.slipped else "helped" if turn.missed else "right" for turn in answered]


def _practice(now: Situation, turns: Sequence[FinishedTurn], asked_for: bool) -> Pick | None:
    run = practice_so_far(turns)
    if not 0 < len(run) < MOST_PRACTICE or not needs_practice(outcomes(run)):
        return None
    last = run[-1]
    if last.correct is None and not asked_for:
        return None
    # An example that was brought back has had its chance. After a miss, the queue changes the task again.
    if not last.drawn.taught and not (last.correct and last.missed):
        return None
    skill = next((skill for skill in now.skills if skill.id == last.skill), None)
    if now.state.attempts_at(last.skill).stuck and last.slipped:
        return None
    # An example fades on its own kind of question, and that kind is then done alone.
    return Pick(skill, "practice", template=last.template if last.missed else None) if skill else None


def _still_needed(turns: Sequence[FinishedTurn]) -> int:
    """How many more questions the practice takes if all goes well: the fading ones, then two alone."""
    last = turns[-1]
    fading = ((last.assistance.shown or 0) // (1 if last.slipped else 2)).bit_length()
    return fading + (1 if last.correct and not last.missed else 2)
