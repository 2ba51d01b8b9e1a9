"""The words that a learner can type in place of an answer."""

from quizgen.model.phrases import Phrase
from quizgen.model.question import Part
from quizgen.model.reading import normalise

DONT_KNOW = Phrase("?, idk, i don't know, i dont know, don't know, dont know", context="typed")
SKIP = Phrase("s, skip", context="typed")
UNDO = Phrase("u, undo", context="typed")
SUSPEND = Phrase("suspend", context="typed")
HINT = Phrase("hint", context="typed")
STEPS = Phrase("steps, step", context="typed")
LESSON = Phrase("lesson", context="typed")
WORKING = Phrase("working", context="typed")
GUESSED = Phrase("guessed, i guessed, guess", context="typed")
HELP = Phrase("help", context="typed")
YES = Phrase("y, yes", context="typed")
NO = Phrase("n, no", context="typed")
QUIT = Phrase("q, quit, exit", context="typed")


def command_word(typed: str, part: Part) -> str:
    """The line as a command. It is empty where the word is a known answer, as "s" or "q" is in some subjects."""
    answers = {normalise(value) for value in (part.answer.key, *part.answer.wrong) if isinstance(value, str)}
    word = normalise(typed)
    return "" if word in answers else word
