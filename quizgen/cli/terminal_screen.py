"""A sitting as a person sees it in a terminal."""

import sys
from contextlib import suppress

from rich.text import Text

from quizgen.app.study import study_phrases as phrases
from quizgen.app.study.sitting import AskedQuestion
from quizgen.app.study.summary import Summary
from quizgen.model.answer import MAX_ANSWER_LENGTH
from quizgen.model.content import Blocks, Span, Spans, led_by
from quizgen.model.marking import Verdict
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.render.terminal import line_width, make_console, show_blocks, show_question, show_spans

HINT_OFFER = Phrase("For a hint, type `hint`.")
GO_ON = Phrase("Press Enter to go on, or type `u` to undo a slip.")


class TerminalScreen:
    asks_each_part = True

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._console = make_console()
        self._interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self._showed_working = False
        self._at_prompt = False
        if self._interactive:
            # Importing it gives `input` arrow keys. The Windows console has its own.
            with suppress(ImportError):
                import readline  # noqa: F401

    def ask(self, asking: AskedQuestion) -> None:
        if asking.number == 1:
            self._say(phrases.KEYS.spans(self._lang), "dim")
        self._rule((asking.number - 1) / asking.total)
        number = phrases.NUMBER.spans(self._lang, number=asking.number, total=asking.total)
        reason = phrases.REASONS.get(asking.reason)
        tag = (Span(" · "), *reason.spans(self._lang)) if reason else ()
        self._say((*number, Span(" · "), Span(asking.title), *tag), "bold")
        self._console.print()
        question = asking.question
        if question.in_parts:
            show_blocks(self._console, question.prompt, question.lang)
        else:
            show_question(self._console, question)
            self._console.print()
            self._say(question.answer.directions(question.lang), "dim")

    def ask_part(self, question: Question, part: Part) -> None:
        self._console.print()
        show_blocks(self._console, question.lettered(part, part.prompt), question.lang)
        offer = (Span(" "), *HINT_OFFER.spans(self._lang)) if part.hints else ()
        self._say((*part.answer.directions(question.lang), *offer), "dim")

    def hint(self, hint: Blocks) -> None:
        lead = phrases.HINT if hint else phrases.NO_HINT
        show_blocks(self._console, led_by(lead.spans(self._lang), hint), self._lang, indent=2)

    def read(self) -> str:
        self._at_prompt = True
        typed = input("> ")
        self._at_prompt = False
        if not self._interactive:
            self._say((Span(typed[:MAX_ANSWER_LENGTH]),))
        return typed

    def ask_again(self, advice: Spans) -> None:
        self._say(phrases.NOT_READ.spans(self._lang, hint=advice), "yellow")

    def skipped(self) -> None:
        self._say(phrases.SKIPPED.spans(self._lang), "dim")

    def suspended(self, skill: str) -> None:
        self._say(phrases.SUSPENDED.spans(self._lang, skill=skill), "dim")

    def undone(self, done: bool) -> None:
        self._say((phrases.UNDONE if done else phrases.NOTHING_TO_UNDO).spans(self._lang), "yellow")

    def marked(self, question: Question, verdict: Verdict | None) -> None:
        console, lang = self._console, self._lang
        self._showed_working = not (verdict and verdict.correct)
        if verdict and verdict.correct:
            self._say((Span("✓ "), *phrases.RIGHT.spans(lang)), "bold green")
            return
        if verdict and question.in_parts:
            console.print()
            for part, marked in zip(question.typed_parts, verdict.parts, strict=True):
                show_blocks(console, question.lettered(part, phrases.part_verdict(part, marked, lang)), lang)
        else:
            if verdict:
                self._say((Span("✗ "), *phrases.WRONG.spans(lang)), "bold red")
            show_blocks(console, phrases.answer_blocks(question), lang)
        for heading, feedback in phrases.feedback_sections(question, verdict) if verdict else ():
            console.print()
            self._say(heading, "bold yellow")
            show_blocks(console, feedback, lang, indent=2)
        if question.solution:
            console.print()
            self._say(phrases.WORKING.spans(lang), "bold")
            show_blocks(console, question.solution, lang, indent=2)

    def pause(self) -> str:
        """Waits after the working is shown, which the next question would scroll away."""
        if not (self._interactive and self._showed_working):
            return ""
        self._console.print()
        self._say(GO_ON.spans(self._lang), "dim")
        return input()

    def finish(self, summary: Summary, asked: bool) -> None:
        if not asked:
            for line in phrases.empty_sitting_lines(summary, self._lang):
                self._say(line)
            return
        if self._at_prompt:
            self._console.print()
        self._rule(1)
        show_blocks(self._console, phrases.summary_blocks(summary, self._lang), self._lang)

    def _rule(self, done: float) -> None:
        """A line across the screen that doubles as the progress bar."""
        width = line_width(self._console)
        filled = round(done * width)
        self._console.print(Text.assemble("\n", ("━" * filled, "cyan"), ("─" * (width - filled), "dim")))

    def _say(self, spans: Spans, style: str = "") -> None:
        show_spans(self._console, spans, self._lang, style)
