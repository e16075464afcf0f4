"""Accuracy by depth, beside the MLP and the largest class."""

from collections.abc import Mapping, Sequence

import numpy as np
import streamlit as st

from drej_core.analysis.mixing import class_contrast_left
from drej_core.data.graph import Graph
from drej_core.data.memo import per_graph
from drej_core.data.splits import largest_class_share
from drej_core.nn.catalogue import MODELS
from drej_core.training.config import Config
from session.live import live
from views.oversmoothing.parts import depth_axis, started_sweep, sweep_status
from widgets import colours
from widgets.chart import Trace, band, chart, level, line, percent_axis

DEPTHS = (1, 2, 4, 8, 16, 32, 64)
Accuracies = Mapping[Config, Sequence[float]]  # one for each seed that has finished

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
        found = {it.config: [run.test_accuracy for run in it.runs] for it in sweep.cells}
        st.markdown(depth_sentence(found, baseline))
        depth_chart(f"{key}-chart", found, baseline, height)
        sweep_status(key, sweep)

    live(draw, [sweep])
    why = mixing_speed_sentence(graph)
    st.caption(f"Lines are means over the seeds, and bands span them all. {why}")


def depth_chart(key: str, accuracies: Accuracies, baseline: float, height: int = 430) -> None:
    depths, curves = sorted({config.layers for config in accuracies}), _curves(accuracies)
    traces: list[Trace] = []
    for kind, points in curves.items():
        x, name, off = list(points), _name(kind), kind.model != "mlp" and not kind.rejection
        colour = colours.model_colour(kind.model)
        low, mean, high = ([f(it) for it in points.values()] for f in (min, np.mean, max))
        style = {"mode": "lines+markers", "legendgroup": name}
        traces.append(band(x, low, high, colour, legendgroup=name))
        traces.append(line(name, x, mean, colour, "dash" if off else "solid") | style)
    traces.append(level("largest class", (depths[0], depths[-1]), baseline))
    y = percent_axis("Test accuracy", range=[0, 1.03])
    chart(key, traces, x=depth_axis(depths), y=y, height=height)


def depth_sentence(accuracies: Accuracies, baseline: float = 0.0) -> str:
    """What each curve does between 2 layers and the greatest depth that all of them have."""
    curves = {kind: points for kind, points in _curves(accuracies).items() if points}
    shared = sorted(set.intersection(*map(set, curves.values())) - {1}) if curves else []
    if len(shared) < 2:
        return "Watch the right end of each line as the runs come in: does depth cost accuracy?"
    first, last = shared[0], shared[-1]
    falls = {kind: np.mean(it[first]) - np.mean(it[last]) for kind, it in curves.items()}
    changes = "; ".join(
        f"{_name(kind)} **{'loses' if fall > 0 else 'gains'} {abs(100 * fall):.1f}**"
        for kind, fall in falls.items()
    )
    said = f"Follow each line from {first} layers to {last}, in points of accuracy: {changes}."
    mlp = next((kind for kind in curves if kind.model == "mlp"), None)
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


def _curves(accuracies: Accuracies) -> dict[Config, dict[int, Sequence[float]]]:
    curves: dict[Config, dict[int, Sequence[float]]] = {}
    for config in sorted(accuracies, key=lambda config: config.layers):
        points = curves.setdefault(config.but(layers=1), {})
        if len(accuracies[config]):
            points[config.layers] = accuracies[config]
    return curves


def _name(config: Config) -> str:
    label = MODELS[config.model].label
    return f"{label}, RM {'on' if config.rejection else 'off'}" if config.model != "mlp" else label
