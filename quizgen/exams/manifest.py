"""The record of what was printed. An exam is graded from this alone, whatever has happened to its bank since."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from quizgen.exams.booklet import AnswerBox, AnswerSpace
from quizgen.exams.old_blocks import with_figures
from quizgen.exams.paper import Copy, CopyHeading, Recipient
from quizgen.exams.printed_questions import PrintedQuestion, printed_question
from quizgen.exams.sheets import Bubble, SheetPlan
from quizgen.model.errors import UserError
from quizgen.model.question import Mistake

PLAIN_FORMAT, FORMAT = 1, 2
"""An exam has the second only if a release that reads just the first would misgrade it."""
_encode = msgspec.json.Encoder().encode
_IMAGE = re.compile(rb'(\[\s*"image",\s*"([0-9a-f]{16}\.[a-z]+)",\s*)("[^"]*")(?=,\s*\d)')
"""The start of an encoded `Image`. Text cannot look like this, because JSON escapes its quotes."""


class _CopyFacts(CopyHeading, frozen=True):
    large_print: bool
    pages: tuple[int, ...]
    """Zero-based pages of exam.pdf."""
    sheet_pages: tuple[int, ...]
    """Those of them that are answer sheets."""


class PrintedCopy(_CopyFacts, frozen=True):
    questions: tuple[PrintedQuestion, ...]
    boxes: tuple[AnswerBox, ...] = ()
    spaces: tuple[AnswerSpace, ...] = ()


class _EncodedCopy(_CopyFacts, frozen=True):
    questions: Raw
    boxes: list[AnswerBox]
    spaces: list[AnswerSpace]


class Link(Struct, frozen=True):
    """The exam that a make-up belongs to."""

    exam_id: str
    folder: str
    """From the make-up's own."""


class Header(Struct, frozen=True, kw_only=True):
    format: int = PLAIN_FORMAT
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
    recipe: dict[str, Any] = {}
    """How it was set. Only a make-up needs this."""
    make_up_of: Link | None = None


class Manifest(Header, frozen=True, kw_only=True):
    copies: tuple[PrintedCopy, ...]
    mistakes: dict[str, Mistake]
    """Each wording once. Feedback may quote a question's numbers, so an id can occur many times."""
    images: dict[str, bytes] = {}
    """Each once, by name. In the file, the blocks that show them have no data."""
    logic: dict[str, Raw] = {}
    """For follow-through, each template in parts once."""

    def mistake(self, question: PrintedQuestion, mistake_id: str) -> Mistake:
        return self.mistakes[question.feedback[mistake_id]]


class Entry(Struct, frozen=True):
    """One copy's part of the manifest, as JSON. It depends on no other copy, so any process can make it."""

    questions: bytes
    mistakes: dict[str, bytes]
    images: dict[str, bytes]
    logic: dict[str, bytes]
    format: int
    boxes: Sequence[AnswerBox]
    spaces: Sequence[AnswerSpace]
    """With pages counted in the copy, as in `boxes`."""


def entry_of(
    copy: Copy, difficulties: dict[str, int], boxes: Sequence[AnswerBox] = (), spaces: Sequence[AnswerSpace] = ()
) -> Entry:
    """`difficulties` is by template id."""
    mistakes: dict[str, bytes] = {}
    logic: dict[str, bytes] = {}
    printed = [printed_question(item, difficulties[item.question.template], mistakes, logic) for item in copy.items]
    images: dict[str, bytes] = {}
    mistakes = {key: _without_images(wording, images) for key, wording in mistakes.items()}
    needed = FORMAT if any(each.booklet or each.none_of_these for each in printed) else PLAIN_FORMAT
    return Entry(_without_images(_encode(printed), images), mistakes, images, logic, needed, boxes, spaces)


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
        self._file, self._header = file, header
        self._mistakes: dict[str, bytes] = {}
        self._images: dict[str, bytes] = {}
        self._logic: dict[str, bytes] = {}
        self._started = False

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
            [replace(box, page=pages[box.page]) for box in entry.boxes],
            [replace(space, page=pages[space.page]) for space in entry.spaces],
        )
        if not self._started:
            # Every copy has the same forms, so the first tells the format.
            header = replace(self._header, format=entry.format)
            self._file.write(_encode(header).removesuffix(b"}") + b',"copies":[')
        self._file.write((b",\n" if self._started else b"\n") + _encode(copy))
        self._mistakes |= entry.mistakes
        self._images |= entry.images
        self._logic |= entry.logic
        self._started = True

    def finish(self) -> None:
        self._file.write(b'\n],"mistakes":{')
        self._write_members(self._mistakes)
        for section, members in ((b"images", self._images), (b"logic", self._logic)):
            if members:
                self._file.write(b'\n},"%s":{' % section)
                self._write_members(members)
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
    if (found := msgspec.json.decode(content, type=_Format).format) not in (PLAIN_FORMAT, FORMAT):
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
