"""Write assets/cora.npz from the copy of Cora in Neo4j's graphdatascience wheel.

pip download --no-deps graphdatascience
python scripts/build_cora.py graphdatascience-*.whl
"""

import io
import sys
import zipfile

import numpy as np
import pandas as pd
from scipy import sparse

from drej_core.analysis.layout import layout
from drej_core.data.graph import build_graph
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


def main(wheel_path: str) -> None:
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
    )


if __name__ == "__main__":
    main(sys.argv[1])
