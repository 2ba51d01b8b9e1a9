"""A class's answers regrouped by slot. Each fact is kept once, with the students of whom it is true."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from msgspec import json
from numpy.typing import NDArray

from quizgen.exams.report.analysis import Floats
from quizgen.exams.report.facts import CopyFacts, Earned, Exposed, Fact, Given, PartEarned, Picked, Variant, Vote
from quizgen.exams.results import Slot

Rows = NDArray[np.integer[Any]]
"""Students in rising order, each as their index in `Results.graded`."""
Kind = TypeVar("Kind", bound=Fact)

_decode = json.Decoder(Earned | Exposed | Given | PartEarned | Picked | Variant | Vote).decode


class Observations:
    def __init__(self, slots: Sequence[Slot], students: int, copies: Iterable[CopyFacts]) -> None:
        """`copies` has an item for each of the `students`."""
        self.students = students
        self.answers = 0
        """Those that are not void."""
        self.wordings: defaultdict[str, dict[str, tuple[str, int]]] = defaultdict(dict)
        no_rows = partial(array, np.min_scalar_type(students).char)
        self._rows: dict[int, dict[bytes, array[int]]] = {slot.slot: defaultdict(no_rows) for slot in slots}
        for row, copy in enumerate(copies):
            for lang, keys in copy.wordings.items():
                self.wordings[lang] |= keys
            self.answers += len(copy.by_slot)
            for slot, lines in copy.by_slot.items():
                rows = self._rows[slot]
                for fact in lines.splitlines():
                    rows[fact].append(row)
        self.slots = [slot for slot in slots if self._rows[slot.slot] and slot.points and not slot.voided]
        """Those that count."""

    def facts(self, slot: Slot, *kinds: type[Kind]) -> Iterator[tuple[Kind, Rows]]:
        """In order of their first student."""
        tags = tuple([f'["{kind.__name__}"'.encode() for kind in kinds])
        for fact, rows in self._rows[slot.slot].items():
            if fact.startswith(tags):
                yield _decode(fact), np.frombuffer(rows, rows.typecode)

    def earned(self, slot: Slot) -> Floats:
        """For each student. NaN where the question is void on their copy."""
        points = np.full(self.students, np.nan)
        for fact, rows in self.facts(slot, Earned):
            points[rows] = fact.points
        return points

    def points(self) -> Floats:
        """By student and slot, of the copies on which every slot counts."""
        whole = np.ones(self.students, dtype=bool)
        for slot in self.slots:
            whole &= ~np.isnan(self.earned(slot))
        table = np.empty((whole.sum(), len(self.slots)))
        for column, slot in enumerate(self.slots):
            table[:, column] = self.earned(slot)[whole]
        return table

    def columns(self) -> Iterator["SlotAnswers"]:
        """One at a time, so that only one slot's arrays are in memory."""
        totals, maxima = self._totals
        maximum = sum(slot.points for slot in self.slots)
        for slot in self.slots:
            earned = self.earned(slot)
            students = np.flatnonzero(~np.isnan(earned))
            scale = (maximum - slot.points) / np.maximum(maxima[students] - slot.points, 1e-9)
            ability = np.round((totals[students] - earned[students]) * scale, 9)
            yield SlotAnswers(self, slot, students, earned[students], ability)

    @cached_property
    def _totals(self) -> tuple[Floats, Floats]:
        totals, maxima = np.zeros((2, self.students))
        for slot in self.slots:
            earned = self.earned(slot)
            totals += np.nan_to_num(earned)
            maxima += slot.points * ~np.isnan(earned)
        return totals, maxima


class SlotAnswers:
    """The arrays run parallel to `students`, who are those on whose copy the question counts."""

    def __init__(self, seen: Observations, slot: Slot, students: Rows, earned: Floats, ability: Floats) -> None:
        self._seen, self.slot, self.students, self.earned = seen, slot, students, earned
        self.ability = ability
        """The student's points on the other questions, scaled up where some of those were voided on their copy."""

    def facts(self, *kinds: type[Kind]) -> Iterator[tuple[Kind, Rows]]:
        """With places in the arrays."""
        return ((fact, self.students.searchsorted(rows)) for fact, rows in self._seen.facts(self.slot, *kinds))

    @property
    def credit(self) -> Floats:
        """The share of the points, from 0 to 1. A penalty counts as no credit."""
        return np.clip(self.earned / self.slot.points, 0, 1)
