"""Marking one answer and naming its mistake. What cannot be read with certainty is asked again, never marked wrong."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from math import isqrt

from msgspec import Struct

from quizgen.model import reading
from quizgen.model.content import Spans, plain_spans
from quizgen.model.phrases import Phrase
from quizgen.model.question import LABELS, Explanation, Question, mistakes_in
from quizgen.model.values import (
    CURRENCIES,
    Chain,
    Grid,
    Labels,
    Number,
    Shape,
    Value,
    decimal_places,
    format_number,
    format_value,
    grid_of,
    round_half_up,
)

MAX_ANSWER_LENGTH = 1000
ARABIC_LABELS = {"أ": "A", "ا": "A", "ب": "B", "ج": "C", "د": "D", "ه": "E", "هـ": "E", "و": "F", "ز": "G", "ح": "H"}

NEED_LABEL = Phrase(en="Type a letter from `A` to `{last}`.", ar="اكتب حرفاً من `A` إلى `{last}`.")
NEED_LABELS = Phrase(
    en="Type the letter of every right option, from `A` to `{last}`.",
    ar="اكتب حرف كل خيار صحيح، من `A` إلى `{last}`.",
)
NEED_NUMBER = Phrase(
    en="Type one number, such as `1200`, `2.5` or `5/2`.", ar="اكتب عدداً واحداً، مثل `1200` أو `2.5` أو `5/2`."
)
NEED_SHAPE = Phrase(en="Type the shape as `{form}`.", ar="اكتب الشكل على الصورة `{form}`.")
NEED_GRID = Phrase(
    en="Type the grid row by row, with `;` between rows, such as `1 2; 3 4`.",
    ar="اكتب الشبكة صفاً بعد صف، وافصل بين الصفوف بالعلامة `;` مثل `1 2; 3 4`.",
)
NEED_CHAIN = Phrase(
    en="Type {count} numbers in order, with spaces between them.",
    ar="اكتب الأعداد بالترتيب وبينها مسافات، وعددها {count}.",
)
NEED_TEXT = Phrase(en="Type an answer.", ar="اكتب إجابة.")
NEED_EXACT = Phrase(
    en="Give the exact value, as a fraction such as `2/3`.", ar="اكتب القيمة الدقيقة على صورة كسر، مثل `2/3`."
)
NEED_PERCENT = Phrase(en="Give a percentage, with the `%` sign.", ar="اكتب نسبة مئوية مع العلامة `%`.")
AMBIGUOUS = Phrase(
    en="That can be read in two ways. Leave out thousands separators, and use `.` for decimals.",
    ar="يمكن قراءة هذا بطريقتين. احذف فواصل الآلاف واستخدم `.` للكسور العشرية.",
)


class Unreadable(Exception):
    """Not an answer yet. `hint` tells the learner how to put it."""

    def __init__(self, hint: Spans) -> None:
        super().__init__(plain_spans(hint))
        self.hint = hint


class Verdict(Struct, frozen=True):
    correct: bool
    value: Value
    label: str | None
    """The option that was chosen, by letter or by value."""
    explanations: tuple[Explanation, ...]
    """Empty for a right answer, and for a wrong one that no known mistake gives."""

    @property
    def mistakes(self) -> tuple[str, ...]:
        return mistakes_in(self.explanations)


def mark(question: Question, typed: str) -> Verdict:
    """Mark a label or a value. Raises `Unreadable` when the learner must be asked again."""
    text = reading.normalise(typed, question.case_matters) if len(typed) <= MAX_ANSWER_LENGTH else ""
    value = _read_choice(question, text) if question.options else _read_value(question, text)
    label = next((option.label for option in question.options if option.value == value), None)
    return Verdict(value == question.answer, value, label, question.explain(value))


def answer_hint(question: Question) -> Spans:
    """How to type an answer to this question, without giving any of it away."""
    answer, lang = question.answer, question.lang
    if question.options:
        return (NEED_LABELS if question.several else NEED_LABEL).spans(lang, last=LABELS[len(question.options) - 1])
    if isinstance(answer, Shape):
        forms = {2: "height x width", 3: "height x width x channels"}
        return NEED_SHAPE.spans(lang, form=forms.get(len(answer.dims), " x ".join("n" * len(answer.dims))))
    if isinstance(answer, Chain):
        return NEED_CHAIN.spans(lang, count=len(answer.items))
    if isinstance(answer, Grid):
        return NEED_GRID.spans(lang)
    return (NEED_TEXT if isinstance(answer, str) else NEED_NUMBER).spans(lang)


def _read_labels(question: Question, text: str) -> Labels:
    letters = re.sub(r"\band\b|[\W_ـ]", "", text)
    picked = {ARABIC_LABELS.get(letter, letter.upper()) for letter in letters}
    if not picked or len(picked) < len(letters) or not picked <= {option.label for option in question.options}:
        raise Unreadable(answer_hint(question))
    return Labels(tuple(sorted(picked)))


def _read_choice(question: Question, text: str) -> Value:
    if question.several:
        return _read_labels(question, text)
    letter = text.strip("()[]. ")
    label = ARABIC_LABELS.get(letter, letter.upper())
    for option in question.options:
        if option.label == label:
            return option.value
    value = _read_value(question, text)
    # Stray words are no answer, and "2" may mean the second option.
    doubtful = isinstance(value, str) or value in range(1, len(question.options) + 1)
    if doubtful and all(option.value != value for option in question.options):
        raise Unreadable(answer_hint(question))
    return value


def _read_value(question: Question, text: str) -> Value:
    answer = question.answer
    known = (answer, *question.wrong_answers)
    readings: Sequence[Value]
    if isinstance(answer, str):
        readings = _texts(text, question, known)
    else:
        text = text.removeprefix("=").removesuffix(".").strip()
        if isinstance(answer, Shape):
            readings = _shapes(text, answer, known)
        elif isinstance(answer, Grid):
            readings = _grids(text, answer, known)
        elif isinstance(answer, Chain):
            readings = _chains(text, answer)
        else:
            assert not isinstance(answer, Labels)
            readings = _numbers(text, question, answer, known)
    if not readings:
        raise Unreadable(answer_hint(question))
    readings = [question.spellings.get(value, value) for value in readings]
    meaningful = [value for value in dict.fromkeys(readings) if value in known]
    if len(meaningful) > 1:
        raise Unreadable(AMBIGUOUS.spans(question.lang))
    # With no meaningful reading, the answer is wrong whichever way it is read.
    return meaningful[0] if meaningful else readings[0]


def _texts(text: str, question: Question, known: tuple[Value, ...]) -> list[Value]:
    """A full stop at the end is no part of an answer. An exact match goes before a pattern."""

    def plain(value: Value) -> str:
        return reading.normalise(format_value(value), question.case_matters)

    for typed in (text, text.removesuffix(".")):
        if exact := [value for value in (*known, *question.spellings) if plain(value) == typed]:
            return exact[:1]
    for value in question.spellings:
        pattern = re.sub(r"[?[]", r"[\g<0>]", plain(value)).replace("\\*", "[*]")
        if text and fnmatchcase(text, pattern):
            return [value]
    # True or false has no third answer.
    return [text] if text and not question.true_or_false else []


def within_tolerance(number: Number, targets: Iterable[Value], tolerance: Number) -> Number:
    """The first target that the number is close enough to, or else the number."""
    close = (each for each in targets if isinstance(each, Number) and -tolerance <= number - each <= tolerance)
    return next(close, number)


def _numbers(text: str, question: Question, answer: Number, known: tuple[Value, ...]) -> list[Number]:
    bare = text
    if unit := reading.normalise(question.unit):
        leading = unit == "%" or unit in CURRENCIES
        bare = (re.sub(rf"^(-?){re.escape(unit)}", r"\1", text) if leading else text).removesuffix(unit).strip()
    if bare == format_number(answer, minus="-"):
        return [answer]
    exact = reading.read_numbers(bare)
    numbers = exact if question.decimals is None else [round_half_up(number, question.decimals) for number in exact]
    if question.tolerance:
        targets = (answer, *question.spellings, *known)
        near = [within_tolerance(number, targets, question.tolerance) for number in exact]
        numbers = [close if close in targets else number for close, number in zip(near, numbers, strict=True)]
    if answer in numbers:
        return numbers
    if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", bare) and int(bare.replace(".", "")) in known:
        raise Unreadable(AMBIGUOUS.spans(question.lang))
    if unit == "%" and bare == text and any(0 < number < 1 for number in exact):
        raise Unreadable(NEED_PERCENT.spans(question.lang))
    if decimal_places(answer) is None and any(_approximates(number, answer) for number in numbers):
        raise Unreadable(NEED_EXACT.spans(question.lang))
    return numbers


def _approximates(number: Number, target: Number) -> bool:
    places = decimal_places(number)
    return places is not None and places > 0 and -1 < (number - target) * 10**places < 1


def _shapes(text: str, answer: Shape, known: tuple[Value, ...]) -> list[Shape]:
    channels_first = Shape((answer.channels, *answer.dims[:-1]))
    return [
        shape
        for shape in reading.read_shapes(text)
        if shape in known or (len(shape.dims) == len(answer.dims) and (len(shape.dims) < 3 or shape != channels_first))
    ]


def _chains(text: str, answer: Chain) -> list[Chain]:
    return [chain for chain in reading.read_chains(text) if len(chain.items) == len(answer.items)]


def _grids(text: str, answer: Grid, known: tuple[Value, ...]) -> list[Grid]:
    sizes = dict.fromkeys((grid.height, grid.width) for grid in known if isinstance(grid, Grid))
    grids = []
    for grid in reading.read_grids(text):
        if (grid.height > 1 and grid.width > 1) or text.startswith("[["):
            grids.append(grid)
            continue
        cells = grid.cells
        side = isqrt(len(cells))
        # The first size that fits is the key's own, where it fits: numbers in a line do not show a wrong size.
        fitting = (width for height, width in (*sizes, (max(side, 2), max(side, 2))) if height * width == len(cells))
        if width := next(fitting, None):
            grids.append(grid_of(cells[start : start + width] for start in range(0, len(cells), width)))
    return sorted(grids, key=lambda grid: (grid.height, grid.width) != (answer.height, answer.width))
