"""Can mixing be too little? Influence across a bottleneck, and a task that needs reach."""

import streamlit as st

from drej_core.analysis.bottleneck import (
    LISTENER,
    MOST_BRIDGES,
    bottleneck_graph,
    far_share,
    heard_across,
)
from drej_core.data.graph import counted
from drej_core.figures import colours
from drej_core.figures.bottleneck import influence_across, influence_paint
from drej_core.figures.depth import depth_figure, scores_of
from drej_core.training.config import Config
from session.live import live
from session.visitor import current_visitor, named_graph
from views.oversmoothing.parts import gate_slider, sweep_status
from widgets.chart import chart
from widgets.graph_view import drawn_around, graph_view

_LAYERS = 16
_NEAR = Config(dilations=(1,))
_LINES = {
    _NEAR: colours.RM_ON,
    _NEAR.but(rejection=False): colours.RM_OFF,
    Config(dilations=(3,)): colours.ring_colour(3),
}
_DEPTHS, _SEEDS = (1, 2, 6, 12, 20), 3


def squashing_section() -> None:
    st.markdown(
        "Over-smoothing is too much mixing. **Over-squashing** is too little: news from far off, "
        "or from behind a few edges, arrives too diluted to use. Small gates hold off the first "
        "and worsen the second."
    )
    left, right = st.columns(2, gap="large")
    with left:
        _bottleneck()
    with right:
        _relay()


@st.fragment
def _bottleneck() -> None:
    st.header("Across a bottleneck", anchor=False)
    with st.container(horizontal=True, gap="medium"):
        bridges = st.slider("Bridges", 1, MOST_BRIDGES, key="bridges", width=200)
        gate = gate_slider("squashing-gate", 0.1)
    graph = bottleneck_graph(bridges)
    heard = heard_across(graph, gate, _LAYERS)
    facts = f"after {_LAYERS} layers with γ={{1}} and RM off"
    graph_view(
        "bottleneck",
        graph,
        drawn_around(graph),
        influence_paint(heard.plain[-1]),
        height=170,
        marked=[LISTENER],
        description=f"Two cliques. Each node's influence on the marked one, {facts}.",
    )
    chart("bottleneck-influence", influence_across(heard, gate), 220)
    st.caption(
        f"The far side is at most 3 hops from the marked node. The picture shows who it has heard "
        f"{facts}: **{far_share(heard.plain)[-1]:.1%}** has come across "
        f"{counted(bridges, 'bridge')}. A ring at γ=3 jumps across. Nothing is trained."
    )


def _relay() -> None:
    st.header("A task that needs reach", anchor=False)
    st.markdown(
        "The data set **Relay** has 400 cycles of 12 nodes. In each, one node must name the colour "
        "of the node opposite, 6 hops away, amid noise from the rest."
    )
    configs = [kind.but(layers=depth) for depth in _DEPTHS for kind in _LINES]
    sweep = current_visitor().sweep("relay", named_graph("relay"), configs, _SEEDS)

    def draw() -> None:
        figure = depth_figure(scores_of(sweep), sweep.scoring, shades=[*_LINES.values()])
        chart("relay-scores", figure, 370)
        st.caption(
            "Here depth helps, and dilation more: two layers of γ=3 reach the colour. γ=1 reaches "
            "it in six, but needs many more to carry enough of it. With RM, the gates start small "
            f"and do not always open. Bands span {_SEEDS} seeds."
        )
        sweep_status("relay", sweep)

    live(draw, [sweep])
