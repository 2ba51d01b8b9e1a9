"""Choosing the template behind each question, once for all the copies."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec import Struct

from quizgen.bank.template import Template
from quizgen.exams.blueprint import Section
from quizgen.exams.paper import NumberGrid
from quizgen.model.errors import UserError
from quizgen.model.question import Question
from quizgen.model.seeds import Dice, derive_seed
from quizgen.model.values import Number, Value, decimal_places
from quizgen.questions.build import build_question
from quizgen.questions.series import Identity, fresh_question, spread

SMALLEST_GRID = NumberGrid(digits=5, decimals=2, sign=True)
LARGEST_GRID = NumberGrid(digits=11, decimals=4, sign=True)
_SAMPLES = 24
_OPTION_TRIALS = 4
_REDRAWS = 20


class Slot(Struct, frozen=True):
    """One question of the exam. Each copy has it with numbers of its own, somewhere in its section."""

    template: str
    section: int
    """An index into the blueprint's sections."""


class Outline(Struct, frozen=True):
    sections: tuple[Section, ...]
    slots: tuple[Slot, ...]
    """Section by section."""
    grid: NumberGrid


def offered(section: Section) -> int:
    """How many options its questions have."""
    return section.options if section.form in ("single", "several") else 0


def fits(value: Value, grid: NumberGrid) -> bool:
    if not isinstance(value, Number):
        return False
    places = decimal_places(value)
    return places is not None and places <= grid.decimals and -(10**grid.digits) < value < 10**grid.digits


def draw_question(
    template: Template, section: Section, grid: NumberGrid, seed: int, seen: set[Identity], lang: str
) -> Question | None:
    """A question in the section's form that is not in `seen`, or None when the template seems to have none."""
    for attempt in range(_REDRAWS):
        question = fresh_question(
            template, derive_seed(seed, "redraw", attempt), seen, lang, offered(section), section.form == "several"
        )
        if question is None or _suits(question, template, section, grid):
            return question
    return None


def _suits(question: Question, template: Template, section: Section, grid: NumberGrid) -> bool:
    if not offered(section):
        return section.form == "written" or fits(question.answer, grid)
    # Options that are words are as many as their author wrote.
    least = (
        2
        if template.lists_options or (template.kind == "computed" and isinstance(question.answer, str))
        else section.options
    )
    return len(question.options) >= min(least, section.options) and question.several == (section.form == "several")


def outline(sections: Sequence[Section], pools: Sequence[Sequence[Template]], seed: int) -> Outline:
    """`pools` holds, for each section, the templates of its topics and those it names."""
    choosers = [
        _Chooser(section, pool, _section_name(sections, index))
        for index, (section, pool) in enumerate(zip(sections, pools, strict=True))
    ]
    seen: set[Identity] = set()
    uses: Counter[str] = Counter()
    chosen: dict[int, list[Template]] = {}
    # The narrowest section goes first, or a broad one could use up the few questions that suit it.
    for index in sorted(range(len(sections)), key=lambda index: len(choosers[index].available)):
        chosen[index] = choosers[index].choose(derive_seed(seed, "section", index), seen, uses)
    numeric = [each for index, templates in chosen.items() if sections[index].form == "number" for each in templates]
    slots = [Slot(template.id, index) for index in sorted(chosen) for template in chosen[index]]
    return Outline(tuple(sections), tuple(slots), _grid_for(numeric))


def _section_name(sections: Sequence[Section], index: int) -> str:
    if title := sections[index].title:
        return f"Section {index + 1} ({title})"
    return f"Section {index + 1}" if len(sections) > 1 else "A copy"


class _Chooser:
    """Fills one section, and keeps the reason for every template that it leaves out."""

    def __init__(self, section: Section, pool: Sequence[Template], name: str) -> None:
        if section.form == "several" and section.options < 3:
            raise UserError(f'{name} has the form "several", which needs 3 options or more. Raise the options.')
        self.section, self.name = section, name
        self.named = {each.lower() for each in section.templates}
        self.left_out: dict[str, list[str]] = {}
        self.available = [template for template in pool if self._passes(template, self._at_sight)]

    def choose(self, seed: int, seen: set[Identity], uses: Counter[str]) -> list[Template]:
        """Named templates go first, then those used least. One that runs out leaves its places to the others."""
        order = spread(self.available, len(self.available), seed)
        chosen: list[Template] = []
        while len(chosen) < self.section.questions:
            if not order:
                raise UserError(self._shortage(chosen))
            template = min(order, key=lambda each: (each in chosen or not self._is_named(each), uses[each.id]))
            trial = derive_seed(seed, "trial", len(chosen))
            if (template in chosen or self._passes(template, self._on_trial)) and self._draws(template, trial, seen):
                chosen.append(template)
                uses[template.id] += 1
            else:
                order.remove(template)
        return chosen

    def _draws(self, template: Template, seed: int, seen: set[Identity]) -> bool:
        return draw_question(template, self.section, LARGEST_GRID, seed, seen, "en") is not None

    def _is_named(self, template: Template) -> bool:
        return any(name.lower() in self.named for name in (template.id, *template.formerly))

    def _passes(self, template: Template, objection: Callable[[Template], str]) -> bool:
        if not (reason := objection(template)):
            return True
        if self._is_named(template):
            raise UserError(f"{self.name} cannot use the template '{template.id}': {reason}. Change one of the two.")
        self.left_out.setdefault(reason, []).append(template.id)
        return False

    def _at_sight(self, template: Template) -> str:
        section = self.section
        if section.difficulty and template.difficulty not in section.difficulty:
            return f"not of difficulty {' or '.join(map(str, section.difficulty))}"
        if section.form == "several" and not template.has_several_rights:
            return 'only one right answer, where the form is "several"'
        if not offered(section) and template.kind != "computed":
            return f'answered only by choosing, where the form is "{section.form}"'
        if template.calculator and not section.calculator and not self._is_named(template):
            return "a calculator is needed (allow it with --calculator, or calculator = true)"
        return ""

    def _on_trial(self, template: Template) -> str:
        """Compiling a template takes time, so only those about to be chosen are tried."""
        section = self.section
        if section.form == "number" and len(_sample_keys(template)) < _SAMPLES / 2:
            return 'the answer is not a number that can be bubbled, where the form is "number"'
        trials = (
            build_question(template, seed, "en", section.options, section.form == "several")
            for seed in range(_OPTION_TRIALS)
        )
        if offered(section) and not any(_suits(question, template, section, LARGEST_GRID) for question in trials):
            return f"too few wrong answers for {section.options} options"
        return ""

    def _shortage(self, chosen: Sequence[Template]) -> str:
        needed, found = self.section.questions, len(chosen)
        lines = [f"{self.name} needs {needed} question{'s' * (needed > 1)} and is {needed - found} short."]
        if chosen:
            lines[0] += f" Only {found} different questions could be drawn from {listed([t.id for t in chosen])}."
        lines += [f"Left out {listed(ids)}: {reason}." for reason, ids in self.left_out.items()]
        excluded = {each for ids in self.left_out.values() for each in ids}
        if spent := [each.id for each in self.available if each not in chosen and each.id not in excluded]:
            lines.append(f"Left out {listed(spent)}: other sections take all the different questions.")
        return "\n".join([*lines, "Ask for fewer questions, or choose more topics, templates or difficulties."])


def listed(template_ids: Sequence[str]) -> str:
    ids = sorted(set(template_ids))
    return ", ".join(ids) if len(ids) <= 4 else f"{', '.join(ids[:3])} and {len(ids) - 3} more templates"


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
