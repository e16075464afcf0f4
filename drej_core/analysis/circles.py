"""A node's surroundings as concentric circles, one for each distance."""

from typing import NamedTuple

import numpy as np

from drej_core.analysis.field import hops_from
from drej_core.data.graph import Graph

MOST_ON_A_CIRCLE = 150


class Circles(NamedTuple):
    nodes: np.ndarray  # the graph's node numbers, the centre first
    positions: np.ndarray  # one row for each of `nodes`; the radius is the distance
    hidden: int  # nodes left off crowded circles


def circles_around(graph: Graph, node: int, radius: int) -> Circles:
    return circles(graph, hops_from(graph, node), radius)


def circles(graph: Graph, hops: np.ndarray, radius: int) -> Circles:
    """Each node lies near the angle of a neighbour on the circle inside its own.

    `hops` holds the distances from the centre.
    """
    inner = np.flatnonzero(hops == 0)
    nodes, points, hidden = [inner], [np.zeros(1, complex)], 0
    for distance in range(1, min(radius, hops.max()) + 1):
        members = np.flatnonzero(hops == distance)
        links = graph.adjacency[inner][:, members].tocsc()
        inner = members[np.argsort(links.indices[links.indptr[:-1]], kind="stable")]
        count = min(len(inner), MOST_ON_A_CIRCLE)
        nodes.append(inner[np.arange(count) * len(inner) // count])
        points.append(distance * np.exp(2j * np.pi * (np.arange(count) + 0.5) / count))
        hidden += len(inner) - count
    at = np.concatenate(points)
    return Circles(np.concatenate(nodes), np.column_stack([at.real, at.imag]), hidden)
