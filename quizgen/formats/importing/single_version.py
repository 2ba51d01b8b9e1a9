"""A choice, a statement, a number or a short answer as a template."""

import json
import re
from decimal import Context, Decimal
from fractions import Fraction
from textwrap import indent

from quizgen.bank.declarations import MAX_DECIMALS, MAX_MISTAKES
from quizgen.bank.literal import literal
from quizgen.bank.references import names_an_option, speaks_of_the_rest
from quizgen.formats.importing.foreign import (
    ANYTHING,
    FULL,
    TINY,
    ForeignAnswer,
    Unusable,
    number,
    plain_number,
)
from quizgen.formats.importing.markup import without_controls
from quizgen.formats.importing.version import IF_WRONG, NO_ROOM_FOR_FEEDBACK, Version
from quizgen.model.answer import LABELS
from quizgen.model.phrases import Message, Phrase
from quizgen.model.values import scientific

IF_ANSWERED = Phrase("If you answered {answer}:")
_MOST_EXACT_PLACES = 10
_TEN_FIGURES = Context(prec=10)
"""A tiny key is shown to at most ten figures."""


class SingleVersion(Version):
    def write(self) -> None:
        question = self.question
        self._typed_keys: list[str] = []
        self.rights = [
            each
            for each in question.answers
            if each.percent >= FULL or (question.kind == "several" and each.percent > 0)
        ]
        if not (self.rights or question.may_have_none):
            raise Unusable("none of its answers earns full marks. Mark the right one.")
        self.wrongs = [each for each in question.answers if each not in self.rights]
        self.right_count = len(self.rights) if question.kind == "several" else 1
        """How many options a drawn question must mark right."""
        self._note_partial_credit()
        {"truth": self._truth, "number": self._number, "text": self.short}.get(question.kind, self.choice)()
        self.expected.setdefault("", self._typed_keys or max(self.right_count, 1))

    @staticmethod
    def as_value(text: str) -> str:
        """Text as a value of the front matter, quoted where it could be read as an expression."""
        is_plain = re.fullmatch(r"[^\W\d_][\w ]*", text) and not re.search(r"(?i)^(true|false|pi)$|\banswer\b", text)
        return text if is_plain else quoted(text)

    def _note_partial_credit(self) -> None:
        if partial := [f"'{_brief(each)}' ({plain_number(each.percent)}%)" for each in self.wrongs if each.percent > 0]:
            self.losses.append(
                Message("partial credit is not kept, so this counts as wrong: {partial}.", partial=", ".join(partial))
            )
        if self.right_count > 1:
            self.losses.append(Message("partial credit is not kept: every right option, and no other, must be chosen."))
        elif any(each.percent < 0 for each in self.wrongs):
            self.losses.append(Message("negative marks are not kept."))

    def keep_right_feedback(self) -> None:
        self.solution[:0] = [self.wording(each.feedback) for each in self.rights]

    def choice(self) -> None:
        options = [(each, self.wording(each.text)) for each in self.question.answers]
        if any(not wording and each in self.rights for each, wording in options):
            raise Unusable("its right option is empty. Write it in.")
        written = [wording for _, wording in options]
        prose = [self.prompt, *self.solution, *(self.wording(each.feedback) for each, _ in options)]
        named = len(options) > 1 and names_an_option(written, prose)
        options = [(each, wording) for each, wording in options if wording]
        if named and not all(written[: len(options)]):
            raise Unusable("an option is empty, which moves the letters that its wording refers to. Write it in.")
        if len({wording for _, wording in options}) < len(options):
            raise Unusable("two of its options read the same. Change or remove one.")
        if len(options) < 2:
            raise Unusable("it has only one option. Add another.")
        if not self.question.shuffled:
            self.settings["shuffle"] = "false"
        if len(self.rights) > self.right_count:
            if not (named or any(map(speaks_of_the_rest, written))):
                self._pool(options)
                return
            self.right_count = len(self.rights)
            self.losses.append(
                Message("its options must all be shown, so every one that earns full marks must be chosen.")
            )
        if not self.rights:
            self.settings["several"] = "any"
            self.losses.append(Message("no option earns anything, so the key is “None of these”. Check that."))
        elif self.question.kind == "several" and self.right_count == 1:
            self.settings["several"] = "true"
        if len(options) > len(LABELS):
            most, total = len(LABELS), len(options)
            self.losses.append(
                Message("only {most} of its {total} options are shown at a time.", most=most, total=total)
            )
        self.prompt += "\n"
        for each, wording in options:
            self.prompt += f"\n- [{'x' if each in self.rights else ' '}] {indent(wording, '  ').lstrip()}"
            if feedback := self.wording(each.feedback):
                self.prompt += "".join(f"\n  > {line}".rstrip() for line in feedback.split("\n"))

    def _pool(self, options: list[tuple[ForeignAnswer, str]]) -> None:
        """Writes options of which any one of several is right, where a checklist would ask for all of them."""
        if not self.wrongs:
            raise Unusable("every option is right. Add a wrong one.")
        rights = len(self.rights)
        self.losses.append(
            Message("{rights} options each earn full marks, so one of them is shown at a time.", rights=rights)
        )
        self.keep_right_feedback()
        for place, (each, wording) in enumerate(options, 1):
            name = f"{self.id}.{place}"
            self.below.append((f"{'Right' if each in self.rights else 'Wrong'}: {name}", wording))
            if each in self.wrongs:
                self.below.append((f"Mistake: {name}", self.wording(each.feedback)))

    def _truth(self) -> None:
        self.settings["answer"] = self.rights[0].text.content
        self._typed_keys = [self.rights[0].text.content]
        self.keep_right_feedback()
        self.keep_mistakes([(each, each.text.content) for each in self.wrongs])

    def short(self) -> None:
        keys = list(dict.fromkeys(filter(None, [_typed(each) for each in self.rights])))
        self._typed_keys = [_shown(key) for key in sorted(keys, key=_has_wildcard) if key.strip("* ")]
        if not self._typed_keys:
            raise Unusable("it has no answer to show as its key. Write one in.")
        if patterns := ", ".join(f"'{key[:40]}'" for key in keys if _has_wildcard(key)):
            self.losses.append(
                Message("as in Moodle, * matches any text in {keys}. For a star itself, write \\*.", keys=patterns)
            )
        self.settings["answer"] = self.as_value(self._typed_keys[0])
        if others := [key for key in keys if key != self._typed_keys[0] or _has_wildcard(key)]:
            self.settings["accept"] = f"[{', '.join(map(self.as_value, others))}]"
        if self.question.case_matters:
            self.settings["case"] = "matters"
        self.keep_right_feedback()
        self.keep_mistakes(
            [(each, "" if _has_wildcard(_typed(each)) else self.as_value(_shown(_typed(each)))) for each in self.wrongs]
        )

    def _number(self) -> None:
        if any(each.text.content == ANYTHING for each in self.rights):
            raise Unusable("any number earns full marks. Give it a key.")
        only, *others = self.question.answers
        if not others and re.fullmatch(r"-?\d{1,9}/[1-9]\d{0,8}", only.text.content):
            self._typed_keys = [only.text.content]
            self.settings["answer"] = only.text.content
            self._measure(only.tolerance)
            return
        bands = list(dict.fromkeys((number(each.text.content), each.tolerance) for each in self.rights))
        bands = [
            band
            for band in bands
            if not any(other != band and abs(band[0] - other[0]) + band[1] <= other[1] for other in bands)
        ]
        key, tolerance = bands[0]
        if any(margin != tolerance for _, margin in bands):
            raise Unusable("its right answers have different tolerances, and a template has one. Give them the same.")
        if abs(key) < TINY and abs(key - _TEN_FIGURES.plus(key)) < tolerance / 1000:
            key = _TEN_FIGURES.plus(key)
            bands[0] = key, tolerance
        self._typed_keys = [plain_number(value) for value, _ in bands]
        self.settings["answer"] = plain_number(key)
        if self._typed_keys[1:]:
            self.settings["accept"] = f"[{', '.join(self._typed_keys[1:])}]"
        self._measure(tolerance)
        if Fraction(key).denominator > 10**_MOST_EXACT_PLACES and not scientific(Fraction(key)):
            if abs(Fraction(key) - round(Fraction(key), MAX_DECIMALS)) > tolerance / 1000:
                raise Unusable(
                    "its key needs more than {max_decimals} decimals. Give it a tolerance, or fewer figures.",
                    max_decimals=MAX_DECIMALS,
                )
            self.settings["decimals"] = f"{MAX_DECIMALS}"
        wrongs = []
        for each in self.wrongs:
            value = None if each.text.content in (ANYTHING, "") else number(each.text.content)
            gap = None if value is None else min(abs(value - centre) for centre, _ in bands)
            wrongs.append((each, "" if value is None or gap is None or gap <= tolerance else plain_number(value)))
            first = self.question.answers.index(each) < self.question.answers.index(self.rights[0])
            if first and (gap is None or gap <= tolerance + each.tolerance):
                self.losses.append(
                    Message(
                        "'{answer}' overlaps the key, which now comes first and earns the mark.", answer=_brief(each)
                    )
                )
        self.keep_mistakes(wrongs)

    def _measure(self, tolerance: Decimal) -> None:
        """What goes with any number key: its tolerance, unit and feedback."""
        if tolerance:
            self.settings["tolerance"] = plain_number(tolerance)
        if self.question.unit:
            self.settings["unit"] = _scalar(" ".join(without_controls(self.question.unit).split()))
        self.keep_right_feedback()

    def keep_mistakes(self, wrongs: list[tuple[ForeignAnswer, str]]) -> None:
        """Keeps the feedback of wrong answers. Each comes with its value, or "" if it stands for many values."""
        listed: set[str] = set()
        for each, value in wrongs:
            if not value or value in listed:
                self.keep_aside(each)
            elif (feedback := self.wording(each.feedback)) and len(listed) < MAX_MISTAKES:
                listed.add(value)
                self.add_mistake(f"answer: {value}", feedback)
            elif feedback:
                self.keep_aside(each)
                self.losses.append(NO_ROOM_FOR_FEEDBACK)

    def keep_aside(self, wrong: ForeignAnswer) -> None:
        if wrong.text.content == ANYTHING:
            self.aside(IF_WRONG.text(self.lang), wrong.feedback)
        elif wrong.feedback.content:
            answer = _brief(wrong) if self.question.kind == "one" else _typed(wrong) + _margin(wrong)
            self.aside(literal(IF_ANSWERED.text(self.lang, answer=answer)), wrong.feedback)


def _brief(answer: ForeignAnswer) -> str:
    """An answer in a few words, for a message."""
    text = answer.text.content[:500]
    return (re.sub(r"<[^<>]*>", "", text) if answer.text.markup == "html" else text)[:40] + _margin(answer)


def _margin(answer: ForeignAnswer) -> str:
    return f" ± {plain_number(answer.tolerance)}" if answer.tolerance else ""


def _typed(answer: ForeignAnswer) -> str:
    return " ".join(without_controls(" ".join(answer.text.content.split())).split())


def _has_wildcard(pattern: str) -> bool:
    return bool(re.search(r"(?<!\\)\*", pattern))


def _shown(pattern: str) -> str:
    """A pattern as a key. A wildcard stays, since its author may have meant a star, as in `a*b`."""
    return pattern.replace("\\*", "*")


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"\w[\w ./-]*", text) else json.dumps(text, ensure_ascii=False)


def quoted(text: str) -> str:
    """Text as an expression in the front matter."""
    return json.dumps(repr(text), ensure_ascii=False) if text else ""
