"""What can be wrong with a lesson."""

from collections.abc import Iterator
from contextlib import suppress

from quizgen.app.authoring.sources import Sources
from quizgen.bank.lesson_file import LessonFile
from quizgen.bank.source import TemplateError
from quizgen.model.errors import UserError, suggestion
from quizgen.model.languages import LANGUAGES
from quizgen.model.phrases import worded
from quizgen.questions.audit import Audit
from quizgen.render.terminal import height_of

PAGE_WIDTH, PAGE_HEIGHT = 80, 19
"""A terminal of 24 lines needs five for a page's heading and its prompt."""


def audit_lesson(file: LessonFile, sources: Sources, lang: str | None, message_lang: str) -> Audit:
    """Checks it in `lang`, or else in every language that it or a template of its skill has."""
    audit = Audit(file.skill, "lesson")
    try:
        for warning in _warnings(file, sources, lang):
            audit.warnings.append(worded(warning, message_lang))
    except UserError as error:
        audit.errors.append(worded(error, message_lang))
    return audit


def _warnings(file: LessonFile, sources: Sources, only: str | None) -> Iterator[TemplateError]:
    if file.skill not in sources.skills:
        advice = suggestion(file.skill, sources.skills)
        yield file.skill_node.error("no template has the skill '{skill}'. {advice}", skill=file.skill, advice=advice)
    wanted = {only} if only else {*file.languages, *_languages_asked_in(file.skill, sources)}
    for lang in filter(wanted.__contains__, LANGUAGES):
        pages = file.lesson(lang).pages
        if lang not in file.languages:
            yield file.skill_node.error(
                "there is no '{lang}' wording. Add it to each section, under '## {lang}'.", lang=lang
            )
            continue
        for section in file.sections:
            if lang not in section.passages:
                yield section.error("this section has no '{lang}' wording.", lang=lang)
        for section, page in zip(file.page_sections, pages, strict=True):
            if (lines := height_of(page.blocks, lang, PAGE_WIDTH)) > PAGE_HEIGHT:
                yield section.error(
                    "in '{lang}', this page has a height of {lines}, and a terminal has room for {most} lines. "
                    "Shorten it, or split it under a second '# {kind}'.",
                    lang=lang,
                    lines=lines,
                    most=PAGE_HEIGHT,
                    kind=section.kind,
                )


def _languages_asked_in(skill: str, sources: Sources) -> Iterator[str]:
    for template in sources.templates:
        # A template's own faults are reported under its name.
        with suppress(TemplateError):
            yield from template.languages if template.skill == skill else ()
