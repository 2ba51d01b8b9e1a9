"""QTI 1.2 as Canvas reads it: one quiz, with a question group for each template."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from hashlib import blake2b

from quizgen.answers.number import NumberAnswer
from quizgen.answers.text import TextAnswer
from quizgen.formats.export import answers, passages
from quizgen.formats.export.pools import Draw, Format, Html, VariantPool, points_of, xml_text
from quizgen.formats.export.qti_items import differences, item, joins, metadata
from quizgen.formats.seals import sealed_zip
from quizgen.model.answer import Answer
from quizgen.model.content import Block
from quizgen.model.phrases import Message

CANVAS_DECIMALS = 4
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def write(pools: Sequence[VariantPool], draw: Draw, _max_bytes: float) -> list[bytes]:
    # Canvas matches by ident when it imports again, so another selection must be another quiz.
    quiz = _ident(*((pool.collection, pool.first_id + pool.suffix) for pool in pools))
    topics = list(dict.fromkeys(pool.topic for pool in pools))
    title = ", ".join(dict.fromkeys(pool.collection for pool in pools))
    title = xml_text(f"{title}: {', '.join(topics)}" if len(topics) <= 3 else title)
    total = sum([points_of(pool.questions[0]) for pool in pools])
    images: dict[str, bytes] = {}
    groups = "\n".join(_group(pool, quiz, draw, images) for pool in pools)
    assessment = (
        '<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
        f'<assessment ident="{quiz}" title="{title}">{metadata(cc_maxattempts="1")}'
        f'<section ident="root_section">\n{groups}\n</section></assessment></questestinterop>'
    )
    settings = (
        f'<quiz identifier="{quiz}" xmlns="http://canvas.instructure.com/xsd/cccv1p0"><title>{title}</title>'
        "<description></description><shuffle_answers>false</shuffle_answers>"
        "<scoring_policy>keep_highest</scoring_policy><quiz_type>assignment</quiz_type>"
        f"<points_possible>{passages.points_text(total)}</points_possible><show_correct_answers>true</show_correct_answers>"
        "<allowed_attempts>1</allowed_attempts><available>false</available></quiz>"
    )
    documents = {
        "imsmanifest.xml": _manifest(quiz, images),
        f"{quiz}/assessment_meta.xml": settings,
        f"{quiz}/{quiz}.xml": assessment,
    }
    return [sealed_zip({name: (_DECLARATION + text).encode() for name, text in documents.items()} | images)]


def _manifest(quiz: str, images: Iterable[str]) -> str:
    settings = f"{quiz}/assessment_meta.xml"
    files = "".join(
        f'<resource identifier="{_ident(path)}" type="webcontent" href="{path}"><file href="{path}"/></resource>'
        for path in images
    )
    return (
        f'<manifest identifier="{quiz}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">'
        "<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata><organizations/>"
        f'<resources><resource identifier="{quiz}" type="imsqti_xmlv1p2"><file href="{quiz}/{quiz}.xml"/>'
        f'<dependency identifierref="{quiz}_meta"/></resource><resource identifier="{quiz}_meta" href="{settings}" '
        f'type="associatedcontent/imscc_xmlv1p1/learning-application-resource"><file href="{settings}"/></resource>'
        f"{files}</resources></manifest>"
    )


def _group(pool: VariantPool, quiz: str, draw: Draw, images: dict[str, bytes]) -> str:
    def drawn(blocks: Iterable[Block], lang: str) -> Html:
        html = draw(blocks, lang)
        images.update({f"images/{name}": data for name, data in html.images.items()})
        return html

    name, points = pool.first_id + pool.suffix, passages.points_text(points_of(pool.questions[0]))
    items = (
        item(question, _ident(quiz, name, number), pool.name(number), drawn)
        for number, question in enumerate(pool.questions, 1)
    )
    return (
        f'<section ident="{_ident(quiz, name)}" title="{xml_text(pool.title + pool.suffix)}">'
        "<selection_ordering><selection><selection_number>1</selection_number><selection_extension>"
        f"<points_per_item>{points}</points_per_item></selection_extension></selection></selection_ordering>\n"
        + "\n".join(items)
        + "</section>"
    )


def _ident(*parts: object) -> str:
    return "q" + blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def obstacle(answer: Answer) -> Message | None:
    if isinstance(answer, TextAnswer):
        if answer.case_matters:
            return Message("Canvas ignores case")
        return Message("Canvas has no wildcards") if any(map(answers.is_pattern, answer.accepted)) else None
    step = Fraction(1, 10**CANVAS_DECIMALS)
    if isinstance(answer, NumberAnswer) and answer.key % step and answer.margin < step:
        return Message("Canvas keeps only {canvas_decimals} decimals", canvas_decimals=CANVAS_DECIMALS)
    return answers.typing_obstacle(answer)


FORMAT = Format(
    write=write,
    obstacle=obstacle,
    image_folder="%24IMS-CC-FILEBASE%24/images/",
    tex=False,
    joins=joins,
    differences=differences,
)
