"""Questions that look mis-keyed, and groups of variants that were harder than the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import median_low
from typing import Literal

import numpy as np
from msgspec import Struct, structs

from quizgen.exams.report import analysis
from quizgen.exams.report.analysis import Flags
from quizgen.exams.report.facts import Exposed, Given, Rival, Variant, Vote
from quizgen.exams.report.observations import Rows, SlotAnswers
from quizgen.exams.results import Slot

_MOST_VALUES = 8
_PASS_MARK = 0.5


class Miskey(Struct, frozen=True):
    slot: Slot
    rival: Rival
    strong: int
    """The stronger half of those who were offered the rival and answered."""
    chose_rival: int
    chose_key: int
    students: list[int]
    """The strong ones who chose the rival."""


class Trait(Struct, frozen=True, gc=False):
    """What some variants of a question have in common."""

    kind: Literal["equals", "above", "at_most", "statement", "offered", "lang"]
    name: str
    value: str = ""


class HarderVariants(Struct, frozen=True):
    slot: Slot
    trait: Trait
    size: int
    passed: int
    expected: float
    """Passes, judging by these students' other answers."""
    others: int
    others_passed: int
    p_value: float


def miskey_of(column: SlotAnswers) -> Miskey | None:
    votes: defaultdict[Rival, list[tuple[Vote, Rows]]] = defaultdict(list)
    for vote, rows in column.facts(Vote):
        votes[vote.rival].append((vote, rows))
    suspects = []
    for rival, cast in votes.items():
        rows = np.flatnonzero(_among(column, [voters for _, voters in cast]))
        chose_rival = _among(column, [voters for vote, voters in cast if vote.for_rival])[rows]
        chose_key = _among(column, [voters for vote, voters in cast if vote.for_key])[rows]
        if analysis.looks_miskeyed(chose_rival, chose_key, column.ability[rows]):
            strong = analysis.stronger_half(column.ability[rows])
            counts = [int(each.sum()) for each in (strong, strong & chose_rival, strong & chose_key)]
            students = column.students[rows[strong & chose_rival]].tolist()
            suspects.append(Miskey(column.slot, rival, counts[0], counts[1], counts[2], students))
    return min(suspects, key=lambda each: analysis.sign_test(each.chose_rival, each.chose_key), default=None)


def _among(column: SlotAnswers, groups: Iterable[Rows]) -> Flags:
    flags = np.zeros(len(column.students), dtype=bool)
    for rows in groups:
        flags[rows] = True
    return flags


def harder_variants(columns: Iterable[SlotAnswers]) -> tuple[list[HarderVariants], int]:
    """The clearest harder group of each question that has one, and the number of groups tested in the whole exam."""
    tested = [each for column in columns for each in _compare_variants(column)]
    adjusted = analysis.holm(np.array([each.p_value for each in tested]))
    found: dict[int, HarderVariants] = {}
    for each, p_value in sorted(zip(tested, adjusted, strict=True), key=lambda pair: pair[0].p_value):
        if p_value <= analysis.VARIANT_LEVEL:
            found.setdefault(each.slot.slot, structs.replace(each, p_value=float(p_value)))
    return list(found.values()), len(tested)


def _compare_variants(column: SlotAnswers) -> Iterator[HarderVariants]:
    passed, bands = column.credit >= _PASS_MARK, analysis.ability_bands(column.ability)
    for trait, group in _groups(column):
        p_value, expected = analysis.harder_test(passed, group, bands)
        size, inside, outside = (int(np.count_nonzero(each)) for each in (group, passed & group, passed & ~group))
        yield HarderVariants(column.slot, trait, size, inside, expected, len(group) - size, outside, p_value)


def _groups(column: SlotAnswers) -> Iterator[tuple[Trait, Flags]]:
    """Chosen without a look at the answers, which keeps the tests fair. Traits with the same members count once."""
    known = set()
    for trait, members in _traits(column).items():
        size = sum(map(len, members))
        if min(size, len(column.students) - size) >= analysis.FEWEST_STUDENTS:
            group = _among(column, members)
            if group.tobytes() not in known:
                known.add(group.tobytes())
                yield trait, group


def _traits(column: SlotAnswers) -> dict[Trait, list[Rows]]:
    givens: defaultdict[str, defaultdict[float | str, list[Rows]]] = defaultdict(lambda: defaultdict(list))
    others: defaultdict[Trait, list[Rows]] = defaultdict(list)
    for fact, rows in column.facts(Given, Variant, Exposed):
        if isinstance(fact, Given):
            givens[fact.name][fact.value].append(rows)
        elif isinstance(fact, Variant):
            others[Trait(fact.kind, fact.name)].append(rows)
        elif isinstance(fact, Exposed) and fact.as_option:
            others[Trait("offered", fact.mistake)].append(rows)
    traits: dict[Trait, list[Rows]] = {}
    for name, by_value in givens.items():
        numbers = {value: members for value, members in by_value.items() if not isinstance(value, str)}
        if len(by_value) <= _MOST_VALUES or not numbers:
            traits |= {Trait("equals", name, str(value)): members for value, members in by_value.items()}
        if len(numbers) > 2:
            each = [(value, rows) for value, members in numbers.items() for rows in members]
            middle = median_low(chain.from_iterable([value] * len(rows) for value, rows in each))
            traits[Trait("above", name, str(middle))] = [rows for value, rows in each if value > middle]
            traits[Trait("at_most", name, str(middle))] = [rows for value, rows in each if value <= middle]
    return traits | others
