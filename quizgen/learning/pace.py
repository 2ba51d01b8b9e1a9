"""How long this learner takes over a question."""

from msgspec import Struct

LONGEST_SECONDS = 300
"""A question left open for longer than this was a break, not work."""
_OVERALL_STEP, _SKILL_STEP = 0.15, 0.4


class Pace(Struct):
    """Moving averages, in seconds."""

    overall: float = 40.0
    skills: dict[str, float] = {}

    def seconds(self, skill: str) -> float:
        return self.skills.get(skill, self.overall)

    def observe(self, skill: str, seconds: float) -> None:
        if seconds > LONGEST_SECONDS:
            return
        usual = self.skills.get(skill, (self.overall + seconds) / 2)
        self.skills[skill] = usual + _SKILL_STEP * (seconds - usual)
        self.overall += _OVERALL_STEP * (seconds - self.overall)
