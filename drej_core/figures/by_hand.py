"""One layer by hand: all that by_hand.js shows, so that only an edit needs the engine again."""

from typing import Any

import numpy as np
from scipy import sparse

from drej_core.analysis.sketch import NAMES, VALUE, HandLayer, Sketch
from drej_core.analysis.trace import REPEATS, Kernel, Outlook, Trace
from drej_core.figures.colours import DIVERGING, LIT, ring_colour


def worked_layer(sketch: Sketch, hand: HandLayer, trace: Trace) -> dict[str, Any]:
    """Plain lists, numbers and text. Lists of nodes follow the order of `sketch.nodes`."""
    graph, config = sketch.graph, hand.config
    distances, towards = sparse.csgraph.shortest_path(graph.adjacency, return_predecessors=True)
    return {
        "nodes": [node._asdict() for node in sketch.nodes],
        "links": list(sketch.links),
        "followed": sketch.nodes[(1 / (1 + distances)).sum(axis=1).argmax()].name,  # most central
        "degrees": graph.degrees.tolist(),
        "towards": towards.tolist(),  # row v: from each node, the next one on a shortest way to v
        "model": config.entry.label,
        "gate": config.fixed_gate,
        "weight": hand.weight,
        "repeats": REPEATS,
        "states": _listed(trace.states),
        "kernels": [_kernel(it) for it in trace.kernels],
        "gap": trace.outlook.gap,
        "halving": trace.outlook.halving,
        "outlook": outlook_sentences(trace.outlook, hand),
        "limits": {"names": list(NAMES), "low": VALUE.low, "high": VALUE.high},
        "colours": {"above": DIVERGING[-1], "below": DIVERGING[0], "lit": LIT},
    }


def outlook_sentences(outlook: Outlook, hand: HandLayer) -> list[str]:
    said = _mixing_sentences(outlook)
    if hand.weight <= 0:
        said.append("With this W, ReLU leaves only zeros within two layers.")
    elif hand.weight != 1:
        said.append(f"W = {hand.weight:g} also scales all values, in every layer.")
    elif outlook.kept is not None and hand.config.entry.uses_normalised_adjacency:
        said.append("Linked nodes end in proportion to √(degree + 1), not equal.")
    return said


def _mixing_sentences(outlook: Outlook) -> list[str]:
    if outlook.kept is None:
        return ["No node hears another, so nothing is averaged."]
    said = [
        "A bottleneck makes the gap small, and then values even out slowly.",
        f"At W = 1, this layer keeps {outlook.kept:.2%} of the pattern that fades slowest.",
    ]
    if outlook.pieces > 1:
        said.append(f"The graph is in {outlook.pieces} pieces, and the gap is that of the largest.")
    if outlook.groups > 1:
        said.append(f"{outlook.groups} groups never hear each other: each evens out alone.")
    return said


def _kernel(kernel: Kernel) -> dict[str, Any]:
    arrays = {name: _listed(it) for name, it in vars(kernel).items() if name != "rate"}
    return arrays | {"rate": kernel.rate, "colour": ring_colour(kernel.rate or 1)}


def _listed(values: np.ndarray) -> list[list[float]]:
    """With the digits that single precision has, which keeps the JSON short."""
    return [[float(f"{value:.7g}") for value in row] for row in values.tolist()]
