"""The variants of each template as pools of another program's questions, with notices of what differs there."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from quizgen.bank.template import Template
from quizgen.formats.export.pieces import pieces
from quizgen.formats.export.pools import Format, VariantPool, points_of
from quizgen.model.phrases import Message
from quizgen.model.question import Question

_NAMES_SHOWN = 200
_NO_FOLLOW_THROUGH = Message(
    "No follow-through: each part is compared with its own key, so an early slip costs the later parts too"
)
_UNEVEN_POINTS = Message("The variants differ in their points, but a quiz gives each the same")


class Variants(Struct, frozen=True, kw_only=True):
    """The questions that were drawn from one template, and where they are filed."""

    template: Template
    questions: Sequence[Question]
    collection: str
    topic: str
    suffix: str = ""
    """For a template that an exam asks more than once."""


class Notices:
    """What could not be exported as asked: each reason, with the templates that it applies to."""

    def __init__(self) -> None:
        self._names: dict[Message, dict[str, None]] = {}

    def add(self, name: str, reason: Message) -> None:
        self._names.setdefault(reason, {})[name] = None

    def add_if_short(self, template: Template, drawn: int, wanted: int) -> None:
        if drawn < wanted:
            reason = Message(
                "Fewer than {count} distinct variant", "Fewer than {count} distinct variants", count=wanted
            )
            self.add(f"{template.id} ({drawn})", reason)

    def language_of(self, template: Template, wanted: str) -> str:
        """The language that a template is exported in."""
        if wanted in template.languages:
            return wanted
        lang = template.languages[0]
        self.add(template.id, Message("Not written in '{wanted}', so left in '{lang}'", wanted=wanted, lang=lang))
        return lang

    @property
    def lines(self) -> list[Message]:
        return [
            Message("{heading}: {names}.", heading=reason, names=_listed([*names]))
            for reason, names in self._names.items()
        ]


def pools_of(variants: Variants, target: Format, notices: Notices) -> list[VariantPool]:
    """One pool, or one for each piece of a question that the program cannot hold whole."""
    template = variants.template
    note = partial(notices.add, template.id)
    if variants.questions and _follows_through(template, variants.questions[0]):
        note(_NO_FOLLOW_THROUGH)
    by_name: dict[str, list[Question]] = {}
    for question in variants.questions:
        for name, piece in pieces(question, target, note).items():
            by_name.setdefault(name, []).append(piece)
            for difference in target.differences(piece):
                note(difference)
    if target.joins and any(len(set(map(points_of, questions))) > 1 for questions in by_name.values()):
        note(_UNEVEN_POINTS)
    return [
        VariantPool(
            collection=variants.collection,
            topic=variants.topic,
            template=template.id,
            first_id=(*template.formerly, template.id)[0],
            title=template.title(questions[0].lang),
            questions=questions,
            suffix=variants.suffix + (name and f" ({name})"),
        )
        for name, questions in by_name.items()
    ]


def _follows_through(template: Template, question: Question) -> bool:
    """Whether any part is worked from another."""
    if not question.follow_through:
        return False
    computed = {part.id for part in question.parts}.intersection(template.logic.names)
    return any(template.logic.inputs(step, computed.__contains__) for step in computed)


def _listed(names: Sequence[str]) -> str | Message:
    shown, more = ", ".join(names[:_NAMES_SHOWN]), len(names) - _NAMES_SHOWN
    return Message("{shown} and {more:,} more", shown=shown, more=more) if more > 0 else shown
