"""Drawing the variants for an export, and saving them in another program's format."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from importlib import import_module
from math import inf
from pathlib import Path

from msgspec import Struct

from quizgen.app.authoring.export_pools import Notices, Variants, pools_of
from quizgen.app.banks import Selection
from quizgen.app.saving import save_parts
from quizgen.bank.images import shrunk
from quizgen.bank.template import Template
from quizgen.formats.export.answers import is_typed
from quizgen.formats.export.pools import Draw, Format, Html, VariantPool
from quizgen.formats.seals import EXPORT
from quizgen.model.content import Block, Blocks, Image, images_in
from quizgen.model.errors import UserError
from quizgen.model.languages import is_right_to_left
from quizgen.model.phrases import Message, joined
from quizgen.model.question import Question
from quizgen.model.seeds import derive_seed, random_seed
from quizgen.questions.build import build_question
from quizgen.questions.series import Identity, form_of, fresh_question
from quizgen.render.html.page import as_mathml, as_tex, blocks_html, data_uri

MAX_QUESTIONS = 50_000
MOODLE_UPLOAD_BYTES = 2_000_000
"""Just under PHP's default limit on an upload, which a new Moodle keeps."""
_IMAGE_BYTES = (400_000, 100_000, 25_000)
"""The sizes to which images are shrunk in turn, until every question fits in a file."""
_SUFFIXES = {"moodle": (".xml",), "qti": (".zip",), "gift": (".txt", ".gift"), "anki": (".apkg",)}
_PARTS_ARE_TYPED = Message("A question in parts is asked as it is written, and not as a choice")


class ExportRequest(Struct, frozen=True):
    """How many variants to export, in which format, and where to."""

    target: str
    out: Path
    variants: int
    one_file: bool = False
    force: bool = False


class ExportReport(Struct, frozen=True):
    """What was written, with notices of what could not be exported as asked."""

    files: list[Path]
    templates: int
    questions: int
    seed: int
    notices: list[Message]


def export_questions(
    selection: Selection, lang: str, mode: str, seed: int | None, request: ExportRequest
) -> ExportReport:
    target, seed, notices = format_of(request), seed_of(request, seed), Notices()
    _, templates = selection.open()
    check_count(templates, request.variants)
    variants = []
    for template in templates:
        drawn = list(_variants(template, request.variants, mode, seed, notices.language_of(template, lang)))
        kept = [each for question in drawn if (each := _in_mode(question, template, mode, target, notices))]
        if kept:
            notices.add_if_short(template, len(drawn), request.variants)
        collection = _collection(template, selection, lang)
        variants.append(Variants(template=template, questions=kept, collection=collection, topic=template.topic))
    return save_export(variants, request, seed, notices)


def format_of(request: ExportRequest) -> Format:
    out = request.out
    fitting = _SUFFIXES[request.target]
    if any(out.suffix.lower() in suffixes for suffixes in _SUFFIXES.values() if suffixes is not fitting):
        suffix = fitting[0]
        raise UserError(
            "{out} is named like another format. For {target}, end the name in {suffix}.",
            out=out,
            target=request.target,
            suffix=suffix,
        )
    target: Format = import_module(f"quizgen.formats.export.{request.target}").FORMAT
    return target


def seed_of(request: ExportRequest, given: int | None) -> int:
    """A deck must keep its cards when exported again, while nobody must be able to redraw a test's questions."""
    if given is not None:
        return given
    return 0 if request.target == "anki" else random_seed()


def check_count(templates: Sequence[Template], variants: int) -> None:
    if sum(variants if template.varies else 1 for template in templates) > MAX_QUESTIONS:
        raise UserError(
            "That is over {max_questions:,} questions. Ask for fewer --variants, or choose a --topic.",
            max_questions=MAX_QUESTIONS,
        )


def save_export(variants: Sequence[Variants], request: ExportRequest, seed: int, notices: Notices) -> ExportReport:
    target, out = format_of(request), request.out
    pools = [pool for each in variants for pool in pools_of(each, target, notices)]
    lines = notices.lines
    if not pools:
        raise UserError(joined([Message("There is nothing to export."), *lines], "\n"))
    is_stream = out.exists() and not out.is_file()
    if target.for_moodle and not (request.one_file or is_stream):
        parts = _parts_for_moodle(target, pools)
    else:
        parts = target.write(pools, _drawing(target), inf)
    files = save_parts(out, parts, EXPORT, request.force)
    templates = len({pool.template for pool in pools})
    return ExportReport(files, templates, sum(len(pool.questions) for pool in pools), seed, lines)


def _parts_for_moodle(target: Format, pools: Sequence[VariantPool]) -> list[bytes]:
    for image_bytes in _IMAGE_BYTES:
        parts = target.write(pools, _drawing(target, image_bytes), MOODLE_UPLOAD_BYTES)
        if max(map(len, parts)) <= MOODLE_UPLOAD_BYTES:
            return parts
    raise UserError(
        "One question is over the 2 MB that Moodle accepts by default. Shorten it or, if your site allows more, "
        "add --one-file."
    )


def _in_mode(question: Question, template: Template, mode: str, target: Format, notices: Notices) -> Question | None:
    """The question, as a choice if the mode or the program needs one. None if it can be neither typed nor chosen."""
    if question.in_parts and mode == "choice":
        notices.add(template.id, _PARTS_ARE_TYPED)
    if question.in_parts or not is_typed(answer := question.answer):
        return question
    obstacle = target.obstacle(answer)
    if obstacle or (mode == "auto" and isinstance(answer.key, str)) or answer.kind == "truth":
        question = build_question(template, question.seed, question.lang)
    if obstacle and not question.options:
        reason = Message(
            "Left out, because {obstacle} and there are no wrong answers to offer as choices (add 'mistakes')",
            obstacle=obstacle,
        )
        notices.add(template.id, reason)
        return None
    if obstacle and mode == "typed":
        notices.add(template.id, Message("Given as choices, because {obstacle}", obstacle=obstacle))
    return question


def _variants(template: Template, count: int, mode: str, seed: int, lang: str) -> Iterator[Question]:
    """Distinct questions of a template. Asking for more leaves the earlier ones as they were."""
    seen: set[Identity] = set()
    form, seed = form_of("choice" if mode == "choice" else "typed"), derive_seed(seed, "export")
    for number in range(count):
        question = fresh_question(template, derive_seed(seed, number), seen, lang, *form)
        if question is None:
            return
        yield question


def _collection(template: Template, selection: Selection, lang: str) -> str:
    folders = (folder.resolve().name for folder in selection.banks or () if folder in template.path.parents)
    network = selection.network and Path(selection.network).stem
    qualifiers = ", ".join(filter(None, (network, None if lang == "en" else lang)))
    return next(folders, "quizgen") + (f" ({qualifiers})" if qualifiers else "")


def _drawing(target: Format, image_bytes: int | None = None) -> Draw:
    """A way to draw content as HTML for the format, with images shrunk to `image_bytes`."""
    folder, maths = target.image_folder, as_tex if target.tex else as_mathml

    def fitted(image: Image) -> Image:
        return shrunk(image, image_bytes) if image_bytes else image

    def address(image: Image) -> str:
        return data_uri(fitted(image)) if folder is None else folder + fitted(image).name

    # Most feedback is the same in every variant.
    @lru_cache(maxsize=4096)
    def drawn(blocks: Blocks, lang: str) -> Html:
        if not blocks:
            return Html("")
        # The page around it may run either way.
        direction = "rtl" if is_right_to_left(lang) else "auto"
        body = str(blocks_html(blocks, address, maths, has_our_styles=False)).strip()
        # Canvas drops <bdi>, which would turn 20 × 10 × 96 round in Arabic. A span with a direction isolates as well.
        body = body.replace("<bdi>", '<span dir="auto">').replace("<bdi ", "<span ").replace("</bdi>", "</span>")
        if target.for_moodle:
            # Moodle's filters would otherwise make emoticons of T(n) and P(y), and links of glossary words.
            body = f'<span class="nolink">{body}</span>'
        images = {image.name: image.data for image in map(fitted, images_in(blocks))}
        return Html(f'<div dir="{direction}" style="text-align:start">{body}</div>', images)

    def draw(blocks: Iterable[Block], lang: str) -> Html:
        return drawn(tuple(blocks), lang)

    return draw
