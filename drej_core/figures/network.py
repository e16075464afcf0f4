"""The network itself, for network.js: a row of layers for each run, as plain data for JSON."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from drej_core.analysis.snapshots import EDGE, MOST_NODES, Snapshot, shown_layers, shown_nodes
from drej_core.data.graph import Graph
from drej_core.figures.paint import MOST_IN_A_LEGEND, by_class
from drej_core.training.config import Config
from drej_core.training.run import Epoch, RunSummary

_LINKS = {
    "gated": "A link is as thick as its gate.",
    "open": "Without RM, links are fully open.",
    "silent": "Dashed links carry no messages.",
}


@dataclass(frozen=True)
class Row:
    """A run as far as it has got."""

    config: Config
    history: Sequence[Epoch]
    snapshots: Sequence[Snapshot]
    chosen: int | None = None  # the epoch, once it has finished
    name: str = ""  # by default, the config's
    note: str = ""  # follows the name
    handle: str | None = None  # gives the row a button that removes it, and reports this

    @classmethod
    def of(cls, run: RunSummary, snapshots: Sequence[Snapshot], name: str = "") -> Row:
        return cls(run.config, run.history, snapshots, run.best_epoch, name)


def network_picture(
    graph: Graph, *rows: Row, most_nodes: int = MOST_NODES, most_frames: int | None = None
) -> dict[str, Any]:
    """A frame takes under 3 bytes for each node and layer; the limits make the data smaller."""
    labels = graph.labels[shown_nodes(graph)[:most_nodes]]
    paint = by_class(graph, labels)
    present = [paint.swatches[it] for it in np.unique(paint.index)]
    legend = present if len(present) <= MOST_IN_A_LEGEND else []
    return {
        "colours": [swatch.colour for swatch in paint.swatches],
        "classes": paint.index.tolist(),
        "legend": [{"colour": it.colour, "meaning": it.meaning} for it in legend],
        "caption": _caption(graph, len(labels), rows),
        "edge": EDGE,
        "rows": [_row(row, len(labels), most_frames) for row in rows],
    }


def _caption(graph: Graph, nodes: int, rows: Sequence[Row]) -> str:
    sample = f" ({nodes} of {graph.num_nodes:,})" if nodes < graph.num_nodes else ""
    kinds = {_kind_of_links(row.config) for row in rows}
    links = " ".join(sentence for kind, sentence in _LINKS.items() if kind in kinds)
    if any(len(rates) > 1 for row in rows for rates in row.config.cycle):
        links += " Each γ has a strand, the smallest on top."
    return f"A dot is a node's state{sample}, and alike states lie together. {links}"


def _row(row: Row, nodes: int, most_frames: int | None) -> dict[str, Any]:
    config, layers = row.config, shown_layers(row.config.layers)
    return {
        "name": row.name or config.describe(),
        "note": row.note,
        "handle": row.handle,
        "layers": layers,
        "rates": list(config.rates) if config.reads("dilations") else None,
        "links": _kind_of_links(config),
        "chosen": row.chosen,
        "frames": [_frame(row, it, layers, nodes) for it in _kept(row, most_frames)],
    }


def _kind_of_links(config: Config) -> str:
    if not config.entry.passes_messages:
        return "silent"
    return "gated" if config.rejection else "open"


def _kept(row: Row, most: int | None) -> list[Snapshot]:
    arrived = [it for it in row.snapshots if it.epoch <= len(row.history)]
    arrived.sort(key=lambda it: it.epoch)
    if most is None or len(arrived) <= most:
        return arrived
    places = set(np.linspace(0, len(arrived) - 1, most - 1).round())
    return [it for place, it in enumerate(arrived) if place in places or it.epoch == row.chosen]


def _frame(row: Row, snapshot: Snapshot, layers: list[int], nodes: int) -> dict[str, Any]:
    epoch = row.history[snapshot.epoch - 1]
    return {
        "epoch": epoch.number,
        "score": round(float(epoch.val_score), 4),
        "spreads": [round(it, 3) for it in snapshot.spreads.tolist()],
        "gates": _mean_gates(epoch.gates, layers),
        "positions": base64.b64encode(snapshot.positions[:, :nodes].tobytes()).decode(),
    }


def _mean_gates(gates: np.ndarray, layers: list[int]) -> list[list[float | None]]:
    """For each link and γ, over the layers that the link spans. None if none has that γ."""
    starts = [0, *layers[:-1]]
    sums = np.add.reduceat(np.nan_to_num(gates), starts).tolist()
    counts = np.add.reduceat(np.isfinite(gates), starts, dtype=int).tolist()
    return [
        [round(total / count, 2) if count else None for total, count in zip(*link, strict=True)]
        for link in zip(sums, counts, strict=True)
    ]
