"""Drawing the copies of an exam: the same templates on each, with different numbers and order."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b

from msgspec import Struct

from quizgen.bank.template import Template
from quizgen.model.content import plain_text
from quizgen.model.errors import UserError
from quizgen.model.question import Question
from quizgen.model.seeds import Dice, derive_seed
from quizgen.questions.series import Identity, fresh_question, spread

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
    available = list(templates)
    seen: set[Identity] = set()
    while len(chosen) < count:
        if not available:
            raise UserError(
                f"Only {len(chosen)} different questions could be drawn from {_named(templates)}, and a copy needs "
                f"{count}. Lower -n, or choose more topics or templates."
            )
        for template in spread(available, count - len(chosen), derive_seed(seed, "templates", len(chosen))):
            if template not in available:
                continue
            if fresh_question(template, derive_seed(seed, "trial", len(chosen)), seen, lang):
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
    seen: set[Identity] = set()
    questions = []
    for index, template in enumerate(Dice(seed, "order").shuffled(templates)):
        if not (question := fresh_question(template, derive_seed(seed, "question", index), seen, lang)):
            return None
        questions.append(question)
    return tuple(questions)


def fingerprint(questions: Sequence[Question]) -> bytes:
    """A concept's wrong statements count here, or a small exam of concepts would have very few copies."""
    seen = [(each.template, plain_text(each.prompt), each.given.get("statements")) for each in questions]
    return blake2b(repr(seen).encode(), digest_size=16).digest()


def _named(templates: Sequence[Template]) -> str:
    ids = sorted({template.id for template in templates})
    return ", ".join(ids) if len(ids) <= 3 else f"the {len(ids)} chosen templates"
