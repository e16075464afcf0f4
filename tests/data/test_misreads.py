"""Input that invites a plausible but wrong graph, and honest input that only looks like it."""

import io
import json
import pickle
import re
import shlex

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from sample_tables import (
    CLEAN,
    EDGES,
    NODES,
    SAMPLES,
    body,
    dense,
    files,
    frame,
    load,
    noted,
    uploads,
)
from scipy import sparse

from drej_core import Config, load_graph, train
from drej_core.cli import build_parser
from drej_core.commands.common import chosen_graph
from drej_core.data.generate import generate_graph
from drej_core.errors import InputError
from drej_core.export.snippets import command_line, python_script
from drej_core.readers.inputs import Upload
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.request import Request, read

Y, X, PAIRS = CLEAN.labels, CLEAN.features, frame(EDGES).values
RNG = np.random.default_rng(0)


def saved(name, write):
    write(data := io.BytesIO())
    return Upload(name, data.getvalue())


def table(y, x):
    return pd.DataFrame(x).add_prefix("x").assign(label=y).rename_axis("id")


def graphml(y, x):
    graph = nx.Graph()
    graph.add_nodes_from(enumerate(table(y, x).to_dict("records")))
    graph.add_edges_from(PAIRS.tolist())
    return {"source": saved("g.graphml", lambda to: nx.write_graphml(graph, to))}


FORMS = {
    "csv": lambda y, x: uploads(edges=EDGES, nodes=table(y, x).to_csv()),
    "frames": lambda y, x: {"edges": frame(EDGES), "nodes": table(y, x)},
    "graphml": graphml,
    "arrays": lambda y, x: {"edges": PAIRS, "labels": y, "features": x},
    "sparse": lambda y, x: {"edges": PAIRS, "labels": y, "features": sparse.csr_array(x)},
    "npz": lambda y, x: {"source": saved("g.npz", lambda to: np.savez(to, edges=PAIRS, y=y, x=x))},
}
every_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


def answers(**parts):
    """The option asked for, and the graph under each answer."""
    with pytest.raises(AmbiguousInputError) as caught:
        load_graph(**parts)
    asked = pickle.loads(pickle.dumps(caught.value))
    assert f"--{asked.option.replace('_', '-')}" in str(asked)
    return asked, [load_graph(**parts, **{asked.option: it}) for it in asked.answers.values()]


def labelled(*labels):
    return uploads(edges="0,1", nodes=pd.DataFrame({"label": labels * 2}).to_csv(index_label="id"))


@pytest.mark.parametrize(
    ("sample", "words"),
    [
        ("rows_are_the_ids", ["row numbers"]),
        ("label_again_as_columns", ["“is_botany”, “is_geology”, “is_zoology”", "label away"]),
        ("summary_rows", ["“Average”, “SD”"]),
    ],
)
def test_samples_equal_clean_with_a_note(sample, words):
    graph = load_graph(**files(sample))
    assert graph.fingerprint == CLEAN.fingerprint and noted(graph, *words)


def test_samples_of_labels():
    graph = load_graph(**files("label_unknown"))
    assert (graph.num_classes, len(graph.labelled)) == (3, 54) and noted(graph, "“unknown”")
    assert load_graph(**files("label_unknown"), missing_labels=[]).num_classes == 4
    assert load_graph(**files("classes_that_look_missing")).fingerprint == CLEAN.fingerprint
    assert load_graph(**files("classes_that_look_missing"), missing="NA").num_classes == 2


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (("+", "-"), 2),
        (("K", "Na", "Cl"), 3),
        (("oak", "elm", "-", "NA", "Unlabeled", "not known", "n.a.", "???"), 2),
        (("A", "B", "NA"), 2),
        (("oak", "elm", r"\N"), 2),
        (("0", "1", "None", "unknown"), 2),
        (("-1", "0", "1", "2"), 3),
        (("-2", "-1", "0", "1", "2"), 5),
        (("97", "98", "99"), 3),
    ],
)
def test_a_word_is_judged_by_the_classes_beside_it(labels, classes):
    assert load_graph(**labelled(*labels)).num_classes == classes


@pytest.mark.parametrize(
    "labels",
    [
        ("mild", "severe", "none"),
        ("EMEA", "APAC", "NA"),
        ("0", "1", "-100"),
        ("known", "unknown"),
        ("alternative", "null"),
    ],
)
def test_a_word_that_may_be_a_class_is_asked_about(labels):
    asked, graphs = answers(**labelled(*labels, "?"))
    assert f"“{labels[-1]}”" in asked.question
    assert [labels[-1] in graph.class_names for graph in graphs] == [False, True]
    assert [graph.num_classes for graph in graphs] == [len(labels) - 1, len(labels)]


@every_form
def test_minus_one_beside_zero_and_one(form):
    _, (without, with_it) = answers(**form(Y - 1, X))
    assert (without.num_classes, len(without.labelled)) == (2, 60)
    assert with_it.fingerprint == CLEAN.fingerprint


def test_one_hot_labels_with_empty_rows_need_no_question():
    assert len(load_graph(edges=PAIRS, labels=np.eye(3)[Y, :2]).labelled) == 60


@every_form
def test_copies_of_the_label_and_ids_are_no_features(form):
    ids = [np.arange(90) + 100, RNG.permutation(90), RNG.integers(10**14, 10**15, 90)]
    x = np.column_stack([np.eye(3)[Y], X, 2.5 - Y, *ids])
    graph = load_graph(**form(Y, x))
    assert graph.fingerprint == CLEAN.fingerprint
    assert noted(graph, "label away") and noted(graph, "is an id")
    assert np.array_equal(dense(load_graph(**form(Y, x), keep="all-features")), x)


@pytest.mark.parametrize("name", ["userId", "ID_paper", "pmid", "Account no", "phone"])
def test_a_name_marks_a_short_id(name):
    ids = RNG.choice(9000, 90, replace=False) + 1000
    nodes = frame(NODES).assign(**{name: ids, "paid": ids}).to_csv(index=False)
    assert np.array_equal(load(nodes=nodes).features, np.column_stack([X, ids]))
    assert load(nodes=nodes, feature_columns=[name]).num_features == 1


def test_the_sample_with_a_second_id_and_a_copy_made_of_ticks():
    graph = load_graph(**files("second_id_column"))
    assert graph.num_features == 0 and noted(graph, "“account_id”", "is an id")
    ticks = frame(NODES).assign(plants=np.where(Y == 0, "1", "")).to_csv(index=False)
    assert load(nodes=ticks).fingerprint == CLEAN.fingerprint


@every_form
def test_honest_columns_are_untouched(form):
    rng = np.random.default_rng(1)
    columns = [
        10 * Y + rng.normal(size=90).round(2),
        np.where(np.arange(90) == 7, 1, Y == 0),
        rng.choice(10**6, 90, replace=False),
        1_700_000_000_000 + rng.choice(10**9, 90, replace=False),
        rng.integers(18, 80, 90),
        np.where(Y == 0, 5000.0 + np.arange(90), rng.random(90).round(2)),
        *rng.zipf(2, (20, 90)),
        *rng.lognormal(0, 3, (20, 90)).round(2),
        *(rng.zipf(2, (20, 90)) * (rng.random((20, 90)) < 0.15)),
        *np.eye(90)[:3],
    ]
    x = np.column_stack(columns)
    assert np.array_equal(dense(load_graph(**form(Y, x))), x)


@every_form
@pytest.mark.parametrize(("rows", "value"), [([5], 9999), ([5], -1e12), (range(5, 15), -999)])
def test_wild_cells_are_clipped_to_the_rest(form, rows, value):
    x, rest = X.copy(), np.delete(X[:, 1], rows)
    x[rows, 1] = value
    graph = load_graph(**form(Y, x))
    assert x[5, 1] == value and noted(graph, f"{value:.10g} lies far outside")
    assert np.array_equal(dense(load_graph(**form(Y, x), keep=["wild-cells"])), x)
    assert (
        dense(load_graph(**form(Y, x), missing=[int(value)]))[5, 1]
        == np.sort(rest)[(len(rest) - 1) // 2]
    )
    x[:, 1] = x[:, 1].clip(rest.min(), rest.max())
    assert np.array_equal(dense(graph), x)


def test_a_long_column_may_have_more_wild_values():
    x = np.random.default_rng(2).normal(size=600).round(2)
    x[:5] = 1e4, 2e4, 3e4, 4e4, 5e4
    graph = load_graph(edges=PAIRS, labels=np.arange(600) % 3, features=x)
    assert np.allclose(dense(graph)[:, 0], x.clip(max=x[5:].max())) and noted(graph, "4 more cells")


def test_the_sample_with_a_wild_cell_trains():
    graph = load_graph(**files("one_wild_cell"))
    assert noted(graph, "row 13, column “reading”: 9999")
    assert train(graph, Config()).test_accuracy >= 0.88


def test_thousands_or_decimals():
    asked, graphs = answers(**files("thousands_or_decimals"))
    assert "“income”" in asked.question
    assert [graph.features[:2, 0].tolist() for graph in graphs] == [[610, 9.5], [610, 9500]]
    answers(**uploads(edges="0,1", nodes="id;label;x\n0;a;12.500\n1;b;1.250"))
    assert load("0,1", "id,label,x\n0,a,12.500\n1,b,1.250").features[0, 0] == 12.5
    stored = pd.DataFrame({"label": ["a", "b"], "x": [1.234, 2], "z": ["0,5", "1,5"]})
    assert load_graph(edges=[[0, 1]], nodes=stored).features.tolist() == [[1.234, 0.5], [2, 1.5]]


def test_gml_exponents():
    graph = load_graph(SAMPLES / "gml_exponents" / "graph.gml")
    assert graph.num_features == 1 and graph.features[0, 0] == 0.00002
    text = 'graph [ node [ id 0 label "1e5" x -3E+2 ] node [ id 1 label "b" x 1.5e2 ] ]'
    graph = load_graph(Upload("g.gml", text.encode()), label_column="")
    assert graph.node_ids == ("1e5", "b") and graph.features.tolist() == [[-300], [150]]


def test_edges_and_nodes_that_count_from_different_numbers():
    _, (shifted, literal) = answers(**files("edges_count_from_one"))
    assert shifted.fingerprint == CLEAN.fingerprint and literal.num_nodes == 91
    from_one = frame(NODES).assign(id=np.arange(1, 91))
    assert answers(edges=PAIRS, nodes=from_one)[1][0].fingerprint == CLEAN.fingerprint
    arrays = {"edges": PAIRS + 1, "labels": Y, "features": X}
    with pytest.raises(AmbiguousInputError, match="count from 1 and the nodes from 0"):
        load_graph(**arrays)
    assert load_graph(**arrays, first_id=1).fingerprint == CLEAN.fingerprint


@pytest.mark.parametrize("form", ["graphml", "gexf", "json"])
def test_a_whole_graph_whose_edges_count_from_another_number(form):
    if write := getattr(nx, f"write_{form}", None):
        network = nx.Graph()
        network.add_nodes_from((node, {"class": int(label)}) for node, label in enumerate(Y))
        network.add_edges_from((PAIRS + 1).tolist())
        file = saved(f"g.{form}", lambda to: write(network, to))
        file = Upload(file.name, re.sub(rb'<node id="90".*?/>', b"", file.data))
    else:
        nodes = [{"id": str(node), "class": int(label)} for node, label in enumerate(Y)]
        links = [{"source": u, "target": v} for u, v in (PAIRS + 1).tolist()]
        file = Upload("g.json", json.dumps({"nodes": nodes, "links": links}).encode())
    _, (shifted, literal) = answers(source=file)
    assert np.array_equal(shifted.edges, CLEAN.edges) and np.array_equal(shifted.labels, Y)
    assert literal.num_nodes == 91 and noted(literal, "“90”")


def test_links_that_name_nodes_by_another_attribute():
    nodes = [{"name": f"p{node}", "class": int(label)} for node, label in enumerate(Y)]
    links = [{"source": f"p{u}", "target": f"p{v}"} for u, v in PAIRS]
    file = Upload("g.json", json.dumps({"nodes": nodes, "links": links}).encode())
    with pytest.raises(InputError, match="choose the id column"):
        load_graph(file)
    graph = load_graph(file, id_column="name")
    assert np.array_equal(graph.edges, CLEAN.edges) and graph.num_features == 0


def test_edges_whose_ends_are_the_index():
    grouped = frame(EDGES).assign(calls=3, minutes=5).groupby(["source", "target"]).sum()
    for edges in (grouped, saved("e.parquet", grouped.to_parquet)):
        assert load_graph(edges=edges, nodes=frame(NODES)).fingerprint == CLEAN.fingerprint


def test_parquet_with_lists_and_with_text_as_bytes():
    names = [CLEAN.class_names[label].encode() for label in Y]
    nodes = pd.DataFrame({"id": range(90), "label": names, "x": list(X)})
    graph = load_graph(edges=PAIRS, nodes=saved("n.parquet", nodes.to_parquet))
    assert graph.fingerprint == CLEAN.fingerprint and graph.class_names == CLEAN.class_names


def test_rows_as_ids():
    rows = files("rows_are_the_ids")
    assert load_graph(edges=PAIRS + 1, nodes=rows["nodes"]).fingerprint == CLEAN.fingerprint
    _, graphs = answers(edges=[[1, 89]], nodes=rows["nodes"])
    assert [graph.edges.tolist() for graph in graphs] == [[[1, 89]], [[0, 88]]]
    shuffled = frame(NODES).drop(columns="id").assign(age=RNG.choice(200, 90, replace=False))
    graph = load(nodes=shuffled.iloc[:, ::-1].to_csv(index=False))
    assert np.array_equal(graph.edges, CLEAN.edges) and graph.num_features == 4
    with pytest.raises(InputError, match="row 3 is followed by a gap"):
        load("0,1", "label\na\nb\n\na\nb\n")


@pytest.mark.parametrize("first", [0, 1])
def test_matrix_market_rows_are_the_nodes_whatever_those_count_from(first):
    matrix = saved("g.mtx", lambda to: scipy.io.mmwrite(to, CLEAN.adjacency.astype(int)))
    nodes = frame(NODES).assign(id=np.arange(90) + first)
    assert load_graph(edges=matrix, nodes=nodes).fingerprint == CLEAN.fingerprint
    assert load_graph(matrix, labels=Y, features=X).fingerprint == CLEAN.fingerprint


def test_summary_rows_and_nodes_that_only_sound_like_them():
    for nodes in (
        NODES.replace("x3\n", "x3\nTotal,,1,1,1\n"),
        NODES + "Durchschnitt,,1,1,1\n25%,,0,0,0\n",
        NODES.replace("\n30,", "\nMean of botany,botany,1,1,1\n30,"),
    ):
        assert load(nodes=nodes).fingerprint == CLEAN.fingerprint
    assert load_graph(**files("summary_rows"), keep="summary-rows").num_nodes == 92
    people = "id,label,x\nann,a,1\nbob,a,2\nsum,,3\nMax,,4\n"
    assert load("ann,sum", people).num_nodes == 4
    assert load("ann,Max", people + "mean,,2\nmin,,1\n").num_nodes == 4


def test_an_edge_of_weight_zero_is_no_edge():
    edges = pd.concat([frame(EDGES).assign(weight=0.5), frame("source,target,weight\n0,1,0")])
    network = nx.from_pandas_edgelist(edges, edge_attr=True)
    arrays = {"edges": edges.values[:, :2], "edge_weight": edges["weight"].values}
    for parts in (
        {"edges": edges},
        uploads(edges=edges.to_csv(index=False, sep=";", decimal=",")),
        {"source": saved("g.graphml", lambda to: nx.write_graphml(network, to))},
        {
            "source": Upload(
                "g.json", json.dumps(nx.node_link_data(network, edges="links")).encode()
            )
        },
        {"source": saved("g.npz", lambda to: np.savez(to, **arrays))},
        {"edges": saved("g.txt", lambda to: nx.write_edgelist(network, to))},
    ):
        graph = load_graph(**parts)
        assert graph.num_edges == 281 and noted(graph, "weight 0")
        assert load_graph(**parts, weight_column="").num_edges == 282
    _, graphs = answers(**uploads(edges=body(edges.to_csv(index=False))))
    assert [graph.num_edges for graph in graphs] == [281, 282]


def test_pyg_directions_and_weights():
    torch = pytest.importorskip("torch")
    data = pytest.importorskip("torch_geometric.data").Data(
        edge_index=torch.tensor([[0, 1, 1, 2], [1, 0, 2, 3]]), num_nodes=4
    )
    assert noted(load_graph(data), "2 one-way edges")
    data.edge_weight = torch.tensor([1.0, 1, 0, 0])
    graph = load_graph(data)
    assert graph.num_edges == 1 and not noted(graph, "one-way")


@pytest.mark.parametrize(("word", "encoding"), [("植物学", "gbk"), ("ботаника", "cp1251")])
def test_other_code_pages_are_asked_about(word, encoding):
    nodes = NODES.replace("botany", word).encode(encoding)
    with pytest.raises(
        AmbiguousInputError, match=f"nodes.csv(?s:.*)“{word}”: --encoding {encoding}"
    ):
        load(nodes=nodes)
    assert load(nodes=nodes, encoding=encoding).class_names[0] == word


@pytest.mark.parametrize(
    "option", [{"separator": "::"}, {"decimal": ";"}, {"encoding": "hex"}, {"first_id": "a"}]
)
def test_bad_options_are_refused_by_name(option):
    with pytest.raises(InputError, match=next(iter(option))):
        load(**option)


def test_options_come_back_through_the_command_and_the_script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nodes = "id:label:x\n0:-1:1.500\n1:0:k.Ä.\n2:1:3\n".encode("cp850")
    request = Request(**uploads(edges="a:b\n1:2\n2:3\n", nodes=nodes)).choosing(
        separator=":", decimal=",", encoding="cp850", missing="k.Ä.", missing_labels=[], first_id=1
    )
    for file in (request.edges, request.nodes):
        (tmp_path / file.name).write_bytes(file.data)
    reading = read(pickle.loads(pickle.dumps(request)))
    assert reading.graph.features.tolist() == [[1500], [3], [3]] and reading.graph.num_classes == 3
    words = shlex.split(command_line(reading.keywords, Config()))[1:]
    assert chosen_graph(build_parser().parse_args(words)).fingerprint == reading.graph.fingerprint
    script = {}
    exec(python_script(reading.keywords, Config()).split("\nrun =")[0], script)
    assert script["graph"].fingerprint == reading.graph.fingerprint


@pytest.mark.parametrize("role", ["id_column", "label_column"])
def test_a_chosen_feature_that_becomes_the_id_or_label_leaves_the_features(role):
    column = np.arange(90) if role == "id_column" else Y
    nodes = frame(NODES).assign(other=column).to_csv(index=False)
    request = Request(**uploads(edges=EDGES, nodes=nodes)).choosing(feature_columns=["x1", "other"])
    reading = read(request.choosing(**{role: "other"}))
    assert reading.columns.features == reading.keywords["feature_columns"] == ("x1",)
    assert np.array_equal(reading.graph.features, X[:, :1])


def test_the_generator_says_when_it_falls_short_of_the_degree():
    graph = generate_graph(50, classes=10, degree=30, within=1)
    assert noted(graph, f"mean degree is {graph.degrees.mean():.1f}, not 30")
    assert generate_graph(2000, degree=30).notes == ()


@every_form
def test_a_common_code_for_missing_is_a_question(form):
    coded, blank = np.array(X), np.array(X)
    coded[::3, 0], blank[::3, 0] = -9999, np.nan
    asked, (missing, measured) = answers(**form(Y, coded))
    assert asked.option == "missing" and dense(measured)[0, 0] == -9999
    assert np.array_equal(dense(missing), dense(load_graph(edges=PAIRS, labels=Y, features=blank)))


def test_edges_in_an_unnamed_index_are_refused():
    edges = pd.DataFrame({"p": 1, "q": 2}, pd.MultiIndex.from_arrays(PAIRS.T))
    with pytest.raises(InputError, match="reset_index"):
        load_graph(edges=edges)


MATRIX = Upload("g.mtx", b"%%MatrixMarket matrix coordinate pattern general\n4 4 1\n1 2\n")


@pytest.mark.parametrize("ids", ["id,", ""])
def test_no_feature_becomes_the_id_for_holding_a_matrixs_row_numbers(ids):
    rows = zip("pqrs", ["2,oak", "7,elm", "1,oak", "30,elm"], strict=True)
    text = f"{ids}age,class\n" + "".join(
        f"{name + ',' if ids else ''}{row}\n" for name, row in rows
    )
    graph = load_graph(edges=MATRIX, **uploads(nodes=text))
    assert graph.features.shape == (4, 1) and graph.edges.tolist() == [[0, 1]]
    assert "".join(graph.node_ids) == ("pqrs" if ids else "1234")


def with_matrix(header, ids, **options):
    """Four nodes, of which the matrix links its first two."""
    rows = (f"{name},{['oak', 'elm'][row % 2]}\n" for row, name in enumerate(ids.split()))
    return load_graph(edges=MATRIX, **uploads(nodes=f"{header},class\n{''.join(rows)}"), **options)


@pytest.mark.parametrize(
    ("ids", "linked", "note"),
    [
        ("3 1 4 2", [1, 3], "in the order of “id”"),
        ("09 07 10 08", [1, 3], "in the order of “id”"),
        ("3 1 44 2", [0, 1], "in the table's order"),
    ],
)
def test_a_matrix_says_in_which_order_it_took_the_nodes(ids, linked, note):
    graph = with_matrix("id", ids)
    assert graph.edges.tolist() == [linked] and noted(graph, note)


def test_a_ranking_beside_a_matrix_is_not_taken_for_the_id_unasked():
    table = "name,rank", "p,3 q,1 r,4 s,2"
    with pytest.raises(AmbiguousInputError, match="“rank” numbers the nodes") as asked:
        with_matrix(*table)
    by_rank, by_row = (with_matrix(*table, id_column=it) for it in asked.value.answers.values())
    assert (by_rank.edges.tolist(), by_row.edges.tolist()) == ([[1, 3]], [[0, 1]])


@pytest.mark.parametrize("ids", ["p q r", "p q r s t"])
def test_a_matrix_needs_one_row_for_each_node(ids):
    with pytest.raises(InputError, match="one of each for every node"):
        with_matrix("id", ids)


def test_a_matrix_takes_no_first_id():
    assert noted(with_matrix("id", "p q r s", first_id=0), "ignored the first id")
