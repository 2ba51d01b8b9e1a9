"""What each graded student gets: pages of feedback and a history file.

Laying out pages is the slow step of grading, so the gradebook caches them. A student's entry is found by a digest of
their freshly derived marks, the manifest and the fonts, so it cannot show other marks than those in grades.csv.
"""

import sqlite3
from collections.abc import Callable, Iterator
from functools import cached_property
from hashlib import sha256
from importlib.metadata import version
from itertools import islice

from msgspec import DecodeError, Struct, msgpack
from msgspec.structs import replace

from quizgen.app.parallel import parallel_map, unchanged
from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.paper import Copy, main_language, second_language
from quizgen.exams.print.folder import content_digest, kept_fonts
from quizgen.exams.report.facts import CopyFacts, facts_of
from quizgen.exams.report.histories import Histories
from quizgen.exams.results import GradedCopy
from quizgen.exams.score.grades import Grade, mark
from quizgen.render.pdf.document import Page
from quizgen.render.pdf.feedback import feedback_pages
from quizgen.render.pdf.layout import Layout, PageStyle
from quizgen.render.pdf.text import Typesetter
from quizgen.render.pdf.xobjects import XObject

_COPIES_TO_A_POOL = 300
"""Then fresh workers take over, as a typesetter's memory creeps up with every new name and number."""
_COPIES_TO_A_COMMIT = 50
_LAYOUT_PACKAGES = (
    "quizgen",
    "fontpkg-ibm-plex-mono",
    "fontpkg-ibm-plex-sans",
    "fontpkg-ibm-plex-sans-arabic",
    "manimgx-fonts",
    "noto-cjk-sans-jp-regular",
    "ziamath",
)
"""Pages name glyphs by number, so they hold only for the same versions of the packages that bring fonts."""


class Feedback(Struct, frozen=True):
    """One student's pages, and what the class report needs of their answers."""

    facts: CopyFacts
    pages: list[Page]
    bookmark: str
    drawings: list[str]
    """The names of the images and shared drawings that the pages show. The cache holds each once."""


class FeedbackWriter:
    """Lays out a student's feedback and writes their history file. Each worker process has its own."""

    def __init__(self, manifest: ManifestFile, histories: Histories) -> None:
        self.manifest, self._histories = manifest, histories
        self._fonts = kept_fonts(manifest.path.parent, manifest.header.fonts)
        fonts = [(str(path), content_digest(path)) for path in self._fonts]
        self._basis = _digest(manifest.digest, fonts, list(map(version, _LAYOUT_PACKAGES)))

    def key(self, grade: Grade) -> str:
        """Covers the history file as it stands, so that one which is missing or out of date is written again."""
        return _digest(self._basis, grade.digest, content_digest(self._histories.path(grade)))

    def write(self, grade: Grade) -> tuple[str, dict[str, bytes]]:
        """Gives the feedback's key, and the cache's entries for it and its drawings."""
        printed = self.manifest.paper(grade.copy)
        graded, _ = mark(self.manifest.header, printed, grade.submission)
        self._histories.write(MarkingScheme(printed, grade.submission.changes), graded)
        key, facts = self.key(grade), facts_of(printed, graded)
        pages, bookmark = self.pages(printed, graded)
        drawings = {each.name: msgpack.encode(each) for page in pages for each in page.xobjects}
        # The pages share most of their glyphs, so the first lists them all.
        plain = [replace(page, glyphs=frozenset(), xobjects=()) for page in pages]
        plain[0] = replace(plain[0], glyphs=frozenset().union(*[page.glyphs for page in pages]))
        return key, {key: msgpack.encode(Feedback(facts, plain, bookmark, list(drawings))), **drawings}

    def pages(self, printed: Copy, graded: GradedCopy, two_sided: bool = True) -> tuple[list[Page], str]:
        pages, bookmark = feedback_pages(self.layout, self.manifest.header, printed, graded, two_sided)
        if any(item.translation for item in printed.items):
            second = replace(
                printed,
                items=tuple([replace(each, question=each.translation or each.question) for each in printed.items]),
            )
            pages += feedback_pages(
                self.layout,
                self.manifest.header,
                second,
                replace(graded, lang=second_language(printed.lang)),
                two_sided,
            )[0]
        return pages, bookmark

    @cached_property
    def layout(self) -> Layout:
        exam = self.manifest.header
        return Layout(Typesetter(self._fonts), PageStyle(exam.sheet_plan.paper), main_language(exam.lang))


def write_student_files(
    database: sqlite3.Connection, writer: FeedbackWriter, graded: list[Grade], copy_done: Callable[[], None]
) -> Iterator[Feedback]:
    """Writes what the cache lacks at once, and gives every student's feedback in order as it is asked for."""
    cached = {key for (key,) in database.execute("SELECT key FROM cache")}
    keys = list(map(writer.key, graded))
    lacking = [place for place, key in enumerate(keys) if key not in cached]
    for _ in range(len(graded) - len(lacking)):
        copy_done()
    for start in range(0, len(lacking), _COPIES_TO_A_POOL):
        places = lacking[start : start + _COPIES_TO_A_POOL]
        with parallel_map(FeedbackWriter.write, [graded[place] for place in places], unchanged, writer) as written:
            waiting = zip(places, written, strict=True)
            while batch := list(islice(waiting, _COPIES_TO_A_COMMIT)):
                # The workers read the same file, so no transaction stays open while we wait for them.
                with database:
                    for place, (key, entries) in batch:
                        database.executemany("INSERT OR IGNORE INTO cache VALUES (?, ?)", entries.items())
                        keys[place] = key
                        copy_done()
    return _from_cache(database, writer, dict(zip(keys, graded, strict=True)), cached)


def _from_cache(
    database: sqlite3.Connection, writer: FeedbackWriter, graded: dict[str, Grade], earlier: set[str]
) -> Iterator[Feedback]:
    """A drawing comes with the first page that shows it. At the end, `earlier` entries that went unused are dropped."""
    used: set[str] = set()

    def stored(key: str) -> bytes:
        found = database.execute("SELECT content FROM cache WHERE key = ?", (key,)).fetchone()
        return found[0] if found else b""

    def decoded(key: str) -> tuple[Feedback, tuple[XObject, ...]]:
        feedback = msgpack.decode(stored(key), type=Feedback)
        new = [name for name in feedback.drawings if name not in used]
        return feedback, tuple([msgpack.decode(stored(name), type=XObject) for name in new])

    for key, grade in graded.items():
        try:
            feedback, drawings = decoded(key)
        except DecodeError:
            key, entries = writer.write(grade)
            with database:
                database.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?)", entries.items())
            feedback, drawings = decoded(key)
        used.update((key, *feedback.drawings))
        feedback.pages[0] = replace(feedback.pages[0], xobjects=drawings)
        yield feedback
    with database:
        database.executemany("DELETE FROM cache WHERE key = ?", [(key,) for key in earlier - used])


def _digest(*inputs: object) -> str:
    return sha256(msgpack.encode(inputs)).hexdigest()
