"""What an author's command is about: a bank, or single files of one."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from quizgen.app.banks import Selection, locate, open_bank
from quizgen.bank.bank import SUFFIXES, stem
from quizgen.bank.lesson_file import LessonFile, NotATemplate
from quizgen.bank.mistakes import MistakeLibrary
from quizgen.bank.source import BUILT_IN, TemplateError, require_inside
from quizgen.bank.template import Template
from quizgen.bank.units import Course
from quizgen.model.errors import UserError


class Sources(Struct):
    templates: list[Template] = []
    lessons: list[LessonFile] = []
    skills: set[str] = set()
    """Those that a file may name. One that is opened alone is taken at its word."""
    course: Course = Course()


def open_sources(selection: Selection, faults: list[TemplateError] | None = None) -> Sources:
    """Given a list of `faults`, a file that cannot be read is added to it and left out."""
    paths = [locate(path) for path in selection.banks or ()]
    paths = [saved if not path.exists() and (saved := Path(f"{path}.txt")).is_file() else path for path in paths]
    for path in paths:
        if not path.exists():
            raise UserError(
                "There is no file or folder '{path}'. Check the name, or start with 'quizgen bank new'.", path=path
            )
    folders = [path for path in paths if not path.is_file()]
    sources = _open_folders(folders, selection, faults) if folders or not paths else Sources()
    for path in filter(Path.is_file, paths):
        try:
            _add_file(sources, path)
        except TemplateError as fault:
            if faults is None:
                raise
            faults.append(fault)
    return sources


def _open_folders(folders: list[Path], selection: Selection, faults: list[TemplateError] | None) -> Sources:
    # Only a bank that collects its faults may have lessons and no templates.
    collected = [] if faults is None else faults
    bank = open_bank(folders, collected)
    if faults is None and collected:
        raise collected[0]
    templates = bank.select(selection.topics, selection.templates, selection.units)
    lessons = list(bank.lesson_files.values())
    if selection.topics or selection.templates or selection.units:
        chosen = {template.skill for template in templates}
        lessons = [lesson for lesson in lessons if lesson.skill in chosen]
    # A folder of lessons alone is for another bank's templates.
    return Sources(templates, lessons, {each.skill for each in bank.templates} or {*bank.lesson_files}, bank.course)


def _add_file(sources: Sources, path: Path) -> None:
    """A file's bank is its folder, or the folder above if that has a folder of mistakes."""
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
    try:
        template = Template(path, folder.name, MistakeLibrary(described, root))
    except NotATemplate:
        sources.lessons.append(LessonFile(path, root))
        sources.skills.add(sources.lessons[-1].skill)
        return
    sources.templates.append(template)
    sources.skills.update(template.prerequisites, template.after)
    # A slip in the parts is reported with the rest of the template's.
    with suppress(TemplateError):
        sources.skills.update(skill for part in template.parts for skill in part.skills)
