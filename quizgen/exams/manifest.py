"""The record of what was printed. An exam is graded from this alone, whatever has happened to its bank since."""

from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Struct

from quizgen.exams.copies import Copy
from quizgen.model.content import Blocks
from quizgen.model.errors import UserError
from quizgen.model.question import Mistake, Question, mistakes_in
from quizgen.model.records import QuestionRecord, extended_record

FORMAT = 1


class PrintedQuestion(QuestionRecord, frozen=True, kw_only=True, gc=False):
    seed: int
    prompt_blocks: Blocks
    option_blocks: Blocks
    """One for each option."""
    solution_blocks: Blocks
    feedback: dict[str, int]
    """For each mistake behind an option, its place in `Manifest.mistakes`."""


class Student(Struct, frozen=True):
    id: str
    name: str


class PrintedCopy(Struct, frozen=True):
    copy: str
    student: Student | None
    pages: tuple[int, ...]
    """Zero-based pages of exam.pdf."""
    questions: tuple[PrintedQuestion, ...]


class Header(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    title: str
    date: str
    lang: str
    seed: int


class Manifest(Header, frozen=True, kw_only=True):
    copies: tuple[PrintedCopy, ...]
    mistakes: tuple[Mistake, ...]
    """Each wording once. Feedback may quote a question's numbers, so an id can occur many times."""

    def mistake(self, question: PrintedQuestion, mistake_id: str) -> Mistake:
        return self.mistakes[question.feedback[mistake_id]]


class ManifestWriter:
    """Writes a `Manifest` copy by copy, so that the copies are never all in memory."""

    def __init__(self, file: BinaryIO, header: Header) -> None:
        self._file = file
        self._encode = msgspec.json.Encoder().encode
        self._mistakes: dict[bytes, int] = {}
        self._separator = b"\n"
        file.write(self._encode(header).removesuffix(b"}") + b',"copies":[')

    def add(self, copy: Copy, pages: range) -> None:
        printed = PrintedCopy(copy.name, None, tuple(pages), tuple(map(self._printed, copy.questions)))
        self._file.write(self._separator + self._encode(printed))
        self._separator = b",\n"

    def finish(self) -> None:
        self._file.write(b'\n],"mistakes":[\n' + b",\n".join(self._mistakes) + b"\n]}\n")

    def _printed(self, question: Question) -> PrintedQuestion:
        places = self._mistakes
        return extended_record(
            PrintedQuestion,
            question,
            seed=question.seed,
            prompt_blocks=question.prompt,
            option_blocks=tuple([option.content for option in question.options]),
            solution_blocks=question.solution,
            feedback={
                mistake: places.setdefault(self._encode(question.mistakes[mistake]), len(places))
                for option in question.options
                for mistake in mistakes_in(option.explanations)
            },
        )


class _Format(Struct):
    format: int


def read_manifest(path: Path) -> Manifest:
    try:
        content = path.read_bytes()
        if (found := msgspec.json.decode(content, type=_Format).format) != FORMAT:
            raise UserError(f"{path} has format {found}, and this quizgen reads format {FORMAT}. Upgrade quizgen.")
        return msgspec.json.decode(content, type=Manifest)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Name the folder that quizgen exam wrote.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is damaged or is not an exam's manifest ({error}). Restore it.") from error
