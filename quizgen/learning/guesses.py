"""The chance that a learner is guessing: a hidden Markov model of working, picking blindly and repeating one reply."""

from zlib import crc32

from msgspec import Struct

from quizgen.learning.log import Attempt

BLIND_AT_FIRST, REPEATING_AT_FIRST = 0.4, 0.1
"""Before any answer, a learner is taken to be as likely to guess as to work."""
STARTS_GUESSING, STARTS_WORKING = 0.1, 0.0002
"""The chances of a change between two answers of one sitting. Anyone may tire, or meet a question beyond them."""
RETURNS_GUESSING, RETURNS_WORKING = 0.2, 0.02
"""The chances of a change between sittings."""
REPEATS = 0.9
"""How often someone who sticks to one reply gives it again."""
TYPED_LUCK, LONG_TYPED_LUCK = 0.25, 0.1
"""The greatest chance that a typed guess hits a given answer of one character, such as a row's number, or of more."""


class Guessing(Struct):
    """The chances that the learner is guessing now, and the last reply, against which a repeat is seen."""

    blind: float = BLIND_AT_FIRST
    """The chance that each reply is picked at random."""
    repeating: float = REPEATING_AT_FIRST
    """The chance that one letter or number is being given whatever the question."""
    never: float = 1 - BLIND_AT_FIRST - REPEATING_AT_FIRST
    """The chance that no answer so far was a guess."""
    last_reply: str = ""
    last_question: int = 0
    """A checksum of its text."""
    last_sitting: str = ""

    @property
    def working(self) -> float:
        return 1 - self.blind - self.repeating

    def observe(self, answer: Attempt, if_working: float) -> None:
        """Updates the chances. `if_working` is the chance of this answer from someone who works the question out."""
        if answer.sitting == self.last_sitting:
            self._drift(STARTS_GUESSING, STARTS_WORKING)
        elif self.last_reply:
            self._drift(RETURNS_GUESSING, RETURNS_WORKING)
        reply = (answer.typed or "").strip("(). ").casefold()
        question = crc32(answer.question.prompt.encode())
        # A typed answer that no mistake explains is as likely either way.
        if answer.option_count or answer.correct or answer.explanations:
            if_blind = if_repeating = _chance_of_guess(answer, reply)
            # Typing the same again is only to be expected where the question is the same.
            if self.last_reply and (answer.option_count or question != self.last_question):
                if_repeating = (REPEATS if reply == self.last_reply else 0) + (1 - REPEATS) * if_blind
            total = self.working * if_working + self.blind * if_blind + self.repeating * if_repeating
            self.never *= if_working / total
            self.blind *= if_blind / total
            self.repeating *= if_repeating / total
        self.last_reply, self.last_question, self.last_sitting = reply, question, answer.sitting

    def _drift(self, to_guessing: float, to_working: float) -> None:
        """Allows for a change between working and guessing, or between the two ways of guessing."""
        into_each = to_guessing / 2
        kept = 1 - to_guessing - to_working
        self.never *= 1 - to_guessing
        self.blind = self.blind * kept + into_each
        self.repeating = self.repeating * kept + into_each


def _chance_of_guess(answer: Attempt, reply: str) -> float:
    """The chance of this answer from a blind guesser. One who types is assumed to hit only known wrong answers."""
    if answer.option_count:
        return 1 / answer.option_count
    if answer.correct:
        return TYPED_LUCK
    luck = TYPED_LUCK if len(reply) == 1 else LONG_TYPED_LUCK
    return min(luck, (1 - TYPED_LUCK) / max(1, len(answer.traps)))
