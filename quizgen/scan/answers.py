"""From the bubbles of one question to its answer, or to the reason why a person must look."""

from collections.abc import Sequence

from quizgen.exams.sheets import MINUS, Bubble, Digit
from quizgen.scan.ink import Kind
from quizgen.scan.readings import Marks

Judged = Sequence[tuple[Bubble, Kind]]

_MARKED = ("fill", "stroke", "struck")
_DOUBTS: dict[Kind, str] = {
    "hidden": "{} cannot be seen clearly",
    "struck": "{} may be crossed out",
    "faint": "{} is faint, partly marked or erased",
    "stray": "there is a mark beside or around {}",
    "trace": "there is a slight mark at {}",
}
GREYS_LOST = "it looks blank, but this scan would hide light pencil; scan in greyscale"


def read_options(question: int, judged: Judged, several: bool, may_hide_marks: bool) -> Marks:
    labels, doubt = _choice(judged, several)
    if may_hide_marks and not doubt and (several or not labels):
        doubt = "this scan would hide light pencil; scan in greyscale" if labels else GREYS_LOST
    return Marks(question, labels, doubt=doubt)


def read_grid(question: int, judged: Judged, may_hide_marks: bool) -> Marks:
    """Question 0 is the id, which may start and end in any column."""
    columns: dict[int | None, list[tuple[Bubble, Kind]]] = {}
    for digit, kind in judged:
        assert isinstance(digit, Digit)
        columns.setdefault(digit.power, []).append((digit, kind))
    chosen, doubts = {}, []
    for place, (power, column) in enumerate(columns.items(), 1):
        labels, doubt = _choice(column, several=False)
        doubts += [f"column {place}: {doubt}"] * bool(doubt)
        if labels:
            chosen[power] = labels
    text, fault = _spelled(chosen, is_id=not question)
    if may_hide_marks and len(chosen) < len(columns):
        fault = fault or f"a column is empty: {GREYS_LOST}"
    return Marks(question, text=text, doubt="; ".join(doubts) or fault)


def _choice(judged: Judged, several: bool) -> tuple[tuple[str, ...], str]:
    labels = tuple(bubble.label for bubble, kind in judged if kind in _MARKED)
    kinds = {kind for _, kind in judged}
    if len(labels) > 1 and not several:
        return labels, f"{' and '.join(labels)} are {'both' if len(labels) == 2 else 'all'} marked"
    if {"fill", "stroke"} <= kinds:
        return labels, "some circles are filled and others ticked or crossed"
    for doubtful, wording in _DOUBTS.items():
        # Beside a firm mark, a trace is the answer that the student took back.
        if doubtful in kinds and not (doubtful == "trace" and labels and not several):
            return labels, wording.format(", ".join(bubble.label for bubble, kind in judged if kind == doubtful))
    return labels, ""


def _spelled(chosen: dict[int | None, tuple[str, ...]], is_id: bool) -> tuple[str, str]:
    """The text, or else what is wrong with the grid."""
    digits = {power: labels[0] for power, labels in chosen.items() if power is not None}
    if any(len(labels) > 1 for labels in chosen.values()):
        return "", "a column has two marks"
    if not digits:
        return "", "only the minus sign is marked" if chosen else ""
    if max(digits) - min(digits) >= len(digits):
        return "", "a column between two digits is empty"
    if is_id:
        return "".join(digits.values()), ""
    if min(digits) > 0 or max(digits) < -1:
        return "", f"the digits {''.join(digits.values())} do not reach the units column"
    whole = "".join(digit for power, digit in digits.items() if power >= 0).lstrip("0") or "0"
    decimals = "".join(digit for power, digit in digits.items() if power < 0)
    return MINUS * (None in chosen) + whole + "." * bool(decimals) + decimals, ""
