"""How long this learner takes over a question."""

from msgspec import Struct

USUAL_SECONDS = 40.0
LONGEST_SECONDS = 300
"""A plain question left open for longer than this was a break, not work."""
_LONGEST_OF_ALL = 1800
_FURTHER_PART, _WRITING = 0.5, 2
_OVERALL_STEP, _SKILL_STEP = 0.15, 0.4


def question_size(parts: int, open_parts: int) -> float:
    """How many plain questions one is worth in time. The parts share the reading of their stem."""
    return 1 + _FURTHER_PART * (parts - 1) + _WRITING * open_parts


def was_break(seconds: float, size: float) -> bool:
    return seconds > min(LONGEST_SECONDS * size, _LONGEST_OF_ALL)


class Pace(Struct):
    """Moving averages, in seconds for a plain question, so that one long table does not slow them all."""

    overall: float = USUAL_SECONDS
    skills: dict[str, float] = {}
    first: float = USUAL_SECONDS
    """For a skill's first question."""
    sizes: dict[str, float] = {}
    """The usual size of a skill's questions, once it has had one that is not plain."""

    def seconds(self, skill: str, size: float | None = None) -> float:
        return self.skills.get(skill, self.overall) * (size or self.sizes.get(skill, 1))

    def observe(self, skill: str, seconds: float, first: bool = False, size: float = 1) -> None:
        if size > 1 or skill in self.sizes:
            usual_size = self.sizes.get(skill, 1 if skill in self.skills else size)
            self.sizes[skill] = usual_size + _SKILL_STEP * (size - usual_size)
        if was_break(seconds, size):
            return
        seconds /= size
        usual = self.skills.get(skill, (self.overall + seconds) / 2)
        self.skills[skill] = usual + _SKILL_STEP * (seconds - usual)
        if size > 1:
            return
        self.overall += _OVERALL_STEP * (seconds - self.overall)
        if first:
            self.first += _OVERALL_STEP * (seconds - self.first)
