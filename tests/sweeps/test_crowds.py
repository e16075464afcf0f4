"""No visitor's work holds up the others', outlives its owner, or overfills the memory."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drej_core import Config, InputError, load_graph, train
from drej_core.analysis.field import hops_from
from drej_core.analysis.influence import influence
from drej_core.data.generate import generate_graph
from drej_core.export.tables import as_csv, predictions_table
from drej_core.export.tasks import graph_table_task, node_table_task, saved_run_task
from drej_core.nn.plugins import load_plugin
from drej_core.readers.inputs import Upload
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.request import Request
from drej_core.structure.rings import ring
from drej_core.sweeps.cells import grid
from drej_core.sweeps.store import Store
from drej_core.sweeps.sweep import Sweep
from drej_core.training import budget
from drej_core.training.budget import Cost, run_cost
from drej_core.workers.loading import generating_task, opening_task, reading_task
from drej_core.workers.measures import influence_scores
from drej_core.workers.pool import Pool
from drej_core.workers.schedule import Entry, Schedule, Seat
from drej_core.workers.task import Task

PATIENCE = 120
HEAVY = Cost(2**20)
PLUGIN = """
import torch
from drej_core import register_layer

class Scaled(torch.nn.Linear):
    def forward(self, x, edge_index):
        return super().forward(x).index_add(0, edge_index[1], {} * x[edge_index[0]])

register_layer("scaled", Scaled)
"""


@pytest.fixture(scope="module")
def pool():
    with Pool(1, visitors=True) as pool:
        yield pool


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def never_ending(pool, note, owner):
    """A task that never looks up from its work, and the process that it holds."""
    code = f"import os, pathlib, time; pathlib.Path({str(note)!r}).write_text(str(os.getpid()))"
    task = pool.start(Task.private(exec, f"{code}; time.sleep(1e4)", cost=HEAVY), owner)
    until(lambda: note.exists() and note.read_text())
    return task, psutil.Process(int(note.read_text()))


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_task_gives_the_functions_result_once_for_equal_graphs_and_no_names(pool):
    graph = load_graph("karate")
    first = pool.start(Task.on_graph(hops_from, graph, 3), "one")
    assert np.array_equal(first.result(PATIENCE), hops_from(graph, 3))
    assert pool.start(Task.on_graph(hops_from, replace(graph, name="other"), 3), "two") is first
    assert pool.start(Task.on_graph(getattr, graph, "node_ids"), "one").result(PATIENCE) == ()


def test_a_private_task_is_not_kept_and_its_refusal_arrives_whole(pool):
    first = pool.start(Task.private(os.urandom, 16, cost=HEAVY, key="file"), "one").result(PATIENCE)
    again = pool.start(Task.private(os.urandom, 16, cost=HEAVY, key="file"), "two").result(PATIENCE)
    assert first != again
    code = (
        "import drej_core.readers.questions as q; raise q.AmbiguousInputError('?', 'x', {'a': 1})"
    )
    with pytest.raises(AmbiguousInputError) as refusal:
        pool.start(Task.private(exec, code, cost=HEAVY), "one").result(PATIENCE)
    assert refusal.value.answers == {"a": 1}


def test_a_measure_follows_its_run_and_an_edited_plugin(pool, tmp_path):
    graph, file, seen = load_graph("karate"), tmp_path / "scaled.py", []
    for scale in (0.1, 0.5):
        file.write_text(PLUGIN.format(scale))
        load_plugin(file)
        run = train(graph, Config(model="scaled", layers=2, max_epochs=2))
        saved = pool.start(saved_run_task(run), "a").result(PATIENCE)
        assert pool.start(opening_task(saved, "a"), "a").result(PATIENCE).config == run.config
        opened = replace(run, weights={name: 2 * it for name, it in run.weights.items()})
        for it in (run, opened):
            scores, _ = pool.start(Task.on_graph(influence_scores, graph, it, 0), "a").result(120)
            assert np.allclose(scores, influence(graph, it, 0).scores)
            seen.append(scores.sum())
    assert len(set(seen)) == 4


def test_work_that_never_pauses_holds_up_nobody_and_is_killed_with_its_last_owner(pool, tmp_path):
    graph, config = load_graph("karate"), Config(max_epochs=600, patience=600)
    begun = pool.submit(graph, config, "early", watched=True)
    until(lambda: begun.history)
    first, one = never_ending(pool, tmp_path / "one", "hog")
    second, other = never_ending(pool, tmp_path / "other", "other hog")  # on an extra worker
    small = pool.submit(graph, Config(), "late", watched=True)
    for job in (small, begun):
        job.wait(PATIENCE)
    assert small.run and not first.done and not second.done
    expected = train(graph, config).history
    assert [it.val_loss for it in begun.history] == [it.val_loss for it in expected]

    pool.release(first, "hog")
    until(lambda: gone(one))
    assert not gone(other) and not second.done
    pool.release(second, "other hog")
    until(lambda: gone(other))
    assert pool.start(Task.private(abs, -1, cost=HEAVY), "late").result(PATIENCE) == 1


def test_files_are_read_and_written_by_workers_as_they_are_here(pool):
    def done(task):
        return pool.start(task, "me").result(PATIENCE)

    graph = done(generating_task(nodes=60, seed=3))
    assert graph.fingerprint == generate_graph(nodes=60, seed=3).fingerprint
    files = [Upload(f"{which}.csv", done(graph_table_task(graph, which))) for which in (0, 1)]
    reading = done(reading_task(Request(*files), "me"))
    assert reading.graph.node_ids == graph.node_ids
    assert np.array_equal(reading.graph.edges, graph.edges)
    run = train(graph, Config(max_epochs=2))
    table = done(node_table_task(predictions_table, as_csv, graph, run))
    assert table == as_csv(predictions_table(graph, run))
    opened = done(opening_task(done(saved_run_task(run)), "me"))
    assert opened.config == run.config and np.array_equal(opened.embeddings, run.embeddings)


def test_a_race_on_a_large_graph_has_a_worker_estimate_its_rings(pool, tmp_path):
    graph, configs = generate_graph(nodes=5001), grid(Config(max_epochs=1), dilations=[1, 2])
    race = Sweep(graph, configs, 1, race=True, pool=pool, store=Store(tmp_path / "store"))
    assert [it.work for it in race.start().wait().cells] == budget.affordable_works(graph, configs)


def test_a_run_past_the_limit_is_refused_without_a_worker(pool):
    job = pool.submit(load_graph("cora"), Config(layers=128, hidden=1024), "me")
    assert job.done and not job.started and "GB of memory" in job.error
    assert isinstance(job.failure, InputError) and not job.interrupted


@pytest.mark.skipif(os.name == "nt", reason="Windows sends no SIGINT to one process")
def test_ctrl_c_ends_a_process_whose_worker_is_busy():
    script = f"""
import signal, time
from drej_core.training.budget import Cost
from drej_core.workers.pool import Pool
from drej_core.workers.task import Task
signal.signal(signal.SIGINT, signal.default_int_handler)
code = "import os, time; print(os.getpid(), flush=True); time.sleep(1e4)"
Pool(1, visitors=True).start(Task.private(exec, code, cost=Cost(0, True)), 0).wait({PATIENCE})
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script], cwd=root, **pipes) as process:
        try:
            worker = psutil.Process(int(process.stdout.readline()))
            process.send_signal(signal.SIGINT)
            process.wait(PATIENCE / 2)
        finally:
            process.kill()
    assert gone(worker)


def waiting(schedule, owner, cost, **state):
    entry = Entry(Task.private(abs, cost=cost), [owner], **state)
    schedule.entries[entry.work.key] = entry
    return entry


@given(st.lists(st.integers(1, 1500), min_size=1, max_size=30))
def test_the_work_under_way_fits_the_memory_and_large_work_keeps_no_small_work_out(sizes):
    schedule = Schedule([Seat(None, ready=True) for _ in range(32)], memory=1000)
    for owner, size in enumerate(sizes):
        waiting(schedule, owner, Cost(size))
    for seat in schedule.seats:
        if entry := schedule.next_for(seat, 0):
            entry.seat, seat.turn = seat, entry
    held = [seat.turn.work.cost.memory for seat in schedule.seats if seat.turn]
    assert held and (sum(held) <= 1000 or sum(it > 31 for it in held) == 1)
    assert min(sizes) > 31 or min(held) <= 31


def test_the_express_worker_takes_light_work_alone_and_newcomers_go_first():
    express, general = Seat(None, express=True), Seat(None)
    schedule = Schedule([express, general], memory=2**34)
    old = waiting(schedule, "old", Cost(2**20))
    assert schedule.next_for(express, 0) is None
    schedule.charge(old, 2.0, now=2.0)
    large = waiting(schedule, "large", Cost(2**30))
    assert schedule.next_for(general, 2) is large
    light = waiting(schedule, "light", Cost(2**10, light=True))
    assert schedule.next_for(express, 2) is schedule.next_for(general, 2) is light


def test_a_long_run_is_kept_from_work_that_may_have_to_be_killed():
    seat = Seat(None, ready=True)
    schedule = Schedule([seat], memory=2**34, most_extras=1)
    long = waiting(schedule, "researcher", HEAVY, seat=seat)
    schedule.charge(long, 60.0, now=60.0)
    later = waiting(schedule, "visitor", HEAVY).work.began + 1
    assert schedule.next_for(seat, later) is long and schedule.needs_extra(later)


def test_the_defaults_are_light_and_rings_are_never_larger_than_foreseen():
    karate, cora = load_graph("karate"), load_graph("cora")
    assert run_cost(karate, Config()).light and run_cost(cora, Config()).light
    for changes in ({"layers": 128, "hidden": 64}, {"hidden": 1024}, {"dilations": (16,)}):
        assert not run_cost(cora, Config(**changes)).light
    for graph in (karate, cora):
        within = np.cumsum([ring(graph, distance).nnz for distance in (1, 2, 3)])
        assert all(within <= [budget._most_pairs(graph, distance) for distance in (1, 2, 3)])
