"""What a learner studies, from what is open to them, their own units and what they ask for now."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from quizgen.app.study.learner import Learner
from quizgen.bank.bank import Bank
from quizgen.bank.template import Template
from quizgen.store.database import Database


class Choice(Struct, frozen=True, kw_only=True):
    """What a learner asks to study."""

    templates: Sequence[Template]
    outright: Collection[Template] = ()
    """Those asked for by their own name, their unit or their network."""
    by_topic: bool = False
    named: Collection[Template] = ()
    """Those asked for by their own name or their network."""


def learner_of(
    database: Database, bank: Bank, choice: Choice, own_units: Collection[str], opened: Sequence[Template]
) -> Learner:
    """A learner without a name. `opened` is what their class allows, and `own_units` are from their settings.

    Their own units limit all that is not asked for outright. A topic brings in what is outside those units, or beyond
    the course, only if it has nothing else.
    """
    # The setting may have been made for another bank, or before the class closed those units.
    usual = set(bank.within(units=own_units)).intersection(opened) or set(opened)
    usual_topics, outright = {template.topic for template in usual}, set(choice.outright)
    chosen = [
        template
        for template in choice.templates
        if template in usual or template in outright or (choice.by_topic and template.topic not in usual_topics)
    ]
    if choice.by_topic:
        taught_topics = {template.topic for template in chosen if template.id not in bank.course.beyond}
        outright.update(template for template in chosen if template.topic not in taught_topics)
    return Learner(database, None, bank, chosen, opened=usual, outright=outright, named=choice.named)
