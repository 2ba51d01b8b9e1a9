"""How common each of a template's mistakes is."""

from collections.abc import Iterable, Mapping
from math import prod

from msgspec import Struct

from quizgen.model.answer import Explanation

CLASSIC, COMMON, RARE = 2.0, 1.0, 0.2
"""How likely a mistake of each grade is, beside a common one."""


class Commonness(Struct, frozen=True):
    """A mistake that is neither classic nor rare is common. Rare ones are recognised when typed, and never offered."""

    classic: frozenset[str] = frozenset()
    rare: frozenset[str] = frozenset()

    def grade(self, mistake: str) -> str:
        return "classic" if mistake in self.classic else "rare" if mistake in self.rare else "common"

    def odds(self, mistake: str) -> float:
        return CLASSIC if mistake in self.classic else RARE if mistake in self.rare else COMMON

    def is_offered(self, explanation: Explanation) -> bool:
        return self.rare.isdisjoint(explanation)

    def likeliest_first(
        self, explanations: Iterable[Explanation], evidence: Mapping[str, float] | None = None
    ) -> tuple[Explanation, ...]:
        """Ties keep their order. `evidence` is how many times likelier a learner's answers make each mistake."""
        known = evidence or {}

        def likelihood(explanation: Explanation) -> float:
            return prod([self.odds(mistake) * known.get(mistake, 1) for mistake in explanation])

        return tuple(sorted(explanations, key=likelihood, reverse=True))
