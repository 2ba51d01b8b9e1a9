import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Event
from time import sleep
from urllib.parse import urlsplit

import psutil
import pytest

from quizgen.web import workers
from quizgen.web.server import _InTurn

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has workers.")


@contextmanager
def serving(tmp_path, *options):
    command = [sys.executable, "-m", "quizgen", "serve", "--port", "0", "--db", tmp_path / "served.db", *options]
    with psutil.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server, urlsplit(server.stdout.readline().strip()).port
        finally:
            if server.poll() is None:
                server.kill()


def status_of(connection):
    connection.request("GET", "/")
    response = connection.getresponse()
    response.read()
    return response.status


@on_linux
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_workers_serve_and_end_with_their_parent(tmp_path, ending):
    def visit(_):
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            return status_of(connection)

    with serving(tmp_path, "--workers", "3") as (server, port), ThreadPoolExecutor(8) as pool:
        assert set(pool.map(visit, range(24))) == {200}
        assert len(server.children()) == 3
        server.send_signal(getattr(signal, ending))
        # Each worker holds the pipe open for as long as it lives.
        server.communicate(timeout=30)
    with pytest.raises(ConnectionError):
        visit(0)


@on_linux
def test_workers_that_die_are_replaced(tmp_path):
    with serving(tmp_path, "--workers", "2") as (server, port):
        while len(first := server.children()) < 2:
            sleep(0.01)
        for worker in first:
            worker.kill()
        psutil.wait_procs(first[:1], timeout=30)
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            assert status_of(connection) == 200
        assert not psutil.wait_procs(first, timeout=30)[1]


def test_a_port_in_use_is_named(quizgen):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot listen on 127.0.0.1, port {port}" in quizgen("serve", "--port", str(port), status=1).stderr


def test_one_process_serves_one_person_and_other_systems(monkeypatch, capsys):
    assert workers.worker_count(None, for_class=False) == 1
    monkeypatch.setattr(sys, "platform", "darwin")
    assert workers.worker_count(None, for_class=True) == workers.worker_count(4, for_class=True) == 1
    assert capsys.readouterr().err.count("needs Linux") == 1


def test_a_slow_request_does_not_hold_up_the_next():
    began, passed = Event(), Event()

    def app(environ, _):
        if environ["slow"]:
            began.set()
            return passed.wait(10)
        return passed.set()

    in_turn = _InTurn(app)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(in_turn, {"slow": True}, None)
        began.wait(10)
        in_turn({"slow": False}, None)
        assert slow.result()
