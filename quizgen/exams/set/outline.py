"""What all the copies of an exam share: its sections, and a slot for each question. It is plain data."""

from msgspec import Struct

from quizgen.exams.paper import Boxes, Form, NumberGrid
from quizgen.exams.set.blueprint import Asked, Section
from quizgen.exams.sheets import Place


class Slot(Struct, frozen=True):
    """One question of the exam. Each copy has it with numbers of its own, somewhere in its section."""

    template: str
    section: int
    """An index into the blueprint's sections."""
    form: Form
    options: int
    """The most that it shows. Without options, 0."""
    points: float = 1
    lines: int | None = None
    """Of working space, where the blueprint says."""
    network: str = ""
    """The name or file of the network that it asks about, where the blueprint gives one."""
    parts: tuple[tuple[str, float], ...] = ()
    """The id and the template's own points of each part, which are the same on every copy."""
    boxes: dict[str, Boxes] = {}


class Outline(Struct, frozen=True):
    sections: tuple[Section, ...]
    """Each with an entry in `ask` for every one of its slots."""
    slots: tuple[Slot, ...]
    """Section by section."""
    grid: NumberGrid

    @property
    def entries(self) -> list[Asked]:
        """For each slot, how a blueprint lists it."""
        return [entry for section in self.sections for entry in section.ask]

    @property
    def runs(self) -> list[list[tuple[int, Slot]]]:
        """The slots that may change places on a copy, with their numbers.

        All copies share one answer sheet and one table of marks, so a slot changes places only with its like.
        """
        runs: dict[object, list[tuple[int, Slot]]] = {}
        for number, slot in enumerate(self.slots, 1):
            likeness = slot.section, slot.form, slot.points, slot.lines, slot.parts
            runs.setdefault(likeness if self.sections[slot.section].shuffle else number, []).append((number, slot))
        return list(runs.values())

    @property
    def places(self) -> list[Place]:
        """What each question number needs on the answer sheet."""
        places: dict[int, Place] = {}
        for run in self.runs:
            form, options = run[0][1].form, max(slot.options for _, slot in run)
            places |= {number: Place(form, options, self.grid if form == "number" else None) for number, _ in run}
        return [places[number] for number in sorted(places)]
