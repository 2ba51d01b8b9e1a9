"""One template file. Its front matter is read at once; logic and wording are compiled when first used."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from quizgen.bank.logic import Logic, Values
from quizgen.bank.mistakes import MistakeLibrary, name_from_id
from quizgen.bank.recipes import Recipes, read_recipes
from quizgen.bank.source import Node, Section, TemplateError, read_text, split_front_matter, split_sections
from quizgen.bank.wording import Translations
from quizgen.model.content import LANGUAGES, Span, plain_spans
from quizgen.model.errors import suggestion
from quizgen.model.question import Mistake

_COMMON_KEYS = ("id", "skill", "formerly", "difficulty", "prerequisites", "calculator")
_LOGIC_KEYS = ("given", "require", "steps", "answer", "unit", "decimals", "possible", "mistakes", "examples", "ask")
_SECTIONS = ("Question", "Title", "Solution", "Mistake", "Right", "Wrong")
_IDENTIFIER = re.compile(r"\w[\w.-]{0,99}")


class Statement(Struct, frozen=True):
    """One entry of a concept template's pool. It is right when it has no mistake."""

    id: str
    mistake: str | None
    wording: Translations


class Template:
    def __init__(self, path: Path, topic: str, library: MistakeLibrary) -> None:
        self.path, self.topic, self.library = path, topic, library
        self._fixed: Values = {}
        self.fields, self._body = split_front_matter(path, read_text(path))
        for key, node in self.fields.items():
            if key not in _COMMON_KEYS + _LOGIC_KEYS:
                raise node.error(f"unknown key '{key}'. {suggestion(key, _COMMON_KEYS + _LOGIC_KEYS)}")
            if key in _LOGIC_KEYS and "answer" not in self.fields:
                raise node.error(f"a template with '{key}' needs an 'answer' too.")
        if "id" not in self.fields:
            raise TemplateError(path, 1, "the front matter needs an id, such as 'id: my-question'.")
        self.id = _identifier(self.fields["id"])
        self.skill = _identifier(self.fields.get("skill", self.fields["id"]))
        self.formerly = self._identifiers("formerly")
        self.prerequisites = self._identifiers("prerequisites")
        self.difficulty = int(self._choice("difficulty", "2", "1", "3"))
        self.calculator = self._choice("calculator", "false", "true", "no", "yes") in ("true", "yes")
        self.asks_for_mistake = self._choice("ask", "answer", "mistake") == "mistake"
        self.unit = self.fields["unit"].text() if "unit" in self.fields else ""
        self.kind: Literal["computed", "concept"] = (
            "computed" if "answer" in self.fields and not self.asks_for_mistake else "concept"
        )

    def __repr__(self) -> str:
        return f"<Template {self.id}>"

    def with_givens(self, **fixed: object) -> "Template":
        template = Template(self.path, self.topic, self.library)
        template._fixed = fixed
        return template

    def _identifiers(self, key: str) -> tuple[str, ...]:
        return tuple(map(_identifier, self.fields[key].items())) if key in self.fields else ()

    def _choice(self, key: str, default: str, *others: str) -> str:
        chosen = self.fields[key].text().lower() if key in self.fields else default
        if chosen not in (default, *others):
            raise self.fields[key].error(f"{key} is one of: {', '.join(sorted((default, *others)))}.")
        return chosen

    @cached_property
    def sections(self) -> list[Section]:
        sections = split_sections(self._body, _SECTIONS)
        seen = set()
        for section in sections:
            heading = section.kind, section.argument
            if heading in seen and section.kind != "Wrong":
                raise TemplateError(self.path, section.line, "this section appears twice.")
            if section.kind in ("Mistake", "Right", "Wrong") and not _IDENTIFIER.fullmatch(section.argument):
                raise TemplateError(self.path, section.line, f"give it an id, such as '# {section.kind}: some-name'.")
            if section.kind in ("Right", "Wrong") and "answer" in self.fields:
                raise TemplateError(self.path, section.line, "a template has an 'answer' or statements, not both.")
            seen.add(heading)
        if ("Question", "") not in seen:
            raise TemplateError(self.path, self._body.line, "the '# Question' section is missing.")
        return sections

    @cached_property
    def languages(self) -> tuple[str, ...]:
        question = next(section for section in self.sections if section.kind == "Question")
        return tuple(lang for lang in LANGUAGES if lang in question.passages)

    def title(self, lang: str = "en") -> str:
        section = next((section for section in self.sections if section.kind == "Title"), None)
        return plain_spans(Translations(section.passages).line(lang), lang) if section else name_from_id(self.id)

    @cached_property
    def logic(self) -> Logic:
        return Logic(self.fields, self._fixed)

    @cached_property
    def statements(self) -> dict[str, Statement]:
        statements: dict[str, Statement] = {}
        for section in self.sections:
            if section.kind in ("Right", "Wrong"):
                mistake = section.argument if section.kind == "Wrong" else None
                repeat = sum(statement.mistake == section.argument for statement in statements.values())
                name = f"{mistake}/{repeat + 1}" if mistake else section.argument
                statements[name] = Statement(name, mistake, Translations(section.passages))
        if len({statement.mistake is None for statement in statements.values()}) < 2:
            raise TemplateError(self.path, 1, "give an 'answer', or '# Right: id' and '# Wrong: mistake' statements.")
        return statements

    @cached_property
    def has_several_rights(self) -> bool:
        return "answer" not in self.fields and sum(not each.mistake for each in self.statements.values()) > 1

    @cached_property
    def mistake_ids(self) -> tuple[str, ...]:
        if "answer" in self.fields:
            return tuple(self.logic.mistake_nodes)
        return tuple(dict.fromkeys(each.mistake for each in self.statements.values() if each.mistake))

    @cached_property
    def wording(self) -> dict[str, Translations]:
        """`Question`, `Solution` and each `Mistake: id`, as far as the file has them."""
        names = self.logic.names if "answer" in self.fields else ()
        if self.asks_for_mistake:
            names += ("result",)
        wording = {}
        for section in self.sections:
            if section.kind == "Mistake" and section.argument not in self.mistake_ids:
                hint = suggestion(section.argument, self.mistake_ids)
                raise TemplateError(self.path, section.line, f"no mistake '{section.argument}' is listed. {hint}")
            if section.kind in ("Question", "Solution", "Mistake"):
                key = f"Mistake: {section.argument}" if section.kind == "Mistake" else section.kind
                wording[key] = Translations(section.passages, names)
        return wording

    def mistake(self, mistake: str, lang: str, values: Mapping[str, Any]) -> Mistake:
        """The template's own feedback, which can use its numbers, takes the place of the bank's."""
        shared = self.library.find(mistake, lang) or Mistake(mistake, (Span(name_from_id(mistake)),), ())
        own = self.wording.get(f"Mistake: {mistake}")
        return Mistake(mistake, shared.name, own.render(lang, values)) if own else shared

    @property
    def recipes_path(self) -> Path:
        return self.path.with_suffix(".balance.json")

    @cached_property
    def recipes(self) -> Recipes | None:
        if "answer" in self.fields:
            return read_recipes(self.recipes_path, {*self.logic.singles, *self.logic.pairs})
        return read_recipes(self.recipes_path, {(name,) for name in self.statements})


def _identifier(node: Node) -> str:
    if not _IDENTIFIER.fullmatch(node.text()):
        raise node.error(f"'{node.text()}' cannot be an id. Use up to 100 letters, digits and hyphens.")
    return node.text()
