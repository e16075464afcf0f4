"""Seconds as a user feels them, in Chromium on Cora. Medians, but for the cold start.

python benchmarks/interface.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import driving

from drej_core import Config, load_graph, train
from drej_core.lesson.scenes import load_scenes

DREJ = [sys.executable, "-m", "drej_core"]
PLAYER = "document.querySelector('.drej-player[data-clock=epoch]')?.dataset"
CURVE = "document.querySelector('.drej-chart[data-name=accuracy]')?.data?.[0].y.length"
GATES = "document.querySelector('.drej-chart[data-name=gates]')?.data?.[0].y.length"
PAGES = {
    "Lesson": ".drej-graph[data-name^=averaging][data-marked]",
    "By hand": ".drej-hand svg",
    "Over-smoothing": ".drej-graph[data-name^=mixing][data-marked]",
    "Receptive field": ".drej-graph[data-marked]:not([data-name^=mixing])",
    "Your graph": ".drej-graph[data-name=own][data-marked]",
    "Paper": ".st-key-verdict-Q1",
    "Playground": ".drej-graph[data-name=nodes][data-marked]",
    "Tune γ": ".drej-chart[data-name=map] .main-svg",
}


def show(name, seconds):
    print(f"{name}: {statistics.median(seconds):.2f} (at most {max(seconds):.2f})", flush=True)


def after_input(page, act, *conditions):
    """By the page's own clock, from the key or click to the frame on which each condition holds."""
    page.evaluate(
        """conditions => {
          window.timings = new Promise(done => {
            const stop = new AbortController(), found = [];
            const begin = ({ timeStamp }) => {
              stop.abort();
              (function check() {
                while (found.length < conditions.length && eval(conditions[found.length]))
                  found.push((performance.now() - timeStamp) / 1000);
                if (found.length === conditions.length) done(found);
                else if (performance.now() - timeStamp > 60000) done(conditions.map(() => NaN));
                else requestAnimationFrame(check);
              })();
            };
            for (const kind of ["pointerup", "keydown"])
              addEventListener(kind, begin, { capture: true, signal: stop.signal });
          });
        }""",
        conditions,
    )
    act()
    timings = page.evaluate("window.timings")
    page.wait_for_timeout(700)
    return timings


def exists(selector):
    return f"document.querySelector({selector!r})"


def changes(tab):
    tab.player("epoch").get_by_label("Pace").select_option("Full")
    laps = []
    for seed in range(1, 6):
        tab.open(f"?seed={seed}&layers=2").text("Test accuracy")
        tab.player("epoch").get_by_label("Pace").select_option("Full")
        tab.page.wait_for_timeout(1000)
        new = f"{PLAYER}.subject !== {tab.page.evaluate(PLAYER + '.subject')!r}"
        slider = tab.page.get_by_role("slider", name="Depth")
        first, last = (
            f"{new} && {PLAYER}.frames > 0 && {CURVE} > 0 && {GATES} == 3",
            f"{PLAYER}.ended === 'true'",
        )
        laps.append(
            after_input(tab.page, lambda slider=slider: slider.press("ArrowRight"), first, last)
        )
    show("a changed control to the first new point", [lap[0] for lap in laps])
    show("to a finished 3-layer run", [lap[1] for lap in laps])


def clicks(tab, key):
    laps = []
    for node in load_graph("cora").node_ids[100:107]:
        marked = exists(f".drej-graph[data-name={key}]") + ".dataset.marked"
        before = tab.page.evaluate(marked)
        laps += after_input(
            tab.page, lambda node=node: tab.click_node(key, node), f"{marked} !== {before!r}"
        )
    show(f"a click on a node to its rings ({key})", laps)


def watching(tab):
    """Runs of several lengths, as the wait for the last refresh depends on where a run ends."""
    added = []
    for epochs in range(170, 251, 10):
        began = time.perf_counter()
        train(load_graph("cora"), Config(layers=16, max_epochs=epochs, patience=epochs))
        alone = time.perf_counter() - began
        tab.open(f"?layers=12&max_epochs={epochs}&patience={epochs}").text("Test accuracy")
        tab.page.wait_for_timeout(700)
        slider = tab.page.get_by_role("slider", name="Depth")
        arrived = (f"{PLAYER}.frames < {epochs}", f"{PLAYER}.frames == {epochs}")
        watched = after_input(tab.page, lambda it=slider: it.press("ArrowRight"), *arrived)[1]
        print(f"{epochs} epochs of 16 layers: {alone:.2f} in Python, {watched:.2f} watched")
        added.append(watched / alone - 1)
    show("the share that watching adds", added)


def lesson(tab):
    laps = []
    for scene in load_scenes():
        tab.open(f"lesson?scene={scene.name}").text("Reveal")
        tab.page.wait_for_timeout(1000)
        drawn = exists(f"[class*=st-key-{scene.name}-1] :is(.main-svg, canvas, svg, table)")
        laps += after_input(tab.page, tab.button("Reveal").click, drawn)
    show("a lesson's Reveal to its picture", laps)


def main():
    laps = []
    for _ in range(5):
        began = time.perf_counter()
        subprocess.run([*DREJ, "--help"], stdout=subprocess.DEVNULL, check=True)
        laps.append(time.perf_counter() - began)
    show("drej --help", laps)

    with tempfile.TemporaryDirectory() as folder, driving.chromium() as browser:
        os.environ["DREJ_CACHE"] = folder
        began = time.perf_counter()
        command = [*DREJ, "app", "--no-browser", "--port"]
        with driving.app_server(Path(folder) / "log", command) as (url, _):
            tab = driving.Tab(browser, url).open()
            tab.page.wait_for_function(f"{CURVE} > 0 && {exists(PAGES['Playground'])}")
            show("the command to a filled first screen", [time.perf_counter() - began])
            changes(tab)
            clicks(tab, "nodes")
            tab.open("receptive-field").text("this node hears")
            tab.page.wait_for_timeout(1000)
            clicks(tab, "rings-graph")
            watching(tab)
            lesson(tab)
            tab.open().text("Test accuracy")
            for visit in ("first", "second"):
                for title, selector in PAGES.items():
                    if visit == "second" or title != "Tune γ":  # its sweep would slow the rest
                        lap = after_input(
                            tab.page, lambda title=title: tab.go_to(title), exists(selector)
                        )
                        show(f"to {title}, {visit} visit", lap)


if __name__ == "__main__":
    main()
