"""Drawing the copies of an exam: the same templates on each, with different numbers and order."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b

from msgspec import Struct

from quizgen.bank.template import Template
from quizgen.model.content import Blocks
from quizgen.model.errors import UserError
from quizgen.model.question import Question
from quizgen.model.seeds import Dice, derive_seed
from quizgen.model.values import Value
from quizgen.questions.build import build_question
from quizgen.questions.series import identity, spread

MAX_QUESTIONS = 500
MAX_COPIES = 10_000
MAX_PRINTED_QUESTIONS = 250_000
_ATTEMPTS = 200


class Cover(Struct, frozen=True):
    title: str
    date: str = ""
    """As it is to be printed. Without one, students get a line to write it on."""


class Copy(Struct, frozen=True):
    name: str
    questions: tuple[Question, ...]


class _Paper:
    """Questions with the same wording and the same answer are one question, whatever their wrong options."""

    def __init__(self, lang: str) -> None:
        self.questions: dict[tuple[Blocks, Value], Question] = {}
        self._lang = lang

    def add(self, template: Template, seed: int) -> bool:
        for attempt in range(_ATTEMPTS):
            question = build_question(template, derive_seed(seed, attempt), self._lang)
            if self.questions.setdefault((question.prompt, question.answer), question) is question:
                return True
        return False


def check_size(questions: int, copies: int) -> None:
    if not 1 <= questions <= MAX_QUESTIONS:
        raise UserError(f"An exam cannot have {questions:,} questions. Give -n a number from 1 to {MAX_QUESTIONS}.")
    if not 1 <= copies <= MAX_COPIES:
        raise UserError(f"An exam cannot have {copies:,} copies. Give --copies a number from 1 to {MAX_COPIES:,}.")
    if questions * copies > MAX_PRINTED_QUESTIONS:
        raise UserError(
            f"{copies:,} copies of {questions} questions are more than the {MAX_PRINTED_QUESTIONS:,} questions "
            "that one exam can hold. Lower -n or --copies."
        )


def choose_templates(templates: Sequence[Template], count: int, seed: int, lang: str) -> list[Template]:
    """The template of each question. One that has too few different questions leaves its places to the others."""
    chosen: list[Template] = []
    available, paper = list(templates), _Paper(lang)
    while len(chosen) < count:
        if not available:
            raise UserError(
                f"Only {len(chosen)} different questions could be drawn from {_named(templates)}, and a copy needs "
                f"{count}. Lower -n, or choose more topics or templates."
            )
        for template in spread(available, count - len(chosen), derive_seed(seed, "templates", len(chosen))):
            if template not in available:
                continue
            if paper.add(template, derive_seed(seed, "trial", len(chosen))):
                chosen.append(template)
            else:
                available.remove(template)
    return chosen


def draw_copies(templates: Sequence[Template], count: int, seed: int, lang: str) -> Iterator[Copy]:
    """Copies one at a time. Two that differ only in the order of their options count as equal."""
    printed: set[bytes] = set()
    for number in range(1, count + 1):
        for attempt in range(_ATTEMPTS):
            questions = draw_questions(templates, derive_seed(seed, "copy", number, attempt), lang)
            if questions and (mark := fingerprint(questions)) not in printed:
                break
        else:
            raise UserError(
                f"Only {number - 1:,} different copies could be drawn from {_named(templates)}, not {count:,}. "
                "Lower --copies, or choose more topics or templates."
            )
        printed.add(mark)
        yield Copy(str(number), questions)


def draw_questions(templates: Sequence[Template], seed: int, lang: str) -> tuple[Question, ...] | None:
    """One copy's questions, or None when a template ran out of new ones."""
    paper = _Paper(lang)
    for index, template in enumerate(Dice(seed, "order").shuffled(templates)):
        if not paper.add(template, derive_seed(seed, "question", index)):
            return None
    return tuple(paper.questions.values())


def fingerprint(questions: Sequence[Question]) -> bytes:
    return blake2b("\0".join(map(identity, questions)).encode(), digest_size=16).digest()


def _named(templates: Sequence[Template]) -> str:
    ids = sorted({template.id for template in templates})
    return ", ".join(ids) if len(ids) <= 3 else f"the {len(ids)} chosen templates"
