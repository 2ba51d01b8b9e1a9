"""How long this learner takes over a question."""

from msgspec import Struct

USUAL_SECONDS = 40.0
LONGEST_SECONDS = 300
"""A question left open for longer than this was a break, not work."""
_OVERALL_STEP, _SKILL_STEP = 0.15, 0.4


class Pace(Struct):
    """Moving averages, in seconds."""

    overall: float = USUAL_SECONDS
    skills: dict[str, float] = {}
    first: float = USUAL_SECONDS
    """For a skill's first question."""

    def seconds(self, skill: str) -> float:
        return self.skills.get(skill, self.overall)

    def observe(self, skill: str, seconds: float, first: bool = False) -> None:
        if seconds > LONGEST_SECONDS:
            return
        usual = self.skills.get(skill, (self.overall + seconds) / 2)
        self.skills[skill] = usual + _SKILL_STEP * (seconds - usual)
        self.overall += _OVERALL_STEP * (seconds - self.overall)
        if first:
            self.first += _OVERALL_STEP * (seconds - self.first)
