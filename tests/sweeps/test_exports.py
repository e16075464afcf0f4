import csv
import io
import json
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drej_core import Config, InputError, load_graph, load_run, save_run, train
from drej_core.cli import main
from drej_core.data.generate import generate_graph
from drej_core.export import tables
from drej_core.export.snippets import command_line, python_script
from drej_core.readers.inputs import Upload
from drej_core.training.restore import trained_network
from drej_core.training.storage import encode_run

TESTS = Path(__file__).parents[1]


def sample(name):
    folder = TESTS / "data" / "samples" / name
    edges = next(folder.glob("edges.csv"), folder.parent / "clean" / "edges.csv")
    return load_graph(edges=edges, nodes=folder / "nodes.csv")


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    "name", ["gaps_in_ids", "ids_that_look_like_values", "some_labels_missing"]
)
def test_every_node_gets_a_prediction_under_its_own_id(name):
    graph = sample(name)
    run = train(graph, Config(max_epochs=20))
    found = rows(tables.as_csv(tables.predictions_table(graph, run)))
    assert tuple(row["id"] for row in found) == graph.node_ids
    for row in found:
        assert row["prediction"] == max(graph.class_names, key=lambda it: float(row[f"p({it})"]))
    tested = [row["label"] == row["prediction"] for row in found if row["split"] == "test"]
    assert np.mean(tested) == run.test_accuracy
    embedded = rows(tables.as_csv(tables.embeddings_table(graph, run)))
    assert float(embedded[5]["h3"]) == pytest.approx(run.embeddings[5, 2])
    history = rows(tables.as_csv(tables.history_table(run)))
    assert float(history[run.best_epoch - 1]["gate_layer3_rate2"]) == pytest.approx(run.gates[2, 1])


def test_no_cell_becomes_a_formula():
    graph = sample("text_stays_text")
    graph = replace(graph, node_ids=("-5", "@SUM(A1)", "{=1}", *graph.node_ids[3:]))
    table = tables.predictions_table(graph, train(graph, Config(max_epochs=1)))
    found = rows(tables.as_csv(table))
    assert [row["id"] for row in found[:2]] == ["-5", "'@SUM(A1)"]
    assert {row["label"] for row in found} == {"<b>botany</b>", "'=1+1", "**zoo** $x$ href"}
    sheet = openpyxl.load_workbook(io.BytesIO(tables.as_xlsx(table))).active
    assert tuple(cell.value for cell in sheet["A"][1:]) == graph.node_ids
    assert {cell.data_type for cell in (*sheet["A"], *sheet["B"])} == {"s"}


def test_a_generated_graph_reads_back_the_same():
    graph = generate_graph(80, classes=3)
    edges, nodes = (Upload("t.csv", tables.as_csv(it)) for it in tables.graph_tables(graph))
    assert load_graph(edges=edges, nodes=nodes).fingerprint == graph.fingerprint


def test_the_generator_keeps_its_promises():
    graph = generate_graph(3000, classes=3, degree=8, within=0.3)
    first, second = graph.labels[graph.edges].T
    assert (graph.degrees.mean(), (first == second).mean()) == pytest.approx((8, 0.3), abs=0.03)


@pytest.mark.parametrize("model", ["graphdrej-gate", "jk", "ggnn"])
def test_a_saved_run_reopens_whole(model, tmp_path):
    graph = load_graph("karate")
    run = train(graph, Config(model=model, max_epochs=5))
    save_run(run, tmp_path / "run.npz")
    opened = load_run(tmp_path / "run.npz")
    np.testing.assert_equal(
        *({**vars(it), "history": [*map(vars, it.history)]} for it in (opened, run))
    )
    with trained_network(graph, opened) as network:
        assert np.array_equal(network().logits.argmax(dim=1), run.predictions)


def test_a_run_saved_in_format_1_still_opens():
    run = load_run(TESTS / "sweeps" / "run-format-1.npz")
    with trained_network(load_graph("karate"), run) as network:
        assert np.allclose(network().embedding.detach(), run.embeddings, atol=1e-4)
    whole = Config(layers=2, hidden=4, max_ring_size=None, max_epochs=3)
    assert (run.config, run.epochs) == (whole, 3)


@given(st.integers(0, 10_000), st.binary(min_size=1, max_size=30))
def test_a_damaged_run_opens_whole_or_is_refused(place, noise):
    data = bytearray((TESTS / "sweeps" / "run-format-1.npz").read_bytes())
    whole = encode_run(load_run(bytes(data)))
    data[place % len(data) : place % len(data) + len(noise)] = noise
    try:
        assert encode_run(load_run(bytes(data))) == whole
    except InputError as error:
        assert "damaged" in str(error) or "limit" in str(error)


def test_the_shown_command_and_script_give_the_same_number(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    source = {"edges": "-e $(x).csv", "nodes": "it's.csv", "feature_columns": ("x1", "x3")}
    for role in ("edges", "nodes"):
        Path(source[role]).write_bytes((TESTS / "data/samples/clean" / f"{role}.csv").read_bytes())
    config = Config(dilations=(1, 3), rejection=False, dropout=0.1, seed=4, max_epochs=4)
    run = train(load_graph(**source), config)
    assert main([*shlex.split(command_line(source, config))[1:], "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (Config(**report["config"]), report["test_accuracy"]) == (config, run.test_accuracy)
    script = {}
    exec(python_script(source, config), script)
    assert np.array_equal(script["run"].probabilities, run.probabilities)
