"""The pictures of a graph's spectrum. They are of GCN's layer without its weights."""

from drej_core.analysis.filtering import class_decay, class_signal, horizon
from drej_core.errors import InputError
from drej_core.figures.scenes.panels import GraphView, Material, Panel, Picture, layer_player
from drej_core.figures.scenes.untrained import drawn_graph
from drej_core.figures.spectra import (
    decay_by_layer,
    filter_response,
    pattern_paint,
    signal_by_frequency,
)
from drej_core.structure.spectrum import halving_words, slowest_patterns, spectrum

FILTER_DEPTHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)


def pattern(given: Material) -> Picture:
    graph, drawn = given.graph, drawn_graph(given)
    patterns = given.compute(slowest_patterns, graph, 1)
    paint = pattern_paint(graph, patterns, 0, drawn.nodes)
    title = f"{given.name}: the slowest pattern, λ₂ = {patterns.values[0]:.2f}"
    return Picture([Panel(title, GraphView(graph, drawn, paint, "By the pattern's value."))])


def decay(given: Material) -> Picture:
    """To the greatest of the view's depths, if it has any."""
    graph, found = given.graph, given.compute(spectrum, given.graph)
    layers = max(given.view.depths, default=0) or horizon(graph, found)
    gates = (None, given.gate) if given.gates else (None,)
    measured = {gate: given.compute(class_decay, graph, gate, layers) for gate in gates}
    title = f"{given.name}: gap {found.gap:.2g}, halves in {halving_words(found.halving_depth)}"
    return Picture([Panel(title, decay_by_layer(found, measured, layers))], gates=given.gates)


def low_pass(given: Material) -> Picture:
    if (signal := given.compute(class_signal, given.graph)) is None:
        raise InputError(f"The largest component of {given.graph.name} has only one class.")
    response = filter_response(signal, FILTER_DEPTHS, given.gate)
    classes = signal_by_frequency(signal, FILTER_DEPTHS, given.gate)
    panels = [
        Panel("What the layers let through", response),
        Panel(f"{given.name}: where the classes lie", classes),
    ]
    classes.update_layout(yaxis_title_text="Share")
    return Picture(panels, layer_player(FILTER_DEPTHS, 1), given.gates)
