"""Questions that look mis-keyed, and groups of variants that were harder than the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import Literal

import numpy as np
from msgspec import Struct, structs

from quizgen.exams import analysis
from quizgen.exams.analysis import Flags
from quizgen.exams.observations import Observation, SlotAnswers
from quizgen.exams.results import Slot
from quizgen.model.question import Explanation

Rival = Explanation | str
"""What a wrong answer is on every copy: the mistakes that lead to it, or a statement's text."""
_MOST_VALUES = 8
_PASS_MARK = 0.5


class Miskey(Struct, frozen=True):
    slot: Slot
    rival: Rival
    strong: int
    """The stronger half of those who were offered the rival and answered."""
    chose_rival: int
    chose_key: int
    example: Observation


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
    votes: defaultdict[Rival, list[tuple[int, bool, bool]]] = defaultdict(list)
    for row, seen in enumerate(column.observations):
        if not (seen.answer.blank or seen.answer.rekeyed or seen.answer.overridden):
            for rival, (against, for_key) in _votes(seen).items():
                votes[rival].append((row, against, for_key))
    suspects = []
    for rival, cast in votes.items():
        rows, *sides = np.array(cast).T
        chose_rival, chose_key = (side.astype(bool) for side in sides)
        if analysis.looks_miskeyed(chose_rival, chose_key, column.ability[rows]):
            strong = analysis.stronger_half(column.ability[rows])
            counts = [int(each.sum()) for each in (strong, strong & chose_rival, strong & chose_key)]
            example = column.observations[rows[strong & chose_rival][0]]
            suspects.append(Miskey(column.slot, rival, counts[0], counts[1], counts[2], example))
    return min(suspects, key=lambda each: analysis.sign_test(each.chose_rival, each.chose_key), default=None)


def _votes(seen: Observation) -> dict[Rival, tuple[bool, bool]]:
    """For each rival on this copy, whether the student sided with it, and whether with the key."""
    answer, asked = seen.answer, seen.asked
    if answer.form == "written":
        return {}
    if answer.form == "several":
        agreed = {each.text: (each.label in answer.labels) == (each.label in answer.key) for each in asked.options}
        return {text: (not (agrees or answer.correct), agrees or answer.correct) for text, agrees in agreed.items()}
    wrong = asked.options or asked.wrong_answers
    votes: dict[Rival, tuple[bool, bool]] = {
        way: (way in answer.explanations, answer.correct) for each in wrong for way in each.explanations
    }
    if asked.has_statements:
        for each in wrong:
            if each.label not in answer.key:
                votes[each.text] = (each.label in answer.labels and not answer.correct, answer.correct)
    return votes


def harder_variants(columns: Sequence[SlotAnswers]) -> tuple[list[HarderVariants], int]:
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
    for trait, group in _groups(column.observations):
        p_value, expected = analysis.harder_test(passed, group, bands)
        size, inside, outside = (int(np.count_nonzero(each)) for each in (group, passed & group, passed & ~group))
        yield HarderVariants(column.slot, trait, size, inside, expected, len(group) - size, outside, p_value)


def _groups(observations: Sequence[Observation]) -> Iterator[tuple[Trait, Flags]]:
    """Chosen without a look at the answers, which keeps the tests fair. Traits with the same members count once."""
    known = set()
    for trait, rows in _traits(observations).items():
        large_enough = min(len(rows), len(observations) - len(rows)) >= analysis.FEWEST_STUDENTS
        if large_enough and (members := frozenset(rows)) not in known:
            known.add(members)
            group = np.zeros(len(observations), dtype=bool)
            group[list(members)] = True
            yield trait, group


def _traits(observations: Sequence[Observation]) -> dict[Trait, set[int]]:
    givens: defaultdict[str, defaultdict[float | str, set[int]]] = defaultdict(lambda: defaultdict(set))
    others: defaultdict[Trait, set[int]] = defaultdict(set)
    for row, seen in enumerate(observations):
        asked = seen.asked
        for name, value in asked.given.items():
            if isinstance(value, int | float | str):
                givens[name][value].add(row)
        others[Trait("lang", asked.lang)].add(row)
        for option in asked.options:
            if option.correct and asked.has_statements:
                others[Trait("statement", option.text)].add(row)
        for mistake in seen.answer.exposed if asked.options else ():
            others[Trait("offered", mistake)].add(row)
    traits: dict[Trait, set[int]] = {}
    for name, rows_by_value in givens.items():
        numbers = {value: rows for value, rows in rows_by_value.items() if not isinstance(value, str)}
        if len(rows_by_value) <= _MOST_VALUES or not numbers:
            traits |= {Trait("equals", name, str(value)): rows for value, rows in rows_by_value.items()}
        if len(numbers) > 2:
            middle = median_low(value for value, rows in numbers.items() for _ in rows)
            above = {row for value, rows in numbers.items() if value > middle for row in rows}
            traits[Trait("above", name, str(middle))] = above
            traits[Trait("at_most", name, str(middle))] = set().union(*numbers.values()) - above
    return traits | others
