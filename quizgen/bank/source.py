"""A bank file cut into front matter and sections, with the line of each part."""

import re
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

import yaml
from msgspec import Struct

from quizgen.model.content import LANGUAGES
from quizgen.model.errors import UserError, suggestion

BUILT_IN = Path(import_module("quizgen.question_bank").__path__[0], "cnn")
MAX_FILE_BYTES = 200_000
MAX_NESTING = 8

_FRONT_MATTER = re.compile(r"(\s*)---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"#[ \t]([^:]+)(?::(.*))?")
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


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise TemplateError(path, 1, f"a bank file may hold at most {MAX_FILE_BYTES:,} bytes.")
        return path.read_bytes().decode().removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TemplateError(path, line, "this is not UTF-8 text. Save the file as UTF-8.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None


def split_front_matter(path: Path, text: str) -> tuple[Passage, Passage]:
    match = _FRONT_MATTER.match(text)
    if not match:
        raise TemplateError(
            path, 1, "a template starts with front matter, such as 'id: my-question', between --- lines."
        )
    body = Passage(path, text.count("\n", 0, match.end()) + 1, text[match.end() :])
    return Passage(path, match[1].count("\n") + 2, match[2]), body


def parse_fields(path: Path, first_line: int, text: str) -> Node:
    """YAML, of which JSON is a part."""
    try:
        return _build(path, first_line, yaml.parse(text, Loader=yaml.CBaseLoader))
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
        raise TemplateError(
            path,
            first_line + (mark.line if mark else 0),
            f"{problem}. Check brackets and commas, indent with spaces, and quote a value that holds ': '.",
        ) from None


def _build(path: Path, first_line: int, events: Iterable[yaml.Event]) -> Node:
    """From events rather than `yaml.compose`, which would follow aliases and any depth of nesting."""
    open_nodes: list[tuple[int, list[Node]]] = [(first_line, [])]
    for event in events:
        line = first_line + (event.start_mark.line if event.start_mark else 0)
        if isinstance(event, yaml.ScalarEvent):
            open_nodes[-1][1].append(Node(path, line, event.value))
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(open_nodes) > MAX_NESTING:
                raise TemplateError(path, line, f"values may nest at most {MAX_NESTING} deep.")
            open_nodes.append((line, []))
        elif isinstance(event, yaml.CollectionEndEvent):
            line, children = open_nodes.pop()
            value = _paired(children) if isinstance(event, yaml.MappingEndEvent) else children
            open_nodes[-1][1].append(Node(path, line, value))
        elif isinstance(event, yaml.AliasEvent):
            raise TemplateError(path, line, "a value cannot start with *.")
    return next(iter(open_nodes[0][1]), Node(path, first_line, {}))


def _paired(children: list[Node]) -> dict[str, Node]:
    fields: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if key.text() in fields:
            raise key.error(f"'{key.text()}' appears twice. Remove or rename one.")
        fields[key.text()] = Node(key.path, key.line, value.value)
    return fields


def split_sections(body: Passage, kinds: tuple[str, ...]) -> list[Section]:
    """Wording above the first heading is of the first kind."""
    chunks: list[tuple[Section, str, int, list[str]]] = []
    fenced = False
    for line, text in enumerate(body.text.split("\n"), body.line):
        # In code, # starts a comment.
        fenced ^= text.lstrip().startswith("```") and text.count("```") == 1
        if not fenced and (heading := _HEADING.fullmatch(text.rstrip())):
            kind = heading[1].strip().capitalize()
            if kind not in kinds:
                raise TemplateError(body.path, line, f"unknown section '{heading[1]}'. {suggestion(kind, kinds)}")
            chunks.append((Section(kind, (heading[2] or "").strip(), line, {}), LANGUAGES[0], line + 1, []))
            continue
        if not chunks and text.strip():
            chunks.append((Section(kinds[0], "", line, {}), LANGUAGES[0], line, []))
        if not fenced and (heading := _LANGUAGE_HEADING.fullmatch(text)):
            if heading[1].lower() not in LANGUAGES:
                raise TemplateError(body.path, line, f"unknown language. {suggestion(heading[1], LANGUAGES)}")
            chunks.append((chunks[-1][0], heading[1].lower(), line + 1, []))
        elif chunks:
            chunks[-1][3].append(text)
    for section, lang, line, lines in chunks:
        if wording := "\n".join(lines).rstrip():
            if lang in section.passages:
                raise TemplateError(body.path, line - 1, f"this section has '{lang}' wording twice.")
            section.passages[lang] = Passage(body.path, line, wording)
    sections = list({section.line: section for section, *_ in chunks}.values())
    for section in sections:
        if not section.passages:
            raise TemplateError(body.path, section.line, f"the '{section.kind}' section is empty.")
    return sections
