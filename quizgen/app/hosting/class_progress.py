"""How a class is doing at home."""

from collections.abc import Iterable
from datetime import date, timedelta
from statistics import fmean

from msgspec import Struct

from quizgen.app.history.mastery import mastery_by_topic
from quizgen.app.study.learner import Learner
from quizgen.bank.bank import Bank
from quizgen.formats.tables import csv_bytes
from quizgen.learning.knowledge import held_mistakes
from quizgen.learning.papers import EXAM_SITTING
from quizgen.store import classes
from quizgen.store.classes import Class, Member
from quizgen.store.database import Database

WEEK = timedelta(days=7)


class StudentProgress(Struct, frozen=True, kw_only=True):
    """One student's row on the instructor's page."""

    member: Member
    answers: int
    right: int
    last_practised: date | None
    """Sitting an exam is not practising."""
    this_week: int
    mastery: dict[str, float]
    """Of each topic that they have started, as on their own progress page."""
    overall: float
    """Over the skills of the open topics and units."""
    mistakes: list[str]
    stuck: list[str]
    """The skills that they keep missing."""


class TopicProgress(Struct, frozen=True, kw_only=True):
    """One topic's row on the instructor's page."""

    topic: str
    open: bool
    started: int
    mastery: float
    """The mean over the students who have started it."""


class ClassProgress(Struct, frozen=True, kw_only=True):
    students: list[StudentProgress]
    topics: list[TopicProgress]
    holders: dict[str, list[Member]]
    """Who holds each mistake, commonest first."""
    stuck: dict[str, list[Member]]
    """Who is stuck on each skill, commonest first."""


def class_learner(anyone: Learner, group: Class) -> Learner:
    """A student as the instructor sees them: studying every topic of the open units."""
    bank = anyone.bank
    opened = bank.within(group.topics, group.units)
    return Learner(anyone.history.database, None, bank, bank.within(units=group.units), anyone.now, opened)


def class_progress(anyone: Learner, group: Class) -> ClassProgress:
    """Reads every student's state. `anyone` is a learner who gives the database, the bank and the clock."""
    database, bank = anyone.history.database, anyone.bank
    anyone = class_learner(anyone, group)
    every_topic = dict.fromkeys(template.topic for template in bank.templates)
    opened = [topic for topic in every_topic if group.topics is None or topic in group.topics]
    open_skills = [skill for skill in anyone.skills if skill.topic in opened]
    in_exams = classes.exam_days(database, group.name, EXAM_SITTING)
    students = []
    for member in classes.members_of(database, group.name):
        state = anyone.classmate(member.learner).history.state()
        today = anyone.today(state)
        mastery = mastery_by_topic(anyone, state, today)
        practice = {day: count - in_exams.get((member.learner, day), 0) for day, count in state.answers_by_day.items()}
        row = StudentProgress(
            member=member,
            answers=state.answers,
            right=state.right,
            last_practised=max((day for day, count in practice.items() if count > 0), default=None),
            this_week=sum(count for day, count in practice.items() if day > today - WEEK),
            mastery=mastery,
            overall=fmean([mastery.get(skill.topic, 0) for skill in open_skills] or [0]),
            mistakes=[mistake for mistake, _ in held_mistakes(state.knowledge)],
            stuck=[skill.id for skill in anyone.skills if state.attempts_at(skill.id).stuck],
        )
        students.append(row)
    topics = []
    for topic in every_topic:
        levels = [row.mastery[topic] for row in students if topic in row.mastery]
        topics.append(
            TopicProgress(topic=topic, open=topic in opened, started=len(levels), mastery=fmean(levels or [0]))
        )
    return ClassProgress(
        students=students,
        topics=topics,
        holders=_commonest_first((mistake, row.member) for row in students for mistake in row.mistakes),
        stuck=_commonest_first((skill, row.member) for row in students for skill in row.stuck),
    )


def _commonest_first(pairs: Iterable[tuple[str, Member]]) -> dict[str, list[Member]]:
    members = dict[str, list[Member]]()
    for name, member in pairs:
        members.setdefault(name, []).append(member)
    return dict(sorted(members.items(), key=lambda item: (-len(item[1]), item[0])))


def replay_histories(database: Database, bank: Bank, class_name: str) -> None:
    """Recording an exam empties its learners' cached states. Filling them now spares the class's page the wait."""
    anyone = Learner(database, None, bank, ())
    for member in classes.members_of(database, class_name):
        anyone.classmate(member.learner).history.state()


def progress_csv(progress: ClassProgress) -> bytes:
    topics = [each.topic for each in progress.topics]
    header = ["student_id", "name", "email", "last_practised", "answers_last_7_days", "answers", "right", "mastery"]
    rows = [
        [
            *(row.member.student_id, row.member.name, row.member.email),
            *(row.last_practised, row.this_week, row.answers, row.right, round(row.overall, 3)),
            *(round(row.mastery[topic], 3) if topic in row.mastery else None for topic in topics),
            " ".join(row.mistakes),
            " ".join(row.stuck),
        ]
        for row in progress.students
    ]
    return csv_bytes([[*header, *(f"mastery_{topic}" for topic in topics), "mistakes", "stuck"], *rows])
