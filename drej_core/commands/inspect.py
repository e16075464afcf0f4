"""`drej inspect`: what was read, and how large the rings are."""

from argparse import Namespace
from typing import Any

from drej_core import limits
from drej_core.commands import common
from drej_core.data.graph import Graph
from drej_core.data.splits import describe_own_split, split_sizes
from drej_core.structure.rings import estimate_ring, ring
from drej_core.training.config import Config


def run(options: Namespace) -> None:
    distances = Config(dilations=options.dilations, layers=limits.MAX_LAYERS).rates
    graph = common.chosen_graph(options)
    rings = {str(distance): _ring_counts(graph, distance) for distance in distances}
    classes = dict(zip(graph.class_names, graph.class_sizes.tolist(), strict=True))
    if options.json:
        sizes = {"class_sizes": classes, "splits": split_sizes(graph)}
        common.print_json(graph.counts | sizes | {"notes": graph.notes, "rings": rings})
        return

    print(f"{graph.name}\n")
    common.print_table([(name, f"{count:,}") for name, count in graph.counts.items()])
    print()
    common.print_table([("class", "nodes"), *((name, f"{n:,}") for name, n in classes.items())])
    print()
    if split := describe_own_split(graph):
        print(f"{split}\n")
    rows = [("γ", "pairs", "empty rings")]
    for distance, counts in rings.items():
        about = "about " if counts["estimated"] else ""
        rows.append((distance, f"{about}{counts['pairs']:,}", f"{about}{counts['empty']:,}"))
    common.print_table(rows)
    for note in graph.notes:
        print(f"Note: {note}")


def _ring_counts(graph: Graph, distance: int) -> dict[str, Any]:
    estimate = estimate_ring(graph, distance)
    if estimate.pairs_within > limits.MAX_RING_PAIRS:
        return {"pairs": estimate.pairs, "empty": estimate.empty, "estimated": True}
    members = ring(graph, distance)
    empty = int((members.indptr[1:] == members.indptr[:-1]).sum())
    return {"pairs": members.nnz, "empty": empty, "estimated": False}
