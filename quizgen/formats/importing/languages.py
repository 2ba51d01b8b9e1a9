"""Which languages a question is written in, and its wording in each."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from quizgen.formats.importing.foreign import ForeignQuestion, Text
from quizgen.model.languages import ENGLISH, LANGUAGES
from quizgen.model.phrases import Message

# Moodle's two filters: {mlang en}...{mlang}, and <span lang="en" class="multilang">...</span>, once written <lang>.
_NO_SPAN = r"(?:[^<]++|<(?!/?(?:span|lang)\b))"
_VERSION = re.compile(
    rf"""
    \{{\s*mlang\s+(?P<codes>\w[\w,\s-]*+)\}} (?P<text>(?:(?!\{{\s*mlang).)*+) \{{\s*mlang\s*\}}
    | <(?:lang|span(?=[^<>]*\bmultilang\b))\b[^<>]*?\slang=["']?(?P<code>[\w-]+)[^<>]*>
        (?P<html>(?:{_NO_SPAN}|<span\b[^<>]*>{_NO_SPAN}*+</span>)*+) </(?:span|lang)>
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_ARABIC = re.compile("[\u0620-\u06ff\u0750-\u077f\ufb50-\ufdcf\ufe70-\ufefc]")


def language_of(wording: str) -> str:
    """Arabic where most words are, or where the sentence is Arabic around foreign terms. Otherwise the default."""
    words = re.findall(r"[^\W\d_]{2,}", re.sub(r"(?s)!\[.*?\)|\\\(.*?\\\)|(``+).*?\1", " ", wording[:2000]))
    arabic = [bool(_ARABIC.match(word)) for word in words]
    framed = "؟" in wording or (any(arabic[:1]) and "?" not in wording)
    return "ar" if 2 * sum(arabic) > len(words) or (any(arabic) and framed) else ENGLISH


def versions(question: ForeignQuestion) -> dict[str, ForeignQuestion]:
    """The question in each of our languages that it marks, or under "" if it marks none."""
    marked = dict.fromkeys(
        code for text in question.texts for each in _VERSION.finditer(text.content) for code in _codes(each)
    )
    # Wording in a language that we lack needs no heading, so it takes the default's place.
    foreign = [code for code in marked if code not in LANGUAGES]
    default = ENGLISH
    if foreign and ENGLISH not in marked:
        default = "other" if "other" in foreign else foreign[0]
    codes = {lang: code for lang, code in zip(LANGUAGES, (default, *LANGUAGES[1:]), strict=True) if code in marked}
    if lost := [code for code in foreign if code not in (default, "other")]:
        question = replace(
            question, losses=[*question.losses, Message("its wording in {lost} is not kept.", lost=", ".join(lost))]
        )
    found = {lang: _version(question, code) for lang, code in (codes or {"": default}).items()}
    if question.kind != "text" or len(found) == 1:
        return found
    # A template has one list of typed answers, so that of any language is accepted.
    typed = [each.text for version in found.values() for each in version.answers]
    return {
        lang: replace(
            version,
            answers=[replace(each, text=text) for each, text in zip(version.answers * len(found), typed, strict=True)],
        )
        for lang, version in found.items()
    }


def in_language(content: str, code: str = ENGLISH) -> str:
    """Each run of versions gives way to that in the language, else to the one for `other`, else to the first."""
    pieces, end = [], 0
    for run in _runs(content):
        chosen = min(run, key=lambda each: (code not in _codes(each), "other" not in _codes(each)))
        pieces += [content[end : run[0].start()], chosen["text"] or chosen["html"] or ""]
        end = run[-1].end()
    return "".join([*pieces, content[end:]])


def _runs(content: str) -> Iterator[list[re.Match[str]]]:
    """The versions of one passage, which follow each other with at most spaces and tags between them."""
    run: list[re.Match[str]] = []
    for version in _VERSION.finditer(content):
        between = content[run[-1].end() : version.start()] if run else ""
        repeated = any(_codes(each) == _codes(version) for each in run)
        if repeated or len(run) > 50 or re.sub(r"</?(?:p|br|div)\b[^<>]*>|&nbsp;", "", between).strip():
            yield run
            run = []
        run.append(version)
    if run:
        yield run


def _codes(version: re.Match[str]) -> list[str]:
    return re.findall(r"(?<![\w-])[a-z]+", (version["codes"] or version["code"]).lower())


def _version(question: ForeignQuestion, code: str) -> ForeignQuestion:
    def text(passage: Text) -> Text:
        return replace(passage, content=in_language(passage.content, code).strip())

    version = question.with_texts(text)
    gaps = [
        replace(
            gap, is_translated=gap.kind == "one" and any(_VERSION.search(each.text.content) for each in old.answers)
        )
        for gap, old in zip(version.gaps, question.gaps, strict=True)
    ]
    return replace(version, name=in_language(question.name, code), gaps=tuple(gaps))
