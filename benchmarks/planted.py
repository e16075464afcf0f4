"""A generated graph of ogbn-arxiv's size, in which γ=2 is the best rate by construction."""

import numpy as np

from drej_core.data.graph import UNLABELLED, build_graph


def planted_graph(nodes=169_343, edges=1_166_243, features=128, classes=40, seed=0):
    """Labelled nodes meet only through unlabelled ones, whose features are loud noise.

    So odd distances bring noise. Seven edges in ten stay within a class, and so distance 2 agrees
    better than distance 4.
    """
    rng = np.random.default_rng(seed)
    groups, half = np.arange(nodes) % classes, nodes // 2 // classes * classes
    first = rng.integers(half, size=edges)
    group = np.where(rng.random(edges) < 0.7, groups[first], rng.integers(classes, size=edges))
    second = half + group + classes * rng.integers((nodes - half) // classes, size=edges)
    x = rng.standard_normal((nodes, features), np.float32)
    x[:half] += 0.15 * rng.standard_normal((classes, features), np.float32)[groups[:half]]
    x[half:] *= 4
    labels = np.where(np.arange(nodes) < half, groups, UNLABELLED)
    return build_graph("planted", np.column_stack([first, second]), labels, x)
