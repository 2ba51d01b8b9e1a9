"""One template of a bank, whose logic and wording are compiled when they are first used."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from quizgen.bank.arrangements import Arranged
from quizgen.bank.blanks import Blanks
from quizgen.bank.front_matter import flag, one_of
from quizgen.bank.logic import Logic, Values
from quizgen.bank.mistakes import MistakeLibrary, name_from_answer, name_from_option
from quizgen.bank.parts import PartTemplate, check_order, read_parts
from quizgen.bank.recipes import Recipes, read_recipes
from quizgen.bank.references import closes_a_list
from quizgen.bank.rows import Rows, step_names
from quizgen.bank.rubrics import Rubric
from quizgen.bank.scope import Scope
from quizgen.bank.source import Passage, TemplateError
from quizgen.bank.stated import Checklist, Stated, mistakes_of, read_several, read_stated
from quizgen.bank.statements import (
    Statement,
    are_numbered,
    list_needs_its_order,
    pool_needs_its_order,
    read_statements,
    refuse_closing,
)
from quizgen.bank.sums import shows_sum
from quizgen.bank.template_file import TemplateFile
from quizgen.bank.title import Title
from quizgen.bank.wording import Translations
from quizgen.bank.words import Words, read_words
from quizgen.model.content import Spans
from quizgen.model.errors import suggestion
from quizgen.model.question import Mistake

_ANGLES = re.compile(r"\bf_a?(sin|cos|tan)\(")
_CONVERTS_ANGLES = re.compile(r"(radians|degrees) *\(|\bpi\b|π|[*/×÷] *180|180 *[*/×÷]|3\.14|6\.28|57\.[23]|0\.017")
_IN_DEGREES = re.compile(r"[°º](?!\s?[CF]\b)|\^\{?\\circ|\bdegr[eé]e?s\b(?! (?:[CF]|of))")


class Template(TemplateFile):
    """What questions are drawn from: a file's logic, wording, parts, statements and mistakes."""

    def __init__(
        self, path: Path, topic: str, library: MistakeLibrary, fixed: Values | None = None, text: str | None = None
    ) -> None:
        """Givens in `fixed` are not drawn."""
        super().__init__(path, text)
        self.topic, self.library, self._fixed = topic, library, fixed or {}

    def __repr__(self) -> str:
        return f"<Template {self.id}>"

    def __reduce__(self) -> tuple[object, ...]:
        """What is compiled cannot be pickled, so another process compiles it again."""
        return Template, (self.path, self.topic, self.library, self._fixed, self.text)

    def with_givens(self, **fixed: object) -> "Template":
        return Template(self.path, self.topic, self.library, fixed, self.text)

    def title(self, lang: str = "en") -> str:
        return self._title.text(lang)

    @cached_property
    def _title(self) -> Title:
        return Title(self.sections, self.id)

    @cached_property
    def logic(self) -> Logic:
        logic = Logic(self.fields, self._fixed, self._asked)
        node = next((each.node for each in logic.definitions.values() if _ANGLES.search(each.python)), None)
        wording = f"{self._body.text} {self.unit}"
        in_degrees = node and _IN_DEGREES.search(wording) and not re.search(r"\brad(ians?)?\b", wording)
        if node and in_degrees and not _CONVERTS_ANGLES.search(self._front.text):
            raise node.error(
                "the wording has degrees, but this works in radians. Write sin(radians(angle)) or degrees(asin(x)), "
                "or say in the wording that the angle is in radians."
            )
        return logic

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the values that its wording can show."""
        if self.has_answer:
            return (*self.logic.names, "result") if self.asks_for_mistake else self.logic.names
        return self.logic.names[:-1] if self.fields.keys() & {"table", "given", "steps"} else ()

    @property
    def draws_values(self) -> bool:
        return bool(self.names and self.logic.drawn)

    @property
    def varies(self) -> bool:
        """Whether two of its questions can differ in more than their wrong options."""
        return self.draws_values or self.asks_for_mistake or self.has_several_rights or self._draws_items

    @cached_property
    def takes_sums(self) -> bool:
        """Whether a sum may be typed for a number. By default it may not where the arithmetic could be the skill."""
        if "sums" in self.fields or not self.draws_values:
            return flag(self.fields.get("sums"), False)
        definitions = self.logic.definitions
        answer = definitions.get(self.fields["answer"].source(), definitions["answer"]).node.source()
        return not any(shows_sum(passage.text, answer) for passage in self._question.passages.values())

    @cached_property
    def is_single_question(self) -> bool:
        """Whether it has no values to draw, and no pool of options."""
        if (self.draws_values and set(self.logic.drawn) - self._fixed.keys()) or self._draws_items:
            return False
        return not self.has_statements or are_numbered(self.sections, self.id)

    @cached_property
    def stated(self) -> dict[str, Stated]:
        """The answers that are written out, by the name of their part, or under "" for the whole question."""
        return read_stated(self.sections, self.fields, self.id, self._translations)

    @property
    def has_statements(self) -> bool:
        """Whether it is one choice among options that are written out, in a checklist or a pool."""
        return not (self.has_answer or self.in_parts or self.stated)

    @property
    def needs_person(self) -> bool:
        """Whether all that it asks is open, so that nothing of it can be marked without a person."""
        may_be_open = not self.has_answer and self._may_have("Rubric")
        return may_be_open and {type(each) for each in self.stated.values()} == {Rubric}

    @property
    def is_arrangement(self) -> bool:
        """Whether it is one matching or ordering question."""
        return not self.has_answer and isinstance(self.stated.get(""), Arranged)

    @property
    def _draws_items(self) -> bool:
        return any(isinstance(each, Arranged) and each.is_pool for each in self.stated.values())

    @cached_property
    def part_options(self) -> list[Statement]:
        """The options in its parts' checklists."""
        return [option for each in self.stated.values() if isinstance(each, Checklist) for option in each.statements]

    def _translations(
        self, passages: Mapping[str, Passage], takes_blanks: bool = False, table: Rows | None = None
    ) -> Translations:
        """With a `table`, it is shown for one row at a time, and can name the row's item."""
        names = (*self.names, table.item) if table else self.names
        scope = Scope(tuple(self.logic.tables) if names else (), self.words, takes_blanks and bool(self._blanks))
        return Translations(passages, names, self.library.root, scope)

    @cached_property
    def words(self) -> dict[str, Words]:
        """By step or column, the words that its values stand for."""
        if "words" in self.fields and not self.in_parts:
            raise self.fields["words"].error("'words' is for a question with parts or blanks.")
        words = read_words(self.fields, step_names(self.fields))
        return {cell: each for name, each in words.items() for cell in (name, *self.logic.with_cells([name]))}

    @cached_property
    def blanks(self) -> Blanks | None:
        return Blanks(self.sections, self.logic, self.stated, self._translations) if self._blanks else None

    @cached_property
    def wording(self) -> dict[str, Translations]:
        """`Question`, `Solution` and each `Mistake: id`, as far as the file has them."""
        wording = {
            f"Mistake: {option}": feedback
            for each in self.stated.values()
            if isinstance(each, Checklist)
            for option, feedback in each.feedback.items()
        }
        for section in self.sections:
            if section.kind in ("Question", "Solution"):
                wording[section.kind] = self._translations(section.passages, section.kind == "Question")
            elif section.kind == "Mistake":
                if section.argument not in self.mistake_ids and not self.lists_options:
                    advice = suggestion(section.argument, self.mistake_ids)
                    raise section.error("no mistake '{id}' is listed. {advice}", id=section.argument, advice=advice)
                wording[f"Mistake: {section.argument}"] = self._translations(section.passages)
        return wording

    @cached_property
    def parts(self) -> tuple[PartTemplate, ...]:
        """Its parts and steps, in the file's order."""
        if "" in self.stated and not self._asked:
            return ()
        steps = (
            [name for name in self.names if name not in self.logic.given] if self.has_answer or self.in_parts else []
        )
        read = partial(read_parts, names=steps, stated=self.stated, wording=self._translations)
        parts = self.blanks.among_parts(self.fields, read) if self.blanks else read(self.sections, self.fields)
        if steps:
            check_order(parts, self.sections, self.logic)
        return parts

    def case_matters(self, step: str) -> bool:
        """A plain `case` holds for every step."""
        node = self.fields.get("case")
        own = self.logic.by_step("case").get(step) if node and isinstance(node.value, dict) else node
        return one_of(own, "ignored", "matters") == "matters"

    def step_of(self, part: str) -> str:
        """The template's `answer` may only name a step. That step then has its unit, rounding and tolerance."""
        return "answer" if self.has_answer and self.fields["answer"].value == part else part

    @cached_property
    def steps(self) -> tuple[PartTemplate, ...]:
        """What is asked when the learner works in steps: its steps and typed parts, as far as the answer's own.

        Blanks are small steps already, so a template with blanks has no others.
        """
        if self._blanks:
            return ()
        typed = [part for part in self.parts if not part.stated] if self._asked and self.has_answer else []
        last = next((place for place, part in enumerate(typed) if self.step_of(part.name) == "answer"), len(typed))
        return tuple(typed[: last + 1])

    @property
    def asks_for_answer_in_a_step(self) -> bool:
        return bool(self.steps) and self.step_of(self.steps[-1].name) == "answer"

    @cached_property
    def statements(self) -> dict[str, Statement]:
        if not self.has_statements:
            return {}
        statements = read_statements(self.sections, self._translations)
        if self.any_number_right:
            refuse_closing(statements.values())
        if not self.lists_options and len({statement.mistake is None for statement in statements.values()}) < 2:
            raise TemplateError(self.path, 1, "give an 'answer', or list options, with '- [x]' before the right one.")
        return statements

    @cached_property
    def refers_to_options(self) -> bool:
        """Whether its wording points at options, as "Both A and B" does. All are then shown, in the order written."""
        if not self.has_statements:
            return False
        by_language = [[each.text(lang) for each in self.statements.values()] for lang in self.languages]
        if are_numbered(self.sections, self.id):
            return list_needs_its_order(by_language, self.sections, self._body)
        return pool_needs_its_order(by_language)

    @cached_property
    def shuffled(self) -> bool:
        return flag(self.fields.get("shuffle"), True) and not self.refers_to_options

    @cached_property
    def closing_statements(self) -> list[Statement]:
        """The statements of a shuffled pool that are like "None of the above"."""
        pool = self.statements.values() if self.statements and self.shuffled else ()
        return [each for each in pool if all(closes_a_list(each.text(lang)) for lang in self.languages)]

    @cached_property
    def has_several_rights(self) -> bool:
        """Whether it can be asked as select-all."""
        if not self.has_statements:
            return False
        return (
            read_several(self.fields.get("several"))[0]
            or sum(not each.mistake for each in self.statements.values()) > 1
        )

    @property
    def select_all(self) -> bool:
        """Whether every right option must be picked, unless another form is asked for."""
        return self.has_several_rights and (self.lists_options or self.only_select_all)

    @property
    def only_select_all(self) -> bool:
        """Whether it cannot be asked with one right option."""
        return self.has_several_rights and (self.any_number_right or self.refers_to_options or not self.mistake_ids)

    @cached_property
    def mistake_ids(self) -> tuple[str, ...]:
        ids = list(self.logic.mistake_nodes) if "answer" in self.fields else []
        ids += [each.mistake for each in self.statements.values() if each.mistake]
        return tuple(dict.fromkeys(ids + [mistake for each in self.stated.values() for mistake in mistakes_of(each)]))

    def mistake(self, mistake: str, lang: str, values: Mapping[str, Any]) -> Mistake:
        """A mistake's name and feedback. The template's own feedback takes the place of the bank's."""
        shared = self.library.find(mistake, lang) or Mistake(mistake, self._name_of(mistake, lang, values), ())
        own = self.wording.get(f"Mistake: {mistake}")
        return Mistake(mistake, shared.name, own.render(lang, values)) if own else shared

    def mistakes(self, ids: Iterable[str], lang: str, values: Mapping[str, Any]) -> dict[str, Mistake]:
        return {mistake: self.mistake(mistake, lang, values) for mistake in ids}

    def _name_of(self, mistake: str, lang: str, values: Mapping[str, Any]) -> Spans:
        """An id such as `capital.2` only numbers one template's wrong answers, so the answer itself is the name."""
        listed = self.statements.values() if self.lists_options else self.part_options
        if option := next((each for each in listed if each.mistake == mistake), None):
            return name_from_option(option.wording.block(lang, values), lang)
        is_numbered = self.has_answer and mistake in self.logic.mistake_nodes and mistake.startswith(f"{self.id}.")
        answer = self.logic.rerun(dict(values), (mistake,)) if is_numbered else None
        return name_from_answer(mistake, answer, self.unit, lang)

    @property
    def recipes_path(self) -> Path:
        return self.path.with_suffix(".balance.json")

    @cached_property
    def recipes(self) -> Recipes | None:
        if "answer" in self.fields:
            return read_recipes(self.recipes_path, {*self.logic.offered, *self.logic.offered_pairs})
        return read_recipes(self.recipes_path, {(name,) for name in self.statements})
