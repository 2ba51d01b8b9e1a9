"""See `quizgen.exams.old_blocks`."""

from quizgen.exams.old_blocks import with_figures

__all__ = ["with_figures"]
