"""Previewing, checking and balancing a bank, or one file of it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from quizgen.app.catalog import Selection, locate, open_bank
from quizgen.bank.mistakes import MistakeLibrary
from quizgen.bank.recipes import write_recipes
from quizgen.bank.source import BUILT_IN, TemplateError
from quizgen.bank.template import Template
from quizgen.model.errors import UserError
from quizgen.model.question import Question
from quizgen.model.seeds import random_seed
from quizgen.questions.audit import Audit, audit_template, draw_question
from quizgen.questions.balancing import fit_recipes

_PREVIEWS_OF_ONE = 3
_SHORT_SEEDS = 100_000


def _open_file(path: Path) -> Template:
    """Without its neighbours, which may be many. Its bank is its folder, or one up if that has mistakes."""
    if path.suffix.lower() != ".md":
        raise UserError(f"A template's name ends in .md. Rename {path}, or convert it with 'quizgen bank import'.")
    folder = path.resolve().parent
    root = next((each for each in (folder, folder.parent) if (each / "mistakes").is_dir()), folder)
    own = [mistake for mistake in root.glob("mistakes/*.md") if mistake.resolve().is_relative_to(root)]
    described = {mistake.stem: mistake for mistake in (*BUILT_IN.glob("mistakes/*.md"), *own)}
    return Template(path, folder.name, MistakeLibrary(described, root))


def _open(selection: Selection, faults: list[TemplateError] | None = None) -> tuple[list[Template], set[str]]:
    """The chosen templates, and the skills that may be prerequisites. Any of the `banks` may be a single file."""
    paths = [locate(path) for path in selection.banks or ()]
    for path in paths:
        if not path.exists():
            raise UserError(f"There is no file or folder '{path}'. Check the name, or start with 'quizgen bank new'.")
    folders = [path for path in paths if not path.is_file()]
    chosen: list[Template] = []
    skills: set[str] = set()
    if folders or not paths:
        bank = open_bank(folders, faults)
        chosen, skills = bank.select(selection.topics, selection.templates), {each.skill for each in bank.templates}
    for path in filter(Path.is_file, paths):
        try:
            chosen.append(_open_file(path))
            skills.update(chosen[-1].prerequisites)
        except TemplateError as fault:
            if faults is None:
                raise
            faults.append(fault)
    return chosen, skills


def preview_questions(selection: Selection, count: int | None, seed: int | None, lang: str) -> Iterator[Question]:
    """Each template is drawn with `seed`, `seed + 1` and so on, which are the seeds that a check reports."""
    templates, _ = _open(selection)
    first = random_seed() % _SHORT_SEEDS if seed is None else seed
    for template in templates:
        draws = count or (_PREVIEWS_OF_ONE if len(templates) == 1 and template.names and template.varies else 1)
        for own_seed in range(first, first + draws):
            yield draw_question(template, own_seed, lang)


def check_bank(
    paths: Sequence[Path], topics: Sequence[str] | None, templates: Sequence[str] | None, draws: int, seed: int
) -> list[Audit]:
    faults: list[TemplateError] = []
    chosen, skills = _open(Selection(paths, topics, templates), faults)
    audits = [audit_template(template, skills, draws, seed) for template in chosen]
    return [Audit(fault.path.stem, errors=[str(fault)]) for fault in faults] + audits


def balance_bank(path: Path, topics: Sequence[str] | None, templates: Sequence[str] | None) -> Iterator[Path]:
    """Yields each file once it is written."""
    if locate(path) != path:
        raise UserError(f"'{path}' comes with quizgen, balanced. To change it, run: quizgen bank copy {path} my-bank")
    for template in _open(Selection([path], topics, templates))[0]:
        if weights := fit_recipes(template):
            try:
                write_recipes(template.recipes_path, weights)
            except OSError as error:
                raise UserError(f"Cannot write {template.recipes_path}: {error.strerror}.") from None
            yield template.recipes_path
