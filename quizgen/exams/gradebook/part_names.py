"""The ways in which a header, a decision or an amendment may name one part of a question."""

import re

from quizgen.answers.choice import ARABIC_LABELS
from quizgen.formats.tables import folded
from quizgen.model.errors import UserError
from quizgen.model.question import Question
from quizgen.model.reading import normalise

_ARABIC_LETTER = re.compile(rf"^({'|'.join(sorted(ARABIC_LABELS, reverse=True))})(?=\W*\d*\W*$)")


def spelling(name: str) -> str:
    """A name without its case and punctuation, in which `1.2` still differs from `12`."""
    return "-".join(map(folded, re.split(r"(?<=\d)[\W_]+(?=\d)", normalise(name))))


def find_part(question: Question, name: str) -> str | None:
    """The id of the part with this id or printed label. After a dot an id goes first, and in brackets a label."""
    name = name.strip()
    bare = name.strip(" .:-_/()[]")
    labels = question.labels
    label = _ARABIC_LETTER.sub(lambda letter: ARABIC_LABELS[letter[1]], re.sub(r"(?i)^part\W+", "", bare))
    by_id = {part for part in labels if part == bare} or {part for part in labels if spelling(part) == spelling(bare)}
    by_label = {part for part, printed in labels.items() if printed == spelling(label)}
    by_label |= {each.parts[0].id for each in question.groups if len(each.parts) == 1 and each.letter == label.lower()}
    found = (by_id if name[:1] == "." else by_label if name[:1] in "([" else set()) or by_id | by_label
    if len(found) > 1:
        raise UserError(
            "'{name}' could be more than one part: {parts}. Write a part's id after a dot, or its letter in brackets.",
            name=bare,
            parts=listed_parts(question, found),
        )
    return found.pop() if found and bare else None


def part_named(question: Question, name: str) -> str:
    if part := find_part(question, name):
        return part
    if not question.in_parts:
        raise UserError("{template} has no parts.", template=question.template)
    raise UserError(
        "{template} has no part '{name}'. Its parts are: {parts}.",
        template=question.template,
        name=name.strip(" .:-_/()[]")[:40],
        parts=listed_parts(question),
    )


def listed_parts(question: Question, only: set[str] | None = None) -> str:
    return ", ".join([f"({label}) {part}" for part, label in question.labels.items() if not only or part in only])
