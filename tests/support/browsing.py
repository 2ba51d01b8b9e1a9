"""The real server, and a visitor to it in Chromium."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark", "is_mobile": True, "has_touch": True}
DEVICES = {"en": {"viewport": {"width": 1100, "height": 800}, "color_scheme": "light"}, "ar": PHONE}
QUIZGEN = [sys.executable, "-m", "quizgen"]


def lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@contextmanager
def serving(*options):
    with subprocess.Popen([*QUIZGEN, "serve", "--port", "0", *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def found_class(folder, *options):
    """Makes a class of two, and returns the path of the instructor's link and of the first student's."""
    (folder / "roster.csv").write_text("id,name\n1,Student One\n2,طالبة ثانية\n", encoding="utf-8")
    subprocess.run([*QUIZGEN, "class", "create", "cnn", "roster.csv", "--out", "out", *options], cwd=folder, check=True)
    texts = ((folder / "out" / name).read_text(encoding="utf-8") for name in ("instructor.txt", "links.csv"))
    return [re.search(r"://[^/]+/(\S+#\w+)", text)[1] for text in texts]


class Visitor:
    def __init__(self, page, address, lang, axe):
        self.page, self.address, self.lang, self.axe = page, address, lang, axe
        self._devtools = page.context.new_cdp_session(page)
        # Otherwise each click on a new question waits out its guard against double taps.
        self.animate_at(1000)

    def animate_at(self, speed):
        self._devtools.send("Animation.setPlaybackRate", {"playbackRate": speed})

    def open(self, path=""):
        self.page.goto(f"{self.address}{path}?lang={self.lang}")

    def click(self, selector):
        with self.page.expect_navigation():
            self.page.locator(selector).first.click()

    def press(self, key):
        with self.page.expect_navigation():
            self.page.keyboard.press(key)

    def sign_in(self, link):
        self.page.goto(self.address + link)
        self.page.wait_for_selector("form[action*=sign-out]")

    def practise(self, topic, mode="typed"):
        self.open("practice")
        self.page.select_option("[name=mode]", mode)
        self.click(f"button[value={topic}]")

    def skip_lesson(self):
        self.click("[value=known]")

    def count(self, selector):
        return self.page.locator(selector).count()

    def numbers(self):
        return [int(each) for each in re.findall(r"\d+", self.page.inner_text(".asked .prompt").replace(",", ""))]

    def pooled(self):
        """The key, worked out from the page."""
        x = [int(text) for text in self.page.locator(".prompt td").all_inner_texts()]
        return [max(x[corner + step] for step in (0, 1, 4, 5)) for corner in (0, 2, 8, 10)]

    def answers(self):
        self.open("progress")
        return int(self.page.locator(".tile strong").first.inner_text()) if self.count(".tile") else 0

    def audit(self, name):
        """Set QUIZGEN_SCREENSHOTS to a folder to see each page."""
        page = self.page
        if folder := os.environ.get("QUIZGEN_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{self.lang}-{name}.png"), full_page=True)
        assert page.get_attribute("html", "dir") == {"en": "ltr", "ar": "rtl"}[self.lang]
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], name
        scrolling = "[...document.querySelectorAll('.scroll')].some((box) => box.scrollWidth > box.clientWidth)"
        assert not page.evaluate(scrolling), name
        findings = page.evaluate(
            f"{self.axe}; axe.run({{preload: false, resultTypes: ['violations']}}).then(r => r.violations)"
        )
        serious = [each for each in findings if each["impact"] in ("serious", "critical")]
        assert [(name, each["id"], each["nodes"][0]["html"]) for each in serious] == []


@contextmanager
def visiting(browser, address, lang, axe=None, **options):
    with browser.new_context(**DEVICES[lang], **options) as context:
        page, problems = context.new_page(), []
        page.set_default_timeout(15_000)
        page.on("pageerror", problems.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
        page.on("request", lambda sent: sent.url.startswith((address, "data:")) or problems.append(sent.url))
        yield Visitor(page, address, lang, axe)
        assert problems == []
