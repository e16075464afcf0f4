"""Record the README's animation from the running app: a network works, collapses and is rescued.

python scripts/record_animation.py

It needs the test libraries and Chromium.
"""

import io
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from drej_core.lesson.examples import EXAMPLES, Example

ROOT = Path(__file__).parents[1]
SCREEN = (1280, 720)
FRAMES, FRAME_MS, PAUSE_MS = 12, 170, 1800


def frames_of(tab: Any, example: Example) -> Iterator[tuple[Image.Image, int]]:
    """From the first epoch to the chosen one, each with the milliseconds that it stays."""
    tab.button(example.name, exact=True).click()
    tab.text(example.point)
    tab.text("Test accuracy")
    tab.at_rest().page.get_by_label("Pace").select_option("Full")
    tab.text("· chosen")
    player = tab.at_rest().player("epoch")
    chosen = int(player.get_attribute("data-frame"))
    for epoch in np.unique(np.geomspace(1, chosen + 1, FRAMES).round().astype(int)) - 1:
        player.locator("input").fill(str(epoch))
        player.locator("input").blur()
        picture = Image.open(io.BytesIO(tab.at_rest().page.screenshot())).convert("RGB")
        picture = picture.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        yield picture, PAUSE_MS if epoch == chosen else FRAME_MS


def main() -> None:
    sys.path.append(str(ROOT / "tests"))
    driving = import_module("driving")
    with (
        tempfile.TemporaryDirectory() as folder,
        driving.app_server(Path(folder) / "log") as (url, _),
        driving.chromium() as browser,
    ):
        tab = driving.Tab(browser, url, SCREEN).open()
        frames = [frame for example in EXAMPLES for frame in frames_of(tab, example)]
    (first, *others), durations = zip(*frames, strict=True)
    first.save(
        ROOT / "docs/playground.gif",
        save_all=True,
        append_images=others,
        duration=durations,
        loop=0,
    )


if __name__ == "__main__":
    main()
