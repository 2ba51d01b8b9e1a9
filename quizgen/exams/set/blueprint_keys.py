"""Checking the keys of a blueprint, as its file or the command line gives them."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import replace as replace_fields
from typing import Any, get_type_hints

import msgspec
from msgspec.structs import replace

from quizgen.exams.set.blueprint import Asked, Blueprint, Section, SectionSettings, Wordings
from quizgen.exams.set.origin import Key, Origin
from quizgen.model.errors import UserError, suggestion
from quizgen.model.languages import ENGLISH, LANGUAGES
from quizgen.model.phrases import Message, joined


def _keys_of(struct: type) -> dict[str, Any]:
    hints = get_type_hints(struct, include_extras=True)
    return {key: kind for key, kind in hints.items() if key not in ("sections", "translations", "origin")}


_RULE_KEYS, _SECTION_KEYS, _TOP_KEYS, _ASKED_KEYS = map(_keys_of, (SectionSettings, Section, Blueprint, Asked))
_LISTS = ("topics", "templates", "units", "exclude", "difficulty", "banks", "fonts")
_WORDED = ("course", "title", "instructions", "declaration", "formula_sheet")
_FLAGS = {
    "questions": "-n",
    "topics": "--topic",
    "templates": "--template",
    "units": "--unit",
    "banks": "--bank",
    "fonts": "--font",
}


def blueprint_from(document: Mapping[str, Any], origin: Origin) -> Blueprint:
    """From parsed TOML."""
    top = dict(document)
    tables = _as_list(top.pop("section", {}))
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise origin.error(("section",), Message("start each section with a line that reads [[section]]."))
    settings = _checked_table(top, _TOP_KEYS | _RULE_KEYS, origin, ())
    shared = {key: settings.pop(key) for key in _RULE_KEYS if key in settings}
    for key in ("questions", "ask"):
        if len(tables) > 1 and key in shared:
            problem = Message("with several sections, give '{key}' in each of them, not at the top.", key=key)
            raise origin.error((key,), problem)
    sections = []
    for index, table in enumerate(tables):
        own = _checked_table(table, _SECTION_KEYS, origin, ("section", index))
        sections.append(section := _changed(_changed(Section(), shared), own))
        if (pinned := sum(each.pinned for each in section.ask)) > section.most_questions:
            problem = Message("'ask' names {number} questions, which is more than this. Raise it.", number=pinned)
            raise origin.error(("section", index, "questions"), problem)
    if "copies" in settings and settings.get("roster"):
        problem = Message("give 'copies' or 'roster', not both. For unnamed extra copies, give 'spares'.")
        raise origin.error(("copies",), problem)
    return Blueprint(**settings, sections=tuple(sections), origin=origin)


def overridden(blueprint: Blueprint, **flags: object) -> Blueprint:
    """With what the command line says, where `None` says nothing. A rule changes every section."""
    kinds = _TOP_KEYS | _RULE_KEYS
    given: dict[str, Any] = {
        key: _checked(key, value, kinds[key], _FLAGS.get(key, "--" + key.replace("_", "-")))
        for key, value in flags.items()
        if value is not None
    }
    if "exclude" in given:
        given["exclude"] += blueprint.exclude
    if "copies" in given and "roster" in given:
        raise UserError("Give --copies or --roster, not both. For unnamed extra copies, give --spares.")
    if "copies" in given:
        given = {"roster": "", "spares": 0, "columns": {}} | given
    elif "columns" in given:
        given["columns"] = blueprint.columns | given["columns"]
    overrides = frozenset(given).union(["topics", "templates"] if given.keys() & {"topics", "templates"} else [])
    rules: dict[str, Any] = {key: given.pop(key) for key in _RULE_KEYS if key in given}
    total = rules.pop("questions", None)
    counts = _shared_out(total, blueprint.sections) if total else [each.questions for each in blueprint.sections]
    sections = [
        _changed(_giving_way(section, rules, given), rules | {"questions": count})
        for section, count in zip(blueprint.sections, counts, strict=True)
    ]
    return replace(
        blueprint,
        **given,
        sections=tuple(sections),
        translations={key: texts for key, texts in blueprint.translations.items() if key not in given},
        origin=replace_fields(blueprint.origin, overridden=overrides),
    )


def checked_settings(**flags: object) -> dict[str, Any]:
    """What the command line says about one question, where `None` says nothing."""
    given = {key: value for key, value in flags.items() if value is not None}
    return {key: _checked(key, value, _ASKED_KEYS[key], f"--{key}") for key, value in given.items()}


def _giving_way(section: Section, rules: Mapping[str, Any], given: Mapping[str, Any]) -> Section:
    """Without what its single questions say against the options. A question that they rule out is drawn again."""
    has_network = "network" in given
    cleared = dict.fromkeys(rules.keys() & _ASKED_KEYS.keys())
    narrowed = has_network or bool(rules.keys() & {"topics", "templates", "units", "difficulty"})
    gone = given.get("exclude", ())
    ask = [replace(each, **cleared, drawn=each.drawn or narrowed or each.template in gone) for each in section.ask]
    return replace(section, ask=tuple(ask), network="" if has_network else section.network)


def _changed(section: Section, rules: Mapping[str, Any]) -> Section:
    """Topics and templates make one choice together, so naming either replaces both. Units limit the topics."""
    cleared = {"topics": (), "templates": ()} if rules.keys() & {"topics", "templates"} else {}
    if rules.get("templates") and not rules.get("topics"):
        cleared["units"] = ()
    return replace(section, **{**cleared, **rules})


def _shared_out(total: int, sections: tuple[Section, ...]) -> list[int]:
    """In proportion to the sections' own sizes, and at least one each."""
    if total < len(sections):
        raise UserError(
            "-n {total} is too few for the blueprint's {count} sections. Raise it, or drop one.",
            total=total,
            count=len(sections),
        )
    counts = [1] * len(sections)
    for _ in range(total - len(sections)):
        counts[max(range(len(counts)), key=lambda index: sections[index].most_questions / (counts[index] + 0.5))] += 1
    return counts


def _checked_table(table: Mapping[str, Any], kinds: Mapping[str, Any], origin: Origin, place: Key) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    translations: Wordings = {}
    for key, value in table.items():
        if key == "ask" and key in kinds:
            settings[key] = _asked(_as_list(value), origin, (*place, key))
            continue
        with origin.blaming((*place, key)):
            if key not in kinds:
                raise UserError(joined([_section_at(place), _unknown(key, kinds)], ": "))
            name = joined([_section_at(place), f"'{key}'"], ": ")
            if key in _WORDED and isinstance(value, dict) and value:
                texts = translations[key] = {
                    _language(lang): _checked(key, text, kinds[key], name) for lang, text in value.items()
                }
                value = texts.get(ENGLISH, next(iter(texts.values())))
            settings[key] = _checked(key, value, kinds[key], name)
    return settings | ({"translations": translations} if translations else {})


def _asked(entries: Sequence[object], origin: Origin, place: Key) -> tuple[Asked, ...]:
    """A bare name stands for `{ template = NAME }`."""
    tables = [entry if isinstance(entry, dict) else {"template": entry} for entry in entries]
    return tuple(
        Asked(**_checked_table(table, _ASKED_KEYS, origin, (*place, index))) for index, table in enumerate(tables)
    )


def _section_at(place: Key) -> Message | None:
    return Message("section {number}", number=int(place[1]) + 1) if place[:1] == ("section",) else None


def _unknown(key: str, kinds: Mapping[str, Any]) -> Message:
    if kinds is _SECTION_KEYS and key in _TOP_KEYS:
        return Message("'{key}' is about the whole exam. Move it above the first [[section]].", key=key)
    known = [*kinds, "section"] if "roster" in kinds else kinds
    return Message("there is no key '{key}'. {advice}", key=key, advice=suggestion(key, known))


def _language(code: str) -> str:
    if code not in LANGUAGES:
        raise UserError("there is no language '{code}'. {advice}", code=code, advice=suggestion(code, LANGUAGES))
    return code


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _checked(key: str, value: object, kind: Any, name: object) -> Any:
    try:
        return msgspec.convert(_as_meant(key, value), kind, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        wanted = (kind if hasattr(kind, "__metadata__") else kind.__args__[0]).__metadata__[0].extra["wanted"]
        shown = str(value).lower() if isinstance(value, bool) else repr(value) if isinstance(value, str) else str(value)
        raise UserError(
            "{name} takes {wanted}, not {shown}{value}.",
            name=name,
            wanted=wanted,
            shown=shown[:40],
            value="..." * (len(shown) > 40),
        ) from None


def _as_meant(key: str, value: object) -> object:
    if key in _LISTS and not isinstance(value, (list, tuple)):
        return [value]
    if key == "date" and isinstance(value, datetime.date):
        return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime.datetime) else value.isoformat()
    if key == "duration" and type(value) is int:
        return f"{value} min"
    return value.lower() if key in ("form", "lang", "paper", "marks_by") and isinstance(value, str) else value
