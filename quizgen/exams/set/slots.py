"""Choosing the template behind each question, once for all the copies."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from heapq import heappop, heapreplace
from itertools import groupby
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from quizgen.bank.bank import Bank
from quizgen.bank.template import Template
from quizgen.bank.units import Course
from quizgen.exams.paper import Form, NumberGrid
from quizgen.exams.set.blueprint import Blueprint, Section
from quizgen.exams.set.coverage import Coverage
from quizgen.exams.sheets import Place
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message, joined
from quizgen.model.question import Question
from quizgen.model.seeds import Dice, derive_seed
from quizgen.model.values import Number, Value, decimal_places
from quizgen.questions.build import build_question, option_count
from quizgen.questions.series import Identity, fresh_question, spread

SMALLEST_GRID = NumberGrid(digits=5, decimals=2, sign=True)
LARGEST_GRID = NumberGrid(digits=11, decimals=4, sign=True)
_SAMPLES = 24
_OPTION_TRIALS = 4
_REDRAWS = 20


class Shortage(UserError):
    """The templates have too few different questions."""


class Slot(Struct, frozen=True):
    """One question of the exam. Each copy has it with numbers of its own, somewhere in its section."""

    template: str
    section: int
    """An index into the blueprint's sections."""
    form: Form
    options: int
    """The most that it shows. Without options, 0."""


class Outline(Struct, frozen=True):
    sections: tuple[Section, ...]
    slots: tuple[Slot, ...]
    """Section by section, and within each form by form."""
    grid: NumberGrid

    @property
    def runs(self) -> list[list[tuple[int, Slot]]]:
        """The slots that may change places on a copy, with their numbers. All copies share one answer sheet."""
        numbered = enumerate(self.slots, 1)
        return [list(run) for _, run in groupby(numbered, lambda each: (each[1].section, each[1].form))]

    @property
    def places(self) -> list[Place]:
        """What each question number needs on the answer sheet."""
        places = []
        for run in self.runs:
            form, options = run[0][1].form, max(slot.options for _, slot in run)
            places += [Place(form, options, self.grid if form == "number" else None)] * len(run)
        return places


def fits(value: Value, grid: NumberGrid) -> bool:
    if not isinstance(value, Number):
        return False
    places = decimal_places(value)
    return places is not None and places <= grid.decimals and -(10**grid.digits) < value < 10**grid.digits


def draw_question(
    template: Template, slot: Slot, grid: NumberGrid, seed: int, seen: set[Identity], lang: str
) -> Question | None:
    """A question in the slot's form that is not in `seen`, or None when the template seems to have none."""
    for attempt in range(_REDRAWS):
        own_seed = derive_seed(seed, "redraw", attempt)
        question = fresh_question(template, own_seed, seen, lang, slot.options, slot.form == "several")
        if question is None or _suits(question, template, slot, grid):
            return question
    return None


def _suits(question: Question, template: Template, slot: Slot, grid: NumberGrid) -> bool:
    if not slot.options:
        return slot.form == "written" or fits(question.answer.key, grid)
    # Options that are words are as many as their author wrote.
    worded = template.kind == "computed" and isinstance(question.answer.key, str)
    least = 2 if worded or template.lists_options or template.is_single_question else slot.options
    return len(question.options) >= least and (question.answer.kind == "several") == (slot.form == "several")


def template_pools(blueprint: Blueprint, bank: Bank) -> tuple[list[list[Template]], Course]:
    """For each section, the templates of its topics and units, and those it names. Also the course to keep to."""
    pools = [bank.select(section.topics, section.templates, section.units) for section in blueprint.sections]
    if not blueprint.network:
        return pools, bank.course
    from quizgen.app.networks import about_network

    # Naming a network lets in every template that asks about one.
    return [about_network(pool, blueprint.network) for pool in pools], Course()


def outline(
    sections: Sequence[Section], pools: Sequence[Sequence[Template]], seed: int, course: Course, on_screen: bool = False
) -> Outline:
    """`pools` are the sections' `template_pools`. `on_screen`, a question in parts can be set, as a written one."""
    choosers = [_Chooser(sections, index, pool, on_screen) for index, pool in enumerate(pools)]
    seen: set[Identity] = set()
    coverage = Coverage(course, sum(section.most_questions for section in sections))
    slots: list[Slot] = []
    # The narrowest section goes first, or a broad one could use up the few questions that suit it.
    for chooser in sorted(choosers, key=lambda each: len(each.available)):
        slots += chooser.choose(derive_seed(seed, "section", chooser.index), seen, coverage)
    slots.sort(key=lambda slot: (slot.section, get_args(Form).index(slot.form)))
    templates = {template.id: template for pool in pools for template in pool}
    grid = _grid_for([templates[slot.template] for slot in slots if slot.form == "number"])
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

    def __init__(self, sections: Sequence[Section], index: int, pool: Sequence[Template], on_screen: bool) -> None:
        self.on_screen = on_screen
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
        if template.in_parts and not (self.on_screen and _can_be_typed(template, section)):
            return Message("a question in parts cannot be set in an exam")
        if section.difficulty and template.difficulty not in section.difficulty:
            return Message("not of difficulty {levels}", levels=", ".join(map(str, section.difficulty)))
        if section.form == "several" and not template.has_several_rights:
            return Message('only one right answer, where the form is "several"')
        if section.form in ("number", "written") and template.kind != "computed":
            return Message('answered only by choosing, where the form is "{form}"', form=section.form)
        if template.calculator and not section.calculator and not self._is_named(template):
            return Message("a calculator is needed (allow it with --calculator, or calculator = true)")
        return None

    def _slot_for(self, template: Template) -> Slot | None:
        """In the first form that suits it. Compiling takes time, so only templates about to be chosen are tried."""
        section = self.section
        forms: list[Form] = [section.form or ("several" if template.select_all else "single")]
        if template.kind == "computed" and not section.form and not section.options:
            forms += ["number", "written"]
        if template.in_parts:
            forms = ["written"]
        for form in forms:
            options = option_count(template, section.options) if form in ("single", "several") else 0
            slot = Slot(template.id, self.index, form, options)
            if not (misfit := _misfit(template, slot)):
                return slot
        self._passes(template, misfit)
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


def _can_be_typed(template: Template, section: Section) -> bool:
    return section.form in (None, "written") and any(not (part.is_open or part.is_step) for part in template.parts)


def _misfit(template: Template, slot: Slot) -> Message | None:
    """Why the template cannot be asked in the slot's form, if it cannot."""
    if slot.form == "number" and len(_sample_keys(template)) < _SAMPLES / 2:
        return Message('the answer is not a number that can be bubbled, where the form is "number"')
    several = slot.form == "several"
    if template.refers_to_options and template.select_all and not several:
        return Message('several right options that refer to each other, where the form is "single"')
    trials = (build_question(template, seed, "en", slot.options, several) for seed in range(_OPTION_TRIALS))
    if slot.options and not any(_suits(question, template, slot, LARGEST_GRID) for question in trials):
        return Message("too few wrong answers for {options} options", options=slot.options)
    return None


def listed(template_ids: Sequence[str]) -> Message:
    ids = sorted(set(template_ids))
    if len(ids) <= 4:
        return joined(ids, ", ")
    return Message("{templates} and {number} more templates", templates=", ".join(ids[:3]), number=len(ids) - 3)


@lru_cache(maxsize=1024)
def _sample_keys(template: Template) -> list[Number]:
    """Those that the largest grid can hold. The draws are always the same, so they say nothing of any exam's keys."""
    keys = [template.logic.draw(Dice(seed, "grid"))["answer"] for seed in range(_SAMPLES)]
    return [key for key in keys if fits(key, LARGEST_GRID)]


def _grid_for(templates: Sequence[Template]) -> NumberGrid:
    """With a spare digit, a sign and decimals whatever the keys are, so that its shape is no hint."""
    keys = [key for template in templates for key in _sample_keys(template)]
    digits = max([SMALLEST_GRID.digits, *[len(str(abs(int(key)))) + 1 for key in keys]])
    decimals = max([SMALLEST_GRID.decimals, *[decimal_places(key) or 0 for key in keys]])
    return NumberGrid(min(digits, LARGEST_GRID.digits), decimals, sign=True)
