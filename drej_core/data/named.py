"""The data sets that go by a name."""

from dataclasses import replace

from drej_core.data.builtin import BUILT_IN
from drej_core.data.downloads import Progress
from drej_core.data.graph import Graph
from drej_core.data.public import load_public
from drej_core.errors import InputError

DATASETS = {
    "cora": "2,708 machine-learning papers in 7 topics, linked by citations.",
    "karate": "The 34 members of Zachary's karate club, which split in two.",
    "chain": "The paper's directed chain of four nodes, for drawing rings.",
    "communities": "A random graph of 600 nodes in 4 classes, with most edges within a class.",
    "opposites": "A random graph of 600 nodes in 2 classes, with most edges between the classes.",
    "relay": "400 cycles of 12 nodes. In each, one node's class is told by the node 6 hops away.",
    "citeseer": "3,327 computer-science papers in 6 topics, linked by citations.",
    "pubmed": "19,717 papers on diabetes in 3 classes, linked by citations.",
    "texas": "183 university web pages in 5 classes; linked pages mostly differ in class.",
    "wisconsin": "251 university web pages in 5 classes; linked pages mostly differ in class.",
    "chameleon": "890 Wikipedia pages in 5 classes of traffic, with duplicate pages removed.",
    "squirrel": "2,223 Wikipedia pages in 5 classes of traffic, with duplicate pages removed.",
    "minesweeper": "A 100 × 100 grid in which a fifth of the cells are mines.",
}
LARGE_DATASETS = ("pubmed", "minesweeper")  # those whose rings may be sampled by default

_loaded: dict[str, Graph] = {}


def load_named(name: str, progress: Progress | None = None) -> Graph:
    """One of DATASETS, downloaded if need be and kept for the process. Never opens a path."""
    if name not in DATASETS:
        raise InputError(f"There is no data set “{name}”. Choose from {', '.join(DATASETS)}.")
    if name not in _loaded:
        graph = BUILT_IN[name]() if name in BUILT_IN else load_public(name, progress)
        _loaded.setdefault(name, replace(graph, prefers_random_split=True))
    return _loaded[name]
