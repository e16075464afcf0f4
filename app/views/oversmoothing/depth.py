"""Accuracy by depth, beside the MLP and the largest class."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from drej_core.analysis.mixing import class_contrast_left
from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.data.splits import largest_class_share
from drej_core.figures.depth import Accuracies, accuracies_of, accuracy_by_depth, depth_lines
from drej_core.nn.catalogue import MODELS
from drej_core.training.config import Config
from session.live import live
from views.oversmoothing.parts import started_sweep, sweep_status
from widgets.chart import chart

DEPTHS = (1, 2, 4, 8, 16, 32, 64)

_LARGE_FALL = 0.1
_SLOW_MIXING = 0.1
_contrast_left = per_graph(class_contrast_left)


def depth_configs(base: Config, models: Sequence[str], depths: Sequence[int]) -> list[Config]:
    """Each model with RM on and off, and the MLP; shallow ones first, so the chart fills early."""
    kinds = [base.but(model=model, rejection=on) for model in models for on in (True, False)]
    return [kind.but(layers=k) for k in depths for kind in (*kinds, base.but(model="mlp"))]


def depth_section(
    graph: Graph, configs: Sequence[Config], seeds: int, key: str, height: int = 430
) -> None:
    """Train the configs, and draw each run as it finishes."""
    sweep = started_sweep(key, graph, configs, seeds)
    if sweep is None:
        return

    baseline = largest_class_share(graph)

    def draw() -> None:
        found = accuracies_of(sweep)
        st.markdown(depth_sentence(found, baseline))
        chart(f"{key}-chart", accuracy_by_depth(found, baseline), height)
        sweep_status(key, sweep)

    live(draw, [sweep])
    why = mixing_speed_sentence(graph)
    st.caption(f"Lines are means over the seeds, and bands span them all. {why}")


def depth_sentence(accuracies: Accuracies, baseline: float = 0.0) -> str:
    """What each curve does between 2 layers and the greatest depth that all of them have."""
    lines = [line for line in depth_lines(accuracies) if line.points]
    curves = {line.name: line.points for line in lines}
    shared = sorted(set.intersection(*map(set, curves.values())) - {1}) if curves else []
    if len(shared) < 2:
        return "Watch the right end of each line as the runs come in: does depth cost accuracy?"
    first, last = shared[0], shared[-1]
    falls = {name: np.mean(it[first]) - np.mean(it[last]) for name, it in curves.items()}
    changes = "; ".join(
        f"{name} **{'loses' if fall > 0 else 'gains'} {abs(100 * fall):.1f}**"
        for name, fall in falls.items()
    )
    said = f"Follow each line from {first} layers to {last}, in points of accuracy: {changes}."
    mlp = next((it.name for it in lines if not MODELS[it.kind.model].passes_messages), None)
    if mlp is None or np.mean(curves[mlp][first]) < baseline + _LARGE_FALL:
        return said  # a control that learns next to nothing shows nothing
    if falls[mlp] > _LARGE_FALL:
        return f"{said} The MLP has no edges and falls too, so a fall is no proof of smoothing."
    if max(falls.values()) > falls[mlp] + _LARGE_FALL:
        return f"{said} The MLP has no edges and holds up, so the edges cause the larger loss."
    return said


def mixing_speed_sentence(graph: Graph) -> str:
    """Why depth costs a few points on one graph and everything on another."""
    layers = DEPTHS[-1]
    left = _contrast_left(graph, layers)
    share = f"{left:.1%}" if left >= 0.001 else "less than 0.1%"
    facts = (
        f"a node has {graph.degrees.mean():.1f} neighbours on average, and {layers} layers of "
        f"plain averaging leave {share} of the contrast between the classes"
    )
    if left > _SLOW_MIXING:
        return (
            f"**The classes blur slowly here:** {facts}. A classifier can still read that, so "
            "smoothing costs less than where they blur fast, as on Communities."
        )
    return f"**The classes blur fast here:** {facts}, too little to rely on."
