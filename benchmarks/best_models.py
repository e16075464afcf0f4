"""Accuracy at its best: four models get the same search, and the winners become the presets.

python benchmarks/best_models.py [--write] [--workers N]
"""

import argparse
import json
from typing import Any

import numpy as np

from drej_core import Config, Graph, load_graph
from drej_core.commands.common import progress_bar
from drej_core.nn.catalogue import MODELS
from drej_core.paper.report import markdown_table
from drej_core.paper.verdicts import points
from drej_core.settings import as_text
from drej_core.sweeps.cells import Cell
from drej_core.sweeps.presets import presets_path
from drej_core.sweeps.statistics import mean_interval
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import NUMERICS_VERSION
from drej_core.workers.pool import Pool

DATASETS = ("cora", "citeseer", "wisconsin", "chameleon")
RIVALS = ("graphdrej", "gcn", "appnp", "gcnii")
SPACE: dict[str, tuple[Any, ...]] = {
    "hidden": (32, 64),
    "dropout": (0.3, 0.5, 0.7),
    "weight_decay": (5e-4, 2e-3, 1e-2, 5e-2),
    "layers": (1, 2, 3, 4, 8, 16),
    "dilations": ((1,), (2,), (1, 2), (1, 2, 3)),
}
DRAWS, SEARCH_SEEDS, FINAL_SEEDS = 24, 2, 10


def candidates(model: str) -> list[Config]:
    """The same draws for every model. Each value of a setting comes up equally often."""
    rng = np.random.default_rng(0)
    while True:
        picks = {name: rng.permutation(DRAWS) % len(values) for name, values in SPACE.items()}
        draws = [{name: SPACE[name][picks[name][i]] for name in SPACE} for i in range(DRAWS)]
        # Draws that differ in γ alone would leave the other models with fewer tries.
        if len({Config(model="gcn", **draw) for draw in draws}) == DRAWS:
            return [Config(model=model, **draw) for draw in draws]


def finished(graph: Graph, configs: list[Config], seeds: int, pool: Pool) -> Sweep:
    with progress_bar("run", desc=f"{graph.name}, {configs[0].model}") as show:
        sweep = Sweep(graph, configs, seeds, pool=pool).start()
        return sweep.wait(lambda it: show(it.finished_runs, len(configs) * seeds))


def tune(graph: Graph, model: str, pool: Pool) -> Cell:
    best = finished(graph, candidates(model), SEARCH_SEEDS, pool).best
    if best is None:
        raise SystemExit(f"Every config of {model} failed on {graph.name}.")
    [cell] = finished(graph, [best], FINAL_SEEDS, pool).cells
    if cell.error:
        raise SystemExit(f"{best.describe()} failed on {graph.name}: {cell.error}")
    return cell


def scores(cell: Cell) -> dict[str, Any]:
    return {
        "config": cell.config.changes(),
        "val": [round(run.val_accuracy, 6) for run in cell.runs],
        "test": [round(run.test_accuracy, 6) for run in cell.runs],
    }


def markdown(results: dict[str, list[dict[str, Any]]]) -> str:
    header = ("Graph", "Model", "Validation", "Test", "GraphDRej's lead")
    rows: list[tuple[object, ...]] = [(*header, "Layers", "γ", "Width", "Dropout", "Decay")]
    for name, entries in results.items():
        for entry in entries:
            config = Config(**entry["config"])
            val, test = (mean_interval(entry[part]) for part in ("val", "test"))
            gaps = np.subtract(entries[0]["test"], entry["test"])
            lead = mean_interval(gaps, comparisons=len(entries) - 1)
            row = (
                name.capitalize() * (entry is entries[0]),
                MODELS[config.model].label,
                f"{100 * val.mean:.1f}",
                points(test),
                points(lead, "+") * (entry is not entries[0]),
                config.layers,
                f"{{{as_text(config.dilations)}}}" * config.reads("dilations"),
                config.hidden,
                config.dropout,
                config.weight_decay,
            )
            rows.append(row)
    return markdown_table(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the app's presets")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    graphs = [load_graph(name) for name in DATASETS]
    with Pool(options.workers) as pool:
        results = {g.name: [scores(tune(g, model, pool)) for model in RIVALS] for g in graphs}
    print(markdown(results))
    if options.write:
        stored = {"format": 1, "numerics": NUMERICS_VERSION, "datasets": results}
        presets_path().write_text(json.dumps(stored) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
