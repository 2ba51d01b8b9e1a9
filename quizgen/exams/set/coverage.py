"""What a course wants of an exam as a whole: its essentials, and enough computed questions."""

from collections import Counter

from quizgen.bank.template import Template
from quizgen.bank.units import Course


class Coverage:
    """Keeps count of the templates chosen so far, in all sections."""

    def __init__(self, course: Course, questions: int) -> None:
        self.beyond = course.beyond
        self.uses: Counter[str] = Counter()
        self._missing = list(course.essentials)
        self._concepts_left = questions * (100 - course.computed_percent) // 100

    def add(self, template: Template) -> None:
        self.uses[template.id] += 1
        self._missing = [group for group in self._missing if template.id not in group]
        self._concepts_left -= template.kind != "computed"

    def rank(self, template: Template) -> tuple[bool, bool]:
        """Lowest for an essential that is still missing, and highest for one concept question too many."""
        one_too_many = template.kind != "computed" and self._concepts_left <= 0
        return not any(template.id in group for group in self._missing), one_too_many
