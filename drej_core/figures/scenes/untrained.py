"""The pictures that need no training."""

import numpy as np

from drej_core.analysis.bottleneck import LISTENER, bottleneck_graph, heard_across
from drej_core.analysis.circles import circles_around
from drej_core.analysis.field import field_by_layer, hops_from
from drej_core.analysis.layout import Drawing, drawing, drawing_by, drawing_of_pieces, hub
from drej_core.analysis.mixing import class_mixing
from drej_core.analysis.path_weights import equal_gates, path_weights
from drej_core.analysis.reach import field_overlap
from drej_core.analysis.walks import weight_overlap
from drej_core.data.graph import counted
from drej_core.errors import InputError
from drej_core.figures import colours
from drej_core.figures.bottleneck import influence_across, influence_paint
from drej_core.figures.paint import by_class, by_rgb, by_two_fields
from drej_core.figures.parts import count_axis, depth_axis
from drej_core.figures.scenes.panels import (
    GraphView,
    Material,
    Panel,
    Picture,
    Table,
    layer_player,
)
from drej_core.figures.surroundings import field_on_circles
from drej_core.figures.untrained import shares_by_depth, weights_along_chain

MIXING_DEPTHS = (*range(9), 10, 12, 16, 20, 24, 32, 48, 64, 100, 150, 250, 500)
OVERLAP_LAYERS = BOTTLENECK_LAYERS = 32
_RINGS = 2


def graph_by_class(given: Material) -> Picture:
    """With a node, only its own component."""
    if given.view.node is not None:
        return _component(given)
    graph, drawn = given.graph, drawn_graph(given)
    size = f"{counted(graph.num_nodes, 'node')}, {counted(graph.num_edges, 'edge')}"
    content = GraphView(graph, drawn, by_class(graph, graph.labels[drawn.nodes]), "By class.")
    return Picture([Panel(f"{given.name}: {size}", content)])


def rings(given: Material) -> Picture:
    graph, node = given.graph, chosen_node(given)
    placed = given.compute(circles_around, graph, node, _RINGS)
    paint = by_class(graph, graph.labels[None, placed.nodes])
    figure = field_on_circles(graph, placed, paint, _RINGS)
    hops, alike = given.compute(hops_from, graph, node), graph.labels == graph.labels[node]
    counts = "; ".join(
        f"{alike[hops == k].sum()} of the {(hops == k).sum()} at distance {k}"
        for k in range(1, _RINGS + 1)
    )
    for k in range(1, _RINGS + 1):
        figure.add_annotation(text=f"γ = {k}", x=0, y=k - 0.3, showarrow=False)
    figure.layout.meta = {"description": f"A node's rings. These share its class: {counts}."}
    return Picture([Panel(f"{given.name}: a node and its rings, by class", figure)])


def mixing(given: Material) -> Picture:
    graph, drawn = given.graph, drawn_graph(given)
    start = colours.class_palette(graph.num_classes)
    mixed = {
        name: given.compute(class_mixing, graph, start, gate, MIXING_DEPTHS)
        for name, gate in _gates_by_name(given).items()
    }
    *_, (name, shown) = mixed.items()
    paint = by_rgb(shown.frames[:, drawn.nodes])
    painted = GraphView(graph, drawn, paint, "The class colours, averaged once in each layer.")
    x = depth_axis((1, 10, 100)) | {"range": [-0.1, np.log10(MIXING_DEPTHS[-1]) + 0.1]}
    lines = _lines({name: it.contrast for name, it in mixed.items()})
    contrast = shares_by_depth("Contrast left", x, MIXING_DEPTHS, lines)
    panels = [Panel(f"The colours, with {name}", painted), Panel("How they fade", contrast)]
    return Picture(panels, layer_player(MIXING_DEPTHS), given.gates)


def overlap(given: Material) -> Picture:
    """The fields of the chosen node and of the best-linked one of those farthest from it."""
    graph, first = given.graph, chosen_node(given)
    config, depths = given.view.configs[0].but(layers=OVERLAP_LAYERS), range(OVERLAP_LAYERS + 1)
    second = int(np.lexsort((graph.degrees, given.compute(hops_from, graph, first)))[-1])
    one, other = (given.compute(field_by_layer, graph, node, config) for node in (first, second))
    shares = {}
    for name, gate in _gates_by_name(given).items():
        label = "weight" if gate == 1 else f"weight, with {name}"
        shares[label] = given.compute(weight_overlap, graph, first, second, config, gate)
    lines = [
        *_lines(shares),
        ("nodes", field_overlap(one, other, depths[-1]), colours.INK, "solid"),
    ]
    chart = shares_by_depth("Shared", count_axis("Layers", 0, OVERLAP_LAYERS), [*depths], lines)
    drawn, names = drawn_graph(given, first), [graph.node_ids[first], graph.node_ids[second]]
    paint = by_two_fields(names, [one[drawn.nodes], other[drawn.nodes]], OVERLAP_LAYERS)
    fields = GraphView(graph, drawn, paint, "Two fields grow.", [first, second])
    panels = [
        Panel("The fields of the two marked nodes", fields),
        Panel("What the two fields have in common", chart),
    ]
    return Picture(panels, layer_player(depths, 1.5), given.gates)


def paths(given: Material) -> Picture:
    """Eq. 8, with every gate at the slider's value."""
    config = given.view.configs[0]
    weights, plain = (path_weights(equal_gates(config, it), config.rates) for it in (given.gate, 1))
    figure = weights_along_chain(weights, plain)
    figure.update_traces(texttemplate="%{y:.3~g}", textposition="outside", selector="bar")
    title = f"What each node weighs after {counted(config.layers, 'layer')}"
    return Picture([Panel(title, figure)], gates=given.gates)


def bottleneck(given: Material) -> Picture:
    graph = bottleneck_graph()
    title, drawn = "Two sides, and one bridge", drawing(graph)
    if given.view.show == "graph":
        sides = GraphView(graph, drawn, by_class(graph, graph.labels), "By side.", [LISTENER])
        return Picture([Panel(title, sides)])
    heard = heard_across(graph, given.gate, BOTTLENECK_LAYERS)
    paint = influence_paint(heard.plain)
    painted = GraphView(graph, drawn, paint, "By share in the marked node's state.", [LISTENER])
    figure = influence_across(heard, given.gate).update_layout(yaxis_title_text="Share")
    panels = [
        Panel("What the marked node hears, with no gate", painted),
        Panel("What it hears from the far side", figure),
    ]
    return Picture(panels, layer_player(range(BOTTLENECK_LAYERS + 1)), given.gates)


def table(given: Material) -> Picture:
    header, *rows = given.view.rows
    return Picture([Panel("", Table(header, rows))])


def chosen_node(given: Material) -> int:
    graph, name = given.graph, given.view.node
    if name is None:
        return hub(graph)
    if str(name) not in graph.index_of:
        raise InputError(f"This scene names the node “{name}”, which {graph.name} lacks.")
    return graph.index_of[str(name)]


def drawn_graph(given: Material, centre: int | None = None) -> Drawing:
    return drawing_by(given.compute, given.graph, centre)


def _component(given: Material) -> Picture:
    graph, node = given.graph, chosen_node(given)
    drawn = given.compute(drawing_of_pieces, graph, (node,))
    paint = by_class(graph, graph.labels[drawn.nodes])
    title = f"{given.name}: 1 of its {counted(graph.counts['components'], 'piece')}"
    return Picture([Panel(title, GraphView(graph, drawn, paint, "By class.", [node]))])


def _gates_by_name(given: Material) -> dict[str, float]:
    """Plain averaging, and the slider's gate if that is another."""
    gated = {f"a gate of {given.gate:g}": given.gate} if given.gate < 1 else {}
    return {"plain averaging": 1.0} | gated


def _lines(shares: dict[str, np.ndarray]) -> list[tuple[str, np.ndarray, str, str]]:
    """In the order of `_gates_by_name`."""
    shades = zip(shares.items(), (colours.RM_OFF, colours.RM_ON), strict=False)
    return [(name, values, colour, "solid") for (name, values), colour in shades]
