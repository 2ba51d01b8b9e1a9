"""Giving each question of an exam its template, once for all the copies."""

from collections.abc import Collection, Sequence
from typing import get_args

from msgspec.structs import replace

from quizgen.bank.bank import Bank
from quizgen.bank.template import Template
from quizgen.bank.units import Course
from quizgen.exams.paper import Form
from quizgen.exams.set.blueprint import Asked, Blueprint, Section
from quizgen.exams.set.chooser import Chooser, Setting, cannot_use
from quizgen.exams.set.coverage import Coverage
from quizgen.exams.set.forms import slot_for
from quizgen.exams.set.number_grid import grid_for
from quizgen.exams.set.outline import Outline, Slot
from quizgen.exams.set.pools import excluded, network_of, on_network, template_named, template_pools
from quizgen.exams.set.trials import Trials
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.model.seeds import derive_seed

Pools = tuple[Sequence[Sequence[Template]], Course]


def draw_outline(
    blueprint: Blueprint,
    bank: Bank,
    seed: int,
    *,
    studied: Pools | None = None,
    for_script: bool = False,
    avoid: Collection[str] = (),
) -> tuple[Outline, list[Template]]:
    """The outline, and the template of each slot. The blueprint's `draw` takes the place of the seed.

    A learner's own mock is drawn from what is `studied`. One `for_script` draws no open question.
    No open place gets one of the templates to `avoid`.
    """
    seed = seed if blueprint.draw is None else blueprint.draw
    pools, course = studied or template_pools(blueprint, bank)
    trials, coverage = Trials(), Coverage(course, blueprint.questions)
    sections = []
    for index, section in enumerate(blueprint.sections):
        setting = Setting(
            index=index,
            name=_section_name(blueprint.sections, index),
            network=network_of(blueprint, index),
            excluded=excluded(blueprint, bank, index),
            self_study=studied is not None,
            for_script=for_script,
            origin=blueprint.origin,
        )
        sections.append(_Places(section, pools[index], setting, derive_seed(seed, "section", index)))
    for pinned in (True, False):
        for places in sections:
            places.fill_listed(pinned, bank, trials, coverage)
    # The narrowest section goes first, or a broad one could use up the few questions that suit it.
    for places in sorted(sections, key=lambda each: each.breadth):
        places.fill_open(trials, coverage, avoid)
    filled = [each for places in sections for each in places.in_order()]
    grid = grid_for([template for slot, template in filled if slot.form == "number"])
    sized = [replace(places.section, questions=len(places.filled), ask=places.as_drawn()) for places in sections]
    return Outline(tuple(sized), tuple(slot for slot, _ in filled), grid), [template for _, template in filled]


def sketches(section: Section, pool: Sequence[Template], course: Course, count: int) -> list[tuple[Template, ...]]:
    """The templates of a learner's own mock with each of `count` seeds, if every one could be drawn from."""
    chooser = Chooser(section, pool, Setting(self_study=True))
    return [
        tuple(chooser.pick(seed, Coverage(course, section.most_questions), lambda template, place: True))
        for seed in range(count)
    ]


def kept_entries(section: Section) -> dict[int, Asked]:
    """The entries of `ask` that the section has room for, by their index. Pinned ones are the last to go."""
    kept = sorted(enumerate(section.ask), key=lambda entry: not entry[1].pinned)[: section.most_questions]
    return dict(sorted(kept))


def _section_name(sections: Sequence[Section], index: int) -> Message:
    number = index + 1
    if title := sections[index].title:
        return Message("Section {number} ({title})", number=number, title=title)
    return Message("Section {number}", number=number) if len(sections) > 1 else Message("A copy")


class _Places:
    """The places of one section: first one for each entry of its `ask`, then those left to the draw."""

    def __init__(self, section: Section, pool: Sequence[Template], setting: Setting, seed: int) -> None:
        self.section, self.pool, self.setting, self.seed = section, pool, setting, seed
        self.entries = kept_entries(section)
        self.filled: dict[int, tuple[Slot, Template]] = {}
        self.breadth = 0 if self.entries else len(Chooser(section, pool, setting).available)

    def fill_listed(self, pinned: bool, bank: Bank, trials: Trials, coverage: Coverage) -> None:
        """A pinned template that cannot be asked is an error. A drawn one just leaves its place open."""
        for place, entry in self.entries.items():
            if not entry.template or entry.pinned != pinned:
                continue
            key = ("section", self.setting.index, "ask", place)
            with self.setting.origin.blaming(key):
                named = template_named(bank, entry.template)
                found = self._listed(named, entry, derive_seed(self.seed, "listed", place), trials)
                if not isinstance(found, Message):
                    self.filled[place] = found
                    coverage.add(named)
                elif pinned:
                    raise UserError(cannot_use(self.setting.name, named, found))

    def _listed(self, named: Template, entry: Asked, seed: int, trials: Trials) -> tuple[Slot, Template] | Message:
        rules, setting = self._rules_for(entry), self.setting
        template = next((each for each in self.pool if each.id == named.id), None)
        if entry.pinned:
            rules = replace(rules, templates=(named.id,), difficulty=())
            template = template or _on_network_or_none(named, setting.network)
        if template is None:
            return Message("it finds nothing to ask about the network")
        slot = Chooser(rules, (), setting).objection(template) or slot_for(
            template, rules, setting.index, setting.network
        )
        if isinstance(slot, Message):
            return slot
        if not trials.admit(slot, template, seed):
            return Message("each of its questions is asked already, or gives another away")
        return slot, template

    def fill_open(self, trials: Trials, coverage: Coverage, avoid: Collection[str]) -> None:
        """Places that have a form of their own go first."""
        section, pool = self.section, [template for template in self.pool if template.id not in avoid]

        def draw(rules: Section, count: int | None) -> list[tuple[Slot, Template]]:
            taken = [template for _, template in self.filled.values()]
            chooser = Chooser(replace(rules, questions=count and count + len(taken)), pool, self.setting)
            return chooser.choose(self.seed, trials, coverage, taken)

        for place, entry in sorted(self.entries.items(), key=lambda each: not (each[1].form or each[1].options)):
            if place not in self.filled:
                (self.filled[place],) = draw(self._rules_for(entry), 1)
        rest = section.questions and section.questions - len(self.entries)
        if rest or not self.entries:
            self.filled |= dict(enumerate(sorted(draw(section, rest), key=self._order), len(section.ask)))

    def _order(self, filled: tuple[Slot, Template]) -> int:
        """By form, or in a section that is not shuffled as its `templates` are written."""
        slot, template = filled
        names = [] if self.section.shuffle else [name.lower() for name in self.section.templates]
        written = [names.index(name.lower()) for name in (template.id, *template.formerly) if name.lower() in names]
        return min(written, default=len(names) + get_args(Form).index(slot.form))

    def _rules_for(self, entry: Asked) -> Section:
        section = self.section
        return replace(
            section,
            form=entry.form or section.form,
            options=entry.options or section.options,
            points=entry.points or section.points,
            lines=section.lines if entry.lines is None else entry.lines,
        )

    def in_order(self) -> list[tuple[Slot, Template]]:
        return [self.filled[place] for place in sorted(self.filled)]

    def as_drawn(self) -> tuple[Asked, ...]:
        """An `ask` that gives just these questions again."""
        entries = [(self.entries.get(place, Asked()), self.filled[place][0]) for place in sorted(self.filled)]
        return tuple(replace(entry, template=slot.template, drawn=not entry.pinned) for entry, slot in entries)


def _on_network_or_none(template: Template, network: str) -> Template | None:
    """The network itself has been read before, so only the template can be at fault."""
    try:
        return on_network(template, network)
    except UserError:
        return None
