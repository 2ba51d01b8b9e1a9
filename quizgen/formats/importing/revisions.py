"""Telling which template in a bank is an earlier import of a question, and whether its author has edited it since."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

_STAMP = re.compile(r'^# Imported from "(.*)", checksum (\w+)\n', re.MULTILINE)
_ID = re.compile(r"^id: *(\S+)", re.MULTILINE)
_OPTION = re.compile(r"^(?:- \[([ xX])\] |# (?:(Right)|Wrong): .*\n(?:## \w\w\n)?)(.*(?:\n  (?!>).*)*)", re.MULTILINE)
_KEY_FIELD = re.compile(r"^(?:answer|accept|tolerance|decimals|unit|case):.*", re.MULTILINE)
_GAP_KEYS = re.compile(r"^(?:steps|accept|tolerance|case):\n((?:  .*\n)+)", re.MULTILINE)
_ENTRIES = re.compile(r"^# (?:Pairs|Order)\n(?:## \w\w\n)?((?:.+\n)+)", re.MULTILINE)
_MOST_RIVALS = 50
_MOST_COMPARED = 600
_RAREST_WORDS = 3
_NEXT_SECTION = (
    r"^(?:# (?:Question|Solution|Pairs|Order|Answer|Rubric|(?:Mistake|Right|Wrong): \S+)$|## \w\w$|- \[[ xX]\] )|\Z"
)


class Revision(Struct, frozen=True, eq=False):
    """The text of a template, in the bank or about to be, and what identifies its question."""

    path: Path
    text: str
    id: str
    file: str
    """The name of the file that it was imported from. Without a stamp, empty."""
    checksum: str
    stamped_checksum: str
    name: str
    stem: str
    options: frozenset[str]
    key: frozenset[str]
    words: frozenset[str]
    """Of its stem and options."""


def stamped(text: str, file: str) -> str:
    """With a comment in its front matter by which a later import knows it."""
    stamp = f'# Imported from "{file}", checksum {_checksum(text)}\n'
    return text.replace("\n---\n", f"\n{stamp}---\n", 1)


def read_revision(path: Path, text: str) -> Revision:
    """By pattern, since a template that its author has left broken must be recognised too."""
    stamp, identifier, options = _STAMP.search(text), _ID.search(text), _OPTION.findall(text)
    rights = [option for tick, right, option in options if tick.strip() or right]
    entries = "".join(_ENTRIES.findall(text)).splitlines()
    # A pair or a place in the order is part of the key, and its item is like an option.
    items = [entry.partition(" -> ")[0].partition(" ")[2] for entry in entries]
    rights += entries + [line.strip() for line in "".join(_GAP_KEYS.findall(text)).splitlines()]
    stem, wordings = _section(text, "Question"), frozenset([*(option for _, _, option in options), *items])
    return Revision(
        path=path,
        text=text,
        id=identifier[1] if identifier else "",
        file=stamp[1] if stamp else "",
        checksum=_checksum(text),
        stamped_checksum=stamp[2] if stamp else "",
        name=_section(text, "Title"),
        stem=stem,
        options=wordings,
        key=frozenset([*rights, *_KEY_FIELD.findall(text)]),
        words=frozenset(re.findall(r"\w+", " ".join([stem, *wordings]).casefold())),
    )


def _section(text: str, kind: str) -> str:
    found = re.search(rf"^# {kind}\n(?:## \w\w\n)?(.*?)(?={_NEXT_SECTION})", text, re.MULTILINE | re.DOTALL)
    return " ".join(found[1].split()) if found else ""


def _without_id(text: str) -> str:
    """Without its stamp, and whatever number its id was given."""
    identifier = found[1] if (found := _ID.search(text)) else ""
    lead = r"^(id: |  |# (?:Mistake|Right|Wrong): )([\w-]+)(?=$|\.\d)"
    return re.sub(lead, lambda each: each[1] if each[2] == identifier else each[0], _STAMP.sub("", text), flags=re.M)


def _checksum(text: str) -> str:
    return sha256(_without_id(text).strip().encode()).hexdigest()[:16]


def is_current(old: Revision, new: Revision) -> bool:
    """Whether the question is as it was when imported, whatever its author has done to the template since."""
    return new.checksum in (old.checksum, old.stamped_checksum)


def is_replaceable(old: Revision, new: Revision) -> bool:
    """Whether `old` holds no work of its author's.

    Without a stamp that cannot be known. It must then be named as an import is, and lose nothing but options and a key.
    """
    if old.stamped_checksum:
        return old.checksum == old.stamped_checksum
    before, after = _without_id(old.text), _without_id(new.text)
    if old.key != new.key:
        before = _KEY_FIELD.sub("", _OPTION.sub("", before))
    kept = {"", *after.split("\n")}.issuperset(before.split("\n"))
    return kept and bool(re.fullmatch(rf"{re.escape(new.id)}(-\d+)?", old.id))


class Pairing:
    """Each question of a file with its earlier import, and the templates that are left over."""

    def __init__(self, bank: Sequence[Revision], incoming: Sequence[Revision]) -> None:
        self.earlier: dict[Revision, Revision] = {}
        self.left = dict.fromkeys(bank)
        by_checksum: defaultdict[str, list[Revision]] = defaultdict(list)
        for old in sorted(bank, key=lambda each: (len(each.id), each.id), reverse=True):
            for checksum in {old.checksum, old.stamped_checksum}:
                by_checksum[checksum].append(old)
        for new in incoming:
            while by_checksum[new.checksum] and new not in self.earlier:
                self._pair(by_checksum[new.checksum].pop(), new)
        self._by_trait: defaultdict[object, list[Revision]] = defaultdict(list)
        for old in self.left:
            for trait in (*_traits(old), *old.words):
                self._by_trait[trait].append(old)
        changed = [new for new in incoming if new not in self.earlier]
        # Weekly quizzes may all be called quiz.gift. A file is the earlier one only if most of that is unchanged.
        unchanged = sum(old.file == new.file for new, old in self.earlier.items())
        mended = bool(changed) and unchanged > sum(old.file == changed[0].file for old in self.left)
        sure = [(old, new) for new in changed for old in self._rivals(new) if _corrects(old, new, mended)]
        for old, new in sorted(sure, key=lambda pair: _closeness(*pair), reverse=True):
            self._pair(old, new)

    def _pair(self, old: Revision, new: Revision) -> None:
        if old in self.left and new not in self.earlier:
            self.earlier[new] = old
            del self.left[old]

    def _rivals(self, new: Revision) -> list[Revision]:
        known = sorted((len(self._by_trait[word]), word) for word in new.words if self._by_trait.get(word))
        traits = (*_traits(new), *(word for _, word in known[:_RAREST_WORDS]))
        rivals = (old for trait in traits for old in self._by_trait[trait][:_MOST_RIVALS] if old in self.left)
        return list(dict.fromkeys(rivals))

    def contradicting(self, new: Revision) -> list[Revision]:
        """Templates left over that ask the very same question with another key."""
        same = (old for old in self._rivals(new) if (old.stem, old.options) == (new.stem, new.options))
        return [old for old in same if old.key != new.key]

    def likeliest(self, new: Revision) -> Revision | None:
        """The template left over that may be its earlier import, though too much differs to be sure."""
        likely = (old for old in self._rivals(new) if _may_correct(old, new))
        return max(likely, key=lambda old: _closeness(old, new), default=None)


def _traits(revision: Revision) -> Iterator[object]:
    """What a question may still share with its earlier import."""
    yield revision.stem, revision.options
    yield "stem", revision.stem
    yield "name", revision.name or revision.id
    yield revision.file, revision.options


def _corrects(old: Revision, new: Revision, mended: bool) -> bool:
    """Whether `new` is surely the question of `old`. `mended` says that its file is an earlier one with few changes.

    A name (Q1) or a stem ("Which is right?") recurs, and one word makes another question of "The capital of Iran?".
    """
    shared_options = 2 * len(old.options & new.options) >= min(len(old.options), len(new.options))
    if mended and old.file == new.file:
        if old.stem == new.stem:
            return shared_options
        return (old.name, old.options, old.key) == (new.name, new.options, new.key) and _is_respelt(old.stem, new.stem)
    same_place = old.path.parent == new.path.parent and (old.file == new.file or old.name == new.name)
    nested_options = old.options <= new.options or new.options <= old.options
    return same_place and old.stem == new.stem and (nested_options or (shared_options and old.key == new.key))


def _is_respelt(before: str, after: str) -> bool:
    return SequenceMatcher(None, before[:_MOST_COMPARED], after[:_MOST_COMPARED]).ratio() >= 0.9


def _may_correct(old: Revision, new: Revision) -> bool:
    """Fewer shared words are enough under one name, or in files named like `quiz` and `quiz (1)`."""
    same_name = new.id == old.id or bool(new.name and new.name == old.name)
    if same_name and (new.stem in old.stem or (new.options and new.options == old.options)):
        return True
    shorter, longer = sorted(Path(each.file).stem for each in (old, new))
    related = same_name or bool(shorter and longer.startswith(shorter))
    return _shared_words(old, new) >= (0.5 if related else 0.75)


def _closeness(old: Revision, new: Revision) -> float:
    return (old.file == new.file) + (old.name == new.name) + (old.stem == new.stem) + _shared_words(old, new)


def _shared_words(old: Revision, new: Revision) -> float:
    return 2 * len(old.words & new.words) / (len(old.words) + len(new.words) or 1)
