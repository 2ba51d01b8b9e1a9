"""The blanks in a template's wording, each of which is a part."""

from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec.structs import replace

from quizgen.bank.islands import Blank
from quizgen.bank.logic import Logic
from quizgen.bank.parts import PartTemplate, part_skills, read_hints, split_hints
from quizgen.bank.rubrics import read_points
from quizgen.bank.sections import FileSection
from quizgen.bank.source import Node
from quizgen.bank.wording import Translations
from quizgen.model.blanks import blanks_in
from quizgen.model.errors import suggestion
from quizgen.model.question import MAX_BLANKS
from quizgen.model.seeds import Dice

_OF_THE_ANSWER = ("unit", "decimals", "tolerance", "accept", "possible")


class Blanks:
    """Where a template's blanks stand. One draw shows that, since every draw must have the same ones."""

    def __init__(
        self,
        sections: Sequence[FileSection],
        logic: Logic,
        stated: Collection[str],
        wording: Callable[..., Translations],
    ) -> None:
        self._sections, self._logic, self._wording = sections, logic, wording
        self.tags: dict[str, Blank] = {}
        self.groups: dict[str, tuple[Translations, list[str]]] = {}
        """The wording and the blanks of each `# Part` that has some, and of the question under ""."""
        self._hints: dict[str, tuple[Translations, ...]] = {}
        values, shown = logic.draw(Dice(0, "blanks")), set()
        for section in sorted(sections, key=lambda each: each.kind != "Question"):
            if section.kind == "Question" or (section.kind == "Part" and section.argument not in stated):
                passages, hints = split_hints(section.passages) if section.argument else (section.passages, [])
                translations = wording(passages, takes_blanks=True)
                compiled = translations.compiled(next(iter(passages)))
                shown |= compiled.shown
                for tag in compiled.blanks.values():
                    self._check_name(tag)
                if compiled.blanks and (names := blanks_in(compiled.render(values))):
                    self.groups[section.argument] = translations, names
                    self._hints[section.argument] = tuple(map(wording, hints))
                    for name in names:
                        self._add(compiled.blanks[name])
        asked = {*self.tags, *(each.argument for each in sections if each.kind == "Part")}
        self.given = frozenset(shown.intersection(logic.names) - asked - set(logic.given))
        """The steps whose values the wording shows. They stand whatever a student wrote above them."""

    def _check_name(self, tag: Blank) -> None:
        logic = self._logic
        if table := logic.table_of(tag.name):
            raise tag.error(
                "'{name}' is a column. Ask for its cells inside '{loop}'.",
                name=tag.name,
                loop=f"{{% for {table.item} in {table.source} %}}",
            )
        steps = logic.names[len(logic.given) : -1]
        if tag.name not in steps:
            advice = suggestion(tag.name, steps)
            raise tag.error("there is no step '{name}' to ask for. {advice}", name=tag.name, advice=advice)

    def _add(self, tag: Blank) -> None:
        if tag.name in self.tags or any(each.argument == tag.name for each in self._sections if each.kind == "Part"):
            raise tag.error("'{name}' is asked for twice. Ask for each step once.", name=tag.name)
        if len(self.tags) >= MAX_BLANKS:
            raise tag.error("a question may have at most {most} blanks.", most=MAX_BLANKS)
        self.tags[tag.name] = tag

    def among_parts(
        self,
        fields: Mapping[str, Node],
        read: Callable[[Sequence[FileSection], Mapping[str, Node]], Sequence[PartTemplate]],
    ) -> tuple[PartTemplate, ...]:
        """The blanks and the other parts, which `read` gives from the remaining sections, in the order asked."""
        if self._logic.table_of(fields["answer"].source()):
            by_step = [key for key in ("tolerance", "accept") if key in fields and isinstance(fields[key].value, dict)]
            for key in [key for key in _OF_THE_ANSWER if key in fields and key not in by_step]:
                raise fields[key].error(
                    "'{key}' cannot apply to a table's cells. "
                    "Round a column with round(x, 2), and name its unit in the header.",
                    key=key,
                )
        known = {*self.tags, *map(self._column, self.tags)}
        hints = {each.argument: each for each in self._sections if each.kind == "Hints"}
        for name, section in hints.items():
            if name not in known:
                raise section.error("there is no blank '{name}'. {advice}", name=name, advice=suggestion(name, known))
        ladders = {
            name: tuple([self._wording(hint, table=self._logic.table_of(name)) for hint in read_hints(section)])
            for name, section in hints.items()
        }
        by_name = {key: node for key, node in fields.items() if key in ("points", "skills")}
        points, skills = (by_name[key].fields() if key in by_name else {} for key in ("points", "skills"))
        blanks = {
            group: [
                PartTemplate(
                    name=name,
                    is_step=False,
                    prompt=wording,
                    hints=ladders.get(name) or ladders.get(self._column(name)) or self._hints[group],
                    points=read_points(node) if (node := points.get(name) or points.get(self._column(name))) else 1,
                    skills=part_skills(skills.get(name) or skills.get(self._column(name))),
                    blank=self.tags[name],
                    group=group,
                )
                for name in names
            ]
            for group, (wording, names) in self.groups.items()
        }
        others = {
            key: replace(node, value={name: each for name, each in node.fields().items() if name not in known})
            for key, node in by_name.items()
        }
        rest = [each for each in self._sections if each.kind != "Part" or each.argument not in blanks]
        by_section = {part.name: [part] for part in read(rest, {**fields, **others})} | blanks
        order = ["", *(each.argument for each in self._sections if each.kind in ("Part", "Step"))]
        return tuple([part for name in order for part in by_section.get(name, [])])

    def _column(self, name: str) -> str:
        return self._logic.cells[name][1] if name in self._logic.cells else name
