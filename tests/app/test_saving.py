"""No command replaces a file that it did not write, or that was edited since."""

import sys
from pathlib import Path

import pytest
from pypdf import PdfReader, PdfWriter

from quizgen.app.saving import replacing, write_whole

ONE = ("--template", "conv-output-size")
UNSEALED = Path(__file__).parents[1] / "releases" / "451afae" / "unsealed"
COMMANDS = {
    "sheet.pdf": ("review", "--sheet"),
    "preview.pdf": ("bank", "preview", *ONE, "--pdf"),
    "progress.html": ("stats", "--html"),
    "quiz.xml": ("export", "moodle", *ONE, "--out"),
    "quiz.txt": ("export", "gift", *ONE, "--out"),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_only_unedited_output_is_replaced(quizgen, tmp_path, name):
    command, path = (*COMMANDS[name], name), tmp_path / name
    path.touch()
    quizgen(*command)
    quizgen(*command)
    written = path.read_bytes()
    if name.endswith(".pdf"):
        assert PdfReader(path, strict=True).pages
    for theirs in (b"my own notes", written + b"% a note\n", written.replace(b"e", b"a", 1), written[:-1] + b" note\n"):
        path.write_bytes(theirs)
        assert "is not an unedited" in quizgen(*command, status=1).stderr
        assert path.read_bytes() == theirs
    assert not list(tmp_path.glob(".unfinished*"))


@pytest.mark.parametrize("old", ["sheet.pdf", "arabic-sheet.pdf", "preview.pdf", "progress.html"])
def test_output_from_before_seals_is_replaced_unless_it_shows_an_edit(quizgen, tmp_path, old):
    name = old.removeprefix("arabic-")
    command, path = (*COMMANDS[name], name), tmp_path / name
    written = (UNSEALED / old).read_bytes()
    edits = [written + b"\n% a note\n"]
    if name.endswith(".pdf"):
        for incremental in (True, False):
            writer = PdfWriter(UNSEALED / old, incremental=incremental)
            writer.pages[0].rotate(90)
            writer.write(path)
            edits.append(path.read_bytes())
        edits.append(written.replace(b"/MediaBox", b"/Rotate 90 /MediaBox"))
        edits.append((UNSEALED / ("sheet.pdf" if name == "preview.pdf" else "preview.pdf")).read_bytes())
    for theirs in edits:
        path.write_bytes(theirs)
        assert "is not an unedited" in quizgen(*command, status=1).stderr
        assert path.read_bytes() == theirs
    path.write_bytes(written)
    quizgen(*command)
    assert path.read_bytes() != written


def test_one_command_does_not_replace_the_output_of_another(quizgen):
    quizgen(*COMMANDS["preview.pdf"], "mine.pdf")
    assert "not an unedited review sheet" in quizgen(*COMMANDS["sheet.pdf"], "mine.pdf", status=1).stderr


def test_a_file_is_staged_beside_its_target_and_removed_on_failure(tmp_path):
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "grades.csv") as staged:
        assert staged.parent == tmp_path
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_new_file_has_the_usual_permissions_and_a_private_one_stays_private(tmp_path):
    usual, path = tmp_path / "usual", tmp_path / "grades.csv"
    usual.touch()
    write_whole(path, b"one")
    assert path.stat().st_mode == usual.stat().st_mode
    path.chmod(0o600)
    with replacing(path) as staged:
        assert staged.stat().st_mode & 0o777 == 0o600
    assert path.stat().st_mode & 0o777 == 0o600
