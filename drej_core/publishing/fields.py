"""The receptive fields of a graph's nodes, as the data of the site's nodes.js."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree

from drej_core.analysis.field import field_by_layer, hops_from
from drej_core.analysis.layout import Drawing
from drej_core.data.graph import Graph
from drej_core.figures.captions import field_captions
from drej_core.figures.paint import by_field
from drej_core.training.config import Config

# The fields of all nodes grow with the square of their number. Up to 600 nodes, all are held.
_MOST_PAIRS = 600**2


def fields_data(graph: Graph, drawn: Drawing, config: Config) -> dict[str, Any]:
    """A shallower network's fields are the first frames of these.

    `nearest` has, for each drawn node, the number of the field that a click on it shows.
    """
    count = len(drawn.nodes)
    busiest = graph.degrees[drawn.nodes].argmax()
    others = np.random.default_rng(0).permutation(np.delete(np.arange(count), busiest))
    places = np.append(busiest, others)[: _MOST_PAIRS // count]
    _, nearest = KDTree(drawn.positions[places]).query(drawn.positions)
    nearest[places] = np.arange(len(places))  # two nodes may lie on one spot
    return {"nearest": nearest, "fields": [_field(graph, drawn, it, config) for it in places]}


def _field(graph: Graph, drawn: Drawing, place: int, config: Config) -> dict[str, Any]:
    node = int(drawn.nodes[place])
    first, hops = field_by_layer(graph, node, config), hops_from(graph, node)
    paint = by_field(hops[drawn.nodes], first[drawn.nodes], range(1, config.layers + 1))
    last = paint.index[-1]
    return {
        "place": place,
        "swatches": [*map(vars, paint.swatches)],
        "legend": [*map(vars, paint.key)],
        # A node's swatch changes once at most: from 0 to its last, in this frame.
        "last": last,
        "since": (paint.index == last).argmax(axis=0),
        "captions": field_captions(first, config.layers),
    }
