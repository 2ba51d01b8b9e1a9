"""The templates that each section of a blueprint may use."""

from collections.abc import Sequence
from pathlib import Path

from quizgen.app.banks import open_bank
from quizgen.bank.bank import Bank
from quizgen.bank.template import Template
from quizgen.bank.units import Course
from quizgen.exams.set.blueprint import Blueprint
from quizgen.exams.set.outline import Outline


def bank_of(blueprint: Blueprint) -> Bank:
    with blueprint.origin.blaming(("banks",)):
        return open_bank([Path(folder) for folder in blueprint.banks])


def template_pools(blueprint: Blueprint, bank: Bank) -> tuple[list[list[Template]], Course]:
    """For each section, the templates of its topics and units, and those it names. Also the course to keep to."""
    pools = [_pool(blueprint, bank, index) for index in range(len(blueprint.sections))]
    # Naming a network lets in every template that asks about one.
    return pools, Course() if blueprint.network else bank.course


def _pool(blueprint: Blueprint, bank: Bank, index: int) -> list[Template]:
    section, blaming = blueprint.sections[index], blueprint.origin.blaming
    with blaming(("section", index, "templates")):
        bank.select(templates=section.templates)
    with blaming(("section", index, "units")):
        bank.unit_names(section.units)
    with blaming(("section", index, "topics")):
        pool = bank.select(section.topics, section.templates, section.units)
    with blaming(("section", index, "network")):
        return _about(pool, network_of(blueprint, index))


def network_of(blueprint: Blueprint, index: int) -> str:
    return blueprint.sections[index].network or blueprint.network


def excluded(blueprint: Blueprint, bank: Bank, index: int) -> set[str]:
    """The ids of the templates that a section must not use."""
    with blueprint.origin.blaming(("exclude",)):
        everywhere = {template_named(bank, name).id for name in blueprint.exclude}
    with blueprint.origin.blaming(("section", index, "exclude")):
        return everywhere | {template_named(bank, name).id for name in blueprint.sections[index].exclude}


def template_named(bank: Bank, name: str) -> Template:
    (template,) = bank.select(templates=[name])
    return template


def templates_of(outline: Outline, bank: Bank) -> list[Template]:
    """The template of each slot, with the slot's network."""
    sources = dict.fromkeys((slot.template, slot.network) for slot in outline.slots)
    templates = {(name, network): on_network(template_named(bank, name), network) for name, network in sources}
    return [templates[slot.template, slot.network] for slot in outline.slots]


def on_network(template: Template, network: str) -> Template:
    (about,) = _about([template], network)
    return about


def _about(templates: Sequence[Template], network: str) -> list[Template]:
    if not network:
        return list(templates)
    from quizgen.app.networks import about_network

    return about_network(templates, network)
