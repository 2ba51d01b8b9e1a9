"""The `# Kind: argument` sections below a template's front matter, and in a mistake's file."""

import re

from quizgen.bank.source import Location, Passage
from quizgen.model.errors import suggestion
from quizgen.model.languages import ENGLISH, LANGUAGES

# Taken for wording, `#Solution` or `## Solution` would print the working as part of the question.
_HEADING = re.compile(r"(?:#[ \t\xa0]|##?\s*(?=(?i:(?:question|solution|title)\s*:?$|mistake\s*:)))([^:]+)(?::(.*))?")
_LANGUAGE_HEADING = re.compile(rf"(?i)##[ \t]+([a-z]{{2}}|{'|'.join(map(re.escape, LANGUAGES))})[ \t]*")


class FileSection(Location, frozen=True):
    """A heading, and the wording below it by language."""

    kind: str
    argument: str
    passages: dict[str, Passage]


def is_fence(line: str) -> bool:
    """Whether the line starts or ends a block of code."""
    return line.lstrip().startswith("```") and line.count("```") == 1


def split_sections(body: Passage, kinds: tuple[str, ...]) -> list[FileSection]:
    """The sections of a text. Wording above the first heading is of the first kind."""
    path, fenced = body.path, False
    sections: list[FileSection] = []
    # Each stretch in one language: its section, the language, its first line's number, and its lines.
    stretches: list[tuple[FileSection, str, int, list[str]]] = []
    for line, text in enumerate(body.text.split("\n"), body.line):
        # In code, # starts a comment.
        fenced ^= is_fence(text)
        subheading = sections and text.strip().lower() == f"## {sections[-1].kind.lower()}"
        if not fenced and not subheading and (heading := _HEADING.fullmatch(text.rstrip())):
            section = FileSection(path, line, heading[1].strip().capitalize(), (heading[2] or "").strip(), {})
            if section.kind not in kinds:
                advice = suggestion(section.kind, kinds)
                raise section.error("unknown section '{heading}'. {advice}", heading=heading[1], advice=advice)
            sections.append(section)
            stretches.append((section, ENGLISH, line + 1, []))
            continue
        if not sections and text.strip():
            sections.append(FileSection(path, line, kinds[0], "", {}))
            stretches.append((sections[-1], ENGLISH, line, []))
        if not fenced and (heading := _LANGUAGE_HEADING.fullmatch(text)):
            if heading[1].lower() not in LANGUAGES:
                raise Location(path, line).error(
                    "unknown language. Only {headings} start one. Wording in any other language needs no heading.",
                    headings=", ".join(f"'## {lang}'" for lang in LANGUAGES),
                )
            stretches.append((sections[-1], heading[1].lower(), line + 1, []))
        elif stretches:
            stretches[-1][3].append(text)
    for section, lang, line, lines in stretches:
        if wording := "\n".join(lines).rstrip():
            if lang in section.passages:
                raise Location(path, line - 1).error("this section has '{lang}' wording twice. Remove one.", lang=lang)
            section.passages[lang] = Passage(path, line, wording)
    for section in sections:
        if not section.passages:
            raise section.error("the '{kind}' section is empty. Fill or remove it.", kind=section.kind)
    return sections
