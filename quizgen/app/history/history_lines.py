"""The history file: JSON Lines in which each line stands alone, so files can be joined, split or filtered."""

from collections.abc import Iterator
from datetime import UTC
from io import BufferedReader, TextIOWrapper
from json import detect_encoding
from pathlib import Path

from msgspec import DecodeError, Raw, Struct, ValidationError, json, structs

from quizgen.learning.log import Attempt, Entry, StepEntry, Undo
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message, joined
from quizgen.store.names import MAX_ID_LENGTH, learner_name

FORMAT = 2
"""The newest. A line that format 1 can express is written as 1, so that earlier releases go on reading it."""
MAX_LINE = 10_000_000
MAX_NAMED = 10
_YEARS = range(1970, 9000)
_FIRST_KINDS = {"answer", "undo", "suspension", "settings", "reminder"}
_FIRST_SETTINGS = {"retention", "minutes", "new_skills", "lang", "rollover_hour", "exam_date"}


class HistoryLine(Struct, forbid_unknown_fields=True, gc=False):
    """One entry, with whose it is and its place in their log."""

    format: int
    learner: str
    position: int
    entry: Entry


class _Version(Struct):
    format: int


class _Outline(Struct, gc=False):
    """Those of an entry's fields that tell which format it needs."""

    kind: str
    changes: dict[str, Raw] = {}
    score: float | None = None
    parts: tuple[Raw, ...] = ()
    help: Raw = Raw()
    rare: tuple[str, ...] = ()
    part_skills: Raw = Raw()
    self_marked: Raw = Raw()

    @property
    def format(self) -> int:
        newer_fields = any(
            (self.score is not None, self.parts, self.help, self.rare, self.part_skills, self.self_marked)
        )
        return 1 if self.kind in _FIRST_KINDS and self.changes.keys() <= _FIRST_SETTINGS and not newer_fields else 2


_decode = json.Decoder(HistoryLine).decode
_outline = json.Decoder(_Outline).decode


def encode_line(learner: str, position: int, entry: str) -> bytes:
    """`entry` is JSON already."""
    line = {"format": _outline(entry).format, "learner": learner, "position": position, "entry": Raw(entry)}
    return json.encode(line) + b"\n"


def read_lines(file: BufferedReader, name: Path | Message) -> Iterator[tuple[int, HistoryLine]]:
    """Each good line with its number. Bad ones are reported together, after the last good one."""
    if file.peek().startswith(b"SQLite format 3\0"):
        raise UserError(
            "{name} is a database, not a history file. Import what this writes: quizgen history export "
            'other.jsonl --db "{name}"',
            name=name,
        )
    text = TextIOWrapper(file, detect_encoding(file.peek(4)[:4]), errors="surrogateescape")
    problems: list[Message] = []
    number = 0
    try:
        while len(problems) < MAX_NAMED and (line := text.readline(MAX_LINE)):
            number += 1
            if len(line) == MAX_LINE:
                problems.append(
                    Message("line {number}: longer than the limit of {most:,} characters", number=number, most=MAX_LINE)
                )
                break
            try:
                # Joining files leaves their byte order marks inside.
                if line := line.lstrip("\ufeff").strip():
                    yield number, _parse(line)
            except (ValueError, OverflowError, RecursionError, DecodeError, UserError) as error:
                problems.append(Message("line {number}: {cause:.200}", number=number, cause=_cause(line, error)))
    except UnicodeError:
        problems.append(Message("after line {number}: not readable as text", number=number))
    if len(problems) == MAX_NAMED:
        problems.append(Message("(stopped checking here)"))
    if problems:
        raise UserError(
            "Nothing was imported, because {file} has lines that cannot be read:\n  {problems}\n"
            "Make the file again with 'quizgen history export', or mend or delete those lines.",
            file=name,
            problems=joined(problems, "\n  "),
        )


def _parse(text: str) -> HistoryLine:
    line = _decode(text)
    entry = line.entry
    if not 1 <= line.format <= FORMAT:
        raise UserError("there is no format {number}", number=line.format)
    if entry.time.tzinfo is None:
        raise UserError("its time has no time zone; end it with Z for UTC")
    if entry.time.year not in _YEARS or entry.day.year not in _YEARS or not 0 <= line.position < 2**62:
        raise UserError("its time, day or position is out of range")
    ids = [entry.id]
    if isinstance(entry, Undo):
        ids.append(entry.answer)
    if isinstance(entry, StepEntry):
        ids.append(entry.of)
    if isinstance(entry, Attempt):
        ids.append(entry.sitting)
        if entry.graded and entry.graded.tzinfo is None:
            raise UserError("its time of grading has no time zone; end it with Z for UTC")
        if not (0 <= entry.duration_ms < 2**62 and 0 <= entry.option_count < 1000):
            raise UserError("its duration_ms or option_count is out of range")
        if not all(entry.explanations) or not all(map(all, entry.traps)):
            raise UserError("one of its explanations names no mistake")
        if entry.explanations and not set(entry.explanations) <= {way for trap in entry.traps for way in trap}:
            raise UserError("its explanations are not among its traps")
    if not all(0 < len(id) <= MAX_ID_LENGTH and id.isprintable() for id in ids):
        raise UserError("an id needs 1 to {most} printable characters", most=MAX_ID_LENGTH)
    line.learner = learner_name(line.learner)
    if entry.time.utcoffset():
        line.entry = structs.replace(entry, time=entry.time.astimezone(UTC))
    return line


def _cause(text: str, error: Exception) -> Message | Exception:
    """Why a line cannot be read, in the plainest words that fit."""
    if isinstance(error, UnicodeError):
        return Message("not UTF-8 text")
    try:
        version = json.decode(text, type=_Version).format
    except ValidationError:
        return Message("not a line of a quizgen history")
    except (ValueError, DecodeError, RecursionError):
        return Message("not a whole JSON object; the file may be cut short, reformatted or of another kind")
    return Message("written by a newer release of quizgen; upgrade to read it") if version > FORMAT else error
