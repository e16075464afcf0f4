"""The pictures that look inside a network, and so need more than a sweep keeps of a run."""

from dataclasses import asdict
from typing import Any

import numpy as np

from drej_core.analysis.diagnosis import Evidence, gather_evidence
from drej_core.analysis.sketch import TWO_CLUSTERS, HandLayer
from drej_core.analysis.trace import Kernel, Outlook, Trace
from drej_core.data.graph import Graph
from drej_core.data.named import load_named
from drej_core.figures.by_hand import worked_layer
from drej_core.figures.layers import fit_beside_controls
from drej_core.figures.network import Row, network_picture
from drej_core.figures.scenes.panels import Component, Material, Panel, Picture, Player
from drej_core.lesson.results import Measured, from_training, stored
from drej_core.lesson.scenes import View
from drej_core.training.budget import Cost, run_cost
from drej_core.training.config import Config
from drej_core.training.scoring import Scoring
from drej_core.workers.pool import shared_pool
from drej_core.workers.task import Task

_NODES, _FRAMES = 150, 14
_LAYER_PIXELS = 104  # two rows fit a projector


def record(view: View, config: Config) -> Measured:
    """Plain data, for storing. `config` is the view's first, which tells a pool of its plug-in."""
    if view.picture == "layer":
        return _traced(config)
    graph = load_named(view.dataset)
    if view.picture == "verdict":
        return gather_evidence(graph, config)._asdict()
    return [_row(graph, it) for it in view.configs]


def recording(view: View, graph: Graph) -> Task[Measured]:
    """`record`, for a pool."""
    config = view.configs[0]
    cost = Cost(run_cost(graph, config).memory)  # never light: it trains in one step
    return Task.private(record, view, config, cost=cost, key=repr(view))


def stored_or_trained(part: View) -> Measured:
    """The results of any trained picture. It waits for the shared pool, if they are not stored."""
    if (results := stored(part)) is not None:
        return results
    if part.swept:
        return from_training(part)
    return shared_pool().start(recording(part, load_named(part.dataset)), "the lesson").result()


def verdict(given: Material) -> Picture:
    evidence, config = Evidence(**given.results), given.view.configs[0]
    figure = fit_beside_controls(evidence.fit, Scoring.of(given.graph, config))
    title = f"{given.name}, {config.describe()}: {evidence.verdict}"
    return Picture([Panel(title, figure)], footnote=evidence.reason)


def network(given: Material) -> Picture:
    names = given.view.config_names or [it["name"] for it in given.results]
    rows = [row | {"name": name} for row, name in zip(given.results, names, strict=True)]
    data = network_picture(given.graph, most_nodes=_NODES) | {"rows": rows}
    epochs = range(1, max(row["frames"][-1]["epoch"] for row in rows) + 1)
    player = Player([f"Epoch {epoch}" for epoch in epochs], "epoch", 10)
    content = Component("network", data | {"largest": _LAYER_PIXELS})
    return Picture([Panel("", content)], player, footnote="One run of each.")


def layer(given: Material) -> Picture:
    """On the small graph of the page "By hand", whatever the view's data set."""
    view, kept = given.view, given.results
    kernels = [
        Kernel(rate, *map(np.array, steps)) for rate, *steps in map(dict.values, kept["kernels"])
    ]
    trace = Trace(np.array(kept["states"]), kernels, Outlook(**kept["outlook"]))
    data = worked_layer(TWO_CLUSTERS, _hand_layer(view.configs[0]), trace)
    data |= {"show": view.show, "halving": None, "followed": view.node or data["followed"]}
    return Picture([Panel("", Component("by_hand", data, "by_hand.css"))])


def _hand_layer(config: Config) -> HandLayer:
    held = {} if config.fixed_gate is None else {"gate": config.fixed_gate}
    return HandLayer.read({"layer": config.model, "gamma": config.dilations} | held)


def _traced(config: Config) -> dict[str, Any]:
    from drej_core.analysis.tracing import trace_layer

    def listed(fields: list[tuple[str, Any]]) -> dict[str, Any]:
        return {
            name: it.astype(float).round(5).tolist() if isinstance(it, np.ndarray) else it
            for name, it in fields
        }

    return asdict(trace_layer(TWO_CLUSTERS.graph, _hand_layer(config)), dict_factory=listed)


def _row(graph: Graph, config: Config) -> dict[str, Any]:
    from drej_core.analysis.recorder import record as train_with_snapshots

    row = Row.of(*train_with_snapshots(graph, config))
    return dict(network_picture(graph, row, most_nodes=_NODES, most_frames=_FRAMES)["rows"][0])
