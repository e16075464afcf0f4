"""One layer by hand: a small graph, one node's sums, and the values as the layer is repeated."""

from collections.abc import Callable

import streamlit as st

from drej_core.analysis.sketch import HandLayer, Sketch
from drej_core.figures.by_hand import worked_layer
from drej_core.workers.measures import layer_trace
from session.tasks import computed
from widgets import browser


def layer_by_hand(
    sketch: Sketch,
    hand: HandLayer,
    key: str,
    on_edit: Callable[[dict[str, str]], None] | None = None,
) -> None:
    """`on_edit` gets an edited graph as `Sketch.as_text` has it, unchecked. None is read-only."""
    slot = f"last-edit-{key}"

    def edited(edit: dict[str, str]) -> None:
        if on_edit is not None:
            on_edit({name: str(edit.get(name, "")) for name in ("nodes", "links")})
        st.session_state[slot] = edit.get("stamp")

    browser.style("by_hand.css")
    with st.container():  # the spinner comes and goes in here, so the picture keeps its place
        trace = computed(layer_trace, sketch.graph, hand)
    editing = {"editable": on_edit is not None, "stamp": st.session_state.get(slot)}
    browser.mount("by_hand", worked_layer(sketch, hand, trace) | editing, key, on_click=edited)
