"""The names and feedback of mistakes, declared once in `mistakes/<id>.md`."""

from collections.abc import Mapping
from pathlib import Path

from quizgen.bank.registry import registry
from quizgen.bank.source import Passage, TemplateError, read_text, split_sections
from quizgen.bank.wording import Translations
from quizgen.model.question import Mistake


def name_from_id(identifier: str) -> str:
    return identifier.replace("-", " ").replace("_", " ").capitalize()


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
