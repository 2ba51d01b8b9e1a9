"""The names and feedback of mistakes, declared once in `mistakes/<id>.md`."""

from collections.abc import Mapping
from pathlib import Path

from quizgen.bank.registry import registry
from quizgen.bank.sections import split_sections
from quizgen.bank.source import Passage, TemplateError, read_text
from quizgen.bank.wording import Translations
from quizgen.model.content import Block, Span, Spans, running_spans, value_span
from quizgen.model.phrases import Phrase
from quizgen.model.question import Mistake
from quizgen.model.values import Value


def name_from_id(identifier: str) -> str:
    return identifier.replace("-", " ").replace("_", " ").capitalize()


def name_from_answer(mistake: str, answer: Value | None, unit: str, lang: str) -> Spans:
    """The name of a mistake that has no file: the answer that it gives, or its id if the answer would say nothing."""
    if answer is None or isinstance(answer, bool):
        return (Span(name_from_id(mistake)),)
    return Phrase("Answered “{answer}”").spans(lang, answer=value_span(answer, unit))


def name_from_option(option: Block, lang: str) -> Spans:
    """The name of the mistake of choosing a checklist's wrong option."""
    return Phrase("Chose “{option}”").spans(lang, option=running_spans(option))


class MistakeLibrary:
    """The mistake files of a bank, each read when it is first needed."""

    def __init__(self, paths: Mapping[str, Path], root: Path | None = None) -> None:
        """`root` is the bank's folder. The subjects' files describe the mistakes that `paths` does not."""
        self.paths, self.root = {**registry().mistake_files, **paths}, root
        self._loaded: dict[tuple[str, str], Mistake] = {}

    def sections(self, mistake: str) -> dict[str, Translations]:
        path = self.paths[mistake]
        sections = split_sections(Passage(path, 1, read_text(path)), ("Name", "Feedback"))
        if sorted(section.kind for section in sections) != ["Feedback", "Name"]:
            raise TemplateError(path, 1, "a mistake has one '# Name' and one '# Feedback' section.")
        return {section.kind: Translations(section.passages, root=self.root) for section in sections}

    def find(self, mistake: str, lang: str) -> Mistake | None:
        found = self._loaded.get((mistake, lang))
        if found is None and mistake in self.paths:
            sections = self.sections(mistake)
            found = Mistake(mistake, sections["Name"].line(lang), sections["Feedback"].render(lang, {}))
            self._loaded[mistake, lang] = found
        return found
