"""Moodle's Cloze: wording with a field such as `{2:NUMERICAL:=5:0.1~%0%4#Count both ends.}` for each part."""

import re
from base64 import b64encode
from fractions import Fraction
from math import gcd, lcm

from quizgen.answers.text import TextAnswer
from quizgen.formats.export import answers, passages
from quizgen.formats.export.pools import Draw, Html, with_fields
from quizgen.model.content import Blocks
from quizgen.model.question import Part, Question

IMAGE_FOLDER = "@@PLUGINFILE@@/"
# Moodle decodes a field's entities once, and then drops the backslash before } and #. It has no such escape for ~.
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "}": "\\}", "#": "\\#", "~": "&#126;"})
_LIKE_A_FIELD = re.compile(r"\{(?=#\d|\d*:[A-Z_]+:)")


def weights(question: Question) -> list[int]:
    """The parts' points or, since Cloze takes only whole numbers, the smallest that are in the same proportion."""
    points = [Fraction(part.points) for part in question.parts]
    scale = lcm(*[each.denominator for each in points])
    whole = [int(each * scale) for each in points]
    common = 1 if scale == 1 else gcd(*whole)
    return [each // common for each in whole]


def wording(question: Question, draw: Draw) -> Html:
    fields = [
        f"{{{weight}:{_type(part)}:{'~'.join(_answers(question, part, draw))}}}"
        for part, weight in zip(question.parts, weights(question), strict=True)
    ]
    return with_fields(question, draw, fields, lambda text: _LIKE_A_FIELD.sub("&#123;", text))


def _type(part: Part) -> str:
    answer = part.answer
    if not answer.options:
        if answers.kind_of(answer) == "number":
            return "NUMERICAL"
        return "SHORTANSWER_C" if isinstance(answer, TextAnswer) and answer.case_matters else "SHORTANSWER"
    kind = "MULTIRESPONSE" if answer.kind == "several" else "MULTICHOICE"
    layout = "V" * (answer.kind != "several" and not _is_menu(part)) + "S" * answers.may_shuffle(answer)
    return f"{kind}_{layout}" if layout else kind


def _is_menu(part: Part) -> bool:
    plain = all(passages.fits_a_menu(option.content) for option in part.answer.options)
    return plain and part.is_blank and part.answer.kind != "several"


def _answers(question: Question, part: Part, draw: Draw) -> list[str]:
    def html(blocks: Blocks) -> str:
        """Moodle keeps no files for a field, so its images go within its text."""
        drawn = draw(blocks, question.lang)
        text = drawn.text
        for name, data in drawn.images.items():
            text = text.replace(
                IMAGE_FOLDER + name, f"data:image/{name.rpartition('.')[2]};base64,{b64encode(data).decode()}"
            )
        return text.replace(">\n<", "><")

    answer = part.answer
    if answer.options:
        if _is_menu(part):
            texts = [
                passages.menu_text(option.content, question.lang).replace("&", "&amp;") for option in answer.options
            ]
        else:
            texts = [html(passages.option_content(answer, option)) for option in answer.options]
        values = [option.value for option in answer.options]
        listed = list(zip(answers.percentages(answer), texts, values, strict=True))
    elif answers.kind_of(answer) == "number":
        listed = [
            (str(each.percent), f"{each.text}:{answers.decimal_text(each.margin)}", each.value)
            for each in answers.numbers(answer)
        ]
    else:
        listed = [(str(each.percent), each.text, each.value) for each in answers.texts(answer)]
    written = []
    for percent, text, value in listed:
        feedback = html(passages.feedback(question, value, answer))
        written.append(
            ("=" if percent == "100" else f"%{percent}%") + escaped(text) + (feedback and f"#{escaped(feedback)}")
        )
    return written


def escaped(text: str) -> str:
    """Text that Moodle reads back unchanged. A last \\ or & would hide the sign that ends it."""
    text = text.translate(_ESCAPES)
    return re.sub(r"(?:\\|&amp;)$", lambda last: f"&#{ord(last[0][0])};", text)
