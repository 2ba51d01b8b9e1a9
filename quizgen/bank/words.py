"""The words that a step's value stands for, in each language."""

from collections.abc import Collection, Mapping

from msgspec import Struct

from quizgen.bank.source import Node
from quizgen.model.answer import LABELS
from quizgen.model.errors import suggestion
from quizgen.model.languages import ENGLISH, LANGUAGES


class Words(Struct, frozen=True):
    """One step's entry under `words`."""

    node: Node
    spellings: Mapping[str, Mapping[str, tuple[str, ...]]]
    """By the step's value and then by language. The first spelling is shown, and all are accepted."""

    def shown(self, lang: str) -> dict[str, str]:
        """Each value's word in a language, or else in the first that was written."""
        return {value: (each.get(lang) or next(iter(each.values())))[0] for value, each in self.spellings.items()}

    def accepted(self, value: str) -> tuple[str, ...]:
        return tuple([word for words in self.spellings[value].values() for word in words])

    def value_of(self, word: object) -> str | None:
        return next((value for value in self.spellings if word in self.accepted(value)), None)

    def check_offered(self) -> None:
        if not 2 <= len(self.spellings) <= len(LABELS):
            raise self.node.error("a choice offers from 2 to {most} words.", most=len(LABELS))


def read_words(fields: Mapping[str, Node], steps: Collection[str]) -> dict[str, Words]:
    words = {}
    for step, node in (fields["words"].fields() if "words" in fields else {}).items():
        if step not in steps:
            raise node.error("there is no step '{name}'. {advice}", name=step, advice=suggestion(step, steps))
        # A plain list is of words that are the same in every language.
        entries = node.fields() if isinstance(node.value, dict) else {each.text(): each for each in node.items()}
        words[step] = Words(node, {value: _spellings(entry) for value, entry in entries.items()})
        seen: dict[str, str] = {}
        for value, entry in entries.items():
            for word in words[step].accepted(value):
                if seen.setdefault(word.casefold(), value) != value:
                    raise entry.error("'{word}' stands for two values. Give each its own word.", word=word)
    return words


def _spellings(node: Node) -> dict[str, tuple[str, ...]]:
    by_language = node.fields() if isinstance(node.value, dict) else {ENGLISH: node}
    spellings = {lang: tuple([each.text() for each in words.items()]) for lang, words in by_language.items()}
    if (
        not spellings
        or not spellings.keys() <= set(LANGUAGES)
        or not all(each and all(each) for each in spellings.values())
    ):
        raise node.error("give the word in each language, as in 'up: {en: [rises, grows], ar: يرتفع}'.")
    return spellings
