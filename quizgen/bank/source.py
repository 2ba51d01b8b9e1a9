"""A bank file cut into front matter and sections, with the line of each part."""

import os
import re
from collections.abc import Collection, Iterator
from importlib import import_module
from json import detect_encoding
from pathlib import Path
from typing import Any
from unicodedata import normalize

import yaml
from msgspec import Struct

from quizgen.model.errors import UserError, suggestion
from quizgen.model.languages import ENGLISH, LANGUAGES
from quizgen.model.phrases import Message

BUILT_IN = Path(import_module("quizgen.question_bank").__path__[0], "cnn")
MAX_FILE_BYTES = 200_000
MAX_NESTING = 8
TITLE_ADVICE = "A title goes below the second ---, under the heading '# Title'."

# Smart punctuation turns three hyphens into a dash, or a dash and a hyphen.
_RULE = r"(?:---|—-?|–-|-[–—])[ \t\xa0]*"
_OPENING = re.compile(rf"\s*{_RULE}(?=\n)")
_CLOSING = re.compile(rf"\n{_RULE}(?:\n|\Z)")
_ODD_SPACING_OR_KEY = re.compile(r"\n(?: *[\t\xa0][ \t\xa0]*|[a-z]*+[A-Z][A-Za-z]*(?=[ \xa0]*:))")
_CURLY_QUOTED = re.compile(r"[“„]([^“”]*)[”“]|‘([^‘]*)’")
_STARTS = (yaml.MappingStartEvent, yaml.SequenceStartEvent)
_ENDS = (yaml.MappingEndEvent, yaml.SequenceEndEvent)
_YAML_ADVICE = (
    (r":\s+[%@`]", 'Put straight quotes around the value, as in unit: "%".'),
    (r"^[\s-]*[\w-]+:[^\s]", "Put a space after the colon."),
    (r"^[\s-]*[\w-]+\s*=[^=]", "Write 'name: value', with a colon in place of =."),
    (r"(?i)^title *:", TITLE_ADVICE),
    (r"^[^{]*: .*:( |$)", "Put straight quotes around a value that holds a colon."),
)
# Taken for wording, `#Solution` or `## Solution` would print the working as part of the question.
_HEADING = re.compile(r"(?:#[ \t\xa0]|##?\s*(?=(?i:(?:question|solution|title)\s*:?$|mistake\s*:)))([^:]+)(?::(.*))?")
_LANGUAGE_HEADING = re.compile(rf"(?i)##[ \t]+([a-z]{{2}}|{'|'.join(map(re.escape, LANGUAGES))})[ \t]*")


class TemplateError(UserError):
    """A fault at a line of a bank file."""

    """A fault at one line of a bank's file."""

    def __init__(self, path: Path, line: int, problem: str | Message, plural: str = "", /, **slots: object) -> None:
        self.path, self.line = path, line
        self.problem = problem if isinstance(problem, Message) else Message(problem, plural, **slots)
        super().__init__("{place}: {problem}", place=f"{path}:{line}", problem=self.problem)


class Node(Struct, frozen=True, gc=False):
    """A front-matter value. Scalars stay text: YAML's own typing turns `no` into False and `3:2` into 182."""

    path: Path
    line: int
    value: "str | list[Node] | dict[str, Node]"

    def error(self, problem: str | Message, plural: str = "", /, **slots: object) -> TemplateError:
        return TemplateError(self.path, self.line, problem, plural, **slots)

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.error("expected one value here. Put quotes around a value that starts with [ or {.")
        return self.value.strip()

    def items(self) -> "list[Node]":
        """A list, for which one value may stand."""
        if isinstance(self.value, list):
            return self.value
        return [self] if self.value else []

    def fields(self) -> "dict[str, Node]":
        if self.value and not isinstance(self.value, dict):
            raise self.error("expected lines of the form 'name: value' here, with a space after the colon.")
        return self.value if isinstance(self.value, dict) else {}

    def source(self) -> str:
        """As an expression. YAML has read a leading `[` as a list of its own, which is put back."""
        if isinstance(self.value, list):
            return "[" + ", ".join(item.source() for item in self.value) + "]"
        return self.text()


class Passage(Struct, frozen=True, gc=False):
    """A stretch of a file, with the line on which it starts."""

    path: Path
    line: int
    text: str


class Section(Struct, frozen=True):
    """`# Kind: argument`, and the wording below it by language."""

    kind: str
    argument: str
    line: int
    passages: dict[str, Passage]


def require_inside(path: Path, bank: Path) -> None:
    if not Path(os.path.realpath(path)).is_relative_to(bank.resolve()):
        raise UserError("{path} links to a file outside its bank. Copy that file in instead.", path=path)


def read_text(path: Path) -> str:
    """UTF-8 or UTF-16. No code page is guessed, since a wrong guess would change a key."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(
            "Cannot read {path}: {reason}. Check the name and its permissions.", path=path, reason=error.strerror
        ) from None
    if len(content) > MAX_FILE_BYTES:
        raise TemplateError(
            path,
            1,
            "a bank file may hold at most {max_file_bytes:,} bytes. Split it up.",
            max_file_bytes=MAX_FILE_BYTES,
        )
    try:
        text = content.decode(detect_encoding(content))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TemplateError(path, line, "this is not UTF-8 text. Use Save As, and choose the encoding UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_front_matter(path: Path, text: str) -> tuple[Passage, Passage]:
    """The front matter, and the wording below it."""
    if not (opening := _OPENING.match(text)):
        if text.startswith("{\\rtf"):
            raise TemplateError(path, 1, "this is rich text. Choose Format > Make Plain Text, and save it again.")
        raise TemplateError(
            path, 1, "a template starts with front matter, such as 'id: my-question', between --- lines."
        )
    if not (closing := _CLOSING.search(text, opening.end())):
        raise TemplateError(path, 1, "the front matter does not end. Add a line of --- above the question.")
    start, (end, body) = opening.end(), closing.span()
    return (
        Passage(path, text.count("\n", 0, start) + 2, text[start + 1 : end + 1]),
        Passage(path, text.count("\n", 0, body) + 1, text[body:]),
    )


def parse_fields(path: Path, first_line: int, text: str, only: Collection[str] | None = None) -> Node:
    """YAML, of which JSON is a part.

    Opening a bank needs `only` a few keys of each template. Other collections are then left empty, and reading stops
    after the last of those keys.
    """
    # Editors indent with tabs, put no-break spaces at colons and capitalise a line, and YAML allows for none of that.
    text = "\n" + normalize("NFC", text).replace(":\xa0", ": ")
    text = _ODD_SPACING_OR_KEY.sub(lambda found: found[0].expandtabs(4).replace("\xa0", " ").lower(), text)[1:]
    wanted = None if only is None else {key for key in only if key in text}
    try:
        return _build(path, first_line, iter(yaml.CBaseLoader(text).get_event, None), wanted)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
        # YAML often notices a slip a line late: at the end of what began there, or where a value runs on.
        lines, noticed = text.split("\n"), mark.line if mark else 0
        for line in (noticed, max(noticed - 1, 0)):
            for pattern, advice in _YAML_ADVICE:
                if line < len(lines) and re.search(pattern, lines[line][:200]):
                    raise TemplateError(
                        path, first_line + line, "cannot read this line. {advice}", advice=advice
                    ) from None
        advice = "Check brackets and commas, indent with spaces, and quote a value that holds ': '."
        raise TemplateError(path, first_line + noticed, "{problem}. {advice}", problem=problem, advice=advice) from None


def _build(path: Path, first_line: int, events: Iterator[Any], wanted: set[str] | None) -> Node:
    """From events rather than `yaml.compose`, which would follow aliases and any depth of nesting."""
    open_nodes: list[tuple[int, list[Node]]] = [(first_line, [])]
    for event in events:
        kind, line, siblings = type(event), first_line + event.start_mark.line, open_nodes[-1][1]
        if kind is yaml.ScalarEvent:
            siblings.append(Node(path, line, event.value if event.style else _without_curly_quotes(event.value)))
        elif kind in _STARTS:
            if wanted is not None and len(open_nodes) == 2 and siblings and str(siblings[-1].value) not in wanted:
                too_deep = not _skip_collection(events)
                siblings.append(Node(path, line, []))
            else:
                too_deep = len(open_nodes) > MAX_NESTING
                open_nodes.append((line, []))
            if too_deep:
                raise TemplateError(path, line, "values may nest at most {max_nesting} deep.", max_nesting=MAX_NESTING)
        elif kind in _ENDS:
            line, children = open_nodes.pop()
            open_nodes[-1][1].append(Node(path, line, _paired(children) if kind is yaml.MappingEndEvent else children))
        elif kind is yaml.AliasEvent:
            raise TemplateError(path, line, "a value cannot start with *. Put straight quotes around it.")
        if wanted and len(open_nodes) == 2 and (top := open_nodes[1][1]) and len(top) % 2 == 0:
            wanted.discard(str(top[-2].value))
            if not wanted:
                return Node(path, first_line, _paired(top))
    documents = open_nodes[0][1]
    if len(documents) > 1:
        raise documents[1].error("this comes after a line of ---, and would be left out. Remove that line.")
    return documents[0] if documents else Node(path, first_line, {})


def _skip_collection(events: Iterator[Any]) -> bool:
    """Whether its end was reached within the limit on nesting."""
    depth = 1
    for kind in map(type, events):
        if kind is not yaml.ScalarEvent:
            depth += (kind in _STARTS) - (kind in _ENDS)
            if not 0 < depth < MAX_NESTING:
                break
    return depth == 0


def _without_curly_quotes(text: str) -> str:
    """Editors curl the quotes that are typed around a value."""
    quoted = not text.isascii() and _CURLY_QUOTED.fullmatch(text)
    return (quoted[1] or quoted[2] or "") if quoted else text


def _paired(children: list[Node]) -> dict[str, Node]:
    fields: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        name = key.text()
        if value.value == "" and re.match(r"\d+$|[^(]*\)", name):
            raise key.error(
                "inside { }, a comma ends a value. Write numbers as 3.5 or 1000, and quote a formula that has commas."
            )
        if name in fields:
            raise key.error("'{name}' appears twice. Remove or rename one.", name=name)
        fields[name] = Node(key.path, key.line, value.value)
    return fields


def is_fence(line: str) -> bool:
    return line.lstrip().startswith("```") and line.count("```") == 1


def split_sections(body: Passage, kinds: tuple[str, ...]) -> list[Section]:
    """Wording above the first heading is of the first kind."""
    chunks: list[tuple[Section, str, int, list[str]]] = []
    fenced = False
    for line, text in enumerate(body.text.split("\n"), body.line):
        # In code, # starts a comment.
        fenced ^= is_fence(text)
        subheading = chunks and text.strip().lower() == f"## {chunks[-1][0].kind.lower()}"
        if not fenced and not subheading and (heading := _HEADING.fullmatch(text.rstrip())):
            kind = heading[1].strip().capitalize()
            if kind not in kinds:
                raise TemplateError(
                    body.path,
                    line,
                    "unknown section '{heading}'. {advice}",
                    heading=heading[1],
                    advice=suggestion(kind, kinds),
                )
            chunks.append((Section(kind, (heading[2] or "").strip(), line, {}), ENGLISH, line + 1, []))
            continue
        if not chunks and text.strip():
            chunks.append((Section(kinds[0], "", line, {}), ENGLISH, line, []))
        if not fenced and (heading := _LANGUAGE_HEADING.fullmatch(text)):
            if heading[1].lower() not in LANGUAGES:
                raise TemplateError(
                    body.path,
                    line,
                    "unknown language. Only {headings} start one. Wording in any other language needs no heading.",
                    headings=", ".join(f"'## {lang}'" for lang in LANGUAGES),
                )
            chunks.append((chunks[-1][0], heading[1].lower(), line + 1, []))
        elif chunks:
            chunks[-1][3].append(text)
    for section, lang, line, lines in chunks:
        if wording := "\n".join(lines).rstrip():
            if lang in section.passages:
                raise TemplateError(
                    body.path, line - 1, "this section has '{lang}' wording twice. Remove one.", lang=lang
                )
            section.passages[lang] = Passage(body.path, line, wording)
    sections = list({section.line: section for section, *_ in chunks}.values())
    for section in sections:
        if not section.passages:
            raise TemplateError(
                body.path, section.line, "the '{kind}' section is empty. Fill or remove it.", kind=section.kind
            )
    return sections
