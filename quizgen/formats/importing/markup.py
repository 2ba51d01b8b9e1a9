"""HTML, Markdown and plain text from elsewhere, as wording that shows the same thing."""

import html
import io
import re
import warnings
from base64 import b64decode
from collections.abc import Callable
from hashlib import sha256
from html.entities import html5
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from markdownify import MarkdownConverter
from PIL import Image

from quizgen.bank.literal import literal, literal_code, literal_inline_code, literal_maths
from quizgen.bank.stars import escape_stars
from quizgen.formats.importing.foreign import Text, Unusable
from quizgen.model.phrases import Message, joined

MAX_CHARACTERS = 50_000
_BREAK = "\ufde0"
_CONTROLS = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufdd0-\ufdef\ufeff\ufffc-\uffff]")
_MATHS = re.compile(r"\\\(((?:(?!\\\().){0,2000}?)\\\)|\$\$(?!\$)(.{1,2000}?)\$\$|\\\[(.{0,2000}?)\\\]", re.DOTALL)
_EMBEDDED = re.compile(r"data:image/[\w+.-]+;base64,([A-Za-z0-9+/=\s]*)")
_TAGS = "a|b|i|u|s|p|br|hr|em|strong|su[bp]|span|div|font|img|[ou]l|li|table|t[rdh]|thead|tbody|pre|code|h[1-6]|bdi"
_NOT_A_TAG = re.compile(rf"<(?!/?(?:{_TAGS}|blockquote|center|small|big|tt)(?:\s*/?>|\s+[\w-]+=))", re.IGNORECASE)
_BARE_TAG = re.compile(r"<([a-zA-Z][\w:-]*+)(?![^<>]*(?:=[^<>]*|/)>)")
_NEED_NO_END = {"br", "hr", "wbr", "p", "li", "dd", "dt", "tr", "td", "th", "col", "tbody", "thead"}
_ENTITY = re.compile(r"&(?:(\w+;)|(#(?:[0-9]{1,7}|[xX][0-9a-fA-F]{1,6});))?")
_SCRIPTS = {"sup": ("^", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"), "sub": ("_", "₀₁₂₃₄₅₆₇₈₉₊₋₋")}
_EXTENSIONS = {"PNG": "png", "JPEG": "jpg"}


def without_controls(text: str) -> str:
    """The text without control characters. One that parts words, such as a word processor's break, leaves a space."""
    return _CONTROLS.sub("", re.sub("[\x0b\x0c\x85\u2028\u2029]", " ", text))


class Rewriter(MarkdownConverter):
    """Turns one question's texts into Markdown, and gathers their images and what could not be kept."""

    def __init__(self, maths: bool = True) -> None:
        super().__init__(bullets="-", table_infer_header=True, wrap=True, wrap_width=None)
        self.images: dict[str, bytes] = {}
        self.losses: list[Message] = []
        self.enclosed: set[str] = set()
        """The characters that were met in code or maths, where a gap's mark cannot become a blank."""
        self._maths = maths
        self._files: dict[str, str] = {}

    def wording(self, text: Text) -> str:
        if not text.content:
            return ""
        self._files = dict(text.files)
        try:
            markdown = self.convert_soup(_soup(text, self._files))
        except RecursionError:
            raise Unusable("its HTML nests too deeply. Clear its formatting.") from None
        markdown = re.sub(rf"(?m)^[ {_BREAK}]+$|(?<![ {_BREAK}])[ {_BREAK}]+$|^{_BREAK}[ {_BREAK}]*", "", markdown)
        lines = [_with_breaks(line) for line in markdown.split("\n")]
        return "\n".join(lines).strip()

    def escape(self, text: str, parent_tags: set[str]) -> str:
        # Moodle's authors put an empty formula first, to switch maths on.
        text = _MATHS.sub(lambda each: each[0] if each[each.lastindex or 0].strip() else "", without_controls(text))
        pieces, end = [], 0
        for formula in _MATHS.finditer(text) if self._maths else ():
            # Moodle's authors use $$ within sentences too.
            alone = (
                formula.lastindex != 1
                and formula[0] == text.strip()
                and not parent_tags & {"_inline", "li", "b", "strong"}
            )
            tex = formula[formula.lastindex or 0]
            self.enclosed.update(tex)
            pieces += [_spaced(text[end : formula.start()]), literal_maths(tex, alone)]
            end = formula.end()
        return "".join([*pieces, _spaced(text[end:])])

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return (" " if "_inline" in parent_tags else _BREAK) + text

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if "_inline" in parent_tags else f"\n\n{_emphasised(el, text, '**')}\n\n"

    def convert_hr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n\n"

    def convert_b(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _emphasised(el, text, "**")

    def convert_i(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _emphasised(el, text, "*")

    convert_strong, convert_em, convert_u = convert_b, convert_i, convert_i

    def convert_del(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        self.losses.append(Message("struck-out text is shown plain."))
        return text

    convert_s = convert_strike = convert_del

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        sign, small = _SCRIPTS[el.name]
        plain = el.get_text().strip()
        if re.fullmatch("[0-9+−-]*", plain):
            return plain.translate(str.maketrans("0123456789+−-", small))
        if plain in ("st", "nd", "rd", "th"):
            return text
        return literal(sign) + (text if len(plain) == 1 else f"({text})")

    convert_sub = convert_sup

    def convert_code(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        self.enclosed.update(text)
        return literal_inline_code(without_controls(el.get_text())) if text.strip() else text

    convert_kbd = convert_samp = convert_tt = convert_code

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_inline" in parent_tags or not text.strip():
            return self.convert_code(el, text, parent_tags)
        for line_break in el.find_all("br"):
            line_break.replace_with("\n")
        self.enclosed.update(text)
        language = re.search(r"\blanguage-(\w+)", str(el))
        return f"\n\n{literal_code(without_controls(el.get_text()), language[1] if language else '')}\n\n"

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address = str(el.get("href", ""))
        if address.startswith("@@"):
            self.losses.append(Message("the attached file '{address}' is not kept.", address=_file_name(address)))
        elif address.startswith("http") and address != el.get_text().strip():
            return f"{text} ({literal(without_controls(address))})"
        return text

    def convert_video(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        self.losses.append(Message("its <{name}> is not kept.", name=el.name))
        return text

    convert_audio = convert_iframe = convert_object = convert_embed = convert_svg = convert_math = convert_video

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        source = str(el.get("src", ""))
        description = re.sub(r"[^\w,.'-]+|_", " ", str(el.get("alt", ""))).strip()
        picture = _picture(self._files.get(_file_name(source), ""))
        if picture is None or "_inline" in parent_tags:
            name = _file_name(source)[:100]
            if picture:
                loss = Message("the image '{name}' stands in a table, so it is not kept.", name=name)
            else:
                loss = Message(
                    "the image '{name}' is not in the file as a PNG, JPEG, GIF, BMP or WebP, so it is not kept.",
                    name=name,
                )
            self.losses.append(joined([loss, Message("Add it by hand.")]))
            return literal(f"[{description or 'image'}]") + text
        extension, data = picture
        path = f"images/{sha256(data).hexdigest()[:16]}.{extension}"
        self.images[path] = data
        return f"![{description}]({path}){text}"


def _file_name(address: str) -> str:
    return unquote(address.removeprefix("@@PLUGINFILE@@/").partition("?")[0])


def _picture(encoded: str) -> tuple[str, bytes] | None:
    try:
        data = b64decode(encoded)
        with (
            warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning),
            Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "WEBP")) as image,
        ):
            image.load()
            if image.format in _EXTENSIONS:
                return _EXTENSIONS[image.format], data
            image.convert("RGBA").save(converted := io.BytesIO(), "PNG")
            return "png", converted.getvalue()
    except Exception:  # Each of Pillow's decoders has errors of its own.
        return None


def _soup(text: Text, files: dict[str, str]) -> BeautifulSoup:
    """The text as parsed HTML. Images that it embeds are moved to `files`."""

    def set_aside(image: re.Match[str]) -> str:
        name = f"embedded-{len(files)}"
        files[name] = image[1]
        return name

    content = without_controls(_EMBEDDED.sub(set_aside, text.content) if text.markup != "plain" else text.content)
    if len(content) > MAX_CHARACTERS:
        raise Unusable(
            "one of its texts is over the limit of {max_characters:,} characters. Shorten it.",
            max_characters=MAX_CHARACTERS,
        )
    with warnings.catch_warnings(action="ignore"):
        soup = BeautifulSoup(_AS_HTML[text.markup](content), "html.parser")
    # Text that only styling divides is escaped as one piece.
    for tag in soup.find_all(["span", "font", "bdi"]):
        if re.search(r"font-style:\s*italic", style := str(tag.get("style", ""))):
            tag.name = "i"
        elif re.search(r"font-weight:\s*bold", style):
            tag.name = "b"
        else:
            tag.unwrap()
    soup.smooth()
    return soup


def _typed_lines(content: str) -> str:
    """A line break is kept, unless it falls between tags, within maths or in the middle of a sentence."""
    if re.search(r"<(p|div|pre|table|[ou]l|br)\b", content):
        return content
    content = _MATHS.sub(lambda formula: formula[0].replace("\n", " "), content)
    return re.sub(r"(?<=[a-z,])\n(?=[a-z]+ )", " ", content).replace("\n", "<br>")


def _escape_strays(content: str) -> str:
    """What only looks like HTML is text: the & of AT&T, and a bare tag that is never closed, as in `vector<int>`."""
    closed = {name.lower() for name in re.findall(r"</([\w:-]+)", content)} | _NEED_NO_END
    content = _ENTITY.sub(lambda each: each[0] if each[1] in html5 or each[2] else html.escape(each[0]), content)
    return _BARE_TAG.sub(lambda tag: tag[0] if tag[1].lower() in closed else html.escape(tag[0], False), content)


def _from_markdown(content: str) -> str:
    content = _MATHS.sub(lambda formula: re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", formula[0]), content)
    return str(MarkdownIt("commonmark").enable("table").render(content))


_AS_HTML: dict[str, Callable[[str], str]] = {
    "html": _escape_strays,
    "plain": lambda content: _typed_lines(html.escape(content)),
    "mixed": lambda content: _typed_lines(_escape_strays(_NOT_A_TAG.sub("&lt;", content))),
    "markdown": _from_markdown,
}


def _spaced(text: str) -> str:
    """The text escaped, with one space at each end that had any."""
    if not text.strip():
        return " " if text else ""
    before, after = (" " if sign.isspace() else "" for sign in (text[0], text[-1]))
    return before + literal(text) + after


def _with_breaks(line: str) -> str:
    """One break ends a line and two end a paragraph. Both keep to the list item or quotation that they are in."""
    margin = re.sub(r"[^>]", " ", lead[0]) if (lead := re.match(r"(?: |> |- |\d+\. )+", line)) else ""
    return re.sub(
        rf" ?{_BREAK}[ {_BREAK}]*",
        lambda run: ("\\\n" if run[0].count(_BREAK) == 1 else f"\n{margin.rstrip()}\n") + margin,
        line,
    )


def _emphasised(el: Tag, text: str, stars: str) -> str:
    """The text between stars, or plain where Markdown would show the stars."""
    inner = text.strip(f" {_BREAK}")
    if not inner or "\n" in inner or _BREAK in inner or "![" in inner or el.find_parent(el.name):
        return text
    before, _, after = text.partition(inner)
    left = before or (el.previous_sibling.get_text()[-1:] if el.previous_sibling else "")
    right = after or (el.next_sibling.get_text()[:1] if el.next_sibling else "")
    touching = not before and isinstance(el.previous_sibling, Tag) and el.previous_sibling.name != "br" and left.strip()
    if touching or (left.isalnum() and not inner[0].isalnum()) or (right.isalnum() and not inner[-1].isalnum()):
        return text
    stressed = f"{before}{stars}{inner}{stars}{after}"
    in_context = ("" if before else left) + stressed + ("" if after else right)
    return stressed if escape_stars(in_context) == in_context else text
