"""A question with gaps as a template: each is a blank in the wording or, where none can stand, a part below it."""

import json
import re
from string import ascii_uppercase

from msgspec.structs import replace

from quizgen.bank.declarations import MAX_MISTAKES
from quizgen.formats.export.spellings import spellings
from quizgen.formats.importing.foreign import FULL, ForeignAnswer, ForeignQuestion, Text, Unusable, gap_mark
from quizgen.formats.importing.single_version import SingleVersion, quoted
from quizgen.formats.importing.version import NO_ROOM_FOR_FEEDBACK, Version
from quizgen.model.answer import LABELS
from quizgen.model.phrases import Message, Phrase
from quizgen.model.values import Shape

_GAP = Phrase("Gap {label}:")
_WHAT_GOES = Phrase("What goes in place of {label}?")
_OF_A_STEP = ("tolerance", "accept", "case")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


class _Gap(SingleVersion):
    """One gap, drafted as a question of its own. Its mistakes are left to the whole question, which has one list."""

    as_value = staticmethod(quoted)
    wrong_values: tuple[tuple[ForeignAnswer, str], ...] = ()

    def keep_mistakes(self, wrongs: list[tuple[ForeignAnswer, str]]) -> None:
        self.wrong_values = tuple(wrongs)

    def short(self) -> None:
        """A shape that is listed in all its usual spellings, as our export has it, is a shape again."""
        typed = [each.text.content.replace("\\*", "*") for each in self.rights]
        if not (key := _shape(typed[0])) or typed != spellings(key):
            super().short()
            return
        self.settings["answer"], self.expected[""] = f"shape{key.dims}", typed
        # Each wrong shape is listed in several spellings, of which one is enough.
        shapes = [(each, _shape(each.text.content)) for each in self.wrongs]
        self.keep_mistakes([(each, f'"shape{shape.dims}"') for each, shape in shapes if shape])


class _Menu(_Gap):
    """A gap whose options are words to choose from."""

    def choice(self) -> None:
        words = [_plain_words(self.wording(each.text)) for each in self.question.answers]
        offered = list(zip(self.question.answers, words, strict=True))
        key = next(word for each, word in offered if each in self.rights)
        # Words keep their written order, in which the key mostly comes first.
        listed = sorted(words, key=str.casefold) if self.question.shuffled else words
        self.settings |= {"answer": quoted(key), "words": json.dumps(listed, ensure_ascii=False)}
        self.expected[""] = key
        self.keep_right_feedback()
        self.keep_mistakes([(each, quoted(word)) for each, word in offered if word != key])


class GapsVersion(Version):
    def write(self) -> None:
        self._by_step: dict[str, dict[str, str]] = {
            key: {} for key in ("steps", "words", *_OF_A_STEP, "points", "several")
        }
        self._feedback: list[tuple[str, dict[str, str]]] = []
        """Each mistake's wording, and the value that it gives each step."""
        gaps = dict(enumerate(self.question.gaps))
        if any(gap_mark(place) not in self.prompt for place in gaps):
            raise Unusable("a gap is missing from its wording in one language, or stands within a tag. Move it.")
        for place in [place for place, gap in gaps.items() if not gap.points]:
            self._put(place, r"\_" * 5)
            del gaps[place]
            self.losses.append(Message("gap {gap} is worth nothing, so it is not asked.", gap=place + 1))
        gaps = {place: self._offerable(place, gap) for place, gap in gaps.items()}
        below = [place for place, gap in gaps.items() if not self._stands_inline(place, gap)]
        if not gaps or len(below) > len(ascii_uppercase):
            raise Unusable("its gaps cannot be asked as they stand. Write this one by hand.")
        for number, place in enumerate([place for place in gaps if place not in below], 1):
            name, is_menu = f"gap{place + 1}", gaps[place].kind == "one"
            self._put(place, f"{{{{ {name} | {'choice' if is_menu else 'blank'} }}}}")
            self._add(_Menu if is_menu else _Gap, place, gaps[place], str(number))
        for letter, place in zip(ascii_uppercase, below, strict=False):
            self._put(place, f"[{letter}]")
            self.more.insert(
                below.index(place), (f"Part: gap{place + 1}", self._add(_Gap, place, gaps[place], f"[{letter}]"))
            )
        self._write_settings()

    def _put(self, place: int, wording: str) -> None:
        before, _, after = self.prompt.partition(gap_mark(place))
        if wording.startswith("{") and before.endswith("{"):
            # Three braces in a row would open the tag too early. The minus takes the space away again.
            wording = " " + wording.replace("{{", "{{-")
        self.prompt = before + wording + after

    def _offerable(self, place: int, gap: ForeignQuestion) -> ForeignQuestion:
        """A choice with one right option, and no more options than can be shown."""
        if gap.kind != "one" or not (rights := [each for each in gap.answers if each.percent >= FULL]):
            return gap
        kept = [rights[0], *(each for each in gap.answers if each not in rights)][: len(LABELS)]
        answers = [each for place, each in enumerate(gap.answers) if each in kept and each not in gap.answers[:place]]
        if len(answers) < len(gap.answers):
            loss = Message(
                "gap {gap} offers {kept} of its {total} options, one of which is right.",
                gap=place + 1,
                kept=len(answers),
                total=len(gap.answers),
            )
            self.losses.append(loss)
        return replace(gap, answers=answers)

    def _stands_inline(self, place: int, gap: ForeignQuestion) -> bool:
        """A blank cannot stand in code or maths, and offers only plain words."""
        if gap_mark(place) in self.rewriter.enclosed or gap.kind == "several" or gap.is_translated:
            return False
        words = (
            [_plain_words(self.wording(each.text)).casefold() for each in gap.answers] if gap.kind == "one" else None
        )
        return words is None or (all(words) and len(set(words)) == len(words) > 1)

    def _add(self, kind: type[_Gap], place: int, gap: ForeignQuestion, label: str) -> str:
        """Takes in one gap's settings and feedback, and gives its wording as a part."""
        name, asking = f"gap{place + 1}", Text(_WHAT_GOES.text(self.lang, label=label))
        try:
            version = kind(replace(gap, text=asking), self.id, self.lang, self.rewriter)
        except Unusable as reason:
            raise Unusable("gap {gap}: {reason}", gap=place + 1, reason=reason.message) from None
        for each, value in version.wrong_values:
            if not (value and (feedback := self.wording(each.feedback)) and self._blame(name, value, feedback)):
                version.keep_aside(each)
        settings = version.settings | {"steps": version.settings.get("answer", ""), "points": str(gap.points)}
        for key, values in self._by_step.items():
            if settings.get(key) and (key, settings[key]) != ("points", "1"):
                values[name] = settings[key]
        if version.settings.get("shuffle"):
            self.settings["shuffle"] = "false"
        if told := "\n\n".join(filter(None, dict.fromkeys(version.solution))):
            self.solution.append(f"**{_GAP.text(self.lang, label=label)}**\n\n{told}")
        self.expected[name] = version.expected[""]
        return version.prompt

    def _blame(self, step: str, value: str, feedback: str) -> bool:
        """Gaps with the same feedback share a mistake, since a template has room for only so many."""
        if any(values.get(step) == value for _, values in self._feedback):
            return False
        shared = next(
            (values for wording, values in self._feedback if wording == feedback and step not in values), None
        )
        if shared is None:
            if len(self._feedback) == MAX_MISTAKES:
                self.losses.append(NO_ROOM_FOR_FEEDBACK)
                return False
            self._feedback.append((feedback, shared := {}))
        shared[step] = value
        return True

    def _write_settings(self) -> None:
        for key, values in self._by_step.items():
            if values:
                self.settings[key] = "".join(f"\n  {name}: {value}" for name, value in values.items())
        for feedback, values in self._feedback:
            self.add_mistake(", ".join(f"{step}: {value}" for step, value in values.items()), feedback)


def _shape(text: str) -> Shape | None:
    return (
        Shape(tuple(map(int, text.split("x")))) if re.fullmatch(r"[1-9][0-9]*(x[1-9][0-9]*){1,2}", text[:100]) else None
    )


def _plain_words(wording: str) -> str:
    """The text that wording shows, or nothing if it has any markup or is too long for a menu."""
    has_markup = re.search(r"[\\`*$\n]|!\[", _ESCAPE.sub("", wording.replace("\\(", "$")))
    return "" if has_markup or len(wording) > 200 else _ESCAPE.sub(r"\1", wording)
