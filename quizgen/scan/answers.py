"""From the bubbles of one question to its answer, or to the reason why a person must look."""

from collections.abc import Callable, Sequence

from quizgen.exams.sheets import MINUS, Bubble, Digit
from quizgen.model.phrases import Message, joined
from quizgen.scan.judgement import MarkKind, Visibility
from quizgen.scan.readings import NO_DOUBT, Marks

JudgedBubbles = Sequence[tuple[Bubble, MarkKind]]

_MARKED = ("fill", "stroke", "struck")
UNMARKED = ("empty", "trace")
_DOUBTS: dict[MarkKind, Callable[[str], Message]] = {
    "hidden": lambda labels: Message("{labels} cannot be seen clearly", labels=labels),
    "struck": lambda labels: Message("{labels} may be crossed out", labels=labels),
    "faint": lambda labels: Message("{labels} is partly marked, faint or erased", labels=labels),
    "stray": lambda labels: Message("there is a mark beside or around {labels}", labels=labels),
    "trace": lambda labels: Message("there is a slight mark at {labels}", labels=labels),
}
"""The gravest comes first."""
_MARK_MAY_BE_LOST: dict[Visibility, Message] = {
    "barely show": Message("this student's marks barely show, so one may be lost; a darker, greyscale scan may help"),
    "no greys": Message(
        "the scan has no greys, so a pale mark may be lost; look at the paper, or scan it in greyscale"
    ),
}
_MOST_TOLD = 2
"""Doubts about one grid."""


def read_options(question: int, judged: JudgedBubbles, several: bool, visibility: Visibility) -> Marks:
    """The options marked in one row."""
    labels, doubt = _choice(judged, several)
    if visibility != "clear" and not doubt:
        if not labels:
            doubt = Message("it looks blank, but {caution}", caution=_MARK_MAY_BE_LOST[visibility])
        elif several and len(labels) < len(judged):
            doubt = _MARK_MAY_BE_LOST[visibility]
    inked = [bubble.label for bubble, kind in judged if kind != "empty"]
    guessable = doubt and not labels and len(inked) == 1 and all(kind != "hidden" for _, kind in judged)
    return Marks(question, labels, doubt=doubt, guess=inked[0] if guessable else "")


def read_grid(question: int, judged: JudgedBubbles, visibility: Visibility) -> Marks:
    """The number marked in a grid of digits. Question 0 is the id, which may start and end in any column."""
    is_id = question == 0
    columns: dict[int | None, list[tuple[Bubble, MarkKind]]] = {}
    for digit, kind in judged:
        assert isinstance(digit, Digit)
        columns.setdefault(digit.power, []).append((digit, kind))
    if is_id and all(kind in UNMARKED for _, kind in judged):
        # A missing id is raised later, if the copy needs one.
        return Marks(question)
    read = {power: _choice(column, several=False) for power, column in columns.items()}
    chosen = {power: labels for power, (labels, _) in read.items() if labels}

    def matters(power: int | None) -> bool:
        """A speck two columns away from the number cannot be one of its digits."""
        near = not chosen or power is None or not chosen.keys().isdisjoint((power - 1, power, power + 1))
        return near or any(kind not in UNMARKED for _, kind in columns[power])

    doubts = [
        Message("column {column}: {doubt}", column=place, doubt=doubt)
        for place, (power, (_, doubt)) in enumerate(read.items(), 1)
        if doubt and matters(power)
    ]
    if len(doubts) > _MOST_TOLD:
        doubts[_MOST_TOLD:] = [Message("and {count} more", "and {count} more", count=len(doubts) - _MOST_TOLD)]
    text, fault = _spelled(chosen, is_id)
    # Most ids leave columns empty, and one that lost a digit matches nobody in the class.
    digit_may_be_lost = visibility == "barely show" if is_id else visibility != "clear"
    if digit_may_be_lost and not fault and len(chosen) < len(columns):
        fault = Message("a column is empty, but {caution}", caution=_MARK_MAY_BE_LOST[visibility])
    return Marks(question, text=text, doubt=joined(doubts, "; ") or fault)


def _choice(judged: JudgedBubbles, several: bool) -> tuple[tuple[str, ...], Message]:
    """The labels marked in a row or column, and any doubt about them."""
    labels = tuple(bubble.label for bubble, kind in judged if kind in _MARKED)
    kinds = {kind for _, kind in judged}
    if len(labels) == 2 and not several:
        return labels, Message("{first} and {second} are both marked", first=labels[0], second=labels[1])
    if len(labels) > 2 and not several:
        return labels, Message("{labels} and {last} are all marked", labels=", ".join(labels[:-1]), last=labels[-1])
    if {"fill", "stroke"} <= kinds:
        return labels, Message("some circles are filled and others ticked or crossed")
    if labels and not several:
        # Beside a firm mark, a trace is the answer that the student took back.
        kinds.discard("trace")
    for doubtful, doubt_about in _DOUBTS.items():
        if doubtful in kinds:
            return labels, doubt_about(", ".join(bubble.label for bubble, kind in judged if kind == doubtful))
    return labels, NO_DOUBT


def _spelled(chosen: dict[int | None, tuple[str, ...]], is_id: bool) -> tuple[str, Message]:
    """The text that the columns spell, or else what is wrong with the grid. The power None is the minus sign."""
    digits = {power: labels[0] for power, labels in chosen.items() if power is not None}
    in_order = "".join(digits.values())
    if any(len(labels) > 1 for labels in chosen.values()):
        return "", Message("a column has two marks")
    if not digits:
        return "", Message("only the minus sign is marked") if chosen else NO_DOUBT
    if max(digits) - min(digits) >= len(digits):
        return "", Message("a column between two digits is empty")
    if is_id:
        return in_order, NO_DOUBT
    if min(digits) > 0 or max(digits) < -1:
        return "", Message("the digits {digits} do not reach the units column", digits=in_order)
    sign = MINUS if None in chosen else ""
    whole = "".join(digit for power, digit in digits.items() if power >= 0).lstrip("0") or "0"
    decimals = "".join(digit for power, digit in digits.items() if power < 0)
    return f"{sign}{whole}.{decimals}" if decimals else sign + whole, NO_DOUBT
