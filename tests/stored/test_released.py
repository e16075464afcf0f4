"""Runs saved in format 1 open whole. measured.json has what that release measured on them."""

import json
from pathlib import Path

import numpy as np
import pytest

from drej_core import load_graph, load_run
from drej_core.analysis.influence import influence
from drej_core.analysis.probe import probe
from drej_core.analysis.recorder import chosen_snapshot
from drej_core.training.restore import trained_network
from drej_core.training.storage import encode_run

HERE = Path(__file__).parent
CLEAN = HERE.parent / "data" / "samples" / "clean"
MEASURED = json.loads((HERE / "measured.json").read_text())


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", MEASURED)
def test_a_run_gives_its_own_outputs_influence_and_measures(name, saved_again):
    run = load_run(HERE / "runs" / f"{name}.npz")
    if saved_again:
        run = load_run(encode_run(run))
    tables = {"edges": CLEAN / "edges.csv", "nodes": CLEAN / "nodes.csv"}
    graph = load_graph("karate") if name == "karate" else load_graph(**tables)
    with trained_network(graph, run) as network:
        logits, embedding = (it.detach() for it in network())
    np.testing.assert_allclose(embedding, run.embeddings, atol=1e-4, rtol=1e-4)
    np.testing.assert_allclose(logits.softmax(1), run.probabilities, atol=1e-4)
    assert chosen_snapshot(graph, run).positions[0].std() > 10

    profile = probe(graph, run)
    found = {key: getattr(profile, key) for key in ("activation", "gradient", "rank")}
    found["influence"] = influence(graph, run, 5).scores[:12]
    for key, expected in MEASURED[name].items():
        np.testing.assert_allclose(found[key], expected, rtol=2e-3, atol=1e-6, err_msg=key)
