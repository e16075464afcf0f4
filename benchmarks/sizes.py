"""Seconds for each step on graphs of any size, through Python and the command line.

python benchmarks/sizes.py karate dblp.npz large star arxiv

`large` is a generated pair of CSV files with 200,000 nodes and 500,000 edges. `star` has 50,000
leaves, and runs with its address space capped at 4 GB. `arxiv` has the size of ogbn-arxiv, once
with even degrees and once with heavy-tailed ones. "lone run" is a default run without and with a
spare core.
"""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import loky
import numpy as np

from drej_core import Config, InputError, Trainer, load_graph
from drej_core.analysis.distances import distance_profile
from drej_core.analysis.field import field_by_layer
from drej_core.analysis.layout import drawing, hub
from drej_core.data.generate import generate_graph
from drej_core.data.graph import build_graph
from drej_core.export.tables import as_csv, graph_tables, predictions_table
from drej_core.structure.sampling import used_ring
from drej_core.training.allocator import reuse_freed_memory
from drej_core.training.storage import encode_run


@contextmanager
def timed(name):
    began = time.perf_counter()
    yield
    print(f"  {name} {time.perf_counter() - began:.2f}", end=";", flush=True)


def print_peak():
    print(f"  peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB", flush=True)


def steps(source):
    with timed("load"):
        graph = load_graph(**source)
    with timed("layout"):
        drawing(graph)
    with timed("rings and model"):
        trainer = Trainer(graph, Config(max_epochs=20))
    with timed("20 epochs"):
        list(trainer)
    run = trainer.result()
    rings_and_cores(graph)
    with timed("field"):
        field_by_layer(graph, hub(graph), run.config)
    with timed("distances"):
        distance_profile(graph)
    with timed("predictions CSV"):
        as_csv(predictions_table(graph, run))
    with timed("saved run"):
        encode_run(run)
    options = [f"--{'dataset' if role == 'source' else role}={it}" for role, it in source.items()]
    for command in (["inspect"], ["train", "--max-epochs=20"]):
        with timed(f"drej {command[0]}"):
            subprocess.run(
                [sys.executable, "-m", "drej_core", *command, *options],
                capture_output=True,
                check=True,
            )
    print_peak()


def rings_and_cores(graph):
    with timed("rings at γ=1 to 5"):
        for rate in range(1, 6):
            used_ring(graph, rate)
    for name, spare_core in (("lone run, 40 epochs: one core", False), ("two cores", True)):
        trainer = Trainer(graph, Config(max_epochs=41, patience=41), spare_core)
        trainer.step()
        with timed(name):
            list(trainer)


def arxiv(tail):
    """A node's expected degree goes as its rank to the power of −tail."""
    reuse_freed_memory()
    rng, nodes, classes = np.random.default_rng(0), 169_343, 40
    labels, shares = rng.integers(classes, size=nodes), np.arange(1.0, nodes + 1) ** -tail
    edges = rng.choice(nodes, (1_170_000, 2), p=rng.permutation(shares / shares.sum()))
    features = rng.normal(size=(nodes, 128)) + 0.3 * rng.normal(size=(classes, 128))[labels]
    rings_and_cores(build_graph("arxiv", edges, labels, features))
    print_peak()


def star():
    resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30, 4 * 2**30))
    nodes = np.arange(50_001)
    graph = build_graph("star", np.column_stack([0 * nodes, nodes]), nodes % 2, nodes[:, None] % 2)
    with timed("refusal"):
        try:
            Trainer(graph, Config(dilations=[2], max_ring_size=None))
        except InputError as error:
            print(f"  {error}")
    with timed("sampled rings and 20 epochs"):
        list(Trainer(graph, Config(dilations=[2], max_epochs=20)))
    with timed("layout of 3,000 other nodes"):
        drawing(generate_graph(3_000))
    print_peak()


def write_large(source):
    tables = graph_tables(generate_graph(200_000, degree=5))
    for path, table in zip(source.values(), tables, strict=True):
        path.write_bytes(as_csv(table.round(4)))


def in_new_process(function, *arguments):
    with loky.ProcessPoolExecutor(1) as fresh:
        fresh.submit(function, *arguments).result()


def main():
    for name in sys.argv[1:]:
        print(Path(name).name, flush=True)
        if name == "star":
            in_new_process(star)
        elif name == "arxiv":
            for tail in (0, 0.65):
                in_new_process(arxiv, tail)
        elif name == "large":
            with tempfile.TemporaryDirectory() as folder:
                source = {role: Path(folder) / f"{role}.csv" for role in ("edges", "nodes")}
                in_new_process(write_large, source)
                in_new_process(steps, source)
        else:
            in_new_process(steps, {"source": name})


if __name__ == "__main__":
    main()
