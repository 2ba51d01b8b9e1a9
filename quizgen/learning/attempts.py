"""Whether a skill has been passed, so that others may build on it, or the learner is stuck on it."""

from msgspec import Struct

from quizgen.learning.log import AnswerEntry

STUCK_AFTER_MISSES = 3
STUCK_AFTER_TRIES, RUN = 10, 3
"""A learner is also stuck after this many tries with no `RUN` of right answers in a row."""
REST_DAYS = (1, 3, 7)
TYPED_PROOF = 3
"""A right typed answer is worth this many right choices, each of which may be a guess."""


class Tally(Struct, array_like=True):
    """A learner's answers to one template."""

    answers: int = 0
    right: int = 0
    """Those right without help."""


class Attempts(Struct, array_like=True):
    """How the tries at one skill have gone lately."""

    passed: bool = False
    """Whether it has been answered rightly beyond a guess, and the learner has not been stuck on it since."""
    stuck: bool = False
    misses: int = 0
    """Since it was last answered rightly beyond a guess."""
    rests: int = 0
    """How many it has been given since then."""
    rest_days: int = 0
    """How long it is left alone after its last answer."""
    proof: int = 0
    """The worth of the latest run of right answers."""
    tries: int = 0
    """Since the last run of right answers, or since the learner was last stuck."""

    def count(self, answer: AnswerEntry, right_in_a_row: int, rested: bool) -> None:
        """`right_in_a_row` includes this answer. `rested` is whether it is the skill's first of the day."""
        self.tries = 0 if right_in_a_row >= RUN else self.tries + 1
        if answer.right_unaided:
            self._count_right(typed=not answer.as_if_options)
            return
        self.proof = 0
        # Working through an example with help is how a skill is learnt.
        if self.stuck or not answer.correct:
            self.misses += 1
        if self.misses >= STUCK_AFTER_MISSES or self.tries >= STUCK_AFTER_TRIES:
            self.stuck, self.passed, self.misses = True, False, max(self.misses, STUCK_AFTER_MISSES)
        if self.stuck and answer.graded is None:
            self.rests += rested or not self.rest_days
            self.rest_days = REST_DAYS[min(self.rests, len(REST_DAYS)) - 1]

    def _count_right(self, typed: bool) -> None:
        self.proof += TYPED_PROOF if typed else 1
        self.rest_days = 0
        # The more tries there have been, the likelier a lucky one.
        if self.proof >= 2 + bool(self.misses) + self.stuck:
            self.tries *= not self.stuck
            self.passed, self.stuck, self.misses, self.rests = True, False, 0, 0
