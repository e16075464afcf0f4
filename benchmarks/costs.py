"""The tuner's estimate of a kernel's time against γ=1, beside a timing of ten such layers.

python benchmarks/costs.py cora dblp.npz
"""

import statistics
import sys
import time

from drej_core import Config, Trainer, load_graph
from drej_core.analysis.distances import distance_profile


def epoch_seconds(graph, layers, rate):
    trainer = Trainer(graph, Config(layers=layers, dilations=(rate,), max_ring_size=None))
    trainer.step()
    times = []
    while len(times) < 3 or sum(times) < 0.5:
        began = time.perf_counter()
        trainer.step()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def main():
    for source in sys.argv[1:]:
        graph = load_graph(source)
        profile = [it for it in distance_profile(graph) if it.within_budget]
        timed = [
            epoch_seconds(graph, 12, it.distance) - epoch_seconds(graph, 2, it.distance)
            for it in profile
        ]
        pairs = (
            f"γ={it.distance} estimated {it.relative_time:.1f}, timed {seconds / timed[0]:.1f}"
            for it, seconds in zip(profile[1:], timed[1:], strict=True)
        )
        print(f"{graph.name}: {'; '.join(pairs)}", flush=True)


if __name__ == "__main__":
    main()
