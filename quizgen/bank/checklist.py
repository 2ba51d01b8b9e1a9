"""Options typed as a checklist below the question, turned into the sections that a pool of statements has."""

import re
from typing import NamedTuple

from quizgen.bank.sections import FileSection, is_fence
from quizgen.bank.source import Location, Passage
from quizgen.model.answer import LABELS

# Loosely spaced, but *[X]* and [X]² are chemistry.
_OPTION = re.compile(r"(?:[-+–•]\s*|\*\s+)\[\s*([xX]?)\s*\](?:\s+|(?<!X\])(?!\())(\S.*)")
_FEEDBACK = re.compile(r"[ \t]*>[ \t]?(.*)")
MAX_OPTIONS = 100


class _ListedOption(NamedTuple):
    ticked: bool
    line: int
    text: list[str]
    feedback: list[str]


def _split(passage: Passage) -> tuple[Passage, list[_ListedOption]]:
    """The wording above the list, and the list's options."""
    above: list[str] = []
    options: list[_ListedOption] = []
    fenced = False
    for number, line in enumerate(passage.text.split("\n"), passage.line):
        if not fenced and (option := _OPTION.fullmatch(line)):
            options.append(_ListedOption(bool(option[1]), number, [option[2]], []))
        elif not options:
            fenced ^= is_fence(line)
            above.append(line)
        elif feedback := _FEEDBACK.fullmatch(line):
            options[-1].feedback.append(feedback[1])
        elif not line.strip() or (line[0] in " \t" and not options[-1].feedback):
            options[-1].text.append(line.removeprefix("  "))
        else:
            raise Location(passage.path, number).error(
                "the options come last. Start one with '- [ ]' or '- [x]', and its feedback with '>'."
            )
    if len(options) > MAX_OPTIONS:
        raise Location(passage.path, options[0].line).error("a list may hold at most {most} options.", most=MAX_OPTIONS)
    return Passage(passage.path, passage.line, "\n".join(above).rstrip()), options


def has_checklist(section: FileSection) -> bool:
    return any(_split(passage)[1] for passage in section.passages.values())


def expand_checklist(question: FileSection, template: str, any_number: bool = False) -> list[FileSection]:
    """The question alone, then a `Right` or `Wrong` and any `Mistake` for each option. Empty without a checklist."""
    path, prompts, lists = question.path, {}, {}
    for lang, passage in question.passages.items():
        prompts[lang], lists[lang] = _split(passage)
    if not any(lists.values()):
        return []
    listed = next(iter(lists.values()))
    ticks = [option.ticked for option in listed]
    for lang, options in lists.items():
        if [option.ticked for option in options] != ticks:
            raise prompts[lang].error("each language needs the same options, ticked alike.")
    if len(ticks) < 2 or not (any_number or 0 < sum(ticks) < len(LABELS)):
        raise Location(path, listed[0].line).error(
            "list two options or more, and tick the right one: '- [x]'. Where none may be right, add 'several: any'."
        )
    sections = [FileSection(path, question.line, "Question", "", prompts)]
    for index, first in enumerate(listed):
        name, texts, feedback = f"{template}.{index + 1}", {}, {}
        for lang, options in lists.items():
            option = options[index]
            texts[lang] = Passage(path, option.line, "\n".join(option.text).strip())
            if remark := "\n".join(option.feedback).strip():
                feedback[lang] = Passage(path, option.line + 1, remark)
        sections.append(FileSection(path, first.line, "Right" if first.ticked else "Wrong", name, texts))
        if feedback:
            sections.append(FileSection(path, first.line, "Mistake", name, feedback))
    return sections
