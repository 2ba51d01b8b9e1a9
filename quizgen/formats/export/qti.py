"""QTI 1.2 as Canvas reads it: one quiz, with a question group for each template."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from hashlib import blake2b

from quizgen.answers.number import NumberAnswer
from quizgen.answers.text import TextAnswer
from quizgen.formats.export import answers, passages
from quizgen.formats.export.pools import Draw, Format, VariantPool, xml_text
from quizgen.formats.seals import sealed_zip
from quizgen.model.answer import Answer, Option
from quizgen.model.content import Block, Blocks
from quizgen.model.phrases import Message
from quizgen.model.question import Question
from quizgen.model.values import Number

CANVAS_DECIMALS = 4
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_TYPES = {
    "choice": "multiple_choice_question",
    "several": "multiple_answers_question",
    "truth": "true_false_question",
    "number": "numerical_question",
    "text": "short_answer_question",
}


def write(pools: Sequence[VariantPool], draw: Draw, _max_bytes: float) -> list[bytes]:
    # Canvas matches by ident when it imports again, so another selection must be another quiz.
    quiz = _ident(*((pool.collection, pool.first_id) for pool in pools))
    topics = list(dict.fromkeys(pool.topic for pool in pools))
    title = ", ".join(dict.fromkeys(pool.collection for pool in pools))
    title = xml_text(f"{title}: {', '.join(topics)}" if len(topics) <= 3 else title)
    images: dict[str, bytes] = {}
    groups = "\n".join(_group(pool, quiz, draw, images) for pool in pools)
    assessment = (
        '<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
        f'<assessment ident="{quiz}" title="{title}">{_metadata(cc_maxattempts="1")}'
        f'<section ident="root_section">\n{groups}\n</section></assessment></questestinterop>'
    )
    settings = (
        f'<quiz identifier="{quiz}" xmlns="http://canvas.instructure.com/xsd/cccv1p0"><title>{title}</title>'
        "<description></description><shuffle_answers>false</shuffle_answers>"
        "<scoring_policy>keep_highest</scoring_policy><quiz_type>assignment</quiz_type>"
        f"<points_possible>{len(pools)}</points_possible><show_correct_answers>true</show_correct_answers>"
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
    items = (
        _item(question, _ident(quiz, pool.first_id, number), pool.name(number), draw, images)
        for number, question in enumerate(pool.questions, 1)
    )
    return (
        f'<section ident="{_ident(quiz, pool.first_id)}" title="{xml_text(pool.title)}"><selection_ordering><selection>'
        "<selection_number>1</selection_number><selection_extension><points_per_item>1</points_per_item>"
        "</selection_extension></selection></selection_ordering>\n" + "\n".join(items) + "</section>"
    )


def _item(question: Question, ident: str, name: str, draw: Draw, images: dict[str, bytes]) -> str:
    """One question as a QTI item. Its pictures are added to `images`."""

    def material(blocks: Iterable[Block]) -> str:
        html = draw(blocks, question.lang)
        images.update({f"images/{name}": data for name, data in html.images.items()})
        return f'<material><mattext texttype="text/html">{xml_text(html.text)}</mattext></material>'

    kind = answers.kind_of(question)
    # Digits alone: an id holding "all", "correct" or "wrong" would be taken for the whole question's feedback.
    options = {str(1001 + place): option for place, option in enumerate(question.options)}
    if options:
        # Canvas tells the two sides of a true/false question by these words.
        contents = (
            [f'<material><mattext texttype="text/plain">{word}</mattext></material>' for word in ("True", "False")]
            if kind == "truth"
            else [material(_option_content(question, option)) for option in question.options]
        )
        labels = "".join(
            f'<response_label ident="{key}">{content}</response_label>'
            for key, content in zip(options, contents, strict=True)
        )
        response = (
            f'<response_lid ident="response1" rcardinality="{"Multiple" if kind == "several" else "Single"}">'
            f"<render_choice>{labels}</render_choice></response_lid>"
        )
    else:
        fibtype = ' fibtype="Decimal"' if kind == "number" else ""
        response = (
            f'<response_str ident="response1" rcardinality="Single"><render_fib{fibtype}>'
            '<response_label ident="answer1" rshuffle="No"/></render_fib></response_str>'
        )
    before = [("general_fb", "<other/>", question.solution)]
    before += [(f"{key}_fb", _test(key), passages.feedback(question, each.value)) for key, each in options.items()]
    # Canvas takes every typed value that an item lists for a right one, so mistakes are told to all who got it wrong.
    after = [] if options else [("general_incorrect_fb", "<other/>", passages.diagnoses(question))]
    conditions = [
        *(_shows(key, test) for key, test, blocks in before if blocks),
        *(
            f'<respcondition continue="No"><conditionvar>{test}</conditionvar>'
            '<setvar action="Set" varname="SCORE">100</setvar></respcondition>'
            for test in _right(question, list(options))
        ),
        *(_shows(key, test) for key, test, blocks in after if blocks),
    ]
    feedback = "".join(
        f'<itemfeedback ident="{key}"><flow_mat>{material(blocks)}</flow_mat></itemfeedback>'
        for key, _, blocks in (*before, *after)
        if blocks
    )
    metadata = _metadata(
        question_type=_TYPES[kind],
        points_possible="1",
        original_answer_ids=",".join(options),
        assessment_question_identifierref=f"{ident}_ref",
    )
    return (
        f'<item ident="{ident}" title="{xml_text(name)}"><itemmetadata>{metadata}</itemmetadata>'
        f"<presentation>{material(passages.prompt(question))}{response}</presentation>"
        '<resprocessing><outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>'
        f"{''.join(conditions)}</resprocessing>{feedback}</item>"
    )


def _option_content(question: Question, option: Option) -> Blocks:
    """Canvas shows no letters, and wording may refer to them."""
    return (option.content,) if question.answer.shuffled else passages.labelled(option)


def _right(question: Question, keys: Sequence[str]) -> Iterator[str]:
    """Conditions, any one of which earns the mark."""
    marked = [(_test(key), option.correct) for key, option in zip(keys, question.options, strict=True)]
    answer = question.answer
    if answer.kind == "several":
        yield "<and>" + "".join(test if right else f"<not>{test}</not>" for test, right in marked) + "</and>"
    elif marked:
        yield from (test for test, right in marked if right)
    elif isinstance(answer, TextAnswer):
        yield "".join(_test(each.text.replace("\\*", "*")) for each in answers.texts(answer) if each.correct)
    elif isinstance(answer, NumberAnswer):
        for each in answers.numbers(answer):
            if each.correct and isinstance(each.value, Number):
                low, high = (answers.decimal_text(each.value + side * each.margin) for side in (-1, 1))
                yield f"<or>{_test(each.text)}<and>{_test(low, 'vargte')}{_test(high, 'varlte')}</and></or>"


def _test(value: str, tag: str = "varequal") -> str:
    return f'<{tag} respident="response1">{xml_text(value)}</{tag}>'


def _shows(feedback: str, test: str) -> str:
    """A condition that shows the named feedback when the test passes."""
    return (
        f'<respcondition continue="Yes"><conditionvar>{test}</conditionvar>'
        f'<displayfeedback feedbacktype="Response" linkrefid="{feedback}"/></respcondition>'
    )


def _metadata(**fields: str) -> str:
    entries = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry></qtimetadatafield>"
        for label, entry in fields.items()
    )
    return f"<qtimetadata>{entries}</qtimetadata>"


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


FORMAT = Format(write=write, obstacle=obstacle, image_folder="%24IMS-CC-FILEBASE%24/images/", tex=False)
