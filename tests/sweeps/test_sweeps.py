import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import driving
import numpy as np
import psutil
import pytest

from drej_core import Config, InputError, load_graph, train
from drej_core.sweeps import store as store_module
from drej_core.sweeps.cells import grid
from drej_core.sweeps.store import Store
from drej_core.sweeps.sweep import Sweep
from drej_core.workers.lanes import ProcessLane
from drej_core.workers.pool import Pool

CONFIGS = grid(Config(max_epochs=8), dilations=[1, 2], layers=[1, 2])
ENDLESS = Config(patience=10_000, max_epochs=10_000, layers=32)


@pytest.fixture(scope="module")
def graph():
    return load_graph("opposites")


@pytest.fixture(scope="module")
def pool():
    with Pool(2) as workers:
        yield workers


@pytest.fixture(scope="module")
def single():
    with Pool(1) as worker:
        yield worker


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "results.sqlite")


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def losses(sweep):
    return [[run.history[-1].val_loss for run in cell.runs] for cell in sweep.cells]


def expected_losses(graph, configs=CONFIGS, seeds=2):
    return [
        [train(graph, config.but(seed=seed)).history[-1].val_loss for seed in range(seeds)]
        for config in configs
    ]


def test_one_worker_or_two_give_pythons_numbers_and_nothing_is_trained_twice(
    graph, pool, single, store
):
    first = Sweep(graph, CONFIGS, 2, pool=pool, store=store).start().wait()
    again = Sweep(graph, CONFIGS, 2, pool=pool, store=store).start().wait()
    anew = Sweep(graph, CONFIGS, 2, pool=single, store=store, reuse=False).start().wait()
    assert losses(first) == losses(again) == losses(anew) == expected_losses(graph)
    assert [(it.trained, it.reused) for it in (first, again, anew)] == [(8, 0), (0, 8), (8, 0)]


def test_the_graph_travels_once_per_worker(single, store, monkeypatch):
    sent, call = [], ProcessLane.call
    monkeypatch.setattr(
        ProcessLane, "call", lambda lane, it: sent.append(it.graph) or call(lane, it)
    )
    Sweep(load_graph("karate"), CONFIGS, 2, pool=single, store=store).start().wait()
    assert len(sent) >= 8 and sum(graph is not None for graph in sent) == 1


def test_a_real_dask_cluster_gives_the_same_numbers_and_survives_a_killed_worker(
    graph, store, tmp_path
):
    port = driving.free_port()
    address = f"tcp://127.0.0.1:{port}"

    def dask(*words):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *words, *local]
        return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)

    processes = [dask("scheduler", "--port", str(port))]
    try:
        driving.wait_for_port(port, processes[0])
        with pytest.raises(InputError, match="has no workers"):
            Pool(cluster=address)
        processes += [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=90)
        with Pool(cluster=address) as cluster:
            whole = Sweep(graph, CONFIGS, 2, pool=cluster, store=store).start().wait()
            assert cluster.size == 2 and losses(whole) == expected_losses(graph)
            processes[-1].kill()
            rest = Sweep(graph, CONFIGS, 3, pool=cluster, store=store).start().wait()
            assert (rest.trained, rest.reused) == (4, 8)

        def kept():
            with closing(sqlite3.connect(store.path)) as db:
                return db.execute("SELECT count(*) FROM runs").fetchone()[0]

        command = [sys.executable, "-m", "drej_core", "sweep", "--dataset", "opposites", "--json"]
        command += ["--seeds", "1000", "--layers", "5", "--cluster", address, "--csv", "table.csv"]
        before, env = kept(), os.environ | {"DREJ_CACHE": str(tmp_path)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        processes.append(subprocess.Popen(command, cwd=tmp_path, env=env, text=True, **pipes))
        until(lambda: kept() > before)
        processes[0].kill()
        printed, complaints = processes[-1].communicate(timeout=120)
        assert (processes[-1].returncode, printed) == (1, "")
        [message] = complaints.strip().splitlines()
        assert "To resume" in message and not (tmp_path / "table.csv").exists()
    finally:
        for process in reversed(processes):
            driving.stop(process)


def test_a_killed_worker_is_replaced_and_its_run_comes_out_the_same(graph, single):
    config = Config(max_epochs=400, patience=400)
    job = single.submit(graph, config, "me", watched=True)
    until(lambda: job.history)
    lane = single._schedule.seats[0].lane
    worker_id = lane.process.pid
    psutil.Process(worker_id).kill()
    job.wait(90)
    assert lane.process.pid != worker_id
    assert [it.val_loss for it in job.history] == [
        it.val_loss for it in train(graph, config).history
    ]


def test_a_killed_sweep_loses_no_finished_run_and_leaves_no_worker(tmp_path):
    command = [sys.executable, "-m", "drej_core", "sweep", "--dataset", "opposites", "--json"]
    command += ["--seeds", "14", "--workers", "1"]
    env = os.environ | {"DREJ_CACHE": str(tmp_path)}

    def kept():
        try:
            with closing(sqlite3.connect(tmp_path / "results.sqlite")) as db:
                return db.execute("SELECT count(*) FROM runs").fetchone()[0]
        except sqlite3.OperationalError:
            return 0

    process = subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL)
    until(lambda: kept() >= 2)
    family = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGKILL)
    process.wait()
    finished = kept()
    report = json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)
    assert finished < 14 and (report["reused"], report["trained"]) == (finished, 14 - finished)
    assert family and not [it for it in family if it.is_running() and it.status() != "zombie"]


def test_a_long_run_does_not_starve_another_visitor_and_is_dropped_with_its_owners(graph, single):
    long = single.submit(graph, ENDLESS, "one", watched=True)
    assert single.submit(graph, ENDLESS, "two", watched=True) is long
    until(lambda: long.history)
    short = single.submit(graph, CONFIGS[0], "three", watched=True)
    short.wait(60)
    assert short.run is not None and single.submit(graph, CONFIGS[0], "four", watched=True) is short
    single.release(long, "one")
    assert not long.done
    single.release(long, "two")
    assert long.cancelled and single.open_jobs == 0


def test_cancel_frees_the_workers(graph, pool, store):
    sweep = Sweep(graph, [ENDLESS], 9, pool=pool, store=store).start()
    until(lambda: pool.open_jobs)
    sweep.cancel()
    until(lambda: sweep.done)
    assert pool.open_jobs == 0 and sweep.cells[0].error is None
    assert not sweep.complete and sweep.wait().verdict() is None


def test_a_diverging_cell_fails_alone_with_its_reason(pool, store):
    configs = grid(Config(fixed_gate=1, aggregate="sum", max_epochs=2), layers=[128, 1])
    sweep = Sweep(load_graph("communities"), configs, 2, pool=pool, store=store).start().wait()
    assert "diverged" in sweep.cells[0].error and sweep.best == configs[1]


def test_one_seed_recommends_its_winner_not_the_cheapest_cell(graph, pool, store):
    verdict = (
        Sweep(graph, grid(dilations=[1, 2]), 1, pool=pool, store=store).start().wait().verdict()
    )
    assert verdict.recommended.config.dilations == (2,) and not verdict.clear


def test_a_race_picks_distance_two_on_opposites_and_spares_the_losers(graph, pool, store):
    configs = grid(dilations=["1", "2", "1,2"])
    sweep = Sweep(graph, configs, 8, race=True, pool=pool, store=store).start().wait()
    assert sweep.best.dilations == (2,) and sweep.verdict().clear
    assert len(sweep.cells[0].runs) < len(sweep.cells[1].runs) == 8


@pytest.mark.parametrize("fault", ["no folder", "not a database", "full", "newer"])
def test_a_store_that_cannot_be_used_does_not_stop_training(graph, pool, store, fault, monkeypatch):
    if fault == "no folder":
        store.path.write_text("")
        store = Store(store.path / "below a file" / "results.sqlite")
    elif fault == "not a database":
        store.path.write_text("some notes " * 100)
    elif fault == "newer":
        with closing(sqlite3.connect(store.path)) as db:
            db.execute("PRAGMA user_version = 99")
    else:
        connect = sqlite3.connect

        def cramped(*args, **options):
            db = connect(*args, **options)
            db.execute("PRAGMA max_page_count = 1")
            return db

        monkeypatch.setattr(sqlite3, "connect", cramped)
    assert Sweep(graph, CONFIGS, 1, pool=pool, store=store).start().wait().trained == 4
    assert "cannot be used" in store.problem


def test_the_store_is_bounded_and_serves_nothing_stale(graph, tmp_path, monkeypatch):
    store = Store(tmp_path / "small.sqlite", max_bytes=40_000)
    runs = [train(graph, Config(max_epochs=2, seed=seed)).summary() for seed in range(40)]
    for run in runs:
        store.put(graph, run)
    assert store.path.stat().st_size < 55_000 and store.get(graph, runs[0].config) is None
    assert np.array_equal(store.get(graph, runs[-1].config).predictions, runs[-1].predictions)
    assert store.get(load_graph("communities"), runs[-1].config) is None
    monkeypatch.setattr(store_module, "_numerics", lambda: (0, "other"))
    assert store.get(graph, runs[-1].config) is None


def test_a_grid_gives_each_model_its_own_defaults_and_no_repeats():
    configs = grid(model=["graphdrej", "gcn"], dilations=[1, 2])
    assert [(it.model, it.rejection) for it in configs] == [("graphdrej", True)] * 2 + [
        ("gcn", False)
    ]
    with pytest.raises(InputError, match="no setting “depth”"):
        grid(depth=[1])
