"""The marker: from a response, on screen or on paper, to a score and a verdict for each part."""

from collections.abc import Mapping, Sequence

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from quizgen.model.answer import MAX_ANSWER_LENGTH, Answer, Explanation, Unreadable, mistakes_in
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.model.values import Value

NEED_PARTS = Phrase("Answer with a JSON object that has these parts: `{ids}`.")


class PartVerdict(Struct, frozen=True, kw_only=True, gc=False):
    part: str
    value: Value | None
    """None for a blank."""
    score: float
    """From 0 to 1."""
    follows_through: bool = False
    """Whether it is right only given the student's own earlier values."""
    explanations: tuple[Explanation, ...] = ()
    """Empty for a right value, and for a wrong one that no known mistake gives."""

    @property
    def correct(self) -> bool:
        return self.score >= 1

    @property
    def mistakes(self) -> tuple[str, ...]:
        return mistakes_in(self.explanations)


class Verdict(Struct, frozen=True, gc=False):
    parts: tuple[PartVerdict, ...]
    score: float
    """The share of the parts' points that was earned."""

    @property
    def correct(self) -> bool:
        return all(part.correct for part in self.parts)

    def ranked(self, order: Sequence[Explanation]) -> "Verdict":
        """The same verdict with each part's explanations in this order. Any that it lacks come last."""
        places = {explanation: place for place, explanation in enumerate(order)}
        parts = [
            replace(part, explanations=tuple(sorted(part.explanations, key=lambda each: places.get(each, len(order)))))
            for part in self.parts
        ]
        return replace(self, parts=tuple(parts))

    @property
    def explanations(self) -> tuple[Explanation, ...]:
        return tuple({explanation: None for part in self.parts for explanation in part.explanations})

    @property
    def mistakes(self) -> tuple[str, ...]:
        return mistakes_in(self.explanations)


def mark(question: Question, typed: str) -> Verdict:
    """Marks a typed response. Raises `Unreadable` when the learner must be asked again."""
    if not question.in_parts:
        return mark_values(question, {"": read_part(question.parts[0], typed, question.lang)})
    values: dict[str, Value | None] = {}
    for part, text in zip(question.typed_parts, texts_of_parts(question, typed), strict=True):
        try:
            values[part.id] = read_part(part, text, question.lang) if text.strip() else None
        except Unreadable as unreadable:
            raise Unreadable(unreadable.advice, part.id) from None
    return mark_values(question, values)


def mark_values(question: Question, values: Mapping[str, Value | None]) -> Verdict:
    """Marks the parts that `values` names. A part is right if it is the key, or follows from the earlier values."""
    parts = [part for part in question.parts if part.id in values]
    verdicts: list[PartVerdict] = []
    carried: dict[str, Value] = {}
    for part in parts:
        value = values[part.id]
        verdict = _judge(part.id, part.answer, value)
        on_key = verdict.correct
        # Even after right or empty parts, this finds a mistake that the key's wrong answers leave out.
        follow_through = question.follow_through if value is not None and not on_key else None
        if follow_through and (own := follow_through(part.id, carried)):
            followed = _judge(part.id, own, value)
            if followed.correct or followed.explanations:
                verdict = replace(followed, follows_through=followed.correct)
        if value is not None and not part.answer.needs_person and (on_key or part.answer.can_carry(value)):
            carried[part.id] = value
        verdicts.append(verdict)
    earned = sum([part.points * verdict.score for part, verdict in zip(parts, verdicts, strict=True)])
    return Verdict(tuple(verdicts), float(earned / (sum([part.points for part in parts]) or 1)))


def read_part(part: Part, typed: str, lang: str) -> Value:
    if len(typed) > MAX_ANSWER_LENGTH:
        raise Unreadable(part.answer.directions(lang))
    return (part.answer.read_as_given if part.id else part.answer.read)(typed, lang)


def response_in_parts(texts: Mapping[str, str]) -> str:
    """What was typed for each part, as the one line that `mark` takes and the log keeps."""
    return json.encode(texts).decode()


def texts_of_parts(question: Question, typed: str) -> list[str]:
    """A part that is left out is a blank."""
    ids = [part.id for part in question.typed_parts]
    try:
        texts = json.decode(typed, type=dict[str, str | int | float | None])
    except (DecodeError, RecursionError):
        texts = {}
    if not texts or not texts.keys() <= set(ids):
        raise Unreadable(NEED_PARTS.spans(question.lang, ids=", ".join(ids)))
    return ["" if texts.get(each) is None else str(texts[each]) for each in ids]


def _judge(part: str, answer: Answer, value: Value | None) -> PartVerdict:
    if value is None:
        return PartVerdict(part=part, value=None, score=0.0)
    score = answer.score(value)
    return PartVerdict(part=part, value=value, score=score, explanations=answer.explain(value) if score < 1 else ())
