"""One foreign question as the text of a template, with what had to be left out."""

import json
import re
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property
from textwrap import indent

from quizgen.bank.declarations import MAX_DECIMALS, MAX_MISTAKES
from quizgen.bank.literal import literal
from quizgen.bank.references import names_an_option, speaks_of_the_rest
from quizgen.formats.importing.foreign import ANYTHING, FULL, ForeignAnswer, ForeignQuestion, Text, Unusable, number
from quizgen.formats.importing.languages import language_of, versions
from quizgen.formats.importing.markup import Rewriter, without_controls
from quizgen.model.answer import LABELS
from quizgen.model.languages import ENGLISH
from quizgen.model.phrases import Message, Phrase
from quizgen.model.values import scientific

IF_WRONG = Phrase("If your answer was wrong:")
IF_ANSWERED = Phrase("If you answered {answer}:")
_MOST_EXACT_PLACES = 10
_TINY, _TEN_FIGURES = Decimal("1e-6"), Context(prec=10)
"""A key below this is shown with a power of ten, to at most ten figures."""


class TemplateDraft:
    """A template in every language that the question has."""

    def __init__(self, question: ForeignQuestion, identifier: str, maths: bool = True) -> None:
        self.question, self.id, self._maths = question, identifier, maths
        rewriter = Rewriter(maths)
        self._versions = [_Version(each, identifier, lang, rewriter) for lang, each in versions(question).items()]
        self.images, self.losses = rewriter.images, rewriter.losses
        self.typed_keys, self.right_count = self._versions[0].typed_keys, self._versions[0].right_count

    def named(self, identifier: str) -> "TemplateDraft":
        return self if identifier == self.id else TemplateDraft(self.question, identifier, self._maths)

    @cached_property
    def text(self) -> str:
        sections: dict[str, list[str]] = {}
        for version in self._versions:
            plain = len(self._versions) == 1 and version.lang == ENGLISH
            for heading, wording in version.sections:
                if wording:
                    sections.setdefault(heading, []).append(wording if plain else f"## {version.lang}\n{wording}")
        body = "\n\n".join(f"# {heading}\n" + "\n\n".join(passages) for heading, passages in sections.items())
        return "\n".join(["---", *self._versions[0].front, "---", body, ""])


class _Version:
    """The front matter, and the sections in one language. Without `lang`, the wording says which that is."""

    def __init__(self, question: ForeignQuestion, identifier: str, lang: str, rewriter: Rewriter) -> None:
        self._question, self._id = question, identifier
        self._wording, self.losses = rewriter.wording, rewriter.losses
        self.losses += question.losses
        self.typed_keys: list[str] = []
        """What must be marked right, where the answer is typed."""
        self.front = [f"id: {identifier}"]
        self._prompt = self._wording(question.text)
        self.lang = lang or language_of(self._prompt)
        self._solution = [self._wording(question.if_right), self._wording(question.feedback)]
        self._sections: list[tuple[str, str]] = []
        if not self._prompt:
            raise Unusable("it has no wording. Write the question.")
        self._rights = [
            each
            for each in question.answers
            if each.percent >= FULL or (question.kind == "several" and each.percent > 0)
        ]
        if not self._rights:
            raise Unusable("none of its answers earns full marks. Mark the right one.")
        self._wrongs = [each for each in question.answers if each not in self._rights]
        self.right_count = len(self._rights) if question.kind == "several" else 1
        """How many options a drawn question must mark right."""
        self._note_partial_credit()
        {"truth": self._truth, "number": self._number, "text": self._short}.get(question.kind, self._choice)()
        self._aside(IF_WRONG.text(self.lang), question.if_wrong)

    @property
    def sections(self) -> list[tuple[str, str]]:
        title = literal(" ".join(without_controls(self._question.name).split()))
        solution = "\n\n".join(filter(None, dict.fromkeys(self._solution)))
        return [("Title", title), ("Question", self._prompt), ("Solution", solution), *self._sections]

    def _note_partial_credit(self) -> None:
        if partial := [f"'{_brief(each)}' ({_plain(each.percent)}%)" for each in self._wrongs if each.percent > 0]:
            self.losses.append(
                Message("partial credit is not kept, so this counts as wrong: {partial}.", partial=", ".join(partial))
            )
        if self.right_count > 1:
            self.losses.append(Message("partial credit is not kept: every right option, and no other, must be chosen."))
        elif any(each.percent < 0 for each in self._wrongs):
            self.losses.append(Message("negative marks are not kept."))

    def _aside(self, lead: str, feedback: Text) -> None:
        """Feedback that no single wrong answer can carry goes into the solution."""
        if wording := self._wording(feedback):
            self._solution.append(f"*{lead}*\n\n{wording}")

    def _keep_right_feedback(self) -> None:
        self._solution[:0] = [self._wording(each.feedback) for each in self._rights]

    def _choice(self) -> None:
        options = [(each, self._wording(each.text)) for each in self._question.answers]
        if any(not wording and each in self._rights for each, wording in options):
            raise Unusable("its right option is empty. Write it in.")
        written = [wording for _, wording in options]
        prose = [self._prompt, *self._solution, *(self._wording(each.feedback) for each, _ in options)]
        named = len(options) > 1 and names_an_option(written, prose)
        options = [(each, wording) for each, wording in options if wording]
        if named and not all(written[: len(options)]):
            raise Unusable("an option is empty, which moves the letters that its wording refers to. Write it in.")
        if len({wording for _, wording in options}) < len(options):
            raise Unusable("two of its options read the same. Change or remove one.")
        if len(options) < 2:
            raise Unusable("it has only one option. Add another.")
        if not self._question.shuffled:
            self.front.append("shuffle: false")
        if len(self._rights) > self.right_count:
            if not (named or any(map(speaks_of_the_rest, written))):
                self._pool(options)
                return
            self.right_count = len(self._rights)
            self.losses.append(
                Message("its options must all be shown, so every one that earns full marks must be chosen.")
            )
        if self._question.kind == "several" and self.right_count == 1:
            self.front.append("several: true")
        if len(options) > len(LABELS):
            most, total = len(LABELS), len(options)
            self.losses.append(
                Message("only {most} of its {total} options are shown at a time.", most=most, total=total)
            )
        self._prompt += "\n"
        for each, wording in options:
            self._prompt += f"\n- [{'x' if each in self._rights else ' '}] {indent(wording, '  ').lstrip()}"
            if feedback := self._wording(each.feedback):
                self._prompt += "".join(f"\n  > {line}".rstrip() for line in feedback.split("\n"))

    def _pool(self, options: list[tuple[ForeignAnswer, str]]) -> None:
        """Writes options of which any one of several is right, where a checklist would ask for all of them."""
        if not self._wrongs:
            raise Unusable("every option is right. Add a wrong one.")
        rights = len(self._rights)
        self.losses.append(
            Message("{rights} options each earn full marks, so one of them is shown at a time.", rights=rights)
        )
        self._keep_right_feedback()
        for place, (each, wording) in enumerate(options, 1):
            name = f"{self._id}.{place}"
            self._sections.append((f"{'Right' if each in self._rights else 'Wrong'}: {name}", wording))
            if each in self._wrongs:
                self._sections.append((f"Mistake: {name}", self._wording(each.feedback)))

    def _truth(self) -> None:
        self.front.append(f"answer: {self._rights[0].text.content}")
        self.typed_keys = [self._rights[0].text.content]
        self._keep_right_feedback()
        self._mistakes([(each, each.text.content) for each in self._wrongs])

    def _short(self) -> None:
        keys = list(dict.fromkeys(filter(None, [_typed(each) for each in self._rights])))
        self.typed_keys = [_shown(key) for key in sorted(keys, key=_has_wildcard) if key.strip("* ")]
        if not self.typed_keys:
            raise Unusable("it has no answer to show as its key. Write one in.")
        if patterns := ", ".join(f"'{key[:40]}'" for key in keys if _has_wildcard(key)):
            self.losses.append(
                Message("as in Moodle, * matches any text in {keys}. For a star itself, write \\*.", keys=patterns)
            )
        self.front.append(f"answer: {_words(self.typed_keys[0])}")
        if others := [key for key in keys if key != self.typed_keys[0] or _has_wildcard(key)]:
            self.front.append(f"accept: [{', '.join(map(_words, others))}]")
        if self._question.case_matters:
            self.front.append("case: matters")
        self._keep_right_feedback()
        self._mistakes(
            [(each, "" if _has_wildcard(_typed(each)) else _words(_shown(_typed(each)))) for each in self._wrongs]
        )

    def _number(self) -> None:
        if any(each.text.content == ANYTHING for each in self._rights):
            raise Unusable("any number earns full marks. Give it a key.")
        only, *others = self._question.answers
        if not others and re.fullmatch(r"-?\d{1,9}/[1-9]\d{0,8}", only.text.content):
            self.typed_keys = [only.text.content]
            self.front.append(f"answer: {only.text.content}")
            self._measure(only.tolerance)
            return
        bands = list(dict.fromkeys((number(each.text.content), each.tolerance) for each in self._rights))
        bands = [
            band
            for band in bands
            if not any(other != band and abs(band[0] - other[0]) + band[1] <= other[1] for other in bands)
        ]
        key, tolerance = bands[0]
        if any(margin != tolerance for _, margin in bands):
            raise Unusable("its right answers have different tolerances, and a template has one. Give them the same.")
        if abs(key) < _TINY and abs(key - _TEN_FIGURES.plus(key)) < tolerance / 1000:
            key = _TEN_FIGURES.plus(key)
            bands[0] = key, tolerance
        self.typed_keys = [_plain(value) for value, _ in bands]
        self.front.append(f"answer: {_plain(key)}")
        if self.typed_keys[1:]:
            self.front.append(f"accept: [{', '.join(self.typed_keys[1:])}]")
        self._measure(tolerance)
        if Fraction(key).denominator > 10**_MOST_EXACT_PLACES and not scientific(Fraction(key)):
            if abs(Fraction(key) - round(Fraction(key), MAX_DECIMALS)) > tolerance / 1000:
                raise Unusable(
                    "its key needs more than {max_decimals} decimals. Give it a tolerance, or fewer figures.",
                    max_decimals=MAX_DECIMALS,
                )
            self.front.append(f"decimals: {MAX_DECIMALS}")
        wrongs = []
        for each in self._wrongs:
            value = None if each.text.content in (ANYTHING, "") else number(each.text.content)
            gap = None if value is None else min(abs(value - centre) for centre, _ in bands)
            wrongs.append((each, "" if value is None or gap is None or gap <= tolerance else _plain(value)))
            first = self._question.answers.index(each) < self._question.answers.index(self._rights[0])
            if first and (gap is None or gap <= tolerance + each.tolerance):
                self.losses.append(
                    Message(
                        "'{answer}' overlaps the key, which now comes first and earns the mark.", answer=_brief(each)
                    )
                )
        self._mistakes(wrongs)

    def _measure(self, tolerance: Decimal) -> None:
        """What goes with any number key: its tolerance, unit and feedback."""
        if tolerance:
            self.front.append(f"tolerance: {_plain(tolerance)}")
        if self._question.unit:
            self.front.append(f"unit: {_scalar(' '.join(without_controls(self._question.unit).split()))}")
        self._keep_right_feedback()

    def _mistakes(self, wrongs: list[tuple[ForeignAnswer, str]]) -> None:
        """Keeps the feedback of wrong answers. Each comes with its value, or "" if it stands for many values."""
        listed: dict[str, str] = {}
        for each, value in wrongs:
            if not each.feedback.content:
                continue
            if value and value not in listed and len(listed) < MAX_MISTAKES:
                if feedback := self._wording(each.feedback):
                    listed[value] = f"{self._id}.{len(listed) + 1}"
                    self._sections.append((f"Mistake: {listed[value]}", feedback))
            elif each.text.content == ANYTHING:
                self._aside(IF_WRONG.text(self.lang), each.feedback)
            else:
                answer = _typed(each) + _margin(each)
                self._aside(literal(IF_ANSWERED.text(self.lang, answer=answer)), each.feedback)
        if listed:
            self.front += ["mistakes:", *(f"  {name}: {{answer: {value}}}" for value, name in listed.items())]


def _brief(answer: ForeignAnswer) -> str:
    """An answer in a few words, for a message."""
    text = answer.text.content[:500]
    return (re.sub(r"<[^<>]*>", "", text) if answer.text.markup == "html" else text)[:40] + _margin(answer)


def _margin(answer: ForeignAnswer) -> str:
    return f" ± {_plain(answer.tolerance)}" if answer.tolerance else ""


def _typed(answer: ForeignAnswer) -> str:
    return " ".join(without_controls(" ".join(answer.text.content.split())).split())


def _has_wildcard(pattern: str) -> bool:
    return bool(re.search(r"(?<!\\)\*", pattern))


def _shown(pattern: str) -> str:
    """A pattern as a key. A wildcard stays, since its author may have meant a star, as in `a*b`."""
    return pattern.replace("\\*", "*")


def _plain(value: Decimal) -> str:
    if 0 < abs(value) < _TINY:
        return f"{value.normalize():e}"
    digits = f"{value:f}"
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"\w[\w ./-]*", text) else json.dumps(text, ensure_ascii=False)


def _words(text: str) -> str:
    """Text as a front-matter value, quoted twice where it could be read as an expression."""
    if re.fullmatch(r"[^\W\d_][\w ]*", text) and not re.search(r"(?i)^(true|false|pi)$|\banswer\b", text):
        return text
    return json.dumps(repr(text), ensure_ascii=False) if text else ""
