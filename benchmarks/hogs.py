"""What greedy visitors cost the others and the server, in Chromium on a new server.

python benchmarks/hogs.py
"""

import re
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from interface import PLAYER, after_input, driving
from playwright.sync_api import expect

DEEP = "?layers=128&hidden=64&batch_size=1&seed={}"
INFLUENCE = (
    "receptive-field?section=influence&dataset=minesweeper"
    "&layers=48&hidden=128&max_epochs=1&node={}"
)
HOGS = {
    "nobody": [],
    "two tabs at 128 layers": [DEEP.format(seed) for seed in (0, 1)],
    "the influence on three nodes": [INFLUENCE.format(node) for node in (1, 2, 3)],
}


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


def karate_beside(paths, browser, url, server):
    hogs = [driving.Tab(browser, url).open(path) for path in paths]
    for hog in hogs:
        hog.text(re.compile("Starting|Training|Tracing|Influence is how far"))
    time.sleep(5)
    tab = driving.Tab(browser, url).open("your-graph")
    tab.text("In use now")  # the browser now has the app's scripts
    seed = time.time_ns() % 2**31
    seconds = timed(lambda: tab.open(f"?dataset=karate&seed={seed}").text("Test accuracy"))
    print(f"  a karate run, from opening its link: {seconds:.1f} s")
    expect(tab.player("epoch")).to_be_visible()
    new = f"{PLAYER}.subject !== {tab.at_rest().page.evaluate(PLAYER + '.subject')!r}"
    ended = f"{new} && document.body.innerText.includes('Test accuracy')"
    slider = tab.page.get_by_role("slider", name="Depth")
    [seconds] = after_input(tab.page, lambda: slider.press("ArrowRight"), ended)
    print(f"  another, from a changed control: {seconds:.1f} s")
    print(f"  the server's memory: {server.memory_info().rss / 2**20:.0f} MB")
    workers = server.children()
    for it in (*hogs, tab):
        it.context.close()
    if hogs:
        print(f"  the workers rest {seconds_until_rest(workers):.1f} s after the tabs close")


def main():
    command = [sys.executable, "-m", "drej_core", "app", "--no-browser", "--port"]
    with tempfile.TemporaryDirectory() as folder, driving.chromium() as browser:
        log, env = Path(folder) / "log", {"DREJ_CACHE": folder}
        with driving.app_server(log, command, env=env) as (url, process):
            server = psutil.Process(process.pid)
            for name, paths in HOGS.items():
                print(f"beside {name}")
                karate_beside(paths, browser, url, server)
            driving.Tab(browser, url).open(INFLUENCE.format(4)).text("Tracing the influence")
            process.terminate()
            print(f"it obeys a stop in mid-work within {timed(process.wait):.1f} s")


if __name__ == "__main__":
    main()
