"""Seconds from a click to each page's picture, on any graph, in Chromium on a new server.

python benchmarks/pages.py karate dblp.npz amazon_photo.npz edges.csv,nodes.csv
"""

import os
import sys
import tempfile
from pathlib import Path

from interface import CURVE, after_input, driving, exists

SETTLED = "(document.querySelector('[data-testid=stApp]').dataset.testScriptState == 'notRunning')"


def chart(name):
    return exists(f".drej-chart[data-name={name}] .main-svg")


def graph(name):
    return exists(f".drej-graph[data-name={name}][data-marked]")


def says(text):
    return f"document.body.textContent.includes({text!r})"


def tour(tab, source):
    def time_of(act, **conditions):
        for name, lap in zip(
            conditions, after_input(tab.page, act, *conditions.values()), strict=True
        ):
            print(f"  {name} {lap:.2f};", end="", flush=True)

    tab.open("?dataset=chain").text("Test accuracy")
    tab.go_to("Your graph")
    files = source.split(",")
    if Path(files[0]).is_file():
        tab.text("Node table")

        def upload():
            tab.page.keyboard.press("Shift")  # starts the clock
            for box, file in zip(tab.page.locator("input[type=file]").all(), files, strict=False):
                box.set_input_files(file)

        time_of(upload, upload=says("Use this graph"))
        choose = tab.button("Use this graph").click
    else:
        tab.go_to("Playground")
        tab.page.get_by_role("combobox", name="Data set").click()
        choose = tab.page.get_by_role("option", name=source.capitalize()).click
    tab.page.wait_for_timeout(1000)
    new = "!location.search.includes('chain')"
    time_of(choose, first_point=f"{new} && {CURVE} > 0", finished_run=says("Test accuracy"))

    time_of(lambda: tab.go_to("Receptive field"), rings=graph("rings-graph"))
    time_of(lambda: tab.pick("How loudly?"), influence=graph("influence-off"))
    time_of(tab.button("Leaf").click, next_influence=says("1 neighbour,") + " && " + SETTLED)
    time_of(lambda: tab.pick("What do gates change?"), paths=chart("paths-weights"))
    time_of(lambda: tab.pick("Do two nodes hear the same?"), two_nodes=chart("overlap-chart"))
    time_of(
        lambda: tab.go_to("Over-smoothing"),
        mixing=chart("mixing-decay"),
    )
    time_of(lambda: tab.pick("What survives a layer?"), filter=chart("filter-signal"))
    time_of(
        lambda: tab.pick("Smoothed, or never trained?"),
        verdict=says("Train 8 runs") + " || " + chart("verdict-dead"),
    )
    time_of(
        lambda: tab.go_to("Tune γ"),
        estimated_map=chart("map"),
        answer=says("Done:"),
    )
    tab.assert_healthy()


def main():
    for source in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder, driving.chromium() as browser:
            os.environ["DREJ_CACHE"] = folder
            with driving.app_server(Path(folder) / "log") as (url, _):
                print(Path(source).name, end=":")
                tour(driving.Tab(browser, url), source)
                print()


if __name__ == "__main__":
    main()
