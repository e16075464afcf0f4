"""The γ map on Cora with warm workers and an empty store, and how often noise gets a clear winner.

python benchmarks/sweeps.py
"""

import tempfile
import time
from pathlib import Path

from drej_core import Config, load_graph
from drej_core.analysis.distances import subsets
from drej_core.sweeps.cells import grid
from drej_core.sweeps.store import Store
from drej_core.sweeps.sweep import Sweep
from drej_core.workers.pool import Pool

TRIALS = 60


def timed_map(pool, store, seeds):
    configs = grid(dilations=subsets([1, 2, 3]), layers=[1, 2, 3, 4])
    began, marks = time.perf_counter(), {}
    sweep = Sweep(
        load_graph("cora"), configs, seeds, race=True, reuse=False, pool=pool, store=store
    )
    sweep.start()
    while "verdict" not in marks:
        done, trained = sweep.done, sweep.trained
        goals = {"first cell": trained >= 1, "whole map": trained >= len(configs), "verdict": done}
        for name, reached in goals.items():
            if reached:
                marks.setdefault(name, round(time.perf_counter() - began, 2))
        time.sleep(0.02)
    return marks, sweep


def warm(pool, store):
    Sweep(load_graph("karate"), [Config()], 8, reuse=False, pool=pool, store=store).start().wait()
    return pool


def main():
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder) / "results.sqlite")
        with Pool(1) as pool:
            alone = timed_map(warm(pool, store), store, 1)[0]["whole map"]
        with Pool(2) as pool:
            marks, sweep = timed_map(warm(pool, store), store, 5)
            print(marks, f"{sweep.trained} runs; two workers {alone / marks['whole map']:.2f}× one")
            verdict = sweep.verdict()
            print(
                sweep.best.describe(),
                "|",
                len(verdict.close),
                "close |",
                verdict.recommended.config,
            )

            clear = 0
            for trial in range(TRIALS):
                alike = grid(Config(layers=1, dilations=[1], seed=5 * trial), restart=range(4))
                race = Sweep(load_graph("communities"), alike, 5, race=True, pool=pool, store=store)
                clear += race.start().wait().verdict().clear
            print(f"A clear winner among 4 random starts: {clear} of {TRIALS} trials")


if __name__ == "__main__":
    main()
