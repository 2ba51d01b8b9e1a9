"""A learner's expected score in the default mock, and what would raise it most."""

from heapq import nlargest

from quizgen.app.history.readiness import Gain, Readiness
from quizgen.app.study.learner import Learner
from quizgen.exams.mock.make_up import make_up
from quizgen.learning.readiness import Asked, forecast

MOST_GAINS = 3
LEAST_GAIN = 0.005


def readiness(learner: Learner, lang: str) -> Readiness | None:
    """None if nothing that the learner studies suits an exam."""
    made, state = make_up(learner), learner.history.state()
    if not made.questions:
        return None
    points = sum(each.chance * each.points for each in made.candidates)
    asked = [Asked(each.template.skill, each.chance * each.points / points, each.options) for each in made.candidates]
    found = forecast(state, learner.today(state), asked, made.questions)
    gains = [
        Gain(skill, learner.skill_title(skill, lang), round(loss, 4))
        for skill, loss in nlargest(MOST_GAINS, found.losses.items(), key=lambda item: item[1])
        if loss >= LEAST_GAIN
    ]
    return Readiness(*(round(share, 4) for share in (found.expected, found.low, found.high)), made.questions, gains)
