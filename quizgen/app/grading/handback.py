"""All that follows from one graded copy: its feedback, its history file and its facts for the report."""

from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from quizgen.app.grading.cache import Cache, content_digest
from quizgen.app.grading.exam_history import Histories
from quizgen.app.parallel import parallel_map, unchanged
from quizgen.exams.assessing import Outcome, mark
from quizgen.exams.facts import CopyFacts, facts_of
from quizgen.exams.keys import bare
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.paper import main_language
from quizgen.model.errors import UserError
from quizgen.render.pdf.feedback import feedback_pages
from quizgen.render.pdf.finished import Page
from quizgen.render.pdf.layout import Layout, PageStyle
from quizgen.render.pdf.shared import XObject
from quizgen.render.pdf.text import Typesetter

_COPIES_TO_A_SHIFT = 300
"""Then fresh workers take over, as a typesetter's memory creeps up with every new name and number."""


class Handback(Struct, frozen=True):
    facts: CopyFacts
    pages: list[Page] = []
    bookmark: str = ""
    drawings: list[str] = []
    """Keys of the images and shared drawings that the pages show. They are kept apart, once for the whole class."""
    problem: str = ""
    """Why there are no pages."""


class Desk:
    """Makes handbacks, or finds them in the cache. Each worker has its own."""

    def __init__(self, manifest: ManifestFile, histories: Histories, cache: Cache) -> None:
        self._manifest, self._histories = manifest, histories
        self._fonts = [path for path in map(Path, manifest.header.fonts) if path.is_file()]
        fonts = [(str(path.resolve()), content_digest(path)) for path in self._fonts]
        self._cache = replace(cache, basis=cache.key(fonts, histories.local_time.isoformat()))
        self.used: set[str] = set()
        """The keys of all that `hand_back` has given."""

    def hand_back(self, graded: list[Outcome], copy_done: Callable[[], None]) -> Iterator[Handback]:
        """Workers first fill the cache with what it lacks. Only the first page that shows a drawing brings it."""
        keys = [self._key(outcome) for outcome in graded]
        lacking = [place for place, key in enumerate(keys) if not self._cache.has(key)]
        for _ in range(len(graded) - len(lacking)):
            copy_done()
        for start in range(0, len(lacking), _COPIES_TO_A_SHIFT):
            shift = lacking[start : start + _COPIES_TO_A_SHIFT]
            with parallel_map(Desk._store, [graded[place] for place in shift], unchanged, self) as stored:
                for place, key in zip(shift, stored, strict=True):
                    keys[place] = key
                    copy_done()
        return map(self._fetch, graded, keys)

    def _key(self, outcome: Outcome) -> str:
        """With the history file as it stands, so that one which was changed or deleted is written again."""
        return self._cache.key(outcome.digest, content_digest(self._histories.path(outcome)))

    def _fetch(self, outcome: Outcome, key: str) -> Handback:
        kept = self._cache.get(key, Handback)
        wanted = [each for each in kept.drawings if each not in self.used] if kept else []
        drawings = [drawing for each in wanted if (drawing := self._cache.get(each, XObject))]
        if kept is None or len(drawings) < len(wanted):
            key, kept, drawings = self._make(outcome)
        self.used.update((key, *kept.drawings))
        first = [replace(page, xobjects=tuple(drawings)) for page in kept.pages[:1]]
        return replace(kept, pages=[*first, *kept.pages[1:]])

    def _store(self, outcome: Outcome) -> str:
        return self._make(outcome)[0]

    def _make(self, outcome: Outcome) -> tuple[str, Handback, list[XObject]]:
        printed = self._manifest.copy(outcome.copy)
        copy = bare(printed)
        graded, _ = mark(self._manifest.header, copy, outcome.script)
        self._histories.write(printed, graded)
        key, facts = self._key(outcome), facts_of(copy, graded)
        try:
            pages, bookmark = feedback_pages(self._layout, self._manifest, printed, graded)
        except UserError as error:
            return key, Handback(facts, problem=str(error)), []
        drawings = {self._cache.key(each.name): each for page in pages for each in page.xobjects}
        for name, drawing in drawings.items():
            if not self._cache.has(name):
                self._cache.put(name, drawing)
        # The pages share most of their glyphs, so the first lists them all.
        plain = [replace(page, glyphs=frozenset(), xobjects=()) for page in pages]
        plain[0] = replace(plain[0], glyphs=frozenset().union(*[page.glyphs for page in pages]))
        self._cache.put(key, made := Handback(facts, plain, bookmark, list(drawings)))
        return key, made, list(drawings.values())

    @cached_property
    def _layout(self) -> Layout:
        exam = self._manifest.header
        return Layout(Typesetter(self._fonts), PageStyle(exam.sheet_plan.paper), main_language(exam.lang))
