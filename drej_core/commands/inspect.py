"""`drej inspect`: what was read, how large the rings are, and how fast layers smooth."""

from argparse import Namespace
from typing import Any

from drej_core import limits
from drej_core.commands import common
from drej_core.data.graph import Graph
from drej_core.data.splits import describe_own_split, split_sizes
from drej_core.structure.rings import estimate_ring, ring
from drej_core.structure.spectrum import Spectrum, describe_spectrum, spectrum
from drej_core.training.config import Config


def run(options: Namespace) -> None:
    distances = Config(dilations=options.dilations, layers=limits.MAX_LAYERS).rates
    graph = common.chosen_graph(options)
    rings = {str(distance): _ring_counts(graph, distance) for distance in distances}
    classes = dict(zip(graph.class_names, graph.class_sizes.tolist(), strict=True))
    found = spectrum(graph)
    if options.json:
        sizes = {"class_sizes": classes, "splits": split_sizes(graph)}
        common.print_json(
            graph.counts | sizes | _gap_keys(found) | {"notes": graph.notes, "rings": rings}
        )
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
    print(f"\n{describe_spectrum(graph, found)}")
    for note in graph.notes:
        print(f"Note: {note}")


def _gap_keys(found: Spectrum | None) -> dict[str, Any]:
    return {
        "spectral_gap": found and found.gap,
        "spectral_gap_exact": found and found.exact,
        "halving_depth": found and found.halving_depth,
    }


def _ring_counts(graph: Graph, distance: int) -> dict[str, Any]:
    estimate = estimate_ring(graph, distance)
    if estimate.pairs_within > limits.MAX_RING_PAIRS:
        return {"pairs": estimate.pairs, "empty": estimate.empty, "estimated": True}
    members = ring(graph, distance)
    empty = int((members.indptr[1:] == members.indptr[:-1]).sum())
    return {"pairs": members.nnz, "empty": empty, "estimated": False}
