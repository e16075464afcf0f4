"""Each model at its best on the published splits, after an equal search. The winners are presets.

python benchmarks/best_models.py [--write] [DATASET ...]
"""

import argparse
import json
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
import optuna

from drej_core import Config, load_graph
from drej_core.nn.catalogue import MODELS
from drej_core.paper.report import markdown_table
from drej_core.paper.verdicts import points
from drej_core.settings import as_text
from drej_core.structure.rings import estimate_ring
from drej_core.sweeps.presets import presets_path
from drej_core.sweeps.statistics import mean_interval
from drej_core.sweeps.sweep import Sweep
from drej_core.training.config import NUMERICS_VERSION

DILATED, UNDILATED = "GraphDRej, dilated", "GraphDRej, γ={1}"
FINAL_SEEDS = 10
LARGE_RING, RING_SAMPLE = 128, 64
# A dictionary stands for settings that go together.
STYLES = {
    "stable": {"recipe": "stable"},
    "paper, rows": {"recipe": "paper", "feature_scaling": "rows"},
    "paper, raw": {"recipe": "paper"},
    "residual": {"recipe": "paper", "residual": True, "norm": "layer"},
}
# Steps that only average are cheap and safe, so such models take this many for each of "layers".
STEPS_A_LAYER = {"appnp": 4, "gprgnn": 4, "gcnii": 2, "labelprop": 8}


@dataclass(frozen=True)
class Search:
    rivals: tuple[str, ...]
    fixed: dict
    space: dict  # a list of choices, or a range to draw from on a log scale
    first_tries: list[dict]  # the same for every model
    tries: int
    seeds: int  # of each try
    finalists: int


USUAL = Search(
    ("gcn", "appnp", "gcnii", "mixhop", "gprgnn", "sgc", "labelprop", "mlp"),
    {"split": "given", "patience": 30, "max_epochs": 250},
    {
        "style": list(STYLES),
        "layers": [1, 2, 3, 4, 6],
        "hidden": [32, 64],
        "dropout": [0.2, 0.5, 0.7, 0.85],
        "weight_decay": (1e-5, 0.1),
        "learning_rate": (0.004, 0.1),
        "teleport": [0.05, 0.1, 0.2, 0.5, 0.9],
        "kernel_weights": ["shared", "own"],
        "aggregate": ["mean", "symmetric"],
        "dilations": ["1,2", "1/2", "1/1,2", "2", "1,2,3"],
    },
    [
        {"layers": 2, "hidden": 64, "learning_rate": 0.01, "teleport": 0.1, "dilations": "1,2"}
        | {"style": style, "dropout": dropout, "weight_decay": decay, "kernel_weights": weights}
        | {"aggregate": "symmetric"}
        for style, dropout, decay, weights in [
            ("stable", 0.7, 0.01, "shared"),
            ("paper, rows", 0.5, 5e-4, "shared"),
            ("residual", 0.5, 5e-4, "own"),
        ]
    ],
    tries=24,
    seeds=2,
    finalists=2,
)
# Deep residual networks with BatchNorm, as in Luo, Shi and Wu 2024, but narrow. A run is slow.
DEEP = Search(
    ("gcn",),
    {"split": "given", "patience": 50, "max_epochs": 400, "recipe": "paper", "hidden": 32}
    | {"residual": True, "norm": "batch", "input_dropout": 0, "kernel_weights": "own"},
    {"layers": [8, 12], "dropout": [0.2, 0.35], "dilations": ["1/1,2", "1/1/1/2", "1/1/1/1,2"]},
    [
        {"layers": 8, "dropout": 0.2, "dilations": "1/1,2"},
        {"layers": 12, "dropout": 0.2, "dilations": "1/1/1/1,2"},
        {"layers": 8, "dropout": 0.35, "dilations": "1/1/1/2"},
        {"layers": 12, "dropout": 0.35, "dilations": "1/1,2"},
    ],
    tries=4,
    seeds=1,
    finalists=1,
)
SEARCHES = dict.fromkeys(("cora", "citeseer", "chameleon", "squirrel"), USUAL)
SEARCHES["wisconsin"] = replace(USUAL, rivals=(*USUAL.rivals, "sage"))
SEARCHES["minesweeper"] = DEEP


def contestants(search):
    ours = {DILATED: {"model": "graphdrej"}, UNDILATED: {"model": "graphdrej", "dilations": 1}}
    return ours | {MODELS[name].label: {"model": name} for name in search.rivals}


def draw(trial, graph, search, given):
    """A model draws only the settings that it reads, so none of its tries is wasted."""
    reads, settings = Config(**given).reads, dict(search.fixed)
    for name, values in search.space.items():
        if name in given or not reads("feature_scaling" if name == "style" else name):
            continue
        if isinstance(values, tuple):
            settings[name] = float(f"{trial.suggest_float(name, *values, log=True):.2g}")
        else:
            settings[name] = trial.suggest_categorical(name, values)
    settings |= STYLES.get(settings.pop("style", None), {})
    settings["layers"] *= STEPS_A_LAYER.get(given["model"], 1)
    if "dilations" in settings:  # deep enough for one turn of its schedule
        settings["layers"] = max(settings["layers"], settings["dilations"].count("/") + 1)
    config = Config(**settings | given)
    far_rings = (estimate_ring(graph, rate).pairs for rate in config.rates if rate > 1)
    if max(far_rings, default=0) > LARGE_RING * graph.num_nodes:
        return config.but(max_ring_size=RING_SAMPLE)
    return config


def trained(graph, configs, seeds):
    return Sweep(graph, configs, seeds).start().wait()


def tune(graph, search, given):
    """Optuna's TPE on the first seeds' validation; then its best tries on all the seeds'."""
    study = optuna.create_study(
        direction="maximize", sampler=optuna.samplers.TPESampler(n_startup_trials=8, seed=0)
    )
    for settings in search.first_tries:
        study.enqueue_trial(settings)
    scores = {}
    for _ in range(search.tries):
        trial = study.ask()
        config = draw(trial, graph, search, given)
        scores[config] = trained(graph, [config], search.seeds).cells[0].val_score or 0.0
        study.tell(trial, scores[config])
    finalists = sorted(scores, key=scores.get, reverse=True)[: search.finalists]
    final = trained(graph, finalists, FINAL_SEEDS)
    runs = final.cell(final.best).runs
    return {
        "config": final.best.changes(),
        "metric": final.metric,
        "val": [round(run.val_score, 6) for run in runs],
        "test": [round(run.test_score, 6) for run in runs],
    }


def markdown(results):
    """A column for each graph, and below it how the dilated network stands."""
    names = dict.fromkeys(name for entries in results.values() for name in entries)
    rows = [("Model", *map(str.title, results))]
    for name in names:
        scores = (it[name]["test"] if name in it else None for it in results.values())
        rows.append((name, *(points(mean_interval(it)) if it else "" for it in scores)))

    def lead(entries, other):
        return points(
            mean_interval(np.subtract(entries[DILATED]["test"], entries[other]["test"])), "+"
        )

    def best_rival(entries):
        return max(
            sorted(entries.keys() - {DILATED, UNDILATED}), key=lambda it: fmean(entries[it]["val"])
        )

    def shape(config):
        return f"{as_text(config.dilations)}, {config.layers}, {config.kernel_weights}"

    summary = {
        "Best rival on validation": best_rival,
        "Dilated, less that rival": lambda it: lead(it, best_rival(it)),
        "Dilated, less γ={1}": lambda it: lead(it, UNDILATED),
        "Dilated: γ, layers, weights": lambda it: shape(Config(**it[DILATED]["config"])),
    }
    rows += [(f"*{title}*", *map(cell, results.values())) for title, cell in summary.items()]
    return markdown_table(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", default=list(SEARCHES))
    parser.add_argument("--write", action="store_true", help="replace the app's presets")
    options = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    results = {}
    for name in options.datasets:
        graph, search, results[name] = load_graph(name), SEARCHES[name], {}
        for label, given in contestants(search).items():
            found = results[name][label] = tune(graph, search, given)
            print(f"{name}, {label}: validation {fmean(found['val']):.1%}", flush=True)
    print(markdown(results))
    if options.write:
        stored = json.loads(presets_path().read_text(encoding="utf-8"))
        kept = stored["datasets"] if stored["numerics"] == NUMERICS_VERSION else {}
        found = {name: it for name in SEARCHES if (it := (kept | results).get(name))}
        text = json.dumps({"numerics": NUMERICS_VERSION, "datasets": found})
        presets_path().write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
