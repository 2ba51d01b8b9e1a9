import csv
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from quizgen.store.bulk import learner_names
from quizgen.store.database import Database
from quizgen.store.history import History


@pytest.fixture
def servers(location, quizgen, tmp_path, monkeypatch):
    monkeypatch.setenv("QUIZGEN_DB", location)
    (tmp_path / "roster.csv").write_text("id,name\n1,Sara\n", encoding="utf-8")
    quizgen("class", "create", "cnn", "roster.csv", "--out", tmp_path)
    command = [sys.executable, "-m", "quizgen", "serve", "--port", "0"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") for _ in range(2)]
    yield processes
    for process in processes:
        process.kill()
        process.communicate()


def test_a_sitting_goes_from_one_server_to_the_other(servers, location, tmp_path):
    one, other = (server.stdout.readline().strip().removesuffix("/") for server in servers)
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def visit(url, page=None, **fields):
        hidden = dict(re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', page or ""))
        with browser.open(url, page and urlencode(hidden | fields).encode(), timeout=30) as response:
            return urlsplit(response.url).path, response.read().decode()

    (student,) = csv.DictReader((tmp_path / "links.csv").read_text(encoding="utf-8-sig").splitlines())
    visit(f"{other}/sign-in", visit(f"{one}/sign-in")[1], token=student["link"])
    sitting, page = visit(f"{one}/practice", visit(f"{other}/practice")[1], count=5)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda server: visit(server + sitting, page, action="dont-know"), (one, other)))
    following = re.search(r'href="([^"]*\?after=[^"]*)"', visit(one + sitting)[1])[1]
    _, page = visit(one + following)
    servers[0].kill()
    visit(other + sitting, page, action="dont-know")

    (name,) = learner_names(database := Database(location))
    assert [entry.sitting for entry in History(database, name).entries()] == [sitting.rpartition("/")[2]] * 2
