"""The YAML at the top of a template, read into nodes that know their lines."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any
from unicodedata import normalize

import yaml

from quizgen.bank.source import Location, Node, Passage, TemplateError
from quizgen.model.phrases import Message

MAX_NESTING = 8
IDENTIFIER = re.compile(r"\w[\w.-]{0,99}")
TITLE_ADVICE = Message("A title goes below the second ---, under the heading '# Title'.")

# Smart punctuation turns three hyphens into a dash, or a dash and a hyphen.
_RULE = r"(?:---|—-?|–-|-[–—])[ \t\xa0]*"
_OPENING = re.compile(rf"\s*{_RULE}(?=\n)")
_CLOSING = re.compile(rf"\n{_RULE}(?:\n|\Z)")
_ODD_SPACING_OR_KEY = re.compile(r"\n(?: *[\t\xa0][ \t\xa0]*|[a-z]*+[A-Z][A-Za-z]*(?=[ \xa0]*:))")
_CURLY_QUOTED = re.compile(r"[“„]([^“”]*)[”“]|‘([^‘]*)’")
_STARTS = (yaml.MappingStartEvent, yaml.SequenceStartEvent)
_ENDS = (yaml.MappingEndEvent, yaml.SequenceEndEvent)
_YAML_ADVICE = (
    (r":\s+[%@`]", Message('Put straight quotes around the value, as in unit: "%".')),
    (r"^[\s-]*[\w-]+:[^\s]", Message("Put a space after the colon.")),
    (r"^[\s-]*[\w-]+\s*=[^=]", Message("Write 'name: value', with a colon in place of =.")),
    (r"(?i)^title *:", TITLE_ADVICE),
    (r"^[^{]*: .*:( |$)", Message("Put straight quotes around a value that holds a colon.")),
)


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
        mark = getattr(error, "problem_mark", None)
        # YAML often notices a slip a line late: at the end of what began there, or where a value runs on.
        lines, noticed = text.split("\n"), mark.line if mark else 0
        for line in (noticed, max(noticed - 1, 0)):
            for pattern, advice in _YAML_ADVICE:
                if line < len(lines) and re.search(pattern, lines[line][:200]):
                    slip = Location(path, first_line + line)
                    raise slip.error("cannot read this line. {advice}", advice=advice) from None
        raise Location(path, first_line + noticed).error(
            "{problem}. Check brackets and commas, indent with spaces, and quote a value that holds ': '.",
            problem=getattr(error, "problem", Message("a control character")),
        ) from None


def identifier(node: Node) -> str:
    if not IDENTIFIER.fullmatch(text := node.text()):
        raise node.error("'{id}' cannot be an id. Use up to 100 letters, digits and hyphens, without spaces.", id=text)
    return text


def one_of(node: Node | None, *words: str) -> str:
    """The one of the words that the node holds. The first is the default."""
    if node is None:
        return words[0]
    if (word := node.text().lower()) not in words:
        raise node.error("expected one of: {names}.", names=", ".join(sorted(words)))
    return word


def flag(node: Node | None, default: bool) -> bool:
    return one_of(node, "false", "true", "no", "yes") in ("true", "yes") if node else default


def _build(path: Path, first_line: int, events: Iterator[Any], wanted: set[str] | None) -> Node:
    """The YAML's top node. It is built from events, since `yaml.compose` follows aliases and any depth of nesting."""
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
            if kind in _STARTS:
                depth += 1
            elif kind in _ENDS:
                depth -= 1
            if not 0 < depth < MAX_NESTING:
                break
    return depth == 0


def _without_curly_quotes(text: str) -> str:
    """Editors curl the quotes that are typed around a value."""
    quoted = not text.isascii() and _CURLY_QUOTED.fullmatch(text)
    return (quoted[1] or quoted[2] or "") if quoted else text


def _paired(children: list[Node]) -> dict[str, Node]:
    """A mapping, from its keys and values in turn."""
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
