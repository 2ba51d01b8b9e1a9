"""A question worked in steps: where the learner is, how each step was marked, and which hints lead to a part."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from quizgen.model.marking import PartVerdict, Verdict, mark_values, read_part, response_in_parts
from quizgen.model.question import Part, Question
from quizgen.model.values import Value


class Work(Struct, frozen=True):
    """How far a question has been worked in steps."""

    steps: Question
    """The question with a part for each step."""
    shown: int
    """How many of the first steps are worked for the learner."""
    verdicts: tuple[PartVerdict, ...] = ()
    """On the steps after those, as far as they are answered."""

    @property
    def count(self) -> int:
        return len(self.steps.parts)

    @property
    def number(self) -> int:
        """That of the current step, from 1."""
        return self.shown + len(self.verdicts) + 1

    @property
    def current(self) -> Part | None:
        """None once the last step is answered."""
        return self.steps.parts[self.number - 1] if self.number <= self.count else None

    @property
    def done(self) -> list[tuple[Part, PartVerdict | None]]:
        """The steps before the current one. One that was worked for the learner has no verdict."""
        verdicts: list[PartVerdict | None] = [*[None] * self.shown, *self.verdicts]
        return list(zip(self.steps.parts, verdicts, strict=False))

    def as_question(self, step: Part) -> Question:
        """One step as a question by itself, under the whole question's wording."""
        steps, working = self.steps, step.hints[-1] if step.hints else ()
        alone = Part(answer=step.answer, hints=step.hints)
        return replace(steps, prompt=(*steps.prompt, *step.prompt), parts=(alone,), solution=working)


def one_by_one(steps: Question) -> Question:
    """The steps as they are marked in turn.

    The earlier ones' right values are then known, so only a mistake made in a step itself explains a wrong answer.
    """
    parts: list[Part] = []
    for step in steps.parts:
        known = {earlier.id: earlier.answer.key for earlier in parts}
        alone = steps.follow_through(step.id, known) if known and steps.follow_through else None
        parts.append(replace(step, answer=replace(step.answer, wrong=alone.wrong)) if alone else step)
    return replace(steps, parts=tuple(parts))


def mark_work(steps: Question, shown: int, typed: Sequence[str | None]) -> Work:
    """Marks each step against the key, then against the learner's own earlier values. Raises `Unreadable`."""
    values: dict[str, Value | None] = {part.id: part.answer.key for part in steps.parts[:shown]}
    for part, text in zip(steps.parts[shown:], typed, strict=False):
        values[part.id] = None if text is None else read_part(part, text, steps.lang)
    return Work(steps, shown, mark_values(steps, values).parts[shown:] if typed else ())


def own_steps(question: Question, steps: Question) -> list[Part]:
    """The steps that the whole question asks for too."""
    ids = {part.id for part in question.parts}
    return [step for step in steps.parts if step.id in ids] if question.in_parts else [steps.parts[-1]]


def final_response(question: Question, work: Work, typed: Sequence[str | None]) -> tuple[str | None, Verdict | None]:
    """What finished steps add up to, as a response to the whole question. None for both if the learner did not know."""
    answered = {verdict.part: (text, verdict) for text, verdict in zip(typed, work.verdicts, strict=True)}
    own = [step for step in own_steps(question, work.steps) if step.id in answered]
    texts = {step.id: answered[step.id][0] or "" for step in own}
    if not any(texts.values()):
        return None, None
    verdicts = tuple([answered[step.id][1] for step in own])
    if not question.in_parts:
        return texts[own[0].id], Verdict((replace(verdicts[0], part=""),), verdicts[0].score)
    earned = sum([step.points * verdict.score for step, verdict in zip(own, verdicts, strict=True)])
    return response_in_parts(texts), Verdict(verdicts, float(earned / sum([step.points for step in own])))


def fadable_steps(question: Question, steps: Question) -> int:
    """How many steps there are up to the first that the question itself asks for, which is never worked for it."""
    return steps.parts.index(own_steps(question, steps)[0]) + 1


def leading_to(question: Question, steps: Question | None, part: Part | None) -> Sequence[Part]:
    """The steps or parts whose hints help with `part`, or with the whole question, in order."""
    if steps is None:
        return [part] if part else question.typed_parts
    if part is None or not question.in_parts:
        return steps.parts
    ids = [step.id for step in steps.parts]
    if part.id not in ids:
        return [part]
    end = ids.index(part.id) + 1
    earlier = [ids.index(step.id) + 1 for step in own_steps(question, steps) if step.id in ids[: end - 1]]
    return steps.parts[max(earlier, default=0) : end]
