"""A class on one server, on real connections on loopback.

python benchmarks/classroom.py [SECONDS] [--students 150] [--explorers 60] [--questions 5]

For each question, the lecturer clicks Next. The students answer within 5 seconds, a third
change their minds, and the lecturer clicks Reveal, at which every phone fetches the picture's data.

Then they are set free. Each explorer starts a different Cora run at the same moment, and changes a
setting every 5 to 15 seconds. Two more keep a γ sweep and 128-layer runs going. Half-way, a worker
is killed.
"""

import argparse
import asyncio
import csv
import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from urllib.parse import urlencode

import aiohttp
import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import driving

ANSWERING_SECONDS = 5
HOGS = ("sweep", "deep")
CHANGES = [
    ("layers", [1, 2, 3, 4, 6, 8, 16]),
    ("dilations", ["1", "2", "1,2", "1,2,3"]),
    ("rejection", ["true", "false"]),
    ("model", ["graphdrej", "gcn", "gat", "jk"]),
]


class Visitor:
    """Does what the browser does: asks for reruns, and polls a fragment when told to."""

    def __init__(self, socket, page=""):
        self.socket, self.page, self.query = socket, page, ""
        self.answered, self.finished = asyncio.Event(), asyncio.Event()
        self.problems, self.saw_waiting, self.poller, self.full_run = 0, False, None, False
        self.buttons = {}

    async def rerun(self, fragment="", button=None):
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name = self.query, self.page
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        state.is_history_navigation = not fragment  # or the server would not read the URL
        if button:
            state.widget_states.widgets.add(id=self.buttons[button], trigger_value=True)
        await self.socket.send(message.SerializeToString())

    async def poll(self, every, fragment):
        with suppress(websockets.ConnectionClosed):
            while True:
                await asyncio.sleep(every)
                await self.rerun(fragment)

    async def listen(self):
        async for data in self.socket:
            message = ForwardMsg.FromString(data)
            kind, element = message.WhichOneof("type"), message.delta.new_element
            if kind == "navigation":  # sent by each run of the whole page
                self.full_run = True
                self.finished.clear()
                if self.poller:
                    self.poller.cancel()
            elif kind == "auto_rerun":
                told = message.auto_rerun
                self.poller = asyncio.create_task(self.poll(told.interval, told.fragment_id))
            elif kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            elif kind == "script_finished" and message.script_finished == 0 and self.full_run:
                self.answered.set()
            elif "Test accuracy" in element.markdown.body and self.full_run:
                self.finished.set()
            self.buttons[element.button.label] = element.button.id
            self.saw_waiting |= "Waiting for a worker" in element.markdown.body
            failed = element.HasField("exception") or "went wrong" in element.alert.body
            self.problems += failed or "Failed." in element.markdown.body

    async def change(self, **settings):
        self.query = urlencode({"dataset": "cora"} | settings)
        return await self.act()

    async def act(self, button=None):
        self.full_run = False
        self.answered.clear()
        self.finished.clear()
        began = time.perf_counter()
        await self.rerun(button=button)
        await self.answered.wait()
        return time.perf_counter() - began


class Browser:
    """One person's cookies and connections."""

    def __init__(self, url, stack):
        self.url, self.stack, self.state, self.heard = url, stack, {}, asyncio.Condition()
        jar = aiohttp.CookieJar(unsafe=True)  # or it takes no cookies from a bare address
        # The server hangs up after 5 idle seconds. A phone would send again, but aiohttp does not.
        line = aiohttp.TCPConnector(keepalive_timeout=3)
        self.http = aiohttp.ClientSession(
            url, connector=line, cookie_jar=jar, raise_for_status=True
        )
        stack.push_async_callback(self.http.close)

    async def fetch(self, path, method="GET", **query):
        async with self.http.request(method, path, params=query) as reply:
            return await reply.read()

    async def connect(self, path):
        cookies = {"Cookie": "; ".join(f"{it.key}={it.value}" for it in self.http.cookie_jar)}
        address = self.url.replace("http", "ws") + path
        opening = websockets.connect(
            address, additional_headers=cookies, max_size=None, proxy=None, open_timeout=60
        )
        return await self.stack.enter_async_context(opening)

    async def follow(self, path):
        async def listen(socket):
            async for text in socket:
                async with self.heard:
                    self.state = json.loads(text)
                    self.heard.notify_all()

        self.stack.callback(asyncio.create_task(listen(await self.connect(path))).cancel)
        await self.when(bool)

    async def when(self, holds):
        """The time at which the class's state, as this browser has it, meets the condition."""
        async with self.heard:
            await self.heard.wait_for(lambda: holds(self.state))
        return time.perf_counter()

    async def open_app(self, page):
        visitor = Visitor(await self.connect("/_stcore/stream"), page)
        self.stack.callback(asyncio.create_task(visitor.listen()).cancel)
        return visitor


async def answer(phone, rng):
    """Returns the last choice, which alone must count."""
    options, poll = len(phone.state["options"]), phone.state["poll"]
    await asyncio.sleep(rng.uniform(0, ANSWERING_SECONDS))
    for _ in range(rng.choice([1, 1, 2])):
        choice = rng.randint(1, options)
        await phone.fetch("/class/answer", "POST", poll=poll, choice=choice)
    return choice


async def see_picture(phone):
    await phone.when(lambda state: "picture" in state)
    await phone.fetch("/class/picture")
    return time.perf_counter()


async def ask(lecturer, hall, phones, rng, report):
    async def click(button, name, arrivals):
        began = time.perf_counter()
        _, *ends = await asyncio.gather(hall.act(button), *arrivals)
        report[name] += [end - began for end in ends]

    last = lecturer.state["poll"]
    await click("Next", "moves", [it.when(lambda state: state["poll"] != last) for it in phones])
    began = time.perf_counter()
    chosen = Counter(await asyncio.gather(*(answer(it, rng) for it in phones)))
    counted = await lecturer.when(lambda state: state["answers"] >= len(phones))
    report["answering"].append(counted - began)
    await click("Reveal", "pictures", map(see_picture, phones))
    report["sent"] += [chosen[k + 1] for k in range(len(lecturer.state["options"]))]
    report["shown"] += phones[0].state["tally"]


async def explore(phone, number, hog, seconds, start, report):
    rng, me = random.Random(number), await phone.open_app("tune" if hog == "sweep" else "")
    await start.wait()
    began = time.perf_counter()
    settings = {"seed": number} | ({"layers": 128} if hog == "deep" else {})
    await me.change(**settings)
    if not hog:
        await me.finished.wait()
        report["first runs"].append(time.perf_counter() - began)
    while time.perf_counter() - began < seconds:
        await asyncio.sleep(min(30 if hog else rng.uniform(5, 15), seconds))
        name, values = ("seed", range(1000)) if hog else rng.choice(CHANGES)
        settings[name] = rng.choice([it for it in values if it != settings.get(name)])
        report["changes"].append(await me.change(**settings))
    report["problems"].append(me.problems)
    report["saw waiting"].append(me.saw_waiting)


def family(server):
    return [server, *server.children(recursive=True)]


async def watch_memory(server, report):
    while True:
        with suppress(psutil.NoSuchProcess):
            report["memory"].append(sum(it.memory_info().rss for it in family(server)) / 2**20)
        await asyncio.sleep(0.5)


async def kill_a_worker(server, after):
    await asyncio.sleep(after)
    max(server.children(), key=lambda it: it.memory_info().rss).kill()


async def lesson(served, server, options):
    report, rng = defaultdict(list), random.Random(0)
    async with AsyncExitStack() as stack, asyncio.timeout(options.seconds + 240):
        stack.callback(asyncio.create_task(watch_memory(server, report)).cancel)
        lecturer, *phones = (Browser(served.url, stack) for _ in range(1 + options.students))
        await lecturer.fetch(f"/{served.presenter_path}")
        await lecturer.follow("/class/live?presenter")
        hall = await lecturer.open_app("lesson")
        hall.query = "presenter=on"
        await hall.act()
        await asyncio.gather(*(it.fetch("/j", code=served.code) for it in phones))
        await asyncio.gather(*(it.follow("/class/live") for it in phones))
        for _ in range(options.questions):
            await ask(lecturer, hall, phones, rng, report)
        table = (await lecturer.fetch("/class/tallies.csv")).decode("utf-8-sig").splitlines()
        report["stored"] = [int(row["answers"]) for row in csv.DictReader(table)]

        await lecturer.fetch("/class/command/set-free", "POST")
        roles = [*[None] * options.explorers, *HOGS]
        start, seconds = asyncio.Barrier(len(roles)), options.seconds
        visits = [explore(phones[k], k, hog, seconds, start, report) for k, hog in enumerate(roles)]
        await asyncio.gather(kill_a_worker(server, seconds / 2), *visits)
    return report


def spread(seconds):
    most = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {statistics.median(seconds):.2f} s, 95% within {most:.2f} s"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("seconds", type=float, nargs="?", default=60, help="of exploring")
    for name, default in [("--students", 150), ("--explorers", 60), ("--questions", 5)]:
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    if options.explorers + len(HOGS) > options.students:
        parser.error(f"The explorers and {len(HOGS)} more must be among the students.")
    with tempfile.TemporaryDirectory() as folder:
        with driving.class_server(folder) as served:
            server = psutil.Process(served.process.pid)
            report = asyncio.run(lesson(served, server, options))
            time.sleep(3)
            everyone = family(server)
            for member in everyone:
                member.cpu_percent()
            time.sleep(2)
            idle = sum(member.cpu_percent() for member in everyone)
            server.terminate()
            left = [it for it in psutil.wait_procs(everyone, 10)[1] if it.status() != "zombie"]
        tracebacks = driving.tracebacks(Path(folder, "log").read_text())
    miscounted = sum(
        abs(sent - counted)
        for tallies in (report["shown"], report["stored"])
        for sent, counted in zip(report["sent"], tallies, strict=True)
    )
    print(f"{options.students} students: all counted within {max(report['answering']):.2f} s")
    print(f"{sum(report['sent'])} answers: {miscounted} lost or counted twice")
    print(f"from Next to the question on a phone: {spread(report['moves'])}")
    print(f"from Reveal to the picture's data on a phone: {spread(report['pictures'])}")
    print(f"{options.explorers} explorers: first runs done in {max(report['first runs']):.1f} s")
    print(f"{len(report['changes'])} changes: {spread(report['changes'])}")
    print(f"errors on pages {sum(report['problems'])}, tracebacks in the log {tracebacks}")
    print(f"visitors told that they wait: {sum(report['saw waiting'])}")
    print(f"peak memory of all processes: {max(report['memory']):.0f} MB")
    print(f"CPU after the tabs close: {idle:.0f}%; processes left after a stop: {len(left)}")


if __name__ == "__main__":
    main()
