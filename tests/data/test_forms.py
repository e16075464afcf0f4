"""A graph reads back the same from every form, and damaged files give a graph or a refusal."""

import gzip
import io
import json
import pickle
import re
import zipfile
from types import SimpleNamespace

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib import format as npy
from scipy import sparse

from drej_core import limits
from drej_core.data.graph import build_graph
from drej_core.errors import InputError
from drej_core.readers.inputs import Upload
from drej_core.readers.loading import load_graph
from drej_core.readers.request import Request, read

NAMES = st.text("abNA07 é東,;'\"<&=#.", min_size=1, max_size=5).filter(
    lambda name: name == name.strip() and name.split()[0].strip("#")  # or its row is a comment
)


@st.composite
def graphs(draw):
    n = draw(st.integers(3, 9))
    node = st.integers(0, n - 1)
    row = st.lists(st.integers(-(10**7), 10**7).map(lambda v: v / 1000), min_size=2, max_size=2)
    return SimpleNamespace(
        ids=draw(st.lists(NAMES, min_size=n, max_size=n, unique=True)),
        edges=np.array(draw(st.lists(st.tuples(node, node), min_size=3, max_size=15))),
        y=np.array([0, 1, *draw(st.lists(st.integers(0, 1), min_size=n - 2, max_size=n - 2))]),
        x=np.array([[0.25, 0.5], *draw(st.lists(row, min_size=n - 1, max_size=n - 1))]),
    )


def frames(g):
    edges = pd.DataFrame(np.array(g.ids, object)[g.edges], columns=["source", "target"])
    kinds = np.array(["oak", "elm"])[g.y]
    return edges, pd.DataFrame({"id": g.ids, "class": kinds, "a": g.x[:, 0], "b": g.x[:, 1]})


def network(g):
    edges, nodes = frames(g)
    result = nx.MultiDiGraph()
    result.add_nodes_from((row.pop("id"), row) for row in nodes.to_dict("records"))
    result.add_edges_from(edges.values.tolist())
    return result


def written(name, write):
    data = io.BytesIO()
    write(data)
    return Upload(name, data.getvalue())


def text_tables(g, **options):
    edges, nodes = (
        written("table.csv", lambda to, table=table: table.to_csv(to, index=False, **options))
        for table in frames(g)
    )
    return {"edges": edges, "nodes": nodes}


def workbook(g):
    book = openpyxl.Workbook()
    for title, table in zip(("edges", "nodes"), frames(g), strict=True):
        sheet = book.create_sheet(title)
        for row in (list(table), *table.values.tolist()):
            sheet.append(row)
        for cell in (cell for row in sheet.rows for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    return written("book.xlsx", book.save)


def npz(**arrays):
    return written("graph.npz", lambda to: np.savez(to, **arrays))


def matrix(g):
    return sparse.csr_array((np.ones(len(g.edges)), g.edges.T), shape=(len(g.y),) * 2)


def csr_parts(prefix, m):
    return {f"{prefix}_{p}": getattr(m, p) for p in ("data", "indices", "indptr", "shape")}


def csr_npz(g, **changes):
    parts = csr_parts("adj", matrix(g)) | csr_parts("attr", sparse.csr_array(g.x))
    return npz(**parts | {"labels": g.y, "node_names": g.ids} | changes)


def node_link(graph, edges):
    return Upload("g.json", json.dumps(nx.node_link_data(graph, edges=edges)).encode())


def matlab(g, **options):
    parts = {"Network": matrix(g), "Attributes": sparse.csc_array(g.x), "Label": g.y + 1}
    return written("g.mat", lambda to: scipy.io.savemat(to, parts, **options))


def matrix_market(g):
    return written("g.mtx", lambda to: scipy.io.mmwrite(to, matrix(g)))


def parquet_tables(g):
    edges, nodes = frames(g)
    return {
        "edges": written("e.parquet", edges.to_parquet),
        "nodes": written("n.parquet", nodes.set_index("id").to_parquet),
    }


FILES = {
    "parquet": parquet_tables,
    "node-link": lambda g: {"source": node_link(network(g), "edges")},
    "mtx": lambda g: {"nodes": text_tables(g)["nodes"], "edges": matrix_market(g)},
    "mat": lambda g: {"source": matlab(g, do_compression=True)},
    "csv": text_tables,
    "tsv": lambda g: text_tables(g, sep="\t", encoding="utf-16"),
    "european": lambda g: text_tables(g, sep=";", decimal=",", encoding="utf-8-sig"),
    "spaces": lambda g: text_tables(g, sep=" "),
    "xlsx": lambda g: {"source": workbook(g)},
    "graphml": lambda g: {
        "source": written("g.graphml", lambda to: nx.write_graphml(network(g), to))
    },
    "gexf": lambda g: {"source": written("g.gexf", lambda to: nx.write_gexf(network(g), to))},
    "gml": lambda g: {"source": written("g.gml", lambda to: nx.write_gml(network(g), to))},
    "npz": lambda g: {
        "source": npz(edges=g.edges, node_labels=g.y, node_features=g.x, node_names=g.ids)
    },
    "csr npz": lambda g: {"source": csr_npz(g)},
}
NAMED_FORMS = FILES | {
    "networkx": lambda g: {"source": network(g)},
    "frames": lambda g: dict(zip(("edges", "nodes"), frames(g), strict=True)),
    "pairs": lambda g: {
        "edges": frames(g)[0].values.tolist(),
        "nodes": frames(g)[1].set_index("id"),
    },
}
FORMS = NAMED_FORMS | {
    "arrays": lambda g: {"edges": g.edges, "labels": g.y, "features": g.x},
    "2 × m": lambda g: {"edges": g.edges.T, "labels": np.eye(2)[g.y], "features": g.x.tolist()},
    "scipy": lambda g: {"source": matrix(g), "labels": g.y, "features": sparse.coo_matrix(g.x)},
    "dense": lambda g: {
        "edges": matrix(g).toarray(),
        "labels": frames(g)[1]["class"],
        "features": g.x,
    },
}
SMALL = SimpleNamespace(
    ids=list("pqrs"),
    edges=np.array([[0, 1], [1, 2], [2, 3]]),
    y=np.array([0, 1, 0, 1]),
    x=np.arange(8).reshape(4, 2) / 4,
)


@pytest.mark.parametrize("form", FORMS)
@given(graphs())
def test_every_form_reads_back_the_same(form, g):
    graph = load_graph(**FORMS[form](g))
    assert graph.fingerprint == build_graph("", g.edges, g.y, g.x).fingerprint
    assert form not in NAMED_FORMS or form == "mat" or list(graph.node_ids) == g.ids


def test_pyg_data():
    torch = pytest.importorskip("torch")
    data = pytest.importorskip("torch_geometric.data").Data(
        x=torch.tensor(SMALL.x, dtype=torch.float32, requires_grad=True),
        edge_index=torch.tensor(SMALL.edges.T),
        y=torch.tensor(SMALL.y)[:, None],
        pos=torch.ones(4, 2),
    )
    graph = load_graph(data)
    assert graph.fingerprint == build_graph("", SMALL.edges, SMALL.y, SMALL.x).fingerprint
    assert "“pos”" in graph.notes[0]
    data.x = data.x.to_sparse()
    assert load_graph(data).fingerprint == graph.fingerprint


def test_networkx_karate_club():
    graph = load_graph(nx.karate_club_graph())
    assert (graph.num_edges, graph.class_names) == (78, ("Mr. Hi", "Officer"))
    assert any("“weight”" in note for note in graph.notes)
    shown = read(Request(node_link(nx.karate_club_graph(), "links")))
    assert (shown.columns.label, shown.nodes.columns) == ("club", ("node", "club"))
    assert shown.graph.fingerprint == graph.fingerprint


def test_vector_attributes_become_features():
    path = nx.path_graph(4)
    for v in path:
        path.nodes[v].update(x=SMALL.x[v], y=SMALL.y[v])
    assert (
        load_graph(path).fingerprint == build_graph("", SMALL.edges, SMALL.y, SMALL.x).fingerprint
    )


def test_gml_with_a_repeated_edge_and_labels_for_classes():
    nodes = "".join(f'node [ id {v} label "{"ab"[v % 2]}" ]\n' for v in range(4))
    text = f"graph\n[\n{nodes}" + "edge [ source 0 target 1 ]\n" * 2 + "]"
    graph = load_graph(Upload("g.gml", text.encode()))
    assert (graph.num_edges, graph.labels.tolist()) == (1, [0, 1, 0, 1])


@pytest.mark.parametrize("home", ["www.gexf.net/1.2draft", "www.gexf.net/1.3", "gexf.net/1.3"])
def test_gexf_with_an_undeclared_node(home):
    text = (
        f'<gexf xmlns="http://{home}"><graph><nodes><node id="a"/></nodes>'
        '<edges><edge source="a" target="b"/></edges></graph></gexf>'
    )
    graph = load_graph(Upload("g.gexf", text.encode()))
    assert graph.node_ids == ("a", "b") and "lacks: “b”" in graph.notes[0]
    with pytest.raises(InputError, match="More than one node has the id “a”"):
        load_graph(Upload("g.gexf", text.replace("<nodes>", '<nodes><node id="a"/>').encode()))


@pytest.mark.parametrize("kind", ["short", "listdouble", "vector_float"])
@pytest.mark.parametrize("form", ["graphml", "gexf"])
def test_an_attribute_of_an_unsupported_type_is_skipped(form, kind):
    graph = network(SMALL)
    nx.set_node_attributes(graph, "7", "odd")
    data = written("", lambda to: getattr(nx, f"write_{form}")(graph, to)).data.decode()
    data = re.sub(r'("odd" (attr\.)?type=)"string"', rf'\1"{kind}"', data)
    found = load_graph(Upload(f"g.{form}", data.encode()))
    assert found.fingerprint == load_graph(network(SMALL)).fingerprint
    assert any(f"“odd ({kind})”" in note for note in found.notes)


def graph_or_refusal(**parts):
    reading = read(Request(parts.get("source") or parts["edges"], parts.get("nodes")))
    assert (pickle.loads(pickle.dumps(reading)).graph is None) != (reading.error is None)
    try:
        graph = load_graph(**parts)
    except InputError as refusal:
        assert 10 < len(str(refusal)) < 2000
    else:
        assert len(set(graph.node_ids)) == graph.num_nodes == graph.features.shape[0]


PIECES = [*'01,,;\t \n\n\r".-#e[]\0é²', "id", "label", "source", "target", "NA", "1e999", "Total"]
BYTES = st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=40).map(
    lambda pieces: "".join(pieces).encode()
)


@settings(max_examples=200)
@given(BYTES, st.sampled_from(["csv", "csv", "csv", "xlsx", "npz", "gml", "gexf", "graphml", "gz"]))
def test_arbitrary_bytes(data, ending):
    upload = Upload(f"file.{ending}", data)
    graph_or_refusal(source=upload)
    graph_or_refusal(edges=Upload("edges.csv", b"0,1"), nodes=upload)


@pytest.mark.parametrize("form", FILES)
@given(st.floats(0, 1), st.integers(0, 8), BYTES.map(lambda data: data[:6]))
def test_damaged_files(form, where, cut, patch):
    parts = FILES[form](SMALL)
    part, file = parts.popitem()
    at = int(where * len(file.data))
    damaged = Upload(file.name, file.data[:at] + patch + file.data[at + cut :])
    graph_or_refusal(**parts, **{part: damaged})


def archive(name, members):
    def write(to):
        with zipfile.ZipFile(to, "w", zipfile.ZIP_DEFLATED) as packed:
            for member, data in members.items():
                packed.writestr(member, data)

    return written(name, write)


def overstated_array():
    header = {"descr": "<i8", "fortran_order": False, "shape": (10**11, 2)}
    data = written("", lambda to: npy.write_array_header_1_0(to, header)).data
    return archive("graph.npz", {"edges.npy": data})


def far_flung_sheet():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    return written("book.xlsx", book.save)


def echoing_sheet():
    rows = '<row><c t="s"><v>0</v></c></row>' * 2000
    text = f"<sst><si><t>{'a' * 10**6}</t></si></sst>"
    parts = {"workbook": "<a/>", "worksheets/sheet1": f"<a>{rows}</a>", "sharedStrings": text}
    return archive("book.xlsx", {f"xl/{part}.xml": xml for part, xml in parts.items()})


CELLS = {"Network": np.eye(3), "Label": np.array(["a", "b", "a"], object)}
ENTITIES = b'<!DOCTYPE g [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><graphml>&b;</graphml>'


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"source": overstated_array()}, "more than the file holds"),
        ({"source": echoing_sheet()}, "Too many characters"),
        ({"source": far_flung_sheet()}, "Too many cells"),
        ({"source": Upload("g.graphml", ENTITIES)}, "entities"),
        ({"source": npz(edges=np.array([[0, 1]], object))}, "pickled"),
        ({"source": npz(edges=[[0, 10**12]])}, "Too many nodes"),
        ({"source": npz(links=[[0, 1]])}, "It holds “links”"),
        ({"source": csr_npz(SMALL, adj_shape=[10**10] * 2)}, "Too many nodes"),
        ({"source": csr_npz(SMALL, attr_shape=[4, 10**10])}, "Too many columns"),
        ({"source": csr_npz(SMALL, adj_indices=[1, 2, 99])}, "cannot be read"),
        ({"source": csr_npz(SMALL, node_names=list("ppqr"))}, "“p” more than once"),
        ({"source": csr_npz(SMALL), "label_column": "y"}, "no columns"),
        ({"source": Upload("g.json", b"[1]")}, "“nodes”, and “links”"),
        ({"source": written("g.mat", lambda to: scipy.io.savemat(to, {"B": 1}))}, "holds “B”"),
        ({"source": written("g.mat", lambda to: scipy.io.savemat(to, CELLS))}, "“Label” is a MAT"),
        ({"source": Upload("g.json", b'{"nodes": [], "links": [{}]}')}, "not find 'source'"),
        ({"source": Upload("e.csv", b"0:1\n1:2")}, "--separator"),
        ({"source": Upload("g.pkl", b"0 1")}, "not a table"),
        ({"source": archive("g.zip", {"edges.csv": "0,1"})}, "Unpack it"),
        ({"source": "no/such.csv"}, "cannot be read as a file"),
        ({"source": "cora", "label_column": "x"}, "is complete"),
        ({"source": {"a": 1}}, "Give a data set's name"),
        ({}, "Give either"),
        ({"edges": [[0, 1.5]]}, "whole numbers"),
        ({"edges": [[0, 1], [2]]}, "differ in length"),
        ({"edges": [[0, 5]], "labels": [0, 1]}, "names node 5"),
        ({"edges": [[0, 1]], "labels": [0, 1], "features": np.eye(3)}, "2 labels, 3 rows"),
        ({"edges": [[0, 1]], "labels": [[1, 1], [0, 1]]}, "one-hot"),
        ({"edges": [[0, 1]], "labels": np.linspace(0, 1, 30)}, "holds no classes"),
    ],
)
def test_refusals(parts, message):
    with pytest.raises(InputError, match=message):
        load_graph(**parts)


def test_damage_that_crashes_scipy_is_a_refusal():
    sound = matlab(SMALL).data
    first_values = sound.index(b"Network") + 8  # their type code
    for name, data in (
        ("g.mat", sound[:first_values] + b"\xe4" + sound[first_values + 1 :]),
        ("g.mtx", matrix_market(SMALL).data[:-1] + b"\0\n"),
    ):
        with pytest.raises(InputError, match=name):
            load_graph(Upload(name, data))
    assert load_graph(Upload("g.mat", sound)).num_edges == 3


def test_pickled_extras_are_left_unopened():
    graph = load_graph(csr_npz(SMALL, class_names=np.array(["a", "b"], object)))
    assert graph.class_names == ("0", "1") and "ignored “class_names”" in graph.notes[0]


@pytest.mark.parametrize(
    ("limit", "value", "file", "message"),
    [
        ("MAX_FILE_BYTES", 100, Upload("e.csv", b"0,1\n" * 26), "Too many bytes"),
        ("MAX_FILE_BYTES", 100, Upload("e.csv.gz", gzip.compress(b"0,1\n" * 26)), "unpacks to"),
        ("MAX_UNPACKED_BYTES", 100, csr_npz(SMALL), "when unpacked"),
        ("MAX_UNPACKED_BYTES", 100, workbook(SMALL), "when unpacked"),
        ("MAX_UNPACKED_BYTES", 100, matlab(SMALL, do_compression=True), "when unpacked"),
        ("MAX_UNPACKED_BYTES", 10, parquet_tables(SMALL)["edges"], "when unpacked"),
        ("MAX_PARQUET_CELLS", 5, parquet_tables(SMALL)["edges"], "Too many cells"),
        ("MAX_NODES", 3, matrix_market(SMALL), "g.mtx: Too many nodes"),
        ("MAX_NETWORK_BYTES", 100, FILES["graphml"](SMALL)["source"], "limit for GraphML is 100"),
        ("MAX_EDGES", 10, Upload("e.csv", b"0,1\n" * 26), "Too many rows"),
        ("MAX_NODES", 3, FILES["graphml"](SMALL)["source"], "g.graphml: Too many nodes"),
        ("MAX_NODES", 3, FILES["gml"](SMALL)["source"], "g.gml: Too many nodes"),
        ("MAX_FEATURES", 1, workbook(SMALL), "Too many features"),
    ],
)
def test_limits(monkeypatch, limit, value, file, message):
    assert load_graph(file).num_edges
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=message):
        load_graph(file)
