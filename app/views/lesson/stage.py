"""A view on the page: its controls and its picture, from stored results or trained live."""

from collections.abc import Callable

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.figures.scenes import picture
from drej_core.figures.scenes.recorded import recording
from drej_core.lesson.results import Measured, from_sweep, stored
from drej_core.lesson.scenes import View
from drej_core.sweeps.sweep import Sweep
from session.live import live
from session.tasks import computed, result_of
from session.visitor import current_visitor, named_graph
from views.lesson.panels import draw_panels
from views.oversmoothing.parts import sweep_status
from widgets.messages import plain
from widgets.player import player

_LIVE = "lesson-live"


def stage(view: View, key: str, height: int, controls: Callable[[], None] = lambda: None) -> None:
    """`controls` draws the page's own, at the start of the row that holds the picture's."""
    bar = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    with bar:
        controls()
    again = st.session_state.get(_LIVE) == view
    sources = [_source(part, slot, again) for slot, part in enumerate(view.parts)]
    sweeps = [it for it in sources if isinstance(it, Sweep)]

    def results(part: View) -> Measured:
        source = sources[view.parts.index(part)]
        return from_sweep(part, source) if isinstance(source, Sweep) else source

    gate_key = f"{key}-gate"
    gate = st.session_state.get(gate_key)
    shown = picture(view, gate, results, computed)
    with bar:
        if shown.gates:
            start = shown.first_gate
            st.select_slider("Gate", shown.gates, start, "{:g}".format, key=gate_key, width=240)
        if shown.player:
            captions, unit, per_second = shown.player
            with st.container(width="stretch"):
                player(key, captions, subject=repr(view), unit=unit, per_second=per_second)
    clock = key if shown.player else None

    def draw_progress() -> None:
        draw_panels(picture(view, gate, results, computed).panels, key, height, clock)
        for slot, sweep in enumerate(sources):
            if isinstance(sweep, Sweep):
                sweep_status(f"lesson-{slot}", sweep)

    if sweeps:
        live(draw_progress, sweeps)
        return
    draw_panels(shown.panels, key, height, clock)
    with st.container(horizontal=True, vertical_alignment="center"):
        if shown.footnote and not again and any(it.trained and stored(it) for it in view.parts):
            st.caption(plain(f"Stored results. {shown.footnote}"), width="content")
            st.button("Run it live", type="tertiary", on_click=_go_live, args=(view,))
        elif shown.footnote:
            st.caption(plain(shown.footnote))


def _source(part: View, slot: int, again: bool) -> Sweep | Measured | None:
    """Its results, or the sweep that gathers them. None if it needs none."""
    graph = named_graph(part.dataset)  # here, so that a download shows its progress
    if not part.trained:
        return None
    results = stored(part)
    if results is not None and not again:
        return results
    if not part.swept:
        return _measured_by_a_worker(part, graph)
    visitor = current_visitor()
    return visitor.sweep(f"lesson-{slot}", graph, part.configs, part.seeds, reuse=results is None)


def _measured_by_a_worker(part: View, graph: Graph) -> Measured:
    known = st.session_state.setdefault("lesson-measured", {})
    if (key := repr(part)) not in known:
        known[key] = result_of(recording(part, graph), "Training…")
    return known[key]


def _go_live(view: View) -> None:
    st.session_state[_LIVE] = view
