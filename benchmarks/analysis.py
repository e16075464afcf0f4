"""How long the analysis takes: python benchmarks/analysis.py [NAME_OR_FILE]

Prints the first call, which builds what later calls reuse, and the median of five more. The time
from a click to redrawn rings needs a browser; "rings and field" is the engine's part of it.
"""

import statistics
import sys
import time
from collections.abc import Callable

from drej_core import Config, load_graph, train
from drej_core.analysis.circles import circles
from drej_core.analysis.field import field_by_layer, hops_from
from drej_core.analysis.influence import influence
from drej_core.analysis.picks import hubs
from drej_core.analysis.probe import probe


def report(name: str, call: Callable[[int], object], nodes: list[int]) -> None:
    times = []
    for node in nodes:
        started = time.perf_counter()
        call(node)
        times.append(1000 * (time.perf_counter() - started))
    print(f"{name:<28}{times[0]:>10.0f}{statistics.median(times[1:] or times):>10.0f}")


def main(source: str = "cora") -> None:
    graph = load_graph(source)
    usual, deep = train(graph, Config()), train(graph, Config(layers=32))
    nodes = hubs(graph)[:6].tolist()

    def rings(node: int) -> None:
        field_by_layer(graph, node, usual.config)
        circles(graph, hops_from(graph, node), 6)

    print(f"{graph}\n{'ms':<28}{'first':>10}{'median':>10}")
    report("rings and field", rings, nodes)
    report("influence, 3 layers", lambda node: influence(graph, usual, node), nodes)
    report("influence, 32 layers", lambda node: influence(graph, deep, node), nodes)
    report("all measures, 32 layers", lambda _: probe(graph, deep), nodes)


if __name__ == "__main__":
    main(*sys.argv[1:])
