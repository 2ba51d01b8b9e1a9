"""What the default mock is made of, without drawing a question."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.study.learner import Learner
from quizgen.bank.bank import Bank
from quizgen.bank.template import Template
from quizgen.bank.units import Course
from quizgen.exams.set.blueprint import Section
from quizgen.exams.set.slots import sketches
from quizgen.questions.build import option_count

POINTS = 1
"""For each question of the default mock."""
MOST_SAMPLES, FEWEST_SAMPLES = 100, 5
_WORK = 20_000
"""Templates times sample papers, so that a large bank takes little longer than a small one."""


class Candidate(Struct, frozen=True):
    """A template that the default mock may ask."""

    template: Template
    chance: float
    """How many times a paper has it, on average. This passes 1 only where there are few templates."""
    options: int
    """The most that it shows. One with too few wrong answers is typed instead."""
    points: float


class Composition(Struct, frozen=True):
    """The default mock's questions. There are none if nothing that is open suits an exam."""

    questions: int
    candidates: tuple[Candidate, ...]
    papers: tuple[tuple[Template, ...], ...]
    """The sample papers from which the chances were counted. They are always the same."""


def composition_of(learner: Learner) -> Composition:
    return _composition_of(learner.bank, learner.chosen)


def course_for(bank: Bank, pool: Sequence[Template]) -> Course:
    """The bank's wishes for an exam. Someone who studies only what is beyond the course is examined on that."""
    course = bank.course
    return replace(course, beyond=frozenset()) if all(each.id in course.beyond for each in pool) else course


@lru_cache(maxsize=256)
def _composition_of(bank: Bank, pool: tuple[Template, ...]) -> Composition:
    section = Section()
    samples = min(MOST_SAMPLES, FEWEST_SAMPLES + _WORK // (len(pool) + 1))
    papers = sketches(section, pool, course_for(bank, pool), samples)
    uses = Counter(template for paper in papers for template in paper)
    candidates = [
        Candidate(template, uses[template] / samples, option_count(template, None), POINTS)
        for template in pool
        if uses[template]
    ]
    return Composition(len(papers[0]), tuple(candidates), tuple(papers))
