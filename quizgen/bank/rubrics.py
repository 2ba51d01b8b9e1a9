"""An open question's `# Rubric` and `# Answer`, with its points and the space that it wants."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import zip_longest

from msgspec import Struct

from quizgen.bank.sections import FileSection
from quizgen.bank.source import Location, Node, Passage
from quizgen.bank.wording import Translate, Translations
from quizgen.model.values import Number, divide, format_number

MAX_CRITERIA = 30
MAX_LINES = 24

_POINTS = r"\d{1,3}(?:\.\d{1,2})?"
_CRITERION = re.compile(rf"[-*+] +({_POINTS}) *: *(.+)")
_CONTINUATION = re.compile(r"\s+(?![-*+] )\S")
_SPACE = re.compile(r"(drawing)?[ ,]*(?:(\d{1,3})(?: lines?)?)?")


class Rubric(Struct, frozen=True, kw_only=True):
    criteria: tuple[tuple[Number, Translations], ...]
    cap: Number | None
    model: Translations | None
    lines: int
    drawing: bool

    @property
    def points(self) -> Number:
        return self.cap or sum(worth for worth, _ in self.criteria)

    @property
    def wordings(self) -> list[Translations]:
        return [wording for _, wording in self.criteria] + ([self.model] if self.model else [])


def read_rubric(
    section: FileSection, model: FileSection | None, settings: Mapping[str, Node], wording: Translate
) -> Rubric:
    """`settings` are this question's or part's own `points`, `cap` and `space`."""
    criteria = _criteria(section)
    total = sum(worth for worth, _ in criteria)
    cap = read_points(settings["cap"]) if "cap" in settings else None
    if cap and cap > total:
        raise settings["cap"].error(
            "the rubric on line {line} adds up to only {total}. Lower this cap, or add criteria.",
            line=section.line,
            total=format_number(total),
        )
    if "points" in settings and (points := read_points(settings["points"])) != (cap or total):
        if cap:
            raise settings["cap"].error("a capped rubric is worth its cap. Make 'points' the same, or remove it.")
        raise section.error(
            "this rubric adds up to {total}, but line {line} gives 'points' as {points}. Change one of them. "
            "If only some of the criteria are needed, write 'cap' in place of 'points'.",
            total=format_number(total),
            line=settings["points"].line,
            points=format_number(points),
        )
    lines, drawing = _space(settings["space"]) if "space" in settings else (0, False)
    return Rubric(
        criteria=tuple((worth, wording(passages)) for worth, passages in criteria),
        cap=cap if cap != total else None,
        model=wording(model.passages) if model else None,
        lines=lines,
        drawing=drawing,
    )


def read_points(node: Node) -> Number:
    if not re.fullmatch(_POINTS, node.text()) or not Fraction(node.text()):
        raise node.error("points are a number above 0, such as 2 or 0.5.")
    return divide(Fraction(node.text()), 1)


def _space(node: Node) -> tuple[int, bool]:
    space = _SPACE.fullmatch(node.text())
    if not space or not space[0] or not 0 < int(space[2] or 1) <= MAX_LINES:
        raise node.error("space is a number of lines up to {most}, or 'drawing', or 'drawing 12'.", most=MAX_LINES)
    return int(space[2] or 0), bool(space[1])


def _criteria(section: FileSection) -> list[tuple[Number, Mapping[str, Passage]]]:
    lists: dict[str, list[Passage]] = {}
    worths: dict[str, list[Number]] = {}
    for lang, passage in section.passages.items():
        for number, line in enumerate(passage.text.split("\n"), passage.line):
            if criterion := _CRITERION.fullmatch(line.strip()):
                lists.setdefault(lang, []).append(Passage(passage.path, number, criterion[2]))
                worths.setdefault(lang, []).append(read_points(Node(passage.path, number, criterion[1])))
            elif lang in lists and _CONTINUATION.match(line):
                above = lists[lang][-1]
                lists[lang][-1] = Passage(above.path, above.line, f"{above.text}\n{line.strip()}")
            elif line.strip():
                raise Location(passage.path, number).error("write each criterion on one line, as '- 1: Says no'.")
    first, *others = worths.values()
    if any(other != first for other in others):
        raise section.error("give the same criteria, with the same points, in each language.")
    if len(first) > MAX_CRITERIA:
        raise section.error("a rubric may have at most {most} criteria.", most=MAX_CRITERIA)
    return list(zip(first, side_by_side(lists), strict=True))


def side_by_side(lists: Mapping[str, Sequence[Passage]]) -> list[Mapping[str, Passage]]:
    """The first entry in each language, then the second, and so on."""
    rows = zip_longest(*lists.values())
    return [{lang: passage for lang, passage in zip(lists, row, strict=True) if passage} for row in rows]
