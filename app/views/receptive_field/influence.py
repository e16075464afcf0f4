"""The real influence on a node (Eq. 4), with RM on and off, beside the random walk's limit."""

from functools import partial

import numpy as np
import streamlit as st

from drej_core.analysis.field import beyond_field, hops_from
from drej_core.analysis.walks import (
    by_distance,
    mean_distance,
    shared_weight,
    stationary_distribution,
)
from drej_core.data.graph import Graph, counted
from drej_core.figures import colours
from drej_core.figures.paint import Paint, Swatch
from drej_core.figures.surroundings import influence_by_distance
from drej_core.training.config import Config
from session.live import finished
from session.tasks import computed
from session.visitor import current_visitor
from views.oversmoothing.measured import influence_on
from views.receptive_field.picture import HEIGHT, graph_around
from widgets.chart import chart

_STEPS = (0.0001, 0.001, 0.01, 0.03, 0.1)


def influence_section(graph: Graph, config: Config, node: int) -> None:
    sides = {"RM on": config.but(rejection=True), "RM off": config.but(rejection=False)}
    if not config.reads("rejection"):
        sides = {config.entry.label: config}
    watch = current_visitor().watch
    jobs = {name: watch(f"influence-{name}", graph, it) for name, it in sides.items()}
    if not finished(*jobs.values()):
        return
    found = {name: influence_on(job, node) for name, job in jobs.items()}
    hops, limit = computed(hops_from, graph, node), computed(stationary_distribution, graph, node)
    spread = {name: by_distance(hops, scores) for name, (scores, _) in found.items()}
    walk = by_distance(hops, limit)
    st.markdown(_sentence(config, spread, walk))

    *columns, last = st.columns(len(sides) + 1)
    for column, (name, (scores, sampled)) in zip(columns, found.items(), strict=True):
        with column:
            view, said = (
                f"influence-{name.split()[-1].lower()}",
                f"Shares of the influence, {name}.",
            )
            graph_around(view, graph, [node], partial(_by_share, scores), said)
            note = " It is estimated from a sample of the state's dimensions." if sampled else ""
            st.caption(
                f"**{name}:** the influence comes from {counted(int((scores > 0).sum()), 'node')}"
                f", and overlaps the endless walk's by {shared_weight(scores, limit):.0%}.{note}"
            )
    with last:
        chart("influence-distance", influence_by_distance(spread, walk), HEIGHT)
        st.caption(
            "An endless walk forgets its start. A network that nears the dotted line has lost "
            "sight of the node: raise the depth to see whether this one does. "
            f"{beyond_field(config) or ''}"
        )


def _sentence(config: Config, spread: dict[str, np.ndarray], walk: np.ndarray) -> str:
    def describe(name: str, shares: np.ndarray) -> str:
        if not shares.any():
            return f"{name}, **nowhere** (no gradient gets through)"
        return f"{name}, **{mean_distance(shares):.1f} hops** away ({shares[0]:.0%} from the node)"

    cause = "a label on a node" if config.entry.reads_labels else "a change in a node's features"
    return (
        f"Influence is how far {cause} moves the marked node's final state. "
        f"On average it comes from: {'; '.join(describe(*it) for it in spread.items())}. "
        f"An endless random walk would end {mean_distance(walk):.1f} hops away."
    )


def _by_share(scores: np.ndarray, nodes: np.ndarray) -> Paint:
    shares = scores[nodes] / (scores.sum() or 1)
    names = [f"under {100 * _STEPS[0]:g}%", *(f"from {100 * step:g}%" for step in _STEPS)]
    shades = colours.ramp(len(names), colours.SEQUENTIAL[:-1])
    swatches = [Swatch(colours.FAINT, "none", 0.6)]
    for k, name in enumerate(names):  # the weakest fade into the page, in either theme
        swatches.append(
            Swatch(colours.translucent(shades[k], min(1, 0.4 + 0.25 * k)), name, 0.7 + 0.2 * k)
        )
    return Paint(swatches, np.where(shares > 0, np.digitize(shares, _STEPS) + 1, 0))
