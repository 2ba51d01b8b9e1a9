"""The words of the class report. A count follows a colon wherever a noun would have to agree with it."""

from quizgen.exams.report.analysis import FEWEST_STUDENTS
from quizgen.model.content import Span, Spans
from quizgen.model.phrases import Phrase

TITLE = Phrase("Class report")
NO_STUDENTS = Phrase(
    "No copy is graded yet. Add scans or responses with `quizgen grade`, and settle those that are pending."
)
GRADED = Phrase("Students graded")
STUDENTS = Phrase("Students")
MEAN = Phrase("Mean score")
MEDIAN = Phrase("Median")
RELIABILITY = Phrase("Reliability")
LEFT_OUT = Phrase("Left out of every figure")
PENDING = Phrase("Pending copies: {count}")
MISSING = Phrase("Missing copies: {count}")
VOIDED = Phrase("Voided: `{count}`")
VOIDED_ANSWERS = Phrase("Answers voided on single copies: {count}")
SMALL_CLASS = Phrase(
    "With so few students the figures are rough, and a wrong key or a harder variant can go unnoticed."
)
KEY_ALERT = Phrase("Before you release grades, check the key of:")
QUESTION = Phrase("Question {slot}")

MISTAKES = Phrase("Mistakes the class holds")
MISTAKES_MEAN = Phrase(
    "These show more often than guessing explains. A student counts if the mistake fits at least "
    "half of their answers that could have shown it."
)
NO_MISTAKES = Phrase("No mistake showed more often than guessing explains.")
CLOSEST = Phrase("These came closest:")
HOLDERS = Phrase("{holders} of {count} student", "{holders} of {count} students")
EVIDENCE = Phrase(
    "Answers that fit it: {fitting} of {chances}. Wrong answers picked at random would give about {luck:.0f}."
)
AMBIGUOUS = Phrase("Those that fit another mistake too: {count}.")
WHERE = Phrase("Questions: `{slots}`.")
THEIR_COPIES = Phrase("These students' copies")
MAYBE_KEY = Phrase("Seen on a question that looks mis-keyed: the students may be right.")
EXAMPLE = Phrase("Example: copy `{copy}`, number {number}")
ANSWERED = Phrase("Answered")
PICKED_WRONGLY = Phrase("Picked wrongly")
PICKED_RIGHTLY = Phrase("Picked rightly")
KEY = Phrase("Key")
MISTAKE = Phrase("Mistake")
ANSWERS = Phrase("Answers that fit")
SHARED = Phrase("Fit another too")
LUCK = Phrase("At random")
NOT_HELD = Phrase("Mistakes that guessing, or a mistake above, may explain: {count}")

SCORES = Phrase("Scores")
SCORES_MEAN = Phrase("A column counts the students from its score up to the next.")
SPREAD = Phrase("Lowest {low:g}, highest {high:g}, standard deviation {sd:.1f}.")
_ALPHA = Phrase("Cronbach's alpha is `{alpha}` (students: {students}, questions: {questions}).")
_NO_ALPHA = Phrase("Reliability needs at least 2 questions and {fewest} students, with scores that differ.")
_HIGH = Phrase("A similar exam would rank the students much alike.")
_FAIR = Phrase("That is enough for one grade among several; small gaps between students mean little.")
_LOW = Phrase("That is low, as is common on short exams: do not rest a decision on this score alone.")

QUESTIONS = Phrase("Questions")
QUESTIONS_MEAN = Phrase(
    "Questions are numbered by slot, wherever shuffling put them on a copy. Difficulty is the share "
    "of the points earned, so higher is easier. Discrimination is the correlation with the rest of "
    "the exam, and 0.2 or more is healthy; a dash means too few students or no variation."
)
PARTS = Phrase("Parts and cells")
PARTS_MEAN = Phrase(
    "Followed counts the answers that earned their points only by following from the student's own earlier ones. "
    "Each mistake has the number of wrong answers that it explains."
)
PART = Phrase("Part")
PART_POINTS = Phrase("Points", context="heading")
FOLLOWED = Phrase("Followed")
NO_QUESTIONS = Phrase("No question counts toward the score.")
TITLE_COLUMN = Phrase("Question")
BLANK = Phrase("Blank")
DIFFICULTY = Phrase("Difficulty (earned)")
DISCRIMINATION = Phrase("Discrimination")
CHECK_KEY = Phrase("Check the key")
_BACKWARDS = Phrase("Weaker students did better")
_WEAK = Phrase("Separates little")
_HARD = Phrase("Very hard")
_EASY = Phrase("Very easy")

MISKEYS = Phrase("Questions that look mis-keyed")
NO_MISKEYS = Phrase("No sign of a wrong key was found.")
RIVAL_MISTAKE = Phrase("The stronger students preferred the answer listed as the mistake “{text}”.")
RIVAL_STATEMENT = Phrase("The stronger students preferred “{text}”")
RIVAL_VERDICT = Phrase("The stronger students disagreed with the key about “{text}”")
VOTES = Phrase(
    "In the stronger half of those who were offered it, {rival} of {strong} answered so, and {key} as the key does."
)
TO_ACCEPT = Phrase("If that answer is right too:")
TO_REKEY = Phrase("If the key is wrong, fix the template and run this, with `--bank DIR` if the bank is your own:")
TO_VOID = Phrase("To drop the question:")

VARIANTS = Phrase("Were some variants harder?")
UNTESTED = Phrase("This cannot be told: no question has two groups of variants with enough students to compare.")
NONE_HARDER = Phrase("No group of variants was harder than chance explains. Small differences can go unnoticed.")
HARDER = Phrase(
    "Of these students, {passed} of {size} ({share:.0%}) earned at least half the points, where "
    "their other answers predict {expected:.0%}. On the other variants, {others_passed} of {others} "
    "({others_share:.0%}) did."
)
VARIANTS_MEAN = Phrase(
    "Groups compared, among students of like ability: {count}. If all variants are equally hard, at "
    "most 1 exam in 20 shows a finding here."
)
TRAITS = {
    "equals": Phrase("Harder with `{name} = {value}`."),
    "above": Phrase("Harder with `{name} > {value}`."),
    "at_most": Phrase("Harder with `{name} ≤ {value}`."),
    "statement": Phrase("Harder when the key was “{text}”"),
    "offered": Phrase("Harder when an option came from the mistake “{text}”."),
    "lang": Phrase("Harder in the language `{name}`."),
}
AMENDMENTS = Phrase("Amendments in force")


def coefficient(value: float | None) -> str:
    return "–" if value is None else f"{value:z.2f}".replace("-", "−")


def reliability(alpha: float | None, students: int, questions: int, lang: str) -> Spans:
    if alpha is None:
        return _NO_ALPHA.spans(lang, fewest=FEWEST_STUDENTS)
    shown = round(alpha, 2)
    verdict = _HIGH if shown >= 0.8 else _FAIR if shown >= 0.6 else _LOW
    figure = _ALPHA.spans(lang, alpha=coefficient(alpha), students=students, questions=questions)
    return (*figure, Span(" "), *verdict.spans(lang))


def remark(difficulty: float, discrimination: float | None, enough_students: bool) -> Phrase | None:
    if not enough_students:
        return None
    if discrimination is not None and discrimination < -0.1:
        return _BACKWARDS
    if not 0.25 <= difficulty <= 0.95:
        return _HARD if difficulty < 0.25 else _EASY
    return _WEAK if discrimination is not None and discrimination < 0.1 else None
