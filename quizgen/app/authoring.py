"""Checking and balancing a bank."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from quizgen.app.catalog import open_bank
from quizgen.bank.recipes import write_recipes
from quizgen.bank.source import TemplateError
from quizgen.model.errors import UserError
from quizgen.questions.audit import Audit, audit_template
from quizgen.questions.balancing import fit_recipes


def check_bank(
    folders: Sequence[Path], topics: Sequence[str] | None, templates: Sequence[str] | None, draws: int, seed: int
) -> list[Audit]:
    faults: list[TemplateError] = []
    bank = open_bank(folders, faults)
    skills = {template.skill for template in bank.templates}
    audits = [audit_template(template, skills, draws, seed) for template in bank.select(topics, templates)]
    return [Audit(fault.path.stem, errors=[str(fault)]) for fault in faults] + audits


def balance_bank(folder: Path, topics: Sequence[str] | None, templates: Sequence[str] | None) -> Iterator[Path]:
    """Yields each file once it is written."""
    for template in open_bank([folder]).select(topics, templates):
        if weights := fit_recipes(template):
            try:
                write_recipes(template.recipes_path, weights)
            except OSError as error:
                raise UserError(f"Cannot write {template.recipes_path}: {error.strerror}.") from None
            yield template.recipes_path
