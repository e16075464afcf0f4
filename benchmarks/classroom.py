"""A class on one server: visitors on real WebSocket connections, on loopback.

python benchmarks/classroom.py [SECONDS]

Each of 30 starts a different Cora run at the same moment, then changes a setting every 5 to 15
seconds. Two more keep a γ sweep and 128-layer runs going. Half-way, a worker is killed.
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import driving

VISITORS = 30


class Visitor:
    """Does what the browser does: asks for reruns, and polls a fragment when told to."""

    def __init__(self, socket, page=""):
        self.socket, self.page, self.query = socket, page, ""
        self.answered, self.finished = asyncio.Event(), asyncio.Event()
        self.problems, self.saw_waiting, self.poller, self.full_run = 0, False, None, False

    async def rerun(self, fragment=""):
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name = self.query, self.page
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        state.is_history_navigation = not fragment  # or the server would not read the URL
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
            self.saw_waiting |= "Waiting for a worker" in element.markdown.body
            failed = element.HasField("exception") or "went wrong" in element.alert.body
            self.problems += failed or "Failed." in element.markdown.body

    async def change(self, **settings):
        self.query, self.full_run = urlencode({"dataset": "cora"} | settings), False
        self.answered.clear()
        self.finished.clear()
        began = time.perf_counter()
        await self.rerun()
        await self.answered.wait()
        return time.perf_counter() - began


async def attend(url, number, seconds, start, report):
    rng, address = random.Random(number), url.replace("http", "ws") + "/_stcore/stream"
    async with websockets.connect(address, max_size=None, proxy=None) as socket:
        me = Visitor(socket, "tune" if number == VISITORS else "")
        listener = asyncio.create_task(me.listen())
        await start.wait()
        began = time.perf_counter()
        settings = {"seed": number} | ({"layers": 128} if number > VISITORS else {})
        await me.change(**settings)
        if number < VISITORS:
            await me.finished.wait()
            report["first runs"].append(time.perf_counter() - began)
        while time.perf_counter() - began < seconds:
            await asyncio.sleep(rng.uniform(5, 15) if number < VISITORS else 30)
            name, values = rng.choice(
                [
                    ("layers", [1, 2, 3, 4, 6, 8, 16]),
                    ("dilations", ["1", "2", "1,2", "1,2,3"]),
                    ("rejection", ["true", "false"]),
                    ("model", ["graphdrej", "gcn", "gat", "jk"]),
                ]
            )
            if number >= VISITORS:
                name, values = "seed", range(1000)
            settings[name] = rng.choice([it for it in values if it != settings.get(name)])
            report["answers"].append(await me.change(**settings))
        report["problems"].append(me.problems)
        report["saw waiting"].append(me.saw_waiting)
        listener.cancel()


def family(server):
    return [server, *server.children(recursive=True)]


async def supervise(server, seconds, report):
    for tenth in range(10):
        await asyncio.sleep(seconds / 10)
        report["memory"].append(round(sum(it.memory_info().rss for it in family(server)) / 2**20))
        if tenth == 4:
            max(server.children(), key=lambda it: it.memory_info().rss).kill()


async def lesson(url, server, seconds):
    names = ("first runs", "answers", "problems", "saw waiting", "memory")
    report, start = {name: [] for name in names}, asyncio.Barrier(VISITORS + 2)
    visits = (attend(url, number, seconds, start, report) for number in range(VISITORS + 2))
    await asyncio.wait_for(
        asyncio.gather(supervise(server, seconds, report), *visits), seconds + 120
    )
    return report


def main():
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 300
    with tempfile.TemporaryDirectory() as folder:
        log, command = (
            Path(folder) / "log",
            [sys.executable, "-m", "drej_core", "app", "--no-browser", "--port"],
        )
        with driving.app_server(log, command, env={"DREJ_CACHE": folder}) as (url, process):
            server = psutil.Process(process.pid)
            report = asyncio.run(lesson(url, server, seconds))
            time.sleep(3)
            everyone = family(server)
            for member in everyone:
                member.cpu_percent()
            time.sleep(2)
            idle = sum(member.cpu_percent() for member in everyone)
            process.terminate()
            left = [it for it in psutil.wait_procs(everyone, 10)[1] if it.status() != "zombie"]
        tracebacks = log.read_text().count("Traceback")
    answers = report["answers"]
    print(f"first runs, on a cold server: all done in {max(report['first runs']):.1f} s")
    print(f"{len(answers)} changes: median {statistics.median(answers):.2f} s,", end=" ")
    print(f"95% within {statistics.quantiles(answers, n=20)[-1]:.2f} s")
    print(f"errors on pages {sum(report['problems'])}, tracebacks in the log {tracebacks}")
    print(f"visitors told that they wait: {sum(report['saw waiting'])}")
    print(f"MB in all processes, at each tenth: {report['memory']}")
    print(f"CPU after the tabs close: {idle:.0f}%; processes left after a stop: {len(left)}")


if __name__ == "__main__":
    main()
