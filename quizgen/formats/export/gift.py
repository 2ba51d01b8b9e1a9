"""Moodle's GIFT text: a category of variants for each template."""

from collections.abc import Iterable, Iterator, Sequence

from quizgen.answers.matching import MatchingAnswer
from quizgen.answers.number import NumberAnswer
from quizgen.answers.text import TextAnswer
from quizgen.formats.export import answers, moodle, passages
from quizgen.formats.export.pools import Draw, Format, VariantPool, legal, points_of
from quizgen.formats.seals import sealed_text
from quizgen.model.answer import Answer
from quizgen.model.content import Block
from quizgen.model.phrases import Message
from quizgen.model.question import Question
from quizgen.model.values import CURRENCIES, Value

_ESCAPES = str.maketrans({sign: f"\\{sign}" for sign in "\\~=#{}:"} | {"\n": "\\n", "\r": ""})
_POINTS = Message("GIFT holds no points, so each question is worth 1 until you set its mark in the quiz")
_NO_GRADER_INFO = Message("GIFT holds nothing for graders, so the model answer and rubric are in the general feedback")


def write(pools: Sequence[VariantPool], draw: Draw, max_bytes: float) -> list[bytes]:
    categories = ((f"$CATEGORY: {legal(moodle.category(pool))}\n", _questions(pool, draw)) for pool in pools)
    return [sealed_text(entries, "// {}") for entries in moodle.split(categories, max_bytes)]


def _questions(pool: VariantPool, draw: Draw) -> Iterator[str]:
    for number, question in enumerate(pool.questions, 1):
        yield "\n".join(_question(question, pool.name(number), draw)) + "\n"


def _question(question: Question, name: str, draw: Draw) -> Iterator[str]:
    def html(blocks: Iterable[Block], lead: str = "") -> str:
        text = draw(blocks, question.lang).text
        return text and f"{lead}[html]{_escaped(text)}"

    def feedback(value: Value) -> str:
        return html(passages.feedback(question, value), "#")

    kind, answer = answers.kind_of(question.answer), question.answer
    # GIFT cannot turn shuffling off. Options that must keep their order go in the question, and a letter is picked.
    by_letter = kind != "truth" and not answer.shuffled
    prompt = passages.prompt(question) + (passages.labelled_options(answer) if by_letter else ())
    yield f"::{_escaped(name)}::{html(prompt)}" + ("{#" if kind == "number" else "{")
    if kind == "truth":
        true, false = question.options
        yield f"TRUE{feedback(false.value)}" if true.correct else f"FALSE{feedback(true.value)}"
    elif kind == "number":
        for each in answers.numbers(answer):
            yield f"=%{each.percent}%{each.text}:{answers.decimal_text(each.margin)}{feedback(each.value)}"
    elif isinstance(answer, MatchingAnswer):
        for item, choice in passages.pairs(answer, question.lang):
            yield f"={html(item)} -> {_escaped(choice)}"
    elif kind == "text":
        for each in answers.texts(answer):
            yield f"=%{each.percent}%{_escaped(each.text)}{feedback(each.value)}"
    else:
        for option, share in zip(question.options, answers.percentages(answer), strict=True):
            # One "=" anywhere would make it a single choice.
            sign = f"~%{share}%" if kind == "several" else "=" if option.correct else "~"
            content = passages.option_name(option.label, question.lang) if by_letter else option.content
            yield sign + html([content]) + feedback(option.value)
    yield html(passages.general_feedback(question), "####") + "}"


def _escaped(text: str) -> str:
    return legal(text).translate(_ESCAPES)


def obstacle(answer: Answer) -> Message | None:
    if isinstance(answer, NumberAnswer) and answer.unit in CURRENCIES:
        return Message("Moodle would mark an amount wrong that has its currency sign")
    if not isinstance(answer, TextAnswer):
        return answers.typing_obstacle(answer)
    if answer.case_matters:
        return Message("GIFT cannot say that case matters")
    if any("->" in each.text for each in answers.texts(answer)):
        return Message("GIFT takes '->' in an answer for a matching question")
    return None


def differences(question: Question) -> Iterator[Message]:
    if moodle.is_all_or_nothing(question.answer):
        yield moodle.PART_MARKS
    if points_of(question) != 1:
        yield _POINTS
    if question.answer.needs_person:
        yield _NO_GRADER_INFO


FORMAT = Format(
    write=write,
    obstacle=obstacle,
    image_folder=None,
    tex=True,
    for_moodle=True,
    joins=lambda answer: "",
    differences=differences,
)
