"""Where in its file a table was written, for a fault that shows only when the table is laid out."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from quizgen.bank.source import Location
from quizgen.bank.template_file import TemplateFile
from quizgen.model.content import Table, plain_spans

_RULE = re.compile(r"[\s>]*(?=.*\|)(?:[|: ]*-)+[|: ]*(?:\{%.*)?")


def table_location(template: TemplateFile, table: Table, lang: str) -> Location:
    """The header row that is most like the table's, since values may have been put into it."""
    header = "|".join(plain_spans(cell) for cell in table.header)
    found = []
    for section in template.sections:
        passage = section.passages.get(lang) or next(iter(section.passages.values()))
        lines = passage.text.split("\n")
        for number, (line, below) in enumerate(pairwise(lines), passage.line):
            if "|" in line and _RULE.fullmatch(below):
                likeness = SequenceMatcher(None, header, re.sub(r" *\| *", "|", line).strip("|")).ratio()
                found.append((likeness, Location(passage.path, number)))
    return max(found, key=lambda each: each[0])[1] if found else Location(template.path, 1)
