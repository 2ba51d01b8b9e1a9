"""Questions with their answers, for reading or for scripts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from quizgen.app.catalog import open_bank
from quizgen.model.question import Question
from quizgen.model.seeds import random_seed
from quizgen.questions.instances import USUAL_OPTIONS
from quizgen.questions.series import question_series


def generate_questions(
    banks: Sequence[Path] | None,
    topics: Sequence[str] | None,
    templates: Sequence[str] | None,
    count: int,
    seed: int | None,
    lang: str,
    typed: bool,
) -> Iterator[Question]:
    chosen = open_bank(banks).select(topics, templates)
    return question_series(chosen, count, random_seed() if seed is None else seed, lang, 0 if typed else USUAL_OPTIONS)
