"""A class on one server: python benchmarks/load.py [--learners 300] [--seconds 40] [--db URL]

Starts `quizgen serve` on loopback and signs each learner in. Each then answers every 5 s through the pages a browser
gets. Half way, the server is killed and started again. 95% of responses must take at most 100 ms, none may fail while
the server is up, and every acknowledged answer must be in the database once. `--db` must name an empty database.
"""

import csv
import random
import re
import shlex
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from threading import Event
from urllib.parse import urlencode

import psutil

from quizgen.store.bulk import learner_names
from quizgen.store.database import Database
from quizgen.store.history import History

QUIZGEN = [sys.executable, "-m", "quizgen"]
PERIOD, QUESTIONS, TARGET_MS, MOST_LEARNERS, MOST_SECONDS = 5, 20, 100, 450, 300
WAYS_PAST = (('value="known"', "known"), ('value="read"', "read"), ('class="steps"', "skip"))


class Server:
    def __init__(self, db):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.db, self.up, self.kills, self.process = db, Event(), 0, None

    def start(self):
        command = [*QUIZGEN, "serve", "--port", str(self.port), "--db", self.db]
        self.process = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        if not self.process.stdout.readline():
            sys.exit(f"The server did not start. To see why, run: {shlex.join(map(str, command))}")
        self.up.set()

    def cpu_seconds(self):
        return sum(sum(each.cpu_times()[:2]) for each in (self.process, *self.process.children()))

    def kill(self):
        self.up.clear()
        self.kills += 1
        self.process.kill()
        self.process.wait()


class Student:
    """Keeps a connection and a cookie, and reads pages with patterns, since a parser would starve the server.

    It guesses, so most answers take the longer way, through an explanation.
    """

    def __init__(self, server, token):
        self.server, self.connection = server, HTTPConnection("127.0.0.1", server.port, timeout=30)
        self.cookie, self.page, self.sitting, self.cut_off = "", "", None, 0
        self.times, self.waits, self.acknowledged, self.errors = [], [], [], []
        self.request("/sign-in")
        self.request(self.submit("/sign-in", token=token))
        self.begin()
        self.times.clear()

    def request(self, path, body=None):
        """Returns where the response redirects, if it does."""
        headers = {"Cookie": self.cookie, "Content-Type": "application/x-www-form-urlencoded"}
        start = time.perf_counter()
        self.connection.request("POST" if body else "GET", path, body, headers)
        response = self.connection.getresponse()
        self.page = response.read().decode()
        self.times.append(1000 * (time.perf_counter() - start))
        self.cookie = response.getheader("Set-Cookie", self.cookie).partition(";")[0]
        target = response.getheader("Location", "")
        if response.status not in (200, 303) or "notice=stale" in target:
            raise HTTPException(f"status {response.status}")
        return target

    def submit(self, path, **fields):
        hidden = dict(re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', self.page))
        return self.request(path, urlencode(hidden | fields).encode())

    def begin(self):
        self.request("/practice")
        self.sitting = self.submit("/practice", count=QUESTIONS, mode="auto")
        self.request(self.sitting)

    def answer(self):
        if not self.page:
            self.request(self.sitting)
        if following := re.search(r'href="([^"]*\?after=[^"]*)"', self.page):
            self.request(following[1])
        if 'value="finish"' not in self.page:
            self.begin()
        # It skips lessons and steps, since only a whole answer can be looked for in the database.
        while way_past := next((action for sign, action in WAYS_PAST if sign in self.page), None):
            self.request(self.submit(self.sitting, action=way_past))
            if 'value="finish"' not in self.page:
                self.begin()
        # The same guess if this question has to be answered again.
        dice = random.Random(re.search(r'name="ticket" value="([^"]*)"', self.page)[1])
        typed, start = dice.choice(re.findall(r'name="answer" value="(\w+)"', self.page) or ["3"]), time.perf_counter()
        if not (target := self.submit(self.sitting, answer=typed)):
            typed, target = None, self.submit(self.sitting, action="dont-know")
        self.acknowledged.append((self.sitting.rpartition("/")[2], typed))
        self.request(target)
        self.waits.append(1000 * (time.perf_counter() - start))

    def study(self, due, end):
        """Keeps to its timetable however slow the server is, and misses only turns that fall while it is down."""
        kills = 0
        while due < end:
            time.sleep(max(0, due - time.monotonic()))
            due += PERIOD
            if not self.server.up.is_set():
                continue
            if kills != self.server.kills:
                kills = self.server.kills
                self.connection.close()
            try:
                self.answer()
            except (OSError, HTTPException) as error:
                self.connection.close()
                self.page = ""
                if kills == self.server.kills:
                    self.errors.append(repr(error))
                else:
                    self.cut_off += 1


def make_class(server, folder, size):
    roster = folder / "roster.csv"
    roster.write_text("id,name\n" + "".join(f"{1000 + n},Student {n}\n" for n in range(size)), encoding="utf-8")
    options = ["--url", f"http://127.0.0.1:{server.port}", "--out", folder, "--db", server.db]
    made = subprocess.run(
        [*QUIZGEN, "class", "create", "load", roster, *options], capture_output=True, encoding="utf-8"
    )
    if made.returncode:
        sys.exit(made.stderr)
    with (folder / "links.csv").open(encoding="utf-8-sig") as file:
        return [row["link"].partition("#")[2] for row in csv.DictReader(file)]


def run(server, tokens, seconds):
    """Returns the students, and the share of a core that the server used before it was killed."""
    server.start()
    try:
        students = [Student(server, token) for token in tokens]
        dice = random.Random(1)
        start, idle = time.monotonic(), server.cpu_seconds()
        with ThreadPoolExecutor(len(students)) as pool:
            running = [
                pool.submit(student.study, start + dice.uniform(0, PERIOD), start + seconds) for student in students
            ]
            time.sleep(seconds / 2)
            busy = (server.cpu_seconds() - idle) / (time.monotonic() - start)
            server.kill()
            server.start()
            for each in running:
                each.result()
    finally:
        if server.process.poll() is None:
            server.kill()
    return students, busy


def report(students, busy, database):
    entries = [entry for name in learner_names(database) for entry in History(database, name).entries()]
    stored = Counter((entry.sitting, entry.typed) for entry in entries)
    acknowledged = Counter(answer for student in students for answer in student.acknowledged)
    lost, cut_off = (acknowledged - stored).total(), sum(student.cut_off for student in students)
    # The kill can fall between a commit and its acknowledgement.
    doubled = max(0, (stored - acknowledged).total() - cut_off)
    errors = Counter(error for student in students for error in student.errors)
    times = [each for student in students for each in student.times]
    waits = [each for student in students for each in student.waits]
    for name, sample in (("responses", times), ("waits from answer to verdict", waits)):
        cuts = quantiles(sample, n=100)
        print(f"{len(sample):,} {name}: median {cuts[49]:.0f} ms, 95% {cuts[94]:.0f} ms, slowest {max(sample):.0f} ms")
    print(f"Server: {busy:.0%} of a core. Turns cut off by the kill: {cut_off}")
    print(f"Answers: {acknowledged.total():,} acknowledged, {stored.total():,} stored, {lost} lost, {doubled} doubled")
    print(f"Errors: {dict(errors) or 0}")
    return bool(acknowledged) and not (lost or doubled or errors) and quantiles(times, n=100)[94] <= TARGET_MS


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=300)
    parser.add_argument("--seconds", type=int, default=40)
    parser.add_argument("--db")
    options = parser.parse_args()
    if not (1 <= options.learners <= MOST_LEARNERS and 2 * PERIOD <= options.seconds <= MOST_SECONDS):
        parser.error(f"give 1 to {MOST_LEARNERS} learners and {2 * PERIOD} to {MOST_SECONDS} seconds")
    with TemporaryDirectory() as folder:
        server = Server(options.db or str(Path(folder, "load.db")))
        with closing(Database(server.db)) as database:
            if learner_names(database):
                parser.error("that database has a history in it; give an empty one")
            students, busy = run(server, make_class(server, Path(folder), options.learners), options.seconds)
            return 0 if report(students, busy, database) else "A target was missed."


if __name__ == "__main__":
    sys.exit(main())
