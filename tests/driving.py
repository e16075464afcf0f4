"""A real server and a real browser, for tests and benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[1]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Streamlit logs this itself if a tab closes while a message to it is on its way.
_TAB_CLOSED = re.compile(r"Traceback .*\n(?: .*\n)+starlette\.websockets\.WebSocketDisconnected")
expect.set_options(timeout=45_000)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process):
    for _ in range(3000):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        assert process.poll() is None, "the server ended at its start"
        time.sleep(0.02)
    raise TimeoutError(f"nothing listens on port {port}")


def tracebacks(log):
    return _TAB_CLOSED.sub("", log).count("Traceback")


def stop(process):
    """End a process that we started, and whatever it leaves behind."""
    family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(10)
    for member in (process, *family):
        with suppress(psutil.NoSuchProcess):
            member.kill()


@contextmanager
def app_server(log, command=None, cwd=ROOT, env=None, port=None):
    """Yields the URL and the process. `command` must end in the option that takes the port."""
    port = port or free_port()
    streamlit = [sys.executable, "-m", "streamlit", "run", "app/main.py", "--server.headless=true"]
    with Path(log).open("w") as output:
        process = subprocess.Popen(
            [*(command or [*streamlit, "--server.port"]), str(port)],
            cwd=cwd,
            env=os.environ | (env or {}),
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        wait_for_port(port, process)
        yield f"http://127.0.0.1:{port}", process
    finally:
        stop(process)


class ClassServer(NamedTuple):
    url: str
    code: str
    presenter_path: str
    process: subprocess.Popen


@contextmanager
def class_server(folder, *options, port=None):
    """`drej app --classroom` on loopback, with its class and its log in `folder`."""
    command = [sys.executable, "-m", "drej_core", "app", "--classroom", "--host", "127.0.0.1"]
    command += [*options, "--no-browser", "--port"]
    log, env = Path(folder) / "log", {"DREJ_CACHE": str(folder)}
    with app_server(log, command, env=env, port=port) as (url, process):
        while not (told := re.search(r"code: (\w+)\n.*/(class/presenter/\w+)\n", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        yield ClassServer(url, told[1], told[2], process)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


class Tab:
    """A browser tab on the app, which notes script errors and blocks outside requests."""

    def __init__(self, browser, url, size=(1440, 900), scheme="light", beside=None, touch=False):
        """Each is a browser of its own, unless it is opened `beside` another tab."""
        self.url, self.problems = url, []
        viewport = {"width": size[0], "height": size[1]}
        self.context = (
            beside.context
            if beside
            else browser.new_context(viewport=viewport, color_scheme=scheme, has_touch=touch)
        )
        self.context.set_default_timeout(45_000)
        self.context.route(re.compile(f"^https?://(?!{url.removeprefix('http://')}/)"), self._block)
        self.page = self.context.new_page()
        self.page.on(
            "pageerror", lambda error: self.problems.append(f"script: {error.stack or error}")
        )

    def _block(self, route):
        self.problems.append(f"outside request: {route.request.url}")
        route.abort()

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        return self

    def go_to(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()

    def text(self, text):
        """Wait until the text is on the page."""
        found = self.page.get_by_text(text).filter(visible=True).first
        expect(found).to_be_visible()
        return found

    def at_rest(self):
        """Wait until the script has ended and its charts, which draw a frame later, are drawn."""
        app = self.page.get_by_test_id("stApp")
        expect(app).to_have_attribute("data-test-script-state", "notRunning")
        for _ in range(3):
            self.page.evaluate("new Promise(go => requestAnimationFrame(() => setTimeout(go, 20)))")
        return self

    def button(self, name, **options):
        ours = self.page.locator("button:not(header *)")  # Streamlit has a "Stop" of its own there
        return (
            self.page.get_by_role("button", name=name, **options)
            .and_(ours)
            .filter(visible=True)
            .first
        )

    def pick(self, text):
        """Click an option of a segmented control, pills or a radio group."""
        groups = self.page.locator("[data-testid=stButtonGroup], [data-testid=stRadio]")
        groups.get_by_text(text, exact=True).first.click()

    def type(self, box, text):
        """Wait for the page first, as a value from the server replaces typed text."""
        expect(box).to_be_visible()
        self.at_rest()
        box.fill(text)

    def unfold(self, title):
        """Open an expander, and wait until it has grown: a box in it empties when it scrolls."""
        self.text(title).click()
        fold = self.page.locator("details[open]", has_text=title)
        expect(fold.get_by_test_id("stElementContainer").first).to_be_visible()
        expect(fold).not_to_have_attribute("style", re.compile("overflow|height"))
        self.at_rest()

    def select(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        self.type(box, option)
        self.page.get_by_role("option", name=option, exact=True).click()

    def chart(self, key):
        return self.page.locator(f".drej-chart[data-name='{key}']:has(.main-svg)")

    def traces(self, key):
        return self.at_rest().chart(key).evaluate("chart => chart.data")

    def graph(self, key):
        return self.page.locator(f".drej-graph[data-name='{key}'][data-marked]")

    def node_colours(self, key):
        return self.at_rest().graph(key).evaluate("view => view.graphView.colours()")

    def click_node(self, key, node_id):
        position = self.graph(key).evaluate("(view, id) => view.graphView.pixelOf(id)", node_id)
        self.graph(key).locator("canvas").click(position=position)

    def player(self, clock):
        return self.page.locator(f".drej-player[data-clock='{clock}']")

    def assert_healthy(self):
        assert self.problems == [], self.problems[:3]
        assert self.page.get_by_test_id("stException").count() == 0
        assert self.page.get_by_text("Something went wrong").count() == 0
        assert self.page.locator(".katex-error").count() == 0
