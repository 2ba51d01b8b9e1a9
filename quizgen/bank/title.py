"""The title of a template or lesson."""

from collections.abc import Iterable

from quizgen.bank.mistakes import name_from_id
from quizgen.bank.sections import FileSection
from quizgen.bank.wording import Translations
from quizgen.model.content import plain_spans


class Title:
    """A file's '# Title' section, compiled once, or else a name made from its id."""

    def __init__(self, sections: Iterable[FileSection], id: str) -> None:
        self._wording = next((Translations(each.passages) for each in sections if each.kind == "Title"), None)
        self._id = id

    def text(self, lang: str) -> str:
        return plain_spans(self._wording.line(lang), lang) if self._wording else name_from_id(self._id)
