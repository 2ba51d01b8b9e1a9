"""Moodle XML: a category of variants for each template."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence

from quizgen.answers.matching import MatchingAnswer
from quizgen.answers.number import NumberAnswer
from quizgen.answers.ordering import OrderingAnswer
from quizgen.answers.several import SeveralAnswer
from quizgen.answers.text import TextAnswer
from quizgen.answers.written import WrittenAnswer
from quizgen.formats.export import answers, cloze, passages, units
from quizgen.formats.export.pools import Draw, Format, Html, VariantPool, legal, points_of, xml_text
from quizgen.formats.seals import MARKUP_COMMENT, sealed_text
from quizgen.model.answer import Answer
from quizgen.model.phrases import Message, Phrase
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
    "matching": "matching",
    "ordering": "ordering",
    "written": "essay",
    "parts": "cloze",
}
_ESSAY_LINES = 10
PART_MARKS = Message("Moodle gives part marks for select-all, where quizgen gives all or nothing")
_ORDER_MARKS = Message("Moodle gives an order that is partly right a little more than quizgen does")
_RANDOM_MARK = Message(
    "Moodle gives a random question a mark of 1. In the quiz, set the one in its category's description"
)


def category(pool: VariantPool) -> str:
    """The path of a pool's category, in which `//` is a slash."""
    path = (pool.collection, pool.topic, pool.template + pool.suffix)
    names = (" ".join(name.split()).replace("/", "//") for name in path)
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
    first, about = pool.questions[0], pool.title
    if (points := points_of(first)) != 1:
        about = Phrase("{title} (mark: `{points}`)").text(first.lang, title=about, points=passages.points_text(points))
    path, title = xml_text(category(pool)), _element("info", Html(xml_text(about)))
    return f'<question type="category">\n<category><text>{path}</text></category>\n{title}\n</question>'


def _questions(pool: VariantPool, draw: Draw) -> Iterator[str]:
    for number, question in enumerate(pool.questions, 1):
        yield "\n".join(_question(question, pool.name(number), draw))


def _question(question: Question, name: str, draw: Draw) -> Iterator[str]:
    kind, lang = "parts" if question.in_parts else answers.kind_of(question.answer), question.lang
    yield f'<question type="{_TYPES[kind]}">'
    yield f"<name><text>{xml_text(name)}</text></name>"
    wording = cloze.wording(question, draw) if question.in_parts else draw(passages.prompt(question), lang)
    yield _element("questiontext", wording)
    yield _element("generalfeedback", draw(question.solution, lang))
    grade, penalty = passages.points_text(points_of(question)), {"truth": 1, "written": 0}.get(kind, 0.3333333)
    yield f"<defaultgrade>{grade}</defaultgrade><penalty>{penalty}</penalty><hidden>0</hidden>"
    if not question.in_parts:
        yield from _answers(question, kind, draw)
    yield "</question>"


def _answers(question: Question, kind: str, draw: Draw) -> Iterator[str]:
    match answer := question.answer:
        case _ if kind == "text":
            return _texts(question, draw)
        case NumberAnswer():
            return _numbers(question, answer, draw)
        case MatchingAnswer():
            return _pairs(answer, question.lang, draw)
        case OrderingAnswer():
            return _order(answer, question.lang, draw)
        case WrittenAnswer():
            return _essay(question, answer, draw)
    return _choices(question, kind == "truth", draw)


def _pairs(answer: MatchingAnswer, lang: str, draw: Draw) -> Iterator[str]:
    yield f"<shuffleanswers>{str(answer.shuffled).lower()}</shuffleanswers>"
    for item, choice in passages.pairs(answer, lang):
        match = f"<answer><text>{xml_text(choice)}</text></answer>"
        yield f'<subquestion format="html">{_content(draw(item, lang))}{match}</subquestion>'


def _order(answer: OrderingAnswer, lang: str, draw: Draw) -> Iterator[str]:
    yield (
        f"<layouttype>VERTICAL</layouttype><selecttype>ALL</selecttype><selectcount>{len(answer.choices)}</selectcount>"
        "<gradingtype>LONGEST_ORDERED_SUBSET</gradingtype><showgrading>SHOW</showgrading>"
        "<numberingstyle>none</numberingstyle>"
    )
    for place, number in enumerate(answer.picks(answer.key), 1):
        yield f'<answer fraction="{place}" format="html">{_content(draw([answer.choices[number - 1]], lang))}</answer>'


def _essay(question: Question, answer: WrittenAnswer, draw: Draw) -> Iterator[str]:
    """A drawing is handed in as a file."""
    yield (
        f"<responseformat>editor</responseformat><responserequired>{int(not answer.drawing)}</responserequired>"
        f"<responsefieldlines>{answer.lines or _ESSAY_LINES}</responsefieldlines>"
        f"<attachments>{int(answer.drawing)}</attachments><attachmentsrequired>0</attachmentsrequired>"
    )
    guide = passages.marking_guide(question.parts[0], question.lang, question.solution)
    yield _element("graderinfo", draw(guide, question.lang))


def _choices(question: Question, truth: bool, draw: Draw) -> Iterator[str]:
    if not truth:
        yield f"<single>{str(question.answer.kind == 'choice').lower()}</single>"
        yield f"<shuffleanswers>{str(answers.may_shuffle(question.answer)).lower()}</shuffleanswers>"
        yield f"<answernumbering>{'abc' if question.answer.shuffled else 'ABCD'}</answernumbering>"
    shares = answers.percentages(question.answer)
    for place, (option, share) in enumerate(zip(question.options, shares, strict=True)):
        text = f"<text>{('true', 'false')[place]}</text>" if truth else _content(draw([option.content], question.lang))
        feedback = _element("feedback", draw(passages.feedback(question, option.value), question.lang))
        yield f'<answer fraction="{share}" format="html">{text}{feedback}</answer>'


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


def _texts(question: Question, draw: Draw) -> Iterator[str]:
    answer = question.answer
    for each in answers.texts(answer):
        yield _typed(each.text, each.percent, draw(passages.feedback(question, each.value), question.lang))
    yield f"<usecase>{int(isinstance(answer, TextAnswer) and answer.case_matters)}</usecase>"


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


def is_all_or_nothing(answer: Answer) -> bool:
    return isinstance(answer, SeveralAnswer) and not answer.partial_credit


def differences(question: Question) -> Iterator[Message]:
    for part in question.parts:
        if is_all_or_nothing(part.answer):
            yield PART_MARKS
        elif isinstance(part.answer, OrderingAnswer):
            yield _ORDER_MARKS
    if points_of(question) != 1:
        yield _RANDOM_MARK


FORMAT = Format(
    write=write,
    obstacle=answers.typing_obstacle,
    image_folder=cloze.IMAGE_FOLDER,
    tex=True,
    for_moodle=True,
    joins=lambda answer: "" if answer.needs_person else "cloze",
    has_ordering=True,
    differences=differences,
)
