"""Checking and balancing a bank, or one file of it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from operator import call
from pathlib import Path

from quizgen.app.authoring.lesson_checks import audit_lesson
from quizgen.app.authoring.sources import open_sources
from quizgen.app.banks import Selection, locate
from quizgen.app.parallel import parallel_map
from quizgen.app.saving import write_whole
from quizgen.bank.bank import SUFFIXES, stem
from quizgen.bank.recipes import encode_recipes, is_unedited_balance
from quizgen.bank.source import TemplateError
from quizgen.bank.template import Template
from quizgen.model.errors import UserError
from quizgen.model.languages import ENGLISH
from quizgen.model.phrases import worded
from quizgen.questions.audit import Audit, audit_template
from quizgen.questions.balancing import fit_recipes

_EDITORS_SUFFIXES = (".txt", ".rtf", ".markdown", ".yaml", ".yml")

PaperCheck = Callable[[Template], None]
"""Raises for a template that cannot be printed. It comes from `exams`, which this package may not import."""


def check_bank(
    selection: Selection,
    draws: int,
    seed: int,
    lang: str | None = None,
    message_lang: str = ENGLISH,
    on_paper: PaperCheck | None = None,
) -> list[Audit]:
    """Audits each template and lesson in `lang`, or else in every language. Findings are worded in `message_lang`.

    `on_paper` is tried on each template that has no other error.
    """
    faults: list[TemplateError] = []
    sources = open_sources(selection, faults)
    numbers = range(len(sources.templates))
    unreadable = [Audit(stem(fault.path), errors=[worded(fault, message_lang)]) for fault in faults]
    settings = (selection, draws, seed, lang, message_lang, on_paper)
    with parallel_map(call, numbers, _auditor, settings, per_worker=4, batch=1) as audits:
        lessons = [audit_lesson(file, sources, lang, message_lang) for file in sources.lessons]
        return [*unreadable, *audits, *lessons, *_misnamed(selection, message_lang)]


def _auditor(settings: tuple[Selection, int, int, str | None, str, PaperCheck | None]) -> Callable[[int], Audit]:
    """In a worker, a function that audits the template at a place in the selection."""
    selection, draws, seed, lang, message_lang, on_paper = settings
    sources = open_sources(selection, [])

    def audit(number: int) -> Audit:
        template = sources.templates[number]
        found = audit_template(template, sources.skills, draws, seed, lang, message_lang)
        if on_paper and not found.errors:
            try:
                on_paper(template)
            except UserError as error:
                found.errors.append(worded(error, message_lang))
        if template.id in sources.course.unplaced:
            warning = template.fields["id"].error("'{id}' is in no unit. Add it to one in units.yaml.", id=template.id)
            found.warnings.append(worded(warning, message_lang))
        return found

    return audit


def _misnamed(selection: Selection, message_lang: str) -> Iterator[Audit]:
    """Files that an editor saved under its own suffix, and that the bank therefore lacks."""
    for folder in selection.banks or ():
        for path in sorted(folder.rglob("*")):
            misnamed = path.suffix.lower() in _EDITORS_SUFFIXES and not path.name.lower().endswith(SUFFIXES)
            if misnamed and path.is_file() and not path.is_symlink():
                with suppress(OSError), path.open("rb") as file:
                    if re.search(rb"(?im)^(id|lesson) *:", file.read(2000)):
                        warning = TemplateError(
                            path, 1, "this is left out. Save it as plain text, with a name that ends in .md."
                        )
                        yield Audit(path.stem, warnings=[worded(warning, message_lang)])


def balance_bank(selection: Selection) -> Iterator[Path]:
    """Writes the balance file of each template that needs one, and yields its path."""
    if not selection.banks:
        raise UserError("Name the bank to balance, as in: quizgen bank balance my-bank")
    for path in selection.banks:
        if locate(path) != path:
            raise UserError(
                "'{path}' comes with quizgen, balanced. To change it, run: quizgen bank copy {path} my-bank", path=path
            )
    for template in open_sources(selection).templates:
        if weights := fit_recipes(template):
            path = template.recipes_path
            if path.is_symlink():
                raise UserError(
                    "{path} is a link, which is never written through. Delete it, and run this again.", path=path
                )
            if path.exists() and not is_unedited_balance(path):
                raise UserError(
                    "{path} is not an unedited balance file. Move or delete it, and run this again.", path=path
                )
            write_whole(path, encode_recipes(weights))
            yield path
