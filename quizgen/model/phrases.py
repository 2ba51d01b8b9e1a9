"""Wording that is written in English and looked up in the reader's catalogue. See docs/languages.md."""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import Formatter
from typing import Any

from msgspec import Struct

from quizgen.model.content import FORMULA, Span, Spans, plain_spans
from quizgen.model.languages import ENGLISH, LANGUAGES, catalogue, is_right_to_left

# Unicode's isolates: left to right, in the direction of the first letter, and the end of either.
_LTR, _AUTO, _END = "\u2066", "\u2068", "\u2069"
# ASCII words in a row, without the punctuation of the sentence round them: `--lang ar`, `quizgen exam {file}`.
_ASCII_WORD = r"(?:\([ -'*-~]*\)|[!-'*-~])+(?<![.,:;])"
_ASCII_RUN = re.compile(rf"{_ASCII_WORD}(?:,? {_ASCII_WORD})*")
_ONLY_SLOTS = re.compile(r"(?:\{\w[^{}]*\}|[ (),])*")
# Gettext has no form for fractions, which in most languages take that of a round hundred.
_LIKE_A_FRACTION = 100


class Phrase(Struct, frozen=True):
    """Wording for a page, a paper or the drill, with `{name}` slots.

    Text between backticks is a formula, as is a slot filled with a number. With a `plural`, the slot `count`
    chooses the form. A `context` tells apart two meanings of one English text.
    """

    english: str
    plural: str = ""
    context: str = ""

    def wording(self, lang: str, count: Any = 1) -> str:
        """The text in a language, with its slots still empty."""
        # To gettext, empty text names the catalogue's header.
        found = catalogue(lang if self.english else ENGLISH)
        if not self.plural:
            return found.pgettext(self.context, self.english) if self.context else found.gettext(self.english)
        forms = (self.english, self.plural, int(count) if count == int(count) else _LIKE_A_FRACTION)
        return found.npgettext(self.context, *forms) if self.context else found.ngettext(*forms)

    def spans(self, lang: str, **slots: object) -> Spans:
        """A slot takes text, a number, a `Span` or a tuple of them."""
        spans: list[Span] = []
        for index, piece in enumerate(self.fitting(lang, slots).split("`")):
            if index % 2:
                spans.append(Span(piece.format(**slots), FORMULA))
                continue
            for literal, name, spec, _ in Formatter().parse(piece):
                if literal:
                    spans.append(Span(literal))
                if name:
                    spans.extend(_slot_spans(slots[name], spec or ""))
        return tuple(spans)

    def text(self, lang: str, **slots: object) -> str:
        return plain_spans(self.spans(lang, **slots), lang)

    def lists(self, word: str, lang: str) -> bool:
        """For a list of words to type: whether one is in it, in English, in `lang`, or in any other alphabet."""
        languages = (ENGLISH, lang) if word.isascii() else LANGUAGES
        return any(word in listed(self.wording(each)) for each in languages)

    def fitting(self, lang: str, slots: dict[str, object]) -> str:
        """The translation, or the English if a slip has given the translation a slot that the English lacks."""
        count = slots.get("count", 1)
        wording = self.wording(lang, count)
        if lang == ENGLISH or slots_in(wording) <= slots_in(self.english + self.plural):
            return wording
        return self.wording(ENGLISH, count)


class Message:
    """A sentence of plain text with its slots filled, to be worded once the reader is known. `str()` is the English.

    A slot may hold another message, or an exception that was raised with one. Without slots, braces are plain text.
    """

    def __init__(self, english: str, plural: str = "", /, **slots: object) -> None:
        self.phrase = Phrase(english, plural)
        self.slots = {name: message_in(value) for name, value in slots.items()}

    def text(self, lang: str) -> str:
        wording = self.phrase.fitting(lang, self.slots) if self.slots else self.phrase.wording(lang)
        isolating = is_right_to_left(lang)
        if isolating and wording not in (self.phrase.english, self.phrase.plural):
            wording = _ASCII_RUN.sub(_isolated_run, wording)
        if not self.slots:
            return wording
        text = ""
        for literal, name, spec, conversion in Formatter().parse(wording):
            text += literal
            if name:
                value = self.slots[name]
                filling = value.text(lang) if isinstance(value, Message) else value
                shown = format(Formatter().convert_field(filling, conversion), spec or "")
                text += f"{_AUTO if isinstance(filling, str) else _LTR}{shown}{_END}" if isolating else shown
        return text

    def __str__(self) -> str:
        return self.text(ENGLISH)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and str(self) == str(other)

    def __bool__(self) -> bool:
        return bool(self.phrase.english)

    def __hash__(self) -> int:
        return hash(str(self))


def message_in(value: object) -> object:
    """What an exception says, as a `Message` if it was raised with one. Any other value is given back."""
    if not isinstance(value, BaseException):
        return value
    return value.args[0] if value.args and isinstance(value.args[0], Message) else str(value)


def worded(value: object, lang: str) -> str:
    """A message or an exception in a language. Text is left as it is."""
    said = message_in(value)
    return said.text(lang) if isinstance(said, Message) else str(said)


def joined(parts: Iterable[object], separator: str = " ") -> Message:
    """Several messages as one. Empty parts are left out."""
    slots = {f"part{number}": part for number, part in enumerate(parts) if part}
    template = separator.join(f"{{{name}}}" for name in slots)
    return Message(template, **slots)


def listed(wording: str) -> list[str]:
    """The words of a list with commas, Latin or Arabic, between them."""
    return [word.strip().lower() for word in re.split("[,،]", wording) if word.strip()]


@lru_cache(maxsize=4096)
def slots_in(wording: str) -> frozenset[str]:
    """Each slot with its format. A stray brace counts as a slot that nothing can fill."""
    try:
        fields = list(Formatter().parse(wording))
    except ValueError:
        return frozenset("{")
    return frozenset(f"{name}:{spec}" for _, name, spec, _ in fields if name is not None)


def _isolated_run(run: re.Match[str]) -> str:
    return run[0] if _ONLY_SLOTS.fullmatch(run[0]) else f"{_LTR}{run[0]}{_END}"


def _slot_spans(value: object, spec: str) -> Spans:
    if isinstance(value, tuple):
        return value
    if isinstance(value, Span):
        return (value,)
    return (Span(format(value, spec), 0 if isinstance(value, str) else FORMULA),)


LANGUAGE_NAME = Phrase("English", context="this language's own name")
LANGUAGE_SPELLINGS = Phrase("eng, english, anglais, englisch, ingles", context="this language in a class list")
