"""A template's `# Part`, `# Step` and `# Rubric` sections."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import zip_longest

from msgspec import Struct

from quizgen.bank.sections import FileSection
from quizgen.bank.source import Location, Node, Passage
from quizgen.bank.wording import Translations
from quizgen.model.errors import suggestion
from quizgen.model.phrases import Message, joined
from quizgen.model.question import MAX_PARTS
from quizgen.model.values import Number, divide

_POINTS = r"\d{1,3}(?:\.\d{1,2})?"
_CRITERION = re.compile(rf"[-*+] +({_POINTS}) *: *(.+)")
_END_IF = re.compile(r"\{% *endif *%\}")

Passages = Mapping[str, Passage]
"""By language."""


class PartTemplate(Struct, frozen=True, kw_only=True):
    """A part, which is always asked, or a step, which is asked when the learner works in steps."""

    name: str
    is_step: bool
    is_open: bool
    """It names no value, so a person marks it."""
    prompt: Translations
    hints: tuple[Translations, ...]
    rubric: tuple[tuple[Number, Translations], ...]
    points: Number
    skills: tuple[str, ...]


def read_parts(
    sections: Sequence[FileSection],
    fields: Mapping[str, Node],
    names: Sequence[str],
    wording: Callable[[Passages], Translations],
) -> tuple[PartTemplate, ...]:
    """The parts and steps in the file's order. `names` are the values that can be asked for, as they are worked out."""
    asked = {each.argument: each for each in sections if each.kind in ("Part", "Step")}
    rubrics = {each.argument: each for each in sections if each.kind == "Rubric"}
    _check_names([each for each in sections if each.kind in ("Part", "Step")], rubrics, names)
    if len(asked) > MAX_PARTS:
        raise [*asked.values()][MAX_PARTS].error(
            "a template may have at most {max_parts} parts and steps.", max_parts=MAX_PARTS
        )
    points = _by_name(fields, "points", [name for name in asked if name in names])
    skills = _by_name(fields, "skills", list(asked))
    parts = []
    for name, section in asked.items():
        prompts, hints = _split_hints(section)
        rubric = _criteria(rubrics[name]) if name in rubrics else []
        parts.append(
            PartTemplate(
                name=name,
                is_step=section.kind == "Step",
                is_open=name not in names,
                prompt=wording(prompts),
                hints=tuple(map(wording, hints)),
                rubric=tuple((worth, wording(passages)) for worth, passages in rubric),
                points=_points(points[name]) if name in points else sum(worth for worth, _ in rubric) or 1,
                skills=tuple(dict.fromkeys(each.text() for each in skills[name].items())) if name in skills else (),
            )
        )
    return tuple(parts)


def last_answer(body: Location, sections: Sequence[FileSection], fields: Mapping[str, Node]) -> Node:
    """The step that stands for the `answer` of a template in parts."""
    if "answer" in fields:
        raise fields["answer"].error("each '# Part' names the step that answers it. Remove 'answer'.")
    steps = fields["steps"].fields() if "steps" in fields else {}
    computed = [each for each in sections if each.kind == "Part" and each.argument in steps]
    if not computed:
        raise body.error("at least one '# Part' must name one of the 'steps'.")
    return Node(body.path, computed[-1].line, computed[-1].argument)


def _check_names(asked: Sequence[FileSection], rubrics: Mapping[str, FileSection], names: Sequence[str]) -> None:
    latest = -1
    for section in asked:
        name = section.argument
        if name not in names and (section.kind == "Step" or name not in rubrics):
            advice = suggestion(name, names)
            if section.kind == "Part":
                advice = joined([advice, Message("For an open question, add '# Rubric: {name}'.", name=name)])
            raise section.error("there is no step '{name}' to ask for. {advice}", name=name, advice=advice)
        if name in names:
            if names.index(name) <= latest:
                raise section.error("ask for each step once, in the order of 'steps'.")
            latest = names.index(name)
    open_parts = [section.argument for section in asked if section.argument not in names]
    for name, section in rubrics.items():
        if name not in open_parts:
            raise section.error("a rubric belongs to a '# Part: {name}' that names no step.", name=name)


def _by_name(fields: Mapping[str, Node], key: str, known: Sequence[str]) -> Mapping[str, Node]:
    entries = fields[key].fields() if key in fields else {}
    for name, node in entries.items():
        if name not in known:
            raise node.error("'{name}' is not asked for. {advice}", name=name, advice=suggestion(name, known))
    return entries


def _points(node: Node) -> Number:
    if not re.fullmatch(_POINTS, node.text()) or not Fraction(node.text()):
        raise node.error("points are a number above 0, such as 2 or 0.5.")
    return divide(Fraction(node.text()), 1)


def _split_hints(section: FileSection) -> tuple[Passages, list[Passages]]:
    """The prompt, and the quoted lines that end the section, each of which is a hint."""
    prompts, ladders = {}, {}
    for lang, passage in section.passages.items():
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
    return prompts, _side_by_side(ladders)


def _criteria(section: FileSection) -> list[tuple[Number, Passages]]:
    lists: dict[str, list[Passage]] = {}
    worths: dict[str, list[Number]] = {}
    for lang, passage in section.passages.items():
        for number, line in enumerate(passage.text.split("\n"), passage.line):
            if criterion := _CRITERION.fullmatch(line.strip()):
                lists.setdefault(lang, []).append(Passage(passage.path, number, criterion[2]))
                worths.setdefault(lang, []).append(divide(Fraction(criterion[1]), 1))
            elif line.strip():
                raise Location(passage.path, number).error("write each criterion on one line, as '- 1: Says no'.")
    first, *others = worths.values()
    if any(other != first for other in others):
        raise section.error("give the same criteria, with the same points, in each language.")
    return list(zip(first, _side_by_side(lists), strict=True))


def _side_by_side(lists: Mapping[str, Sequence[Passage]]) -> list[Passages]:
    """The first entry in each language, then the second, and so on."""
    rows = zip_longest(*lists.values())
    return [{lang: passage for lang, passage in zip(lists, row, strict=True) if passage} for row in rows]
