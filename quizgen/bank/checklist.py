"""Options typed as a checklist below the question, turned into the sections that a pool of statements has."""

import re

from quizgen.bank.source import Passage, Section, TemplateError, is_fence
from quizgen.model.answer import LABELS

# Loosely spaced, but *[X]* and [X]² are chemistry.
_OPTION = re.compile(r"(?:[-+–•]\s*|\*\s+)\[\s*([xX]?)\s*\](?:\s+|(?<!X\])(?!\())(\S.*)")
_FEEDBACK = re.compile(r"[ \t]*>[ \t]?(.*)")
MAX_OPTIONS = 100


def _split(passage: Passage) -> tuple[Passage, list[tuple[bool, Passage, Passage]]]:
    """The wording above the list, and each option's tick, text and feedback."""
    lines = passage.text.split("\n")
    start, fenced = len(lines), False
    for index, line in enumerate(lines):
        fenced ^= is_fence(line)
        if not fenced and _OPTION.fullmatch(line):
            start = index
            break
    options: list[tuple[bool, int, list[str], list[str]]] = []
    for number, line in enumerate(lines[start:], passage.line + start):
        if option := _OPTION.fullmatch(line):
            options.append((bool(option[1].strip()), number, [option[2]], []))
        elif feedback := _FEEDBACK.fullmatch(line):
            options[-1][3].append(feedback[1])
        elif not line.strip() or (line[0] in " \t" and not options[-1][3]):
            options[-1][2].append(line.removeprefix("  "))
        else:
            raise TemplateError(
                passage.path,
                number,
                "the options come last. Start one with '- [ ]' or '- [x]', and its feedback with '>'.",
            )
    if len(options) > MAX_OPTIONS:
        raise TemplateError(
            passage.path, options[0][1], "a list may hold at most {max_options} options.", max_options=MAX_OPTIONS
        )
    return Passage(passage.path, passage.line, "\n".join(lines[:start]).rstrip()), [
        (
            ticked,
            Passage(passage.path, line, "\n".join(text).strip()),
            Passage(passage.path, line + 1, "\n".join(feedback).strip()),
        )
        for ticked, line, text, feedback in options
    ]


def expand_checklist(question: Section, template: str) -> list[Section]:
    """The question alone, then a `Right` or `Wrong` and any `Mistake` for each option. Empty without a checklist."""
    split = {lang: _split(passage) for lang, passage in question.passages.items()}
    if not any(options for _, options in split.values()):
        return []
    first, listed = next(iter(split.values()))
    ticks = [ticked for ticked, _, _ in listed]
    for wording, options in split.values():
        if [ticked for ticked, _, _ in options] != ticks:
            raise TemplateError(wording.path, wording.line, "each language needs the same options, ticked alike.")
    if len(ticks) < 2 or not 0 < sum(ticks) < len(LABELS):
        raise TemplateError(first.path, listed[0][1].line, "list two options or more, and tick the right one: '- [x]'.")
    sections = [Section("Question", "", question.line, {lang: wording for lang, (wording, _) in split.items()})]
    for index, ticked in enumerate(ticks):
        name, line = f"{template}.{index + 1}", listed[index][1].line
        texts = {lang: options[index][1] for lang, (_, options) in split.items()}
        sections.append(Section("Right" if ticked else "Wrong", name, line, texts))
        if feedback := {lang: options[index][2] for lang, (_, options) in split.items() if options[index][2].text}:
            sections.append(Section("Mistake", name, line, feedback))
    return sections
