"""An Anki package: a deck for each topic, and a note for each variant."""

import json
import re
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import count

import genanki  # type: ignore[import-untyped]

from quizgen.formats.export import passages
from quizgen.formats.export.pools import Draw, Format, VariantPool, legal
from quizgen.formats.seals import sealed_zip
from quizgen.model.content import Block, Blocks, Paragraph, bold, led_by
from quizgen.model.phrases import Phrase
from quizgen.model.question import Question
from quizgen.model.seeds import derive_seed

# Anki updates a note only if its note type is unchanged: keep this id, these fields and this card as they are.
_MODEL = genanki.Model(
    1_739_402_816,
    "quizgen",
    fields=[{"name": name} for name in ("Name", "Question", "Answer", "Working", "Mistakes")],
    templates=[
        {
            "name": "Question",
            "qfmt": "{{Question}}",
            "afmt": '{{FrontSide}}<hr id="answer">{{Answer}}{{Working}}'
            '{{#Mistakes}}<hr><div class="mistakes">{{Mistakes}}</div>{{/Mistakes}}',
        }
    ],
    css=".card { font: 1.15rem/1.5 system-ui, sans-serif; text-align: start; max-width: 44rem; margin: 1rem auto; "
    "padding: 0 1rem } .mistakes { font-size: .85em; opacity: .8 } th, td { padding: .2em .6em; text-align: start }",
)
# Text that Anki would take for a sound to play, or for LaTeX to run.
_COMMAND = re.compile(r"\[(?=sound:|anki:|type:|latex\]|\$\$?\])", re.IGNORECASE)


def write(pools: Sequence[VariantPool], draw: Draw, _max_bytes: float) -> list[bytes]:
    images: dict[str, bytes] = {}

    def field(blocks: Iterable[Block], lang: str) -> str:
        html = draw(blocks, lang)
        images.update(html.images)
        return _COMMAND.sub("&#91;", legal(html.text))

    decks = {}
    for place, pool in enumerate(pools):
        name = legal(f"{pool.collection}::{pool.topic}")
        if name not in decks:
            decks[name] = genanki.Deck(2**30 + derive_seed(0, name) % 2**30, name)
        for number, question in enumerate(pool.questions, 1):
            parts = (_front(question), _back(question), question.solution, passages.diagnoses_by_part(question))
            note = genanki.Note(
                _MODEL,
                [pool.name(number), *(field(part, question.lang) for part in parts)],
                tags=[f"quizgen::{pool.template}"],
                guid=genanki.guid_for(pool.collection, pool.first_id + pool.suffix, number),
                # New cards come one of each template by turns, not all of one template together.
                due=(number - 1) * len(pools) + place + 1,
            )
            decks[name].add_note(note)
    # genanki's own writer leaves a copy of the deck among the temporary files.
    with closing(sqlite3.connect(":memory:")) as database:
        now = time.time()
        genanki.Package(list(decks.values())).write_to_db(database.cursor(), now, count(int(now * 1000)))
        database.commit()
        files = {"collection.anki2": database.serialize(), "media": json.dumps(dict(enumerate(images))).encode()}
    return [sealed_zip(files | {str(number): data for number, data in enumerate(images.values())})]


def _front(question: Question) -> Blocks:
    if not question.in_parts:
        return question.prompt + passages.labelled_options(question.answer)
    blocks = list(question.prompt)
    for group in question.groups:
        blocks += group.lettered(group.wording)
        for part in group.parts:
            options = passages.labelled_options(part.answer)
            blocks += (*question.lettered(part, part.prompt), *options) if options and part.is_blank else options
    return question.filled(tuple(blocks), {})


def _back(question: Question) -> Blocks:
    """The key of each part. Wording that has blanks is shown again, filled in."""
    heading, first = bold(Phrase("Answer:").spans(question.lang)), question.parts[0]
    if not question.in_parts:
        key = passages.key(first, question.lang)
        return (Paragraph(heading), *key) if question.options else key and led_by(heading, key)
    blocks: list[Block] = [Paragraph(heading)]
    for group in question.groups:
        if group.has_blanks:
            blocks += group.lettered(question.filled(group.wording or question.prompt, question.keys))
        elif key := passages.key(group.parts[0], question.lang):
            blocks += group.lettered(key)
    return tuple(blocks)


# The learner does the marking, so anything can be asked without options.
FORMAT = Format(write=write, obstacle=lambda answer: None, image_folder="", tex=True)
