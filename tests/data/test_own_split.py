"""A user's own split, in each form that people keep it in."""

import io
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sample_tables import CLEAN, EDGES, NODES, files, frame

from drej_core.cli import main
from drej_core.data.splits import split_nodes
from drej_core.export.tables import as_csv, graph_tables
from drej_core.readers.inputs import Upload
from drej_core.readers.loading import load_graph
from drej_core.readers.questions import AmbiguousInputError

PARTS = np.random.default_rng(0).integers(-1, 3, (2, 90))  # two splits; -1 is in no part
WORDS = np.array(["train", "val", "test", ""])[PARTS[0]]


def masks(form, parts=PARTS[0]):
    return {form.format(word): parts == k for k, word in enumerate(["train", "val", "test"])}


def from_tables(columns, **options):
    return load_graph(edges=frame(EDGES), nodes=frame(NODES).assign(**columns), **options)


def from_npz(arrays, **options):
    file = io.BytesIO()
    np.savez(file, edges=CLEAN.edges, x=CLEAN.features, y=CLEAN.labels, **arrays)
    return load_graph(Upload("g.npz", file.getvalue()), **options)


def from_pyg(arrays, **options):
    torch, pyg = pytest.importorskip("torch"), pytest.importorskip("torch_geometric.data")
    arrays = arrays | {"edge_index": CLEAN.edges.T, "x": CLEAN.features, "y": CLEAN.labels}
    return load_graph(pyg.Data(**{key: torch.tensor(it) for key, it in arrays.items()}), **options)


def from_graphml(columns, **options):
    network = nx.Graph()
    network.add_nodes_from(frame(NODES).assign(**columns).set_index("id").to_dict("index").items())
    network.add_edges_from(CLEAN.edges.tolist())
    return load_graph(
        Upload("g.graphml", "".join(nx.generate_graphml(network)).encode()), **options
    )


@pytest.mark.parametrize(
    ("read", "split", "count"),
    [
        (from_tables, {"split": WORDS}, 1),
        (from_tables, {"Split": np.array(["TRAINING", "Dev", "testing", "NA"])[PARTS[0]]}, 1),
        (from_tables, masks("{}_mask"), 1),
        (from_tables, masks("{}"), 1),
        (from_tables, {name: it.astype(int) for name, it in masks("is_{}").items()}, 1),
        (from_tables, {"set": WORDS}, 1),
        (from_tables, {"split_0": WORDS, "split_1": WORDS[::-1]}, 1),
        (from_tables, masks("{}_mask_0") | masks("{}_mask_1", PARTS[1]), 2),
        (from_graphml, {"split": WORDS}, 1),
        (from_graphml, masks("{}_mask"), 1),
        (from_pyg, masks("{}_mask"), 1),
        (from_pyg, masks("{}_mask", PARTS.T), 2),
        (from_npz, masks("{}_masks", PARTS), 2),
        (from_npz, {name: np.flatnonzero(it) for name, it in masks("idx_{}").items()}, 1),
    ],
)
def test_each_form_gives_the_split_and_no_feature(read, split, count):
    graph, ignoring = read(split), read(split, split_column="")
    assert graph.splits.tolist() == PARTS[:count].tolist()
    assert any("Took the split from" in note for note in graph.notes)
    assert ignoring.splits is None
    assert graph.data_fingerprint == ignoring.data_fingerprint == CLEAN.data_fingerprint


@pytest.mark.parametrize(
    ("read", "split", "cause"),
    [
        (from_tables, {"split": np.where(WORDS == "val", "train", WORDS)}, "no labelled valid"),
        (from_tables, {"split": np.where(WORDS == "val", "held", WORDS)}, "row .*“held” is not"),
        (from_tables, {"split": PARTS[0]}, "“2” is not train, val or test"),
        (from_tables, {"set": np.where(WORDS == "val", "train", WORDS)}, "no labelled valid"),
        (from_tables, {"is_train": PARTS[0] == 0}, "no labelled validation"),
        (from_tables, masks("is_{}") | {"is_test": 2}, "“2” is not 0, 1"),
        (from_tables, masks("is_{}") | {"is_test": True}, "and the test nodes"),
        (from_pyg, {"train_mask": PARTS[0] == 0}, "no labelled validation"),
        (from_npz, masks("{}_mask") | {"val_mask": np.ones(89)}, "“val_mask”.* neither"),
        (from_npz, masks("{}_idx") | {"val_idx": np.array([3, 90])}, "from 0 to 89"),
    ],
)
def test_a_faulty_split_is_a_question_whose_answer_loads(read, split, cause):
    with pytest.raises(AmbiguousInputError, match=cause) as asked:
        read(split)
    (answer,) = asked.value.answers.values()
    assert read(split, **{asked.value.option: answer}).fingerprint == CLEAN.fingerprint


def test_another_column_is_offered_and_then_is_not_the_label():
    nodes = frame(NODES).rename(columns={"label": "field"}).assign(split=1, fold=WORDS)
    with pytest.raises(AmbiguousInputError, match="--split-column fold"):
        load_graph(edges=frame(EDGES), nodes=nodes, label_column="field")
    graph = load_graph(edges=frame(EDGES), nodes=nodes, split_column="fold")
    assert graph.fingerprint == from_tables({"split": WORDS}).fingerprint


def test_a_mask_without_a_number_holds_for_every_split():
    first, swapped = PARTS[0], np.array([1, 0, 2, -1])[PARTS[0]]
    columns = masks("{}_mask1", first) | masks("{}_mask2", swapped)
    del columns["test_mask2"]
    columns["test_mask"] = columns.pop("test_mask1")
    assert from_tables(columns).splits.tolist() == [first.tolist(), swapped.tolist()]


def test_a_lone_is_valid_stays_a_feature():
    graph = from_tables({"is_valid": PARTS[0] == 0, "test": PARTS[1]})
    assert graph.splits is None and graph.num_features == 5


def test_the_sample_trains_on_its_split_and_reports_and_exports_it(capsys):
    paths = files("own_split")
    graph, typed = load_graph(**paths), pd.read_csv(paths["nodes"])["split"]
    parts = {name: np.flatnonzero(typed.str.startswith(name)) for name in ("train", "val", "test")}
    assert all(map(np.array_equal, split_nodes(graph, 7), parts.values(), strict=True))

    assert main(["inspect", "--json", *(f"--{role}={path}" for role, path in paths.items())]) == 0
    sizes = {name: len(nodes) for name, nodes in parts.items()}
    assert json.loads(capsys.readouterr().out)["splits"] == [sizes]

    edges, nodes = (Upload("t.csv", as_csv(table)) for table in graph_tables(graph))
    assert load_graph(edges=edges, nodes=nodes).fingerprint == graph.fingerprint


@pytest.mark.parametrize("mark", ";,|")
@pytest.mark.parametrize("rows", ["0; a", "a 0;", "0; a\n0; b\na b", "a;b 0;\nb;c 0;"])
def test_a_spaced_edge_list_may_have_other_separators_in_its_ids(rows, mark):
    rows = rows.replace(";", mark)
    graph = load_graph(edges=Upload("e.txt", f"source target\n{rows}\n".encode()))
    found = {frozenset(graph.node_ids[end] for end in edge) for edge in graph.edges}
    assert found == {frozenset(row.split()) for row in rows.split("\n")}


def test_a_class_that_the_split_never_trains_on_is_named():
    def notes(words):
        return [it for it in from_tables({"split": words}).notes if "no training node" in it]

    moved = np.where((CLEAN.labels == 1) & (WORDS == "train"), "test", WORDS)
    [note] = notes(moved)
    assert note.endswith(f": “{CLEAN.class_names[1]}”.")
    assert notes(WORDS) == notes(np.where(CLEAN.labels == 1, "", WORDS)) == []
