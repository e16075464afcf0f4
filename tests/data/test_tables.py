import csv
import gzip
import io
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sample_tables import (
    CLEAN,
    EDGES,
    NODES,
    body,
    counts,
    dense,
    files,
    frame,
    load,
    noted,
    uploads,
    workbook,
)

from drej_core.errors import InputError
from drej_core.paths import assets_folder
from drej_core.readers.inputs import NO_COLUMN, Columns, Upload
from drej_core.readers.loading import load_graph
from drej_core.readers.options import Options
from drej_core.readers.request import Request, read


def test_clean_sample_is_what_the_file_says():
    rows = list(csv.reader(io.StringIO(body(NODES))))
    assert counts(CLEAN) == (90, 281, 3, 3) and CLEAN.notes == ()
    assert CLEAN.features.tolist() == [list(map(float, row[2:])) for row in rows]
    assert [CLEAN.class_names[label] for label in CLEAN.labels] == [row[1] for row in rows]
    assert sorted(CLEAN.edges.tolist()) == sorted(map(sorted, frame(EDGES).values.tolist()))
    lengths = nx.all_pairs_shortest_path_length(nx.Graph(CLEAN.edges.tolist()), 2)
    assert sum(list(found.values()).count(2) for _, found in lengths) == 2004


@pytest.mark.parametrize(
    "sample",
    [
        "repeated_edges",
        "gaps_in_ids",
        "ids_that_look_like_values",
        "comments_no_header",
        "european_spreadsheet",
        "text_stays_text",
    ],
)
def test_samples_equal_clean_and_keep_their_text(sample):
    graph = load_graph(**files(sample))
    assert graph.fingerprint == CLEAN.fingerprint
    lines = files(sample)["nodes"].read_text("utf-8").splitlines()[-90:]
    typed = [tuple(re.split("[,;]", line)[:2]) for line in lines]
    assert typed == [
        (i, graph.class_names[c]) for i, c in zip(graph.node_ids, graph.labels, strict=True)
    ]


@pytest.mark.parametrize(
    ("sample", "expected", "labelled", "note"),
    [
        ("repeated_edges", (90, 281, 3, 3), 90, "2 loops"),
        ("repeated_edges", (90, 281, 3, 3), 90, "286 repeated"),
        ("endpoint_not_in_nodes", (91, 282, 3, 3), 90, "“stray”"),
        ("some_labels_missing", (90, 281, 3, 3), 72, "18 nodes"),
        ("class_of_one", (90, 281, 3, 4), 90, "“mycology”"),
        ("no_features", (90, 281, 0, 3), 90, "structure alone"),
    ],
)
def test_samples_with_notes(sample, expected, labelled, note):
    graph = load_graph(**files(sample))
    assert (counts(graph), len(graph.labelled)) == (expected, labelled)
    assert noted(graph, note)


def test_features_keep_their_scale():
    assert load_graph(**files("feature_scales")).features[0].tolist() == [
        1141000,
        -0.00082,
        2000.88,
    ]


@pytest.mark.parametrize(
    ("sample", "message"),
    [("label_is_a_measurement", "“label” holds no classes"), ("id_twice", "“12”.* 14 and 92")],
)
def test_refused_samples_can_still_be_previewed(sample, message):
    with pytest.raises(InputError, match=message):
        load_graph(**files(sample))
    shown = read(
        Request(**uploads(**{part: path.read_bytes() for part, path in files(sample).items()})),
        rows=3,
    )
    assert shown.columns == Columns("source", "target", "id", "label", ("x1", "x2", "x3"))
    assert {row: cells[2] for row, cells in shown.nodes.head.items()} == {
        2: "2.41",
        3: "-0.68",
        4: "-0.47",
    }
    assert shown.edges.num_rows == 281


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (("texas/out1_graph_edges.txt", "texas/out1_node_feature_label.txt"), (183, 279, 1703, 5)),
        (("lastfm/edges.csv", "lastfm/target.csv"), (7624, 27806, 0, 18)),
        (("citeseer.npz",), (3312, 4536, 3703, 6)),
        (("dblp.npz",), (17716, 52867, 1639, 4)),
        (("amazon_photo.npz",), (7650, 119081, 745, 8)),
    ],
)
def test_public_graphs_as_users_bring_them(public_data, parts, expected):
    paths = [public_data / "user_files" / part for part in parts]
    assert counts(load_graph(**dict(zip(("edges", "nodes"), paths, strict=False)))) == expected


def test_texas_from_text_is_texas_from_arrays(public_data):
    edges, nodes = sorted((public_data / "user_files" / "texas").iterdir())
    graph = load_graph(edges=edges, nodes=nodes)
    arrays = load_graph(public_data / "datasets" / "texas.npz")
    assert graph.fingerprint == arrays.data_fingerprint and len(arrays.splits) == 10
    assert noted(graph, "16 loops")


def test_templates_load():
    folder = assets_folder() / "templates"
    graph = load_graph(edges=folder / "edges.csv", nodes=folder / "nodes.csv")
    assert (graph.num_nodes, graph.num_features, len(graph.labelled)) == (60, 3, 54)
    assert len(graph.notes) == 1 and noted(graph, "No label on 6 nodes")


WAYS_TO_SAVE = {
    "tabs": lambda t: t.replace(",", "\t"),
    "tabs under a title": lambda t: "My export\n" + t.replace(",", "\t"),
    "bars": lambda t: t.replace(",", " | "),
    "aligned": lambda t: t.replace(",", "   ").replace("\n", " \n "),
    "tabs and spaces": lambda t: t.replace(",", " ").replace("1 ", "1\t"),
    "spaces and decimal commas": lambda t: t.replace(",", " ").replace(".", ","),
    "space after comma": lambda t: "My export\n" + t.replace(",", ", "),
    "quoted": lambda t: re.sub(r"[^,\n]+", r'"\g<0>" ', t),
    "quoted decimal commas": lambda t: re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', t),
    "old Mac": lambda t: t.replace("\n", "\r"),
    "UTF-16": lambda t: t.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": lambda t: ("Übersicht März\n" + t).encode("cp1252"),
    "capitals": str.upper,
    "no header": body,
    "commented header": lambda t: "# " + t,
    "details above": lambda t: "sep=,\nName,Survey\nYear,2024\n\n" + t,
    "empty rows and columns": lambda t: "," + t.replace("\n", ",,\n,,\n,"),
    "header again": lambda t: t.replace("\n5,", "\n" + t.split("\n")[0] + "\n5,", 1),
    "total": lambda t: t + "Total,17\n",
    "remark below": lambda t: t + "\nExported on Monday\n",
    "pandas index": lambda t: frame(t).to_csv(),
    "minus sign": lambda t: t.replace("-", "−"),
    "ids as floats": lambda t: re.sub(r"(?m)^(\d+),", r"\1.0,", t),
    "ids as exponents": lambda t: re.sub(r"(?m)^\d+", lambda m: f"{int(m[0]):.18e}", t),
}


@pytest.mark.parametrize("part", ["edges", "nodes"])
@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_other_ways_to_save_give_the_same_graph(way, part):
    saved = WAYS_TO_SAVE[way]({"edges": EDGES, "nodes": NODES}[part])
    assert load(**{part: saved}).fingerprint == CLEAN.fingerprint


@pytest.mark.parametrize(
    ("change", "note"),
    [
        ({"nodes": NODES.replace("botany", "Botany.", 1)}, "merged “botany”, “Botany.”"),
        ({"nodes": NODES.replace("id,label", "person,team")}, "took column “team”"),
        ({"nodes": frame(NODES).assign(town="Oslo").to_csv(index=False)}, "“town”"),
        ({"nodes": frame(NODES).assign(label_id=CLEAN.labels).to_csv(index=False)}, "“label_id”"),
        ({"nodes": frame(NODES).assign(mask=True).to_csv(index=False)}, "“mask”"),
        ({"edges": frame(EDGES).assign(weight=0.5).iloc[:, ::-1].to_csv(index=False)}, "“weight”"),
        ({"edges": EDGES.replace("target\n", "target\n(id),(id)\n")}, "row 2"),
        ({"edges": body(EDGES).replace(",", " knows ")}, "“column 2”"),
        ({"edges": EDGES + "3,NA\n4,\n5,NA\n"}, "3 rows without two nodes"),
        ({"edges": EDGES.replace("source,target", "person,friend")}, "took row 1 for the header"),
        ({"edges": body(EDGES).replace(",", " ").replace("\n", " {'w': 1}\n")}, "ignored 2 col"),
    ],
)
def test_what_is_changed_or_ignored_is_noted(change, note):
    graph = load(**change)
    assert graph.fingerprint == CLEAN.fingerprint
    assert noted(graph, note)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"nodes": NODES.replace("2.41", "2.4l", 1)}, "row 2, column “x1”: “2.4l” is not a number"),
        ({"nodes": NODES.replace("2.41", "1e999", 1)}, "row 2, column “x1”.* not finite"),
        ({"nodes": NODES.replace("2.41", "2,41", 1)}, "row 2 has more cells"),
        ({"nodes": NODES.replace("geology", '"geology', 1)}, "row 3 is never closed"),
        ({"nodes": 'id,label,x\n0,a,"1,234"\n3,b,"5,678"\n'}, "row 2.*decimal or thousands"),
        ({"nodes": 'id,label,x\n0,a,"1,2,3"\n3,b,"1,2,3,4"\n'}, "row 3.*has 4 values"),
        ({"nodes": "id,a,b\n0,p,x\n1,p,y\n2,q,x\n3,q,y\n"}, "any of the columns “a”, “b”"),
        ({"nodes": "id,label\nann,a\nbob,b\n"}, "No node in edges.csv"),
        ({"nodes": NODES.replace("geology,", "", 1)}, "row 3 has fewer cells"),
        ({"nodes": "age,label\n3,a\n95,b\n96,a\n97,b\n"}, "Only 1 node.*the id column"),
        ({"nodes": "id,label\n"}, "holds no nodes"),
        ({"nodes": b""}, "nodes.csv is empty"),
        ({"edges": NODES, "nodes": EDGES}, "looks like a node table"),
        ({"nodes": EDGES}, "looks like an edge table"),
        ({"edges": EDGES.replace("0,7", "0;7")}, "row 3: “0;7” is not separated"),
        ({"edges": "source\n0\n1\n"}, "two different columns"),
        ({"edges": "source,target\n0,\n1,\n"}, "No row"),
        ({"edges": pd.DataFrame(1 - np.eye(5, dtype=int)).to_csv()}, "adjacency matrix"),
        ({"edges": "0 1 2 3 4\n1 2\n2 3 4\n3 4\n4 0\n5 0\n"}, "adjacency list"),
        ({"edges": "0 1 2 3 4\n1 2 3 4 5\n"}, "two rows"),
        ({"label_column": "colour"}, "no column “colour”. Its columns are “id”"),
        ({"label_column": "label", "feature_columns": ["label"]}, "both the label and a feature"),
    ],
)
def test_ambiguous_tables_are_refused_with_the_place_and_cause(change, message):
    with pytest.raises(InputError, match=message):
        load(**change)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "2,5"], [1234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234", "0.345"], [1.234, 0.345]),
        (["1.234.567,5", "1 000"], [1234567.5, 1000]),
        (["50%", "$1,200.50", "(3)"], [0.5, 1200.5, -3]),
        (["TRUE", "false"], [1, 0]),
        (["1001", "n/a", "1003", "1002", ""], [1001, 1002, 1003, 1002, 1002]),
        (["1", "", "1"], [1, 0, 1]),
        (["[1.5 2]", "[3, 4]"], [1.5, 2, 3, 4]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    nodes = "id;label;x\n" + "".join(f"{i};a;{cell}\n" for i, cell in enumerate(cells))
    assert dense(load("0,1", nodes)).ravel().tolist() == values


def test_other_columns_settle_the_decimal_mark():
    graph = load("0,1", "id;label;x;y\n0;a;1.234;0,5\n1;b;5.678;1,5\n")
    assert graph.features.tolist() == [[1234, 0.5], [5678, 1.5]]


@pytest.mark.parametrize(
    ("cells", "names", "labels"),
    [
        (["10", "2", "2.0", "-1"], ("2", "10"), [1, 0, 0, -1]),
        (["1", "-1", "1"], ("-1", "1"), [1, 0, 1]),
        (["AA", "Aa", "aa", "N/A"], ("AA", "Aa", "aa"), [0, 1, 2, -1]),
    ],
)
def test_labels(cells, names, labels):
    graph = load("0,1", "id,label\n" + "".join(f"{i},{c}\n" for i, c in enumerate(cells)))
    assert (graph.class_names, graph.labels.tolist()) == (names, labels)


def test_the_id_column_is_the_one_that_the_edges_use():
    gephi = "Id,Label,class\n" + "".join(f"{i},name {i},{i % 2}\n" for i in range(12))
    graph = load("source,target\nname 0,Name 3\nname 1,name 2\n", gephi)
    assert graph.edges.tolist() == [[1, 2], [0, 3]] and graph.class_names == ("0", "1")
    numbered = load("1,2\n2,3\n", ",paper,label\n0,1,a\n1,2,a\n2,3,b\n3,4,b\n")
    assert numbered.node_ids == ("1", "2", "3", "4") and numbered.num_features == 0


def test_the_user_can_correct_every_guess():
    edges, nodes = "w,a,b\n9,x,y\n9,y,z\n", "n,label,kind,town\nx,.5,p,Oslo\ny,2,q,Rome\nz,7,p,Oslo"
    ends = {"source_column": "a", "target_column": "b"}
    graph = load(edges, nodes, **ends, label_column="KIND", feature_columns=["label", "town"])
    assert graph.labels.tolist() == [0, 1, 0] and graph.edges.tolist() == [[0, 1], [1, 2]]
    assert graph.features.tolist() == [[0.5, 1, 0], [2, 0, 1], [7, 1, 0]]
    assert load(edges, nodes, **ends, label_column=NO_COLUMN).num_classes == 0
    options = Options(**ends, label_column="kind")
    shown = read(Request(**uploads(edges=edges, nodes=nodes), options=options))
    assert shown.columns == Columns("a", "b", "n", "kind", ("label",), weight="w")


@pytest.mark.parametrize(
    ("edges", "ids"),
    [
        ("ann,bob\nbob,cy\n", ("ann", "bob", "cy")),
        ("person,friend\nann,bob\n", ("ann", "bob")),
        ("u v\nv w\n", ("u", "v", "w")),
        ("a u\nu v\nv a\n", ("a", "u", "v")),
        ("source,target\nsource,a\na,target\n", ("source", "a", "target")),
        ("# tags\n#rust,#go\n#go,NA\n", ("#rust", "#go", "NA")),
    ],
)
def test_an_edge_table_alone(edges, ids):
    graph = load(edges, None)
    assert graph.node_ids == ids and len(graph.labelled) == 0


def test_numbered_edges_alone_equal_the_array():
    assert load(nodes=None).fingerprint == load_graph(edges=frame(EDGES).values).fingerprint


def test_workbooks_and_gzip():
    edges, nodes, cover = frame(EDGES), frame(NODES), pd.DataFrame({"About": ["A survey"]})
    named = load_graph(workbook(Cover=cover, Nodes=nodes, Edges=edges))
    assert named.fingerprint == CLEAN.fingerprint and noted(named, "“Cover”")
    assert load_graph(workbook(one=nodes, two=edges)).fingerprint == CLEAN.fingerprint
    packed = Upload("edges.csv.gz", gzip.compress(EDGES.encode()))
    assert load_graph(edges=packed, nodes=workbook(a=nodes)).fingerprint == CLEAN.fingerprint
    with pytest.raises(InputError, match="sheet “a”: id “0” is in rows 4 and 5"):
        load_graph(edges=packed, nodes=workbook(a=nodes.iloc[[0, 0]]))
    with pytest.raises(InputError, match="Which sheet holds the nodes"):
        load_graph(edges=packed, nodes=workbook(a=nodes, b=nodes))
    book = workbook(a=nodes[:5], b=nodes, c=edges[:5], d=edges)
    assert load_graph(book, edge_sheet="d", node_sheet="b").fingerprint == CLEAN.fingerprint


def test_a_wide_table():
    x = np.random.default_rng(0).random((40, 3000)) < 0.02
    nodes = pd.DataFrame(x.astype(int)).assign(label=np.arange(40) % 2).to_csv(index_label="id")
    assert np.array_equal(dense(load("0,1", nodes)), x)
