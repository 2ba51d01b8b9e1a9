"""Marking a mock whose time ran out while the learner was away. Every command asks, so this imports little."""

from quizgen.app.study.learner import Learner
from quizgen.bank.bank import Bank
from quizgen.learning.days import local_now
from quizgen.store.database import Database
from quizgen.store.mocks import has_overdue_mock, overdue_learners


def mark_overdue(learner: Learner) -> bool:
    """Whether there was one."""
    if not has_overdue_mock(learner.history.database, learner.history.learner, learner.now()):
        return False
    from quizgen.exams.mock.mock import Mock

    return Mock.unmarked(learner) is not None


def mark_all_overdue(database: Database, bank: Bank | None = None) -> None:
    """Marking needs no bank, but with the one in use the learners' cached states stay up to date."""
    for name in overdue_learners(database, local_now()):
        mark_overdue(Learner(database, name, bank or Bank([]), ()))
