"""Where one part is answered on a page, and the way between its fields and the text that a terminal would take."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from werkzeug.datastructures import MultiDict

from quizgen.answers.arrangement import Arrangement, lead_and_rest, numbered
from quizgen.answers.matching import MatchingAnswer
from quizgen.answers.number import NumberAnswer
from quizgen.app.study import rubric_phrases
from quizgen.app.study.study_phrases import HINT
from quizgen.model.answer import Unreadable
from quizgen.model.content import (
    FORMULA,
    MATHS,
    Block,
    Blocks,
    Group,
    Paragraph,
    Span,
    Spans,
    led_by,
    plain_spans,
    running_spans,
)
from quizgen.model.question import Part, Question
from quizgen.render.unicode_maths import unicode_maths
from quizgen.web import phrases

Form = MultiDict[str, str]
LONGEST_IN_MENU = 28
"""Characters. A phone's menu would cut off a longer choice."""


class Hints(Struct, frozen=True):
    """The hints that have been asked for, and whether there is another."""

    given: Sequence[Blocks] = ()
    more: bool = False


class AnswerField(Struct, frozen=True, kw_only=True):
    """It holds nothing that depends on the key, apart from its kind."""

    name: str
    part: str
    kind: str
    label: str
    """A blank's name, for someone who cannot see its place."""
    directions: Spans
    unit: str
    in_words: bool
    options: list[tuple[str, Block]]
    menu: list[tuple[str, str]]
    """The value and the words of each option or choice, where they are picked from a menu."""
    places: list[Blocks]
    """What each menu of a matching or ordering is for."""
    choices: Blocks
    """The same choices in full, if a menu cannot show them so."""
    kept: list[str]
    """What had been typed or ticked when the form came back unmarked."""
    hints: tuple[Blocks, ...]
    has_more_hints: bool
    just_hinted: bool


def field_name(part: Part) -> str:
    return f"part-{part.id}" if part.id else "answer"


def stem_of(part: Part, wording: Blocks) -> Blocks:
    """Wording without the list that a matching's or ordering's menus take the place of."""
    return part.answer.stem(wording) if isinstance(part.answer, Arrangement) else wording


def field_of(question: Question, part: Part, form: Form, hints: Hints) -> AnswerField:
    answer, lang = part.answer, question.lang
    directions = rubric_phrases.directions(part, lang)
    menu = [(option.label, _words(option.content, lang)) for option in answer.options if part.is_blank]
    places: list[Blocks] = []
    choices: Blocks = ()
    if isinstance(answer, Arrangement):
        menu = [(str(number), f"{number}. {_words(choice, lang)}") for number, choice in enumerate(answer.choices, 1)]
        choices = () if all(map(_suits_menu, answer.choices)) else (numbered(answer.choices),)
        if isinstance(answer, MatchingAnswer):
            places, directions = [(item,) for item in answer.items], answer.caption
        else:
            places = [(Paragraph(phrases.PLACE.spans(lang, number=number)),) for number in range(1, len(menu) + 1)]
            directions = phrases.PUT_IN_ORDER.spans(lang)
    elif part.is_blank and answer.kind == "text":
        directions = ()
    elif answer.options:
        directions = phrases.PICK_ALL.spans(lang) if answer.kind == "several" else ()
    return AnswerField(
        name=field_name(part),
        part=part.id,
        kind=answer.kind,
        label=_words(Group(part.prompt), lang) if part.is_blank else "",
        directions=directions,
        unit=answer.unit if isinstance(answer, NumberAnswer) else "",
        in_words=isinstance(answer.key, str),
        options=[(option.label, option.content) for option in answer.options],
        menu=menu,
        places=places,
        choices=choices,
        kept=form.getlist(field_name(part)),
        hints=tuple([led_by(HINT.spans(lang), hint) for hint in hints.given]),
        has_more_hints=hints.more,
        just_hinted=form.get("action") == f"hint-{part.id}",
    )


def text_of(part: Part, form: Form) -> str:
    values = form.getlist(field_name(part))
    if isinstance(part.answer, Arrangement) and any(values):
        values = [value or "-" for value in values]
    return " ".join(values).replace("\r\n", "\n").strip()


def fields_for(part: Part, text: str, lang: str) -> list[tuple[str, str]]:
    """The reverse of `text_of`. The text may have been typed in a terminal."""
    answer, values = part.answer, [text]
    with suppress(Unreadable):
        if isinstance(answer, Arrangement):
            values = [str(pick or "") for pick in answer.picks(answer.read(text, lang))]
        elif answer.options:
            values = list(answer.labels(answer.read(text, lang)))
    return [(field_name(part), value) for value in values]


def _words(block: Block, lang: str) -> str:
    spans = running_spans(block)
    return plain_spans(
        [Span(unicode_maths(each.text), FORMULA) if each.style & MATHS else each for each in spans], lang
    )


def _suits_menu(choice: Block) -> bool:
    lead, rest = lead_and_rest(choice)
    return not rest and len(plain_spans(lead)) <= LONGEST_IN_MENU and not any(span.style & MATHS for span in lead)
