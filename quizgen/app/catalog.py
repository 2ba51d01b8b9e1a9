"""Finding the bank that a command should use."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from msgspec import Struct

from quizgen.bank.bank import Bank

BUILT_IN = Path(import_module("quizgen.question_bank").__path__[0], "cnn")


def open_bank(folders: Sequence[Path] | None = None) -> Bank:
    return Bank(folders, BUILT_IN / "mistakes") if folders else Bank([BUILT_IN])


class Entry(Struct, frozen=True):
    id: str
    topic: str
    skill: str
    kind: str
    languages: tuple[str, ...]
    title: str
    difficulty: int
    prerequisites: tuple[str, ...]
    calculator: bool


def list_bank(
    folders: Sequence[Path] | None, topics: Sequence[str] | None, templates: Sequence[str] | None, lang: str
) -> list[Entry]:
    return [
        Entry(t.id, t.topic, t.skill, t.kind, t.languages, t.title(lang), t.difficulty, t.prerequisites, t.calculator)
        for t in sorted(open_bank(folders).select(topics, templates), key=lambda template: template.topic)
    ]
