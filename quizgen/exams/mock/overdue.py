"""Marking a mock whose time ran out while the learner was away. Every command asks, so this imports little."""

from quizgen.app.study.learner import Learner
from quizgen.store.mocks import has_overdue_mock, overdue_learners


def mark_overdue(learner: Learner) -> bool:
    """Whether there was one."""
    if not has_overdue_mock(learner.history.database, learner.history.learner, learner.now()):
        return False
    from quizgen.exams.mock.mock import Mock

    return Mock.unmarked(learner) is not None


def mark_all_overdue(anyone: Learner) -> None:
    """For everyone in the learner's database."""
    for name in overdue_learners(anyone.history.database, anyone.now()):
        mark_overdue(anyone.classmate(name))
