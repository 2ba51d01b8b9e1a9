"""Folders of templates and lessons, read as one bank."""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, reduce
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from quizgen.bank.lesson_file import LessonFile, NotATemplate
from quizgen.bank.mistakes import MistakeLibrary, name_from_id
from quizgen.bank.source import TemplateError, require_inside
from quizgen.bank.template import Template
from quizgen.bank.topics import read_topic_titles
from quizgen.bank.units import Course, read_course
from quizgen.model.content import Span
from quizgen.model.errors import UserError, suggestion
from quizgen.model.lesson import Lesson
from quizgen.model.question import Mistake

MAX_FILES = 20_000
SUFFIXES = (".md", ".md.txt")
"""Notepad and TextEdit add .txt to the name that was typed, and then hide it."""
_NOT_TEMPLATES = {name + suffix for name in ("readme", "license", "changelog") for suffix in SUFFIXES}


def stem(path: Path) -> str:
    """The file's name without `.md` or `.md.txt`."""
    return Path(path.stem).stem if path.suffix.lower() == ".txt" else path.stem


def _markdown_files(folder: Path) -> Iterator[tuple[str, Path]]:
    """The Markdown files in and below a folder, each with its topic, in the same order on every system."""
    if not folder.is_dir():
        raise UserError(
            "The bank '{folder}' is not a folder. Give the folder that holds the .md templates.", folder=folder
        )
    root, waiting, seen = folder.resolve(), [folder], 0
    while waiting:
        parent = waiting.pop()
        try:
            entries = sorted(os.scandir(parent), key=lambda entry: entry.name)
        except OSError as error:
            raise UserError(
                "Cannot read the folder {parent}: {reason}.", parent=parent, reason=error.strerror
            ) from None
        if (seen := seen + len(entries)) > MAX_FILES:
            raise UserError(
                "'{folder}' holds more than {max_files:,} files. Give the bank's own folder.",
                folder=folder,
                max_files=MAX_FILES,
            )
        topic = root.name if parent is folder else parent.name
        for entry in entries:
            name = entry.name.lower()
            if name.startswith(".") or name in _NOT_TEMPLATES:
                continue
            if entry.is_dir(follow_symlinks=False):
                waiting.append(parent / entry.name)
            elif name.endswith(SUFFIXES) and entry.is_file():
                if name.endswith(".txt") and Path(entry.path[:-4]).exists():
                    continue
                path = parent / entry.name
                if entry.is_symlink():
                    require_inside(path, root)
                yield topic, path


class NoTemplates(UserError):
    """A folder given as a bank holds no templates."""


def _no_templates(folder: Path) -> NoTemplates:
    return NoTemplates("There are no templates in '{folder}'. Save each as plain text, named NAME.md.", folder=folder)


class Bank:
    """The templates of one or more folders, with prerequisites first."""

    def __init__(self, folders: Sequence[Path], faults: list[TemplateError] | None = None) -> None:
        """Given a list of `faults`, a file that cannot be read is added to it and left out, and the rest are read."""
        self._by_id: dict[str, Template] = {}
        self._course_fault: TemplateError | None = None
        self._folders: dict[Path, list[Template]] = {}
        self._lesson_paths: list[tuple[Path, Path]] = []
        for folder in {folder.resolve(): folder for folder in folders}.values():
            files = list(_markdown_files(folder))
            library = MistakeLibrary({stem(path): path for topic, path in files if topic == "mistakes"}, folder)
            if all(topic == "mistakes" for topic, _ in files):
                raise _no_templates(folder)
            templates = self._folders[folder] = []
            for topic, path in files:
                try:
                    if topic != "mistakes":
                        templates.append(self._register(Template(path, topic, library)))
                except NotATemplate:
                    self._lesson_paths.append((path, folder))
                except TemplateError as fault:
                    if faults is None:
                        raise
                    faults.append(fault)
        self.templates = _prerequisites_first([template for own in self._folders.values() for template in own])
        if self._lesson_paths and not self.templates and faults is None:
            raise _no_templates(folders[0])
        self._complete = not faults
        if faults is not None:
            self.lesson_files = self._read_lessons(faults)
            try:
                _ = self._topic_titles
            except TemplateError as fault:
                faults.append(fault)
            try:
                _ = self.course
            except TemplateError as fault:
                faults.append(fault)
                self._course_fault, self.course = fault, Course()

    @cached_property
    def course(self) -> Course:
        courses = (read_course(folder, own, self._complete) for folder, own in self._folders.items())
        return reduce(Course.joined, courses, Course())

    @cached_property
    def _topic_titles(self) -> dict[tuple[str, str], str]:
        return {key: title for folder in self._folders for key, title in read_topic_titles(folder).items()}

    def topic_title(self, topic: str, lang: str) -> str:
        return self._topic_titles.get((topic.casefold(), lang)) or topic

    @cached_property
    def lesson_files(self) -> dict[str, LessonFile]:
        """By skill. A later folder's lesson takes the place of an earlier folder's."""
        return self._read_lessons(None)

    def _read_lessons(self, faults: list[TemplateError] | None) -> dict[str, LessonFile]:
        found: dict[tuple[Path, str], LessonFile] = {}
        for path, folder in self._lesson_paths:
            try:
                file = LessonFile(path, folder)
                if (other := found.setdefault((folder, file.skill), file)) is not file:
                    raise file.skill_node.error(
                        "{path} is also a lesson for '{skill}'. Join the two.", path=other.path, skill=file.skill
                    )
            except TemplateError as fault:
                if faults is None:
                    raise
                faults.append(fault)
        return {file.skill: file for file in found.values()}

    def lesson(self, skill: str, lang: str) -> Lesson | None:
        file = self.lesson_files.get(skill)
        return file.lesson(lang) if file else None

    def _register(self, template: Template) -> Template:
        for name in (template.id, *template.formerly):
            other = self._by_id.setdefault(name, template)
            if other is not template:
                raise template.fields["id"].error(
                    "the id '{name}' is also used by {path}. Change one.", name=name, path=other.path
                )
        return template

    def find(self, identifier: str) -> Template | None:
        """The template with this id, or with this as a former id."""
        return self._by_id.get(identifier)

    def within(self, topics: Collection[str] | None = None, units: Collection[str] | None = None) -> list[Template]:
        """The templates in any of the topics and in any of the units, as the bank spells them. None is no limit."""
        found = [template for template in self.templates if topics is None or template.topic in topics]
        if units is None:
            return found
        members = {member for name, unit in self.course.units.items() if name in units for member in unit.templates}
        return [template for template in found if template.id in members]

    def unit_names(self, typed: Sequence[str]) -> tuple[str, ...]:
        """The units that were typed, as the bank spells them and in its order."""
        known = self.course.units
        for name in typed:
            if not known:
                raise self._course_fault or UserError(
                    "There is no unit '{name}': this bank has no units.yaml to list its units.", name=name
                )
            if name.casefold() not in known:
                raise UserError("There is no unit '{name}'. {advice}", name=name, advice=suggestion(name, known))
        return tuple(name for name in known if name in map(str.casefold, typed))

    def select(
        self,
        topics: Sequence[str] | None = None,
        templates: Sequence[str] | None = None,
        units: Sequence[str] | None = None,
    ) -> list[Template]:
        """The templates in both the topics and the units, together with the ones named. All, when nothing is named."""
        known = {template.topic.casefold() for template in self.templates}
        wanted = {topic.casefold() for topic in topics or ()}
        for topic in topics or ():
            if topic.casefold() not in known:
                raise UserError("There is no topic '{topic}'. {advice}", topic=topic, advice=suggestion(topic, known))
        named = set()
        for name in templates or ():
            if not (template := self.find(name) or self.find(name.lower())):
                raise UserError(
                    "There is no template '{name}'. {advice}", name=name, advice=suggestion(name, self._by_id)
                )
            named.add(template)
        if topics or units or not named:
            in_units = self.within(units=self.unit_names(units) if units else None)
            named.update(template for template in in_units if not wanted or template.topic.casefold() in wanted)
        if topics and units and not named:
            raise UserError(
                "No template is both in {topics} and in {units}. Leave out the topic or the unit.",
                topics=", ".join(topics),
                units=", ".join(units),
            )
        return [template for template in self.templates if template in named]

    def mistake(self, mistake: str, lang: str) -> Mistake | None:
        """A mistake's name and general feedback. One that only a template describes has a name made from its id."""
        for library in dict.fromkeys(template.library for template in self.templates):
            if found := library.find(mistake, lang):
                return found
        owner = self.find(mistake.rpartition(".")[0])
        if owner and mistake in owner.mistake_ids and not owner.draws_values:
            return owner.mistake(mistake, lang, owner.logic.solve({}) if owner.names else {})
        if any(section.argument == mistake for template in self.templates for section in template.sections):
            return Mistake(mistake, (Span(name_from_id(mistake)),), ())
        return None


def _prerequisites_first(templates: list[Template]) -> tuple[Template, ...]:
    """The templates in teaching order. Prerequisites outside the bank are ignored, so part of one can be used alone."""
    graph: dict[str, list[str]] = {template.skill: [] for template in templates}
    for template in templates:
        graph[template.skill] += [
            skill for skill in template.prerequisites if skill in graph and skill != template.skill
        ]
    depth: dict[str, int] = {}
    try:
        for skill in TopologicalSorter(graph).static_order():
            depth[skill] = max((depth[earlier] + 1 for earlier in graph[skill]), default=0)
    except CycleError as error:
        cycle = error.args[1]
        culprit = next(template for template in templates if template.skill == cycle[1] and template.prerequisites)
        raise culprit.fields["prerequisites"].error(
            "prerequisites go in a circle: {cycle}. Remove one.", cycle=" → ".join(cycle)
        ) from None
    return tuple(sorted(templates, key=lambda each: (depth[each.skill], each.difficulty, each.kind, each.id)))
