"""Each shipped catalogue matches the source. `python -m quizgen.locale` brings them up to date."""

import ast

import pytest
from babel.messages.pofile import read_po

from quizgen.locale.template import message_calls, source_messages
from quizgen.model.languages import SHIPPED
from quizgen.model.phrases import slots_in


@pytest.fixture(scope="module", params=sorted(SHIPPED.glob("*.po")), ids=lambda path: path.stem)
def catalog(request):
    with request.param.open("rb") as file:
        return read_po(file, abort_invalid=True)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def test_a_catalogue_holds_the_messages_of_the_source_and_no_others(catalog):
    held, wanted = ({(each.context, each.id) for each in both if each.id} for both in (catalog, source_messages()))
    assert not wanted - held, "missing"
    assert not held - wanted and not catalog.obsolete, "unused"


def test_every_message_is_translated(catalog):
    assert [each.id for each in catalog if each.id and (each.fuzzy or not all(forms(each.string)))] == []


def test_a_translation_has_the_slots_of_the_english_and_every_plural_form(catalog):
    for message in catalog:
        translations = forms(message.string)
        if not message.id or not any(translations):
            continue
        assert len(translations) == (catalog.num_plurals if message.pluralizable else 1), message.id
        slots = slots_in(forms(message.id)[-1])
        # "Two copies" is one word in Arabic, with no number in it.
        optional = {slot for slot in slots if slot.startswith("count:") and message.pluralizable}
        assert slots_in(translations[-1]) == slots, message.id
        assert all(slots - optional <= slots_in(each) <= slots for each in translations), message.id


def test_a_message_is_given_the_slots_that_it_names():
    for file, call in message_calls():
        texts = [each.value for each in call.args if isinstance(each, ast.Constant) and isinstance(each.value, str)]
        given = {each.arg for each in call.keywords}
        if texts and given and None not in given and ast.unparse(call.func) != "Phrase":
            named = {slot.partition(":")[0] for text in texts for slot in slots_in(text)}
            assert named | ({"count"} if texts[1:] else set()) == given, f"{file}:{call.lineno}"


def test_no_message_is_put_together_where_no_catalogue_can_see_it():
    def is_spliced(argument):
        return isinstance(argument, ast.JoinedStr) or (isinstance(argument, ast.BinOp) and is_spliced(argument.left))

    assert [f"{file}:{call.lineno}" for file, call in message_calls() if any(map(is_spliced, call.args))] == []
