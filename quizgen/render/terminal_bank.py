"""The bank as its author sees it: questions with their keys, and the list of templates."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from quizgen.model.content import BOLD, Span, value_span
from quizgen.model.phrases import Phrase
from quizgen.model.question import Question, name_mistakes
from quizgen.render.terminal import show_blocks, show_question, show_spans, styled, table_of

if TYPE_CHECKING:
    from quizgen.questions.audit import Audit

ANSWER = Phrase(en="Answer: {answer}", ar="الإجابة: {answer}")


def show_worked_question(console: Console, number: int, question: Question) -> None:
    lang = question.lang
    show_spans(console, (Span(f"{number}. {question.template}", BOLD),), "en", "cyan")
    show_question(console, question)
    console.print()
    label = f"{question.key.label}) " if question.key else ""
    answer = (Span(label), value_span(question.answer, question.unit))
    show_spans(console, ANSWER.spans(lang, answer=answer), lang, "bold green")
    show_blocks(console, question.solution, lang)
    console.print()
    for option in question.options:
        if option.explanations:
            names = name_mistakes(question.ways_to(option.value), lang)
            show_spans(console, (Span(f"{option.label}) "), *names), lang, "dim")
    if question.options:
        console.print()


def show_table(console: Console, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[styled([Span(str(cell))], "en") for cell in row] for row in rows]
    table = table_of([Text(title) for title in header], cells)
    for index, column in enumerate(table.columns):
        # Ids are there to be copied, so the last column gives way first.
        column.no_wrap = index < len(header) - 1
    console.print(table)


def show_audits(console: Console, audits: Sequence["Audit"]) -> None:
    rows = [
        (
            audit.template,
            f"{audit.variants:,}",
            "–" if audit.guessability is None else f"{audit.guessability:.0%}",
            audit.best_rule,
        )
        for audit in audits
        if not audit.errors
    ]
    if rows:
        show_table(console, ("Template", "Variants", "Guess", "Best blind rule"), rows)
        console.print()
    for audit in audits:
        for kind, style, problems in (("warning", "yellow", audit.warnings), ("error", "red", audit.errors)):
            for problem in problems:
                console.print(styled([Span(f"{kind}: {problem}")], "en", style), soft_wrap=True)
    errors, warnings = sum(len(audit.errors) for audit in audits), sum(len(audit.warnings) for audit in audits)
    console.print(f"Templates: {len(audits)}. Errors: {errors}. Warnings: {warnings}.")
