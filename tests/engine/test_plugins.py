"""Other people's layers as models."""

import json
import random
import subprocess
import sys

import numpy as np
import pytest
import torch
from graphs import random_graph
from networks import dense_features, losses, perturbed
from torch_geometric.nn import GATv2Conv, GCNConv, SGConv

from drej_core import (
    Config,
    InputError,
    load_graph,
    load_plugin,
    load_run,
    register_layer,
    sweep,
    train,
)
from drej_core.analysis.influence import influence
from drej_core.analysis.probe import probe
from drej_core.cli import main
from drej_core.nn import GraphDRejConv
from drej_core.nn.catalogue import MODELS
from drej_core.sweeps.sweep import Sweep
from drej_core.training.scoring import Scoring
from drej_core.training.storage import encode_run
from drej_core.workers.pool import Pool

MINE = """\
import torch
from torch_geometric.nn import MessagePassing
from drej_core import register_layer
from neighbour import SHARE

class Mine(MessagePassing):
    def __init__(self, inputs, outputs):
        super().__init__(aggr="mean")
        self.linear, self.drop = torch.nn.Linear(inputs, outputs), torch.nn.Dropout(0.3)

    def forward(self, x, edge_index):
        return self.linear(self.drop(x + SHARE * self.propagate(edge_index, x=x)))

register_layer("mine", Mine)
"""
QUICK = {"max_epochs": 4, "hidden": 8}


class Restless(torch.nn.Module):
    """Draws from every global generator, keeps running statistics, and spoils its inputs."""

    def __init__(self, inputs, outputs):
        super().__init__()
        self.conv, self.norm = GATv2Conv(-1, outputs, dropout=0.5), torch.nn.BatchNorm1d(outputs)

    def forward(self, x, edge_index):
        noise = random.random() + np.random.rand() if self.training else 0
        out = self.norm(self.conv(x.add_(noise), edge_index.clone()))
        edge_index.zero_()
        return out


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "neighbour.py").write_text("SHARE = 1\n")
    (tmp_path / "mine.py").write_text(MINE)
    return tmp_path / "mine.py"


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as pool:
        yield pool


def on_workers(pool, graph):
    found = Sweep(graph, [Config(model="mine", **QUICK)], 1, pool=pool).start().wait()
    assert found.cells[0].error is None
    return losses(found.cells[0].runs[0]), found.trained


@pytest.mark.parametrize("rejection", [False, True])
def test_the_network_around_a_pyg_layer(rejection):
    register_layer("conv", GCNConv)
    network = perturbed(random_graph(density=0.3), Config(model="conv", rejection=rejection))
    h, a_hat = network.model.encoder(dense_features(network)), network.graph.normalised
    for layer in network.model.layers:
        m, gate = a_hat @ layer.layer.lin(h) + layer.layer.bias, layer.gates()
        h = ((h + gate * m) / (1 + gate) if rejection else m).relu()
    torch.testing.assert_close(network().embedding, h, atol=1e-4, rtol=1e-4)


def test_a_seed_fixes_the_run_and_no_global_generator_moves():
    register_layer("restless", Restless)
    graph, config, runs = load_graph("communities"), Config(model="restless", max_epochs=25), []
    for seed in (1, 2):
        random.seed(seed), np.random.seed(seed), torch.manual_seed(seed)
        runs.append(train(graph, config.but(learning_rate=0.1)))
        assert random.random() == random.Random(seed).random()
        assert np.random.rand() == np.random.RandomState(seed).rand()
        assert torch.equal(torch.get_rng_state(), torch.Generator().manual_seed(seed).get_state())
    assert losses(runs[0]) == losses(runs[1]) != losses(train(graph, config.but(restart=1)))

    # The result is the best epoch's network, statistics and all, and without dropout.
    run, nodes = runs[0], runs[0].split.val
    assert run.best_epoch < run.epochs
    loss = -np.log(run.probabilities[nodes, graph.labels[nodes]]).mean()
    assert loss == pytest.approx(run.best.val_loss, rel=1e-4)
    assert probe(graph, run).activation[-1] == pytest.approx(
        np.linalg.norm(run.embeddings) / 600**0.5, rel=1e-4
    )
    assert influence(graph, run, 0).scores[0] > 0


@pytest.mark.parametrize("recipe", ["stable", "paper"])
@pytest.mark.parametrize("asked", [False, True])
@pytest.mark.parametrize("inputs", [16, -1])
def test_a_layer_keeps_its_own_first_weights_unless_told(inputs, asked, recipe):
    register_layer("conv", lambda _, outputs: GCNConv(inputs, outputs), identity_start=asked)
    network = perturbed(random_graph(), Config(model="conv", recipe=recipe), noise=0)
    weight = network.model.layers[1].layer.lin.weight
    assert torch.equal(weight, torch.eye(16)) == (asked and recipe == "stable")
    assert (weight in network.factory.slowed) == (asked and recipe == "stable")


@pytest.mark.parametrize("conv", [GCNConv, SGConv])
def test_pygs_cache_hides_no_later_edges_or_states(conv):
    found = []
    for cached in (False, True):
        register_layer("conv", lambda i, o, cached=cached: conv(i, o, cached=cached))
        found.append(losses(train(random_graph(), Config(model="conv", drop_edge=0.5, **QUICK))))
    assert found[0] == found[1]


@pytest.mark.parametrize("rejection", [False, True])
def test_our_own_conv_is_a_layer_like_any_other(rejection):
    register_layer("conv", GraphDRejConv)
    run = train(random_graph(), Config(model="conv", rejection=rejection, **QUICK))
    assert run.gates.shape == (3, 1) and (run.gates == 1).all() != rejection


def test_weights_that_would_outlive_a_run_are_refused():
    only = GCNConv(16, 16)
    register_layer("conv", lambda inputs, outputs: only)
    with pytest.raises(InputError, match="same weights at every call"):
        train(random_graph(), Config(model="conv", layers=1))


def test_a_layer_may_compute_in_double_precision(plugin):
    plugin.write_text(MINE.replace("x=x)))", "x=x))).double()"))
    load_plugin(plugin)
    assert train(random_graph(), Config(model="mine", **QUICK)).embeddings.dtype == np.float32


def test_an_edit_shows_in_a_file_that_the_caller_imported_first(plugin, pool, monkeypatch):
    monkeypatch.syspath_prepend(plugin.parent)
    plugin.with_name("imported_first.py").write_text("SHARE = 1\n")
    plugin.write_text(MINE.replace("neighbour", "imported_first"))
    callers = __import__("imported_first")
    plugin.with_name("imported_first.py").write_text("SHARE = -1\n")
    load_plugin(plugin)
    assert sys.modules["imported_first"] is callers
    graph = random_graph()
    assert on_workers(pool, graph) == (losses(train(graph, Config(model="mine", **QUICK))), 1)


def test_the_program_that_loads_a_plugin_is_no_part_of_its_version(tmp_path):
    plugin, program = tmp_path / "light.py", tmp_path / "drej"
    plugin.write_text("import multiprocessing, drej_core\ndrej_core.register_layer('light', max)")
    program.write_text(
        "import sys\nfrom drej_core.nn.plugins import MODELS, load_plugin\n"
        "load_plugin(sys.argv[1])\nprint(MODELS['light'].version)"
    )
    load_plugin(plugin)
    printed = subprocess.check_output([sys.executable, program, plugin], text=True)
    assert printed.strip() == MODELS["light"].version


def test_each_plugin_imports_its_own_neighbour(tmp_path):
    for name in ("first", "second"):
        (folder := tmp_path / name).mkdir()
        (folder / "naming.py").write_text(f"NAME = {name!r}")
        source = MINE.replace("neighbour import SHARE", "naming import NAME")
        (folder / "mine.py").write_text(source.replace('"mine"', "NAME"))
        load_plugin(folder / "mine.py")
        assert name in MODELS


def test_an_edit_never_serves_a_stale_result(plugin, pool):
    graph, seen = random_graph(), []
    edits = [
        lambda: None,
        lambda: plugin.write_text(MINE.replace("0.3", "0.6")),
        lambda: plugin.with_name("neighbour.py").write_text("SHARE = 2\n"),
    ]
    for edit in edits:
        edit()
        load_plugin(plugin)
        seen.append(losses(train(graph, Config(model="mine", **QUICK))))
        assert on_workers(pool, graph) == (seen[-1], 1)
        assert on_workers(pool, graph) == (seen[-1], 0)
    assert seen[0] != seen[1] != seen[2]


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports need Python 3.15")
def test_an_edit_shows_through_lazy_imports(tmp_path):
    plugin = tmp_path / "light.py"
    plugin.write_text(
        "lazy import not_installed, nearer, drej_core\ndrej_core.register_layer('light', max)"
    )
    (tmp_path / "nearer.py").write_text("lazy from farther import B\nA = 1")
    versions = set()
    for value in (1, 2):
        (tmp_path / "farther.py").write_text(f"lazy from nearer import A\nB = {value}")
        load_plugin(plugin)
        versions.add(MODELS["light"].version)
    assert len(versions) == 2


def test_a_layer_registered_in_python_reaches_the_workers(pool):
    graph = random_graph()
    for heads in (1, 2):
        register_layer("mine", lambda i, o, heads=heads: GATv2Conv(i, o // heads, heads))
        assert on_workers(pool, graph) == (losses(train(graph, Config(model="mine", **QUICK))), 1)


def test_a_clusters_worker_needs_no_copy_of_the_file(plugin):
    from distributed import LocalCluster

    plugin.write_text(MINE.replace("from neighbour import SHARE", "SHARE = 3"))
    load_plugin(plugin)
    plugin.unlink()
    graph, config = random_graph(), Config(model="mine", **QUICK)
    options = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        found = sweep(graph, config, seeds=1, cluster=cluster.scheduler_address)
    assert losses(found.cells[0].runs[0]) == losses(train(graph, config))


def test_a_saved_run_loads_no_code_and_notices_another_layer(plugin):
    load_plugin(plugin)
    graph = random_graph()
    saved = encode_run(train(graph, Config(model="mine", **QUICK)))
    del MODELS["mine"]
    with pytest.raises(InputError, match=r"plug-in model “mine”.*--plugin"):
        load_run(saved)
    plugin.write_text(MINE + "# only a comment\n")
    load_plugin(plugin)
    assert influence(graph, load_run(saved), 0).scores.any()
    plugin.write_text(MINE.replace("x + SHARE", "x - SHARE"))
    load_plugin(plugin)
    with pytest.raises(InputError, match="has changed since this run was trained"):
        influence(graph, load_run(saved), 0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Mine(", "class Mine((", "mine.py, line 6: SyntaxError"),
        ("import torch\n", "import torc\n", "mine.py, line 1: ModuleNotFoundError"),
        ("nn.Linear", "nn.Lineal", "mine.py, line 9: AttributeError"),
        ("x=x)))", "x=x.T)))", "mine.py, line 12: "),
        ("(inputs, outputs), torch", "(inputs, 3), torch", "returns shape (34, 3)"),
        ('"mine", Mine', '"gcn", Mine', "line 14: “gcn” is a built-in model"),
        ("Mine)", 'Mine, label="GCN")', "line 14: “GCN” labels a built-in model"),
        ('"mine", Mine', '"mine", Mine(4, 4)', "line 14: register_layer takes a function"),
        ("x=x)))", "x=x))).exp().add_(1)", "The gradient of the layer mine failed: RuntimeError"),
        ("Mine)", 'Mine); register_layer("Mine", Mine)', "line 14: “mine” is registered twice"),
        ('register_layer("mine", Mine)', "", "never calls register_layer"),
    ],
)
def test_an_error_is_one_message_with_its_line(plugin, old, new, message, capsys):
    plugin.write_text(MINE.replace(old, new))
    assert main(["train", "--plugin", str(plugin), "--model", "mine", "--dataset", "karate"]) == 2
    errors = capsys.readouterr().err
    assert message in errors and "Traceback" not in errors


def test_the_environment_names_plugins_too(plugin, monkeypatch, capsys):
    monkeypatch.setenv("DREJ_PLUGINS", str(plugin))
    assert main(["train", "--model", "mine", "--rejection", "--max-epochs", "2", "--json"]) == 0
    assert np.shape(json.loads(capsys.readouterr().out)["runs"][0]["gates"]) == (3, 1)


@pytest.mark.parametrize("identity_start", [False, True])
def test_a_fall_is_blamed_on_the_edges_only_beside_a_fair_control(identity_start):
    from views.oversmoothing.depth import depth_sentence

    register_layer("conv", GCNConv, label="*mine*", identity_start=identity_start)
    scores = {
        Config(model=model, layers=layers): [0.3 if (model, layers) == ("conv", 32) else 0.9] * 3
        for model in ("conv", "mlp")
        for layers in (2, 32)
    }
    said = depth_sentence(Scoring.of(load_graph("communities"), Config()), scores, scores)
    assert r"\*mine\*" in said
    assert ("the edges cause" in said) == identity_start != ("never have trained" in said)
