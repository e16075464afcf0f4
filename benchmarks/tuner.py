"""The tuner on two warm workers and an empty store. A graph is a name, a file or EDGES,NODES.

python benchmarks/tuner.py time cora dblp.npz planted     seconds to the map and to the verdict
python benchmarks/tuner.py choice cora texas dblp.npz     its choice against the 28-cell race's
python benchmarks/tuner.py luck                           false clear winners, in simulation
"""

import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
from planted import planted_graph

from drej_core import Config, load_graph
from drej_core.sweeps.cells import grid, lead_of
from drej_core.sweeps.store import Store
from drej_core.sweeps.sweep import Sweep
from drej_core.sweeps.tuner.answer import Answer, cell_name, points
from drej_core.sweeps.tuner.estimate import DEPTHS, SETS, Estimate, Guess, Point
from drej_core.sweeps.tuner.tuning import Tuning
from drej_core.workers.pool import Pool

RACE = grid(dilations=[it for it in SETS if max(it) <= 3], layers=[1, 2, 3, 4])
LUCK_TRIALS = 400


def graph_from(source):
    if source == "planted":
        return planted_graph()
    edges, _, nodes = source.partition(",")
    return load_graph(edges=edges, nodes=nodes) if nodes else load_graph(source)


@contextmanager
def fresh_workers():
    """They have loaded torch, and know nothing of the graph."""
    with tempfile.TemporaryDirectory() as folder, Pool(2) as pool:
        where = {"pool": pool, "store": Store(Path(folder) / "results.sqlite")}
        long_enough = Config(max_epochs=300, patience=300)
        Sweep(load_graph("karate"), [long_enough], 24, **where).start().wait()
        yield where


def timed_tuning(graph):
    """The tuning, its seconds to the map and to the verdict, and the peak memory in GB."""
    with fresh_workers() as where:
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        began, mapped, peak = time.perf_counter(), None, 0
        tuning = Tuning(graph, **where).start()
        while not tuning.done:
            time.sleep(0.02)
            if mapped is None and tuning.estimate:
                mapped = time.perf_counter() - began
            peak = max(peak, sum(it.memory_info().rss for it in family))
        return tuning.wait(), mapped, time.perf_counter() - began, peak / 1e9


def times(sources):
    with fresh_workers() as where:
        graph, began = load_graph("cora"), time.perf_counter()
        race = Sweep(graph, RACE, 5, race=True, **where).start().wait()
        print(f"The 28-cell race on Cora: {time.perf_counter() - began:.1f} s, {race.trained} runs")
    for source in sources:
        tuning, mapped, ended, peak = timed_tuning(graph_from(source))
        print(
            f"| {tuning.graph.name} | {mapped:.2f} | {ended:.1f} | {tuning.trained} | {peak:.1f} "
            f"| {cell_name(tuning.recommended)} | {' '.join(tuning.answer().sentences)}",
            flush=True,
        )


def choices(sources):
    """A choice passes within half a point of the race's, or if 5 seeds cannot tell them apart."""
    for source in sources:
        graph = graph_from(source)
        tuning = Tuning(graph).start().wait()
        best = Sweep(graph, RACE, 5, race=True).start().wait().best
        pair = Sweep(graph, [tuning.recommended, best], 5).start().wait()
        lead = lead_of(graph, pair.cell(tuning.recommended), pair.cell(best))
        wider = ", wider" if tuning.widened else ""
        passes = lead is None or lead.mean >= -0.005 or lead.high >= 0
        print(
            f"| {graph.name} | {tuning.agreement.correlation:.2f}{wider} "
            f"| {cell_name(tuning.recommended)} | {cell_name(best)} "
            f"| {points(lead) if lead else 'the same'} | {'passes' if passes else 'FAILS'} |",
            flush=True,
        )


class EqualCells(Tuning):
    """The real search on made-up scores. A cell shares its estimate's luck on the first seed."""

    def simulate(self, rng, noisy_first_choice):
        luck = {Point(rates, layers): rng.normal() for rates in SETS for layers in DEPTHS}
        guesses = {point: Guess(0.8 + 0.01 * it, np.zeros(2)) for point, it in luck.items()}
        self.estimate, self.rng, self.luck = Estimate(guesses, None), rng, luck
        self.noisy = self.estimate.ranked()[0] if noisy_first_choice else None
        for stage in (self._screen, self._vary, self._race):
            stage()
        return self.standing()

    def _works_of_map(self, estimate):
        return dict.fromkeys(estimate.guesses, 1.0)

    def _compute(self, tasks):
        return []

    def _train(self, cells, seeds):
        for cell in cells:
            point = (cell.config.dilations, cell.config.layers)
            for seed in range(len(cell.by_seed), seeds):
                luck = self.rng.normal()
                if seed == 0:
                    luck = (luck + self.luck.get(point, self.rng.normal())) / 2**0.5
                noisy = point == self.noisy and cell.config.kernel_weights == "shared"
                score = 0.8 + (0.1 if noisy else 0.01) * luck
                cell.by_seed[seed] = SimpleNamespace(val_score=score, given_split=None)


def luck(_):
    graph, rng = load_graph("cora"), np.random.default_rng(0)
    for seeds in (3, 5):
        for noisy in (False, True):
            found = Counter()
            for _ in range(LUCK_TRIALS):
                tuning = EqualCells(graph, seeds=seeds)
                verdict = tuning.simulate(rng, noisy)
                gain = Answer(verdict, []).dilation_gain
                found.update(clear=verdict.clear, dilation=gain.low > 0 or gain.high < 0)
            print(f"{seeds} seeds, one cell 10× noisier: {noisy}. Of {LUCK_TRIALS}: {dict(found)}")


if __name__ == "__main__":
    {"time": times, "choice": choices, "luck": luck}[sys.argv[1]](sys.argv[2:])
