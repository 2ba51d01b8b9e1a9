"""The record of what was printed. An exam is graded from this alone, whatever has happened to its bank since."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from itertools import repeat
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from quizgen.exams.keys import Key, answer_from, number_form
from quizgen.exams.old_blocks import with_figures
from quizgen.exams.paper import Copy, CopyHeading, Form, Item, Recipient
from quizgen.exams.sheets import Bubble, SheetPlan
from quizgen.model.answer import Explanation, mistakes_in
from quizgen.model.content import Blocks, Paragraph
from quizgen.model.errors import UserError
from quizgen.model.question import Mistake, Part, Question
from quizgen.model.records import QuestionRecord, extended_record
from quizgen.model.values import Number, Value

FORMAT = 1
_NO_WORDING = Paragraph(())
_encode = msgspec.json.Encoder().encode
_IMAGE = re.compile(rb'(\[\s*"image",\s*"([0-9a-f]{16}\.[a-z]+)",\s*)("[^"]*")(?=,\s*\d)')
"""The start of an encoded `Image`. Text cannot look like this, because JSON escapes its quotes."""


class WrongAnswer(Struct, frozen=True, gc=False):
    text: str
    number: str | None
    """Exact and without its unit, as `Fraction` reads it. None when the answer is not a number."""
    explanations: tuple[Explanation, ...]


class PrintedQuestion(QuestionRecord, frozen=True, kw_only=True, gc=False):
    slot: int
    """From 1. On every copy, one slot has the same template, form and points."""
    section: str
    form: Form
    points: float
    penalty: float
    """Taken off for an answer that earns nothing, but not for a blank."""
    partial_credit: bool
    """If so, the share of the points is that of the right options picked less that of the wrong ones, at least 0."""
    difficulty: int
    unit: str
    decimals: int | None
    """A number is rounded to this many places before it is compared."""
    number: str | None
    """The key, as in `WrongAnswer`."""
    tolerance: str = "0"
    """How far a number may be from the key, or from a known wrong answer, and count as it."""
    accepted: tuple[str, ...] = ()
    """Other right numbers."""
    wrong_answers: tuple[WrongAnswer, ...]
    """Where the known mistakes lead, for a question without options."""
    seed: int
    prompt_blocks: Blocks
    option_blocks: Blocks
    """One for each option."""
    solution_blocks: Blocks
    feedback: dict[str, str]
    """For each mistake behind an option or a wrong answer, its key in `Manifest.mistakes`."""
    translation: "PrintedQuestion | None" = None
    """The same question in the second language of a copy that has two."""


class _CopyFacts(CopyHeading, frozen=True):
    large_print: bool
    pages: tuple[int, ...]
    """Zero-based pages of exam.pdf."""
    sheet_pages: tuple[int, ...]
    """Those of them that are answer sheets."""


class PrintedCopy(_CopyFacts, frozen=True):
    questions: tuple[PrintedQuestion, ...]


class _EncodedCopy(_CopyFacts, frozen=True):
    questions: Raw


class Header(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    exam_id: str
    course: str
    title: str
    date: str
    lang: str
    seed: int
    sheet_plan: SheetPlan
    bubbles: tuple[Bubble, ...]
    fonts: tuple[str, ...] = ()
    """The files of the instructor's own fonts. The exam's folder keeps a copy of each, for feedback."""
    titles: dict[str, dict[str, str]] = {}
    """By language and template."""
    general_mistakes: dict[str, dict[str, Mistake]] = {}
    """By language and id, the bank's wording of each mistake, for a report in a language that a copy is not in."""


class Manifest(Header, frozen=True, kw_only=True):
    copies: tuple[PrintedCopy, ...]
    mistakes: dict[str, Mistake]
    """Each wording once. Feedback may quote a question's numbers, so an id can occur many times."""
    images: dict[str, bytes] = {}
    """Each once, by name. In the file, the blocks that show them have no data."""

    def mistake(self, question: PrintedQuestion, mistake_id: str) -> Mistake:
        return self.mistakes[question.feedback[mistake_id]]


class Entry(Struct, frozen=True):
    """One copy's part of the manifest, as JSON. It depends on no other copy, so any process can make it."""

    questions: bytes
    mistakes: dict[str, bytes]
    images: dict[str, bytes]


def entry_of(copy: Copy, difficulties: dict[str, int]) -> Entry:
    """`difficulties` is by template id."""
    mistakes: dict[str, bytes] = {}
    printed = [_printed(item, difficulties[item.question.template], mistakes) for item in copy.items]
    images: dict[str, bytes] = {}
    mistakes = {key: _without_images(wording, images) for key, wording in mistakes.items()}
    return Entry(_without_images(_encode(printed), images), mistakes, images)


def _printed(item: Item, difficulty: int, wordings: dict[str, bytes]) -> PrintedQuestion:
    question = item.question
    translated = item.translation and replace(item, question=item.translation, translation=None)
    answer, typed, number = question.answer, question.answer.typed_form, number_form(question.answer)
    feedback = {}
    for explanations in question.traps:
        for mistake in mistakes_in(explanations):
            if mistake not in feedback:
                wording = _encode(question.mistakes[mistake])
                feedback[mistake] = key = blake2b(wording, digest_size=8).hexdigest()
                wordings[key] = wording
    return extended_record(
        PrintedQuestion,
        question,
        slot=item.slot,
        section=item.section,
        form=item.form,
        points=item.points,
        penalty=item.penalty,
        partial_credit=item.partial_credit,
        difficulty=difficulty,
        unit=number.unit,
        decimals=number.decimals,
        number=_exact(answer.key),
        tolerance=str(number.tolerance),
        accepted=tuple(filter(None, map(_exact, typed.accepted))),
        wrong_answers=()
        if answer.options
        else tuple([WrongAnswer(answer.text(value), _exact(value), why) for value, why in answer.wrong.items()]),
        seed=question.seed,
        prompt_blocks=question.prompt,
        option_blocks=tuple([option.content for option in question.options]),
        solution_blocks=question.solution,
        feedback=feedback,
        translation=_printed(translated, difficulty, wordings) if translated else None,
    )


def item_of(printed: PrintedQuestion, mistakes: Callable[[dict[str, str]], Mapping[str, Mistake]]) -> Item:
    """A printed question as grading takes it. `mistakes` gives the wording for a question's `feedback`."""
    wrong = {option.label: option.explanations for option in printed.options if not option.correct}
    wrong |= {each.number: each.explanations for each in printed.wrong_answers if each.number}
    rights = tuple([option.label for option in printed.options if option.correct])
    key = Key(printed.answer, printed.number, rights, wrong, printed.tolerance, printed.accepted)
    blocks = printed.option_blocks or repeat(_NO_WORDING)
    options = [(option.label, option.text, block) for option, block in zip(printed.options, blocks, strict=False)]
    answer = answer_from(key, printed.form, options, printed.unit, printed.decimals, printed.partial_credit)
    question = Question(
        template=printed.template,
        skill=printed.skill,
        topic=printed.topic,
        lang=printed.lang,
        seed=printed.seed,
        given=printed.given,
        prompt=printed.prompt_blocks,
        parts=(Part(answer=answer),),
        solution=printed.solution_blocks,
        mistakes=mistakes(printed.feedback),
    )
    return Item(
        slot=printed.slot,
        question=question,
        translation=item_of(printed.translation, mistakes).question if printed.translation else None,
        form=printed.form,
        points=printed.points,
        penalty=printed.penalty,
        partial_credit=printed.partial_credit,
        section=printed.section,
    )


def _exact(value: Value) -> str | None:
    return str(value) if isinstance(value, Number) else None


def _without_images(encoded: bytes, images: dict[str, bytes]) -> bytes:
    """Moves the data of each image to `images`, by name, so that a manifest holds it once."""

    def take(match: re.Match[bytes]) -> bytes:
        images[match[2].decode()] = match[3]
        return match[1] + b'""'

    return _IMAGE.sub(take, encoded) if b'"image"' in encoded else encoded


def with_images(encoded: bytes, data_of: Callable[[str], bytes]) -> bytes:
    """Puts the data of each image back."""
    return (
        _IMAGE.sub(lambda match: match[1] + data_of(match[2].decode()), encoded) if b'"image"' in encoded else encoded
    )


class ManifestWriter:
    """Writes a `Manifest` copy by copy, so that the copies are never all in memory."""

    def __init__(self, file: BinaryIO, header: Header) -> None:
        self._file = file
        self._mistakes: dict[str, bytes] = {}
        self._images: dict[str, bytes] = {}
        self._separator = b"\n"
        file.write(_encode(header).removesuffix(b"}") + b',"copies":[')

    def add(self, recipient: Recipient, entry: Entry, pages: range, sheets: Sequence[int]) -> None:
        """`sheets` are indexes into `pages`."""
        sheet_pages = tuple([pages[index] for index in sheets])
        copy = _EncodedCopy(
            str(recipient.number),
            recipient.student,
            recipient.lang,
            recipient.large_print,
            tuple(pages),
            sheet_pages,
            Raw(entry.questions),
        )
        self._file.write(self._separator + _encode(copy))
        self._mistakes |= entry.mistakes
        self._images |= entry.images
        self._separator = b",\n"

    def finish(self) -> None:
        self._file.write(b'\n],"mistakes":{')
        self._write_members(self._mistakes)
        if self._images:
            self._file.write(b'\n},"images":{')
            self._write_members(self._images)
        self._file.write(b"\n}}\n")

    def _write_members(self, members: dict[str, bytes]) -> None:
        for place, (key, encoded) in enumerate(members.items()):
            self._file.write(b'%s\n"%s":%s' % (b"," if place else b"", key.encode(), encoded))


class _Format(Struct):
    format: int


class _Images(Struct):
    images: dict[str, Raw] = {}


def read_manifest(path: Path) -> Manifest:
    """The whole of it. `manifest_file.open_manifest` reads a copy at a time."""
    with reading_errors(path):
        content = path.read_bytes()
        check_format(content, path)
        images = msgspec.json.decode(content, type=_Images).images
        content = with_images(content, lambda name: bytes(images[name]))
        return msgspec.json.decode(with_figures(content), type=Manifest)


def check_format(content: bytes | memoryview, path: Path) -> None:
    if (found := msgspec.json.decode(content, type=_Format).format) != FORMAT:
        raise UserError(
            "{path} has format {found}, and this quizgen reads format {format}. Upgrade quizgen.",
            path=path,
            found=found,
            format=FORMAT,
        )


@contextmanager
def reading_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            "Cannot read {path}: {reason}. Name the folder that quizgen exam wrote.", path=path, reason=error.strerror
        ) from error
    except (msgspec.DecodeError, UnicodeDecodeError, KeyError) as error:
        raise UserError(
            "{path} is damaged or is not an exam's manifest ({error}). Restore it.", path=path, error=error
        ) from error
