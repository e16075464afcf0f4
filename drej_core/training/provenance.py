"""Words for the graph that a run was trained on, which a saved run does not hold."""

from collections.abc import Mapping
from dataclasses import replace

from drej_core.data.graph import Graph, counted
from drej_core.training.run import Run

_MOST_LISTED = 12


def named_after(run: Run, graph: Graph, choices: Mapping[str, object] | None = None) -> Run:
    """For its owner, with their names for its graph. The pool's runs are shared, and have none."""
    return replace(
        run,
        class_names=graph.class_names if any(graph.class_names) else (),
        feature_names=graph.feature_names,
        graph_description=describe_graph(graph, choices),
    )


def describe_graph(graph: Graph, choices: Mapping[str, object] | None = None) -> str:
    """Its name and counts, and the columns, options or sliders that made it."""
    counts = (
        f"{counted(graph.num_nodes, 'node')}, {counted(graph.num_edges, 'edge')}, "
        f"{counted(graph.num_features, 'feature')}, {graph.num_classes} classes"
    )
    made = [f"{name.replace('_', ' ')}: {_words(it)}" for name, it in (choices or {}).items()]
    details = "; ".join([counts, *made])
    return f"“{graph.name}” ({details})" if graph.name else f"one of {details}"


def another_graph(run: Run, graph: Graph) -> str:
    nodes, classes = run.probabilities.shape
    labelled = sum(map(len, run.split))
    trained_on = run.graph_description or (
        f"one of {nodes:,} nodes and {classes} classes, with {labelled:,} nodes in its split"
    )
    return f"This run was trained on another graph: {trained_on}. This is {describe_graph(graph)}."


def _words(value: object) -> str:
    if not isinstance(value, list | tuple):
        return "none" if value == "" else str(value)
    more = f" and {len(value) - _MOST_LISTED:,} more" if len(value) > _MOST_LISTED else ""
    return (", ".join(map(str, value[:_MOST_LISTED])) or "none") + more
