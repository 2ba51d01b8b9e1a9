"""A bank file cut into front matter and sections, with the line of each part."""

import os
import re
from collections.abc import Iterable
from importlib import import_module
from json import detect_encoding
from pathlib import Path
from unicodedata import normalize

import yaml
from msgspec import Struct

from quizgen.model.content import LANGUAGES
from quizgen.model.errors import UserError, suggestion

BUILT_IN = Path(import_module("quizgen.question_bank").__path__[0], "cnn")
MAX_FILE_BYTES = 200_000
MAX_NESTING = 8
TITLE_ADVICE = "A title goes below the second ---, under the heading '# Title'."

# Smart punctuation turns three hyphens into a dash, or a dash and a hyphen.
_RULE = r"(?:---|—-?|–-|-[–—])[ \t\xa0]*"
_OPENING = re.compile(rf"\s*{_RULE}(?=\n)")
_CLOSING = re.compile(rf"\n{_RULE}(?:\n|\Z)")
_ODD_SPACING_OR_KEY = re.compile(r"\n(?: *[\t\xa0][ \t\xa0]*|[a-z]*+[A-Z][A-Za-z]*(?=[ \xa0]*:))|(?<=:)\xa0")
_CURLY_QUOTED = re.compile(r"[“„]([^“”]*)[”“]|‘([^‘]*)’")
_YAML_ADVICE = (
    (r":\s+[%@`]", 'Put straight quotes around the value, as in unit: "%".'),
    (r"^[\s-]*[\w-]+:[^\s]", "Put a space after the colon."),
    (r"^[\s-]*[\w-]+\s*=[^=]", "Write 'name: value', with a colon in place of =."),
    (r"(?i)^title *:", TITLE_ADVICE),
    (r"^[^{]*: .*:( |$)", "Put straight quotes around a value that holds a colon."),
)
# Taken for wording, `#Solution` or `## Solution` would print the working as part of the question.
_HEADING = re.compile(r"(?:#[ \t\xa0]|##?\s*(?=(?i:(?:question|solution|title)\s*:?$|mistake\s*:)))([^:]+)(?::(.*))?")
_LANGUAGE_HEADING = re.compile(r"##[ \t]+([A-Za-z]{2})[ \t]*")


class TemplateError(UserError):
    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(f"{path}:{line}: {problem}")
        self.path, self.line, self.problem = path, line, problem

    def __reduce__(self) -> tuple[type, tuple[Path, int, str]]:
        return type(self), (self.path, self.line, self.problem)


class Node(Struct, frozen=True):
    """A front-matter value. Scalars stay text: YAML's own typing turns `no` into False and `3:2` into 182."""

    path: Path
    line: int
    value: "str | list[Node] | dict[str, Node]"

    def error(self, problem: str) -> TemplateError:
        return TemplateError(self.path, self.line, problem)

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


class Passage(Struct, frozen=True):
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
        raise UserError(f"{path} links to a file outside its bank. Copy that file in instead.")


def read_text(path: Path) -> str:
    try:
        # A file object would take longer to make than the file does to read.
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            content = os.read(descriptor, MAX_FILE_BYTES + 1)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the name and its permissions.") from None
    if len(content) > MAX_FILE_BYTES:
        raise TemplateError(path, 1, f"a bank file may hold at most {MAX_FILE_BYTES:,} bytes. Split it up.")
    try:
        text = content.decode(detect_encoding(content))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TemplateError(path, line, "this is not UTF-8 text. Use Save As, and choose the encoding UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def find_front_matter(path: Path, text: str) -> tuple[int, int, int]:
    """Where it starts and ends, each at a line break, and where the wording starts."""
    if not (opening := _OPENING.match(text)):
        if text.startswith("{\\rtf"):
            raise TemplateError(path, 1, "this is rich text. Choose Format > Make Plain Text, and save it again.")
        raise TemplateError(
            path, 1, "a template starts with front matter, such as 'id: my-question', between --- lines."
        )
    if not (closing := _CLOSING.search(text, opening.end())):
        raise TemplateError(path, 1, "the front matter does not end. Add a line of --- above the question.")
    return opening.end(), *closing.span()


def split_front_matter(path: Path, text: str) -> tuple[Passage, Passage]:
    start, end, body = find_front_matter(path, text)
    return (
        Passage(path, text.count("\n", 0, start) + 2, text[start + 1 : end + 1]),
        Passage(path, text.count("\n", 0, body) + 1, text[body:]),
    )


def parse_fields(path: Path, first_line: int, text: str) -> Node:
    """YAML, of which JSON is a part."""
    # Editors indent with tabs, put no-break spaces at colons and capitalise a line, and YAML allows for none of that.
    text = _ODD_SPACING_OR_KEY.sub(
        lambda found: found[0].expandtabs(4).replace("\xa0", " ").lower(), "\n" + normalize("NFC", text)
    )[1:]
    try:
        return _build(path, first_line, iter(yaml.CBaseLoader(text).get_event, None))
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
        # YAML often notices a slip a line late: at the end of what began there, or where a value runs on.
        lines, noticed = text.split("\n"), mark.line if mark else 0
        for line in (noticed, max(noticed - 1, 0)):
            for pattern, advice in _YAML_ADVICE:
                if line < len(lines) and re.search(pattern, lines[line][:200]):
                    raise TemplateError(path, first_line + line, f"cannot read this line. {advice}") from None
        advice = "Check brackets and commas, indent with spaces, and quote a value that holds ': '."
        raise TemplateError(path, first_line + noticed, f"{problem}. {advice}") from None


def _build(path: Path, first_line: int, events: Iterable[yaml.Event]) -> Node:
    """From events rather than `yaml.compose`, which would follow aliases and any depth of nesting."""
    open_nodes: list[tuple[int, list[Node]]] = [(first_line, [])]
    for event in events:
        line = first_line + (event.start_mark.line if event.start_mark else 0)
        if isinstance(event, yaml.ScalarEvent):
            quoted = None if event.style else _CURLY_QUOTED.fullmatch(event.value)
            open_nodes[-1][1].append(Node(path, line, quoted[1] or quoted[2] or "" if quoted else event.value))
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(open_nodes) > MAX_NESTING:
                raise TemplateError(path, line, f"values may nest at most {MAX_NESTING} deep.")
            open_nodes.append((line, []))
        elif isinstance(event, yaml.CollectionEndEvent):
            line, children = open_nodes.pop()
            value = _paired(children) if isinstance(event, yaml.MappingEndEvent) else children
            open_nodes[-1][1].append(Node(path, line, value))
        elif isinstance(event, yaml.AliasEvent):
            raise TemplateError(path, line, "a value cannot start with *. Put straight quotes around it.")
    return next(iter(open_nodes[0][1]), Node(path, first_line, {}))


def _paired(children: list[Node]) -> dict[str, Node]:
    fields: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        name = key.text()
        if value.value == "" and re.match(r"\d+$|[^(]*\)", name):
            raise key.error(
                "inside { }, a comma ends a value. Write numbers as 3.5 or 1000, and quote a formula that has commas."
            )
        if name in fields:
            raise key.error(f"'{name}' appears twice. Remove or rename one.")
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
                raise TemplateError(body.path, line, f"unknown section '{heading[1]}'. {suggestion(kind, kinds)}")
            chunks.append((Section(kind, (heading[2] or "").strip(), line, {}), LANGUAGES[0], line + 1, []))
            continue
        if not chunks and text.strip():
            chunks.append((Section(kinds[0], "", line, {}), LANGUAGES[0], line, []))
        if not fenced and (heading := _LANGUAGE_HEADING.fullmatch(text)):
            if heading[1].lower() not in LANGUAGES:
                advice = "Only '## en' and '## ar' start one. Wording in any other language needs no heading."
                raise TemplateError(body.path, line, f"unknown language. {advice}")
            chunks.append((chunks[-1][0], heading[1].lower(), line + 1, []))
        elif chunks:
            chunks[-1][3].append(text)
    for section, lang, line, lines in chunks:
        if wording := "\n".join(lines).rstrip():
            if lang in section.passages:
                raise TemplateError(body.path, line - 1, f"this section has '{lang}' wording twice. Remove one.")
            section.passages[lang] = Passage(body.path, line, wording)
    sections = list({section.line: section for section, *_ in chunks}.values())
    for section in sections:
        if not section.passages:
            raise TemplateError(body.path, section.line, f"the '{section.kind}' section is empty. Fill or remove it.")
    return sections
