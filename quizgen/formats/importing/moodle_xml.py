"""Moodle XML. Each question is parsed alone, so a broken one spares the rest and no DTD or entity is ever read."""

import html
import re
from collections.abc import Iterator
from decimal import Decimal
from urllib.parse import quote
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

from msgspec.structs import replace

from quizgen.formats.importing.foreign import (
    FULL,
    ForeignAnswer,
    ForeignKind,
    ForeignQuestion,
    Markup,
    Skipped,
    Text,
    Unusable,
    category_path,
    number,
    unsupported,
)
from quizgen.formats.importing.gaps import read_cloze, read_places
from quizgen.formats.importing.languages import in_language
from quizgen.model.phrases import Message

_KINDS: dict[str, ForeignKind] = {
    "multichoice": "one",
    "truefalse": "truth",
    "numerical": "number",
    "shortanswer": "text",
    "matching": "matching",
    "match": "matching",
    "ordering": "ordering",
    "essay": "essay",
    "cloze": "gaps",
    "multianswer": "gaps",
    "gapselect": "gaps",
    "ddwtos": "gaps",
}
_MARKUPS: dict[str, Markup] = {"html": "html", "plain_text": "plain", "markdown": "markdown"}
_TOKEN = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|(<question[\s>/])|(</question\s*>)", re.DOTALL)
_NOT_KEPT = {
    "hint": Message("hints are not kept."),
    "tags/tag": Message("tags are not kept."),
    "partiallycorrectfeedback": Message("partial-credit feedback is not kept."),
    "responsetemplate": Message("the text that an answer starts with is not kept."),
}
_USUALLY_SHOWN = 6
"""How many of the things to order Moodle draws, where a file does not say."""
_STOCK_FEEDBACK = re.compile(r"(<p>)?Your answer is (in|partially )?correct\.(</p>)?")


def read_moodle_xml(text: str) -> Iterator[ForeignQuestion | Skipped]:
    category: tuple[str, ...] = ()
    for line, source in _elements(text):
        try:
            element = fromstring(source)
        except ParseError as error:
            problem, at = ErrorString(error.code), line + error.position[0] - 1
            broken = Message(
                "its XML is broken: {problem} on line {line}. Mend it, or export it again.", problem=problem, line=at
            )
            yield Skipped(line, "", broken)
            continue
        if element.get("type") == "category":
            category = category_path(in_language(_value(element, "category/text") or _value(element, "category")))
            continue
        name = _value(element, "name/text")
        name = html.unescape(name if "multilang" in name else re.sub(r"</?(?:b|i|p|em|strong|span)>", "", name))
        try:
            question = _question(line, element)
        except Unusable as reason:
            yield Skipped(line, name, reason.message)
        else:
            question.name, question.category = name, category
            yield question


def _elements(text: str) -> Iterator[tuple[int, str]]:
    """The line and source of each question. One that is never closed runs up to the next."""
    start, line, counted = None, 1, 0
    for token in _TOKEN.finditer(text):
        if start is not None and (token[1] or token[2]):
            yield line, text[start : token.start() if token[1] else token.end()]
            start = None
        if token[1]:
            line += text.count("\n", counted, token.start())
            start = counted = token.start()
    if start is not None:
        yield line, text[start:]


def _question(line: int, element: Element) -> ForeignQuestion:
    kind = _KINDS.get(element.get("type", ""))
    if kind is None:
        raise unsupported(element.get("type", "untyped")[:40])
    if kind == "one" and not _flag(element, "single", True):
        kind = "several"
    wording = _text(element.find("questiontext"), "mixed")
    if picture := _value(element, "image_base64"):
        name = _value(element, "image")
        tag = f'<p><img src="@@PLUGINFILE@@/{quote(name)}"></p>'
        wording = Text(wording.content + tag, wording.markup, wording.files | {name: picture})
    markup = wording.markup
    answers = [
        ForeignAnswer(
            _text(each, markup),
            number(each.get("fraction") or "0"),
            _text(each.find("feedback"), markup),
            abs(number(_value(each, "tolerance") or "0")),
        )
        for each in _without_wrong_units(element.findall("answer"))
    ]
    question = ForeignQuestion(
        line=line,
        kind=kind,
        text=wording,
        answers=_sides(answers) if kind == "truth" else answers,
        feedback=_text(element.find("generalfeedback"), markup),
        if_right=_own_feedback(element.find("correctfeedback"), markup),
        if_wrong=_own_feedback(element.find("incorrectfeedback"), markup),
        shuffled=_flag(element, "shuffleanswers", True),
        case_matters=_flag(element, "usecase", False),
        losses=[loss for path, loss in _NOT_KEPT.items() if _own_feedback(element.find(path), markup).content],
        may_have_none=kind == "several",
    )
    if read_rest := _READERS.get(kind):
        read_rest(question, element)
    for unit in _without_wrong_units(element.findall("units/unit")):
        name = _value(unit, "unit_name")
        if not question.unit and number(_value(unit, "multiplier") or "1") == 1:
            question.unit = name
        else:
            question.losses.append(Message("answers in the unit '{name}' are not accepted.", name=name))
    return question


def _gaps(question: ForeignQuestion, element: Element) -> None:
    if element.get("type") in ("cloze", "multianswer"):
        question.text, gaps = read_cloze(question.line, question.text)
    else:
        listed = element.findall("selectoption") or element.findall("dragbox")
        choices = [(_value(each, "group") or "1", Text(_value(each, "text"), "mixed")) for each in listed]
        question.text, gaps = read_places(question.line, question.text, choices, question.shuffled)
        share = _points(element) / len(gaps)
        # A template's points have two decimals. The gaps are equal either way.
        gaps = [replace(gap, points=share) for gap in gaps] if share < 1000 and not share * 100 % 1 else gaps
    question.gaps = tuple(gaps)


def _pairs(question: ForeignQuestion, element: Element) -> None:
    question.points = _points(element)
    question.answers = [
        ForeignAnswer(_text(each, question.text.markup), FULL, partner=Text(_value(each, "answer/text"), "mixed"))
        for each in element.findall("subquestion")
    ]


def _order(question: ForeignQuestion, element: Element) -> None:
    question.points = _points(element)
    drawn = (_value(element, "selecttype") or _value(element, "logical")).upper() not in ("ALL", "EXACT")
    question.shown = _count(element, "selectcount") or _count(element, "studentsee") or _USUALLY_SHOWN if drawn else 0


def _essay(question: ForeignQuestion, element: Element) -> None:
    question.points, question.lines = _points(element), _count(element, "responsefieldlines")
    question.model = _text(element.find("graderinfo"), question.text.markup)


_READERS = {"gaps": _gaps, "matching": _pairs, "ordering": _order, "essay": _essay}


def _points(element: Element) -> Decimal:
    return abs(number(_value(element, "defaultgrade") or "1")) or Decimal(1)


def _count(element: Element, tag: str) -> int:
    return int(abs(number(_value(element, tag) or "0")))


def _without_wrong_units(elements: list[Element]) -> list[Element]:
    """Our own export adds units and an answer that serve only to make Moodle reject a wrong unit."""
    return [each for each in elements if each.get("quizgen") != "wrong-unit"]


def _sides(answers: list[ForeignAnswer]) -> list[ForeignAnswer]:
    """The answers of a statement as `true` and `false`. Old files word them in their own language, true first."""
    words = [each.text.content.lower() for each in answers]
    if not set(words) <= {"true", "false"}:
        words = ["false", "true"] if words[0] == "false" or words[1:] == ["true"] else ["true", "false"]
    if len(answers) > 2 or sum(each.percent == FULL for each in answers) != 1:
        raise Unusable('exactly one of true and false must have fraction="100".')
    return [ForeignAnswer(Text(word), each.percent, each.feedback) for word, each in zip(words, answers, strict=False)]


def _value(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def _flag(element: Element, tag: str, default: bool) -> bool:
    return {"true": True, "1": True, "false": False, "0": False}.get(_value(element, tag), default)


def _own_feedback(element: Element | None, markup: Markup) -> Text:
    text = _text(element, markup)
    return Text() if _STOCK_FEEDBACK.fullmatch(text.content) else text


def _text(element: Element | None, markup: Markup) -> Text:
    if element is None:
        return Text()
    if element.find("text/*") is not None:
        raise Unusable("it has HTML tags straight inside <text>. Wrap that text in <![CDATA[ and ]]>.")
    content = _value(element, "text") or (element.text or "").strip()
    if "<![CDATA[" in content:
        raise Unusable("a <![CDATA[ is not closed, and may hide the next question. End it with ]]>.")
    files = {
        (file.get("path", "") + file.get("name", "")).lstrip("/"): file.text or "" for file in element.findall("file")
    }
    return Text(content, _MARKUPS.get(element.attrib["format"], "mixed") if element.get("format") else markup, files)
