"""Play, pause, step and a slider. It runs in the browser, so playing costs the server nothing."""

from collections.abc import Hashable, Sequence

import streamlit as st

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
    rest: int | None = None,
    per_second: float = 15,
    paces: bool = False,
    waiting: str = "",
) -> None:
    """One frame for each caption; charts and graph views with the same `clock` follow it.

    It goes back to `start` when `subject` changes. While not `complete`, more frames are to come.
    Once it has played, it rests on the frame `rest`, or else on the last.
    """
    data = {
        "clock": clock,
        "captions": captions,
        "subject": str(subject),
        "unit": unit,
        "complete": complete,
        "autoplay": autoplay,
        "start": start,
        "rest": rest,
        "perSecond": per_second,
        "paces": paces,
        "waiting": waiting,
    }
    browser.mount("player", data, clock)


def paused_frame(clock: str) -> int | None:
    """Pause that player, and ask the browser for its frame. None until the answer comes."""
    known = st.session_state.get("paused-frame")

    def remember(frame: int) -> None:
        st.session_state["paused-frame"] = frame

    browser.mount("frame", {"clock": clock, "known": known}, clock, on_click=remember)
    return known


def forget_paused_frame() -> None:
    st.session_state.pop("paused-frame", None)
