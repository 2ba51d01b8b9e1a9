"""A bank's files as text, and the places in them at which faults are reported."""

import os
from importlib import import_module
from json import detect_encoding
from pathlib import Path

from msgspec import Struct

from quizgen.model.errors import UserError
from quizgen.model.phrases import Message

BUILT_IN = Path(import_module("quizgen.question_bank").__path__[0], "cnn")
MAX_FILE_BYTES = 200_000


class TemplateError(UserError):
    """A fault at a line of a bank file."""

    def __init__(self, path: Path, line: int, problem: str | Message, plural: str = "", /, **slots: object) -> None:
        self.path, self.line = path, line
        self.problem = problem if isinstance(problem, Message) else Message(problem, plural, **slots)
        super().__init__("{place}: {problem}", place=f"{path}:{line}", problem=self.problem)

    def at_seed(self, seed: int) -> "TemplateError":
        """The same fault, with the draw that showed it."""
        return TemplateError(self.path, self.line, "{problem} (seed {seed})", problem=self.problem, seed=seed)


class Location(Struct, frozen=True, gc=False):
    """A line of a bank file."""

    path: Path
    line: int

    def error(self, problem: str | Message, plural: str = "", /, **slots: object) -> TemplateError:
        return TemplateError(self.path, self.line, problem, plural, **slots)


class Node(Location, frozen=True):
    """A front-matter value. Scalars stay text: YAML's own typing turns `no` into False and `3:2` into 182."""

    value: "str | list[Node] | dict[str, Node]"

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.error("expected one value here. Put quotes around a value that starts with [ or {.")
        return self.value.strip()

    def items(self) -> "list[Node]":
        """A list, for which one value may stand."""
        if isinstance(self.value, list):
            return self.value
        return [self] if self.value else []

    def fields(self) -> "dict[str, Node]":
        if self.value and not isinstance(self.value, dict):
            raise self.error("expected lines of the form 'name: value' here, with a space after the colon.")
        return self.value if isinstance(self.value, dict) else {}

    def source(self) -> str:
        """As an expression. YAML has read a leading `[` as a list of its own, which is put back."""
        if isinstance(self.value, list):
            return "[" + ", ".join(item.source() for item in self.value) + "]"
        return self.text()


class Passage(Location, frozen=True):
    """A stretch of a file, with the line on which it starts."""

    text: str


def require_inside(path: Path, bank: Path) -> None:
    if not Path(os.path.realpath(path)).is_relative_to(bank.resolve()):
        raise UserError("{path} links to a file outside its bank. Copy that file in instead.", path=path)


def read_text(path: Path) -> str:
    """UTF-8 or UTF-16. No code page is guessed, since a wrong guess would change a key."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(
            "Cannot read {path}: {reason}. Check the name and its permissions.", path=path, reason=error.strerror
        ) from None
    if len(content) > MAX_FILE_BYTES:
        raise TemplateError(path, 1, "a bank file may hold at most {most:,} bytes. Split it up.", most=MAX_FILE_BYTES)
    try:
        text = content.decode(detect_encoding(content))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TemplateError(path, line, "this is not UTF-8 text. Use Save As, and choose the encoding UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
