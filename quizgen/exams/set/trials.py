"""Trying out, while templates are chosen, whether a copy can hold a question from each."""

from collections.abc import Sequence

from msgspec.structs import replace

from quizgen.bank.template import Template
from quizgen.exams.set.forms import draw_question, urgency
from quizgen.exams.set.number_grid import LARGEST_GRID
from quizgen.exams.set.outline import Slot
from quizgen.exams.set.so_far import QuestionsSoFar
from quizgen.model.languages import ENGLISH
from quizgen.model.seeds import derive_seed

_ATTEMPTS = 3


class Trials:
    def __init__(self) -> None:
        self._so_far = QuestionsSoFar()
        self._on_networks: dict[str, list[tuple[Slot, Template]]] = {}

    def admit(self, slot: Slot, template: Template, seed: int) -> bool:
        """Notes the slot, if it has a question that neither repeats nor gives away those of the slots before."""
        if not draw_question(template, replace(slot, guarded=False), LARGEST_GRID, seed, self._so_far, ENGLISH):
            return False
        if not slot.network:
            return True
        together = [*self._on_networks.get(slot.network, ()), (slot, template)]
        if any(each.guarded for each, _ in together) and not any(
            _share_a_copy(together, derive_seed(seed, attempt)) for attempt in range(_ATTEMPTS)
        ):
            return False
        self._on_networks[slot.network] = together
        return True


def _share_a_copy(slots: Sequence[tuple[Slot, Template]], seed: int) -> bool:
    so_far = QuestionsSoFar()
    return all(
        draw_question(template, slot, LARGEST_GRID, derive_seed(seed, place), so_far, ENGLISH)
        for place, (slot, template) in enumerate(sorted(slots, key=lambda each: urgency(*each)))
    )
