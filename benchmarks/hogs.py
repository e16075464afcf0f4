"""What greedy visitors cost the others and the server, in Chromium on a new server.

python benchmarks/hogs.py
"""

import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from interface import driving

DEEP = "?layers=128&hidden=64&batch_size=1&seed={}"
INFLUENCE = (
    "receptive-field?section=influence&dataset=minesweeper"
    "&layers=48&hidden=128&max_epochs=1&node={}"
)


def timed(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def seconds_until_rest(workers):
    """Of these workers alone: a replacement's loading of torch is no abandoned work."""

    def spent():
        total = 0.0
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                total += worker.cpu_times().user
        return total

    began = time.perf_counter()
    while True:
        before, seconds = spent(), time.perf_counter() - began
        time.sleep(0.25)
        if abs(spent() - before) < 0.02:
            return seconds


def karate_beside_hogs(browser, url, server, path):
    hogs = [driving.Tab(browser, url).open(path.format(number)) for number in (0, 1)]
    time.sleep(15)
    tab = driving.Tab(browser, url).open("your-graph")
    tab.text("In use now")  # the browser now has the app's scripts
    seed = time.time_ns() % 2**31
    seconds = timed(lambda: tab.open(f"?dataset=karate&seed={seed}").text("Test accuracy"))
    print(f"  a karate run, from opening its link: {seconds:.1f} s")
    print(f"  the server's memory: {server.memory_info().rss / 2**20:.0f} MB")
    workers = server.children()
    for it in (*hogs, tab):
        it.context.close()
    print(f"  the workers rest {seconds_until_rest(workers):.1f} s after the tabs close")


def main():
    command = [sys.executable, "-m", "drej_core", "app", "--no-browser", "--port"]
    with tempfile.TemporaryDirectory() as folder, driving.chromium() as browser:
        log, env = Path(folder) / "log", {"DREJ_CACHE": folder}
        with driving.app_server(log, command, env=env) as (url, process):
            server = psutil.Process(process.pid)
            for name, path in {"128 layers": DEEP, "influence": INFLUENCE}.items():
                print(f"two tabs on {name}")
                karate_beside_hogs(browser, url, server, path)

            tab = driving.Tab(browser, url)
            for node in (1, 2, 3):
                tab.open(INFLUENCE.format(node))
                tab.page.get_by_text("Influence is how far").wait_for(timeout=600_000)
                print(f"the server after node {node}: {server.memory_info().rss / 2**20:.0f} MB")
            tab.open(INFLUENCE.format(4)).text("Tracing the influence")
            process.terminate()
            print(f"it obeys a stop in mid-work within {timed(process.wait):.1f} s")


if __name__ == "__main__":
    main()
