"""The key that a corrected template gives to a question that is already printed."""

import re
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from quizgen.answers.number import NumberAnswer
from quizgen.answers.several import SeveralAnswer
from quizgen.bank.logic import Values
from quizgen.bank.source import TemplateError
from quizgen.bank.template import Template
from quizgen.exams.keys import Key, number_form, read_number
from quizgen.exams.saved_logic import SavedFollowThrough
from quizgen.model.answer import Answer, Explanation
from quizgen.model.content import plain_spans, plain_text
from quizgen.model.errors import UserError
from quizgen.model.question import Question
from quizgen.model.records import json_value, option_records
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Grid, Number, Shape, Value, divide, round_half_up
from quizgen.questions.instances import Instance, draw_instance, typed_answer

_TRAILING_ZEROS = re.compile(r"(?<=\d)(?:(\.\d*[1-9])0+|\.0+)\b")
"""Older exams were printed without them."""


def corrected_key(template: Template, question: Question) -> Key | None:
    """None when the printed key stands."""
    if "answer" not in template.fields:
        key = _statement_key(template, question)
    else:
        instance = Instance(template.logic, printed_values(template, question))
        key = (_culprit_key if template.asks_for_mistake else _computed_key)(template, question, instance)
    printed = tuple([option.label for option in question.options if option.correct])
    if key.labels == printed and (question.options or _same_value(key, question.answer.typed_form)):
        return None
    # Only the mistakes that were printed have their wording in the manifest.
    wrong = {
        response: tuple([way for way in ways if set(way) <= set(question.mistakes)])
        for response, ways in key.wrong.items()
    }
    return replace(key, wrong=wrong)


def _same_value(key: Key, printed: Answer) -> bool:
    if not key.number or not isinstance(printed, NumberAnswer):
        return not key.number and key.text == printed.text(printed.key)
    accepted = tuple(map(str, printed.accepted))
    return (key.number, key.tolerance, key.accepted) == (str(printed.key), str(printed.tolerance), accepted)


def _computed_key(template: Template, question: Question, instance: Instance) -> Key:
    instance.run_all()
    typed = typed_answer(template, instance, question.lang)
    answer, text = typed.key, typed.text(typed.key)
    number = str(answer) if isinstance(answer, Number) else None
    if isinstance(question.answer, NumberAnswer) and isinstance(answer, Number):
        check_rounding(template, answer, question.answer.decimals)
    if not question.options:
        numbers = {str(value): ways for value, ways in instance.wrong_answers.items() if isinstance(value, Number)}
        accepted = tuple(str(value) for value in instance.accepted if isinstance(value, Number))
        return Key(text, number, (), numbers, str(instance.tolerance), accepted)

    printed = number_form(question.answer)

    def label_of(value: Value) -> str | None:
        # In the unit that was printed, which the correction may have changed. Older exams have no trailing zeros.
        forms = (printed, replace(printed, decimals=None)) if isinstance(value, Number) else (typed,)
        texts = [form.text(value) for form in forms]
        return next((option.label for option in option_records(question.answer) if option.text in texts), None)

    wrong = {label: ways for value, ways in typed.wrong.items() if (label := label_of(value))}
    rights = sorted({label for value in (answer, *instance.accepted) if (label := label_of(value))})
    if instance.tolerance:
        rights = [
            option.label
            for option in option_records(question.answer)
            if (shown := read_number(option.text.removesuffix(printed.unit).replace(",", ""))) is not None
            and instance.is_right(shown)
        ]
    return Key(text, number, tuple(rights), wrong)


def check_rounding(template: Template, key: Number, printed_decimals: int | None) -> None:
    """Responses are rounded as was printed, so none could equal a key with more decimals."""
    if printed_decimals is not None and round_half_up(key, printed_decimals) != key:
        raise UserError(
            "{path} now gives more decimals than the printed questions had, so no answer would be right. "
            "Put back 'decimals: {decimals}', and correct only the steps and the answer.",
            path=template.path,
            decimals=printed_decimals,
        )


def _culprit_key(template: Template, question: Question, instance: Instance) -> Key:
    result = question.given.get("result")
    culprits = [way[0] for value, ways in instance.wrong_answers.items() if json_value(value) == result for way in ways]
    values = instance.values | {"result": instance.key}
    names = {
        plain_spans(template.mistake(mistake, question.lang, values).name, question.lang): mistake
        for mistake in template.mistake_ids
    }
    known = {
        option.label: names[option.text] in culprits
        for option in option_records(question.answer)
        if option.text in names
    }
    return _key_of_options(question, known, {})


def _statement_key(template: Template, question: Question) -> Key:
    """Statements are known by their wording, since moving one from wrong to right changes its id."""
    lang, values = question.lang, printed_values(template, question) if template.names else {}
    statements = {plain_text([each.wording.block(lang, values)], lang): each for each in template.statements.values()}
    statements = {_TRAILING_ZEROS.sub(r"\1", text): each for text, each in statements.items()} | statements
    found = {
        option.label: statements[option.text] for option in option_records(question.answer) if option.text in statements
    }
    wrong: dict[str, tuple[Explanation, ...]] = {
        label: ((each.mistake,),) for label, each in found.items() if each.mistake
    }
    return _key_of_options(question, {label: not each.mistake for label, each in found.items()}, wrong)


def _key_of_options(question: Question, known: dict[str, bool], wrong: dict[str, tuple[Explanation, ...]]) -> Key:
    """An option that the template no longer has stays as it was printed."""
    options, answer = option_records(question.answer), question.answer
    none = answer.none if isinstance(answer, SeveralAnswer) else ""
    rights = [option for option in options if option.label != none and known.get(option.label, option.correct)]
    rights = rights or [option for option in options if option.label == none]
    return Key(
        "; ".join([option.text for option in rights]),
        None,
        tuple([option.label for option in rights]),
        {
            each.label: wrong.get(each.label, each.explanations)
            for each in option_records(question.answer)
            if each not in rights
        },
    )


def printed_values(template: Template, question: Question) -> Values:
    """From the numbers that the student saw. JSON has lost their types, which a fresh draw supplies."""
    logic = template.logic
    if unknown := [name for name in logic.drawn if name not in question.given]:
        raise UserError(
            "{path} now draws '{unknown}', which the printed questions did not have. Keep the names "
            "under 'given' as they were printed, and correct only the steps and the answer.",
            path=template.path,
            unknown=unknown[0],
        )
    if isinstance(question.follow_through, SavedFollowThrough):
        values = question.follow_through.restored.values
        return logic.solve({name: values[name] for name in logic.given if name in question.given})
    sample = draw_instance(template, Dice(question.seed, template.id), 0).values
    printed = {name: question.given[name] for name in logic.given if name in question.given}
    try:
        return logic.solve({name: _restored(stored, sample[name]) for name, stored in printed.items()})
    except (TypeError, ValueError, TemplateError) as error:
        if "network" in printed:
            raise UserError(
                "{error}\nIf the exam was printed with --network, give the same again.", error=error
            ) from None
        if isinstance(error, TemplateError):
            raise
        raise UserError(
            "The printed numbers no longer fit what {path} has under 'given'. Put that part back as it "
            "was printed, and correct only the steps and the answer.",
            path=template.path,
        ) from None


def _restored(stored: Any, like: Any) -> Any:
    if json_value(like) == stored:
        return like
    match like:
        case Shape():
            return Shape(_restored(stored, like.dims))
        case Grid():
            return Grid(_restored(stored, like.rows))
        case Chain():
            return Chain(_restored(stored, like.items))
        case tuple():
            return tuple([_restored(item, like[min(place, len(like) - 1)]) for place, item in enumerate(stored)])
        case bool() | str() if type(stored) is type(like):
            return stored
        case int() | Fraction():
            number = Fraction(str(stored))
            return divide(number.numerator, number.denominator)
    raise TypeError(like)
