"""Draws that come to nothing, as some do when a template is held to one network."""

from contextlib import AbstractContextManager, nullcontext, suppress

from quizgen.bank.source import TemplateError
from quizgen.bank.template import Template


def skipping_misses(template: Template) -> AbstractContextManager[None]:
    """Few stretches of a network may meet a template's `require`. Without a network, a failed draw is a fault."""
    return suppress(TemplateError) if template.has_answer and template.logic.fixed else nullcontext()
