"""What every kind of question has as a template in one language: its wording, its solution and its mistakes."""

from quizgen.bank.declarations import MAX_MISTAKES
from quizgen.bank.literal import literal
from quizgen.formats.importing.foreign import ForeignQuestion, Text, Unusable
from quizgen.formats.importing.languages import language_of
from quizgen.formats.importing.markup import Rewriter, without_controls
from quizgen.model.phrases import Message, Phrase

IF_WRONG = Phrase("If your answer was wrong:")
NO_ROOM_FOR_FEEDBACK = Message(
    "a template has room for {most} mistakes, so the feedback on further wrong answers is in its solution.",
    most=MAX_MISTAKES,
)

Expected = list[str] | str | int
"""The typed answers that must be right, the word to choose, or how many options are right or items are shown."""


class Version:
    """The front matter, and the sections in one language. Without `lang`, the wording says which that is."""

    def __init__(self, question: ForeignQuestion, identifier: str, lang: str, rewriter: Rewriter) -> None:
        self.question, self.id, self.rewriter = question, identifier, rewriter
        self.wording, self.losses = rewriter.wording, rewriter.losses
        self.losses += question.losses
        self.expected: dict[str, Expected] = {}
        """By part, what a question drawn from the template must have for its key to have survived."""
        self.settings = {"id": identifier}
        self.prompt = self.wording(question.text)
        self.lang = lang or language_of(self.prompt)
        self.solution = [self.wording(question.if_right), self.wording(question.feedback)]
        self.more: list[tuple[str, str]] = []
        """The sections that say what is asked and what is right, which come before the solution."""
        self.below: list[tuple[str, str]] = []
        self._mistakes: list[str] = []
        if not self.prompt:
            raise Unusable("it has no wording. Write the question.")
        self.write()
        self.aside(IF_WRONG.text(self.lang), question.if_wrong)

    def write(self) -> None:
        """Adds what belongs to the kind of question."""
        raise NotImplementedError

    @property
    def front(self) -> list[str]:
        lines = [f"{key}:{'' if value.startswith(chr(10)) else ' '}{value}" for key, value in self.settings.items()]
        return lines + (["mistakes:", *self._mistakes] if self._mistakes else [])

    @property
    def sections(self) -> list[tuple[str, str]]:
        title = literal(" ".join(without_controls(self.question.name).split()))
        solution = "\n\n".join(filter(None, dict.fromkeys(self.solution)))
        return [("Title", title), ("Question", self.prompt), *self.more, ("Solution", solution), *self.below]

    def aside(self, lead: str, feedback: Text) -> None:
        """Feedback that no single wrong answer can carry goes into the solution."""
        if wording := self.wording(feedback):
            self.solution.append(f"*{lead}*\n\n{wording}")

    def add_mistake(self, changes: str, feedback: str) -> None:
        name = f"{self.id}.{len(self._mistakes) + 1}"
        self._mistakes.append(f"  {name}: {{{changes}}}")
        self.below.append((f"Mistake: {name}", feedback))
