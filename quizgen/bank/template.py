"""One template file. Its front matter is read at once; logic and wording are compiled when first used."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from quizgen.bank.checklist import expand_checklist
from quizgen.bank.logic import Logic, Values
from quizgen.bank.mistakes import MistakeLibrary, name_from_id
from quizgen.bank.parts import PartTemplate, read_parts
from quizgen.bank.recipes import Recipes, read_recipes
from quizgen.bank.references import closes_a_list, combines_others, names_an_option, speaks_of_the_rest
from quizgen.bank.source import (
    TITLE_ADVICE,
    Node,
    Section,
    TemplateError,
    parse_fields,
    read_text,
    split_front_matter,
    split_sections,
)
from quizgen.bank.wording import Translations
from quizgen.model.answer import LABELS
from quizgen.model.content import Span, Spans, plain_spans, running_spans, value_span
from quizgen.model.errors import suggestion
from quizgen.model.languages import LANGUAGES
from quizgen.model.phrases import Message, Phrase
from quizgen.model.question import Mistake

_LISTING_KEYS = ("id", "skill", "formerly", "difficulty", "prerequisites", "calculator", "ask")
_ANSWER_KEYS = ("answer", "accept", "case", "unit", "decimals", "tolerance", "possible", "mistakes", "examples")
_KEYS = (*_LISTING_KEYS, "table", "given", "require", "steps", "points", "skills", "shuffle", "several", *_ANSWER_KEYS)
_SECTIONS = ("Question", "Title", "Solution", "Mistake", "Right", "Wrong", "Part", "Step", "Rubric")
_PART_HEADING = re.compile(r"^#[ \t\xa0]+(?:part|step)[ \t]*:[ \t]*(.*?)[ \t]*$", re.IGNORECASE | re.MULTILINE)
_IDENTIFIER = re.compile(r"\w[\w.-]{0,99}")
_KEY_ADVICE = (
    (r"title|name", TITLE_ADVICE),
    (r"question|solution|feedback", "Wording goes below the second ---, under '# Question' and '# Solution'."),
    (r"s\.?f\.?|sig.*", "For 3 significant figures, write 'answer: significant(x, 3)'."),
    (r"round.*|precision|places|dp", "To round the answer to 2 places, write 'decimals: 2'."),
)
_ANGLES = re.compile(r"\bf_a?(sin|cos|tan)\(")
_CONVERTS_ANGLES = re.compile(r"(radians|degrees) *\(|\bpi\b|π|[*/×÷] *180|180 *[*/×÷]|3\.14|6\.28|57\.[23]|0\.017")
_IN_DEGREES = re.compile(r"[°º](?!\s?[CF]\b)|\^\{?\\circ|\bdegr[eé]e?s\b(?! (?:[CF]|of))")


ANSWERED = Phrase("Answered “{answer}”")
CHOSE = Phrase("Chose “{option}”")


class Statement(Struct, frozen=True):
    """One entry of a concept template's pool. It is right when it has no mistake."""

    id: str
    mistake: str | None
    wording: Translations

    def text(self, lang: str) -> str:
        """Its wording in Markdown, as its author wrote it."""
        passages = self.wording.passages
        return (passages.get(lang) or next(iter(passages.values()))).text


class Template:
    def __init__(self, path: Path, topic: str, library: MistakeLibrary) -> None:
        self.path, self.topic, self.library = path, topic, library
        self._fixed: Values = {}
        self._front, self._body = split_front_matter(path, read_text(path))
        self._asked = _PART_HEADING.findall(self._body.text)
        try:
            listing = parse_fields(path, self._front.line, self._front.text, only=(*_LISTING_KEYS, "answer"))
            self._read_listing(listing.fields())
        except TemplateError:
            # A mistyped key is the likelier cause, and `fields` names it.
            self._read_listing(self.fields)

    @cached_property
    def in_parts(self) -> bool:
        # In a block of code, such a heading is only a comment.
        return bool(self._asked) and any(section.kind == "Part" for section in self._written[0])

    def _last_part(self, fields: Mapping[str, Node]) -> Node:
        """The step that stands for the `answer` of a template in parts."""
        if "answer" in fields:
            raise fields["answer"].error("each '# Part' names the step that answers it. Remove 'answer'.")
        steps = fields["steps"].fields() if "steps" in fields else {}
        computed = [each for each in self._written[0] if each.kind == "Part" and each.argument in steps]
        if not computed:
            raise TemplateError(self.path, self._body.line, "at least one '# Part' must name one of the 'steps'.")
        return Node(self.path, computed[-1].line, computed[-1].argument)

    def _read_listing(self, fields: Mapping[str, Node]) -> None:
        if "id" not in fields:
            raise TemplateError(self.path, 1, "the front matter needs an id, such as 'id: my-question'.")
        self.id = _identifier(fields["id"])
        self.skill = _identifier(fields["skill"]) if "skill" in fields else self.id
        self.formerly = _identifiers(fields["formerly"]) if "formerly" in fields else ()
        self.prerequisites = _identifiers(fields["prerequisites"]) if "prerequisites" in fields else ()
        self.difficulty = int(_choice(fields.get("difficulty"), "2", "1", "3"))
        self.calculator = _flag(fields.get("calculator"), False)
        self.asks_for_mistake = _choice(fields.get("ask"), "answer", "mistake") == "mistake"
        self.has_answer = "answer" in fields or self.in_parts
        self.kind: Literal["computed", "concept"] = (
            "computed" if self.has_answer and not self.asks_for_mistake else "concept"
        )

    @cached_property
    def fields(self) -> dict[str, Node]:
        fields = parse_fields(self.path, self._front.line, self._front.text).fields()
        for key, node in fields.items():
            if key not in _KEYS:
                raise node.error("unknown key '{key}'. {advice}", key=key, advice=_key_advice(key, fields))
        if self.in_parts:
            fields["answer"] = self._last_part(fields)
        for key, node in fields.items():
            if key in (*_ANSWER_KEYS, "ask") and "answer" not in fields:
                raise node.error("a template with '{key}' needs an 'answer' too.", key=key)
        return fields

    @cached_property
    def unit(self) -> str:
        return self.fields["unit"].text() if "unit" in self.fields else ""

    @cached_property
    def shuffled(self) -> bool:
        return _flag(self.fields.get("shuffle"), True) and not self.refers_to_options

    @cached_property
    def case_matters(self) -> bool:
        return _choice(self.fields.get("case"), "ignored", "matters") == "matters"

    def __repr__(self) -> str:
        return f"<Template {self.id}>"

    def __reduce__(self) -> tuple[object, ...]:
        """What is compiled cannot be pickled, so another process reads the file again."""
        return Template, (self.path, self.topic, self.library), {"_fixed": self._fixed}

    def with_givens(self, **fixed: object) -> "Template":
        template = Template(self.path, self.topic, self.library)
        template._fixed = fixed
        return template

    @cached_property
    def _written(self) -> tuple[list[Section], list[Section]]:
        """The sections in the file, and those that its checklist stands for."""
        sections = split_sections(self._body, _SECTIONS)
        seen = set()
        for section in sections:
            heading = section.kind, section.argument
            if heading in seen and section.kind != "Wrong":
                raise TemplateError(self.path, section.line, "this section appears twice. Join the two.")
            if section.kind not in ("Question", "Title", "Solution") and not _IDENTIFIER.fullmatch(section.argument):
                raise TemplateError(
                    self.path, section.line, "give it an id, such as '# {kind}: some-name'.", kind=section.kind
                )
            seen.add(heading)
        question = next((section for section in sections if (section.kind, section.argument) == ("Question", "")), None)
        if question is None:
            raise TemplateError(
                self.path, self._body.line, "the '# Question' section is missing. Add it below the ---."
            )
        listed = expand_checklist(question, self.id)
        return [section for section in sections if not listed or section is not question], listed

    @cached_property
    def sections(self) -> list[Section]:
        sections = [*self._written[0], *self._written[1]]
        for section in sections:
            if section.kind in ("Right", "Wrong") and "answer" in self.fields:
                raise TemplateError(
                    self.path, section.line, "a template has an 'answer' or options, not both. Remove one."
                )
        return sections

    @property
    def lists_options(self) -> bool:
        """Its options are a checklist, shown whole, and not a pool to draw from."""
        return bool(self._written[1])

    @cached_property
    def is_single_question(self) -> bool:
        """It has no numbers to draw, and its options are one list: a checklist, or `Right` and `Wrong` by number."""
        return not (self.names and self.logic.drawn) and (self.has_answer or self._options_have_places)

    @property
    def _options_have_places(self) -> bool:
        options = [each for each in self.sections if each.kind in ("Right", "Wrong")]
        return bool(options) and all(each.argument == f"{self.id}.{place}" for place, each in enumerate(options, 1))

    @cached_property
    def refers_to_options(self) -> bool:
        """Its wording points at options, as "Both A and B" does, so they are all shown, in the order written."""
        if self.has_answer:
            return False
        by_language = [[each.text(lang) for each in self.statements.values()] for lang in self.languages]
        if not self._options_have_places:
            # A pool's key is mostly written first, so keeping its order needlessly would give the key away.
            return len(self.statements) <= len(LABELS) and any(map(combines_others, by_language))
        prose = [
            passage.text
            for section in self.sections
            if section.kind in ("Question", "Solution", "Mistake")
            for passage in section.passages.values()
        ]
        if len(self.statements) > len(LABELS) and any(names_an_option(each, ()) for each in by_language):
            problem = f"its options refer to each other, and only {len(LABELS)} can be shown. Remove some."
            raise TemplateError(self.path, self._body.line, problem)
        return any(names_an_option(each, prose) or any(map(speaks_of_the_rest, each)) for each in by_language)

    @cached_property
    def closing_statements(self) -> list[Statement]:
        """The statements of a shuffled pool that are like "None of the above"."""
        pool = self.statements.values() if self.shuffled else ()
        return [each for each in pool if all(closes_a_list(each.text(lang)) for lang in self.languages)]

    @property
    def select_all(self) -> bool:
        """Unless another form is asked for, every right option must be picked."""
        return self.has_several_rights and (self.lists_options or self.refers_to_options or not self.mistake_ids)

    @property
    def varies(self) -> bool:
        return bool(self.names and self.logic.drawn) or self.asks_for_mistake or self.has_several_rights

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the values that its wording can show."""
        if self.has_answer:
            return self.logic.names + ("result",) * self.asks_for_mistake
        return self.logic.names[:-1] if self.fields.keys() & {"table", "given", "steps"} else ()

    @cached_property
    def languages(self) -> tuple[str, ...]:
        question = next(section for section in self.sections if section.kind == "Question")
        return tuple(lang for lang in LANGUAGES if lang in question.passages)

    def title(self, lang: str = "en") -> str:
        section = next((section for section in self.sections if section.kind == "Title"), None)
        return plain_spans(Translations(section.passages).line(lang), lang) if section else name_from_id(self.id)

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
    def parts(self) -> tuple[PartTemplate, ...]:
        """Its parts and steps, in the file's order."""
        steps = [name for name in self.logic.names if name not in self.logic.given] if self.has_answer else []
        return read_parts(
            self.sections, self.fields, steps, lambda each: Translations(each, self.names, self.library.root)
        )

    @cached_property
    def statements(self) -> dict[str, Statement]:
        statements: dict[str, Statement] = {}
        for section in self.sections:
            if section.kind in ("Right", "Wrong"):
                mistake = section.argument if section.kind == "Wrong" else None
                repeat = sum(statement.mistake == section.argument for statement in statements.values())
                name = f"{mistake}/{repeat + 1}" if mistake else section.argument
                statements[name] = Statement(
                    name, mistake, Translations(section.passages, self.names, self.library.root)
                )
        if not self.lists_options and len({statement.mistake is None for statement in statements.values()}) < 2:
            raise TemplateError(self.path, 1, "give an 'answer', or list options, with '- [x]' before the right one.")
        return statements

    @cached_property
    def has_several_rights(self) -> bool:
        """Whether it can be asked as select-all."""
        if self.has_answer:
            return False
        return (
            _flag(self.fields.get("several"), False) or sum(not each.mistake for each in self.statements.values()) > 1
        )

    @cached_property
    def mistake_ids(self) -> tuple[str, ...]:
        if "answer" in self.fields:
            return tuple(self.logic.mistake_nodes)
        return tuple(dict.fromkeys(each.mistake for each in self.statements.values() if each.mistake))

    @cached_property
    def wording(self) -> dict[str, Translations]:
        """`Question`, `Solution` and each `Mistake: id`, as far as the file has them."""
        wording = {}
        for section in self.sections:
            if section.kind == "Mistake" and section.argument not in self.mistake_ids and not self.lists_options:
                hint = suggestion(section.argument, self.mistake_ids)
                raise TemplateError(
                    self.path,
                    section.line,
                    "no mistake '{section}' is listed. {hint}",
                    section=section.argument,
                    hint=hint,
                )
            if section.kind in ("Question", "Solution", "Mistake"):
                key = f"Mistake: {section.argument}" if section.kind == "Mistake" else section.kind
                wording[key] = Translations(section.passages, self.names, self.library.root)
        return wording

    def mistake(self, mistake: str, lang: str, values: Mapping[str, Any]) -> Mistake:
        """The template's own feedback, which can use its numbers, takes the place of the bank's."""
        shared = self.library.find(mistake, lang) or Mistake(mistake, self._name_of(mistake, lang, values), ())
        own = self.wording.get(f"Mistake: {mistake}")
        return Mistake(mistake, shared.name, own.render(lang, values)) if own else shared

    def _name_of(self, mistake: str, lang: str, values: Mapping[str, Any]) -> Spans:
        """An id such as `capital.2` only numbers one template's wrong answers, so the answer itself is the name."""
        if not self.lists_options:
            given = self.has_answer and mistake.startswith(f"{self.id}.") and self.logic.rerun(dict(values), (mistake,))
            if isinstance(given, bool) or given is None:
                return (Span(name_from_id(mistake)),)
            return ANSWERED.spans(lang, answer=value_span(given, self.unit))
        option = self.statements[f"{mistake}/1"].wording.block(lang, values)
        return CHOSE.spans(lang, option=running_spans(option))

    @property
    def recipes_path(self) -> Path:
        return self.path.with_suffix(".balance.json")

    @cached_property
    def recipes(self) -> Recipes | None:
        if "answer" in self.fields:
            return read_recipes(self.recipes_path, {*self.logic.singles, *self.logic.pairs})
        return read_recipes(self.recipes_path, {(name,) for name in self.statements})


def _key_advice(key: str, fields: Mapping[str, Node]) -> str | Message:
    keys = list(fields)
    above = keys[keys.index(key) - 1]
    if above in ("given", "steps", "mistakes") and not fields[above].value:
        return f"To put it under '{above}', start its line with two spaces."
    return next((advice for pattern, advice in _KEY_ADVICE if re.fullmatch(pattern, key)), suggestion(key, _KEYS))


def _identifier(node: Node) -> str:
    if not _IDENTIFIER.fullmatch(text := node.text()):
        raise node.error(
            "'{text}' cannot be an id. Use up to 100 letters, digits and hyphens, without spaces.", text=text
        )
    return text


def _identifiers(node: Node) -> tuple[str, ...]:
    return tuple(map(_identifier, node.items()))


def _choice(node: Node | None, *words: str) -> str:
    """The first is the default."""
    if node is None:
        return words[0]
    if (word := node.text().lower()) not in words:
        raise node.error("expected one of: {names}.", names=", ".join(sorted(words)))
    return word


def _flag(node: Node | None, default: bool) -> bool:
    return _choice(node, "false", "true", "no", "yes") in ("true", "yes") if node else default
