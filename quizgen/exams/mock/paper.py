"""Setting a mock's paper, with the slots and forms of a printed exam."""

from datetime import datetime, timedelta
from uuid import uuid4

from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.study.learner import Learner
from quizgen.bank.bank import Bank
from quizgen.bank.template import Template
from quizgen.exams.mock.composition import POINTS, course_for
from quizgen.exams.mock.questions import fingerprint, lasting_name, source_of
from quizgen.exams.mock.state import DECIMALS, MockState, Place
from quizgen.exams.paper import Item, Recipient
from quizgen.exams.set.blueprint import Blueprint, check_size
from quizgen.exams.set.chooser import Shortage
from quizgen.exams.set.copies import copies_for
from quizgen.exams.set.cover import plain_instructions, plainly_titled
from quizgen.exams.set.slots import Pools, draw_outline
from quizgen.learning.log import answer_entry
from quizgen.model.errors import UserError
from quizgen.model.seeds import derive_seed, random_seed
from quizgen.questions.minutes import estimated_minutes

MINUTES_A_QUESTION = 2
MAX_MINUTES = 24 * 60


class Syllabus(Struct, frozen=True):
    """What a paper is drawn from."""

    blueprint: Blueprint
    bank: Bank
    studied: Pools | None = None
    """In place of the blueprint's own topics and units."""

    @classmethod
    def of_learner(cls, learner: Learner, blueprint: Blueprint) -> "Syllabus":
        """A blueprint of one section, kept to what the learner studies. Every question counts alike."""
        even = replace(blueprint, sections=tuple(replace(each, points=POINTS) for each in blueprint.sections))
        return cls(even, learner.bank, ([learner.chosen], course_for(learner.bank, learner.chosen)))

    @classmethod
    def of_blueprint(cls, blueprint: Blueprint, bank: Bank) -> "Syllabus":
        return cls(blueprint, bank)


def check_minutes(minutes: float | None) -> None:
    if minutes is not None and not 0 < minutes <= MAX_MINUTES:
        raise UserError(
            "A mock cannot last {minutes:g} minutes. Give --minutes above 0 and up to {max_minutes:,}.",
            minutes=minutes,
            max_minutes=MAX_MINUTES,
        )


def set_paper(
    syllabus: Syllabus, lang: str, minutes: float | None, seed: int | None, now: datetime, has_person: bool = False
) -> MockState:
    """The blueprint's own seed is not used, and `seed` is hashed first, so no paper is that of a printed copy.

    Only a person is asked open parts.
    """
    blueprint, seed = syllabus.blueprint, derive_seed(random_seed() if seed is None else seed, "mock")
    check_minutes(minutes)
    check_size(blueprint.questions, 1)
    titled = plainly_titled(blueprint, lang)
    chosen, templates = draw_outline(titled, syllabus.bank, seed, studied=syllabus.studied, for_script=not has_person)
    copies = copies_for(chosen, templates, Recipient(1, lang=lang), seed)
    if (copy := next(copies, None)) is None:
        raise Shortage("The chosen templates ran out of different questions. Ask for fewer.")
    if not (items := [item for item in copy.items if has_person or item.question.typed_parts]):
        raise Shortage("Every question of this exam is an open one. Sit it at a terminal, not with --json or a pipe.")
    sitting = f"mock-{uuid4().hex}"
    places = [
        Place(
            template=item.question.template,
            seed=item.question.seed,
            options=chosen.slots[item.slot - 1].options,
            network=lasting_name(chosen.sections[chosen.slots[item.slot - 1].section].network),
            several=item.form == "several",
            partial_credit=item.partial_credit,
            fingerprint=fingerprint(item.question),
            section=item.section,
            points=item.points if has_person or syllabus.studied else _typed_points(item),
            penalty=item.penalty,
            # An id in the form of a paper exam's, by which an import tells whose paper it is.
            entry=answer_entry(
                item.question, None, None, id=f"{sitting}-1-{number:03}", sitting=sitting, local_time=now
            ),
        )
        for number, item in enumerate(items, 1)
    ]
    return MockState(
        sitting=sitting,
        title=titled.title,
        instructions=plain_instructions(blueprint, lang),
        source=source_of(syllabus.bank, blueprint.network),
        lang=lang,
        started=now,
        deadline=now
        + timedelta(minutes=minutes or min(sum(_minutes_for(templates[item.slot - 1]) for item in items), MAX_MINUTES)),
        clock=now,
        places=places,
        has_open_parts=has_person,
    )


def _typed_points(item: Item) -> float:
    parts = item.question.typed_parts
    return item.points if len(parts) == len(item.question.parts) else round(sum(map(item.points_of, parts)), DECIMALS)


def _minutes_for(template: Template) -> float:
    is_long = template.in_parts or template.needs_person
    return max(MINUTES_A_QUESTION, estimated_minutes(template) if is_long else 0)
