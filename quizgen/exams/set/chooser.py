"""Drawing templates for the open places of one section."""

from collections.abc import Callable, Collection, Sequence
from heapq import heappop, heapreplace

from msgspec import Struct

from quizgen.bank.source import BUILT_IN
from quizgen.bank.template import Template
from quizgen.exams.paper import Form
from quizgen.exams.set.blueprint import Section
from quizgen.exams.set.coverage import Coverage
from quizgen.exams.set.forms import own_form, slot_for
from quizgen.exams.set.origin import Origin
from quizgen.exams.set.outline import Slot
from quizgen.exams.set.trials import Trials
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message, joined
from quizgen.model.seeds import derive_seed
from quizgen.questions.series import spread


class Shortage(UserError):
    """The templates have too few different questions."""


class Setting(Struct, frozen=True, kw_only=True):
    """What choosing for a section depends on, besides the section's own keys."""

    index: int = 0
    name: Message = Message("A copy")
    network: str = ""
    excluded: Collection[str] = ()
    self_study: bool = False
    """Whether it is a learner's own mock."""
    for_script: bool = False
    origin: Origin = Origin()


class Chooser:
    """Fills a section's places, and keeps the reason for every template that it leaves out."""

    def __init__(self, section: Section, pool: Sequence[Template], setting: Setting) -> None:
        self.section, self.setting = section, setting
        if section.form == "several" and section.options == 2:
            problem = Message(
                '{name} has the form "several", which needs 3 options or more. Raise the options.', name=setting.name
            )
            raise setting.origin.error(("section", setting.index, "options"), problem)
        self.named = {each.lower() for each in section.templates}
        self.left_out: dict[Message, list[str]] = {}
        self.available = [template for template in pool if self._passes(template, self.objection(template))]

    def choose(
        self, seed: int, trials: Trials, coverage: Coverage, taken: Sequence[Template] = ()
    ) -> list[tuple[Slot, Template]]:
        """For the places that are left when the section already has the templates `taken`."""
        slots: dict[Template, Slot | None] = {}

        def has_question(template: Template, place: int) -> bool:
            if template not in slots:
                slots[template] = self._slot_for(template)
            slot, trial = slots[template], derive_seed(seed, "trial", place)
            return bool(slot and trials.admit(slot, template, trial))

        chosen = self.pick(seed, coverage, has_question, taken)
        if len(chosen) < (self.section.questions or 1):
            raise self.setting.origin.error(
                ("section", self.setting.index, "questions"), self._shortage(chosen), Shortage
            )
        return [(slot, template) for template in chosen[len(taken) :] if (slot := slots[template])]

    def pick(
        self,
        seed: int,
        coverage: Coverage,
        has_question: Callable[[Template, int], bool],
        taken: Sequence[Template] = (),
    ) -> list[Template]:
        """A template that runs out leaves its places to the others."""
        order = spread(self.available, len(self.available), seed)
        chosen = list(taken)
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
        # A whole problem is a poor match for points that were meant for one answer.
        too_long = waits and template.in_parts and bool(self.section.points) and not self.setting.self_study
        return waits, too_long, self._is_last_resort(template, coverage), *wanted, coverage.uses[template.id]

    def _is_last_resort(self, template: Template, coverage: Coverage) -> bool:
        return self.section.names_nothing and template.id in coverage.beyond

    def _is_named(self, template: Template) -> bool:
        return bool(self.named) and any(name.lower() in self.named for name in (template.id, *template.formerly))

    def _passes(self, template: Template, objection: Message | None) -> bool:
        if objection and self._is_named(template) and template.id not in self.setting.excluded:
            problem = cannot_use(self.setting.name, template, objection)
            raise self.setting.origin.error(("section", self.setting.index, "templates"), problem)
        if objection:
            self.left_out.setdefault(objection, []).append(template.id)
        return not objection

    def objection(self, template: Template) -> Message | None:
        """What rules the template out before anything is drawn from it."""
        section = self.section
        if template.id in self.setting.excluded:
            return Message("it is excluded")
        if own := own_form(template):
            if objection := self._objection_to_handwriting(template, own):
                return objection
        elif section.form == "parts":
            return Message('not in parts, where the form is "parts"')
        elif template.any_number_right and not (
            section.form or self._is_named(template) or self._takes_any_form(template)
        ):
            return Message('it has the form "{form}" of its own (name it, to ask it here)', form="several")
        if section.difficulty and template.difficulty not in section.difficulty:
            return Message("not of difficulty {levels}", levels=", ".join(map(str, section.difficulty)))
        if not own and section.form == "several" and not template.has_several_rights:
            return Message('only one right answer, where the form is "several"')
        if not own and section.form in ("number", "boxes", "written") and template.kind != "computed":
            return Message('answered only by choosing, where the form is "{form}"', form=section.form)
        if template.calculator and not section.calculator and not self._is_named(template):
            return Message("a calculator is needed (allow it with --calculator, or calculator = true)")
        return None

    def _takes_any_form(self, template: Template) -> bool:
        """The built-in bank's topics can be graded by scanner alone, unless boxes are asked for."""
        is_built_in = template.library.root == BUILT_IN
        return not is_built_in or (self.section.form == "boxes" and not self.section.names_nothing)

    def _objection_to_handwriting(self, template: Template, own: Form) -> Message | None:
        """A template with a form of its own comes into a section that asks for it, in one way or another."""
        section = self.section
        if self.setting.for_script and template.needs_person and not self._is_named(template):
            return Message("only a person can mark it")
        suits = section.form in (None, own) or (own == "parts" and section.form in ("boxes", "written"))
        # One question in parts asks so much of a network that it leaves little for the others.
        invited = self._takes_any_form(template) and not self.setting.network
        if self._is_named(template) or section.form == own == "parts" or (suits and invited and not section.options):
            return None
        return Message('it has the form "{form}" of its own (name it, to ask it here)', form=own)

    def _slot_for(self, template: Template) -> Slot | None:
        """Compiling takes time, so only templates about to be chosen are tried."""
        slot = slot_for(template, self.section, self.setting.index, self.setting.network)
        if isinstance(slot, Slot):
            return slot
        self._passes(template, slot)
        return None

    def _shortage(self, chosen: Sequence[Template]) -> Message:
        needed, found = self.section.most_questions, [each.id for each in chosen]
        short = Message(
            "{name} needs {count} question and is {short} short.",
            "{name} needs {count} questions and is {short} short.",
            name=self.setting.name,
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


def cannot_use(name: Message, template: Template, objection: Message) -> Message:
    return Message(
        "{name} cannot use the template '{id}': {objection}. Change one of the two.",
        name=name,
        id=template.id,
        objection=objection,
    )


def listed(template_ids: Sequence[str]) -> Message:
    ids = sorted(set(template_ids))
    if len(ids) <= 4:
        return joined(ids, ", ")
    return Message("{templates} and {number} more templates", templates=", ".join(ids[:3]), number=len(ids) - 3)
