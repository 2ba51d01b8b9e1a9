"""Fonts, images and shared drawings in the file, read back with PDFium, pypdf and Poppler."""

import io
import shutil
import subprocess
import sys
import unicodedata
from importlib.util import find_spec
from pathlib import Path

import pypdf
import pypdfium2 as pdfium
import pytest
from PIL import Image

from quizgen.app import parallel
from quizgen.model.content import BOLD, Span
from quizgen.model.errors import UserError
from quizgen.render.pdf import document, xobjects
from quizgen.render.pdf.boxes import Box, stack
from quizgen.render.pdf.document import Document, page_of
from quizgen.render.pdf.text import Typesetter

VIETNAMESE = "Nguyễn Thị Minh Khai"
NAMES = ["Zoë Muñoz-Lefèvre", "ليلى الحداد", VIETNAMESE, "Жанна Щербакова", "김민준", "王小明 张伟", "山田 さくら"]
OTHER_SCRIPTS = ["प्रिया", "কৌশিক", "கோபால்", "น้ำฝน", "שרה", "ሰላም", "Նարեկ", "ნინო", "ਸਿੰਘ", "Ɛfua", "🐳", "💡"]
DEJAVU = Path(find_spec("ziafont").origin).parent / "fonts" / "DejaVuSans.ttf"


def line(text, style=0, right_to_left=False, fonts=()):
    (only,) = Typesetter(fonts).lines((Span(text, style),), 100, right_to_left)
    return Box(only.width * 20, 30, only.at(0, 22, 20))


def page(*boxes):
    return page_of((400, 200), stack(boxes).at(10, 10))


def saved(path, pages):
    file = Document(path, "Test", "en")
    file.add(pages, "김민준")
    file.save()
    return path.read_bytes()


def first_page(tmp_path, *boxes):
    return pdfium.PdfDocument(saved(tmp_path / "one.pdf", [page(*boxes)]))[0]


def encoded(picture, kind="PNG", **options):
    picture.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


@pytest.mark.parametrize("right_to_left", [False, True])
@pytest.mark.parametrize("style", [0, BOLD])
@pytest.mark.parametrize("name", NAMES)
def test_every_letter_of_a_name_is_inked_and_searchable(tmp_path, name, style, right_to_left):
    printed = first_page(tmp_path, line(name, style, right_to_left))
    text, picture = printed.get_textpage(), printed.render(grayscale=True).to_pil()
    assert sorted(text.get_text_range().split()) == sorted(name.split())
    for index, letter in enumerate(text.get_text_range()):
        left, bottom, right, top = text.get_charbox(index)
        assert letter.isspace() or picture.crop((left, 200 - top, right + 1, 201 - bottom)).getextrema()[0] < 150


@pytest.mark.parametrize("name", [VIETNAMESE, "김민준"])
def test_decomposed_names_print_the_same(name):
    assert line(unicodedata.normalize("NFD", name)) == line(name)


@pytest.mark.parametrize("style", [0, BOLD])
@pytest.mark.parametrize("word", OTHER_SCRIPTS)
def test_other_scripts_and_emoji_are_inked_and_searchable(tmp_path, caplog, word, style):
    printed = first_page(tmp_path, line(word, style))
    assert printed.get_textpage().get_text_range() == word
    assert printed.render(grayscale=True).to_pil().getextrema()[0] < 50
    assert not caplog.records


@pytest.mark.parametrize("right_to_left", [False, True])
@pytest.mark.parametrize("emoji", ["👩‍⚕️", "👍🏽", "🇪🇬", "👨‍👩‍👧"])
def test_an_emoji_of_several_characters_is_one_picture(emoji, right_to_left):
    assert line(emoji, 0, right_to_left).width == line("🐳").width


def test_a_word_is_not_split_between_faces_where_its_letters_join():
    operators = line("سنڌيݙ").operators
    assert operators.count(" Tf") == 1


def test_a_character_that_no_font_has_shows_its_code_and_is_reported_once(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(document, "_reported", set())
    for _ in range(2):
        assert first_page(tmp_path, line("a\U00013000b")).get_textpage().get_text_range() == "a[U+13000]b"
    assert ["U+13000 EGYPTIAN HIEROGLYPH" in message for message in caplog.messages] == [True]


def test_a_font_of_the_users_fills_a_gap(tmp_path):
    assert first_page(tmp_path, line("ⴰⵣⵓⵍ Lee", fonts=[DEJAVU])).get_textpage().get_text_range() == "ⴰⵣⵓⵍ Lee"
    assert first_page(tmp_path, line("ⴰ")).get_textpage().get_text_range() == "[U+2D30]"


@pytest.mark.parametrize("path", [Path(__file__), Path("absent.ttf")])
def test_a_bad_font_is_refused(path):
    with pytest.raises(UserError, match=path.name):
        Typesetter([path])


def furnished_page(furniture, name):
    return page(furniture, line(name))


def furniture(_):
    logo = xobjects.image(Image.new("RGB", (8, 8), "red"), 20, 20)
    return xobjects.shared(stack([xobjects.shared(line("Quartz")), logo]))


def test_pages_from_other_processes_make_the_same_file(tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "START_METHOD", "spawn")
    monkeypatch.syspath_prepend(Path(__file__).parent)
    from test_document import furnished_page, furniture

    files = []
    for workers in (2, 1):
        with parallel.parallel_map(furnished_page, NAMES, furniture, None, per_worker=1, batch=1, workers=workers) as r:
            files.append(saved(tmp_path / "all.pdf", r))
    assert files[0] == files[1]


def test_text_set_in_another_process_stays_searchable(tmp_path):
    code = "from quizgen.render.pdf.shaper import Shaper; print(Shaper().word('\\u0638\\u063a\\u0636', 0, True)[1])"
    operators = subprocess.check_output([sys.executable, "-c", code], text=True)
    box = Box(99, 30, f"BT 20 0 0 20 0 -22 Tm{operators} ET")
    assert first_page(tmp_path, box).get_textpage().get_text_range() == "ظغض"


def test_readers_open_the_file_without_complaint(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(document, "_IN_MEMORY", 100)
    path = tmp_path / "all.pdf"
    data = saved(path, [furnished_page(furniture(None), name) for name in NAMES])
    assert (data.count(b"/Subtype /Form"), data.count(b"/Subtype /Image")) == (2, 1)
    reader = pypdf.PdfReader(path, strict=True)
    assert reader.pages[4].extract_text().split() == ["Quartz", "김민준"]
    assert [entry.title for entry in reader.outline] == ["김민준"]
    assert not caplog.records
    if shutil.which("pdftoppm"):
        assert not subprocess.run(["pdftoppm", "-r", "20", path], capture_output=True, check=True).stderr


def test_a_students_file_does_not_depend_on_other_students(tmp_path):
    before = saved(tmp_path / "a.pdf", [page(line("Ann"))])
    saved(tmp_path / "b.pdf", [page(line("Zoë 김민준"))])
    assert saved(tmp_path / "a.pdf", [page(line("Ann"))]) == before


@pytest.mark.parametrize(
    ("data", "colour"),
    [
        (encoded(Image.new("RGBA", (40, 20), (0, 0, 0, 0))), (255, 255, 255)),
        (encoded(Image.new("RGB", (40, 20), "red").convert("P"), "GIF"), (255, 0, 0)),
        (encoded(Image.new("CMYK", (40, 20), (255, 0, 0, 0)), "JPEG"), (0, 255, 255)),
        (encoded(Image.new("I;16", (40, 20), 0x8080)), (128, 128, 128)),
        (encoded(Image.new("1", (40, 20))), (0, 0, 0)),
    ],
    ids=["transparent", "palette", "cmyk", "16 bits", "1 bit"],
)
def test_images_keep_their_colour_and_proportions(tmp_path, data, colour):
    box = xobjects.image(data, 100, 100)
    assert (box.width, box.height) == (100, 50)
    picture = first_page(tmp_path, box).render().to_pil().convert("RGB")
    assert picture.getpixel((60, 35)) == pytest.approx(colour, abs=3)


def test_a_photo_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert xobjects.image(encoded(Image.new("RGB", (40, 20)), "JPEG", exif=exif), 100, 100).width == 50


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"<svg/>", "PNG or JPEG"),
        (encoded(Image.effect_noise((99, 99), 50))[:999], "damaged"),
        (Path("absent.png"), "absent.png"),
        (encoded(Image.new("1", (8000, 8000))), "50,000,000 pixels"),
    ],
    ids=["svg", "cut short", "absent", "huge"],
)
def test_a_bad_image_is_refused(source, message):
    with pytest.raises(UserError, match=message):
        xobjects.image(source, 10, 10)
