"""The sample tables, and short ways to load and look at them."""

import io
from pathlib import Path

import pandas as pd
from scipy import sparse

from drej_core.readers.inputs import Upload
from drej_core.readers.loading import load_graph

SAMPLES = Path(__file__).parent / "data" / "samples"  # a folder holds what differs from clean/
EDGES = (SAMPLES / "clean" / "edges.csv").read_text()
NODES = (SAMPLES / "clean" / "nodes.csv").read_text()


def files(sample):
    return {
        part: next((SAMPLES / sample).glob(f"{part}.*"), SAMPLES / "clean" / f"{part}.csv")
        for part in ("edges", "nodes")
    }


def uploads(**texts):
    return {
        part: Upload(f"{part}.csv", text.encode() if isinstance(text, str) else text)
        for part, text in texts.items()
        if text is not None
    }


def load(edges=EDGES, nodes=NODES, **columns):
    return load_graph(**uploads(edges=edges, nodes=nodes), **columns)


def counts(graph):
    return graph.num_nodes, graph.num_edges, graph.num_features, graph.num_classes


def dense(graph):
    return sparse.csr_array(graph.features).toarray()


def noted(graph, *words):
    return any(all(word in note for word in words) for note in graph.notes)


def frame(text):
    return pd.read_csv(io.StringIO(text))


def body(text):
    return text.split("\n", 1)[1]


def workbook(**sheets):
    data = io.BytesIO()
    with pd.ExcelWriter(data) as writer:
        for title, table in sheets.items():
            table.to_excel(writer, sheet_name=title, index=False, startrow=2, startcol=1)
    return Upload("book.xlsx", data.getvalue())


CLEAN = load()
