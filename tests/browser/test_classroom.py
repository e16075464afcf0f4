"""A lecturer and three phones, on a server of their own."""

import csv
import re
from contextlib import ExitStack

import driving
import hall
import pytest
import segno
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from drej_core import limits
from drej_core.classroom.store import ClassStore
from drej_core.lesson.route import steps
from drej_core.lesson.scenes import load_scenes

SCENES = load_scenes()
APP_PATHS = ["_stcore/health", "_stcore/metrics", "media/a.csv", "static/js/a.js", "index.html"]


class Classroom:
    def __init__(self, browser, folder):
        self.browser, self.folder, self.serving, self.tabs = browser, folder, ExitStack(), []
        self.port = driving.free_port()
        self.restart()

    def restart(self):
        self.stop()
        self.served = self.serving.enter_context(driving.class_server(self.folder, port=self.port))

    def stop(self):
        self.serving.close()
        log = self.folder / "log"
        assert not (log.exists() and driving.tracebacks(log.read_text())), log.read_text()

    def tab(self, size=(390, 844)):
        self.tabs.append(driving.Tab(self.browser, self.served.url, size))
        return self.tabs[-1]

    def status(self, tab, path, method="GET", **headers):
        url = f"{self.served.url}/{path}"
        return tab.context.request.fetch(url, method=method, headers=headers).status

    def socket(self, tab, path, **options):
        cookies = "; ".join(f"{it['name']}={it['value']}" for it in tab.context.cookies())
        address = f"ws://127.0.0.1:{self.port}/{path}"
        return connect(address, additional_headers={"Cookie": cookies}, proxy=None, **options)

    def refuses_socket(self, tab, path, **options):
        with pytest.raises(InvalidStatus, match="403"), self.socket(tab, path, **options):
            pass


@pytest.fixture(scope="module")
def room(browser, private_folders, tmp_path_factory):
    opened = Classroom(browser, tmp_path_factory.mktemp("class"))
    yield opened
    for tab in opened.tabs:
        tab.context.close()
    opened.stop()


@pytest.fixture(scope="module")
def lecturer(room):
    return room.tab((1280, 720)).open(room.served.presenter_path)


def option(phone, choice):
    return phone.page.locator("#options button").nth(choice - 1)


def choose(phone, choice):
    option(phone, choice).click()
    phone.text("Sent.")


def expect_tally(screen, selector, counts):
    expect(screen.page.locator(selector)).to_have_text([re.compile(f"{it}$") for it in counts])


def test_a_lecturer_leads_three_phones(room, lecturer):
    first, second = SCENES[:2]
    served, wrong = room.served, first.answer - 1
    hall.expect_step(lecturer, first.name, None)
    history = lecturer.context.new_cdp_session(lecturer.page).send("Page.getNavigationHistory")
    shown = [lecturer.page.content(), *(it["url"] for it in history["entries"])]
    assert served.presenter_path.rpartition("/")[2] not in "".join(shown)
    lecturer.text(served.code)
    lecturer.text(served.url.removeprefix("http://"))
    scanned = f"j/{ClassStore(room.folder / 'class.sqlite').keys.scan_key}"
    wanted = segno.make_qr(f"{served.url}/{scanned}")
    picture = wanted.svg_data_uri(light="white", border=3, omitsize=True)
    expect(lecturer.page.get_by_alt_text("QR code")).to_have_attribute("src", picture)

    # One scans, one types, and one has a line that can be cut.
    ann, ben, cem = phones = [room.tab() for _ in range(3)]
    fetched, heard, lines = [], [], []
    ann.page.on("request", lambda it: fetched.append(it.url.removeprefix(served.url)))
    ann.page.on("websocket", lambda it: it.on("framereceived", lambda text: heard.append(text)))
    cem.page.route_web_socket("**/class/live", lambda it: lines.append(it))
    ann.open(scanned).text(first.question)
    assert fetched == [f"/{scanned}", "/class"]
    ben.open("lesson").page.get_by_label("The code").fill(served.code.lower())
    ben.button("Join").click()
    choose(ann, wrong)
    lecturer.text("1 answer")
    choose(ann, first.answer)
    choose(ben, wrong)
    expect(option(ann.open(scanned), first.answer)).to_have_attribute("aria-pressed", "true")

    cem.open(scanned).context.set_offline(True)
    option(cem, wrong).click()
    cem.text("Sending…")
    lecturer.text("2 answers")
    cem.context.set_offline(False)
    lecturer.text("3 answers")
    assert heard and not re.search('"(answer|tally|words)"', "".join(heard))
    assert room.status(ann, "class/picture") == 403

    lecturer.page.keyboard.press("Space")
    ann.text("Right: it is C.")
    ben.text("Not B. The answer is C.")
    expect_tally(lecturer, ".drej-hall li", [0, 2, 1])
    expect_tally(ben, "#options button", [0, 2, 1])
    expect(ben.page.locator(".drej-graph[data-marked]")).to_be_visible()
    expect(ben.page.locator(".drej-chart .main-svg").first).to_be_visible()
    option(cem, first.answer).click()  # it has heard nothing of the reveal
    cem.text("Too late")
    cem.page.route_web_socket(
        "**/class/live", lambda it: lines.append(it) or it.connect_to_server()
    )
    cem.page.route("**/class/picture?*", lambda it: it.abort(), times=1)
    lines[-1].close()
    cem.text("Not B. The answer is C.")
    cem.text("Load the picture again")
    lines[-1].close()  # when it returns, it fetches the picture by itself
    expect(cem.page.locator(".drej-graph[data-marked]")).to_be_visible()

    lecturer.page.keyboard.press("PageDown")
    ann.text(second.question)
    choose(ann, 1)
    hall.assert_suits_a_hall(lecturer, second.name, None)
    room.restart()
    assert room.served[:3] == served[:3]
    ben.text(second.question)
    choose(ben, 2)
    lecturer.text("2 answers")
    lecturer.button("Ask again").click()
    ann.text("Choose one.")
    with lecturer.page.expect_download() as download:
        lecturer.text("Tallies as CSV").click()
    rows = [*csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())]
    assert [int(it["answers"]) for it in rows] == [0, 2, 1, 1, 1, 0]
    assert [it["option"] for it in rows] == first.options + second.options

    lecturer.button("Set free").click()
    ann.text("Explore the app").click()
    ann.open("lesson?presenter=on&scene=summary&answer=1").text("Your turn")  # leads nobody
    with room.socket(ben, "_stcore/stream") as lingering:
        lecturer.button("Call back").click()
        ann.text(second.question)
        lingering.send(b"")
        with pytest.raises(ConnectionClosed):
            lingering.recv(45)
    expect(ann.page.locator("#explore")).to_have_attribute("href", re.compile("scene=summary"))
    for phone in phones:
        phone.assert_healthy()
        phone.context.close()


def test_each_may_do_only_their_part(room, lecturer):
    stranger, student = room.tab(), room.tab().open(f"j/{room.served.code}")
    script = "component/widgets.browser.js/chart.js"
    for path in ["", "lesson", "class", "class/picture", "class/presenter/0", script, *APP_PATHS]:
        assert room.status(stranger, path) == 403, path
    for path in [*APP_PATHS, "class/tallies.csv"]:
        assert room.status(student, path) == 403, path
    assert student.open("tune").page.url.endswith("/class")
    for tab in (stranger, student):
        assert room.status(tab, "_stcore/upload_file/a/b", "PUT") == 403
        room.refuses_socket(tab, "_stcore/stream")
    room.refuses_socket(stranger, "class/live")
    assert room.status(stranger, "class/answer?poll=1&choice=1", "POST") == 403
    assert room.status(student, "class/answer?poll=one", "POST") == 400

    elsewhere = "http://127.0.0.1:1"  # only named in a header
    room.refuses_socket(lecturer, "_stcore/stream", origin=elsewhere)
    assert room.status(lecturer, "class/command/set-free", "POST", origin=elsewhere) == 403
    assert room.status(lecturer, "class/command/set-free", "POST") == 204
    assert room.status(student, "_stcore/health") == 200
    for path, method in [("class/command/ask-again", "POST"), ("class/tallies.csv", "GET")]:
        assert room.status(student, path, method) == 403
    with room.socket(student, "class/live?presenter") as socket:
        assert '"answers"' not in socket.recv(45)

    guesses = [room.status(stranger, "j/AAAAAA") for _ in range(limits.WRONG_CODES_FROM_ONE + 1)]
    assert guesses[-2:] == [403, 429] and room.status(student, "class") == 200
    student.context.close()


def test_every_step_of_the_lesson_suits_a_hall(room, lecturer):
    lecturer.open("lesson").text("Presenter mode").click()  # which brings the class to this scene
    for scene, view in steps(SCENES, SCENES[0], short=False):
        hall.assert_suits_a_hall(lecturer, scene, view)
        expect(lecturer.page.get_by_alt_text("QR code")).to_be_in_viewport(ratio=1)
        assert view is None or room.status(lecturer, "class/picture") == 200
        lecturer.page.keyboard.press("PageDown")
