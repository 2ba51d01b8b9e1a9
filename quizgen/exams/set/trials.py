"""Trying out, while templates are chosen, whether a copy can hold a question from each."""

from collections.abc import Sequence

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
        # Which questions give each other away depends on the order of drawing, so that is tried apart.
        self._so_far = QuestionsSoFar(may_tell=True)
        self._on_networks: dict[str, list[tuple[Slot, Template]]] = {}

    def admit(self, slot: Slot, template: Template, seed: int) -> bool:
        """Notes the slot, if it has a question that neither repeats nor gives away those of the slots before."""
        if not draw_question(template, slot, LARGEST_GRID, seed, self._so_far, ENGLISH):
            return False
        if not slot.network:
            return True
        together = [*self._on_networks.get(slot.network, ()), (slot, template)]
        if not any(_share_a_copy(together, derive_seed(seed, attempt)) for attempt in range(_ATTEMPTS)):
            return False
        self._on_networks[slot.network] = together
        return True


def _share_a_copy(slots: Sequence[tuple[Slot, Template]], seed: int) -> bool:
    so_far = QuestionsSoFar()
    return all(
        draw_question(template, slot, LARGEST_GRID, derive_seed(seed, place), so_far, ENGLISH)
        for place, (slot, template) in enumerate(sorted(slots, key=lambda each: urgency(*each)))
    )
