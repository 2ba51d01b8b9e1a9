"""Starting points for an author: a new template or lesson, or a copy of a bank that comes with quizgen."""

import re
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from quizgen.app.banks import SHIPPED, open_bank
from quizgen.app.saving import write_errors
from quizgen.bank.recipes import copy_of_balance
from quizgen.model.errors import UserError, suggestion

_SCAFFOLDS = Path(__file__).with_name("scaffolds")
_PLACEHOLDER = "new-question"
_DOCUMENT_SUFFIXES = (".txt", ".yaml", ".yml", ".markdown", ".doc", ".docx")


def write_template(target: Path, kind: str) -> Path:
    """Writes a starting template or lesson to `target`: a .md file, or a folder in which a free name is found."""
    if target.suffix.lower() in _DOCUMENT_SUFFIXES and not target.is_dir():
        raise UserError("A template's name ends in .md. Try: quizgen bank new {path}", path=target.with_suffix(".md"))
    named = target.suffix.lower() == ".md"
    folder = target.parent if named else target
    if folder.name == "mistakes" or (named and target.stem.lower() in ("readme", "license", "changelog")):
        raise UserError("A bank does not read {target} as a template. Choose another name.", target=target)
    stem = _as_id(target.stem.lower().removesuffix(".lesson")) if named else ""
    if kind == "lesson" or target.name.lower().endswith(".lesson.md"):
        kind, suffix, identifier = "lesson", ".lesson.md", _skill_to_teach(stem, folder)
    else:
        suffix, identifier = ".md", _free_id(stem or _PLACEHOLDER, folder)
    path = target if named else folder / f"{identifier}{suffix}"
    text = (_SCAFFOLDS / f"{kind}.md").read_text(encoding="utf-8").replace(_PLACEHOLDER, identifier)
    with write_errors(path):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError as error:
            raise UserError(
                "{filename} exists, and is never overwritten. Choose another name.", filename=error.filename
            ) from None
    return path


def _free_id(wanted: str, folder: Path) -> str:
    """An id that the folder does not use. A renamed file keeps its id, so names alone do not tell."""
    taken = {path.stem for path in folder.glob("*.md")}
    with suppress(UserError):
        taken |= {template.id for template in open_bank([folder], []).templates} if taken else set()
    return next(name for name in chain([wanted], (f"{wanted}-{number}" for number in count(2))) if name not in taken)


def _skill_to_teach(named: str, folder: Path) -> str:
    """The skill that a file's name stands for, or else the first in the folder that has no lesson."""
    with suppress(UserError):
        bank = open_bank([folder], [])
        skills = [each.skill for each in bank.templates]
        if named:
            # A name loses its capitals and dots, which a skill may have.
            return next((skill for skill in skills if _as_id(skill) == named), named)
        return next((skill for skill in skills if skill not in bank.lesson_files), _PLACEHOLDER)
    return named or _PLACEHOLDER


def _as_id(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))[:90]


def copy_bank(name: str, folder: Path) -> None:
    if name not in SHIPPED:
        raise UserError(
            "No bank called '{name}' comes with quizgen. {advice}", name=name, advice=suggestion(name, SHIPPED)
        )
    with write_errors(folder):
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise UserError("{folder} exists, and is never overwritten. Name a new folder.", folder=folder)
        # Not `copytree`, which would keep the permissions of a read-only installation.
        for source in SHIPPED[name].rglob("*.*"):
            copy = folder / source.relative_to(SHIPPED[name])
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(copy_of_balance(source) if source.name.endswith(".balance.json") else source.read_bytes())
