"""One printed question and its score, for tests that need no exam."""

from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.paper import Copy
from quizgen.exams.printed_questions import PrintedQuestion, WrongAnswer, item_of
from quizgen.exams.score.marker import score_copy
from quizgen.model.records import OptionRecord

TEXTS = dict(zip("ABCDE", ("10", "1,200", "Two", "40", "50"), strict=True))


def asked(form="single", rights="A", **fields):
    """Worth 6 points. A wrong option's mistake is named after its letter."""
    options = [
        OptionRecord(label, text, label in rights, (), () if label in rights else ((f"slip-{label}",),))
        for label, text in TEXTS.items()
    ]
    usual = dict.fromkeys(("template", "skill", "topic", "section", "lang", "unit"), "") | {
        "slot": 1,
        "difficulty": 1,
        "seed": 0,
        "given": {},
        "points": 6,
        "penalty": 0,
        "partial_credit": False,
        "decimals": None,
        "answer": "10",
        "number": "10" if form == "number" else None,
        "options": tuple(options) if form in ("single", "several") else (),
        "wrong_answers": (WrongAnswer("20", "20", (("doubled",),)),) if form == "number" else (),
        "feedback": {},
    }
    wording = dict.fromkeys(("prompt_blocks", "option_blocks", "solution_blocks"), ()) | {"prompt": "", "solution": ""}
    return item_of(PrintedQuestion(form=form, **(usual | wording | fields)), dict, str.encode)


def scored(question, response, *changes):
    return score_copy(MarkingScheme(Copy("1", (question,)), changes), None, {1: response})


def graded(question, response, *changes):
    return scored(question, response, *changes).answers[0]
