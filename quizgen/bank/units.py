"""The units of a bank's course, from the optional `units.yaml` in its folder."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.bank.front_matter import parse_fields
from quizgen.bank.source import Node, read_text, require_inside
from quizgen.bank.template import Template
from quizgen.bank.topics import read_titles
from quizgen.model.errors import suggestion
from quizgen.model.languages import ENGLISH


class Unit(Struct, frozen=True, eq=False):
    """A part of a course, such as a lecture."""

    name: str
    titles: Mapping[str, str]
    templates: frozenset[str]
    """Their ids."""

    def title(self, lang: str) -> str:
        return self.titles.get(lang) or self.titles.get(ENGLISH) or self.name


class Course(Struct, frozen=True):
    """A bank's units, and what its exams hold when no topic or template is named. Templates are given by id."""

    units: Mapping[str, Unit] = {}
    """By name, in the course's order."""
    beyond: frozenset[str] = frozenset()
    """The templates that are only in units that are not taught."""
    unplaced: frozenset[str] = frozenset()
    """The templates that their own bank's units leave out."""
    essentials: tuple[frozenset[str], ...] = ()
    """An exam has a template from each of these."""
    computed_percent: int = 0
    """The least share of an exam's questions that are computed."""

    def units_of(self, template: Template) -> tuple[str, ...]:
        return tuple(name for name, unit in self.units.items() if template.id in unit.templates)

    def joined(self, other: "Course") -> "Course":
        """The course of two banks together, in which units of one name are one unit."""
        units = dict(self.units)
        for name, unit in other.units.items():
            first = units.get(name, unit)
            units[name] = replace(first, templates=first.templates | unit.templates)
        return Course(
            units,
            self.beyond | other.beyond,
            self.unplaced | other.unplaced,
            self.essentials + other.essentials,
            max(self.computed_percent, other.computed_percent),
        )


def read_course(folder: Path, templates: Sequence[Template], complete: bool) -> Course:
    """`templates` are the folder's. Unless they are `complete`, an unknown name may be that of an unreadable one."""
    path = folder / "units.yaml"
    if not path.is_file():
        return Course()
    require_inside(path, folder)
    document = parse_fields(path, 1, read_text(path))
    top = _fields(document, ("units", "exam"))
    if "units" not in top or not top["units"].fields():
        raise document.error("list the units below a line that reads 'units:'.")
    members = _Members(templates, complete)
    units: dict[str, Unit] = {}
    taught: set[str] = set()
    for name, node in top["units"].fields().items():
        if not re.fullmatch(r"\w[\w-]{0,99}", name) or name != name.casefold():
            raise node.error("name a unit with up to 100 small letters, digits and hyphens, as in week-1.")
        fields = _fields(node, ("title", "taught", "topics", "templates"))
        units[name] = Unit(name, _titles(fields.get("title")), members.of(node))
        if "taught" not in fields or _is_true(fields["taught"]):
            taught |= units[name].templates
    placed = frozenset().union(*(unit.templates for unit in units.values()))
    exam = _fields(top["exam"], ("computed", "essentials")) if "exam" in top else {}
    essentials = exam["essentials"].items() if "essentials" in exam else []
    for node in essentials:
        _fields(node, ("topics", "templates"))
    return Course(
        units,
        beyond=placed - taught,
        unplaced=frozenset(template.id for template in templates) - placed,
        essentials=tuple(map(members.of, essentials)),
        computed_percent=_percent(exam["computed"]) if "computed" in exam else 0,
    )


class _Members:
    """Finds the templates that a list of `topics` and a list of `templates` stand for."""

    def __init__(self, templates: Iterable[Template], complete: bool) -> None:
        self._complete = complete
        self._topics: dict[str, list[str]] = {}
        self._ids: dict[str, str] = {}
        for template in templates:
            self._topics.setdefault(template.topic.casefold(), []).append(template.id)
            self._ids |= dict.fromkeys((template.id, *template.formerly), template.id)

    def of(self, node: Node) -> frozenset[str]:
        fields = node.fields()
        topics, templates = (fields[key].items() if key in fields else [] for key in ("topics", "templates"))
        if not topics and not templates:
            raise node.error("this holds nothing. List its 'templates' or its 'topics'.")
        found = []
        for item in topics:
            if (topic := item.text()).casefold() in self._topics:
                found += self._topics[topic.casefold()]
            elif self._complete:
                raise item.error(
                    "there is no topic '{topic}'. {advice}", topic=topic, advice=suggestion(topic, self._topics)
                )
        for item in templates:
            if (name := item.text()) in self._ids:
                found.append(self._ids[name])
            elif self._complete:
                raise item.error(
                    "there is no template '{name}'. {advice}", name=name, advice=suggestion(name, self._ids)
                )
        return frozenset(found)


def _fields(node: Node, keys: Collection[str]) -> dict[str, Node]:
    for key, value in node.fields().items():
        if key not in keys:
            raise value.error("there is no key '{key}' here. {advice}", key=key, advice=suggestion(key, keys))
    return node.fields()


def _titles(node: Node | None) -> dict[str, str]:
    if node is None:
        return {}
    return {ENGLISH: node.text()} if isinstance(node.value, str) else read_titles(node)


def _is_true(node: Node) -> bool:
    if (text := node.text().lower()) not in ("true", "false", "yes", "no"):
        raise node.error("'taught' takes true or false.")
    return text in ("true", "yes")


def _percent(node: Node) -> int:
    if not (found := re.fullmatch(r"(100|\d\d?) ?%", node.text())):
        raise node.error("'computed' takes a whole percentage, such as 70%.")
    return int(found[1])
