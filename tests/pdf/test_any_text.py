"""No name and no character stops a command that prints."""

import subprocess
import sys

import pypdfium2 as pdfium

ROSTER = "id,name\n1,प्रिया शर्मा\n2,ሰላም\n3,ཀ Dorje\n"


def run(folder, *arguments):
    result = subprocess.run([sys.executable, "-m", "quizgen", *arguments], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stderr


def text_of(path):
    return " ".join(page.get_textpage().get_text_range() for page in pdfium.PdfDocument(path.read_bytes()))


def test_slips_are_made_for_any_name(tmp_path):
    (tmp_path / "class.csv").write_text(ROSTER, encoding="utf-8")
    messages = run(tmp_path, "class", "create", "Class", "class.csv", "--db", "class.db", "--out", "links")
    assert messages.count("U+0F40 TIBETAN LETTER KA") == 1
    assert all(name in text_of(tmp_path / "links" / "slips.pdf") for name in ("प्रिया", "ሰላም", "[U+0F40] Dorje"))


def test_emoji_and_short_answers_reach_the_solutions(tmp_path):
    gift = "::a:: Which tool packs apps? {=Docker#🐳 Yes! ~Paint#💡 No.}\n\n::b:: Capital of Peru? {=Lima}\n"
    (tmp_path / "quiz.gift").write_text(gift, encoding="utf-8")
    run(tmp_path, "bank", "import", "quiz.gift", "--out", "bank")
    messages = run(tmp_path, "exam", "--bank", "bank", "-n", "2", "--copies", "1", "--solutions", "--out", "exam")
    solutions = text_of(tmp_path / "exam" / "solutions.pdf")
    assert "🐳 Yes!" in solutions and "Answer: Lima" in solutions and "No font" not in messages


def test_a_character_without_a_font_is_reported_once_in_the_users_language(quizgen):
    arguments = ("exam", "-n", 1, "--title", "a\U00013000b", "--out")
    assert quizgen(*arguments, "en").stderr.count("No font at hand has U+13000 EGYPTIAN HIEROGLYPH A001. Each") == 1
    # Only a right-to-left sentence isolates its slots.
    assert "\u2068U+13000 EGYPTIAN" in quizgen(*arguments, "ar", QUIZGEN_LANG="ar").stderr
