"""What has been read of the students' answers, from each sheet and each row of a table."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, field, msgpack
from msgspec.structs import replace

from quizgen.formats.response_cells import BLANK
from quizgen.model.saved_messages import SavedMessage

ID, WHOLE_PAGE, NAME = 0, -1, -2
"""Stand beside question numbers, as keys of doubts and pictures."""


class Cell(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """An answer of a table that is in the booklet, or whose number depends on the copy that the row is for."""

    number: int = 0
    """As printed. 0 where the column named a slot."""
    slot: int = 0
    part: str = ""
    text: str
    """For the booklet, as it was typed, and empty where nothing has been entered. Otherwise as in `Reading.answers`."""
    doubt: SavedMessage | None = None


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One answer sheet, or one row of a table."""

    name: str
    """Its name on the review list, the same whenever it is read."""
    place: str
    page: int | None = None
    """From 0, in a file of scans."""
    copy: str = ""
    sheet: int | None = None
    ids: tuple[str, ...] = ()
    """Ids, logins or emails, the most trusted first."""
    student_name: str = ""
    answers: dict[int, str] = {}
    """By question number: empty, labels such as `AC`, a number, or a written answer's points."""
    doubts: dict[int, str | SavedMessage] = {}
    guesses: dict[int, str] = {}
    """The likeliest answer, where a doubted question has no firm mark."""
    problem: str | SavedMessage = ""
    """Why it cannot be used as it is."""
    foreign: bool = False
    """Whether its code is another exam's."""
    pictures: dict[int, str] = {}
    cells: tuple[Cell, ...] = ()

    @property
    def claim(self) -> str:
        """Who it says sat the exam."""
        return self.ids[0] if self.ids else self.student_name

    @property
    def has_answers(self) -> bool:
        """Whether anything on it is not blank."""
        return any(self.answers.values()) or any(cell.text and not is_blank(cell.text) for cell in self.cells)

    def likely_answer(self, number: int) -> str:
        """The answer to a question, or the id. It includes a faint mark, which a lighter scan may have lost."""
        return "".join(self.ids[:1]) if number == ID else self.guesses.get(number, self.answers[number])


def is_blank(text: str) -> bool:
    """Whether a cell or a decision says that the student wrote nothing."""
    return re.fullmatch(BLANK, text.replace(" ", ""), re.IGNORECASE) is not None


def unsettled(readings: Sequence[Reading], number: int) -> list[Reading]:
    """The readings of a question or of the id, less the doubted ones that a clear one explains."""
    clear = {each.likely_answer(number) for each in readings if number not in each.doubts}
    return [
        each
        for each in readings
        if number not in each.doubts or not any(_explains(value, each.likely_answer(number)) for value in clear)
    ]


def _explains(clear: str, doubted: str) -> bool:
    """A poor scan loses marks or adds some. It does not move one, nor put one on what is clearly blank."""
    if clear.isalpha():
        return set(doubted) <= set(clear) or set(clear) <= set(doubted)
    return doubted in clear


class Source(Struct, frozen=True, kw_only=True):
    """All that one file gave."""

    digest: str
    path: str
    table: bool
    order: int
    readings: tuple[Reading, ...] = field(name="evidence")
    complete: bool = True
    """Otherwise reading was interrupted after `pages` pages, and goes on when the file is given again."""
    pages: int = 0


Found = tuple[Source, Reading]
"""The source is without its readings, so that a paper holds nothing of any other."""


def current_readings(sources: Sequence[Source]) -> list[Found]:
    """Every reading, less the rows that a later version of their table repeats, or gives to someone else."""
    later: set[object] = set()
    found: list[Found] = []
    versions = Counter(source.path for source in sources if source.table)
    for source in reversed(sources):
        current = source.readings
        if source.table and versions[source.path] > 1:
            marks = [
                {
                    (source.path, each.name),
                    (
                        source.path,
                        each.place.rpartition(" ")[2],
                        msgpack.encode((sorted(each.answers.items()), each.cells)),
                    ),
                }
                for each in current
            ]
            current = tuple([each for each, own in zip(current, marks, strict=True) if later.isdisjoint(own)])
            later.update(*marks)
        origin = replace(source, readings=())
        found[:0] = [(origin, each) for each in current]
    return found
