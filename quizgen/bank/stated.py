"""Answers that are written out and not computed: a rubric, pairs, an order, or a part's checklist."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from quizgen.bank.arrangements import Order, Pairs, read_order, read_pairs
from quizgen.bank.checklist import expand_checklist, has_checklist
from quizgen.bank.front_matter import flag, one_of
from quizgen.bank.rubrics import Rubric, read_rubric
from quizgen.bank.sections import FileSection
from quizgen.bank.source import Node, Passage
from quizgen.bank.statements import Statement, list_needs_its_order, read_statements, refuse_closing
from quizgen.bank.wording import Translate, Translations
from quizgen.model.answer import LABELS
from quizgen.model.errors import suggestion
from quizgen.model.phrases import Message

STATED_SECTIONS = ("Rubric", "Pairs", "Order")
_SETTINGS = {
    "cap": (("Rubric",), Message("'cap' is for an open question, which has a '# Rubric'.")),
    "space": (("Rubric",), Message("'space' is for an open question, which has a '# Rubric'.")),
    "show": (("Pairs", "Order"), Message("'show' is for a question with '# Pairs' or '# Order'.")),
    "shuffle": (("Part", "Pairs"), Message("'shuffle' is for options, or the items of '# Pairs'.")),
    "several": (("Part",), Message("'several' is for a question with options.")),
}


class Checklist(Struct, frozen=True, kw_only=True):
    """A part's options, which are all shown."""

    prompts: Mapping[str, Passage]
    """By language, what stands above them."""
    statements: tuple[Statement, ...]
    feedback: Mapping[str, Translations]
    """By the option's id."""
    several: bool
    any_number: bool
    shuffled: bool

    @property
    def wordings(self) -> list[Translations]:
        return [*(each.wording for each in self.statements), *self.feedback.values()]


Stated = Rubric | Pairs | Order | Checklist


def stating_sections(sections: Sequence[FileSection]) -> dict[str, FileSection]:
    """By the name of its part, or "" for the whole question, each section that states an answer."""
    stating: dict[str, FileSection] = {}
    for section in sections:
        states = section.kind in STATED_SECTIONS or (section.kind == "Part" and has_checklist(section))
        if states and (first := stating.setdefault(section.argument, section)) is not section:
            raise section.error("line {line} already says how this is answered. Make two parts.", line=first.line)
    return stating


def read_stated(
    sections: Sequence[FileSection], fields: Mapping[str, Node], template: str, wording: Translate
) -> dict[str, Stated]:
    """By the name of its part, or "" for the whole question."""
    stating = stating_sections(sections)
    parts = [section.argument for section in sections if section.kind == "Part"]
    models = {section.argument: section for section in sections if section.kind == "Answer"}
    _check_owners(sections, stating, parts, "answer" in fields)
    settings = _settings(fields, stating, parts)
    # One `shuffle` may stand for every part.
    for_all = {} if "shuffle" in fields and isinstance(fields["shuffle"].value, dict) else fields
    stated: dict[str, Stated] = {}
    for name, section in stating.items():
        own = settings[name]
        shuffled = flag(own.get("shuffle") or for_all.get("shuffle"), True)
        if section.kind == "Rubric":
            stated[name] = read_rubric(section, models.get(name), own, wording)
        elif section.kind == "Pairs":
            stated[name] = read_pairs(section, own.get("show"), shuffled, wording)
        elif section.kind == "Order":
            stated[name] = read_order(section, own.get("show"), wording)
        else:
            stated[name] = _checklist(section, f"{template}.{name}", own.get("several"), shuffled, wording)
    return stated


def mistakes_of(stated: Stated) -> list[str]:
    if isinstance(stated, Checklist):
        return [each.mistake for each in stated.statements if each.mistake]
    return [] if isinstance(stated, Rubric) else [slip.mistake for slip in stated.slips]


def read_several(node: Node | None) -> tuple[bool, bool]:
    """Whether it asks for every right option, and whether there may then be any number of them, none included."""
    word = one_of(node, "false", "true", "no", "yes", "any")
    return word not in ("false", "no"), word == "any"


def _check_owners(
    sections: Sequence[FileSection], stating: Mapping[str, FileSection], parts: Collection[str], has_answer: bool
) -> None:
    for name, section in stating.items():
        if name and name not in parts:
            raise section.error(
                "there is no '# Part: {name}' for this. {advice}", name=name, advice=suggestion(name, parts)
            )
        if not name and parts:
            raise section.error("say which part this is for, as in '# {kind}: some-name'.", kind=section.kind)
        if not name and (has_answer or any(each.kind in ("Right", "Wrong") for each in sections)):
            raise section.error("the question already has an 'answer' or options. To ask for both, make two parts.")
    for section in sections:
        owner = stating.get(section.argument)
        if section.kind == "Answer" and not (owner and owner.kind == "Rubric"):
            raise section.error(
                "a model answer needs a '# {heading}' to be marked by. "
                "A typed answer goes in the front matter, and its working under '# Solution'.",
                heading=f"Rubric: {section.argument}" if section.argument else "Rubric",
            )


def _settings(
    fields: Mapping[str, Node], stating: Mapping[str, FileSection], parts: Sequence[str]
) -> dict[str, dict[str, Node]]:
    """For each stated answer, its keys of the front matter. In parts, such a key has a value for each part's name."""
    settings: dict[str, dict[str, Node]] = {name: {} for name in stating}
    for key in (*_SETTINGS, "points"):
        if key not in fields or (key in ("several", "shuffle") and not stating):
            continue
        if key == "shuffle" and parts and isinstance(fields[key].value, str):
            continue
        if parts and isinstance(written := fields[key].value, str):
            raise fields[key].error(
                "in a question with parts, say which part this is for, as in '{example}'.",
                example=f"{key}: {{{parts[-1]}: {written}}}",
            )
        if key == "points" and not (parts or stating) and isinstance(fields[key].value, str):
            raise fields[key].error(
                "name each part or blank, as in '{NAME: 2}'. A question with neither takes its points from the exam."
            )
        for name, node in (fields[key].fields() if parts else {"": fields[key]}).items():
            if key in _SETTINGS and not (name in stating and stating[name].kind in _SETTINGS[key][0]):
                if parts and name not in parts:
                    raise node.error("'{name}' is not asked for. {advice}", name=name, advice=suggestion(name, parts))
                raise node.error(_SETTINGS[key][1])
            settings.get(name, {})[key] = node
    return settings


def _checklist(part: FileSection, name: str, setting: Node | None, shuffled: bool, wording: Translate) -> Checklist:
    several, any_number = read_several(setting)
    sections = expand_checklist(part, name, any_number)
    statements = tuple(read_statements(sections, wording).values())
    if len(statements) > (most := len(LABELS) - any_number):
        raise part.error("this part can show at most {most} options. Remove some.", most=most)
    if any_number:
        refuse_closing(statements)
    by_language = [[each.text(lang) for each in statements] for lang in part.passages]
    return Checklist(
        prompts=sections[0].passages,
        statements=statements,
        feedback={each.argument: wording(each.passages) for each in sections if each.kind == "Mistake"},
        several=several or sum(not each.mistake for each in statements) > 1,
        any_number=any_number,
        shuffled=shuffled and not list_needs_its_order(by_language, sections, part),
    )
