"""Work one layer by hand on a small graph. The URL holds the graph and the layer."""

import streamlit as st

from drej_core.analysis.sketch import LAYER_SETTINGS, TWO_CLUSTERS, HandLayer, Sketch
from drej_core.errors import InputError
from drej_core.nn.catalogue import MODELS
from session.visitor import current_visitor
from widgets.bound import bound
from widgets.by_hand import layer_by_hand
from widgets.messages import plain

url = current_visitor().place
problems = []
sketch, hand = TWO_CLUSTERS, HandLayer()
try:
    if "nodes" in url or "links" in url:
        sketch = Sketch.read(url.get("nodes", ""), url.get("links", ""))
except InputError as error:
    problems.append(f"The graph in the address cannot be read, so this is the example. {error}")
try:
    hand, layer_is_sound = HandLayer.read(url), True
except InputError as error:
    layer_is_sound = False
    problems.append(f"The layer in the address cannot be read, so this is the usual one: {error}")


def change(name: str, value: object) -> None:
    """An emptied γ set stays as it was."""
    if value != []:
        given = url | {name: value} if layer_is_sound else {name: value}
        url.update(HandLayer.read(given).as_text())


def slider(name: str, step: float, disabled: bool = False) -> None:
    spec = LAYER_SETTINGS[name]
    bound(
        st.slider,
        spec.label,
        min_value=float(spec.low),
        max_value=float(spec.high),
        step=step,
        help=spec.help,
        width=160,
        disabled=disabled,
        key=f"hand-{name}",
        value=getattr(hand, name),
        on_change=lambda value: change(name, value),
    )


with st.container(horizontal=True, vertical_alignment="center"):
    st.title("One layer by hand", anchor=False, width="content")
    bound(
        st.segmented_control,
        LAYER_SETTINGS["layer"].label,
        options=LAYER_SETTINGS["layer"].choices,
        format_func=lambda model: MODELS[model].label,
        required=True,
        key="hand-layer",
        value=hand.layer,
        on_change=lambda value: change("layer", value),
    )
    gamma = LAYER_SETTINGS["gamma"]
    bound(
        st.segmented_control,
        gamma.label,
        options=range(1, int(gamma.high) + 1),
        selection_mode="multi",
        help=gamma.help,
        disabled=not hand.config.reads("dilations"),
        key="hand-gamma",
        value=list(hand.gamma),
        on_change=lambda value: change("gamma", value),
    )
    slider("gate", 0.05, disabled=not hand.config.reads("fixed_gate"))
    slider("weight", 0.1)
    st.button("Start again", on_click=url.clear)

with st.container():  # always there, so that the picture keeps its place
    if problems:
        st.warning(plain("\n".join(problems)))
layer_by_hand(sketch, hand, "hand", on_edit=url.update)
