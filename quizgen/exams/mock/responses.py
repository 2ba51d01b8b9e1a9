"""Marking a response in silence: whether it is asked for again must not depend on the key."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from quizgen.answers.choice import ChoiceAnswer
from quizgen.answers.text import TextAnswer
from quizgen.model.answer import Answer, Unreadable
from quizgen.model.content import Spans
from quizgen.model.marking import Verdict, mark_values, read_part, texts_of_parts
from quizgen.model.question import Question
from quizgen.model.seeds import Dice
from quizgen.model.values import Value


class Marking(Struct, frozen=True):
    """A verdict that waits for the end."""

    verdict: Verdict
    advice: tuple[Spans, ...]
    """What a drill would have said at once, such as that the exact value is wanted."""


def mark_silently(question: Question, typed: str) -> Marking:
    """Raises `Unreadable` only for what could not be read under another key either."""
    values: dict[str, Value | None] = {}
    advice = []
    texts = texts_of_parts(question, typed) if question.in_parts else [typed]
    for part, text in zip(question.typed_parts, texts, strict=True):
        try:
            values[part.id] = read_part(part, text, question.lang) if text.strip() or not part.id else None
        except Unreadable as telling:
            advice.append(telling.advice)
            try:
                values[part.id] = read_part(replace(part, answer=_decoy(part.answer)), text, question.lang)
            except Unreadable as unreadable:
                raise Unreadable(unreadable.advice, part.id) from None
    return Marking(mark_values(question, values), tuple(advice))


def texts_by_part(question: Question, typed: str) -> dict[str, str]:
    """What a saved response has for each part, which may be nothing."""
    ids = [part.id for part in question.typed_parts]
    texts = texts_of_parts(question, typed) if question.in_parts and typed else [typed] * len(ids)
    return dict(zip(ids, texts, strict=True))


def saved_value(question: Question, typed: str) -> Value | None:
    """What a saved response stands for. None for words of another language."""
    with suppress(Unreadable):
        return mark_silently(question, typed).verdict.parts[0].value
    return None


def _decoy(answer: Answer) -> Answer:
    """An answer of the same form with another key, which knows no wrong answers."""
    if isinstance(answer, ChoiceAnswer):
        return replace(answer, typed=_decoy(answer.typed))
    _, above = answer.near_values(Dice(0, "decoy"))
    key = above[-1] if above else "" if isinstance(answer, TextAnswer) else answer.key
    return replace(answer, key=key, accepted=(), wrong={})
