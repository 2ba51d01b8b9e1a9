"""A terminal of limited height: text is drawn to lines first, so that what matters is never scrolled away unread."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

import typer
from rich.console import Console
from rich.text import Text

from quizgen.cli.output import at_terminal
from quizgen.model.answer import Option
from quizgen.model.content import Block, Spans
from quizgen.model.question import Question
from quizgen.render.terminal import line_width, show_blocks, show_options, show_question, show_spans

Lines = list[str]
"""Lines of the screen, with their colours."""


class Pen:
    """Draws content to lines, as wide as a console."""

    def __init__(self, console: Console, lang: str) -> None:
        self.console, self.lang = console, lang

    def spans(self, spans: Spans, style: str = "") -> Lines:
        with self.console.capture() as drawn:
            show_spans(self.console, spans, self.lang, style)
        return _lines(drawn.get()) if spans else []

    def blocks(self, blocks: Iterable[Block], indent: int = 0, compact: bool = False) -> Lines:
        with self.console.capture() as drawn:
            show_blocks(self.console, blocks, self.lang, indent, compact)
        return _lines(drawn.get())

    def question(self, question: Question, compact: bool = False) -> Lines:
        with self.console.capture() as drawn:
            show_question(self.console, question, compact)
        return _lines(drawn.get())

    def options(self, options: Sequence[Option], compact: bool = False) -> Lines:
        with self.console.capture() as drawn:
            show_options(self.console, options, self.lang, compact)
        return tight(_lines(drawn.get()))

    def rule(self, done: float) -> Lines:
        """A line across the screen that doubles as the progress bar."""
        width = line_width(self.console)
        filled = round(done * width)
        with self.console.capture() as drawn:
            self.console.print(Text.assemble(("━" * filled, "cyan"), ("─" * (width - filled), "dim")))
        return _lines(drawn.get())


class Viewport:
    """Writes lines and reads replies. On a pipe it has no height, and never waits for a key."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self.interactive = at_terminal()
        self.written = 0
        """How many lines the screen has been given."""
        self._seen = 0
        if self.interactive:
            # Importing it gives `input` arrow keys. The Windows console has its own.
            with suppress(ImportError):
                import readline  # noqa: F401

    @property
    def height(self) -> int:
        """The lines above the one that the learner types on."""
        return max(self._console.height - 1, 5) if self.interactive else sys.maxsize

    @property
    def unread(self) -> int:
        """The lines written since the learner last typed."""
        return self.written - self._seen

    def write(self, lines: Sequence[str]) -> None:
        sys.stdout.write("".join([f"{line}\n" for line in lines]))
        sys.stdout.flush()
        self.written += len(lines)

    def read_line(self, prompt: str = "> ") -> str:
        typed = input(prompt)
        self.written += 1 + (len(typed) + 1) // self._console.width
        self._seen = self.written
        return typed

    def read_key(self) -> str:
        self._seen = self.written
        return typer.getchar()[:1].lower()


def tight(lines: Iterable[str]) -> Lines:
    return [line for line in lines if line.strip()]


def spaced(*pieces: Lines) -> Lines:
    """The pieces that are not empty, with an empty line between them."""
    return [line for piece in pieces if piece for line in ("", *piece)][1:]


def pages_of(pieces: Iterable[Lines], height: int) -> list[Lines]:
    """As few pages as keep each piece whole. One that is too long by itself breaks at an empty line, if it can."""
    pages: list[Lines] = []
    height = max(height, 3)
    for piece in filter(None, pieces):
        if len(piece) > height >= len(tight(piece)):
            piece = tight(piece)
        if pages and len(pages[-1]) + 1 + len(piece) <= height:
            pages[-1] = spaced(pages[-1], piece)
            continue
        while len(piece) > height:
            gaps = [index for index in range(height // 2, height + 1) if not piece[index].strip()]
            end = max(gaps, default=height)
            pages.append(piece[:end])
            piece = piece[end + bool(gaps) :]
        pages.append(piece)
    return pages or [[]]


def _lines(text: str) -> Lines:
    return text.split("\n")[:-1]
