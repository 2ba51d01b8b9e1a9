"""Questions with their answers, for reading or for scripts."""

from collections.abc import Iterator

from quizgen.app.catalog import Selection
from quizgen.model.question import Question
from quizgen.model.seeds import random_seed
from quizgen.questions.series import question_series


def generate_questions(selection: Selection, count: int, seed: int | None, lang: str, mode: str) -> Iterator[Question]:
    _, chosen = selection.open()
    return question_series(chosen, count, random_seed() if seed is None else seed, lang, mode)
