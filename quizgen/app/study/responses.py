"""A response that is given part by part. It may hold writing, which the learner marks against a rubric."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import json

from quizgen.answers.written import WrittenAnswer
from quizgen.learning.log import SelfMark
from quizgen.model.answer import Unreadable
from quizgen.model.content import plain_text
from quizgen.model.marking import Verdict, mark, mark_values, read_part, response_in_parts
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.model.values import Value

MAX_WRITING = 5000
TOO_LONG = Phrase("That is too long. Write at most `{most}` characters.")

Texts = Mapping[str, str]
"""What was typed or written, by part. It is empty for a part that was left blank."""
Ticks = Mapping[str, Sequence[int]]
"""For each open part that has its mark, the criteria that are met, counted from 0."""


def open_parts(question: Question) -> list[Part]:
    return [part for part in question.parts if part.answer.needs_person]


def written_answer(part: Part) -> WrittenAnswer:
    assert isinstance(part.answer, WrittenAnswer)
    return part.answer


def response_of(question: Question, texts: Texts) -> str | None:
    """The one text that the log keeps. None if every part is blank."""
    if not any(map(str.strip, texts.values())):
        return None
    return response_in_parts(texts) if question.in_parts else texts[""]


def texts_in(question: Question, response: str | None) -> dict[str, str]:
    """The reverse of `response_of`, for a response that has been taken, with a text for every part."""
    texts = json.decode(response) if response and question.in_parts else {"": response}
    return {part.id: "" if texts.get(part.id) is None else str(texts[part.id]) for part in question.parts}


def check_text(part: Part, text: str, lang: str) -> None:
    """Raises `Unreadable` if it must be asked for again."""
    if not part.answer.needs_person:
        read_part(part, text, lang)
    elif len(text) > MAX_WRITING:
        raise Unreadable(TOO_LONG.spans(lang, most=MAX_WRITING), part.id)


def is_taken(part: Part, texts: Texts, lang: str) -> bool:
    """Whether a part needs no more asking. A page's draft may hold what cannot be read."""
    try:
        if texts.get(part.id):
            check_text(part, texts[part.id], lang)
    except Unreadable:
        return False
    return part.id in texts


def mark_texts(
    question: Question, texts: Texts, ticks: Ticks, read: Callable[[Part, str, str], Value] = read_part
) -> Verdict | None:
    """Open parts without `ticks` are left out, and if that leaves none there is no verdict. Raises `Unreadable`."""
    values: dict[str, Value | None] = {}
    for part in question.parts:
        text = texts.get(part.id, "")
        if not part.answer.needs_person:
            try:
                values[part.id] = read(part, text, question.lang) if text.strip() else None
            except Unreadable as unreadable:
                raise Unreadable(unreadable.advice, part.id) from None
            continue
        check_text(part, text, question.lang)
        if part.id in ticks:
            answer = written_answer(part)
            met = [place for place in ticks[part.id] if place in range(len(answer.rubric))]
            values[part.id] = answer.share(met) if text.strip() else None
    return mark_values(question, values) if values else None


def verdict_on(question: Question, response: str | None, ticks: Ticks) -> Verdict | None:
    """None for "I don't know"."""
    if response is None:
        return None
    return mark_texts(question, texts_in(question, response), ticks) if ticks else mark(question, response)


def blank_ticks(question: Question, texts: Texts) -> dict[str, list[int]]:
    """An open part that was left blank needs no marking."""
    return {part.id: [] for part in open_parts(question) if not texts.get(part.id, "").strip()}


def self_marks(question: Question, ticks: Ticks) -> tuple[SelfMark, ...]:
    lang = question.lang
    return tuple(
        SelfMark(
            part.id,
            plain_text(part.prompt, lang),
            tuple([plain_text(criterion.wording, lang) for criterion in written_answer(part).rubric]),
            tuple(ticks[part.id]),
        )
        for part in open_parts(question)
        if part.id in ticks
    )
