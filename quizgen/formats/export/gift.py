"""Moodle's GIFT text: a category of variants for each template."""

from collections.abc import Iterable, Iterator, Sequence

from quizgen.answers.number import NumberAnswer
from quizgen.answers.text import TextAnswer
from quizgen.formats.export import answers, passages
from quizgen.formats.export.moodle import category, split
from quizgen.formats.export.pools import Draw, Format, VariantPool, legal
from quizgen.formats.seals import sealed_text
from quizgen.model.answer import Answer
from quizgen.model.content import Block
from quizgen.model.phrases import Message
from quizgen.model.question import Question
from quizgen.model.values import CURRENCIES, Value

_ESCAPES = str.maketrans({sign: f"\\{sign}" for sign in "\\~=#{}:"} | {"\n": "\\n", "\r": ""})


def write(pools: Sequence[VariantPool], draw: Draw, max_bytes: float) -> list[bytes]:
    categories = ((f"$CATEGORY: {legal(category(pool))}\n", _questions(pool, draw)) for pool in pools)
    return [sealed_text(entries, "// {}") for entries in split(categories, max_bytes)]


def _questions(pool: VariantPool, draw: Draw) -> Iterator[str]:
    for number, question in enumerate(pool.questions, 1):
        yield "\n".join(_question(question, pool.name(number), draw)) + "\n"


def _question(question: Question, name: str, draw: Draw) -> Iterator[str]:
    def html(blocks: Iterable[Block], lead: str = "") -> str:
        text = draw(blocks, question.lang).text
        return text and f"{lead}[html]{_escaped(text)}"

    def feedback(value: Value) -> str:
        return html(passages.feedback(question, value), "#")

    kind, answer = answers.kind_of(question), question.answer
    # GIFT cannot turn shuffling off. Options that must keep their order go in the question, and a letter is picked.
    by_letter = kind != "truth" and not answer.shuffled
    prompt = passages.prompt(question) + (passages.labelled_options(question) if by_letter else ())
    yield f"::{_escaped(name)}::{html(prompt)}" + ("{#" if kind == "number" else "{")
    if kind == "truth":
        true, false = question.options
        yield f"TRUE{feedback(false.value)}" if true.correct else f"FALSE{feedback(true.value)}"
    elif isinstance(answer, NumberAnswer):
        for each in answers.numbers(answer):
            yield f"=%{each.percent}%{each.text}:{answers.decimal_text(each.margin)}{feedback(each.value)}"
    elif isinstance(answer, TextAnswer):
        for each in answers.texts(answer):
            yield f"=%{each.percent}%{_escaped(each.text)}{feedback(each.value)}"
    else:
        for option, share in zip(question.options, answers.percentages(question), strict=True):
            # One "=" anywhere would make it a single choice.
            sign = f"~%{share}%" if kind == "several" else "=" if option.correct else "~"
            content = passages.option_name(option.label, question.lang) if by_letter else option.content
            yield sign + html([content]) + feedback(option.value)
    yield html(question.solution, "####") + "}"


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


FORMAT = Format(write=write, obstacle=obstacle, image_folder=None, tex=True, for_moodle=True)
