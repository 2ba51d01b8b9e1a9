"""The instructor's changes to a draw. Each is written into the blueprint, and leaves the other questions alone."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from quizgen.exams.set.blueprint import Asked, check_size
from quizgen.exams.set.blueprint_edits import Draft
from quizgen.exams.set.blueprint_file import read_blueprint
from quizgen.exams.set.blueprint_keys import checked_settings
from quizgen.exams.set.chooser import Shortage
from quizgen.exams.set.origin import Origin
from quizgen.exams.set.outline import Outline
from quizgen.exams.set.pools import bank_of, template_named
from quizgen.exams.set.preview import Preview, new_draw, preview_of
from quizgen.exams.set.slots import draw_outline, kept_entries
from quizgen.model.errors import UserError

_TRIES_FOR_A_LIKE_QUESTION = 8


def swap(path: Path, slot: int, template: str | None = None) -> Preview:
    """For the template named, which is then pinned, or else for any other that the section lets in."""
    choices = _Choices(path, [slot])
    if template is None:
        choices.draw_again([slot])
    else:
        choices.change({slot: replace(choices.entry(slot), template=choices.id_of(template), drawn=False, numbers=0)})
    return choices.save()


def redraw(path: Path, slots: Sequence[int] = ()) -> Preview:
    """Other templates for the slots, or a new draw of every one that is not pinned."""
    choices = _Choices(path, slots)
    if pinned := [slot for slot in slots if choices.entry(slot).pinned]:
        raise UserError("Question {slot} is pinned. Unpin it, or swap it.", slot=pinned[0])
    if slots:
        choices.draw_again(slots)
    else:
        choices.change({slot: _opened(entry) for slot, entry in choices.entries(()).items() if not entry.pinned})
    return choices.save()


def redraw_numbers(path: Path, slots: Sequence[int] = ()) -> Preview:
    """The same templates with other numbers. Only a blueprint with a seed has numbers before it is printed."""
    choices = _Choices(path, slots)
    if choices.blueprint.seed is None:
        raise UserError("{path} has no seed, so every printing has new numbers already.", path=path)
    choices.change({slot: replace(entry, numbers=entry.numbers + 1) for slot, entry in choices.entries(slots).items()})
    return choices.save()


def pin(path: Path, slots: Sequence[int], pinned: bool = True) -> Preview:
    choices = _Choices(path, slots)
    choices.change({slot: replace(entry, drawn=not pinned) for slot, entry in choices.entries(slots).items()})
    return choices.save()


def set_question(path: Path, slot: int, **flags: object) -> Preview:
    """Gives it `points`, a `form`, `options` or `lines` of its own. A form or options also pin it."""
    if not (settings := checked_settings(**flags)):
        raise UserError("Say what to change: --points, --form, --options or --lines.")
    choices = _Choices(path, [slot])
    entry = choices.entry(slot)
    drawn = entry.drawn and not settings.keys() & {"form", "options"}
    choices.change({slot: replace(entry, **settings, drawn=drawn)})
    return choices.save()


def exclude(path: Path, templates: Sequence[str]) -> Preview:
    """Keeps the templates out of the whole exam, and draws again any question that had one."""
    choices = _Choices(path)
    names = [choices.id_of(name) for name in templates]
    choices.draft.exclude(names)
    choices.blueprint = choices.draft.blueprint()
    choices.change({slot: _opened(entry) for slot, entry in choices.entries(()).items() if entry.template in names})
    return choices.save()


def _opened(entry: Asked) -> Asked:
    """A place keeps its points and form when its template goes."""
    return replace(entry, template="", drawn=False, numbers=0)


class _Choices:
    """A blueprint's draw, with every question listed."""

    def __init__(self, path: Path, slots: Collection[int] = ()) -> None:
        """`slots` are the numbers that the instructor has read in a preview."""
        self.blueprint = blueprint = read_blueprint(path)
        check_size(blueprint.questions, 1)
        self.draft, self._bank = Draft(blueprint), bank_of(blueprint)
        if blueprint.seed is None and blueprint.draw is None:
            listed = [entry for section in blueprint.sections for entry in kept_entries(section).values()]
            if slots and sum(bool(entry.template) for entry in listed) < blueprint.questions:
                raise UserError("{path} has no draw yet. See one with: quizgen exam {path} --preview", path=path)
            self.draft.set_draw(new_draw())
            self.blueprint = self.draft.blueprint()
        self._outline, _ = draw_outline(
            replace(self.blueprint, origin=blueprint.origin), self._bank, blueprint.seed or 0
        )
        count = len(self._outline.slots)
        if beyond := [slot for slot in slots if not 1 <= slot <= count]:
            raise UserError("There is no question {slot}. Give one from 1 to {last}.", slot=beyond[0], last=count)

    def id_of(self, name: str) -> str:
        return template_named(self._bank, name).id

    def entry(self, slot: int) -> Asked:
        return self._outline.entries[slot - 1]

    def entries(self, slots: Collection[int]) -> dict[int, Asked]:
        """By slot. No slots mean all."""
        return {slot: entry for slot, entry in enumerate(self._outline.entries, 1) if slot in slots or not slots}

    def change(self, entries: Mapping[int, Asked]) -> None:
        self._outline = self._drawn_with(entries, ())

    def draw_again(self, slots: Sequence[int]) -> None:
        """Another template for each, of the same form and points if one is soon found."""
        avoid = {self.entry(slot).template for slot in slots}
        for slot in dict.fromkeys(slots):
            old = self._outline.slots[slot - 1]
            for _ in range(_TRIES_FOR_A_LIKE_QUESTION):
                try:
                    outline = self._drawn_with({slot: _opened(self.entry(slot))}, avoid)
                except Shortage:
                    raise UserError(
                        "Its section has no other template for question {slot}. Name one, or add topics.", slot=slot
                    ) from None
                if (outline.slots[slot - 1].form, outline.slots[slot - 1].points) == (old.form, old.points):
                    break
            self._outline = outline

    def _drawn_with(self, changed: Mapping[int, Asked], avoid: Collection[str]) -> Outline:
        entries = iter((self.entries(()) | dict(changed)).values())
        sections = [
            replace(section, ask=tuple(islice(entries, len(drawn.ask))))
            for section, drawn in zip(self.blueprint.sections, self._outline.sections, strict=True)
        ]
        # These entries are on no line of the file yet.
        blueprint = replace(self.blueprint, sections=tuple(sections), draw=new_draw(), origin=Origin())
        return draw_outline(blueprint, self._bank, 0, avoid=avoid)[0]

    def save(self) -> Preview:
        """The new text is read and drawn from first, so that a change which fails leaves the file as it was."""
        for index, section in enumerate(self._outline.sections):
            self.draft.set_ask(index, section.ask)
        preview = preview_of(self.draft.blueprint())
        self.draft.save()
        return preview
