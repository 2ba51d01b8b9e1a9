"""Moodle XML: a category of variants for each template."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence

from quizgen.answers.number import NumberAnswer
from quizgen.answers.text import TextAnswer
from quizgen.formats.export import answers, passages, units
from quizgen.formats.export.pools import Draw, Format, Html, VariantPool, legal, xml_text
from quizgen.formats.seals import MARKUP_COMMENT, sealed_text
from quizgen.model.question import Question
from quizgen.model.values import Number

_FRAME_BYTES = 200
"""Room for a file's first and last lines."""
_TYPES = {
    "choice": "multichoice",
    "several": "multichoice",
    "truth": "truefalse",
    "number": "numerical",
    "text": "shortanswer",
}


def category(pool: VariantPool) -> str:
    """The path of a pool's category, in which `//` is a slash."""
    names = (" ".join(name.split()).replace("/", "//") for name in (pool.collection, pool.topic, pool.template))
    return "$course$/top/" + "/".join(names)


def split(categories: Iterable[tuple[str, Iterable[str]]], max_bytes: float) -> Iterator[list[str]]:
    """The entries of each file, given each category's heading and questions.

    A category that runs on into another file has its heading there too. A question that is too large has its own file.
    """
    entries: list[str] = []
    size = _FRAME_BYTES
    for heading, questions in categories:
        for place, question in enumerate(questions):
            if entries and size + _size(heading) + _size(question) > max_bytes:
                yield entries
                entries, size = [], _FRAME_BYTES
            for entry in (question,) if place and entries else (heading, question):
                entries.append(entry)
                size += _size(entry)
    yield entries


def _size(entry: str) -> int:
    return len(entry.encode()) + len("\n")


def write(pools: Sequence[VariantPool], draw: Draw, max_bytes: float) -> list[bytes]:
    categories = ((_heading(pool), _questions(pool, draw)) for pool in pools)
    return [
        sealed_text(['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>", *entries, "</quiz>"], MARKUP_COMMENT)
        for entries in split(categories, max_bytes)
    ]


def _heading(pool: VariantPool) -> str:
    path, title = xml_text(category(pool)), _element("info", Html(xml_text(pool.title)))
    return f'<question type="category">\n<category><text>{path}</text></category>\n{title}\n</question>'


def _questions(pool: VariantPool, draw: Draw) -> Iterator[str]:
    for number, question in enumerate(pool.questions, 1):
        yield "\n".join(_question(question, pool.name(number), draw))


def _question(question: Question, name: str, draw: Draw) -> Iterator[str]:
    kind, lang = answers.kind_of(question), question.lang
    yield f'<question type="{_TYPES[kind]}">'
    yield f"<name><text>{xml_text(name)}</text></name>"
    yield _element("questiontext", draw(passages.prompt(question), lang))
    yield _element("generalfeedback", draw(question.solution, lang))
    yield f"<defaultgrade>1</defaultgrade><penalty>{1 if kind == 'truth' else 0.3333333}</penalty><hidden>0</hidden>"
    if isinstance(question.answer, NumberAnswer):
        yield from _numbers(question, question.answer, draw)
    elif isinstance(question.answer, TextAnswer):
        yield from _texts(question, question.answer, draw)
    else:
        yield from _choices(question, kind == "truth", draw)
    yield "</question>"


def _choices(question: Question, truth: bool, draw: Draw) -> Iterator[str]:
    if not truth:
        yield f"<single>{str(question.answer.kind == 'choice').lower()}</single>"
        shuffled = question.answer.shuffled and not _counts_from_one(question)
        yield f"<shuffleanswers>{str(shuffled).lower()}</shuffleanswers>"
        yield f"<answernumbering>{'abc' if question.answer.shuffled else 'ABCD'}</answernumbering>"
    for place, (option, share) in enumerate(zip(question.options, answers.percentages(question), strict=True)):
        text = f"<text>{('true', 'false')[place]}</text>" if truth else _content(draw([option.content], question.lang))
        feedback = _element("feedback", draw(passages.feedback(question, option.value), question.lang))
        yield f'<answer fraction="{share}" format="html">{text}{feedback}</answer>'


def _counts_from_one(question: Question) -> bool:
    """Options that number the rows of a table would be a puzzle of their own in any other order."""
    return all(option.value == place for place, option in enumerate(question.options, 1))


def _numbers(question: Question, answer: NumberAnswer, draw: Draw) -> Iterator[str]:
    def tolerance(margin: Number) -> str:
        return f"<tolerance>{answers.decimal_text(margin)}</tolerance>"

    for value, margin in units.wrong_unit_answers(answer):
        feedback = draw(passages.wrong_unit(answer.unit, question.lang), question.lang)
        yield _typed(answers.decimal_text(value), 0, feedback, tolerance(margin), units.MARK)
    for each in answers.numbers(answer):
        feedback = draw(passages.feedback(question, each.value), question.lang)
        yield _typed(each.text, each.percent, feedback, tolerance(each.margin))
    if answer.unit:
        yield from units.unit_elements(answer)


def _texts(question: Question, answer: TextAnswer, draw: Draw) -> Iterator[str]:
    for each in answers.texts(answer):
        yield _typed(each.text, each.percent, draw(passages.feedback(question, each.value), question.lang))
    yield f"<usecase>{int(answer.case_matters)}</usecase>"


def _typed(text: str, percent: int, feedback: Html, tolerance: str = "", mark: str = "") -> str:
    return (
        f'<answer fraction="{percent}" format="moodle_auto_format"{mark}>'
        f"<text>{xml_text(text)}</text>{tolerance}{_element('feedback', feedback)}</answer>"
    )


def _element(tag: str, html: Html) -> str:
    return f'<{tag} format="html">{_content(html)}</{tag}>'


def _content(html: Html) -> str:
    """Moodle keeps files apart for each field, so an image goes with every text that shows it."""
    text = legal(html.text).replace("]]>", "]]&gt;")
    return (f"<text><![CDATA[{text}]]></text>" if text else "<text></text>") + "".join(
        f'<file name="{name}" path="/" encoding="base64">{b64encode(data).decode()}</file>'
        for name, data in html.images.items()
    )


FORMAT = Format(
    write=write, obstacle=answers.typing_obstacle, image_folder="@@PLUGINFILE@@/", tex=True, for_moodle=True
)
