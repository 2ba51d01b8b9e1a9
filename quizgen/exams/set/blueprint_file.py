"""Reading a blueprint, and starting one."""

import tomllib
from pathlib import Path

from msgspec.structs import replace

from quizgen.app.banks import SHIPPED
from quizgen.exams.set.blueprint import Blueprint
from quizgen.exams.set.blueprint_keys import blueprint_from
from quizgen.exams.set.origin import Origin
from quizgen.model.errors import UserError
from quizgen.model.files import decode_text, read_bytes
from quizgen.model.phrases import Message

MAX_BYTES = 200_000
SCAFFOLD = '''\
# An exam. See its questions with: quizgen exam THIS-FILE --preview
# Change them with "quizgen question", and print it with: quizgen exam THIS-FILE
# Every key is optional, and an option on the command line overrides it.
# File names are relative to this file's folder. Write / between folders, on Windows too.

course = "Convolutional networks"
title = "Midterm exam"       # in two languages: { en = "Midterm exam", ar = "اختبار منتصف الفصل" }
# date = "14 March"          # left out, students get a line to write it on
duration = "60 minutes"
instructions = """
Closed book. No calculators.
"""
# logo = "logo.png"
# formula_sheet = "formulas.md"  # Markdown, with maths between $ signs, like every text here
# cover = true               # left out, an exam of 45 minutes or more has a cover page
# declaration = "This is my own work."  # above the cover's signature line
# marks_by = "question"      # or "section": the rows of the cover's table of marks

copies = 2                   # all different; or, in place of this, a class list:
# roster = "class.csv"       # CSV, TSV or xlsx: a named copy for each student
# spares = 3                 # unnamed copies besides
# columns = { id = "Matric no", name = "Candidate" }  # only if they are not found
# encoding = "cp1250"        # of the roster, only if it cannot be told
# id_digits = 10             # columns of the id grid on unnamed copies

lang = "en"                  # or another, such as "ar", or two, as "en+ar"
paper = "a4"                 # or "letter"
sides = 2                    # 1 if you print on one side, which needs no blank pages
answer_sheet = true          # false for a practice paper
large_print = false
solutions = true             # also write solutions.pdf
per_student = false          # also write each copy as a file of its own
# fonts = ["thai.ttf"]       # for letters that the built-in fonts lack
# banks = ["my-questions"]   # in place of the built-in bank
# exclude = ["hubel-and-wiesel"]  # templates that are never asked

# Sections are printed in this order, and questions are shuffled within them.
# A section's key, written above the first [[section]], holds for every section that does not give it.

[[section]]
title = "Choose one answer"
questions = 8
form = "single"
options = 4                  # 2 to 8
points = 1                   # for each question
# instructions = "Each has one right answer."
penalty = 0                  # taken off for a wrong answer, never for a blank
difficulty = [1, 2]          # from 1 (easy) to 3 (hard)
calculator = false           # true lets in the questions that need one
# Left out, these three mean all that the course teaches. "quizgen bank list" shows the names.
# units = ["pooling-lecture"]
# topics = ["pooling", "convolution"]
# templates = ["pool-output-shape"]

[[section]]
title = "Choose every right answer"
questions = 2
form = "several"
points = 2
partial_credit = true        # the share of right options picked, less the share of wrong ones

[[section]]
title = "Work out the number"
questions = 2
form = "number"              # bubbled in digit by digit; "boxes" has it written in the booklet
points = 2
# network = "alexnet"        # ask only about this network

[[section]]
title = "Show your working"
questions = 1
form = "written"             # marked by you
points = 4
lines = 8                    # of working space
# shuffle = false            # the same order on every copy
# Questions of your own choice, each with its own points and form if you wish. The rest are drawn.
# ask = [{ template = "layer-table", points = 10 }]
'''


def read_blueprint(path: Path) -> Blueprint:
    # Text pasted from a web page or an email has no-break spaces, which nobody can see.
    return parse_blueprint(decode_text(read_bytes(path, MAX_BYTES), path).replace("\xa0", " "), path)


def parse_blueprint(text: str, path: Path) -> Blueprint:
    """The files that it names are found from the folder of `path`."""
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(
            "{path} is not valid TOML: {error}. Give each key once, as key = value, with text in "
            '"straight quotes", decimals as 0.5, and / between folders.',
            path=path,
            error=error,
        ) from None
    if not document:
        raise UserError("{path} sets nothing. Start a blueprint with: quizgen blueprint NEW-FILE.toml", path=path)
    blueprint = blueprint_from(document, Origin(path, text))

    def beside(name: str) -> str:
        return name and str(path.parent / name)

    def network(name: str) -> str:
        return beside(name) if Path(beside(name)).is_file() else name

    return replace(
        blueprint,
        logo=beside(blueprint.logo),
        roster=beside(blueprint.roster),
        fonts=tuple(map(beside, blueprint.fonts)),
        banks=tuple(
            name if name in SHIPPED and not Path(beside(name)).is_dir() else beside(name) for name in blueprint.banks
        ),
        network=network(blueprint.network),
        sections=tuple(replace(section, network=network(section.network)) for section in blueprint.sections),
    )


def write_scaffold(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(SCAFFOLD)
    except OSError as error:
        reason = Message("it exists, and is never overwritten") if path.exists() else error.strerror
        raise UserError("Cannot write {path}: {reason}. Choose another name.", path=path, reason=reason) from None
