"""A template's `# Part` and `# Step` sections."""

import re
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from quizgen.bank.islands import Blank
from quizgen.bank.logic import Logic
from quizgen.bank.rows import step_names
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
    blank: Blank | None = None
    """Its tag, if it is a gap or a cell. Its prompt is then the wording that it stands in."""
    group: str = ""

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
        prompts, hints = split_hints(answer.prompts if isinstance(answer, Checklist) else section.passages)
        parts.append(
            PartTemplate(
                name=name,
                is_step=section.kind == "Step",
                prompt=wording(prompts),
                hints=tuple(map(wording, hints)),
                points=points_of(answer, points.get(name)),
                stated=answer,
                skills=part_skills(skills.get(name)),
            )
        )
    return tuple(parts)


def points_of(stated: Stated | None, written: Node | None) -> Number:
    return stated.points if isinstance(stated, Rubric) else read_points(written) if written else 1


def last_answer(
    sections: Sequence[FileSection], fields: Mapping[str, Node], stated: Collection[str], blanks: Sequence[Node]
) -> Node:
    """The step that stands for the `answer` of a template in parts. Those that are `stated` name no step."""
    steps = step_names(fields)
    parts = [each for each in sections if each.kind == "Part" and each.argument not in stated]
    headings = [Node(each.path, each.line, each.argument) for each in parts]
    computed = [each for each in (*headings, *blanks) if each.value in steps] or blanks
    if not computed:
        raise _no_such_step(parts[0], steps)
    return max(reversed(computed), key=lambda each: each.line)


def check_order(parts: Sequence[PartTemplate], sections: Sequence[FileSection], logic: Logic) -> None:
    """Follow-through runs forwards, so nothing may be worked from what is asked after it."""
    headings = {each.argument: each for each in sections if each.kind in ("Part", "Step")}
    if given := next((part.name for part in parts if part.stated and part.name in logic.given), None):
        raise headings[given].error("'{name}' is already defined. Choose another name.", name=given)
    waiting = [part.name for part in parts if part.name in logic.names]
    for part in parts:
        if part.name in logic.names:
            waiting.remove(part.name)
            sources = logic.worked_from(part.name)
            if later := next((name for name in waiting if name in sources), None):
                raise (part.blank or headings[part.name]).error(
                    "'{name}' depends on '{later}', which is asked later. Ask for '{later}' first.",
                    name=part.name,
                    later=later,
                )


def _no_such_step(section: FileSection, names: Sequence[str]) -> TemplateError:
    name = section.argument
    advice = suggestion(name, names)
    if section.kind == "Part":
        advice = joined([advice, Message("For an open question, add '# Rubric: {name}'.", name=name)])
    return section.error("there is no step '{name}' to ask for. {advice}", name=name, advice=advice)


def _check_names(asked: Sequence[FileSection], stated: Collection[str], names: Sequence[str]) -> None:
    for section in asked:
        if section.argument not in names and (section.kind == "Step" or section.argument not in stated):
            raise _no_such_step(section, names)
    seen = set()
    for section in asked:
        name = section.argument
        if name in names and name in stated:
            raise section.error(
                "'{name}' is a step, but this part has a rubric, options, pairs or an order. Rename the part.",
                name=name,
            )
        if name in seen:
            raise section.error("'{name}' is asked for twice. Ask for each step once.", name=name)
        seen.add(name)


def _by_name(fields: Mapping[str, Node], key: str, known: Sequence[str]) -> Mapping[str, Node]:
    entries = fields[key].fields() if key in fields else {}
    for name, node in entries.items():
        if name not in known:
            raise node.error("'{name}' is not asked for. {advice}", name=name, advice=suggestion(name, known))
    return entries


def part_skills(node: Node | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.text() for each in node.items())) if node else ()


def read_hints(section: FileSection) -> list[Passages]:
    """A section that holds only hints, one to a line."""
    return side_by_side({lang: _quoted(passage, 0) for lang, passage in section.passages.items()})


def _quoted(passage: Passage, start: int, end: int | None = None) -> list[Passage]:
    lines = enumerate(passage.text.split("\n")[start:end], passage.line + start)
    return [Passage(passage.path, number, text) for number, line in lines if (text := line.removeprefix(">").strip())]


def split_hints(passages: Passages) -> tuple[Passages, list[Passages]]:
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
        ladders[lang] = _quoted(passage, end, len(lines))
    return prompts, side_by_side(ladders)
