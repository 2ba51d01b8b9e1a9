"""Building a mock's questions again, and knowing when the bank has changed one."""

from functools import cached_property
from hashlib import blake2b
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.several import SeveralAnswer
from quizgen.app.banks import SHIPPED, open_bank
from quizgen.bank.bank import Bank
from quizgen.bank.template import Template
from quizgen.exams.keys import number_form
from quizgen.exams.mock.state import Place, Source
from quizgen.exams.set.pools import on_network
from quizgen.model.question import Question
from quizgen.model.records import record_of
from quizgen.questions.build import build_question


def source_of(bank: Bank, network: str = "") -> Source:
    """A bank that comes with quizgen is kept by name, since an upgrade may move it."""
    names = {folder.resolve(): name for name, folder in SHIPPED.items()}
    folders = dict.fromkeys(root.resolve() for root in {each.library.root: None for each in bank.templates} if root)
    return Source(
        banks=tuple(sorted(names.get(folder, str(folder)) for folder in folders)),
        network=lasting_name(network),
    )


def lasting_name(network: str) -> str:
    """A network's name, or a path to its file that holds from any folder."""
    return str(Path(network).resolve()) if Path(network).is_file() else network


def fingerprint(question: Question) -> str:
    """A hash of all that is shown before the end, and of all that decides a score."""
    record = record_of(question)
    options = [(option.text, option.correct) for option in record.options]
    margins = [
        ([answer.text(each) for each in answer.typed_form.accepted], str(number_form(answer).margin))
        for answer in (part.answer for part in question.typed_parts)
    ]
    facts = record.prompt, record.answer, record.parts or (), options, margins
    return blake2b(json.encode(facts), digest_size=8).hexdigest()


class Questions:
    """The questions of one paper. Its own bank is opened only if that is not the one `at_hand`."""

    def __init__(self, source: Source, lang: str, at_hand: Bank, has_open_parts: bool) -> None:
        self._has_open_parts = has_open_parts
        self._source, self._lang, self._at_hand = source, lang, at_hand

    @cached_property
    def bank(self) -> Bank:
        if set(self._source.banks) <= set(source_of(self._at_hand).banks):
            return self._at_hand
        return open_bank([SHIPPED.get(name, Path(name)) for name in self._source.banks])

    def build(self, place: Place, lang: str) -> Question | None:
        """None if it is no longer what was set. It is translated only where each letter keeps its meaning."""
        if (template := self._template(place)) is None:
            return None
        question = _build(template, place, self._lang)
        if fingerprint(question) != place.fingerprint:
            return None
        translated = question if lang == self._lang else _build(template, place, lang)
        question = translated if _meanings(translated) == _meanings(question) else question
        return question if self._has_open_parts else replace(question, parts=tuple(question.typed_parts))

    def _template(self, place: Place) -> Template | None:
        template = self.bank.find(place.template)
        return template and on_network(template, place.network or self._source.network)


def _build(template: Template, place: Place, lang: str) -> Question:
    question = build_question(template, place.seed, lang, place.options, place.several, on_screen=True)
    if place.partial_credit and not question.in_parts and isinstance(answer := question.parts[0].answer, SeveralAnswer):
        return question.with_answer(replace(answer, partial_credit=True))
    return question


def _meanings(question: Question) -> list[object]:
    answers = [part.answer for part in question.parts]
    options = [(option.correct, option.explanations) for answer in answers for option in answer.options]
    return [*options, *(answer.key for answer in answers if isinstance(answer, Arrangement))]
