"""Previewing, checking and balancing a bank, or one file of it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from operator import call
from pathlib import Path

from quizgen.app.banks import Selection, locate, open_bank
from quizgen.app.parallel import parallel_map
from quizgen.app.saving import write_whole
from quizgen.bank.bank import SUFFIXES, stem
from quizgen.bank.mistakes import MistakeLibrary
from quizgen.bank.recipes import encode_recipes, is_unedited_balance
from quizgen.bank.source import BUILT_IN, TemplateError, require_inside
from quizgen.bank.template import Template
from quizgen.bank.units import Course
from quizgen.model.errors import UserError
from quizgen.model.languages import ENGLISH
from quizgen.model.phrases import worded
from quizgen.model.question import Question
from quizgen.model.seeds import random_seed
from quizgen.questions.audit import Audit, audit_template, draw_question
from quizgen.questions.balancing import fit_recipes

_EDITORS_SUFFIXES = (".txt", ".rtf", ".markdown", ".yaml", ".yml")
_PREVIEWS_OF_ONE = 3
_SHORT_SEEDS = 100_000


def _open_file(path: Path) -> Template:
    """One template alone. Its bank is its folder, or the folder above if that has a folder of mistakes."""
    if not path.name.lower().endswith(SUFFIXES):
        raise UserError(
            "A template's name ends in .md. Rename {path}, or convert it with 'quizgen bank import'.", path=path
        )
    folder = path.parent.resolve()
    root = next((each for each in (folder, folder.parent) if (each / "mistakes").is_dir()), folder)
    require_inside(path, root)
    named = (mistake for suffix in reversed(SUFFIXES) for mistake in root.glob(f"mistakes/*{suffix}"))
    own = [mistake for mistake in named if mistake.resolve().is_relative_to(root)]
    described = {stem(mistake): mistake for mistake in (*BUILT_IN.glob("mistakes/*.md"), *own)}
    return Template(path, folder.name, MistakeLibrary(described, root))


def _open(selection: Selection, faults: list[TemplateError] | None = None) -> tuple[list[Template], set[str], Course]:
    """The chosen templates, the skills that may be prerequisites, and the course. A bank may be a single file."""
    paths = [locate(path) for path in selection.banks or ()]
    paths = [saved if not path.exists() and (saved := Path(f"{path}.txt")).is_file() else path for path in paths]
    for path in paths:
        if not path.exists():
            raise UserError(
                "There is no file or folder '{path}'. Check the name, or start with 'quizgen bank new'.", path=path
            )
    folders = [path for path in paths if not path.is_file()]
    chosen: list[Template] = []
    skills: set[str] = set()
    course = Course()
    if folders or not paths:
        bank = open_bank(folders, faults)
        chosen = bank.select(selection.topics, selection.templates, selection.units)
        skills, course = {each.skill for each in bank.templates}, bank.course
    for path in filter(Path.is_file, paths):
        try:
            chosen.append(_open_file(path))
            skills.update(chosen[-1].prerequisites)
        except TemplateError as fault:
            if faults is None:
                raise
            faults.append(fault)
    return chosen, skills, course


def preview_questions(selection: Selection, count: int | None, seed: int | None, lang: str) -> Iterator[Question]:
    """Each template is drawn with `seed`, `seed + 1` and so on, which are the seeds that a check reports."""
    templates = _open(selection)[0]
    first = random_seed() % _SHORT_SEEDS if seed is None else seed
    for template in templates:
        draws = count or (_PREVIEWS_OF_ONE if len(templates) == 1 and template.names and template.varies else 1)
        for own_seed in range(first, first + draws):
            yield draw_question(template, own_seed, lang)


def check_bank(
    selection: Selection, draws: int, seed: int, lang: str | None = None, message_lang: str = ENGLISH
) -> list[Audit]:
    """Audits each template in `lang`, or else in every language that it has. Findings are worded in `message_lang`."""
    faults: list[TemplateError] = []
    numbers = range(len(_open(selection, faults)[0]))
    unreadable = [Audit(stem(fault.path), errors=[worded(fault, message_lang)]) for fault in faults]
    settings = (selection, draws, seed, lang, message_lang)
    with parallel_map(call, numbers, _auditor, settings, per_worker=4, batch=1) as audits:
        return [*unreadable, *audits, *_misnamed(selection, message_lang)]


def _auditor(settings: tuple[Selection, int, int, str | None, str]) -> Callable[[int], Audit]:
    """In a worker, a function that audits the template at a place in the selection."""
    selection, draws, seed, lang, message_lang = settings
    chosen, skills, course = _open(selection, [])

    def audit(number: int) -> Audit:
        template = chosen[number]
        found = audit_template(template, skills, draws, seed, lang, message_lang)
        if template.id in course.unplaced:
            warning = template.fields["id"].error("'{id}' is in no unit. Add it to one in units.yaml.", id=template.id)
            found.warnings.append(worded(warning, message_lang))
        return found

    return audit


def _misnamed(selection: Selection, message_lang: str) -> Iterator[Audit]:
    """Templates that an editor saved under its own suffix, and that the bank therefore lacks."""
    for folder in selection.banks or ():
        for path in sorted(folder.rglob("*")):
            misnamed = path.suffix.lower() in _EDITORS_SUFFIXES and not path.name.lower().endswith(SUFFIXES)
            if misnamed and path.is_file() and not path.is_symlink():
                with suppress(OSError), path.open("rb") as file:
                    if re.search(rb"(?im)^id *:", file.read(2000)):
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
    for template in _open(selection)[0]:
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
