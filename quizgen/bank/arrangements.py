"""The `# Pairs` of a matching question and the `# Order` of an ordering one."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from quizgen.answers.arrangement import MAX_ITEMS
from quizgen.bank.checklist import MAX_OPTIONS
from quizgen.bank.front_matter import IDENTIFIER
from quizgen.bank.rubrics import side_by_side
from quizgen.bank.sections import FileSection
from quizgen.bank.source import Location, Node, Passage
from quizgen.bank.wording import Translate, Translations
from quizgen.model.errors import suggestion

_ENTRY = re.compile(r"(?:[-*+–•]|\d{1,3}[.)])\s+(\S.*)")
_SLIP = re.compile(rf"\s+[-*+–•]\s+({IDENTIFIER.pattern}) *: +(\S.*)")
_ARROW = re.compile(r"(?:^|(?<=\s))->(?=\s)")
_FORMULAS = (re.compile(r"`[^`]*`"), re.compile(r"\$[^$]*\$"))


class Slip(NamedTuple):
    """A known wrong pairing, or an item put before one that it should follow. Both count from 0."""

    item: int
    other: int
    mistake: str


class Arranged(Struct, frozen=True, kw_only=True):
    items: tuple[Translations, ...]
    shown: int
    """How many of the items one question has."""
    slips: tuple[Slip, ...]

    @property
    def is_pool(self) -> bool:
        return self.shown < len(self.items)

    @property
    def wordings(self) -> list[Translations]:
        return list(self.items)


class Order(Arranged, frozen=True, kw_only=True):
    """Its items are in the right order."""


class Pairs(Arranged, frozen=True, kw_only=True):
    choices: tuple[Translations, ...]
    rights: tuple[int, ...]
    """For each item, the place of its choice."""
    shuffled: bool
    """Whether the items are. The choices always are."""

    @property
    def wordings(self) -> list[Translations]:
        return [*self.items, *self.choices]

    @property
    def shares_choices(self) -> bool:
        return len(set(self.rights)) < len(self.rights)

    def choices_for(self, items: Sequence[int]) -> list[int]:
        """Those items' own choices and the extra ones. Where items share choices, these are classes, and all show."""
        if self.shares_choices:
            return list(range(len(self.choices)))
        left_out = set(self.rights) - {self.rights[item] for item in items}
        return [choice for choice in range(len(self.choices)) if choice not in left_out]


class _Entry(NamedTuple):
    passage: Passage
    slips: list[tuple[str, Passage]]


def read_order(section: FileSection, show: Node | None, wording: Translate) -> Order:
    lists = _entries(section)
    texts = {lang: [entry.passage for entry in entries] for lang, entries in lists.items()}
    items = tuple(map(wording, side_by_side(texts)))
    if len(items) < 3:
        raise section.error("list three things or more, in their right order.")
    slips: list[Slip] = []
    for lang, entries in lists.items():
        _refuse_repeats(texts[lang])
        for item, entry in enumerate(entries):
            above = [each.text for each in texts[lang][:item]]
            places = {str(place + 1): place for place in range(item)} | {
                text: place for place, text in enumerate(above)
            }
            slips += [Slip(item, _place(other, places), mistake) for mistake, other in entry.slips]
    return Order(items=items, shown=_shown(section, show, 3, len(items)), slips=tuple(dict.fromkeys(slips)))


def read_pairs(section: FileSection, show: Node | None, shuffled: bool, wording: Translate) -> Pairs:
    items: dict[str, list[Passage]] = {}
    choices: dict[str, list[Passage]] = {}
    patterns, slips = set(), []
    for lang, entries in _entries(section).items():
        sides = [_sides(entry.passage) for entry in entries]
        items[lang] = [item for item, _ in sides if item.text]
        _refuse_repeats(items[lang])
        choices[lang] = list({choice.text: choice for _, choice in sides}.values())
        texts = {choice.text: place for place, choice in enumerate(choices[lang])}
        patterns.add(tuple((bool(item.text), texts[choice.text]) for item, choice in sides))
        for entry, (item, right) in zip(entries, sides, strict=True):
            for mistake, wrong in entry.slips:
                if not item.text or wrong.text == right.text:
                    raise wrong.error("a mistake goes below an item, and names a choice that is wrong for it.")
                slips.append(Slip(items[lang].index(item), _place(wrong, texts), mistake))
    if len(patterns) > 1:
        raise section.error("list the same pairs in each language, and word a repeated choice alike each time.")
    rights = tuple(choice for has_item, choice in patterns.pop() if has_item)
    if len(rights) < 2 or len(texts) < 2:
        raise section.error("list two pairs or more, with two different choices or more.")
    pairs = Pairs(
        items=tuple(map(wording, side_by_side(items))),
        choices=tuple(map(wording, side_by_side(choices))),
        rights=rights,
        shown=_shown(section, show, 2, len(rights)),
        slips=tuple(dict.fromkeys(slips)),
        shuffled=shuffled,
    )
    if len(pairs.choices_for(range(pairs.shown))) > MAX_ITEMS:
        raise section.error("a question can show at most {most} choices. Remove some.", most=MAX_ITEMS)
    return pairs


def _entries(section: FileSection) -> Mapping[str, list[_Entry]]:
    lists: dict[str, list[_Entry]] = {}
    for lang, passage in section.passages.items():
        entries = lists[lang] = []
        for number, line in enumerate(passage.text.split("\n"), passage.line):
            if entry := _ENTRY.fullmatch(line.rstrip()):
                entries.append(_Entry(Passage(passage.path, number, entry[1]), []))
            elif entries and (slip := _SLIP.fullmatch(line.rstrip())):
                entries[-1].slips.append((slip[1], Passage(passage.path, number, slip[2])))
            elif line.strip():
                raise Location(passage.path, number).error(
                    "write each entry on one line that starts with '- ', and a mistake below it as '  - its-id: ...'."
                )
        if len(entries) > MAX_OPTIONS:
            raise section.error("a list may hold at most {most} options.", most=MAX_OPTIONS)
    if len({len(entries) for entries in lists.values()}) > 1:
        raise section.error("give the same number of entries in each language.")
    return lists


def _sides(entry: Passage) -> tuple[Passage, Passage]:
    """An item, which is empty beside an extra choice, and its choice. An arrow within a formula parts nothing."""
    bare, arrows = entry.text, []
    for formula in _FORMULAS:
        bare = formula.sub(lambda found: "x" * len(found[0]), bare)
        # Two prices look like maths, so dollar signs count only where the line is in doubt.
        if len(arrows := list(_ARROW.finditer(bare))) < 2:
            break
    if len(arrows) != 1:
        raise entry.error("write a pair with one arrow, as '- item -> choice', and an extra choice as '- -> choice'.")
    item, choice = entry.text[: arrows[0].start()], entry.text[arrows[0].end() :]
    return Passage(entry.path, entry.line, item.strip()), Passage(entry.path, entry.line, choice.strip())


def _refuse_repeats(items: Sequence[Passage]) -> None:
    lines: dict[str, int] = {}
    for item in items:
        if lines.setdefault(item.text, item.line) != item.line:
            raise item.error("this item is also on line {line}. Remove or reword one.", line=lines[item.text])


def _place(named: Passage, texts: Mapping[str, int]) -> int:
    if named.text not in texts:
        raise named.error(
            "after the mistake's id, copy one of the choices, or in an order one of the items above. {advice}",
            advice=suggestion(named.text, texts),
        )
    return texts[named.text]


def _shown(section: FileSection, show: Node | None, least: int, listed: int) -> int:
    most = min(listed, MAX_ITEMS)
    if show is None:
        if listed > most:
            raise section.error("a question can show at most {most} items. To draw some, add 'show: 5'.", most=most)
        return listed
    if show.text() not in map(str, range(least, most + 1)):
        raise show.error("show is how many items are drawn: from {least} to {most}.", least=least, most=most)
    return int(show.text())
