"""The CPU time that the picture of the network adds to a run: its snapshots, and its data.

python benchmarks/watching.py

benchmarks/interface.py measures the whole wait, in a browser.
"""

import json
import time

from drej_core import Config, load_graph, train
from drej_core.analysis.recorder import record
from drej_core.figures.network import Row, network_picture
from drej_core.lesson.examples import DATASET, EXAMPLES

RUNS = [(DATASET, it.config) for it in EXAMPLES] + [("cora", Config(layers=k)) for k in (3, 16)]
LAPS = 5


def watch(graph, config):
    return json.dumps(network_picture(graph, Row.of(*record(graph, config))))


def cpu_seconds(action, graph, config):
    began = time.process_time()
    action(graph, config)
    return time.process_time() - began


def main():
    for dataset, config in RUNS:
        graph = load_graph(dataset)
        size = len(watch(graph, config))
        laps = [[cpu_seconds(it, graph, config) for it in (train, watch)] for _ in range(LAPS)]
        alone, watched = map(min, zip(*laps, strict=True))
        print(
            f"{dataset}, {config.describe()}: {alone:.2f} s, {watched / alone - 1:+.0%} watched, "
            f"{size / 1000:.0f} kB"
        )


if __name__ == "__main__":
    main()
