"""How a class did on each part or cell of the questions in parts."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct, field

from quizgen.exams.report.facts import PartEarned
from quizgen.exams.report.observations import Observations
from quizgen.exams.results import Slot, SlotPart
from quizgen.exams.score.grades import Results
from quizgen.model.content import Spans, running_spans


class PartResults(Struct):
    part: SlotPart
    name: Spans
    """What a blank is called, such as "conv2, parameters". Empty for any other part."""
    students: int = 0
    blanks: int = 0
    followed: int = 0
    """Answers that were right only given the student's own earlier ones."""
    earned: float = 0
    """The sum of the students' scores, each from 0 to 1."""
    mistakes: Counter[str] = field(default_factory=Counter)


def part_results(results: Results, seen: Observations, lang: str) -> Iterator[tuple[Slot, list[PartResults]]]:
    names = _blank_names(results, lang) if any(slot.parts for slot in seen.slots) else {}
    for slot in seen.slots:
        parts = {part.id: PartResults(part, names.get((slot.slot, part.id), ())) for part in slot.parts}
        for fact, students in seen.facts(slot, PartEarned):
            part, count = parts[fact.part], len(students)
            part.students += count
            part.blanks += count * fact.blank
            part.followed += count * fact.follows_through
            part.earned += count * fact.score
            part.mistakes.update(dict.fromkeys(fact.mistakes, count))
        if answered := [part for part in parts.values() if part.students]:
            yield slot, answered


def _blank_names(results: Results, lang: str) -> dict[tuple[int, str], Spans]:
    """From a copy in the page's language, if there is one."""
    copies = results.manifest.recipients
    copy = next((each for each in copies if lang in each.lang.split("+")), copies[0])
    return {
        (item.slot, part.id): running_spans(part.prompt[0])
        for item in results.manifest.paper(copy.copy).items
        for part in (item.translation if item.translation and item.translation.lang == lang else item.question).parts
        if part.is_blank and part.prompt
    }
