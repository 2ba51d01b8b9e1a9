"""The README and docs/ as a reader meets them: the commands run, the flags exist and the links lead somewhere."""

import io
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import closing, redirect_stdout
from http.client import HTTPConnection
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import pypdfium2
import pytest
import typer
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from quizgen.cli.main import build_app
from quizgen.exams.manifest import read_manifest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
APP = build_app()
QUIZGEN = typer.main.get_command(APP)
# As a program: after a line's start, `&&`, variables or a crontab's schedule, and with or without its path.
INVOCATION = re.compile(r"(?:^|&& |\* )(?:\w+=\S+ )*(?:\S*/)?quizgen (.*)")
# Where the word is a PostgreSQL role or database.
OTHER_PROGRAMS = ("sudo -u postgres ",)

ROSTER = "Student ID,Name\n0429,Zoë Muñoz\n0430,Omar Haddad\n0431,Ana Ruiz\n"
RESPONSES = "student_id,Q1,Q2,Q3,Q4 points\n0429,B,AC,12.5,3\n"
BLUEPRINT = 'roster = "class.csv"\nspares = 1\nseed = 1\npoints = 3\n' + "".join(
    f'[[section]]\nquestions = 1\nform = "{form}"\n' for form in ("single", "several", "number", "written")
)
OLD_QUIZ = "::Gas::Which is a gas?{=Neon ~Iron ~Salt}\n\n::Capitals::Match.{=Peru -> Lima =Mali -> Bamako}\n"


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page):
    return [child for token in tokens(page) for child in token.children or ()]


def commands_in(block):
    for line in block.splitlines():
        if match := INVOCATION.search(line):
            yield shlex.split(match[1].split(" > ")[0].replace("$HOME", "."), comments=True)
        elif not line.startswith(("#", *OTHER_PROGRAMS)):
            assert not re.search(r"\bquizgen(\s|$)", line) or line.startswith("export "), f"would not be run: {line}"


def run(*arguments):
    result = CliRunner().invoke(APP, arguments, input="?\nq\n", catch_exceptions=False)
    assert result.exit_code == 0, f"quizgen {shlex.join(arguments)}\n{result.output}"


def serve(*arguments):
    assert "--host" not in arguments, "the tests listen on loopback only"
    command = [sys.executable, "-m", "quizgen", *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = urlsplit(server.stdout.readline().strip())
            assert address.hostname == "127.0.0.1"
            with closing(HTTPConnection(address.hostname, address.port, timeout=30)) as connection:
                connection.request("GET", "/")
                # A class's server asks a stranger to sign in.
                assert connection.getresponse().status in ((302, 303, 401) if "--url" in arguments else (200,))
        finally:
            server.terminate()


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def print_midterm():
    write("class.csv", ROSTER)
    write("midterm.toml", BLUEPRINT)
    run("exam", "midterm.toml", "--out", "output/midterm")


def sheet_of(copy):
    page = read_manifest(Path("output/midterm/manifest.json")).copies[copy - 1].sheet_pages[0]
    with closing(pypdfium2.PdfDocument("output/midterm/exam.pdf")) as exam:
        return exam[page].render(scale=200 / 72).to_pil().convert("L")


def photograph_spare():
    Path("photos").mkdir()
    sheet_of(4).save("photos/spare.jpg")


# What a reader brings, made when a command first names it.
FIXTURES = {
    "class.csv": lambda: write("class.csv", ROSTER),
    "roster.csv": lambda: write("roster.csv", ROSTER),
    "responses.csv": lambda: write("responses.csv", RESPONSES),
    "old-quiz.txt": lambda: write("old-quiz.txt", OLD_QUIZ),
    "my-bank": lambda: run("bank", "new", "my-bank"),
    "output/midterm": print_midterm,
    "scans.pdf": lambda: sheet_of(2).save("scans.pdf", resolution=200),
    "photos/": photograph_spare,
    "1-0429-Zoë-Muñoz.jsonl": lambda: shutil.copy("output/midterm/histories/1-0429-Zoë-Muñoz.jsonl", "."),
}


def supply_files(arguments):
    for before, name in pairwise(arguments):
        if name in FIXTURES and before not in ("--out", "new") and not Path(name).exists():
            FIXTURES[name]()


def shows_commands(page):
    return any(token.info == "sh" and any(commands_in(token.content)) for token in tokens(page))


@pytest.mark.parametrize("page", [*filter(shows_commands, PAGES)], ids=lambda page: page.name)
def test_commands_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for token in tokens(page):
        if file := re.search(r"file=(\S+)", token.info):
            write(file[1], token.content)
        elif token.info == "sh":
            for arguments in commands_in(token.content):
                supply_files(arguments)
                (serve if arguments[0] == "serve" else run)(*arguments)


def check_mention(text):
    command, words = QUIZGEN, text.split()
    while hasattr(command, "list_commands") and words and re.fullmatch(r"[a-z][a-z-]*", words[0]):
        command = command.get_command(None, words.pop(0))
        assert command, f"no such command: quizgen {text}"
    with redirect_stdout(io.StringIO()):
        context = command.make_context("quizgen", [], resilient_parsing=True)
    flags = {flag for option in command.get_params(context) for flag in (*option.opts, *option.secondary_opts)}
    assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text)) <= flags, f"no such flag: quizgen {text}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_mentioned_commands_and_flags_exist(page):
    groups = [QUIZGEN.get_command(None, name) for name in QUIZGEN.list_commands(None)]
    nested = {name: group.name for group in groups for name in getattr(group, "commands", ())}
    for token in inline(page):
        if token.type == "code_inline":
            first, _, rest = token.content.partition(" ")
            if first == "quizgen":
                check_mention(rest)
            elif rest and first in QUIZGEN.list_commands(None):
                check_mention(token.content)
            elif rest and first in nested and re.match(r"\[?[A-Z]{3}", rest):
                # A row of a table of subcommands, whose heading names the group.
                group = re.search(r"\| `quizgen (\w+) (\.\.\.|…)` \|", page.read_text(encoding="utf-8"))
                check_mention(f"{group[1] if group else nested[first]} {token.content}")
    for token in tokens(page):
        if token.info == "bat":
            check_mention(token.content.partition("quizgen.exe' ")[2])
        elif token.type in ("fence", "code_block") and token.info != "sh":
            assert not re.search(r"^(\$ )?quizgen ", token.content, re.M), "put commands in an sh block, so they run"


@pytest.mark.parametrize("text", ["dril", "bank chek", "drill --topics x", "class links CLASS --everyone"])
def test_a_stale_mention_is_caught(text):
    with pytest.raises(AssertionError, match="no such"):
        check_mention(text)


def test_a_command_that_would_not_be_run_is_caught():
    with pytest.raises(AssertionError, match="would not be run"):
        list(commands_in("echo A | quizgen drill"))


def links(page):
    written = [token.attrs.get("href") or token.attrs.get("src") for token in inline(page)]
    return [*filter(None, written), *re.findall(r'(?:src|href)="(.*?)"', page.read_text(encoding="utf-8"))]


def anchors(page):
    found = tokens(page)
    headings = [found[place + 1].content for place, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            target = page.parent / link.path if link.path else page
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in anchors(target), link.geturl()


def test_the_readme_lists_every_page():
    assert {page.relative_to(ROOT).as_posix() for page in PAGES[1:]} <= set(links(PAGES[0]))


def test_every_benchmark_is_described():
    text = (ROOT / "docs/measurements.md").read_text(encoding="utf-8")
    scripts = {path.name for path in ROOT.glob("benchmarks/*.py") if "__main__" in path.read_text(encoding="utf-8")}
    assert scripts <= set(re.findall(r"python benchmarks/(\w+\.py)", text))
