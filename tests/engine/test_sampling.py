"""Which rings the default samples, and that results made with whole rings stay apart."""

import json
from pathlib import Path

import numpy as np
import pytest
from graphs import random_graph

from drej_core import Config, InputError, load_graph, load_run, train
from drej_core.cli import main
from drej_core.commands import common
from drej_core.paper import plan
from drej_core.structure.sampling import ring_cap
from drej_core.sweeps.store import Store
from drej_core.training.restore import trained_network
from drej_core.training.sampled import sampling_note
from drej_core.training.storage import encode_run

WHOLE = Config(max_ring_size=None, max_epochs=2)
DEFAULT = Config(max_epochs=2)


@pytest.fixture(scope="module")
def large():
    """Rings of about 8, 64 and 480 nodes."""
    return random_graph(7_000, 28_000)


def test_only_the_large_rings_of_a_large_graph_are_sampled(large):
    assert [ring_cap(large, rate) for rate in (1, 2, 3, 4)] == [None, None, 16, 16]
    assert [ring_cap(large, 3, setting) for setting in (None, 5)] == [None, 5]
    assert ring_cap(load_graph("cora"), 5) is None
    assert ring_cap(random_graph(6_100, 450_000), 1) == 64


def test_the_note_names_the_sampled_rings(large):
    configs = [Config(dilations="1,3/4"), Config(model="sage"), Config(dilations=[2])]
    assert sampling_note(large, configs).startswith("Rings at γ=3, 4 are sampled: up to 16 nodes")
    assert sampling_note(large, [Config(), Config(dilations=[3], max_ring_size=None)]) == ""
    assert sampling_note(large, [Config(dilations=[1], max_ring_size=1000)]) == ""


def test_the_setting_is_spelled_as_on_the_command_line():
    spellings = {"auto": "auto", "None": None, "32": 32}
    assert {it: Config(max_ring_size=it).max_ring_size for it in spellings} == spellings
    with pytest.raises(InputError, match="auto, none or a whole number"):
        Config(max_ring_size="whole")


def test_baselines_and_the_paper_have_whole_rings():
    assert {it.max_ring_size for it in [Config(model="sage"), *plan.configs("pubmed")]} == {None}


def test_whole_and_sampled_runs_are_never_taken_for_each_other(large, tmp_path):
    store = Store(tmp_path / "store")
    whole, sampled = (train(large, it.but(dilations=[3])) for it in (WHOLE, DEFAULT))
    assert not np.allclose(whole.embeddings, sampled.embeddings, atol=1e-3)
    store.put(large, whole.summary())
    assert store.get(large, sampled.config) is None
    store.put(large, sampled.summary())
    for run in (whole, sampled):
        assert store.get(large, run.config).best.val_loss == run.best.val_loss
        with trained_network(large, load_run(encode_run(run))) as network:
            np.testing.assert_allclose(network().embedding.detach(), run.embeddings, atol=1e-4)


def test_on_a_small_graph_the_default_is_the_whole_run(tmp_path):
    graph, store = load_graph("karate"), Store(tmp_path / "store")
    store.put(graph, train(graph, WHOLE).summary())
    found = store.get(graph, DEFAULT)
    assert found.config == DEFAULT
    assert found.best.val_loss == train(graph, DEFAULT).best.val_loss


def test_a_run_saved_before_auto_has_whole_rings():
    run = load_run(Path(__file__).parents[1] / "stored" / "runs" / "graphdrej.npz")
    assert run.config.max_ring_size is None


def test_the_command_says_what_it_sampled(large, monkeypatch, capsys):
    monkeypatch.setattr(common, "chosen_graph", lambda _: large)
    command = ["train", "--dilations", "1,3", "--max-epochs", "1"]
    assert main(command) == 0
    assert "Rings at γ=3 are sampled" in capsys.readouterr().out
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["sampled_rings"] == {"3": 16}
