"""Bringing a file of questions into a bank: each is drafted, tried as a template, and only then written."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from os.path import lexists
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from msgspec import Struct

from quizgen.app.saving import write_errors
from quizgen.bank.bank import MAX_FILES, Bank
from quizgen.bank.mistakes import MistakeLibrary
from quizgen.bank.source import TemplateError, read_text
from quizgen.bank.template import Template
from quizgen.formats.importing.drafting import Draft
from quizgen.formats.importing.foreign import Foreign, Skipped, Unusable
from quizgen.formats.importing.naming import folders_for, id_for
from quizgen.formats.importing.reading import read_questions
from quizgen.model.errors import UserError
from quizgen.model.marking import Unreadable, mark
from quizgen.questions.audit import audit_template
from quizgen.questions.build import build_question

_POOL_DRAWS = 20


class Outcome(Struct, frozen=True):
    source: str
    line: int
    name: str
    status: Literal["written", "present", "skipped"]
    id: str | None = None
    path: str | None = None
    notes: tuple[str, ...] = ()
    """Why it was skipped, or what of it was not kept."""


def import_questions(file: Path, out: Path, columns: Mapping[str, str]) -> Iterator[Outcome]:
    entries = read_questions(file, columns)
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Give --out a folder.")
    if sum(1 for _ in zip(out.rglob("*"), range(MAX_FILES), strict=False)) + len(entries) >= MAX_FILES:
        raise UserError(f"A bank may hold {MAX_FILES:,} files, and '{out}' would hold more. Give --out a new folder.")
    with write_errors(out), TemporaryDirectory() as trial:
        shelf = _Shelf(out, Path(trial))
        for source, entry in entries:
            if isinstance(entry, Foreign):
                try:
                    yield shelf.add(source, entry)
                    continue
                except UnicodeEncodeError:
                    raise UserError(
                        "This system's locale cannot spell the new files' names. Set PYTHONUTF8=1 and import again."
                    ) from None
                except Unusable as reason:
                    entry = Skipped(entry.line, entry.name or entry.text.content[:200], str(reason))
            yield Outcome(source, entry.line, entry.name, "skipped", notes=(entry.reason,))


class _Shelf:
    def __init__(self, out: Path, trial: Path) -> None:
        self._out, self._trial = out, trial
        self._taken: set[str] = set()
        self._numbers: dict[str, Iterator[int]] = {}
        self._earlier: dict[str, list[Template]] = {}
        for template in _templates_in(out):
            self._taken.update(name.casefold() for name in (template.id, *template.formerly))
            self._earlier.setdefault(_without_id(read_text(template.path), template.id), []).append(template)

    def add(self, source: str, question: Foreign) -> Outcome:
        folder, stem = self._out.joinpath(*folders_for(question)), id_for(question)
        draft = self._tried(question, stem)
        notes = tuple(dict.fromkeys(draft.losses))
        if same := self._earlier.get(_without_id(draft.text, stem)):
            template = same.pop(0)
            return Outcome(source, question.line, question.name, "present", template.id, str(template.path), notes)
        numbers = self._numbers.setdefault(stem, count(1))
        names = (stem if number == 1 else f"{stem}-{number}" for number in numbers)
        name = next(name for name in names if name not in self._taken and not lexists(folder / f"{name}.md"))
        self._taken.add(name)
        _write_new(path := folder / f"{name}.md", draft if name == stem else self._tried(question, name))
        return Outcome(source, question.line, question.name, "written", name, str(path), notes)

    def _tried(self, question: Foreign, name: str) -> Draft:
        """Maths that cannot be drawn is kept as text, rather than losing the question."""
        draft = Draft(question, name)
        if not (problem := self._problem(draft)):
            return draft
        plain = Draft(question, name, maths=False)
        if self._problem(plain):
            raise Unusable(f"it does not work as a template: {problem}")
        plain.losses.append(f"its maths is kept as plain text: {problem}")
        return plain

    def _problem(self, draft: Draft) -> str:
        path = self._trial / "trial.md"
        path.unlink(missing_ok=True)
        _write_new(path, draft)
        try:
            template = Template(path, "trial", MistakeLibrary({}))
            if errors := audit_template(template, (), _POOL_DRAWS, 0).errors:
                return errors[0].removeprefix(f"{path}:").partition(": ")[2].removesuffix(" (seed 0)")
            question = build_question(template, 0, options=0)
            if draft.typed_keys:
                kept = all(mark(question, key).correct for key in draft.typed_keys)
            else:
                kept = sum(option.correct for option in question.options) == draft.right_count
        except TemplateError as error:
            return error.problem
        except Unreadable:
            kept = False
        return "" if kept else "its key would not be marked right. Write this one by hand."


def _templates_in(folder: Path) -> tuple[Template, ...]:
    try:
        return Bank([folder], faults=[]).templates if folder.exists() else ()
    except UserError as error:
        if str(error).startswith("There are no templates"):
            return ()
        raise


def _without_id(text: str, name: str) -> str:
    """By which a question is recognised from an earlier import, whatever number its id was given."""
    lead = r"^(id: |  |# (?:Mistake|Right|Wrong): )([\w-]+)(?=$|\.\d)"
    return re.sub(lead, lambda found: found[1] if found[2] == name else found[0], text, flags=re.MULTILINE)


def _write_new(path: Path, draft: Draft) -> None:
    """Images are named after their content, so one that is there already is the same."""
    files = {path.parent / name: data for name, data in draft.images.items() if not (path.parent / name).exists()}
    for target, data in (files | {path: draft.text.encode()}).items():
        target.parent.mkdir(parents=True, exist_ok=True)
        file = target.open("xb")
        try:
            with file:
                file.write(data)
        except BaseException:
            target.unlink()
            raise
