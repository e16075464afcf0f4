"""Mean test accuracy of the headline cases, and of each baseline beside its PyG twin.

python benchmarks/accuracy.py [amazon_photo.npz]
"""

import math
import sys
from statistics import fmean

import torch
from twins import MODELS as TWINS
from twins import TwinTrainer

from drej_core import Config, load_graph
from drej_core.nn.catalogue import MODELS
from drej_core.sweeps.sweep import Sweep

DEEP = {"dilations": [1], "layers": 32}
DEEPER = DEEP | {"layers": 64}
HEADLINES = [
    ("cora", 10, {"layers": 2}),
    ("citeseer", 10, {"layers": 2}),
    ("cora", 5, DEEPER),
    ("cora", 5, DEEPER | {"fixed_gate": Config(**DEEPER).gate_start}),
    ("cora", 5, DEEPER | {"rejection": False}),
    ("communities", 5, DEEP),
    ("communities", 5, DEEP | {"fixed_gate": Config(**DEEP).gate_start}),
    ("communities", 5, DEEP | {"rejection": False}),
    ("communities", 5, DEEP | {"model": "mlp"}),
    ("communities", 5, {"model": "mlp", "layers": 2}),
    ("opposites", 10, {}),
]
BASELINE_SEEDS = 5


def runs_of(graph, config, seeds):
    return Sweep(graph, [config], seeds).start().wait().cells[0].runs


def mean(runs):
    return f"{100 * fmean(run.test_accuracy for run in runs):.1f}"


def twin_accuracy(graph, config):
    """With PyG's own first weights, and §6.3's early stopping."""
    twin = TwinTrainer(graph, config, "csr")
    lowest, best, test, waited = math.inf, -1.0, 0.0, 0
    for _ in range(config.max_epochs):
        loss, accuracy = twin.step()
        waited = 0 if loss < lowest or accuracy > best else waited + 1
        if accuracy > best:
            best, test = accuracy, twin.accuracy(twin.test)
        lowest = min(lowest, loss)
        if waited >= config.patience:
            break
    return test


def main():
    torch.set_num_threads(1)
    for dataset, seeds, settings in [*HEADLINES, *((path, 5, {}) for path in sys.argv[1:])]:
        graph, config = load_graph(dataset), Config(**settings)
        runs = runs_of(graph, config, seeds)
        worst = 100 * min(run.test_accuracy for run in runs)
        gates = sum(run.gates.mean(axis=0) for run in runs) / seeds
        print(f"{graph.name}, {config.describe()}: {mean(runs)}, worst {worst:.1f}, gates {gates}")

    cora = load_graph("cora")
    knn = [Config(model=name, neighbours="knn") for name in ("gcn", "resgcn", "densegcn")]
    for config in [*(Config(model=name) for name in MODELS), *knn]:
        cells = []
        for recipe in ("stable", "paper"):
            for on in (False, True):
                variant = config.but(recipe=recipe, rejection=on)
                cells.append(mean(runs_of(cora, variant, BASELINE_SEEDS)))
            twinned = config.model in TWINS and config not in knn
            seeds = [config.but(recipe=recipe, seed=seed) for seed in range(BASELINE_SEEDS)]
            cells.append(
                f"{100 * fmean(twin_accuracy(cora, it) for it in seeds):.1f}" if twinned else ""
            )
        label = MODELS[config.model].label + (", k-NN" if config in knn else "")
        print(f"| {label} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
