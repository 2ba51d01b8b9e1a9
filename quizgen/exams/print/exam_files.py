"""Printing an exam: workers make the copies, and this process checks that they differ and writes them."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

from msgspec import Struct

from quizgen.app.parallel import parallel_map
from quizgen.exams.manifest import Header, ManifestWriter
from quizgen.exams.paper import Recipient, main_language
from quizgen.exams.print.copy_pages import CopyMaker, FinishedCopy, bound_key, make_copy, sampled_lengths
from quizgen.exams.print.folder import (
    COPIES,
    EXAM,
    FILES,
    KEY,
    MANIFEST,
    SOLUTIONS,
    copy_file_name,
    keep_fonts,
    staged,
    unused_folder,
)
from quizgen.exams.print.stacks import Kind, Stack, kind_of, stacks_of, whole_leaves
from quizgen.exams.print.wide_tables import locating_wide_tables
from quizgen.exams.set.plan import Plan
from quizgen.exams.set.recipe import stored_recipe
from quizgen.model.content import Image
from quizgen.model.languages import LANGUAGES
from quizgen.model.question import Mistake
from quizgen.render.pdf.document import Document


class Published(Struct, frozen=True):
    files: list[Path]
    pages: int
    """Of exam.pdf."""
    stacks: list[Stack]


class _TooLongError(Exception):
    """A copy that needs so many `more` pages than the others of its `kind`, however tightly it is set."""

    def __init__(self, kind: Kind, more: int) -> None:
        self.kind, self.more = kind, more


def publish(
    plan: Plan, recipients: Sequence[Recipient], out: Path | None = None, copy_done: Callable[[], None] = lambda: None
) -> Published:
    folder, sides, reported = out or unused_folder(), plan.blueprint.sides, set()

    def done(recipient: Recipient) -> None:
        if recipient.number not in reported:
            reported.add(recipient.number)
            copy_done()

    with locating_wide_tables(plan.templates), staged(folder) as stage:
        lengths = sampled_lengths(plan, recipients)
        while True:
            pages = {
                kind: lengths[kind] + whole_leaves(plan.sheets.of_size(kind.large_print).sheets, sides)
                for kind in lengths
            }
            stacks, job = stacks_of(recipients, pages), (plan, lengths)
            try:
                with parallel_map(make_copy, recipients, CopyMaker, job, batch=8) as copies:
                    _write(stage, plan, recipients, stacks, _all_different(copies, job), done)
                break
            except _TooLongError as error:
                # Every page says how many there are, so the printing starts again. The samples make that rare.
                lengths[error.kind] += whole_leaves(error.more, sides)
        keep_fonts(stage, plan.blueprint.fonts)
    files = [folder / name for name in FILES if (folder / name).exists()]
    return Published(files, max(stack.end for stack in stacks.values()), list(stacks.values()))


def _all_different(copies: Iterable[FinishedCopy], job: tuple[Plan, dict[Kind, int]]) -> Iterator[FinishedCopy]:
    """A worker knows nothing of the other copies, so one that repeats an earlier one is made again here."""
    printed: set[bytes] = set()
    maker = CopyMaker(job)
    for copy in copies:
        if not printed.isdisjoint(copy.fingerprints):
            copy = make_copy(maker, copy.recipient, printed)
        printed |= copy.fingerprints
        yield copy


def _write(
    stage: Path,
    plan: Plan,
    recipients: Sequence[Recipient],
    stacks: Mapping[Kind, Stack],
    copies: Iterable[FinishedCopy],
    copy_done: Callable[[Recipient], None],
) -> None:
    def document(path: Path, lang: str = plan.blueprint.lang) -> Document:
        return Document(path, plan.cover.title, main_language(lang))

    if plan.blueprint.per_student:
        (stage / COPIES).mkdir(exist_ok=True)
    keys, starts = [], {kind: count(stack.start, stack.pages_each) for kind, stack in stacks.items()}
    with ExitStack() as files:
        exam = files.enter_context(closing(document(stage / EXAM)))
        solutions = files.enter_context(closing(document(stage / SOLUTIONS))) if plan.blueprint.solutions else None
        manifest = ManifestWriter(files.enter_context((stage / MANIFEST).open("wb")), _header(plan, recipients))
        # The copies come in the order of the class list, and those of the later stacks wait on disk.
        waiting = {kind: files.enter_context(TemporaryFile(dir=stage)) for kind in list(stacks)[1:]}
        for copy in copies:
            kind = kind_of(copy.recipient)
            if more := len(copy.pages) - stacks[kind].pages_each:
                raise _TooLongError(kind, more)
            if kind in waiting:
                pickle.dump((copy.pages, copy.bookmark), waiting[kind])
            else:
                exam.add(copy.pages, copy.bookmark)
            start = next(starts[kind])
            manifest.add(copy.recipient, copy.entry, range(start, start + len(copy.pages)), copy.sheets)
            keys.append(copy.key)
            if solutions:
                solutions.add(copy.solutions, copy.bookmark)
            if plan.blueprint.per_student:
                own = document(stage / COPIES / copy_file_name(copy.recipient, len(recipients)), copy.recipient.lang)
                own.add(copy.pages)
                own.save()
            copy_done(copy.recipient)
        manifest.finish()
        for kind, file in waiting.items():
            file.seek(0)
            for _ in range(stacks[kind].copies):
                exam.add(*pickle.load(file))
        key = document(stage / KEY)
        key.add(bound_key(plan, keys))
        keys.clear()
        for pdf in filter(None, (exam, key, solutions)):
            pdf.save()


def _header(plan: Plan, recipients: Sequence[Recipient]) -> Header:
    # A report in the language of every copy takes its wording from them.
    other_languages = [lang for lang in LANGUAGES if any(each.lang != lang for each in recipients)]
    cover = plan.cover
    return Header(
        exam_id=cover.exam_id,
        course=cover.course,
        title=cover.title,
        date=cover.date,
        lang=plan.blueprint.lang,
        seed=plan.seed,
        sheet_plan=plan.sheets,
        bubbles=plan.sheets.of_size(all(each.large_print for each in recipients)).bubbles,
        fonts=tuple(str(Path(font).absolute()) for font in plan.blueprint.fonts),
        titles={lang: {name: each.title(lang) for name, each in plan.templates.items()} for lang in LANGUAGES},
        general_mistakes={lang: _general_mistakes(plan, lang) for lang in other_languages},
        recipe=stored_recipe(plan.blueprint, plan.outline, recipients),
        make_up_of=plan.make_up_of,
    )


def _general_mistakes(plan: Plan, lang: str) -> dict[str, Mistake]:
    """Without images, which the manifest keeps only for what was printed."""
    general = {}
    for template in plan.templates.values():
        for name in template.mistake_ids:
            if mistake := template.library.find(name, lang):
                words = tuple(block for block in mistake.feedback if not isinstance(block, Image))
                general[name] = Mistake(name, mistake.name, words)
    return general
