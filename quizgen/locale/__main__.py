"""`python -m quizgen.locale [CODE.po ...]` starts or updates catalogues: by default, the shipped ones."""

import sys
from pathlib import Path

from quizgen.locale.template import source_messages, update
from quizgen.model.languages import SHIPPED

template = source_messages()
for path in list(map(Path, sys.argv[1:])) or sorted(SHIPPED.glob("*.po")):
    print(f"{path}: {update(path, template)} of {len(template)} messages are still to translate.")
