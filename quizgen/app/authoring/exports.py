"""Drawing the variants for an export, and saving them in another program's format."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from importlib import import_module
from math import inf
from pathlib import Path

from msgspec import Struct

from quizgen.app.banks import Selection
from quizgen.app.saving import save_parts
from quizgen.bank.images import shrunk
from quizgen.bank.template import Template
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
_NAMES_SHOWN = 200


class ExportRequest(Struct, frozen=True):
    """What to export, and in which format."""

    target: str
    selection: Selection
    variants: int
    lang: str
    mode: str
    seed: int | None
    one_file: bool = False


class ExportReport(Struct, frozen=True):
    """What was written, with notices of what could not be exported as asked."""

    files: list[Path]
    templates: int
    questions: int
    seed: int
    notices: list[Message]


def export_questions(request: ExportRequest, out: Path, force: bool) -> ExportReport:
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
    _, templates = request.selection.open()
    if sum(request.variants if template.varies else 1 for template in templates) > MAX_QUESTIONS:
        raise UserError(
            "That is over {max_questions:,} questions. Ask for fewer --variants, or choose a --topic.",
            max_questions=MAX_QUESTIONS,
        )
    # A deck must keep its cards when exported again, while a test's questions must not be there for anyone to redraw.
    default_seed = 0 if request.target == "anki" else random_seed()
    seed = default_seed if request.seed is None else request.seed
    notices: dict[Message, list[str]] = {}
    pools = [pool for each in templates if (pool := _pool(each, request, seed, target, notices)).questions]
    lines = [
        Message("{heading}: {names}.", heading=heading, names=_listed(names)) for heading, names in notices.items()
    ]
    if not pools:
        raise UserError(joined([Message("There is nothing to export."), *lines], "\n"))
    is_stream = out.exists() and not out.is_file()
    if target.for_moodle and not (request.one_file or is_stream):
        parts = _parts_for_moodle(target, pools)
    else:
        parts = target.write(pools, _drawing(target), inf)
    files = save_parts(out, parts, EXPORT, force)
    return ExportReport(files, len(pools), sum(len(pool.questions) for pool in pools), seed, lines)


def _parts_for_moodle(target: Format, pools: Sequence[VariantPool]) -> list[bytes]:
    for image_bytes in _IMAGE_BYTES:
        parts = target.write(pools, _drawing(target, image_bytes), MOODLE_UPLOAD_BYTES)
        if max(map(len, parts)) <= MOODLE_UPLOAD_BYTES:
            return parts
    raise UserError(
        "One question is over the 2 MB that Moodle accepts by default. Shorten it or, if your site allows more, "
        "add --one-file."
    )


def _pool(
    template: Template, request: ExportRequest, seed: int, target: Format, notices: dict[Message, list[str]]
) -> VariantPool:
    """The variants of one template. Under each heading in `notices` go the templates that it applies to."""

    def note(heading: Message, name: str = template.id) -> None:
        if name not in notices.setdefault(heading, [])[-1:]:
            notices[heading].append(name)

    lang = request.lang if request.lang in template.languages else template.languages[0]
    if lang != request.lang:
        note(Message("Not written in '{wanted}', so left in '{lang}'", wanted=request.lang, lang=lang))
    first_id = (*template.formerly, template.id)[0]
    questions, drawn = [], 0
    if template.in_parts:
        note(Message("Left out, because a question in parts cannot be exported"))
    for question in () if template.in_parts else _variants(template, request, derive_seed(seed, "export"), lang):
        drawn += 1
        obstacle = None if question.options else target.obstacle(question.answer)
        prefers_choices = request.mode == "auto" and isinstance(question.answer.key, str)
        if not question.options and (obstacle or prefers_choices or question.answer.kind == "truth"):
            question = build_question(template, question.seed, lang)
        if obstacle and not question.options:
            note(
                Message(
                    "Left out, because {obstacle} and there are no wrong answers to offer as choices (add 'mistakes')",
                    obstacle=obstacle,
                )
            )
            continue
        if obstacle and request.mode == "typed":
            note(Message("Given as choices, because {obstacle}", obstacle=obstacle))
        questions.append(question)
    if questions and drawn < request.variants:
        heading = Message(
            "Fewer than {count} distinct variant", "Fewer than {count} distinct variants", count=request.variants
        )
        note(heading, f"{template.id} ({drawn})")
    return VariantPool(
        collection=_collection(template, request),
        topic=template.topic,
        template=template.id,
        first_id=first_id,
        title=template.title(lang),
        questions=questions,
    )


def _variants(template: Template, request: ExportRequest, seed: int, lang: str) -> Iterator[Question]:
    """Distinct questions of a template. Asking for more leaves the earlier ones as they were."""
    seen: set[Identity] = set()
    form = form_of("choice" if request.mode == "choice" else "typed")
    for number in range(request.variants):
        question = fresh_question(template, derive_seed(seed, number), seen, lang, *form)
        if question is None:
            return
        yield question


def _collection(template: Template, request: ExportRequest) -> str:
    folders = (folder.resolve().name for folder in request.selection.banks or () if folder in template.path.parents)
    network = request.selection.network and Path(request.selection.network).stem
    qualifiers = ", ".join(filter(None, (network, None if request.lang == "en" else request.lang)))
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


def _listed(names: Sequence[str]) -> str | Message:
    shown, more = ", ".join(names[:_NAMES_SHOWN]), len(names) - _NAMES_SHOWN
    return Message("{shown} and {more:,} more", shown=shown, more=more) if more > 0 else shown
