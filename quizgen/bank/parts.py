"""A template's `# Part` and `# Step` sections."""

import re
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from quizgen.bank.rubrics import Rubric, read_points, side_by_side
from quizgen.bank.sections import FileSection
from quizgen.bank.source import Node, Passage, TemplateError
from quizgen.bank.stated import Checklist, Stated
from quizgen.bank.wording import Translate, Translations
from quizgen.model.errors import suggestion
from quizgen.model.phrases import Message, joined
from quizgen.model.question import MAX_PARTS
from quizgen.model.values import Number

_END_IF = re.compile(r"\{% *endif *%\}")

Passages = Mapping[str, Passage]
"""By language."""


class PartTemplate(Struct, frozen=True, kw_only=True):
    """A part, which is always asked, or a step, which is asked when the learner works in steps."""

    name: str
    is_step: bool
    prompt: Translations
    hints: tuple[Translations, ...]
    points: Number
    skills: tuple[str, ...]
    stated: Stated | None = None
    """Its rubric, pairs, order or options, if it names no step."""

    @property
    def is_open(self) -> bool:
        """Whether a person marks it."""
        return isinstance(self.stated, Rubric)


def read_parts(
    sections: Sequence[FileSection],
    fields: Mapping[str, Node],
    names: Sequence[str],
    stated: Mapping[str, Stated],
    wording: Translate,
) -> tuple[PartTemplate, ...]:
    """The parts and steps in the file's order. `names` are the values that can be asked for, as they are worked out."""
    asked = {each.argument: each for each in sections if each.kind in ("Part", "Step")}
    _check_names([each for each in sections if each.kind in ("Part", "Step")], stated, names)
    if len(asked) > MAX_PARTS:
        raise [*asked.values()][MAX_PARTS].error(
            "a template may have at most {max_parts} parts and steps.", max_parts=MAX_PARTS
        )
    points = _by_name(fields, "points", list(asked))
    skills = _by_name(fields, "skills", list(asked))
    parts = []
    for name, section in asked.items():
        answer = stated.get(name)
        prompts, hints = _split_hints(answer.prompts if isinstance(answer, Checklist) else section.passages)
        parts.append(
            PartTemplate(
                name=name,
                is_step=section.kind == "Step",
                prompt=wording(prompts),
                hints=tuple(map(wording, hints)),
                points=points_of(answer, points.get(name)),
                stated=answer,
                skills=tuple(dict.fromkeys(each.text() for each in skills[name].items())) if name in skills else (),
            )
        )
    return tuple(parts)


def points_of(stated: Stated | None, written: Node | None) -> Number:
    return stated.points if isinstance(stated, Rubric) else read_points(written) if written else 1


def last_answer(sections: Sequence[FileSection], fields: Mapping[str, Node], stated: Collection[str]) -> Node:
    """The step that stands for the `answer` of a template in parts. Those that are `stated` name no step."""
    steps = fields["steps"].fields() if "steps" in fields else {}
    parts = [each for each in sections if each.kind == "Part" and each.argument not in stated]
    computed = [each for each in parts if each.argument in steps]
    if not computed:
        raise _no_such_step(parts[0], list(steps))
    return Node(computed[-1].path, computed[-1].line, computed[-1].argument)


def _no_such_step(section: FileSection, names: Sequence[str]) -> TemplateError:
    name = section.argument
    advice = suggestion(name, names) if names else Message("")
    if section.kind == "Part":
        advice = joined([advice, Message("For an open question, add '# Rubric: {name}'.", name=name)])
    return section.error("there is no step '{name}' to ask for. {advice}", name=name, advice=advice)


def _check_names(asked: Sequence[FileSection], stated: Collection[str], names: Sequence[str]) -> None:
    for section in asked:
        if section.argument not in names and (section.kind == "Step" or section.argument not in stated):
            raise _no_such_step(section, names)
    latest = -1
    for section in asked:
        name = section.argument
        if name in names and name in stated:
            raise section.error(
                "'{name}' is a step, but this part has a rubric, options, pairs or an order. Rename the part.",
                name=name,
            )
        if name in names:
            if names.index(name) <= latest:
                raise section.error("ask for each step once, in the order of 'steps'.")
            latest = names.index(name)


def _by_name(fields: Mapping[str, Node], key: str, known: Sequence[str]) -> Mapping[str, Node]:
    entries = fields[key].fields() if key in fields else {}
    for name, node in entries.items():
        if name not in known:
            raise node.error("'{name}' is not asked for. {advice}", name=name, advice=suggestion(name, known))
    return entries


def _split_hints(passages: Passages) -> tuple[Passages, list[Passages]]:
    """The prompt, and the quoted lines that end the section, each of which is a hint."""
    prompts, ladders = {}, {}
    for lang, passage in passages.items():
        lines = passage.text.split("\n")
        # An `{% if %}` round a whole step closes below its hints, but it is the prompt that it leaves out.
        closing = [lines.pop()] if _END_IF.fullmatch(lines[-1].strip()) and "\n>" in passage.text else []
        end = len(lines)
        while end and (lines[end - 1].startswith(">") or not lines[end - 1].strip()):
            end -= 1
        if not end:
            raise passage.error("write the question above its hints.")
        prompts[lang] = Passage(passage.path, passage.line, "\n".join(lines[:end] + closing))
        quoted = [(number, line[1:].strip()) for number, line in enumerate(lines[end:], passage.line + end)]
        ladders[lang] = [Passage(passage.path, number, text) for number, text in quoted if text]
    return prompts, side_by_side(ladders)
