"""A finished question: frozen, in one language, and independent of any output format."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from string import ascii_lowercase

from msgspec import Struct
from msgspec.structs import replace

from quizgen.model.answer import Answer, Explanation, Option
from quizgen.model.blanks import filled_blanks
from quizgen.model.commonness import Commonness
from quizgen.model.content import BOLD, FORMULA, Blocks, Span, Spans, bold, led_by
from quizgen.model.phrases import Phrase
from quizgen.model.values import Number, Value

MAX_PARTS = len(ascii_lowercase)
MAX_BLANKS = 120

_WITH = Phrase(", with: ")
_OR = Phrase("; or: ")


class Mistake(Struct, frozen=True, gc=False):
    id: str
    name: Spans
    feedback: Blocks


class Part(Struct, frozen=True, kw_only=True, gc=False):
    """One thing that a question asks for. The only part of a question has no id and no prompt of its own."""

    id: str = ""
    prompt: Blocks = ()
    answer: Answer
    points: Number = 1
    skills: tuple[str, ...] = ()
    """The skills that it is evidence of, where that is not just the question's."""
    hints: tuple[Blocks, ...] = ()
    is_blank: bool = False
    """Whether it is a gap or a cell. Its prompt is then a short label that stands alone, such as "gap 2"."""
    group: str = ""
    """For a blank, the name of the lettered wording that it stands in, or nothing if it is in the question's prompt."""


class PartGroup(Struct, frozen=True, gc=False):
    """What one letter of a question covers: some wording, and its one part or its blanks."""

    letter: str
    """Empty for the blanks in the question's own prompt."""
    wording: Blocks
    """Without the letter. Empty for the blanks in the question's own prompt."""
    parts: tuple[Part, ...]

    @property
    def has_blanks(self) -> bool:
        return self.parts[0].is_blank

    @property
    def points(self) -> Number:
        return sum([part.points for part in self.parts])

    def lettered(self, blocks: Blocks) -> Blocks:
        """Blocks that start with its letter, if it has one."""
        return _labelled(self.letter, blocks) if self.letter else blocks


FollowThrough = Callable[[str, Mapping[str, Value]], Answer | None]
"""The answer to a part when a student's own values replace those of earlier parts, or None if they lead nowhere."""


class Question(Struct, frozen=True, kw_only=True, gc=False):
    template: str
    skill: str
    topic: str
    lang: str
    seed: int
    given: Mapping[str, object]
    prompt: Blocks
    parts: tuple[Part, ...]
    solution: Blocks
    mistakes: Mapping[str, Mistake]
    """Every mistake behind a response that is open to the student."""
    commonness: Commonness = Commonness()
    follow_through: FollowThrough | None = None
    group_wording: Mapping[str, Blocks] = {}
    """By `Part.group`, each lettered wording that holds blanks."""

    @property
    def in_parts(self) -> bool:
        return bool(self.parts[0].id)

    @property
    def answer(self) -> Answer:
        """The answer to a question that is not in parts."""
        assert not self.in_parts
        return self.parts[0].answer

    @property
    def options(self) -> tuple[Option, ...]:
        return () if self.in_parts else self.answer.options

    @property
    def typed_parts(self) -> list[Part]:
        """The parts that are marked without a person."""
        return [part for part in self.parts if not part.answer.needs_person]

    @property
    def traps(self) -> list[tuple[Explanation, ...]]:
        """For each known wrong response that is open to the learner, the ways to reach it."""
        if not self.in_parts:
            return self.answer.traps()
        return list(dict.fromkeys(trap for part in self.parts for trap in part.answer.traps()))

    @property
    def has_blanks(self) -> bool:
        return any(part.is_blank for part in self.parts)

    @property
    def groups(self) -> list[PartGroup]:
        """What follows the prompt, in order. A question that is not in parts has none."""
        groups, letters = [], iter(ascii_lowercase)
        for (is_blank, name), run in groupby(self.parts if self.in_parts else (), _group_of):
            parts = tuple(run)
            wording = self.group_wording.get(name, ()) if is_blank else parts[0].prompt
            groups.append(PartGroup(next(letters) if name else "", wording, parts))
        return groups

    @property
    def labels(self) -> dict[str, str]:
        """By id, what each part is called: `b`, or `c3` for the third blank under (c), or `3` for one in the prompt."""
        return {
            part.id: f"{group.letter}{number}" if part.is_blank else group.letter
            for group in self.groups
            for number, part in enumerate(group.parts, 1)
        }

    @property
    def wording(self) -> Blocks:
        """The prompt, followed by that of each group. A blank shows its label."""
        return self.filled(self.open_wording, {}) if self.has_blanks else self.open_wording

    @property
    def open_wording(self) -> Blocks:
        """The same, with each blank still a `BLANK` span, for a medium that draws them itself."""
        return (*self.prompt, *[block for group in self.groups for block in group.lettered(group.wording)])

    @property
    def keys(self) -> dict[str, Value]:
        """The key of each part that is marked without a person."""
        return {part.id: part.answer.key for part in self.typed_parts}

    def filled(self, blocks: Blocks, values: Mapping[str, Value | None]) -> Blocks:
        """Wording with the `keys`, or a response, in its blanks. A blank without a value shows its label, as [c3]."""
        labels, answers = self.labels, {part.id: part.answer for part in self.parts}

        def shown(part: str) -> Spans:
            value = values.get(part)
            return (Span(f"[{labels[part]}]", FORMULA),) if value is None else bold([answers[part].span(value)])

        return filled_blanks(blocks, shown)

    def label(self, part: Part) -> str:
        """One part's entry in `labels`."""
        return self.labels[part.id]

    def lettered(self, part: Part, blocks: Blocks) -> Blocks:
        """Blocks that start with a part's label, such as (b)."""
        return _labelled(self.label(part), blocks)

    def with_answer(self, answer: Answer) -> "Question":
        """The same question, which is not in parts, with another answer."""
        (part,) = self.parts
        return replace(self, parts=(replace(part, answer=answer),))

    def named(self, explanations: Iterable[Explanation]) -> tuple[tuple[Mistake, ...], ...]:
        """Explanations with the wording of their mistakes."""
        return tuple([tuple([self.mistakes[each] for each in explanation]) for explanation in explanations])


def _group_of(part: Part) -> tuple[bool, str]:
    return part.is_blank, part.group if part.is_blank else part.id


def _labelled(label: str, blocks: Blocks) -> Blocks:
    return led_by((Span(f"({label})", FORMULA | BOLD),), blocks)


def name_mistakes(ways: Iterable[Iterable[Mistake]], lang: str) -> Spans:
    """Alternative ways to reach one wrong answer, each a mistake or two made together, on one line."""
    spans: list[Span] = []
    for way in ways:
        for place, mistake in enumerate(way):
            if spans:
                spans += (_WITH if place else _OR).spans(lang)
            spans += mistake.name
    return tuple(spans)
