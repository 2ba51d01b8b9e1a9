"""A lesson as it is written: a skill, fixed values, and a section for each page."""

import re
from functools import cached_property
from pathlib import Path

from quizgen.bank.front_matter import TITLE_ADVICE, identifier, parse_fields, split_front_matter
from quizgen.bank.logic import Logic, Values
from quizgen.bank.sections import FileSection, split_sections
from quizgen.bank.source import Node, Passage, TemplateError, read_text
from quizgen.bank.title import Title
from quizgen.bank.wording import Translations
from quizgen.model.errors import suggestion
from quizgen.model.languages import LANGUAGES
from quizgen.model.lesson import Lesson, LessonPage
from quizgen.model.phrases import Phrase
from quizgen.model.seeds import Dice

_KEYS = ("lesson", "given", "steps")
_HEADINGS = {
    "Idea": Phrase("The idea"),
    "Picture": Phrase("In a picture"),
    "Formula": Phrase("The formula"),
    "Example": Phrase("An example"),
}
_NAMING_KEY = re.compile(r"""(?im)(?:^|[{,])[ \t]*["']?(id|lesson)["']?[ \t\xa0]*:""")


class NotATemplate(TemplateError):
    """A lesson was opened as a template."""


def is_lesson(front: Passage) -> bool:
    """Whether front matter has `lesson` and no `id`. It reads no YAML, since every command opens every file."""
    return "lesson" in front.text.lower() and {key.lower() for key in _NAMING_KEY.findall(front.text)} == {"lesson"}


class LessonFile:
    """One lesson's file. Opening it reads which skill it teaches, and no more."""

    def __init__(self, path: Path, root: Path) -> None:
        """Its images lie within `root`, the bank's folder."""
        self.path, self._root = path, root
        self._front, self._body = split_front_matter(path, read_text(path))
        listing = parse_fields(path, self._front.line, self._front.text, only=("lesson",)).fields()
        if "lesson" not in listing:
            raise TemplateError(path, 1, "start a line of the front matter with 'lesson: SKILL'.")
        self.skill_node = listing["lesson"]
        self.skill = identifier(self.skill_node)
        self._lessons: dict[str, Lesson] = {}

    @cached_property
    def fields(self) -> dict[str, Node]:
        fields = parse_fields(self.path, self._front.line, self._front.text).fields()
        for key, node in fields.items():
            if key not in _KEYS:
                advice = TITLE_ADVICE if key in ("title", "name") else suggestion(key, _KEYS)
                raise node.error("unknown key '{key}'. {advice}", key=key, advice=advice)
        return fields

    @cached_property
    def values(self) -> Values:
        """Its givens and steps. Any that are drawn come out the same each time."""
        values = Logic(self.fields | {"id": self.skill_node}, {}).draw(Dice(0, self.skill))
        del values["answer"]
        return values

    @cached_property
    def sections(self) -> list[FileSection]:
        sections = split_sections(self._body, (*_HEADINGS, "Title"))
        for section in sections:
            if section.argument:
                raise section.error("write only '# {kind}' on this line, and the wording below it.", kind=section.kind)
        if not any(section.kind == "Idea" for section in sections):
            raise self._body.error("the '# Idea' section is missing. Add it below the ---.")
        return sections

    @property
    def page_sections(self) -> list[FileSection]:
        return [section for section in self.sections if section.kind != "Title"]

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(lang for lang in LANGUAGES if any(lang in section.passages for section in self.sections))

    def title(self, lang: str) -> str:
        return self._title.text(lang)

    @cached_property
    def _title(self) -> Title:
        return Title(self.sections, self.skill)

    def lesson(self, lang: str) -> Lesson:
        if lang not in self._lessons:
            pages = tuple([self._page(section, lang) for section in self.page_sections])
            self._lessons[lang] = Lesson(self.skill, lang, self.title(lang), pages)
        return self._lessons[lang]

    def _page(self, section: FileSection, lang: str) -> LessonPage:
        wording = Translations(section.passages, tuple(self.values), self._root)
        return LessonPage(_HEADINGS[section.kind].spans(lang), wording.render(lang, self.values))
