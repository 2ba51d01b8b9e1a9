import pytest
from PIL import Image

SIGNS = "a = b ~ c # d {e} f: g & <h> ]]> [sound:x]"
TEMPLATES = {
    "single": f"---\nid: single\n---\nPick {SIGNS}\n\n![A dot](dot.png)\n\n$\\nabla x^{{2}}$\n\n"
    "- [ ] 50% = half\n  > No: x = y ~ z # w\n- [x] right\n- [ ] ![Red](dot.png)\n",
    "several": "---\nid: several\nshuffle: false\n---\nPrimes?\n\n- [x] two\n- [x] three\n- [ ] four\n- [x] five\n",
    "truth": "---\nid: truth\nanswer: false\nmistakes: {flat: {answer: true}}\n---\nThe Earth is flat.\n\n"
    "# Mistake: flat\nShips sink below the horizon.\n",
    "number": "---\nid: number\ngiven: {r: 'one_of(2, 3, 5)'}\nanswer: pi * r * r\ndecimals: 2\nunit: cm²\n"
    "mistakes: {rim: {answer: 2 * pi * r + 100}}\n---\nThe area for radius {{ r }}?\n\n"
    "# Solution\nSquare it.\n\n# Mistake: rim\nThat is the rim.\n",
    "near": "---\nid: near\nanswer: -9.8\ntolerance: 0.1\n---\nGravity?\n",
    "third": "---\nid: third\nanswer: 1 / 3\n---\nOne in three?\n",
    "text": "---\nid: text\nanswer: Paris\naccept: [Lutetia]\nmistakes: {south: {answer: Lyon}}\n---\nCapital?\n\n"
    "# Mistake: south\nToo far south.\n",
    "cased": "---\nid: cased\nanswer: Co\ncase: matters\n---\nCobalt?\n",
}


@pytest.fixture
def bank(tmp_path):
    folder = tmp_path / "mixed"
    folder.mkdir()
    Image.new("RGB", (8, 8), "red").save(folder / "dot.png")
    for name, text in TEMPLATES.items():
        (folder / f"{name}.md").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def export(quizgen, bank, tmp_path):
    """Exports the mixed bank, and gives the file and the notices."""

    def run(target, name, *more, status=0):
        arguments = ("--bank", bank, "--variants", 3, "--mode", "typed", "--out", name, *more)
        return tmp_path / name, quizgen("export", target, *arguments, status=status).stderr

    return run
