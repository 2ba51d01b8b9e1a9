"""A class as docs/hosting.md and docs/postgresql.md set it up, used through Chromium."""

import csv
import os
import re
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from time import sleep
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from browsing import found_class, lacking, serving, visiting

HOSTING = Path(__file__).parents[2] / "docs" / "hosting.md"


def nginx_configuration(folder, port, upstream):
    """The server block of the docs, with only its addresses and certificate replaced."""
    server = re.search(r"```nginx\n(.*?)```", HOSTING.read_text(encoding="utf-8"), re.DOTALL)[1]
    for documented, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/quiz.example.edu": str(folder),
        "quiz.example.edu": "127.0.0.1",
        "127.0.0.1:8000": upstream,
    }.items():
        assert documented in server
        server = server.replace(documented, here)
    spools = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    return f"daemon off; master_process off; pid pid; events {{}} http {{ access_log access.log; {spools} {server} }}"


def wait_for_port(port):
    for _ in range(600):
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return
        sleep(0.05)
    pytest.fail("nginx did not start.")


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """A class behind nginx, with TLS."""
    nginx = shutil.which("nginx", path=os.environ["PATH"] + os.pathsep + "/usr/sbin") or lacking("nginx")
    openssl = shutil.which("openssl") or lacking("openssl")
    folder = tmp_path_factory.mktemp("proxied")
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    subprocess.run([openssl, *certify.split()], cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--url", f"https://127.0.0.1:{port}", "--db", folder / "quizgen.db"]
    instructor, student = found_class(folder, *options)
    with serving(*options, "--workers", "1") as upstream:
        (folder / "nginx.conf").write_text(nginx_configuration(folder, port, urlsplit(upstream).netloc))
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                wait_for_port(port)
                address, log = f"https://127.0.0.1:{port}/", folder / "access.log"
                yield SimpleNamespace(address=address, instructor=instructor, student=student, log=log)
            finally:
                proxy.terminate()


@pytest.fixture
def visitor(browser, proxied):
    with visiting(browser, proxied.address, "ar", ignore_https_errors=True) as visitor:
        yield visitor


def download(visitor, selector):
    with visitor.page.expect_download() as started:
        visitor.page.click(selector)
    return Path(started.value.path()).read_text(encoding="utf-8-sig").splitlines()


def test_signing_in_answering_and_signing_out_behind_nginx(visitor, proxied):
    page = visitor.page
    assert page.goto(proxied.address).status == 401
    visitor.sign_in(proxied.student)
    (cookie,) = page.context.cookies()
    assert [cookie[key] for key in ("name", "secure", "httpOnly", "sameSite")] == ["__Host-quizgen", True, True, "Lax"]
    visitor.click("main .actions button")
    visitor.skip_lesson()
    visitor.click("[value=dont-know]")
    assert visitor.answers() == 1
    assert sum('"typed"' in line for line in download(visitor, "a[href*=history]")) == 1
    assert page.request.post(proxied.address + "review", form={"answer": "1" * 300_000}).status == 413
    visitor.click("form[action*=sign-out] button")
    assert page.goto(proxied.address).status == 401


@pytest.mark.parametrize("rewritten", ["#", "%23", "%2523", "", "/%23", "?utm_source=mail#"])
def test_a_link_whose_hash_was_rewritten_signs_in_and_is_not_logged(visitor, proxied, rewritten):
    visitor.sign_in(proxied.student.replace("#", rewritten))
    assert visitor.page.url == proxied.address
    assert "Student One" in visitor.page.inner_text("footer")
    log = proxied.log.read_text()
    assert "GET / " in log and proxied.student.partition("#")[2] not in log


def test_a_link_cut_at_its_hash_says_what_to_do(visitor, proxied):
    visitor.page.goto(proxied.address + proxied.student.partition("#")[0])
    assert "cut off its end" in visitor.page.inner_text("main")
    visitor.page.fill("#token", proxied.address + proxied.student)
    visitor.click(".primary")
    assert "Student One" in visitor.page.inner_text("footer")


def test_a_class_on_postgresql_with_two_workers(browser, postgresql, tmp_path):
    instructor_link, student_link = found_class(tmp_path, "--db", postgresql)
    with (
        serving("--db", postgresql, "--workers", "2") as address,
        visiting(browser, address, "ar") as student,
        visiting(browser, address, "en") as instructor,
    ):
        student.sign_in(student_link)
        student.practise("pooling", "choice")
        student.skip_lesson()
        student.click("[value=dont-know]")
        student.click("[value=undo]")
        student.click("[value=dont-know]")
        student.click("[value=finish]")
        assert student.answers() == 1
        instructor.sign_in(instructor_link)
        rows = csv.DictReader(download(instructor, "a[href*='.csv']"))
        assert {row["name"]: row["answers"] for row in rows} == {"Student One": "1", "طالبة ثانية": "0"}
        instructor.page.uncheck("[value=pooling]")
        instructor.click("#topics button")
        student.open("practice")
        assert student.count(".topics button") > 0 and student.count("[value=pooling]") == 0
        instructor.click(".who a:has-text('Student One')")
        instructor.click("a[href*=delete]")
        instructor.page.check("[name=confirmed]")
        instructor.click("main button")
        assert instructor.count(".who") == 1
        assert student.page.goto(address).status == 401
