"""The files and databases of one course, for `everything.py`. Each is made when it is first needed."""

import csv
import random
import re
import shutil
from contextlib import closing
from functools import cached_property

import pypdfium2 as pdfium
from history import write_history
from measuring import QUIZGEN, measure
from synthetic_scans import DPI, bubbles_for, mark

from quizgen.app.banks import open_bank
from quizgen.exams.manifest_file import open_manifest

USUAL = {"students": 20, "answers": 500, "questions": 10, "variants": 5, "templates": 3}
FIRST_ID = 1000


class Course:
    def __init__(self, folder, scale, lang):
        self.folder, self.lang, self.student = folder / f"{lang}-{scale}", lang, FIRST_ID
        self.students, self.answers, self.questions, self.variants, self.templates = (
            scale * size for size in USUAL.values()
        )
        self.folder.mkdir()
        self._names = 0

    def arguments(self, line):
        """In a command line, `{name}` stands for an attribute."""
        return [word.replace("{", "{0.").format(self) for word in line.split()]

    def run(self, line, **options):
        return measure(QUIZGEN, *self.arguments(line), db=self.new, **options)

    @property
    def new(self):
        """A path that nothing has used."""
        self._names += 1
        return self.folder / str(self._names)

    def _copy(self, original):
        (shutil.copytree if original.is_dir() else shutil.copy)(original, path := self.new)
        return path

    def _table(self, rows):
        path = self.new.with_suffix(".csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return path

    @cached_property
    def log(self):
        write_history(path := self.new.with_suffix(".jsonl"), self.answers)
        return path

    @cached_property
    def _history(self):
        self.run("history import {log} --db {folder}/history.db")
        return self.folder / "history.db"

    @property
    def history(self):
        """A copy, like all that a command may change."""
        return self._copy(self._history)

    @cached_property
    def roster(self):
        name = {"en": "Student", "ar": "طالب"}[self.lang]
        return self._table([("id", "name"), *((FIRST_ID + n, f"{name} {n}") for n in range(self.students))])

    @property
    def blueprint(self):
        path = self.new.with_suffix(".toml")
        path.write_text(f"questions = {self.questions}\ndraw = 1\n", encoding="utf-8")
        return path

    @cached_property
    def _hosted(self):
        self.run("class create c {roster} --lang {lang} --out {folder}/links --db {folder}/class.db")
        return self.folder / "class.db"

    @property
    def hosted(self):
        return self._copy(self._hosted)

    @cached_property
    def _served(self):
        self._copy(self._hosted).replace(database := self.folder / "served.db")
        self.run("grade {graded} --class c --db {folder}/served.db")
        self.run("history import {log} --learner c/{student} --db {folder}/served.db")
        return database

    def served(self):
        """A class that has sat the exam, and the tokens of its instructor and of a student with a long history."""
        database = self._copy(self._served)
        links = (self.folder / "links" / name for name in ("instructor.txt", "links.csv"))
        return database, *(re.search(r"#(\w+)", path.read_text(encoding="utf-8"))[1] for path in links)

    @cached_property
    def _exam(self):
        self.run("exam -n 10 --roster {roster} --lang {lang} --seed 1 --out {folder}/exam")
        return self.folder / "exam"

    @property
    def exam(self):
        return self._copy(self._exam)

    @cached_property
    def _manifest(self):
        return open_manifest(self._exam / "manifest.json")

    @cached_property
    def _picks(self):
        """By copy and question. Three in five are right."""
        dice = random.Random(1)
        return {
            copy: {
                number: dice.choice([each.label for each in question.options if each.correct == known])
                for number, question in enumerate(self._manifest.copy(copy).questions, 1)
                for known in [dice.random() < 0.6]
            }
            for copy in self._manifest.copies
        }

    @property
    def wrong_label(self):
        """In the first slot of the first copy."""
        question = next(each for each in self._manifest.copy("1").questions if each.slot == 1)
        return next(option.label for option in question.options if not option.correct)

    @cached_property
    def corrected(self):
        """One of the exam's templates with another key, in a bank of its own."""
        bank, questions = open_bank(), self._manifest.copy("1").questions
        template = next(bank.find(each.template) for each in questions if each.number and each.decimals is None)
        (folder := self.new).mkdir()
        text = re.sub(r"(?m)^answer: .*", r"\g<0> + 1", template.path.read_text(encoding="utf-8"))
        (path := folder / f"{template.id}.md").write_text(text, encoding="utf-8")
        return path

    @cached_property
    def responses(self):
        header = ["copy", *(f"Q{number}" for number in self._picks["1"])]
        return self._table([header, *([copy, *picks.values()] for copy, picks in self._picks.items())])

    @cached_property
    def scans(self):
        plan, folder = self._manifest.header.sheet_plan, self.new
        folder.mkdir()
        with closing(pdfium.PdfDocument(self._exam / "exam.pdf")) as document:
            for copy, picks in self._picks.items():
                page = document[self._manifest.copy(copy).sheet_pages[0]]
                picture = page.render(DPI / 72, grayscale=True).to_pil().copy()
                for bubble in bubbles_for(plan, picks):
                    mark(picture, plan, bubble)
                picture.save(folder / f"{copy}.jpg")
        return folder

    @cached_property
    def _graded(self):
        self._copy(self._exam).replace(self.folder / "graded")
        self.run("grade {folder}/graded {responses}")
        self.run("amend override {folder}/graded 5 --copy 2")
        return self.folder / "graded"

    @property
    def graded(self):
        """With one amendment."""
        return self._copy(self._graded)

    @cached_property
    def bank(self):
        self.run("bank new {folder}/first.md")
        text, folder = (self.folder / "first.md").read_text(encoding="utf-8"), self.new
        folder.mkdir()
        for number in range(self.templates):
            (folder / f"{number}.md").write_text(re.sub(r"(?m)^id: .*", f"id: t{number}", text), encoding="utf-8")
        return folder

    @cached_property
    def foreign(self):
        """Questions in GIFT."""
        path, ask = self.new.with_suffix(".gift"), {"en": "What follows", "ar": "ما العدد الذي يلي"}[self.lang]
        questions = (f"::q{n}::{ask} {n}? {{={n + 1} ~{n + 2} ~{n + 3}}}\n\n" for n in range(self.questions))
        path.write_text("".join(questions), encoding="utf-8")
        return path
