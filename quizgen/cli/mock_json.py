"""A mock as JSON lines: one out for each that is read, and the marked paper last."""

import sys

from msgspec import UNSET, structs

from quizgen.cli.output import write_json
from quizgen.exams.mock.marked_paper import outcome_of
from quizgen.exams.mock.mock import Mock, earned
from quizgen.model.content import Spans, plain_spans
from quizgen.model.question import Part, Question
from quizgen.model.records import QuestionRecord, extended_record


class MockQuestionRecord(QuestionRecord, frozen=True, kw_only=True):
    number: int
    total: int
    section: str
    points: float
    penalty: float
    seconds_left: int
    typed: str | None
    flagged: bool


class JsonMockScreen:
    asks_each_part = False
    looks_over = False
    has_person = False

    def __init__(self, lang: str) -> None:
        self.lang = lang

    def begin(self, mock: Mock) -> None:
        """The first question's line says all that a script needs."""

    def ask(self, mock: Mock, number: int, question: Question, part: Part) -> None:
        place = mock.place(number)
        write_json(
            extended_record(
                MockQuestionRecord,
                question,
                number=number,
                total=mock.total,
                section=place.section,
                points=place.points,
                penalty=place.penalty,
                seconds_left=mock.seconds_left,
                typed=place.entry.typed,
                flagged=place.flagged,
            )
        )

    def ask_again(self, advice: Spans) -> None:
        write_json({"error": plain_spans(advice, self.lang)})

    def overview(self, mock: Mock) -> None:
        write_json(_standing(mock))

    def confirm(self, mock: Mock, question: Spans) -> None:
        write_json({"confirm": plain_spans(question, self.lang)} | _standing(mock))

    def aside(self, note: Spans) -> None:
        print(plain_spans(note, self.lang), file=sys.stderr)

    def read(self, mock: Mock) -> str:
        return input()

    def left(self, mock: Mock, note: Spans) -> None:
        self.aside(note)

    def marked(self, mock: Mock) -> None:
        score = mock.state.score
        assert score is not None
        questions = [_marked_question(mock, number) for number in range(1, mock.total + 1)]
        write_json({"score": score.share} | structs.asdict(score) | {"questions": questions})


def _standing(mock: Mock) -> dict[str, object]:
    return {"blank": mock.blanks, "flagged": mock.flags, "total": mock.total, "seconds_left": mock.seconds_left}


def _marked_question(mock: Mock, number: int) -> dict[str, object]:
    place = mock.place(number)
    entry, record = place.entry, place.entry.question
    line: dict[str, object] = {
        "number": number,
        "template": record.template,
        "skill": record.skill,
        "outcome": outcome_of(mock, number),
        "correct": entry.correct,
        "score": place.score,
        "points": earned(place),
        "maximum": 0 if place.withdrawn else place.points,
        "typed": entry.typed,
        "answer": record.answer,
        "mistakes": entry.mistakes,
        "prompt": record.prompt,
        "solution": record.solution,
    }
    return line if record.parts is UNSET else line | {"parts": entry.parts}
