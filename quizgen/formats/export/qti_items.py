"""One question as an item of QTI 1.2, in the types of Canvas's classic quizzes."""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec import Struct

from quizgen.answers.matching import MatchingAnswer
from quizgen.answers.number import NumberAnswer
from quizgen.formats.export import answers, passages
from quizgen.formats.export.pools import Draw, Html, points_of, with_fields, xml_text
from quizgen.model.answer import Answer, Option
from quizgen.model.phrases import Message
from quizgen.model.question import Question
from quizgen.model.values import Number

_FIRST_ID = 1001
"""Ids are digits alone: one holding "all", "correct" or "wrong" would be taken for the whole question's feedback."""
_TYPES = {
    "choice": "multiple_choice_question",
    "several": "multiple_answers_question",
    "truth": "true_false_question",
    "number": "numerical_question",
    "text": "short_answer_question",
    "matching": "matching_question",
    "written": "essay_question",
    "blanks": "fill_in_multiple_blanks_question",
    "menus": "multiple_dropdowns_question",
}
_PART_MARKS = Message("Canvas gives part marks for select-all by its own rule: right picks less wrong ones")
_EQUAL_BLANKS = Message("Canvas gives every blank of a question an equal share, whatever its points")
_NUMBERS_AS_TEXT = Message("Canvas compares a number in a blank as text, so only its usual spellings are right")
_NO_GRADER_INFO = Message("Canvas holds nothing for graders, so the model answer and rubric are in the comments")


def item(question: Question, ident: str, name: str, draw: Draw) -> str:
    """One question as a QTI item."""
    lang, first = question.lang, question.parts[0].answer
    kind = joins(first) if question.in_parts else answers.kind_of(first)
    before = [("general_fb", "<other/>", passages.general_feedback(question))]
    # Canvas takes every typed value that an item lists for a right one, so mistakes are told to all who got it wrong.
    after = (
        []
        if question.options or kind == "matching"
        else [("general_incorrect_fb", "<other/>", passages.diagnoses_by_part(question))]
    )
    options = _options(question.options)
    before += [(f"{key}_fb", _test(key), passages.feedback(question, each.value)) for key, each in options.items()]
    if question.in_parts:
        fields = [f"[{_blank(place)}]" for place, _ in enumerate(question.parts)]
        wording = with_fields(question, draw, fields, lambda text: text.replace("[blank", "[\u2060blank"))
        response, scoring = _shared_out(list(_blanks(question)))
    else:
        wording = draw(passages.prompt(question), lang)
        if isinstance(first, MatchingAnswer):
            response, scoring = _shared_out(list(_pairs(first, lang, draw)))
        else:
            response, scoring = _response(question, kind, draw), _scoring(question)
    conditions = [
        *(_shows(key, test) for key, test, blocks in before if blocks),
        *scoring,
        *(_shows(key, test) for key, test, blocks in after if blocks),
    ]
    feedback = "".join(
        f'<itemfeedback ident="{key}"><flow_mat>{_material(draw(blocks, lang))}</flow_mat></itemfeedback>'
        for key, _, blocks in (*before, *after)
        if blocks
    )
    about = metadata(
        question_type=_TYPES[kind],
        points_possible=passages.points_text(points_of(question)),
        original_answer_ids=",".join(options),
        assessment_question_identifierref=f"{ident}_ref",
    )
    return (
        f'<item ident="{ident}" title="{xml_text(name)}"><itemmetadata>{about}</itemmetadata>'
        f"<presentation>{_material(wording)}{response}</presentation>"
        '<resprocessing><outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>'
        f"{''.join(conditions)}</resprocessing>{feedback}</item>"
    )


def joins(answer: Answer) -> str:
    """Canvas has a type with boxes for text and one with menus. Neither takes a tolerance, nor the other's fields."""
    if answer.kind == "choice":
        return "menus" if all(passages.fits_a_menu(option.content) for option in answer.options) else ""
    return "blanks" if answers.is_typed(answer) and not (isinstance(answer, NumberAnswer) and answer.margin) else ""


def differences(question: Question) -> Iterator[Message]:
    first = question.parts[0].answer
    if first.kind == "several":
        yield _PART_MARKS
    if first.needs_person:
        yield _NO_GRADER_INFO
    if len({part.points for part in question.parts}) > 1:
        yield _EQUAL_BLANKS
    if question.in_parts and any(part.answer.kind == "number" for part in question.parts):
        yield _NUMBERS_AS_TEXT


class _Field(Struct, frozen=True):
    """A blank, a menu or an item to match, which earns an equal share of the mark."""

    name: str
    material: str
    choices: dict[str, str]
    """By id. For a blank, these are the right texts."""
    right: str


def _blank(place: int) -> str:
    return f"blank{place + 1}"


def _blanks(question: Question) -> Iterator[_Field]:
    ids = map(str, count(_FIRST_ID))
    for place, part in enumerate(question.parts):
        options = part.answer.options
        texts = [passages.menu_text(each.content, question.lang) for each in options] or _right_texts(part.answer)
        choices = {next(ids): text for text in texts}
        right = next((index for index, option in enumerate(options) if option.correct), 0)
        yield _Field(_blank(place), _plain(_blank(place)), choices, [*choices][right])


def _pairs(answer: MatchingAnswer, lang: str, draw: Draw) -> Iterator[_Field]:
    choices = {str(_FIRST_ID + place): passages.menu_text(each, lang) for place, each in enumerate(answer.choices)}
    for place, (content, pick) in enumerate(zip(answer.items, answer.picks(answer.key), strict=True)):
        yield _Field(str(2 * _FIRST_ID + place), _material(draw([content], lang)), choices, [*choices][pick - 1])


def _shared_out(fields: Sequence[_Field]) -> tuple[str, list[str]]:
    """The responses of an item that has several, and the conditions that score them."""
    responses = [
        f'<response_lid ident="response_{field.name}">{field.material}'
        f"{_choices({key: _plain(text) for key, text in field.choices.items()})}</response_lid>"
        for field in fields
    ]
    return "".join(responses), [
        f"<respcondition><conditionvar>{_test(field.right, response=f'response_{field.name}')}</conditionvar>"
        f'<setvar varname="SCORE" action="Add">{100 / len(fields):.2f}</setvar></respcondition>'
        for field in fields
    ]


def _options(options: Sequence[Option]) -> dict[str, Option]:
    return {str(_FIRST_ID + place): option for place, option in enumerate(options)}


def _response(question: Question, kind: str, draw: Draw) -> str:
    if not question.options:
        fibtype = ' fibtype="Decimal"' if kind == "number" else ""
        return (
            f'<response_str ident="response1" rcardinality="Single"><render_fib{fibtype}>'
            '<response_label ident="answer1" rshuffle="No"/></render_fib></response_str>'
        )
    options = _options(question.options)
    if kind == "truth":
        # Canvas tells the two sides of a true/false question by these words.
        contents = dict(zip(options, map(_plain, ("True", "False")), strict=True))
    else:
        shown = {key: passages.option_content(question.answer, option) for key, option in options.items()}
        contents = {key: _material(draw(blocks, question.lang)) for key, blocks in shown.items()}
    cardinality = "Multiple" if kind == "several" else "Single"
    return f'<response_lid ident="response1" rcardinality="{cardinality}">{_choices(contents)}</response_lid>'


def _choices(contents: dict[str, str]) -> str:
    labels = "".join(f'<response_label ident="{key}">{content}</response_label>' for key, content in contents.items())
    return f"<render_choice>{labels}</render_choice>"


def _material(html: Html) -> str:
    return f'<material><mattext texttype="text/html">{xml_text(html.text)}</mattext></material>'


def _plain(text: str) -> str:
    return f'<material><mattext texttype="text/plain">{xml_text(text)}</mattext></material>'


def _scoring(question: Question) -> list[str]:
    if question.answer.needs_person:
        return ['<respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>']
    return [
        f'<respcondition continue="No"><conditionvar>{test}</conditionvar>'
        '<setvar action="Set" varname="SCORE">100</setvar></respcondition>'
        for test in _right(question)
    ]


def _right_texts(answer: Answer) -> list[str]:
    return [each.text.replace("\\*", "*") for each in answers.texts(answer) if each.correct]


def _right(question: Question) -> Iterator[str]:
    """Conditions, any one of which earns the mark."""
    marked = [(_test(key), option.correct) for key, option in _options(question.options).items()]
    answer = question.answer
    if answer.kind == "several":
        yield "<and>" + "".join(test if right else f"<not>{test}</not>" for test, right in marked) + "</and>"
    elif marked:
        yield from (test for test, right in marked if right)
    elif answers.kind_of(answer) == "text":
        yield "".join(map(_test, _right_texts(answer)))
    else:
        for each in answers.numbers(answer):
            if each.correct and isinstance(each.value, Number):
                low, high = (answers.decimal_text(each.value + side * each.margin) for side in (-1, 1))
                yield f"<or>{_test(each.text)}<and>{_test(low, 'vargte')}{_test(high, 'varlte')}</and></or>"


def _test(value: str, tag: str = "varequal", response: str = "response1") -> str:
    return f'<{tag} respident="{response}">{xml_text(value)}</{tag}>'


def _shows(feedback: str, test: str) -> str:
    """A condition that shows the named feedback when the test passes."""
    return (
        f'<respcondition continue="Yes"><conditionvar>{test}</conditionvar>'
        f'<displayfeedback feedbacktype="Response" linkrefid="{feedback}"/></respcondition>'
    )


def metadata(**fields: str) -> str:
    entries = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry></qtimetadatafield>"
        for label, entry in fields.items()
    )
    return f"<qtimetadata>{entries}</qtimetadata>"
