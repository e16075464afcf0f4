"""A graph's own splits."""

from dataclasses import replace

import numpy as np
import pytest
from graphs import random_graph

from drej_core import Config, InputError, load_graph, sweep, train
from drej_core.data import planetoid
from drej_core.data.graph import build_graph
from drej_core.data.splits import describe_split, split_nodes
from drej_core.sweeps.cells import Cell, judge
from drej_core.training.restore import trained_network
from drej_core.training.storage import decode_run, encode_run

PLAIN = random_graph(30, 50)
THIRDS = np.arange(30) // 10 == np.arange(3)[:, None]


def with_masks(masks, labels=PLAIN.labels):
    return build_graph("own", PLAIN.edges, labels, PLAIN.features, masks=masks)


def test_a_users_split_is_used_on_every_seed_unless_told_otherwise():
    graph = with_masks(THIRDS)
    for seed in (0, 7):
        run = decode_run(encode_run(train(graph, Config(seed=seed, max_epochs=1))))
        assert np.array_equal(run.split, np.arange(30).reshape(3, 10)) and run.given_split == 0
    run = train(graph, Config(split="random", max_epochs=1))
    assert run.given_split is None and np.array_equal(run.split.val, split_nodes(PLAIN, 0).val)
    with pytest.raises(InputError, match="no split of its own"):
        train(PLAIN, Config(split="given"))


def test_another_split_is_another_graph_to_the_store_but_not_to_a_saved_run():
    graphs = PLAIN, with_masks(THIRDS), with_masks(THIRDS[::-1])
    assert len({graph.fingerprint for graph in graphs}) == 3
    with trained_network(graphs[1], train(PLAIN, Config(max_epochs=1))) as network:
        assert len(network().logits) == 30


def test_the_seeds_take_several_splits_in_turn():
    graph = with_masks(np.stack([THIRDS, THIRDS[::-1]], axis=1))
    assert [split_nodes(graph, seed).train[0] for seed in range(4)] == [0, 20, 0, 20]
    assert describe_split(graph, None, 3) == "given split 2 of 2"


def test_overlapping_and_empty_parts_are_refused():
    with pytest.raises(InputError, match="node “0” is in the training and the test nodes"):
        with_masks([THIRDS[0], THIRDS[1], THIRDS[0]])
    with pytest.raises(InputError, match="no labelled validation node"):
        with_masks(THIRDS, np.where(THIRDS[1], -1, PLAIN.labels))


@pytest.mark.parametrize("name", ["cora", "citeseer"])
def test_planetoids_public_split(name, public_data):
    graph = load_graph(name)
    parts = [(public_data / "datasets" / f"ind.{name}.{p}").read_bytes() for p in planetoid.PARTS]
    theirs = planetoid.read_planetoid(name, parts)
    split = split_nodes(graph, 5, "given")
    assert set(np.bincount(graph.labels[split.train])) == {20}
    assert (len(split.val), len(split.test)) == (500, 1000)
    assert set(split_nodes(theirs, 0).test) == set(map(int, parts[-1].split()))

    def marks(graph, nodes):
        shared_words = graph.features @ graph.features.sum(axis=0)
        return sorted(
            zip(shared_words[nodes], (graph.adjacency @ shared_words)[nodes], strict=True)
        )

    for ours, nodes in zip(split, split_nodes(theirs, 0), strict=True):
        assert marks(graph, ours) == marks(theirs, nodes)
    assert len(split_nodes(graph, 0).train) == len(graph.labelled) // 5


def test_platonovs_ten_splits(public_data):
    graph = load_graph("squirrel")
    published = np.load(public_data / "datasets" / "squirrel_filtered.npz")["val_masks"]
    for seed in (0, 9, 13):
        assert np.array_equal(
            split_nodes(graph, seed, "given").val, published[seed % 10].nonzero()[0]
        )


def test_cells_that_differ_only_by_the_luck_of_shared_nodes_have_no_clear_winner():
    """Each cell is right on its own fixed 80% of the nodes, so its seeds agree exactly."""
    nodes, rng = 300, np.random.default_rng(0)
    masks = np.arange(3 * nodes) // nodes == np.arange(3)[:, None]
    graph = build_graph("", [], np.arange(3 * nodes) % 2, masks=masks)
    model = train(graph, Config(max_epochs=1)).summary()

    def cell(chance):
        right = rng.random(nodes) < chance
        history = (replace(model.best, val_score=right.mean()),)
        run = replace(model, history=history, val_pulls=right - right.mean())
        return Cell(model.config, dict.fromkeys(range(5), run))

    def share_clear(*chances):
        return np.mean([judge(graph, list(map(cell, chances))).clear for _ in range(200)])

    assert share_clear(0.8, 0.8) <= 0.08
    assert share_clear(0.9, 0.75) > 0.9


def test_a_sweep_ranks_on_one_metric_and_one_kind_of_split():
    with pytest.raises(InputError, match="cannot be ranked"):
        sweep(with_masks(THIRDS), split=["given", "random"])
