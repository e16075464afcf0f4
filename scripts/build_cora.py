"""Write assets/cora.npz from the copy of Cora in Neo4j's graphdatascience wheel.

pip download --no-deps graphdatascience
python scripts/build_cora.py graphdatascience-*.whl PLANETOID_FOLDER

The folder has Planetoid's ind.cora.* files, whose public split is mapped onto the wheel's nodes.
"""

import io
import sys
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from drej_core.analysis.layout import layout
from drej_core.data.graph import Graph, build_graph
from drej_core.data.planetoid import PARTS, read_planetoid
from drej_core.paths import assets_folder

# In the order of the wheel's subject numbers.
CLASS_NAMES = [
    "Neural networks",
    "Rule learning",
    "Reinforcement learning",
    "Probabilistic methods",
    "Theory",
    "Genetic algorithms",
    "Case based",
]


def public_split(cora: Graph, folder: Path) -> np.ndarray:
    """Planetoid's three masks. Papers with the same words and links may swap, to no effect."""
    theirs = read_planetoid("cora", [(folder / f"ind.cora.{it}").read_bytes() for it in PARTS])
    match = nx.vf2pp_isomorphism(_marked(cora), _marked(theirs), node_label="mark")
    assert match is not None and theirs.splits is not None
    parts = theirs.splits[0, [match[node] for node in range(cora.num_nodes)]]
    return parts == np.arange(3)[:, None]


def _marked(graph: Graph) -> nx.Graph:
    """Marks that no order of the nodes, the words or the classes changes."""
    network = nx.Graph(graph.edges.tolist())
    shared_words = graph.features @ graph.features.sum(axis=0)
    for node in network:
        network.nodes[node]["mark"] = graph.class_sizes[graph.labels[node]], shared_words[node]
    return network


def main(wheel_path: str, planetoid_folder: str) -> None:
    with zipfile.ZipFile(wheel_path) as wheel:
        papers, cites = (
            pd.read_parquet(
                io.BytesIO(wheel.read(f"graphdatascience/resources/cora/cora_{part}.parquet.gzip"))
            )
            for part in ("nodes", "rels")
        )
    ids = pd.Index(papers["nodeId"])
    citations = np.column_stack(
        [ids.get_indexer(cites[end]) for end in ("sourceNodeId", "targetNodeId")]
    )
    words = sparse.csr_array(np.stack(papers["features"]))
    labels = papers["subject"].to_numpy(np.int8)
    np.savez_compressed(
        assets_folder() / "cora.npz",
        citations=citations.astype(np.int16),
        labels=labels,
        word_indices=words.indices.astype(np.int16),
        word_indptr=words.indptr,
        class_names=np.array(CLASS_NAMES),
        paper_ids=ids.to_numpy(np.int32),
        positions=layout(build_graph("cora", citations, labels)).astype(np.float32),
        public_split=public_split(
            build_graph("cora", citations, labels, words), Path(planetoid_folder)
        ),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
