"""A template as it is written: its listing, the keys of its front matter, and its sections."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Literal

from quizgen.bank.checklist import expand_checklist
from quizgen.bank.front_matter import (
    IDENTIFIER,
    TITLE_ADVICE,
    flag,
    identifier,
    one_of,
    parse_fields,
    split_front_matter,
)
from quizgen.bank.islands import blanks_written
from quizgen.bank.lesson_file import NotATemplate, is_lesson
from quizgen.bank.parts import last_answer
from quizgen.bank.sections import FileSection, split_sections
from quizgen.bank.source import Node, TemplateError, read_text
from quizgen.bank.stated import STATED_SECTIONS, read_several, stating_sections
from quizgen.model.errors import suggestion
from quizgen.model.languages import LANGUAGES
from quizgen.model.phrases import Message

_LISTING_KEYS = ("id", "skill", "formerly", "difficulty", "prerequisites", "after", "calculator", "ask")
_MISTAKE_KEYS = ("mistakes", "classic", "rare")
_MARKING_KEYS = ("accept", "case", "unit", "decimals", "tolerance", "sums")
_ANSWER_KEYS = ("answer", *_MARKING_KEYS, "possible", "examples", *_MISTAKE_KEYS)
_ASKING_KEYS = ("points", "minutes", "skills", "shuffle", "several", "show", "cap", "space")
_KEYS = (*_LISTING_KEYS, "table", "given", "require", "steps", "words", *_ASKING_KEYS, *_ANSWER_KEYS)
_WITHOUT_ID = ("Question", "Title", "Solution", "Answer", *STATED_SECTIONS)
_SECTIONS = (*_WITHOUT_ID, "Mistake", "Right", "Wrong", "Part", "Step", "Hints")
MAX_MINUTES = 600
_PART_HEADING = re.compile(r"^#[ \t\xa0]+(?:part|step)[ \t]*:[ \t]*(.*?)[ \t]*$", re.IGNORECASE | re.MULTILINE)
_KEY_ADVICE = (
    (r"title|name", TITLE_ADVICE),
    (r"lesson", Message("A lesson is a file of its own, with 'lesson: SKILL' and no 'id'.")),
    (r"question|solution|feedback", Message("Wording goes below the second ---, under '# Question' and '# Solution'.")),
    (r"s\.?f\.?|sig.*", Message("For 3 significant figures, write 'answer: significant(x, 3)'.")),
    (r"round.*|precision|places|dp", Message("To round the answer to 2 places, write 'decimals: 2'.")),
)


class TemplateFile:
    """One template's file. Opening it reads the listing, which is what a bank sorts and selects by, and no more."""

    def __init__(self, path: Path, text: str | None = None) -> None:
        """With `text`, the file is not read."""
        self.path, self.text = path, read_text(path) if text is None else text
        self._front, self._body = split_front_matter(path, self.text)
        if is_lesson(self._front):
            raise NotATemplate(path, 1, "this is a lesson, not a template.")
        self._blanks = [Node(path, self._body.line + line, name) for line, name in blanks_written(self._body.text)]
        self._asked = _PART_HEADING.findall(self._body.text) + [each.text() for each in self._blanks]
        try:
            listing = parse_fields(path, self._front.line, self._front.text, only=(*_LISTING_KEYS, "answer"))
            self._read_listing(listing.fields())
        except TemplateError:
            # A mistyped key is the likelier cause, and `fields` names it.
            self._read_listing(self.fields)

    def _read_listing(self, fields: Mapping[str, Node]) -> None:
        if "id" not in fields:
            raise TemplateError(self.path, 1, "the front matter needs an id, such as 'id: my-question'.")
        self.id = identifier(fields["id"])
        self.skill = identifier(fields["skill"]) if "skill" in fields else self.id
        self.formerly = _identifiers(fields.get("formerly"))
        self.prerequisites = _identifiers(fields.get("prerequisites"))
        self.after = _identifiers(fields.get("after"))
        self.difficulty = int(one_of(fields.get("difficulty"), "2", "1", "3"))
        self.calculator = flag(fields.get("calculator"), False)
        self.asks_for_mistake = one_of(fields.get("ask"), "answer", "mistake") == "mistake"
        self.has_answer = "answer" in fields or self._computes_a_part
        self.kind: Literal["computed", "concept"] = (
            "computed" if self.has_answer and not self.asks_for_mistake else "concept"
        )

    @cached_property
    def in_parts(self) -> bool:
        # In a block of code, such a heading is only a comment.
        return bool(self._blanks) or (self._may_have("Part") and any(each.kind == "Part" for each in self._written))

    def _may_have(self, kind: str) -> bool:
        """A quick look for such a section, which spares a large bank the reading of every body."""
        return bool(re.search(rf"(?i)#\s+{kind}", self._body.text))

    @cached_property
    def _computes_a_part(self) -> bool:
        parts = (each for each in self._written if each.kind == "Part") if self.in_parts else ()
        return bool(self._blanks) or any(each.argument not in self._stating for each in parts)

    @cached_property
    def _stating(self) -> dict[str, FileSection]:
        return stating_sections(self._written)

    @cached_property
    def fields(self) -> dict[str, Node]:
        """The whole front matter, by key."""
        fields = parse_fields(self.path, self._front.line, self._front.text).fields()
        for key, node in fields.items():
            if key not in _KEYS:
                raise node.error("unknown key '{key}'. {advice}", key=key, advice=_key_advice(key, fields))
        if self._blanks and "answer" in fields:
            raise fields["answer"].error("each blank names the step that answers it. Remove 'answer'.")
        if self.in_parts and "answer" in fields:
            raise fields["answer"].error("each '# Part' names the step that answers it. Remove 'answer'.")
        if self._computes_a_part:
            fields["answer"] = last_answer(self._written, fields, self._stating, self._blanks)
        for key, node in fields.items():
            if key in (*_ANSWER_KEYS, "ask") and "answer" not in fields:
                if self._stating and key == "examples":
                    continue
                if self._stating:
                    raise node.error("'{key}' is for a computed answer, and this question has none.", key=key)
                raise node.error("a template with '{key}' needs an 'answer' too.", key=key)
        return fields

    @cached_property
    def unit(self) -> str:
        return self.fields["unit"].text() if "unit" in self.fields else ""

    @cached_property
    def minutes(self) -> float | None:
        """The author's estimate of the time that it takes."""
        node = self.fields.get("minutes")
        if node and not (re.fullmatch(r"\d{1,3}(\.\d+)?", node.text()) and 0 < float(node.text()) <= MAX_MINUTES):
            raise node.error("minutes is a number above 0 and up to {most}, such as 2 or 0.5.", most=MAX_MINUTES)
        return float(node.text()) if node else None

    @cached_property
    def any_number_right(self) -> bool:
        """Whether none or all of its options may be right. "None of these" is then added to them."""
        return not self.in_parts and read_several(self.fields.get("several"))[1]

    @cached_property
    def _written(self) -> list[FileSection]:
        sections = split_sections(self._body, _SECTIONS)
        seen = set()
        for section in sections:
            heading = section.kind, section.argument
            if heading in seen and section.kind != "Wrong":
                raise section.error("this section appears twice. Join the two.")
            if section.kind not in _WITHOUT_ID and not IDENTIFIER.fullmatch(section.argument):
                raise section.error("give it an id, such as '# {kind}: some-name'.", kind=section.kind)
            if section.kind == "Solution" and section.argument in self._asked:
                raise section.error(
                    "there is one '# Solution'. For a model answer, write '# Answer: {name}'.", name=section.argument
                )
            if section.kind == "Hints" and not self._blanks:
                raise section.error("'# Hints' is for a blank. Write a step's or a part's hints below its question.")
            seen.add(heading)
        if ("Question", "") not in seen:
            raise self._body.error("the '# Question' section is missing. Add it below the ---.")
        return sections

    @cached_property
    def _question(self) -> FileSection:
        return next(section for section in self._written if section.kind == "Question" and not section.argument)

    @cached_property
    def _checklist(self) -> list[FileSection]:
        return expand_checklist(self._question, self.id, self.any_number_right)

    @property
    def lists_options(self) -> bool:
        """Whether its options are a checklist, shown whole, and not a pool to draw from."""
        return bool(self._checklist)

    @cached_property
    def sections(self) -> list[FileSection]:
        """The sections in the file, with any checklist replaced by the sections that it stands for."""
        sections = self._written
        if self._checklist:
            sections = [section for section in sections if section is not self._question] + self._checklist
        for section in sections:
            if section.kind in ("Right", "Wrong") and self.in_parts:
                raise section.error("in a question with parts, options are a checklist at the end of a '# Part'.")
            if section.kind in ("Right", "Wrong") and "answer" in self.fields:
                raise section.error("a template has an 'answer' or options, not both. Remove one.")
        return sections

    @cached_property
    def languages(self) -> tuple[str, ...]:
        question = next(section for section in self.sections if section.kind == "Question")
        return tuple(lang for lang in LANGUAGES if lang in question.passages)


def _key_advice(key: str, fields: Mapping[str, Node]) -> Message:
    keys = list(fields)
    above = keys[keys.index(key) - 1]
    if above in ("given", "steps", "mistakes") and not fields[above].value:
        return Message("To put it under '{key}', start its line with two spaces.", key=above)
    return next((advice for pattern, advice in _KEY_ADVICE if re.fullmatch(pattern, key)), suggestion(key, _KEYS))


def _identifiers(node: Node | None) -> tuple[str, ...]:
    return tuple(map(identifier, node.items())) if node else ()
