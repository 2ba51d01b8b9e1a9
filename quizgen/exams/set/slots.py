"""Choosing the template behind each question, once for all the copies."""

from collections import Counter
from collections.abc import Callable, Sequence
from heapq import heappop, heapreplace
from typing import get_args

from msgspec.structs import replace

from quizgen.bank.bank import Bank
from quizgen.bank.template import Template
from quizgen.bank.units import Course
from quizgen.exams.paper import Form
from quizgen.exams.set.blueprint import Blueprint, Section
from quizgen.exams.set.coverage import Coverage
from quizgen.exams.set.forms import draw_question, slot_for
from quizgen.exams.set.number_grid import LARGEST_GRID, grid_for
from quizgen.exams.set.outline import Outline, Slot
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message, joined
from quizgen.model.seeds import derive_seed
from quizgen.questions.series import Identity, spread


class Shortage(UserError):
    """The templates have too few different questions."""


def template_pools(blueprint: Blueprint, bank: Bank) -> tuple[list[list[Template]], Course]:
    """For each section, the templates of its topics and units, and those it names. Also the course to keep to."""
    pools = [bank.select(section.topics, section.templates, section.units) for section in blueprint.sections]
    if not blueprint.network:
        return pools, bank.course
    from quizgen.app.networks import about_network

    # Naming a network lets in every template that asks about one.
    return [about_network(pool, blueprint.network) for pool in pools], Course()


def outline(
    sections: Sequence[Section],
    pools: Sequence[Sequence[Template]],
    seed: int,
    course: Course,
    on_screen: bool = False,
    own_bank: bool = False,
) -> Outline:
    """`pools` are the sections' `template_pools`. `own_bank` says that the blueprint names its bank or network."""
    choosers = [_Chooser(sections, index, pool, on_screen, own_bank) for index, pool in enumerate(pools)]
    seen: set[Identity] = set()
    coverage = Coverage(course, sum(section.most_questions for section in sections))
    slots: list[Slot] = []
    # The narrowest section goes first, or a broad one could use up the few questions that suit it.
    for chooser in sorted(choosers, key=lambda each: len(each.available)):
        slots += chooser.choose(derive_seed(seed, "section", chooser.index), seen, coverage)
    slots.sort(key=lambda slot: (slot.section, get_args(Form).index(slot.form)))
    templates = {template.id: template for pool in pools for template in pool}
    grid = grid_for([templates[slot.template] for slot in slots if slot.form == "number"])
    sizes = Counter(slot.section for slot in slots)
    filled = [replace(section, questions=sizes[index]) for index, section in enumerate(sections)]
    return Outline(tuple(filled), tuple(slots), grid)


def sketches(section: Section, pool: Sequence[Template], course: Course, count: int) -> list[tuple[Template, ...]]:
    """The templates that `outline` would choose with each of `count` seeds, if every one could be drawn from."""
    chooser = _Chooser([section], 0, pool, on_screen=True)
    return [
        tuple(chooser.pick(seed, Coverage(course, section.most_questions), lambda template, place: True))
        for seed in range(count)
    ]


def _section_name(sections: Sequence[Section], index: int) -> Message:
    number = index + 1
    if title := sections[index].title:
        return Message("Section {number} ({title})", number=number, title=title)
    return Message("Section {number}", number=number) if len(sections) > 1 else Message("A copy")


class _Chooser:
    """Fills one section, and keeps the reason for every template that it leaves out."""

    def __init__(
        self, sections: Sequence[Section], index: int, pool: Sequence[Template], on_screen: bool, own_bank: bool = False
    ) -> None:
        self.on_screen, self.own_bank = on_screen, own_bank
        self.section, self.index, self.name = sections[index], index, _section_name(sections, index)
        if self.section.form == "several" and self.section.options == 2:
            raise UserError(
                '{name} has the form "several", which needs 3 options or more. Raise the options.', name=self.name
            )
        self.named = {each.lower() for each in self.section.templates}
        self.left_out: dict[Message, list[str]] = {}
        self.available = [template for template in pool if self._passes(template, self._objection(template))]

    def choose(self, seed: int, seen: set[Identity], coverage: Coverage) -> list[Slot]:
        slots: dict[Template, Slot | None] = {}

        def has_question(template: Template, place: int) -> bool:
            if template not in slots:
                slots[template] = self._slot_for(template)
            slot, trial = slots[template], derive_seed(seed, "trial", place)
            return bool(slot and draw_question(template, slot, LARGEST_GRID, trial, seen, "en"))

        chosen = self.pick(seed, coverage, has_question)
        if len(chosen) < (self.section.questions or 1):
            raise Shortage(self._shortage(chosen))
        return [slot for template in chosen if (slot := slots[template])]

    def pick(self, seed: int, coverage: Coverage, has_question: Callable[[Template, int], bool]) -> list[Template]:
        """A template that runs out leaves its places to the others."""
        order = spread(self.available, len(self.available), seed)
        chosen: list[Template] = []
        waiting = sorted((self._rank(each, chosen, coverage), place) for place, each in enumerate(order))
        while waiting and len(chosen) < self.section.most_questions:
            known_rank, place = waiting[0]
            template = order[place]
            # Ranks only rise, so the first in the heap is the best once its own is up to date.
            if (rank := self._rank(template, chosen, coverage)) != known_rank:
                heapreplace(waiting, (rank, place))
                continue
            if self._is_last_resort(template, coverage) and chosen and not self.section.questions:
                break
            repeats = template in chosen and template.is_single_question and not self.section.questions
            if not repeats and has_question(template, len(chosen)):
                chosen.append(template)
                coverage.add(template)
            else:
                heappop(waiting)
        return chosen

    def _rank(self, template: Template, chosen: Sequence[Template], coverage: Coverage) -> tuple[int, ...]:
        """Named templates go first, then taught ones, then what the course wants of an exam, then those used least."""
        wanted = () if self.section.topics or self.section.templates else coverage.rank(template)
        waits = not self._is_named(template) or template in chosen
        return waits, self._is_last_resort(template, coverage), *wanted, coverage.uses[template.id]

    def _is_last_resort(self, template: Template, coverage: Coverage) -> bool:
        return self.section.names_nothing and template.id in coverage.beyond

    def _is_named(self, template: Template) -> bool:
        return bool(self.named) and any(name.lower() in self.named for name in (template.id, *template.formerly))

    def _passes(self, template: Template, objection: Message | None) -> bool:
        if objection and self._is_named(template):
            raise UserError(
                "{name} cannot use the template '{id}': {objection}. Change one of the two.",
                name=self.name,
                id=template.id,
                objection=objection,
            )
        if objection:
            self.left_out.setdefault(objection, []).append(template.id)
        return not objection

    def _objection(self, template: Template) -> Message | None:
        """What rules the template out before anything is drawn from it."""
        section = self.section
        if template.in_parts and not self._takes_parts(template):
            return Message('it is in parts (name it, or give the form "parts")')
        if section.form == "parts" and not template.in_parts:
            return Message('not in parts, where the form is "parts"')
        if section.difficulty and template.difficulty not in section.difficulty:
            return Message("not of difficulty {levels}", levels=", ".join(map(str, section.difficulty)))
        if section.form == "several" and not (template.has_several_rights or template.in_parts):
            return Message('only one right answer, where the form is "several"')
        if section.form in ("number", "boxes", "written") and template.kind != "computed" and not template.in_parts:
            return Message('answered only by choosing, where the form is "{form}"', form=section.form)
        if template.calculator and not section.calculator and not self._is_named(template):
            return Message("a calculator is needed (allow it with --calculator, or calculator = true)")
        return None

    def _takes_parts(self, template: Template) -> bool:
        section = self.section
        if self.on_screen and all(part.is_open or part.is_step for part in template.parts):
            return False
        suits = section.form in (None, "boxes", "written") and not section.options
        invited = self.on_screen or self.own_bank or not section.names_nothing
        return self._is_named(template) or section.form == "parts" or (suits and invited)

    def _slot_for(self, template: Template) -> Slot | None:
        """In the first form that suits it. Compiling takes time, so only templates about to be chosen are tried."""
        section = self.section
        slot = slot_for(template, self.index, section.form, section.options)
        if isinstance(slot, Slot):
            return replace(slot, points=section.points or slot.points, lines=section.lines)
        self._passes(template, slot)
        return None

    def _shortage(self, chosen: Sequence[Template]) -> Message:
        needed, found = self.section.most_questions, [each.id for each in chosen]
        short = Message(
            "{name} needs {count} question and is {short} short.",
            "{name} needs {count} questions and is {short} short.",
            name=self.name,
            count=needed,
            short=needed - len(found),
        )
        drawn = Message(
            "Only {number} different questions could be drawn from {templates}.",
            number=len(found),
            templates=listed(found),
        )
        named = set(found).union(*self.left_out.values())
        spent = [each.id for each in self.available if each.id not in named]
        left_out = self.left_out | {Message("their different questions are all asked already"): spent}
        lines = [
            Message("Left out {templates}: {reason}.", templates=listed(ids), reason=why)
            for why, ids in left_out.items()
            if ids
        ]
        advice = Message("Ask for fewer questions, or choose more topics, templates or difficulties.")
        return joined([joined([short, found and drawn]), *lines, advice], "\n")


def listed(template_ids: Sequence[str]) -> Message:
    ids = sorted(set(template_ids))
    if len(ids) <= 4:
        return joined(ids, ", ")
    return Message("{templates} and {number} more templates", templates=", ".join(ids[:3]), number=len(ids) - 3)
