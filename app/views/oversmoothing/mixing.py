"""How fast do nodes blur? Colours mix along the edges, at the pace that the gap predicts."""

import numpy as np
import streamlit as st

from drej_core.analysis.filtering import averaged, class_decay, horizon, slowest_factor
from drej_core.analysis.layout import MAX_DRAWN_NODES
from drej_core.data.graph import Graph, counted
from drej_core.figures import colours
from drej_core.figures.paint import by_rgb
from drej_core.figures.spectra import (
    NO_CONTRAST,
    decay_by_layer,
    gate_sentence,
    trained_decay_by_layer,
)
from drej_core.structure.spectrum import Spectrum, describe_spectrum
from drej_core.training.config import Config
from drej_core.workers.measures import layer_decay
from session.live import finished
from session.tasks import computed
from session.visitor import current_visitor
from views.oversmoothing.controls import graph_buttons
from views.oversmoothing.measured import spectrum_of
from views.oversmoothing.parts import gate_slider
from widgets.chart import chart
from widgets.graph_view import drawn_around, graph_view
from widgets.player import player

_DEPTHS = (*range(9), 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256)
_TRAINED = Config(model="gcn", layers=32)
_HEIGHT = 340


def mixing_section(graph: Graph) -> None:
    found = spectrum_of(graph)
    st.markdown(
        f"Each layer averages a node with its neighbours. {describe_spectrum(graph, found)}"
    )
    if found is None:
        return
    layers = horizon(graph, found)
    depths = tuple(it for it in _DEPTHS if it <= layers)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        gate = gate_slider("mixing-gate", 0.25)
        with st.container(width="stretch"):
            captions = [f"After {counted(depth, 'layer')}" for depth in depths]
            player("mixing", captions, subject=graph.fingerprint, unit="layer", per_second=2)

    if graph.num_nodes <= MAX_DRAWN_NODES:
        plain, gated, last = st.columns([2, 2, 3])
        with plain:
            st.caption("**RM off:** the mean of a node and its neighbours")
            _colours("mixing-plain", graph, None, depths)
        with gated:
            st.caption(f"**Gate {gate:g}:** (own + {gate:g} × that mean) ÷ {1 + gate:g}")
            _colours("mixing-gated", graph, gate, depths)
    else:
        last = st.container()
    left = {it: computed(class_decay, graph, it, layers) for it in (gate, None)}
    if (ungated := left[None]) is None:
        last.info(NO_CONTRAST)
    else:
        with last:
            bound = " It cannot rise above the prediction." if found.exact else ""
            st.caption(f"**Contrast** between the classes.{bound}")
            figure = decay_by_layer(found, left, layers, depths)
            chart("mixing-decay", figure, _HEIGHT, clock="mixing")
        st.markdown(f"{_class_sentence(ungated)} {gate_sentence(found, gate)}")
    st.caption(
        "A layer multiplies each pattern of values by a number, its eigenvalue λ. The even mixture "
        "has λ = 1 and stays. The spectral gap is the distance from 1 to the next eigenvalue. The "
        "prediction is the slowest pattern's |λ| to the power of the depth."
    )
    graph_buttons({"communities": "blurs fast", "cora": "blurs slowly", "karate": "is small"})
    if st.toggle("Does a trained network follow the prediction?", key="mixing-trained"):
        _trained(graph, found)


def _colours(key: str, graph: Graph, gate: float | None, depths: tuple[int, ...]) -> None:
    start = colours.class_palette(graph.num_classes)
    drawn, frames = drawn_around(graph), computed(averaged, graph, start, gate, depths)
    description = "The classes' colours, averaged along the edges once in each layer."
    paint = by_rgb(frames[:, drawn.nodes])
    graph_view(key, graph, drawn, paint, height=_HEIGHT, clock="mixing", description=description)


def _class_sentence(left: np.ndarray) -> str:
    share = f"{left[-1]:.1%}" if left[-1] >= 0.001 else "less than 0.1%"
    return f"With RM off, {len(left) - 1} layers leave {share} of the contrast."


def _trained(graph: Graph, found: Spectrum) -> None:
    visitor = current_visitor()
    config = _TRAINED.but(seed=visitor.config.seed, recipe=visitor.config.recipe)
    job = visitor.watch("mixing-trained", graph, config)
    if not finished(job):
        return
    left = computed(layer_decay, graph, job.run, doing="Measuring each layer…")
    picture, words = st.columns([4, 3], vertical_alignment="center")
    with picture:
        chart("mixing-trained", trained_decay_by_layer(found, left), 300)
    words.markdown(
        f"In a GCN of {config.layers} layers, trained with the {config.recipe} recipe, the last "
        f"layer's states differ **{left[-1]:.2g}** times as much as the first's. Averaging alone "
        f"would leave at most **{slowest_factor(found, None) ** (config.layers - 1):.2g}**. "
        "Weights and biases can shrink or stretch the differences, so here that is only a guide."
    )
