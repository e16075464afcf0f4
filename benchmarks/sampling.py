"""What sampling a ring costs in accuracy: python benchmarks/sampling.py GRAPH 1,2 1,3 5

GRAPH is a name, a file, or two tables as edges.csv+nodes.csv. Each γ set is trained on whole rings,
on the sample that runs use, and on one of the same size drawn afresh for each node.
"""

import sys
from statistics import fmean
from unittest.mock import patch

import numpy as np
from scipy import sparse

from drej_core import Config, load_graph, train
from drej_core.ops import operators
from drej_core.structure.rings import ring

SIZE, SEEDS = 16, range(3)


def drawn_for_each(graph, rate):
    whole, rng = ring(graph, rate), np.random.default_rng(0)
    rows = [rng.permutation(it)[:SIZE] for it in np.split(whole.indices, whole.indptr[1:-1])]
    members, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(members), bool), members, starts), shape=whole.shape)


def accuracy(graph, config):
    return 100 * fmean(train(graph, config.but(seed=seed)).val_accuracy for seed in SEEDS)


def with_far_rings(graph, config, build):
    def used_ring(graph, rate, _):
        return graph.adjacency if rate == 1 else build(graph, rate)

    with patch.object(operators, "used_ring", used_ring):
        return accuracy(graph, config)


def main(source, *sets):
    edges, _, nodes = source.partition("+")
    graph = load_graph(edges=edges, nodes=nodes) if nodes else load_graph(source)
    print("γ: whole, of the shuffle, drawn for each node")
    for rates in sets:
        config = Config(layers=2, dilations=rates, max_epochs=60)
        # Built rings are remembered by the setting, so each kind goes by another number.
        scores = (
            accuracy(graph, config.but(max_ring_size=None)),
            with_far_rings(graph, config.but(max_ring_size=1), lambda *it: ring(*it, SIZE)),
            with_far_rings(graph, config.but(max_ring_size=2), drawn_for_each),
        )
        print(f"{rates}: " + ", ".join(f"{it:.1f}" for it in scores), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
