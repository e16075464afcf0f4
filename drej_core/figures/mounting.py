"""The arguments of the app's chart.js and graph.js, on whatever page they are."""

import itertools
import zlib
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import orjson
from plotly.graph_objects import Figure

from drej_core.analysis.layout import Drawing
from drej_core.data.graph import Graph
from drej_core.figures.paint import Paint


def chart_data(name: str, figure: Figure, subject: Hashable = None) -> dict[str, Any]:
    """The visitor's zoom stays until `subject` changes."""
    # Not figure.to_dict(), which packs arrays as base64: the player has to slice them.
    return {
        "traces": [trace.to_plotly_json() for trace in figure.data],
        "layout": figure.layout.to_plotly_json() | {"uirevision": f"{name} {subject}"},
        "name": name,
        "clickable": False,
    }


def graph_data(
    name: str, graph: Graph, drawn: Drawing, paint: Paint, description: str, marked: Sequence[int]
) -> dict[str, Any]:
    frames = np.atleast_2d(paint.index)
    changes = list(paint.changes) or [
        (np.flatnonzero(after != before), after[after != before])
        for before, after in itertools.pairwise([frames[0], *frames])
    ]
    return {
        "shape": f"{graph.fingerprint}-{zlib.crc32(drawn.positions.tobytes())}",
        "positions": (1000 * drawn.positions).round().astype(int).ravel(),
        "edges": drawn.edges.ravel(),
        "directed": graph.directed,
        "ids": [graph.node_ids[node] for node in drawn.nodes.tolist()],
        "labels": graph.labels[drawn.nodes],
        "classNames": graph.class_names,
        "swatches": [vars(swatch) for swatch in paint.swatches],
        "legend": [vars(swatch) for swatch in paint.key],
        "index": frames[0],
        "changes": changes,
        "marked": np.flatnonzero(np.isin(drawn.nodes, marked)),
        "name": name,
        "description": description,
        "clickable": False,
    }


def as_json(data: Any) -> str:
    """It may hold NumPy values."""
    # orjson takes contiguous arrays itself, and leaves views and ranges to `default`.
    options = orjson.OPT_SERIALIZE_NUMPY
    return orjson.dumps(data, lambda it: np.asarray(it).tolist(), options).decode()
