"""Moodle XML: a category of variants for each template."""

from base64 import b64encode
from collections.abc import Iterator, Sequence

from quizgen.formats.export import answers, wording
from quizgen.formats.export.items import Draw, Format, Html, Pool, legal, xml_text
from quizgen.formats.seals import sealed_text
from quizgen.model.question import Question

_TYPES = {
    "single": "multichoice",
    "several": "multichoice",
    "truth": "truefalse",
    "number": "numerical",
    "text": "shortanswer",
}


def category(pool: Pool) -> str:
    names = (" ".join(name.split()).replace("/", "//") for name in (pool.collection, pool.topic, pool.template))
    return "$course$/top/" + "/".join(names)


def write(pools: Sequence[Pool], draw: Draw) -> bytes:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>"]
    for pool in pools:
        lines += (
            '<question type="category">',
            f"<category><text>{xml_text(category(pool))}</text></category>",
            _element("info", Html(xml_text(pool.title))),
            "</question>",
        )
        for number, question in enumerate(pool.questions, 1):
            lines += _question(question, pool.name(number), pool.shuffled, draw)
    return sealed_text([*lines, "</quiz>"], "<!-- {} -->")


def _question(question: Question, name: str, shuffled: bool, draw: Draw) -> Iterator[str]:
    kind, lang = answers.kind_of(question), question.lang
    yield f'<question type="{_TYPES[kind]}">'
    yield f"<name><text>{xml_text(name)}</text></name>"
    yield _element("questiontext", draw(wording.prompt(question), lang))
    yield _element("generalfeedback", draw(question.solution, lang))
    yield f"<defaultgrade>1</defaultgrade><penalty>{1 if kind == 'truth' else 0.3333333}</penalty><hidden>0</hidden>"
    if kind in ("number", "text"):
        yield from _typed(question, kind == "number", draw)
    else:
        yield from _choices(question, kind == "truth", shuffled, draw)
    yield "</question>"


def _choices(question: Question, truth: bool, shuffled: bool, draw: Draw) -> Iterator[str]:
    if not truth:
        yield f"<single>{str(not question.several).lower()}</single>"
        yield f"<shuffleanswers>{str(shuffled).lower()}</shuffleanswers><answernumbering>abc</answernumbering>"
    for place, (option, share) in enumerate(zip(question.options, answers.percentages(question), strict=True)):
        text = f"<text>{('true', 'false')[place]}</text>" if truth else _content(draw([option.content], question.lang))
        feedback = _element("feedback", draw(wording.feedback(question, option.value), question.lang))
        yield f'<answer fraction="{share}" format="html">{text}{feedback}</answer>'


def _typed(question: Question, numeric: bool, draw: Draw) -> Iterator[str]:
    for each in answers.numbers(question) if numeric else answers.texts(question):
        feedback = _element("feedback", draw(wording.feedback(question, each.value), question.lang))
        margin = f"<tolerance>{answers.decimal_text(each.margin)}</tolerance>" if numeric else ""
        yield (
            f'<answer fraction="{100 * each.correct}" format="moodle_auto_format">'
            f"<text>{xml_text(each.text)}</text>{margin}{feedback}</answer>"
        )
    if not numeric:
        yield f"<usecase>{int(question.case_matters)}</usecase>"
    elif question.unit:
        # The unit may be typed or left out, at no cost.
        yield f"<units><unit><multiplier>1</multiplier><unit_name>{xml_text(question.unit)}</unit_name></unit></units>"
        yield "<unitgradingtype>0</unitgradingtype><unitpenalty>0</unitpenalty><showunits>0</showunits>"


def _element(tag: str, html: Html) -> str:
    return f'<{tag} format="html">{_content(html)}</{tag}>'


def _content(html: Html) -> str:
    """Moodle keeps files apart for each field, so an image goes with every text that shows it."""
    text = legal(html.text).replace("]]>", "]]&gt;")
    return (f"<text><![CDATA[{text}]]></text>" if text else "<text></text>") + "".join(
        f'<file name="{name}" path="/" encoding="base64">{b64encode(data).decode()}</file>'
        for name, data in html.images.items()
    )


FORMAT = Format(write=write, obstacle=answers.typing_obstacle, image_folder="@@PLUGINFILE@@/", tex=True)
