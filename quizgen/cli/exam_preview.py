"""Showing an exam's draw."""

import sys
from itertools import groupby

from rich.console import Console

from quizgen.cli.language import message_language, say
from quizgen.cli.output import write_json
from quizgen.exams.set.preview import Draw, Preview
from quizgen.model.content import BOLD, Span
from quizgen.model.phrases import Message
from quizgen.render.terminal import make_console, show_question, show_spans
from quizgen.render.terminal_bank import show_table


def show_draw(preview: Preview, as_json: bool, with_samples: bool = False) -> None:
    """The samples come first, so that the table stays on the screen."""
    if as_json:
        write_json(preview.draw)
    else:
        console = make_console()
        for each, question in zip(preview.draw.questions, preview.samples if with_samples else (), strict=False):
            show_spans(console, (Span(f"{each.slot}. {each.title}", BOLD),), question.lang, "cyan")
            show_question(console, question, compact=True)
            console.print()
        _show_slots(console, preview.draw)
        show_spans(console, (Span(say(_totals(preview.draw)), BOLD),), message_language())
    for note in preview.notes:
        print(say(note), file=sys.stderr)


def _show_slots(console: Console, draw: Draw) -> None:
    header = ("#", say("Template"), say("Form"), say("Points"), say("Min"), say("Title"))
    for number, slots in groupby(draw.questions, lambda each: each.section):
        if title := draw.sections[number - 1]:
            show_spans(console, (Span(title, BOLD),), message_language(), "cyan")
        rows = [
            (
                f"{each.slot}{'*' * each.pinned}",
                each.template,
                each.form,
                f"{each.points:g}",
                f"{each.minutes:g}",
                each.title,
            )
            for each in slots
        ]
        show_table(console, header, rows)
        console.print()
    if any(each.pinned for each in draw.questions):
        show_spans(console, (Span(say("* is pinned.")),), message_language(), "dim")


def _totals(draw: Draw) -> Message:
    minutes = max(round(draw.minutes), 1)
    totals = Message(
        "Questions: {questions}. Points: {points:g}. Estimated minutes: {minutes}",
        questions=len(draw.questions),
        points=draw.points,
        minutes=minutes,
    )
    if draw.duration is None:
        return Message("{totals}.", totals=totals)
    if minutes > draw.duration:
        return Message("{totals}, over the {duration:g} allowed.", totals=totals, duration=draw.duration)
    return Message("{totals} of {duration:g}.", totals=totals, duration=draw.duration)
