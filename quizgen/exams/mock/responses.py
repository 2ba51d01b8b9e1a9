"""Marking a response in silence: whether it is asked for again must not depend on the key."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from quizgen.answers.choice import ChoiceAnswer
from quizgen.answers.text import TextAnswer
from quizgen.app.study.responses import Ticks, blank_ticks, mark_texts, open_parts, response_of, texts_in
from quizgen.model.answer import Answer, Unreadable
from quizgen.model.content import Spans
from quizgen.model.marking import Verdict, read_part, response_in_parts, texts_of_parts
from quizgen.model.question import Part, Question
from quizgen.model.seeds import Dice
from quizgen.model.values import Value


class Marking(Struct, frozen=True):
    """A verdict that waits for the end."""

    verdict: Verdict | None
    """None if there is only writing, which the learner has yet to mark."""
    advice: tuple[Spans, ...]
    """What a drill would have said at once, such as that the exact value is wanted."""


def mark_silently(question: Question, typed: str, ticks: Ticks | None = None) -> Marking:
    """Raises `Unreadable` only for what could not be read under another key either."""
    advice = []

    def read(part: Part, text: str, lang: str) -> Value:
        try:
            return read_part(part, text, lang)
        except Unreadable as telling:
            advice.append(telling.advice)
            return read_part(replace(part, answer=_decoy(part.answer)), text, lang)

    texts = texts_in(question, typed)
    verdict = mark_texts(question, texts, {**blank_ticks(question, texts), **(ticks or {})}, read)
    return Marking(verdict, tuple(advice))


def with_writing(question: Question, typed: str, earlier: str) -> str:
    """A script's response, with whatever a person wrote for the open parts. Raises `Unreadable`."""
    if not question.in_parts:
        return typed
    texts = dict(zip(question.keys, texts_of_parts(question, typed), strict=True))
    return response_in_parts(texts_in(question, earlier) | texts) if open_parts(question) else typed


def readable_parts(question: Question, typed: str) -> str | None:
    """A response in parts, with a blank for each that cannot be read."""
    texts = texts_in(question, typed)
    while response := response_of(question, texts):
        try:
            mark_silently(question, response)
        except Unreadable as unreadable:
            texts[unreadable.part] = ""
        else:
            break
    return response


def value_meant(question: Question, typed: str) -> Value | None:
    """What a saved response stands for. None for words of another language."""
    with suppress(Unreadable):
        if verdict := mark_silently(question, typed).verdict:
            return verdict.parts[0].value
    return None


def _decoy(answer: Answer) -> Answer:
    """An answer of the same form with another key, which knows no wrong answers."""
    if isinstance(answer, ChoiceAnswer):
        return replace(answer, typed=_decoy(answer.typed))
    _, above = answer.near_values(Dice(0, "decoy"))
    key = above[-1] if above else "" if isinstance(answer, TextAnswer) else answer.key
    return replace(answer, key=key, accepted=(), wrong={})
