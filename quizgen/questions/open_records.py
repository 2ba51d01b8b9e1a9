"""A question as `generate --json` prints it, which unlike a drill's has its open parts too."""

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from quizgen.answers.written import WrittenAnswer
from quizgen.model.content import plain_text
from quizgen.model.question import Question
from quizgen.model.records import QuestionRecord, extended_record


class CriterionRecord(Struct, frozen=True, gc=False):
    points: float
    text: str


class OpenRecord(Struct, frozen=True, gc=False):
    id: str
    prompt: str
    answer: str
    """The model answer, or else the question's solution."""
    points: float
    rubric: list[CriterionRecord]


class GeneratedRecord(QuestionRecord, frozen=True, kw_only=True):
    open: list[OpenRecord] | UnsetType = UNSET


def generated_record(question: Question) -> GeneratedRecord:
    """The `answer` of a question that is all open is its model answers."""
    lang = question.lang
    parts = [
        OpenRecord(
            part.id,
            plain_text(part.prompt, lang),
            plain_text(answer.model or question.solution, lang),
            float(part.points),
            [CriterionRecord(float(each.points), plain_text(each.wording, lang)) for each in answer.rubric],
        )
        for part in question.parts
        if isinstance(answer := part.answer, WrittenAnswer)
    ]
    record = extended_record(GeneratedRecord, question, open=parts or UNSET)
    if len(parts) < len(question.parts):
        return record
    return replace(record, answer="\n".join(dict.fromkeys(part.answer for part in parts)))
