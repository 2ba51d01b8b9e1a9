import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from threading import Event
from time import sleep
from urllib.parse import urlsplit

import psutil
import pytest

from quizgen.web.server import _InTurn

with_workers = pytest.mark.skipif(sys.platform == "win32", reason="Windows has one worker.")


@contextmanager
def serving(tmp_path, *options):
    command = [sys.executable, "-m", "quizgen", "serve", "--port", "0", "--db", tmp_path / "served.db", *options]
    with psutil.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server, urlsplit(server.stdout.readline().strip()).port
        finally:
            if server.poll() is None:
                server.kill()


def status_at(port):
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", "/")
        return connection.getresponse().status


def workers_of(server):
    return [child for child in server.children() if "--multiprocessing-fork" in child.cmdline()]


@with_workers
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_workers_serve_and_end_with_their_parent(tmp_path, ending):
    with serving(tmp_path, "--workers", "2") as (server, port), ThreadPoolExecutor(8) as pool:
        assert set(pool.map(status_at, [port] * 24)) == {200}
        assert len(workers_of(server)) == 2
        assert (tmp_path / "served.db-queue").exists()
        server.send_signal(getattr(signal, ending))
        # Each worker holds the pipe open for as long as it lives.
        assert server.communicate(timeout=30)[0] == ""
    with pytest.raises(ConnectionError):
        status_at(port)


def test_a_worker_that_dies_is_replaced(tmp_path):
    with serving(tmp_path, "--workers", "1") as (server, port):
        (first,) = workers_of(server)
        first.kill()
        first.wait(30)
        for _ in range(600):
            with suppress(ConnectionError):
                assert status_at(port) == 200
                break
            sleep(0.05)
        else:
            pytest.fail("No worker came back.")


@with_workers
def test_a_lone_learner_is_served_by_one_quiet_process(tmp_path, capfd):
    with serving(tmp_path) as (server, port):
        assert status_at(port) == 200
        assert server.children() == []
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == 0
    assert capfd.readouterr().err == "Open that address in a browser. Press Ctrl-C to stop.\n"


@pytest.mark.parametrize("options", [(), ("--workers", "1")])
def test_an_unconfigured_proxy_and_a_second_server_are_refused(tmp_path, quizgen, options):
    with serving(tmp_path, *options) as (_, port), socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(b"GET / HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        assert connection.recv(100).split()[1] == b"401"
        assert f"Cannot listen on 127.0.0.1, port {port}" in quizgen("serve", "--port", port, status=1).stderr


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
