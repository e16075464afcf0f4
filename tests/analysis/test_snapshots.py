"""The picture of the network is true, steady and small, and taking it changes no run."""

import base64
import json
from itertools import pairwise

import numpy as np
import pytest
from graphs import random_graph
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group
from torch_geometric.nn import GCNConv

from drej_core import Config, load_graph, register_layer, train
from drej_core.analysis.recorder import chosen_snapshot, record
from drej_core.analysis.snapshots import EDGE, Projector, shown_layers, shown_nodes
from drej_core.figures.network import Row, network_picture
from drej_core.nn.catalogue import MODELS

COMMUNITIES, SMALL = load_graph("communities"), random_graph()


def undistorted(positions):
    points = positions / EDGE
    radii = np.linalg.norm(points, axis=-1, keepdims=True).clip(1e-9, 0.999)
    return points * np.arctanh(radii) / radii


def test_a_cloud_is_as_large_as_its_spread_whatever_the_scale_or_the_bearing():
    rng = np.random.default_rng(0)
    flat = np.c_[rng.uniform(-1, 1, (200, 2)) * [1, 0.6], np.ones((200, 3))]
    turned = flat @ ortho_group.rvs(5, random_state=0)
    smoothed = 1e20 * (flat.mean(axis=0) + 1e-3 * flat)
    states = [flat, 1e30 * flat, -1e-30 * turned, smoothed, 0 * flat, np.full((200, 1), np.inf)]
    snapshot = Projector(COMMUNITIES, Config()).snapshot(1, states)
    size = np.linalg.norm(flat) / 200**0.5
    spread = flat.var(axis=0).sum() ** 0.5 / size
    left = 1e-3 * spread * size / np.linalg.norm(flat.mean(axis=0))
    assert snapshot.spreads == pytest.approx([spread] * 3 + [left, 0, 0], rel=0.01)
    assert pdist(undistorted(snapshot.positions[0])) == pytest.approx(pdist(flat) / size, abs=0.02)
    assert np.abs(snapshot.positions[1:3].astype(int) - snapshot.positions[0]).max() <= 1
    assert not snapshot.positions[3:].any()


def test_gcns_limit_is_a_point_and_a_dead_layer_can_come_back():
    limit = np.sqrt(COMMUNITIES.degrees[shown_nodes(COMMUNITIES), None] + 1) * [1, 2, 3]
    projector = Projector(COMMUNITIES, Config(model="gcn"))
    assert not projector.snapshot(1, [limit]).positions.any()
    projector.snapshot(2, [0 * limit])
    alive = np.random.default_rng(0).normal(size=(200, 3)) * [0, 0, 1]
    assert projector.snapshot(3, [alive]).positions.std() > 30


def test_clouds_move_little_between_snapshots_and_layers_and_end_with_the_classes_apart():
    run, snapshots = record(COMMUNITIES, Config(layers=4, max_epochs=60))
    frames = np.array([it.positions for it in sorted(snapshots, key=lambda it: it.epoch)], float)

    def agreement(one, other):
        return np.vdot(one, other) / np.linalg.norm(one) / np.linalg.norm(other)

    assert min(agreement(*it) for k in range(4) for it in pairwise(frames[:, k])) > 0.9
    assert min(agreement(*it) for frame in frames for it in pairwise(frame)) > 0.8
    last, labels = frames[-1, -1], COMMUNITIES.labels[shown_nodes(COMMUNITIES)]
    within = np.mean([last[labels == k].var(axis=0).sum() for k in range(4)])
    assert within < 0.3 * last.var(axis=0).sum()
    chosen = next(it for it in snapshots if it.epoch == run.best_epoch)
    h = run.embeddings[shown_nodes(COMMUNITIES)]
    assert chosen.spreads[-1] == pytest.approx(np.linalg.norm(h - h.mean(0)) / np.linalg.norm(h))


@pytest.mark.parametrize(
    "settings",
    [
        *({"model": name} for name in MODELS),
        {"model": "plugged", "rejection": True},
        {"hidden": 1, "layers": 1},
        {"layers": 128},
        {"model": "gcn", "classifier": False, "residual": True, "norm": "batch", "batch_size": 2},
        {"model": "graphdrej-gate", "layers": 11, "dilations": "1/2,3", "drop_edge": 0.3},
    ],
    ids=str,
)
def test_every_model_has_a_picture_and_the_same_numbers(settings):
    register_layer("plugged", GCNConv)
    config = Config(**settings, max_epochs=3)
    (run, snapshots), plain = record(SMALL, config), train(SMALL, config)
    assert [it.val_loss for it in run.history] == [it.val_loss for it in plain.history]
    np.testing.assert_array_equal(run.embeddings, plain.embeddings)
    live = snapshots[run.best_epoch - 1].spreads
    assert chosen_snapshot(SMALL, run).spreads == pytest.approx(live, abs=1e-4)
    data = network_picture(SMALL, Row.of(run, snapshots))
    (row,) = json.loads(json.dumps(data, allow_nan=False))["rows"]
    assert len(row["layers"]) == min(config.layers, 8) and row["layers"][-1] == config.layers
    frame = row["frames"][run.best_epoch - 1]
    assert len(base64.b64decode(frame["positions"])) == len(row["layers"]) * SMALL.num_nodes * 2
    for (low, high), link in zip(pairwise([0, *row["layers"]]), frame["gates"], strict=True):
        for drawn, gates in zip(link, run.gates[low:high].T, strict=True):
            kept = gates[~np.isnan(gates)]
            assert drawn == (pytest.approx(kept.mean(), abs=0.006) if len(kept) else None)


def test_a_long_run_keeps_few_frames_and_always_the_chosen_one():
    run, snapshots = record(COMMUNITIES, Config(layers=2, max_epochs=300, patience=300))
    assert len(snapshots) < 40 and shown_layers(32) == [1, 2, 4, 8, 12, 16, 24, 32]
    data = network_picture(COMMUNITIES, Row.of(run, snapshots), most_nodes=100, most_frames=8)
    epochs = [frame["epoch"] for frame in data["rows"][0]["frames"]]
    assert epochs == sorted(epochs) and epochs[0] == 1 and run.best_epoch in epochs
    assert len(epochs) <= 8 and len(json.dumps(data)) < 7000
