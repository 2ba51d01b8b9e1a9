"""Finds every message in the source, and brings a catalogue up to date with them."""

import ast
import io
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from typer.main import get_command

from quizgen.cli.help import example_in, help_texts
from quizgen.cli.main import build_app
from quizgen.model.languages import DIRECTION, SHIPPED

# Calls whose literal arguments are a message and its plural. So are those of the subclasses of UserError.
_CALLS = {"Phrase", "Message", "say", "UserError", "error", "_error"}
# Babel fills these with placeholders, or with what changes on every run.
_IDLE_HEADERS = re.compile(rb'(?m)^"(Project-Id|Report-Msgid|POT?-|Last-Translator|Language-Team|Generated-By).*\n')


def message_calls() -> Iterator[tuple[str, ast.Call]]:
    """Each call in the package that may declare a message, with its file."""
    package = SHIPPED.parent
    trees = {path: ast.parse(path.read_bytes()) for path in sorted(package.rglob("*.py"))}
    nodes = [(path.relative_to(package).as_posix(), node) for path, tree in trees.items() for node in ast.walk(tree)]
    classes = [node for _, node in nodes if isinstance(node, ast.ClassDef)]
    names = _CALLS | {each.name for each in classes if "UserError" in map(ast.unparse, each.bases)}
    for file, node in nodes:
        if isinstance(node, ast.Call):
            owner, _, name = ast.unparse(node.func).rpartition(".")
            if name in names and not owner.endswith("logger"):
                yield file, node


def source_messages() -> Catalog:
    template = Catalog()
    template.add(DIRECTION[1], context=DIRECTION[0])
    for file, call in sorted(message_calls(), key=lambda found: (found[0], found[1].lineno)):
        forms = [each.value for each in call.args if isinstance(each, ast.Constant) and isinstance(each.value, str)]
        context = next((ast.literal_eval(each.value) for each in call.keywords if each.arg == "context"), None)
        # "{place}: {problem}" has nothing to translate.
        if forms and re.search("[A-Za-z]", re.sub(r"\{\w[^{}]*\}", "", forms[0])):
            template.add(tuple(forms) if forms[1:] else forms[0], context=context, locations=[(file, 0)])
    for _, _, english in help_texts(get_command(build_app())):
        if not example_in(english):
            template.add(english, locations=[("--help", 0)])
    for message in template:
        # Babel guesses at formats, and takes "50% of" for one.
        message.flags.clear()
    return template


def update(path: Path, template: Catalog) -> int:
    """Adds new messages and drops unused ones. Returns how many need a translator.

    A reworded message keeps the old translation, marked fuzzy, which is not used until the mark is removed.
    """
    if path.exists():
        catalog = read_po(io.BytesIO(path.read_bytes()), abort_invalid=True)
    else:
        catalog = Catalog(path.stem.replace("-", "_"), project="quizgen", header_comment="", fuzzy=False)
    catalog.update(template, update_creation_date=False)
    written = io.BytesIO()
    write_po(written, catalog, width=0, ignore_obsolete=True, include_lineno=False)
    path.write_bytes(_IDLE_HEADERS.sub(b"", written.getvalue()))
    forms = [(each, each.string if each.pluralizable else [each.string]) for each in catalog if each.id]
    return sum(each.fuzzy or not all(strings or [""]) for each, strings in forms)
