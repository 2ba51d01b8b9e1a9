"""How a sitting went."""

from collections import Counter
from datetime import date
from itertools import chain

from msgspec import Struct

from quizgen.app.study.due import Due, due_report
from quizgen.app.study.sitting import Sitting
from quizgen.learning.schedule import due_on
from quizgen.model.content import Spans
from quizgen.model.question import Mistake

Diagnosis = tuple[tuple[Mistake, ...], ...]
"""Alternative ways to reach one wrong answer, each a mistake or two made together."""


class Summary(Struct, frozen=True, kw_only=True):
    """What the learner is told at the end of a sitting."""

    answered: int
    right: int
    skipped: int
    seconds: float
    improved: list[tuple[str, date]]
    """Titles of the skills that can now wait longer than before, and until when."""
    cleared: list[Spans]
    """Names of the mistakes that were held at some point of the sitting and no longer are."""
    mistakes: list[tuple[Diagnosis, int]]
    """What went wrong and how often, commonest first."""
    to_practise: list[str]
    """Titles of the skills whose last answer was wrong or helped."""
    due: Due
    """Over all that is open, whatever the sitting was about."""
    topic_closed: bool
    all_suspended: bool
    """Whether every skill that the sitting could ask is suspended."""
    narrowed: bool
    """Whether the sitting was about only some chosen topics or templates."""


def summarise(sitting: Sitting) -> Summary:
    learner, state, progress, lang = sitting.learner, sitting.state, sitting.progress, sitting.plan.lang
    due = due_report(learner.unnarrowed(), state, lang, sitting.plan.minutes)
    answered = [turn for turn in progress.turns if turn.correct is not None]
    last_results = {turn.skill: turn for turn in answered}
    due_before = {turn.skill: turn.drawn.due_before or due.today for turn in reversed(answered)}
    due_now = {skill: due_on(state, skill, due.today) for skill in last_results if skill in state.knowledge.skills}
    ever_held = dict.fromkeys(chain(progress.held_before, *(turn.held for turn in answered)))
    shown = Counter(ways for turn in answered for ways in turn.diagnoses or [turn.explanations] if ways)
    return Summary(
        answered=len(answered),
        right=sum(turn.correct is True for turn in answered),
        skipped=len(progress.turns) - len(answered),
        seconds=progress.seconds,
        improved=[
            (learner.skill_title(skill, lang), day)
            for skill, day in due_now.items()
            if day > max(due_before[skill], due.today)
        ],
        cleared=[learner.mistake_name(mistake, lang) for mistake in ever_held if mistake not in sitting.held],
        mistakes=[
            (tuple(tuple(Mistake(id, learner.mistake_name(id, lang), ()) for id in way) for way in ways), count)
            for ways, count in shown.most_common()
        ],
        to_practise=[learner.skill_title(skill, lang) for skill, turn in last_results.items() if turn.missed],
        due=due,
        topic_closed=sitting.topic_closed,
        all_suspended=bool(learner.templates) and learner.templates.keys() <= state.suspended,
        narrowed=learner.narrowed,
    )
