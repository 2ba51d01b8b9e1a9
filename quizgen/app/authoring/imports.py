"""Bringing a file of questions into a bank: each is drafted, tried as a template, and only then written."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count, islice
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from filelock import FileLock
from msgspec import Struct

from quizgen.answers.arrangement import Arrangement
from quizgen.app.saving import write_errors
from quizgen.bank.bank import MAX_FILES, Bank, NoTemplates
from quizgen.bank.mistakes import MistakeLibrary
from quizgen.bank.source import TemplateError, read_text
from quizgen.bank.template import Template
from quizgen.formats.importing.drafts import TemplateDraft
from quizgen.formats.importing.foreign import ForeignQuestion, Skipped, Unusable
from quizgen.formats.importing.names import folders_for, id_for
from quizgen.formats.importing.question_files import read_questions
from quizgen.formats.importing.revisions import Pairing, Revision, is_current, is_replaceable, read_revision, stamped
from quizgen.formats.importing.version import Expected
from quizgen.model.answer import Unreadable
from quizgen.model.errors import UserError
from quizgen.model.marking import read_part
from quizgen.model.phrases import Message, joined
from quizgen.model.question import Part
from quizgen.questions.audit import audit_template
from quizgen.questions.build import build_question

_POOL_DRAWS = 20
_IMPORT_SECONDS = 2
"""How long after the others an import may have written a template."""
Status = Literal["written", "present", "replaced", "edited", "skipped"]


class Outcome(Struct, frozen=True):
    """What became of one question of the file."""

    source: str | Message
    line: int
    name: str
    status: Status
    id: str | None = None
    path: str | None = None
    notes: tuple[Message, ...] = ()
    """Why it was skipped, what of it was not kept, and what its author must look at."""


class ImportReport(Struct, frozen=True):
    """What became of a file of questions."""

    outcomes: list[Outcome]
    left_over: list[Path]
    """Templates that came from a file of this name, which no longer has their questions."""


def import_questions(file: Path, out: Path, columns: Mapping[str, str], encoding: str | None = None) -> ImportReport:
    entries = read_questions(file, columns, encoding)
    if out.exists() and not out.is_dir():
        raise UserError("{out} is a file. Give --out a folder.", out=out)
    try:
        with write_errors(out):
            with TemporaryDirectory() as folder:
                drafts = [(source, _drafted(entry, Path(folder))) for source, entry in entries]
            if not out.exists() and all(isinstance(draft, Skipped) for _, draft in drafts):
                return _Import(file, out, drafts).run()
            out.mkdir(parents=True, exist_ok=True)
            with FileLock(out / ".import.lock"):
                return _Import(file, out, drafts).run()
    except UnicodeEncodeError:
        raise UserError(
            "This system's locale cannot spell the new files' names. Set PYTHONUTF8=1 and import again."
        ) from None


def _drafted(entry: ForeignQuestion | Skipped, trial_folder: Path) -> TemplateDraft | Skipped:
    """The question as a working template. Maths that cannot be drawn is kept as text, rather than losing it."""
    if isinstance(entry, Skipped):
        return entry
    try:
        draft = TemplateDraft(entry, id_for(entry))
        if problem := _problem(draft, trial_folder):
            draft = TemplateDraft(entry, draft.id, maths=False)
            if _problem(draft, trial_folder):
                raise Unusable("it does not work as a template: {problem}", problem=problem)
            draft.losses.append(Message("its maths is kept as plain text: {problem}", problem=problem))
    except Unusable as reason:
        return Skipped(entry.line, entry.label, reason.message)
    return draft


def _problem(draft: TemplateDraft, folder: Path) -> str | Message:
    """Why the draft does not work as a template, if it does not."""
    path = folder / "trial.md"
    (folder / "images").mkdir(exist_ok=True)
    for name, data in (draft.images | {path.name: draft.text.encode()}).items():
        (folder / name).write_bytes(data)
    try:
        template = Template(path, "trial", MistakeLibrary({}))
        if errors := audit_template(template, (), _POOL_DRAWS, 0).errors:
            return errors[0].removeprefix(f"{path}:").partition(": ")[2].removesuffix(" (seed 0)")
        question = build_question(template, 0, options=0)
        parts = {part.id: part for part in question.parts}
        kept = all(
            name in parts and _has_key(parts[name], expected, question.lang)
            for name, expected in draft.expected.items()
        )
    except TemplateError as error:
        return error.problem
    except Unreadable:
        kept = False
    return "" if kept else Message("its key would not be marked right. Write this one by hand.")


def _has_key(part: Part, expected: Expected, lang: str) -> bool:
    answer = part.answer
    if isinstance(expected, list):
        return all(answer.score(read_part(part, key, lang)) == 1 for key in expected)
    if isinstance(answer, Arrangement):
        return len(answer.key.items) == expected
    rights = [option.value for option in answer.options if option.correct]
    return rights == [expected] if isinstance(expected, str) else len(rights) == expected


class _Import:
    """The drafts of one file, to be put into a bank that no other import is writing to."""

    def __init__(self, file: Path, out: Path, drafts: list[tuple[str | Message, TemplateDraft | Skipped]]) -> None:
        self._file, self._out, self._drafts = "".join(filter(str.isprintable, file.name)), out, drafts
        self._numbers: dict[str, Iterator[int]] = {}
        self._incoming: dict[TemplateDraft, Revision] = {}
        for _, draft in drafts:
            if isinstance(draft, TemplateDraft):
                path = out.joinpath(*folders_for(draft.question), f"{draft.id}.md")
                self._incoming[draft] = read_revision(path, stamped(draft.text, self._file))
                for name in (path.name, *draft.images):
                    _refuse_links(path.parent / name, out)
        bank, self._taken = _read_bank(out)
        self._pairing = Pairing(bank, list(self._incoming.values()))
        untouched = [old for new, old in self._pairing.earlier.items() if not old.file and is_current(old, new)]
        imported = max((old.path.stat().st_mtime for old in untouched), default=inf)
        self._edits_since = min(file.stat().st_mtime, imported + _IMPORT_SECONDS)
        added = len(self._incoming) - len(self._pairing.earlier)
        if len(list(islice(out.rglob("*"), MAX_FILES))) + added >= MAX_FILES:
            raise UserError(
                "A bank may hold {max_files:,} files, and '{out}' would hold more. Give --out a new one.",
                max_files=MAX_FILES,
                out=out,
            )

    def run(self) -> ImportReport:
        outcomes = [self._outcome(source, draft) for source, draft in self._drafts]
        return ImportReport(outcomes, [old.path for old in self._pairing.left if old.file == self._file])

    def _outcome(self, source: str | Message, draft: TemplateDraft | Skipped) -> Outcome:
        if isinstance(draft, Skipped):
            return Outcome(source, draft.line, draft.name, "skipped", notes=(draft.reason,))
        new = self._incoming[draft]
        status: Status = "written"
        if old := self._pairing.earlier.get(new):
            identifier, path = old.id or new.id, old.path
            status, notes = self._revise(old, new, draft)
        else:
            identifier = self._free_id(new)
            path = new.path.with_name(f"{identifier}.md")
            _write_file(path, self._prepared(draft, identifier, path.parent))
            notes = []
            if (likely := self._pairing.likeliest(new)) and not self._pairing.contradicting(new):
                advice = Message("if this corrects {path}, delete that file.", path=likely.path)
                notes.append(joined([advice, _compared_keys(likely, new)]))
        if status in ("written", "replaced"):
            notes[:0] = dict.fromkeys(draft.losses)
        notes += [self._settle(rival, new) for rival in self._pairing.contradicting(new)]
        return Outcome(source, draft.question.line, draft.question.name, status, identifier, str(path), tuple(notes))

    def _revise(self, old: Revision, new: Revision, draft: TemplateDraft) -> tuple[Status, list[Message]]:
        """A corrected question keeps its id, and so its learners' history."""
        keys = _compared_keys(old, new)
        if is_current(old, new):
            edited = Message("{path} has been edited since, and stays as it is. {keys}", path=old.path, keys=keys)
            return "present", [] if old.checksum == new.checksum else [edited]
        if not self._may_replace(old, new):
            offer = _write_beside(old.path, "new", self._prepared(draft, old.id or new.id, old.path.parent))
            advice = Message(
                "To use the file's version, rename {offered} to {name}.", offered=offer.name, name=old.path.name
            )
            return "edited", [
                Message(
                    "{path} may hold your edits, so it stays in use. {keys} {advice}",
                    path=old.path,
                    keys=keys,
                    advice=advice,
                )
            ]
        note = Message("replaced its earlier import, {path}. {keys}", path=old.path, keys=keys)
        # Only the same stem under this file's stamp proves that nothing is lost.
        if (old.file, old.stem) != (new.file, new.stem):
            copy = _write_beside(old.path, "old", old.path.read_bytes())
            note = joined([note, Message("The earlier one is kept as {name}.", name=copy.name)])
        if not old.stamped_checksum and old.key != new.key:
            note = joined([note, Message("If you had corrected its key by hand, put that one back.")])
        _write_file(old.path, self._prepared(draft, old.id, old.path.parent))
        return "replaced", [note]

    def _may_replace(self, old: Revision, new: Revision) -> bool:
        """Without a stamp, a key is its author's if it was saved after the file, or after the file's other imports."""
        by_hand = not old.stamped_checksum and old.key != new.key and old.path.stat().st_mtime > self._edits_since
        return is_replaceable(old, new) and not by_hand

    def _settle(self, rival: Revision, new: Revision) -> Message:
        """Sets aside an unstamped import that `new` corrects. Of any other rival, the author is only told."""
        alike = (rival.name, rival.path.parent) == (new.name, new.path.parent)
        if rival.stamped_checksum or not alike or not self._may_replace(rival, new):
            return Message("{path} asks the same with another key. Correct or delete one of them.", path=rival.path)
        copy = _write_beside(rival.path, "old", rival.path.read_bytes())
        rival.path.unlink()
        del self._pairing.left[rival]
        return Message(
            "{path} asked the same with another key, and is set aside as {name}.", path=rival.path, name=copy.name
        )

    def _free_id(self, new: Revision) -> str:
        for number in self._numbers.setdefault(new.id, count(1)):
            identifier = new.id if number == 1 else f"{new.id}-{number}"
            if identifier not in self._taken and _is_free(new.path.with_name(f"{identifier}.md")):
                break
        self._taken.add(identifier)
        return identifier

    def _prepared(self, draft: TemplateDraft, identifier: str, folder: Path) -> bytes:
        """The template's content, once its images are in the folder. One that is there already is the same image."""
        for name, data in draft.images.items():
            _refuse_links(folder / name, self._out)
            if _is_free(folder / name):
                _write_file(folder / name, data)
        return stamped(draft.named(identifier).text, self._file).encode()


def _compared_keys(old: Revision, new: Revision) -> Message:
    if old.key == new.key:
        return Message("Their keys are the same.")
    before, after = (", ".join(sorted(each.key)).replace("answer: ", "")[:60] for each in (old, new))
    return Message("Their keys differ: '{before}' in the bank, '{after}' in the file.", before=before, after=after)


def _read_bank(folder: Path) -> tuple[list[Revision], set[str]]:
    """Its templates, broken ones too, and the ids in use."""
    faults: list[TemplateError] = []
    try:
        templates = Bank([folder], faults=faults).templates if folder.exists() else ()
    except NoTemplates:
        templates = ()
    revisions = []
    for path in dict.fromkeys([each.path for each in templates] + [each.path for each in faults]):
        with suppress(TemplateError):
            revisions.append(read_revision(path, read_text(path)))
    ids = [name for each in templates for name in (each.id, *each.formerly)] + [each.id for each in revisions]
    return revisions, {each.casefold() for each in ids}


def _refuse_links(path: Path, bank: Path) -> None:
    for folder in path.relative_to(bank).parents[:-1]:
        if (bank / folder).is_symlink():
            raise UserError(
                "{path} is a link, which a bank does not follow. Make it a folder of the bank.", path=bank / folder
            )


def _is_free(path: Path) -> bool:
    """Whether a file can be written here without loss. An empty file is nobody's work."""
    return not path.is_symlink() and (not path.exists() or (path.is_file() and not path.stat().st_size))


def _write_beside(path: Path, ending: str, data: bytes) -> Path:
    """Writes a copy of a template under a free name that a bank does not read."""
    for number in count(1):
        target = path.with_name(f"{path.name}.{ending}{number if number > 1 else ''}")
        if _is_free(target) or (target.is_file() and not target.is_symlink() and target.read_bytes() == data):
            break
    _write_file(target, data)
    return target


def _write_file(path: Path, data: bytes) -> None:
    """Whole or not at all. The staging file has one name, so the next import clears what a killed one left."""
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(".importing")
    staged.unlink(missing_ok=True)
    try:
        with staged.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
