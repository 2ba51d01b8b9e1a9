"""A learner's lessons, and the worked examples that follow them."""

import re
from datetime import UTC
from difflib import get_close_matches
from uuid import uuid4

from msgspec import Struct

from quizgen.app.study.learner import Learner
from quizgen.bank.lesson_file import LessonFile
from quizgen.bank.template import Template
from quizgen.learning.log import Help, HelpEntry
from quizgen.learning.newcomers import new_picks
from quizgen.learning.picks import Situation, Skill
from quizgen.learning.state import LearnerState
from quizgen.model.errors import UserError, suggestion
from quizgen.model.languages import ENGLISH
from quizgen.model.lesson import Lesson
from quizgen.model.phrases import Message, joined
from quizgen.model.question import Question
from quizgen.model.records import key_text
from quizgen.model.seeds import derive_seed
from quizgen.questions.build import build_question
from quizgen.questions.steps import in_steps

_EXAMPLE_DRAWS = 10
_MENTIONS = 3
"""A lesson that uses a word this often is taken to teach it."""


class Example(Struct, frozen=True):
    """A question that is worked for the learner."""

    question: Question
    steps: Question | None


class Preface(Struct, frozen=True):
    """What comes before a question: a lesson, a worked example, or both."""

    lesson: Lesson | None
    example: Example | None


class LessonRow(Struct, frozen=True):
    skill: str
    title: str
    topic: str
    read: bool
    started: bool
    """Whether a question of the skill has been answered."""


def example_for(template: Template, question: Question) -> Example | None:
    """The same kind of question with other numbers and another answer, where the template has one."""
    if template.kind != "computed" or not template.draws_values:
        return None
    for attempt in range(_EXAMPLE_DRAWS):
        other = build_question(template, derive_seed(question.seed, "example", attempt), question.lang, 0)
        if other.given != question.given and key_text(other) != key_text(question):
            return Example(other, in_steps(template, other))
    return None


def log_help(learner: Learner, help: Help, skill: str, numbers: str = "") -> LearnerState:
    """`numbers` are those of the question that it helps with, if there is one."""
    entry = HelpEntry(
        id=uuid4().hex,
        time=learner.now().astimezone(UTC),
        day=learner.today(),
        help=help,
        skill=skill,
        topic=topic_of(learner, skill) or "",
        numbers=numbers,
    )
    return learner.history.append(entry)


def topic_of(learner: Learner, skill: str) -> str | None:
    """None for a skill that no template of the bank practises."""
    templates = learner.templates.get(skill) or learner.bank.templates
    return next((template.topic for template in templates if template.skill == skill), None)


def lesson_list(learner: Learner, lang: str) -> list[LessonRow]:
    """The lessons of the skills being studied, in the order in which a newcomer meets them."""
    state = learner.history.state()
    teaching, newcomer = state.teaching, Situation(learner.skills, LearnerState(), learner.today(state))
    return [
        LessonRow(skill.id, file.title(lang), skill.topic, skill.id in teaching.read, skill.id in teaching.met)
        for skill in _unseen_in_order(newcomer)
        if (file := learner.bank.lesson_files.get(skill.id))
    ]


def next_lesson(learner: Learner) -> str | None:
    """The first skill whose lesson is owed after a miss, or else the next that a review would start."""
    state = learner.history.state()
    teaching, lessons = state.teaching, learner.bank.lesson_files
    now = learner.situation(state)
    skills = [skill.id for skill in (*_unseen_in_order(now), *now.started) if skill.id in lessons]
    owed = [skill for skill in skills if skill in teaching.owed]
    return next(iter(owed or [skill for skill in skills if skill not in teaching.read | teaching.met]), None)


def _unseen_in_order(now: Situation) -> list[Skill]:
    return [pick.skill for pick in new_picks(now, (), None, pressing=len(now.skills))]


def studying_skill(learner: Learner, skill: str) -> Learner:
    """The same learner, studying one skill: its usual templates if it has any, whatever holds it back in a review."""
    if skill in (state := learner.history.state()).suspended:
        raise UserError("'{skill}' is suspended. To bring it back, run 'quizgen resume {skill}'.", skill=skill)
    usual = learner.templates_to_ask(skill, state) if skill in learner.templates else None
    templates = usual or [template for template in learner.bank.templates if template.skill == skill]
    opened = list(filter(learner.is_open, learner.bank.templates))
    history = learner.history
    return Learner(
        history.database, history.learner, learner.bank, templates, learner.now, opened, templates, templates
    )


def find_skill(learner: Learner, name: str, lang: str = ENGLISH) -> str:
    """The skill meant by its id, by that of a template, or by a part or misspelling that fits only one."""
    skills = {template.id.casefold(): template.skill for template in learner.bank.templates}
    skills |= {template.skill.casefold(): template.skill for template in learner.bank.templates}
    if (template := learner.bank.find(name)) and name not in skills.values():
        return template.skill
    typed = "-".join(name.casefold().replace("_", " ").split())
    if typed in skills:
        return skills[typed]
    containing = [each for each in skills if typed and typed in each]
    meant = list(dict.fromkeys(skills[each] for each in containing or get_close_matches(typed, skills, 1, 0.8)))
    if len(meant) == 1:
        return meant[0]
    meant = list(dict.fromkeys([*_teaching(learner, name, lang), *meant]))
    if len(meant) == 1:
        return meant[0]
    if meant:
        lessons, width = learner.bank.lesson_files, max(map(len, meant))
        titles = [lessons[each].title(lang) if each in lessons else learner.skill_title(each, lang) for each in meant]
        lines = [Message("{skill}  {title}", skill=s.ljust(width), title=t) for s, t in zip(meant, titles, strict=True)]
        raise UserError(
            "'{name}' fits several skills. Give one of:\n  {skills}", name=name, skills=joined(lines, "\n  ")
        )
    raise UserError("There is no skill '{name}'. {advice}", name=name, advice=suggestion(name, set(skills.values())))


def _teaching(learner: Learner, words: str, lang: str) -> list[str]:
    """The skills whose lessons have the words in their title, or keep using them."""
    pattern = re.compile(rf"(?<![a-z]){re.escape(words.strip())}(?![a-z])", re.IGNORECASE)

    def teaches(file: LessonFile) -> bool:
        texts = [passage.text for section in file.sections for passage in section.passages.values()]
        return bool(pattern.search(file.title(lang))) or len(pattern.findall("\n".join(texts))) >= _MENTIONS

    return [skill for skill, file in learner.bank.lesson_files.items() if len(words.strip()) > 2 and teaches(file)]
