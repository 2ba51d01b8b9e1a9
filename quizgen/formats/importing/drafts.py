"""One foreign question as the text of a template, with what had to be left out."""

from functools import cached_property

from quizgen.formats.importing.foreign import ForeignQuestion
from quizgen.formats.importing.gaps_version import GapsVersion
from quizgen.formats.importing.languages import versions
from quizgen.formats.importing.markup import Rewriter
from quizgen.formats.importing.single_version import SingleVersion
from quizgen.formats.importing.stated_versions import ArrangedVersion, EssayVersion
from quizgen.formats.importing.version import Version
from quizgen.model.languages import ENGLISH

_VERSIONS: dict[str, type[Version]] = {
    "gaps": GapsVersion,
    "matching": ArrangedVersion,
    "ordering": ArrangedVersion,
    "essay": EssayVersion,
}


class TemplateDraft:
    """A template in every language that the question has."""

    def __init__(self, question: ForeignQuestion, identifier: str, maths: bool = True) -> None:
        self.question, self.id, self._maths = question, identifier, maths
        rewriter, version = Rewriter(maths), _VERSIONS.get(question.kind, SingleVersion)
        self._versions = [version(each, identifier, lang, rewriter) for lang, each in versions(question).items()]
        self.images, self.losses = rewriter.images, rewriter.losses
        self.expected = self._versions[0].expected

    def named(self, identifier: str) -> "TemplateDraft":
        return self if identifier == self.id else TemplateDraft(self.question, identifier, self._maths)

    @cached_property
    def text(self) -> str:
        sections: dict[str, list[str]] = {}
        for version in self._versions:
            plain = len(self._versions) == 1 and version.lang == ENGLISH
            for heading, wording in version.sections:
                if wording:
                    sections.setdefault(heading, []).append(wording if plain else f"## {version.lang}\n{wording}")
        body = "\n\n".join(f"# {heading}\n" + "\n\n".join(passages) for heading, passages in sections.items())
        return "\n".join(["---", *self._versions[0].front, "---", body, ""])
