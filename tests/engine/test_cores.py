"""A spare core, and dropout in chunks, change no number."""

import threading
from dataclasses import asdict

import numpy as np
import pytest
import torch
from graphs import graph_with_hubs, random_graph

from drej_core import Config, Trainer, train
from drej_core.analysis.recorder import Recorder
from drej_core.nn.catalogue import MODELS
from drej_core.ops import dropout, sparse
from drej_core.ops.cores import SpareCore
from drej_core.training import trainer as trainer_module
from drej_core.workers.lanes import ProcessLane
from drej_core.workers.pool import Pool
from drej_core.workers.worker import RunRequest

GRAPH = graph_with_hubs(120)
SETTINGS = [
    *({"model": name} for name, entry in MODELS.items() if entry.plugin is None),
    {"norm": "batch", "residual": True},
    {"batch_size": 10, "drop_edge": 0.3},
    {"model": "gcn", "neighbours": "knn"},
    {"patience": 1, "learning_rate": 1},
]


def numbers(run):
    curves = [asdict(epoch) for epoch in run.history]
    return curves, run.best_epoch, run.weights, run.probabilities, run.test_score


def finished(trainer, spare_in):
    while not trainer.done:
        trainer.spare_core = len(trainer.history) in spare_in
        trainer.advance()
    return trainer.result()


@pytest.fixture
def any_size(monkeypatch):
    monkeypatch.setattr(trainer_module, "_LEAST_STATES_FOR_TWO_CORES", 0)
    monkeypatch.setattr(sparse, "_LEAST_SHARED_ADDITIONS", 0)
    monkeypatch.setattr(SpareCore, "idle", True)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_a_core_that_comes_and_goes_changes_no_number(any_size, settings):
    config = Config(max_epochs=7, **settings)
    alone, helped = (finished(Trainer(GRAPH, config), it) for it in ([], [0, 1, 2, 4, 5, 6]))
    np.testing.assert_equal(numbers(helped), numbers(alone))


def test_snapshots_are_of_the_validation(any_size):
    alone, helped = (Recorder(GRAPH, Config(max_epochs=5)) for _ in range(2))
    finished(alone, []), finished(helped, range(5))
    np.testing.assert_equal(*([*map(asdict, it.snapshots)] for it in (helped, alone)))


def test_train_takes_a_second_thread_where_torch_has_one(monkeypatch):
    graph, validate, used = random_graph(7_000, 20_000, features=40), Trainer._validate, set()
    monkeypatch.setattr(
        Trainer, "_validate", lambda *it: used.add(threading.get_ident()) or validate(*it)
    )
    usual, runs = torch.get_num_threads(), []
    try:
        for threads in (1, 2, 4):
            torch.set_num_threads(threads)
            runs.append(numbers(train(graph, Config(max_epochs=4))))
            assert (len(used) > 1, torch.get_num_threads()) == (threads > 1, threads)
    finally:
        torch.set_num_threads(usual)
    np.testing.assert_equal(runs[1:], [runs[0]] * 2)


def test_the_pool_lends_a_core_only_while_a_worker_idles(monkeypatch):
    lent, call = [], ProcessLane.call

    def noting(lane, request):
        if isinstance(request, RunRequest):
            lent.append((request.config.seed, request.spare_core))
        return call(lane, request)

    monkeypatch.setattr(ProcessLane, "call", noting)
    with Pool(2) as pool:
        pool.submit(GRAPH, Config(max_epochs=2), "a").wait()
        pool.submit(GRAPH, Config(seed=1, max_epochs=10_000, patience=10_000), "a")
        pool.submit(GRAPH, Config(seed=2, max_epochs=2), "b").wait()
    assert {it for it in lent if it[0] != 1} == {(0, True), (2, False)}


@pytest.mark.parametrize("shape", [(10, 8), (7, 9)])
def test_dropout_in_chunks_is_dropout_in_one_piece(monkeypatch, shape):
    def dropped():
        rng = np.random.default_rng(0)
        return dropout.dropout(x, 0.3, rng).numpy(), rng.random()

    x = torch.arange(1.0, 1 + np.prod(shape)).reshape(shape)
    whole = dropped()
    monkeypatch.setattr(dropout, "_CHUNK_VALUES", 16)
    np.testing.assert_equal(dropped(), whole)
