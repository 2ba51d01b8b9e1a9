"""A bank reads and writes nothing outside its folder, and keeps what its author edited."""

import json
import sys

import pytest
from PIL import Image

TEMPLATE = """---
id: q
given: {a: 'integer(11, 99)'}
answer: a * 3
mistakes:
  m1: {answer: a + 3}
  m2: {answer: a * 4}
  m3: {answer: a * 2}
  m4: {answer: a * 9}
  m5: {answer: a * 30}
---
Three times {{ a }}?
"""
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")


@pytest.fixture
def bank(write_template):
    return write_template(TEMPLATE, "q.md").path.parent


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "m1.md").write_text("# Name\nSECRET\n# Feedback\nSECRET\n")
    (folder / "t.md").write_text("---\nid: t\nanswer: 1\n---\nSECRET\n")
    (folder / "topics.yaml").write_text("bank: {en: SECRET}\n")
    Image.new("RGB", (4, 4)).save(folder / "p.png")
    return folder


@needs_links
@pytest.mark.parametrize("target", ["topics.yaml", "missing"])
def test_a_linked_balance_file_is_neither_written_nor_read(quizgen, bank, outside, tmp_path, target):
    def exam_id(name):
        quizgen("exam", "--bank", bank, "-n", 1, "--copies", 1, "--seed", 1, "--out", name)
        return json.loads((tmp_path / name / "manifest.json").read_bytes())["exam_id"]

    before, unlinked = {path: path.read_bytes() for path in outside.iterdir()}, exam_id("first")
    (bank / "q.balance.json").symlink_to(outside / target)
    assert "is a link" in quizgen("bank", "balance", bank, status=1).stderr
    assert {path: path.read_bytes() for path in outside.iterdir()} == before
    assert exam_id("second") == unlinked


@needs_links
@pytest.mark.parametrize(
    ("link", "target"),
    [("t.md", "t.md"), ("topic", "."), ("mistakes", "."), ("mistakes/m1.md", "m1.md"), ("topics.yaml", "topics.yaml")],
)
def test_no_link_brings_in_text_from_outside(quizgen, bank, outside, link, target):
    (bank / link).parent.mkdir(exist_ok=True)
    (bank / link).symlink_to(outside / target)
    refused = link.endswith((".md", ".yaml"))
    result = quizgen("bank", "check" if link == "topics.yaml" else "preview", bank, status=int(refused))
    assert "SECRET" not in result.stdout and ("outside its bank" in result.stderr) == refused
    alone = quizgen("bank", "preview", bank / ("t.md" if link == "t.md" else "q.md"), status=int(link == "t.md"))
    assert "SECRET" not in alone.stdout


@needs_links
@pytest.mark.parametrize(("link", "target", "address"), [("p.png", "p.png", "p.png"), ("art", ".", "art/p.png")])
def test_no_link_brings_in_an_image(quizgen, bank, outside, link, target, address):
    (bank / link).symlink_to(outside / target)
    (bank / "q.md").write_text(f"{TEMPLATE}\n![x]({address})\n")
    assert "is outside" in quizgen("bank", "preview", bank, status=1).stderr


def test_balance_replaces_only_its_own_unedited_file(quizgen, bank):
    path = bank / "q.balance.json"
    path.write_text('{\n"m1 m2 m3": 5\n}\n')  # As release 0.1.0 wrote it.
    quizgen("bank", "balance", bank)
    quizgen("bank", "balance", bank)
    for theirs in (path.read_text().replace(": ", ": 1", 1), '{"m1 m2 m3": 5}', "notes"):
        path.write_text(theirs)
        assert "not an unedited balance file" in quizgen("bank", "balance", bank, status=1).stderr
        assert path.read_text() == theirs


def test_an_edit_to_a_copied_balance_file_is_kept(quizgen, tmp_path):
    quizgen("bank", "copy", "statistics", "mine")
    path = next((tmp_path / "mine").rglob("either-event.balance.json"))
    path.write_text(theirs := path.read_text().replace(": ", ": 1", 1))
    quizgen("bank", "balance", "mine", "--template", "either-event", status=1)
    assert path.read_text() == theirs
