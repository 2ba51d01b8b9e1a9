"""Each paper with the decisions and amendments that bear on it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from quizgen.exams.decide.papers import Paper
from quizgen.exams.gradebook.amendments import Accept, Change, Override, Rekey
from quizgen.exams.gradebook.class_list import ClassList, identity
from quizgen.exams.gradebook.review import Decision


class Submission(Struct, frozen=True, gc=False):
    """All that one row of the grades depends on, besides the manifest."""

    paper: Paper
    decisions: tuple[Decision, ...]
    changes: tuple[Change, ...]
    absent: bool = False


def submissions_of(
    people: ClassList, papers: Sequence[Paper], decisions: Mapping[str, Decision], changes: Sequence[Change]
) -> Iterator[Submission]:
    """One for each row of the grades, absent students included."""
    sat: dict[str, list[Paper]] = defaultdict(list)
    for paper in papers:
        sat[paper.copy].append(paper)
    decided: dict[str, list[Decision]] = defaultdict(list)
    for decision in decisions.values():
        decided[decision.paper].append(decision)
    present = {paper.student for paper in papers}
    for name, recipient in people.recipients.items():
        for paper in sat.get(name, ()):
            yield Submission(paper, tuple(decided.get(paper.name, ())), tuple(_changes_to(paper, changes)))
        if recipient.student:
            is_absent = recipient.student not in present and people.own_copy[recipient.student] == name
        else:
            is_absent = not people.own_copy and name not in sat
        if is_absent:
            paper = Paper(name, [], recipient.student)
            yield Submission(paper, (), tuple(_changes_to(paper, changes, displaced=name in sat)), absent=True)


def _changes_to(paper: Paper, changes: Sequence[Change], displaced: bool = False) -> Iterator[Change]:
    """A student is `displaced` when someone else sat the copy that was printed for them."""
    student = identity(paper.student) if paper.student else None
    for change in changes:
        match change:
            case Rekey():
                yield change.for_copy(paper.copy)
            case Override(follows_student=True):
                if change.student == student:
                    yield replace(change, copy=paper.copy)
            case Override():
                if change.copy == paper.copy and not displaced and (change.student == student or not paper.shared):
                    yield change
            case Accept() if change.copy not in (None, paper.copy):
                pass
            case _:
                yield change
