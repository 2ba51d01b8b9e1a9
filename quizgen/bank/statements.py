"""The options of a template that has no computed answer, and whether they must keep their order."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from quizgen.bank.references import closes_a_list, combines_others, names_an_option, speaks_of_the_rest
from quizgen.bank.sections import FileSection
from quizgen.bank.source import Location
from quizgen.bank.wording import Translate, Translations
from quizgen.model.answer import LABELS


class Statement(Struct, frozen=True):
    """One entry of a concept template's pool. It is right when it has no mistake."""

    id: str
    mistake: str | None
    wording: Translations

    def text(self, lang: str) -> str:
        """Its wording in Markdown, as its author wrote it."""
        return self.wording.passage(lang).text


def read_statements(sections: Sequence[FileSection], wording: Translate) -> dict[str, Statement]:
    """The `Right` and `Wrong` sections by id. A mistake's statements are `mistake/1`, `mistake/2` and so on."""
    statements: dict[str, Statement] = {}
    for section in sections:
        if section.kind == "Right":
            statements[section.argument] = Statement(section.argument, None, wording(section.passages))
        elif section.kind == "Wrong":
            earlier = sum(statement.mistake == section.argument for statement in statements.values())
            name = f"{section.argument}/{earlier + 1}"
            statements[name] = Statement(name, section.argument, wording(section.passages))
    return statements


def refuse_closing(statements: Iterable[Statement]) -> None:
    """Where any number may be right, an option such as "None of the above" would make two answers right."""
    for passage in (passage for each in statements for passage in each.wording.passages.values()):
        if closes_a_list(passage.text):
            raise passage.error("remove this option. With 'several: any', “None of these” is added for you.")


def are_numbered(sections: Sequence[FileSection], template: str) -> bool:
    """Whether the options are one list, as a checklist's are: `template.1`, `template.2` and so on."""
    ids = [section.argument for section in sections if section.kind in ("Right", "Wrong")]
    return bool(ids) and ids == [f"{template}.{place}" for place in range(1, len(ids) + 1)]


def pool_needs_its_order(by_language: Sequence[Sequence[str]]) -> bool:
    """Whether a pool must be shown as written. Its key mostly comes first, so only a plain reference counts."""
    return any(len(options) <= len(LABELS) and combines_others(options) for options in by_language)


def list_needs_its_order(by_language: Sequence[Sequence[str]], sections: Sequence[FileSection], body: Location) -> bool:
    """Whether a numbered list must be shown as written, because an option or the prose may refer to another."""
    if any(len(options) > len(LABELS) and names_an_option(options, ()) for options in by_language):
        raise body.error(
            "its options refer to each other, and only {most} can be shown. Remove some.", most=len(LABELS)
        )
    prose = [
        passage.text
        for section in sections
        if section.kind in ("Question", "Solution", "Mistake")
        for passage in section.passages.values()
    ]
    return any(names_an_option(options, prose) or any(map(speaks_of_the_rest, options)) for options in by_language)
