"""How a learner is doing."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from datetime import date, timedelta

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from quizgen.app.history.mastery import is_mastered, kinds_right, mastery_by_topic, skill_mastery
from quizgen.app.history.readiness import Readiness
from quizgen.app.study.learner import Learner, tally_of
from quizgen.app.study.outlook import Shortfall, shortfall
from quizgen.learning.knowledge import held_mistakes, predict
from quizgen.learning.log import AnswerEntry
from quizgen.learning.picks import Skill
from quizgen.learning.queue import review_queue
from quizgen.learning.schedule import due_on
from quizgen.learning.state import LearnerState
from quizgen.model.content import plain_spans

LOAD_DAYS = 14
SUREST = 0.99
"""An estimate is never shown as 100%."""


class TopicReport(Struct, frozen=True, kw_only=True):
    topic: str
    title: str
    skills: int
    started: int
    due: int
    mastery: float
    """The mean chance of a right answer over its templates, with 0 for each one that is not in `templates_right`."""
    mastered: int
    templates: int
    templates_right: int
    """Those that have been answered rightly without help."""


class SkillReport(Struct, frozen=True, kw_only=True):
    id: str
    title: str
    topic: str
    answers: int
    right: int
    recall: float
    """The chance of a right typed answer today."""
    mastery: float
    """`recall`, times the share of its templates that have been answered rightly without help."""
    mastered: bool
    templates: int
    templates_right: int
    unseen_templates: list[str]
    stuck: bool
    stability: float
    due: date
    suspended: bool


class Example(Struct, frozen=True, kw_only=True):
    """A question as it was asked, and the wrong answer that it got."""

    day: date
    template: str
    lang: str
    prompt: str
    given: str
    answer: str


class MistakeReport(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    probability: float
    example: Example | None


class Stats(Struct, frozen=True, kw_only=True):
    """All that `quizgen stats` shows, in the shape of its JSON."""

    learner: str
    today: date
    answers: int
    right: int
    unseen: int
    streak: int
    longest_streak: int
    topics: list[TopicReport]
    mistakes: list[MistakeReport]
    skills: list[SkillReport]
    """Those practised so far."""
    calendar: dict[date, int]
    """Answers on each study day that had any."""
    load: dict[date, int]
    """Skills that next come due on each day from today. Today's count includes the overdue."""
    orphans: list[str]
    """Skills in the history that the bank does not have."""
    shortfall: Shortfall | None
    readiness: Readiness | None = None

    @property
    def stuck(self) -> list[SkillReport]:
        return [skill for skill in self.skills if skill.stuck and not skill.suspended]


def stats_report(learner: Learner, lang: str) -> Stats:
    state = learner.history.state()
    today = learner.today(state)
    chosen = sorted(learner.skills, key=lambda skill: skill.topic)
    # A review also asks skills ahead of their day, to check a held mistake.
    waiting = {pick.skill.id for pick in review_queue(learner.situation(state)) if not pick.is_new}
    skills = [
        _skill(learner, state, skill, today, skill.id in waiting, lang)
        for skill in chosen
        if skill.id in state.knowledge.skills
    ]
    mastery = mastery_by_topic(learner, state, today)
    held = dict(held_mistakes(state.knowledge))
    examples = {mistake: _example(answer) for mistake, answer in learner.history.examples(held).items()}
    due = Counter(max(skill.due, today) for skill in skills if not skill.suspended)
    started = Counter(skill.topic for skill in skills)
    due_now = Counter(skill.topic for skill in skills if skill.due <= today and not skill.suspended)
    streak, longest = streaks(state.answers_by_day, today)
    return Stats(
        learner=learner.history.learner,
        today=today,
        answers=state.answers,
        right=state.right,
        unseen=len(chosen) - len(skills),
        streak=streak,
        longest_streak=longest,
        topics=[
            TopicReport(
                topic=topic,
                title=learner.bank.topic_title(topic, lang),
                skills=count,
                started=started[topic],
                due=due_now[topic],
                mastery=round(mastery.get(topic, 0), 4),
                mastered=sum(skill.mastered for skill in skills if skill.topic == topic),
                templates=sum(len(learner.kinds[skill.id]) for skill in chosen if skill.topic == topic),
                templates_right=sum(skill.templates_right for skill in skills if skill.topic == topic),
            )
            for topic, count in Counter(skill.topic for skill in chosen).items()
        ],
        mistakes=[
            MistakeReport(
                id=mistake,
                name=plain_spans(learner.mistake_name(mistake, lang), lang),
                probability=round(min(probability, SUREST), 4),
                example=examples.get(mistake),
            )
            for mistake, probability in held.items()
        ],
        skills=skills,
        calendar=dict(sorted(state.answers_by_day.items())),
        load={day: due[day] for day in (today + timedelta(ahead) for ahead in range(LOAD_DAYS))},
        orphans=sorted(state.knowledge.skills.keys() - {template.skill for template in learner.bank.templates}),
        shortfall=shortfall(learner, state),
    )


def streaks(days: Collection[date], today: date) -> tuple[int, int]:
    """The current and the longest run of study days. Today's is not broken until today is over."""
    runs: list[list[date]] = []
    for day in sorted(days):
        if not runs or (day - runs[-1][-1]).days > 1:
            runs.append([])
        runs[-1].append(day)
    # After a flight west, the last study day can be tomorrow.
    current = [len(run) for run in runs if (run[0] - today).days <= 1 and (today - run[-1]).days <= 1]
    return max(current, default=0), max(map(len, runs), default=0)


def _skill(learner: Learner, state: LearnerState, skill: Skill, today: date, waiting: bool, lang: str) -> SkillReport:
    memory, due = state.knowledge.skills[skill.id], due_on(state, skill.id, today)
    return SkillReport(
        id=skill.id,
        title=learner.skill_title(skill.id, lang),
        topic=skill.topic,
        answers=memory.answers,
        right=memory.right,
        recall=round(predict(state.knowledge, skill.id, today), 4),
        mastery=round(skill_mastery(learner, state, skill.id, today), 4),
        mastered=is_mastered(learner, state, skill.id, today),
        templates=len(learner.kinds[skill.id]),
        templates_right=kinds_right(learner, state, skill.id),
        unseen_templates=[each.id for each in learner.kinds[skill.id] if not tally_of(each, state).answers],
        stuck=state.attempts_at(skill.id).stuck,
        stability=round(memory.stability, 2),
        due=min(due, today) if waiting else due,
        suspended=skill.id in state.suspended,
    )


def _example(answer: AnswerEntry) -> Example:
    question, typed = answer.question, (answer.typed or "").strip()
    if question.parts:
        # Of a table, only the first cell that shows a mistake is worth reading again.
        at_fault = {result.id for result in answer.parts if result.mistakes}
        part = next((part for part in question.parts if part.id in at_fault), question.parts[0])
        question = replace(question, prompt=f"{question.prompt}\n{part.prompt}", answer=part.answer)
        with suppress(DecodeError):
            typed = str(json.decode(typed, type=dict[str, object]).get(part.id, ""))
    # A letter means nothing without its options.
    alike = {option.label: option.text for option in question.options if option.explanations == answer.explanations}
    return Example(
        day=answer.day,
        template=question.template,
        lang=question.lang,
        prompt=question.prompt,
        given=alike.get(typed.strip("().").upper()) or (next(iter(alike.values())) if len(alike) == 1 else typed),
        answer=question.answer,
    )
