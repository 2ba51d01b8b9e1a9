"""The instructor's own words on a paper, once their markup has been read."""

from msgspec import Struct

from quizgen.model.content import Blocks, Spans, running_spans, sentences


class PaperText(Struct, frozen=True):
    """A text in each language that it was given in. One given without a language has the language ""."""

    versions: tuple[tuple[str, Blocks], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.versions)

    def passages(self, lang: str) -> list[Blocks]:
        """What a copy in `lang`, such as `ar` or `en+ar`, prints. The first version stands in for a missing one."""
        given = dict(self.versions)
        found = [given[each] for each in lang.split("+") if each in given]
        return list(dict.fromkeys(found or list(given.values())[:1]))

    def lines(self, lang: str) -> list[Spans]:
        """Each of those passages as one line, for a title."""
        return [sentences(*map(running_spans, blocks)) for blocks in self.passages(lang)]

    def plain(self, lang: str) -> str:
        """A title without its styles, for a bookmark, a report or a table."""
        return " · ".join(["".join([span.text for span in line]) for line in self.lines(lang)])


class SectionHead(Struct, frozen=True):
    """What stands above a section, whose questions have the same numbers on every copy."""

    first: int
    last: int
    title: PaperText = PaperText()
    instructions: PaperText = PaperText()


class PaperWording(Struct, frozen=True, cache_hash=True):
    """All the texts of a paper that take Markdown."""

    title: PaperText = PaperText()
    course: PaperText = PaperText()
    instructions: PaperText = PaperText()
    declaration: PaperText = PaperText()
    formula_sheet: PaperText = PaperText()
    sections: tuple[SectionHead, ...] = ()
