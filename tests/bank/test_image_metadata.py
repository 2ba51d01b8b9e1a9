"""No image leaves with its metadata, and each keeps its looks."""

import base64
import io
import re
from zipfile import ZipFile

import pytest
from PIL import Image, ImageSequence
from PIL.PngImagePlugin import PngInfo

from quizgen.bank.images import clean_image

SECRET = b"Taken at 12 Elm Road"
ORIENTATION, ARTIST, TURNED_CLOCKWISE = 0x112, 0x13B, 6


def photo(kind):
    """Red beside blue, which its orientation turns to red above blue."""
    picture = Image.new("RGB", (32, 16), "blue")
    picture.paste("red", (0, 0, 16, 16))
    exif, text = Image.Exif(), PngInfo()
    exif.update({ORIENTATION: TURNED_CLOCKWISE, ARTIST: SECRET.decode()})
    text.add_text("Author", SECRET.decode())
    picture.save(file := io.BytesIO(), kind, exif=exif, comment=SECRET, xmp=SECRET, icc_profile=SECRET, pnginfo=text)
    return file.getvalue() + SECRET


def assert_clean_and_upright(data):
    picture = Image.open(io.BytesIO(data))
    assert SECRET not in data and not picture.getexif() and "icc_profile" not in picture.info
    assert picture.size == (16, 32) and picture.getpixel((8, 4))[0] > 200 > picture.getpixel((8, 28))[0]


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_photo_is_turned_and_stripped(kind):
    assert_clean_and_upright(clean_image(photo(kind)).data)


@pytest.mark.parametrize("kind", ["GIF", "PNG"])
def test_an_animation_keeps_its_frames_and_transparency(kind):
    frames = [Image.new("RGBA", (4, 4)) for _ in range(3)]
    for place, frame in enumerate(frames):
        frame.putpixel((place, 0), (255, 0, 0, 255))
    settings = {"duration": [100, 200, 300], "disposal": 2 if kind == "GIF" else 0, "comment": SECRET}
    frames[0].save(file := io.BytesIO(), kind, save_all=True, append_images=frames[1:], **settings)
    data = clean_image(file.getvalue()).data
    assert SECRET not in data
    shown = [
        (frame.convert("RGBA").getchannel("A").tobytes(), frame.info["duration"])
        for frame in ImageSequence.Iterator(Image.open(io.BytesIO(data)))
    ]
    assert shown == [(frame.getchannel("A").tobytes(), 100 * place) for place, frame in enumerate(frames, 1)]


def test_no_output_holds_it(quizgen, write_template, tmp_path):
    write_template("---\nid: q\nanswer: 1\n---\nHow many?\n\n![A photo](p.jpg)\n")
    (tmp_path / "bank" / "p.jpg").write_bytes(photo("JPEG"))
    for target, name in {"moodle": "q.xml", "gift": "q.txt", "qti": "q.zip", "anki": "q.apkg"}.items():
        quizgen("export", target, "--bank", "bank", "--out", name)
    quizgen("exam", "--bank", "bank", "-n", 1, "--copies", 1, "--logo", "bank/p.jpg", "--out", "exam")
    for name in ("q.xml", "q.txt", "exam/manifest.json"):
        (encoded,) = re.findall(rb"/9j/[\w+/]+", (tmp_path / name).read_bytes())
        assert_clean_and_upright(base64.b64decode(encoded + b"=="))
    for name in ("q.zip", "q.apkg"):
        with ZipFile(tmp_path / name) as archive:
            (data,) = (each for each in map(archive.read, archive.namelist()) if each.startswith(b"\xff\xd8"))
        assert_clean_and_upright(data)
    assert SECRET not in (tmp_path / "exam" / "exam.pdf").read_bytes()
