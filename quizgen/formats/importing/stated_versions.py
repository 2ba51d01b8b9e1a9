"""Matching, ordering and essay questions as templates."""

import re
from decimal import Decimal

from quizgen.answers.arrangement import MAX_ITEMS
from quizgen.bank.rubrics import MAX_LINES
from quizgen.formats.export.passages import RUBRIC
from quizgen.formats.importing.foreign import Text, Unusable, number, plain_number
from quizgen.formats.importing.version import Version
from quizgen.model.languages import LANGUAGES
from quizgen.model.phrases import Message, Phrase

_WHOLE_ANSWER = Phrase("Answers the question fully and rightly")
_CENT, _MOST_POINTS = Decimal("0.01"), Decimal(999)
_CRITERIA = re.compile(r"^\*\*(?P<heading>.+)\n\n(?P<lines>(?:- [0-9.]+: .+\n?)+)", re.MULTILINE)


class ArrangedVersion(Version):
    """A matching or an ordering question."""

    def write(self) -> None:
        question = self.question
        items = [self._line(each.text) for each in question.answers]
        if question.kind == "matching":
            choices = [self._line(each.partner) for each in question.answers]
            if any(item and not choice for item, choice in zip(items, choices, strict=True)):
                raise Unusable("one of its items has nothing to be matched with. Write that in.")
            pairs = dict.fromkeys(
                f"- {item} -> {choice}" for item, choice in zip(items, choices, strict=True) if choice
            )
            count = sum(not pair.startswith("-  ") for pair in pairs)
            self.more.append(("Pairs", "\n".join(pairs).replace("-  ->", "- ->")))
            if not question.shuffled:
                self.settings["shuffle"] = "false"
        else:
            count = len(items := list(filter(None, items)))
            self.more.append(("Order", "\n".join(f"{place}. {item}" for place, item in enumerate(items, 1))))
            self.losses.append(Message("an order that is partly right loses a share for each item that must be moved."))
        shown = min(max(question.shown, 3) if question.shown else count, count)
        if shown > MAX_ITEMS:
            self.losses.append(
                Message("only {most} of its {total} options are shown at a time.", most=MAX_ITEMS, total=count)
            )
        self.expected[""] = min(shown, MAX_ITEMS)
        if self.expected[""] != count:
            self.settings["show"] = str(self.expected[""])
        if question.points != 1:
            self.settings["points"] = _points(question.points)

    def _line(self, text: Text) -> str:
        """An entry, with any arrow of its own escaped."""
        wording = self.wording(text)
        if re.search(r"(?m)^(```|\|)", wording):
            raise Unusable("one of its items holds a table or a block of code, where a line must do. Shorten it.")
        line = " ".join(wording.replace("\\\n", " ").split())
        return re.sub(r"(``+).*?\1|(?<!\S)\\?->(?!\S)", lambda found: found[0] if found[1] else "-\\>", line)


class EssayVersion(Version):
    """An open question. What its graders were told is the model answer."""

    def write(self) -> None:
        question = self.question
        model, criteria, rest = _around_rubric(self.wording(question.model))
        if not (model or criteria) and (parts := _around_rubric(self.solution[-1]))[1]:
            # Our GIFT has both at the head of the general feedback.
            model, criteria, self.solution[-1] = parts
        elif criteria and sum(worth for worth, _ in criteria) > question.points + _CENT * len(criteria):
            self.settings["cap"] = _points(question.points)
        model = "\n\n".join(filter(None, (model, rest)))
        if not criteria:
            criteria = [(question.points, _WHOLE_ANSWER.text(self.lang))]
            self.losses.append(Message("it has no rubric, so one criterion carries all its points. Write your own."))
        if not (model or any(self.solution)):
            self.losses.append(Message("it has no model answer. Add one under '# Answer'."))
        if question.lines:
            self.settings["space"] = str(min(question.lines, MAX_LINES))
        self.more.append(("Answer", "" if model in self.solution else model))
        self.more.append(("Rubric", "\n".join(f"- {_points(worth)}: {wording}" for worth, wording in criteria)))


def _around_rubric(wording: str) -> tuple[str, list[tuple[Decimal, str]], str]:
    """The criteria that our own export lists under its heading, with the wording before and after them."""
    headings = tuple([RUBRIC.wording(lang).partition("`")[0].strip() for lang in LANGUAGES])
    for found in _CRITERIA.finditer(wording):
        if found["heading"].startswith(headings):
            lines = [line[2:].partition(": ") for line in found["lines"].splitlines()]
            criteria = [(number(worth), text) for worth, _, text in lines]
            return wording[: found.start()].strip(), criteria, wording[found.end() :].strip()
    return wording, [], ""


def _points(points: Decimal) -> str:
    return plain_number(max(round(min(points, _MOST_POINTS), 2), _CENT))
