"""Play, pause, step and a slider. It runs in the browser, so playing costs the server nothing."""

from collections.abc import Hashable, Sequence

from widgets import browser


def player(
    clock: str,
    captions: Sequence[str],
    *,
    subject: Hashable,
    unit: str = "epoch",
    complete: bool = True,
    autoplay: bool = True,
    start: int = 0,
    per_second: float = 15,
    paces: bool = False,
    waiting: str = "",
) -> None:
    """One frame for each caption; charts and graph views with the same `clock` follow it.

    It goes back to `start` when `subject` changes. While not `complete`, more frames are to come.
    """
    data = {
        "clock": clock,
        "captions": captions,
        "subject": str(subject),
        "unit": unit,
        "complete": complete,
        "autoplay": autoplay,
        "start": start,
        "perSecond": per_second,
        "paces": paces,
        "waiting": waiting,
    }
    browser.mount("player", data, clock)
