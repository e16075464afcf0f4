"""A run on other graphs. A node far from every change must keep the run's own probabilities."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sample_tables import CLEAN, EDGES, NODES, files, frame
from scipy import sparse

from drej_core import Config, InputError, load_graph, load_run, predict, save_run, train
from drej_core.cli import main
from drej_core.data.graph import build_graph
from drej_core.nn.catalogue import MODELS
from drej_core.training.provenance import named_after
from drej_core.training.storage import encode_run

QUICK = Config(max_epochs=4)
TOWNS = np.random.default_rng(0).choice(["Oslo", "Lima", "Pune"], 90)


def saved(graph, config=QUICK):
    return load_run(encode_run(train(graph, config)))


def table_graph(nodes, **options):
    return load_graph(edges=frame(EDGES), nodes=nodes, **options)


def assert_as_trained(probabilities, run):
    np.testing.assert_allclose(probabilities, run.probabilities, atol=2e-5)


@pytest.mark.parametrize("model", [name for name, it in MODELS.items() if not it.reads_labels])
def test_every_model_gives_its_own_probabilities_without_the_labels(model):
    run = saved(CLEAN, Config(model=model, max_epochs=4))
    found = predict(run, table_graph(frame(NODES).drop(columns="label")))
    assert_as_trained(found.probabilities, run)
    assert found.class_names == CLEAN.class_names and (found.predictions == run.predictions).all()


@pytest.mark.parametrize(
    "settings",
    [{}, {"feature_scaling": "rows"}, {"feature_scaling": "raw"}, {"norm": "batch"}],
    ids=str,
)
@pytest.mark.parametrize("trained_sparse", [True, False])
def test_unlike_newcomers_do_not_move_the_scaling(trained_sparse, settings):
    rng = np.random.default_rng(1)
    few, many = (rng.random((400, 12)) * (rng.random((400, 12)) < share) for share in (0.15, 0.9))
    old, new = (few[:90], 5 * many) if trained_sparse else (many[:90], 5 * few)
    old[:, 0] = rng.normal(100, 1, 90)
    graph = build_graph("", CLEAN.edges, CLEAN.labels, old)
    grown = build_graph("", CLEAN.edges, np.full(490, -1), np.vstack([old, new]))
    assert sparse.issparse(graph.features) == trained_sparse != sparse.issparse(grown.features)
    run = saved(graph, QUICK.but(**settings))
    assert_as_trained(predict(run, grown).probabilities[:90], run)


def test_rows_columns_text_values_and_classes_may_come_in_any_order():
    nodes = frame(NODES).assign(town=TOWNS)
    run = saved(table_graph(nodes, feature_columns=["x1", "x2", "x3", "town"]))
    loner = nodes[:1].assign(id=1000, town="Kyiv", label="poetry")
    shuffled = pd.concat([loner, nodes[::-1]])
    found = predict(run, table_graph(shuffled, feature_columns=["town", "x3", "x1", "x2"]))
    assert_as_trained(found.probabilities[:0:-1], run)
    assert found.class_names == CLEAN.class_names
    assert "“town=Kyiv”" in found.notes[0] and "“poetry”" in found.notes[1]

    alone = {"edges": [[1000, 1001]], "feature_columns": ["x1", "x2", "x3", "town"]}
    pair = pd.concat([loner, loner.assign(id=1001, town="Pune")])
    unseen, empty = (
        predict(run, load_graph(nodes=pair.assign(town=[town, "Pune"]), **alone)).probabilities
        for town in ("Kyiv", "")
    )
    assert (unseen == empty).all()
    with pytest.raises(InputError, match="“town” has none of the values"):
        predict(run, load_graph(nodes=pair.assign(town="Kyiv"), **alone))


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        (frame(NODES).drop(columns="x2"), "lacks “x2”"),
        (frame(NODES).assign(age=0.5), "has “age”, which the run does not know"),
        (frame(NODES).rename(columns={"x2": "age"}), "lacks “x2” and has “age”"),
        (frame(NODES)[["id", "label"]], "lacks “x1”, “x2”, “x3”"),
        (frame(NODES).assign(x1=1e300), "not a finite number"),
    ],
)
def test_other_columns_are_refused(nodes, cause):
    with pytest.raises(InputError, match=cause):
        predict(saved(CLEAN), table_graph(nodes))


@pytest.mark.parametrize(
    ("make", "graph", "cause"),
    [
        (saved, table_graph(frame(NODES)[["id", "label"]]), "one vector for each node"),
        (lambda graph: saved(graph, Config(model="labelprop")), CLEAN, "label propagation"),
        (
            lambda _: load_run(Path(__file__).parents[1] / "stored" / "runs" / "graphdrej.npz"),
            CLEAN,
            "saved without its feature names",
        ),
    ],
)
def test_some_runs_apply_to_their_own_graph_alone(make, graph, cause):
    run = make(graph)
    found = predict(run, graph)
    assert (found.probabilities == run.probabilities).all()
    assert found.class_names == graph.class_names
    with pytest.raises(InputError, match=cause):
        predict(run, table_graph(frame(NODES)[::-1]))


def test_a_run_from_the_pool_holds_no_names():
    graph = table_graph(frame(NODES).rename(columns={"x1": "salary"}))
    run = train(graph.nameless, QUICK)
    assert (run.class_names, run.feature_names.names) == ((), ())
    assert "salary" not in repr(vars(graph.nameless))
    assert named_after(run, graph).feature_names.names == ("salary", "x2", "x3")


def test_the_command_writes_a_table_and_spares_its_run(tmp_path, capsys):
    run_file, nodes, table = (tmp_path / name for name in ("run.npz", "new.csv", "out.csv"))
    save_run(run := train(CLEAN, QUICK), run_file)
    frame(NODES)[["id", "x3", "x2", "x1"]].to_csv(nodes, index=False)
    words = [
        "predict",
        f"--run={run_file}",
        f"--edges={files('clean')['edges']}",
        f"--nodes={nodes}",
    ]
    before = run_file.read_bytes()
    assert main([*words, f"--predictions={run_file}"]) == 2
    assert "--run" in capsys.readouterr().err and run_file.read_bytes() == before

    assert main([*words, f"--predictions={table}", "--json"]) == 0
    written, expected = pd.read_csv(table), [CLEAN.class_names[k] for k in run.predictions]
    assert list(json.loads(capsys.readouterr().out)["predictions"].values()) == expected
    assert written["prediction"].tolist() == expected
    assert_as_trained(written[[f"p({name})" for name in CLEAN.class_names]], run)

    parquet = table.with_suffix(".parquet")
    assert main([*words, f"--predictions={parquet}"]) == 0
    assert pd.read_parquet(parquet)["prediction"].tolist() == expected
