"""The bank as its author sees it: questions with their keys, and the list of templates."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.several import SeveralAnswer
from quizgen.answers.written import WrittenAnswer
from quizgen.model.blanks import blanks_in
from quizgen.model.content import BOLD, FORMULA, Span, Spans, bold, led_by, running_spans
from quizgen.model.languages import ENGLISH
from quizgen.model.lesson import Lesson
from quizgen.model.phrases import Message, Phrase, worded
from quizgen.model.question import Part, PartGroup, Question, name_mistakes
from quizgen.model.values import Number, format_number
from quizgen.render.terminal import show_blocks, show_question, show_spans, styled, table_of

if TYPE_CHECKING:
    from quizgen.questions.audit import Audit

ANSWER = Phrase("Answer: {answer}")
MODEL_ANSWER = Phrase("Model answer")
RUBRIC = Phrase("Rubric")
CAPPED_RUBRIC = Phrase("Rubric, up to a total of `{points}`")
NO_MISTAKE = Phrase("No listed mistake gives this")


def _show_solved(console: Console, heading: str, question: Question) -> None:
    lang = question.lang
    show_spans(console, (Span(heading, BOLD),), "en", "cyan")
    show_question(console, question)
    console.print()
    for group in question.groups or [PartGroup("", (), question.parts)]:
        if group.has_blanks:
            holding = tuple([block for block in group.wording or question.prompt if blanks_in([block])])
            letter = (Span(f"({group.letter})", FORMULA), Span(" ")) if group.letter else ()
            show_spans(console, (*letter, *ANSWER.spans(lang, answer=())), lang, "bold green")
            show_blocks(console, question.filled(holding, question.keys), lang)
            continue
        (part,) = group.parts
        answer, name = part.answer, _part_name(question, part)
        if isinstance(answer, WrittenAnswer):
            _show_rubric(console, name, answer, part.points, lang)
            continue
        option = answer.right_option
        key = (Span(f"{option.label}) "), *running_spans(option.content)) if option else (answer.span(answer.key),)
        show_spans(console, (*name, *ANSWER.spans(lang, answer=key)), lang, "bold green")
        if isinstance(answer, Arrangement):
            show_blocks(console, (answer.spelled_out(answer.key),), lang, compact=True)
    show_blocks(console, question.solution, lang)
    console.print()


def _show_rubric(console: Console, name: Spans, answer: WrittenAnswer, points: Number, lang: str) -> None:
    if answer.model:
        show_spans(console, (*name, *MODEL_ANSWER.spans(lang)), lang, "bold green")
        show_blocks(console, answer.model, lang)
    title = (CAPPED_RUBRIC if answer.cap else RUBRIC).spans(lang, points=format_number(points))
    show_spans(console, (*name, *title), lang, "bold green")
    for criterion in answer.rubric:
        worth = Span(f"[{format_number(criterion.points)}]", FORMULA)
        show_blocks(console, led_by((worth,), criterion.wording), lang)


def show_lesson(console: Console, lesson: Lesson) -> None:
    show_spans(console, bold(lesson.caption), lesson.lang, "cyan")
    show_blocks(console, lesson.blocks, lesson.lang)
    console.print()


def show_preview(console: Console, question: Question) -> None:
    """A solved question, with the feedback that each wrong option or known wrong answer would get."""
    lang = question.lang
    heading = Phrase("{template}, seed {seed}").text(lang, template=question.template, seed=question.seed)
    _show_solved(console, heading, question)
    explained: set[str] = set()
    for part in question.typed_parts:
        answer = part.answer
        none = answer.none if isinstance(answer, SeveralAnswer) else ""
        if answer.options:
            wrong = {
                option.value: f"{option.label}) "
                for option in answer.options
                if not option.correct and option.label != none
            }
        else:
            span = answer.slip_span if isinstance(answer, Arrangement) else answer.span
            wrong = {value: f"{span(value).text}: " for value in answer.wrong}
        for value, label in wrong.items():
            ways = question.named(answer.explain(value))
            if question.in_parts and not ways:
                continue
            names = name_mistakes(ways, lang) or NO_MISTAKE.spans(lang)
            show_spans(console, (*_part_name(question, part), Span(label), *names), lang, "yellow")
            for mistake in {each.id: each for way in ways for each in way if each.id not in explained}.values():
                if part.is_blank or isinstance(answer, Arrangement):
                    explained.add(mistake.id)  # Once is enough for a column or a list.
                show_blocks(console, mistake.feedback, lang)
        if wrong:
            console.print()


def _part_name(question: Question, part: Part) -> Spans:
    return (Span(f"({question.label(part)})", FORMULA), Span(" ")) if part.id else ()


def show_worked_question(console: Console, number: int, question: Question) -> None:
    lang = question.lang
    _show_solved(console, f"{number}. {question.template}", question)
    for option in question.options:
        if option.explanations:
            names = name_mistakes(question.named(option.explanations), lang)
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


def show_audits(console: Console, audits: Sequence["Audit"], lang: str = ENGLISH) -> None:
    """A row for each template that could be drawn, then every warning and error, then their counts."""

    def show(message: Message, style: str = "") -> None:
        console.print(styled([Span(message.text(lang))], ENGLISH, style), soft_wrap=True)

    templates = [audit for audit in audits if audit.kind != "lesson"]
    header = [Message("Template"), Message("Variants"), Message("Guess"), Message("Best blind rule")]
    rows = [
        (
            audit.template,
            f"{audit.variants:,}",
            "–" if audit.guessability is None else f"{audit.guessability:.0%}",
            worded(Message("none: the options keep their order") if audit.keeps_order else audit.best_rule, lang),
        )
        for audit in templates
        if not audit.errors
    ]
    if rows:
        show_table(console, [title.text(lang) for title in header], rows)
        console.print()
    for audit in audits:
        for warning in audit.warnings:
            show(Message("warning: {problem}", problem=warning), "yellow")
        for error in audit.errors:
            show(Message("error: {problem}", problem=error), "red")
    if any("(seed" in str(error) for audit in audits for error in audit.errors):
        show(Message("To repeat a draw: quizgen bank preview FILE --seed N"))
    if lessons := len(audits) - len(templates):
        show(Message("Lessons: {lessons}.", lessons=lessons))
    totals = Message(
        "Templates: {templates}. Errors: {errors}. Warnings: {warnings}.",
        templates=len(templates),
        errors=sum(len(audit.errors) for audit in audits),
        warnings=sum(len(audit.warnings) for audit in audits),
    )
    show(totals)
