"""Finding the bank that a command should use."""

from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import Struct

from quizgen.bank.bank import Bank
from quizgen.bank.source import BUILT_IN, TemplateError
from quizgen.bank.template import Template

SHIPPED = {name: BUILT_IN.with_name(name) for name in ("cnn", "statistics")}


def locate(folder: Path) -> Path:
    """The name of a bank that comes with quizgen stands for it, unless the user has a folder of that name."""
    return folder if folder.is_dir() else SHIPPED.get(str(folder), folder)


def open_bank(folders: Sequence[Path] | None = None, faults: list[TemplateError] | None = None) -> Bank:
    return Bank([locate(folder) for folder in folders or [BUILT_IN]], faults)


def choosable(templates: Sequence[Template], named: Collection[Template]) -> Sequence[Template]:
    """Those that can be asked with one right option, and those that were named. All, if that would leave none."""
    others = {each for each in templates if each.in_parts or not (each.has_answer or _is_one_choice(each))}
    return [each for each in templates if each in named or each not in others] or templates


def _is_one_choice(template: Template) -> bool:
    return template.has_statements and not template.any_number_right


class Selection(Struct, frozen=True):
    """Which questions a command is about."""

    banks: Sequence[Path] | None = None
    topics: Sequence[str] | None = None
    templates: Sequence[str] | None = None
    units: Sequence[str] | None = None
    network: str | None = None

    def open(self) -> tuple[Bank, list[Template]]:
        bank = open_bank(self.banks)
        chosen = bank.select(self.topics, self.templates, self.units)
        if self.network is not None:
            from quizgen.app.networks import about_network

            chosen = about_network(chosen, self.network)
        return bank, chosen


class Entry(Struct, frozen=True):
    """One template, as `bank list` shows it."""

    id: str
    topic: str
    skill: str
    kind: str
    languages: tuple[str, ...]
    title: str
    difficulty: int
    prerequisites: tuple[str, ...]
    calculator: bool
    units: tuple[str, ...]


def list_bank(bank: Bank, chosen: Sequence[Template], lang: str) -> list[Entry]:
    return [
        Entry(
            id=template.id,
            topic=template.topic,
            skill=template.skill,
            kind=template.kind,
            languages=template.languages,
            title=template.title(lang),
            difficulty=template.difficulty,
            prerequisites=template.prerequisites,
            calculator=template.calculator,
            units=bank.course.units_of(template),
        )
        for template in sorted(chosen, key=lambda template: template.topic)
    ]
