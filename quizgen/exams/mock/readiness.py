"""A learner's expected score in the default mock, and what would raise it most."""

from heapq import nlargest

from msgspec.structs import replace

from quizgen.app.history.readiness import Gain, Readiness
from quizgen.app.history.stats import Stats, stats_report
from quizgen.app.study.learner import Learner
from quizgen.exams.mock.composition import composition_of
from quizgen.learning.readiness import Asked, forecast
from quizgen.learning.state import LearnerState

MOST_GAINS = 3
LEAST_GAIN = 0.005


def readiness(learner: Learner, lang: str) -> Readiness | None:
    """None if nothing that the learner studies suits an exam."""
    made, state = composition_of(learner), learner.history.state()
    if not made.questions:
        return None
    points = sum(each.chance * each.points for each in made.candidates)
    needs = {skill.id: skill.prerequisites for skill in learner.skills}
    asked = [
        Asked(each.template.skill, each.chance * each.points / points, each.options, needs[each.template.skill])
        for each in made.candidates
    ]
    found = forecast(state, learner.today(state), asked, made.questions)
    within_reach = _within_reach(learner, state)
    losses = {skill: loss for skill, loss in found.losses.items() if skill in within_reach and loss >= LEAST_GAIN}
    gains = [
        Gain(skill, learner.skill_title(skill, lang), round(losses[skill], 4))
        for skill in nlargest(MOST_GAINS, losses, key=losses.__getitem__)
    ]
    return Readiness(round(found.expected, 4), round(found.low, 4), round(found.high, 4), made.questions, gains)


def stats_with_readiness(learner: Learner, lang: str) -> Stats:
    return replace(stats_report(learner, lang), readiness=readiness(learner, lang))


def _within_reach(learner: Learner, state: LearnerState) -> set[str]:
    """The skills that build on none which is still to be started, or was last missed."""
    shaky = {skill.id for skill in learner.skills if skill.id not in state.knowledge.skills or skill.id in state.missed}
    return {skill.id for skill in learner.skills if shaky.isdisjoint(skill.prerequisites)} - state.suspended
