"""The word that a learner gets in a terminal when an exam is near."""

import sys

from quizgen.app.study.learner import Learner
from quizgen.app.study.outlook import shortfall
from quizgen.app.study.outlook_phrases import HURRIED, shortfall_lines
from quizgen.model.content import plain_spans


def say_if_time_is_short(
    learner: Learner, lang: str, as_json: bool, minutes: float | None = None, starting: bool = False
) -> None:
    """With `as_json` it goes to standard error, so that a script meets no new line."""
    state = learner.history.state()
    lines = shortfall_lines(shortfall(learner, state, minutes, starting), lang, commands=True)
    if starting and not lines and not as_json and learner.situation(state).hurried:
        lines = [HURRIED.spans(lang)]
    for line in lines:
        if as_json:
            print(plain_spans(line, lang), file=sys.stderr, flush=True)
        else:
            from quizgen.render.terminal import make_console, show_spans

            show_spans(make_console(), line, lang, "yellow")
