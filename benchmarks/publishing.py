"""A published site's size, and the seconds to its first screens, from a disk in Chromium.

drej publish site && python benchmarks/publishing.py site
"""

import sys
from pathlib import Path
from statistics import median

from interface import driving, exists

GRAPH, CHART = exists(".drej-graph[data-marked]"), exists(".drej-chart .main-svg")
SCREENS = {
    "first screen": ("", GRAPH),
    "a scene with a chart": ("#scene=averaging&answer=1", CHART),
    "the Playground's network": ("#playground", exists(".drej-network [data-epoch]")),
    "all of the Playground": ("#playground", f"{GRAPH} && {CHART}"),
}
REPEATS = 5


def seconds(browser, folder, link, condition):
    """From the start of the navigation, in a browser profile that has nothing cached."""
    tab = driving.Tab(browser, folder.as_uri())
    tab.page.goto(f"{tab.url}/index.html{link}", wait_until="commit")
    milliseconds = tab.page.wait_for_function(f"{condition} && performance.now()").json_value()
    tab.assert_healthy()
    tab.context.close()
    return milliseconds / 1000


def main(folder):
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"size: {size / 1e6:.1f} MB")
    with driving.chromium() as browser:
        for name, screen in SCREENS.items():
            laps = [seconds(browser, folder, *screen) for _ in range(REPEATS)]
            print(f"{name}: median {median(laps):.2f} s, slowest {max(laps):.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
