"""`drej train`: always trains, and never answers from the store."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np

from drej_core import limits
from drej_core.commands import common
from drej_core.commands.outputs import check_outputs, then_write
from drej_core.data.graph import Graph
from drej_core.data.splits import largest_class_share
from drej_core.errors import InputError, UnfinishedError
from drej_core.settings import option_name
from drej_core.sweeps.statistics import mean_interval
from drej_core.training.budget import check_budget
from drej_core.training.config import Config
from drej_core.training.run import Run, RunSummary
from drej_core.training.storage import encode_run
from drej_core.workers.pool import Pool


def run(options: Namespace) -> None:
    given = common.given_settings(options)
    if repeated := [name for name, values in given.items() if len(set(values)) > 1]:
        raise InputError(f"{option_name(repeated[0])} is given twice. To try both, use drej sweep.")
    config = Config(**{name: values[0] for name, values in given.items()})
    limits.check_seeds(options.seeds)
    limits.check_workers(options.workers)
    check_outputs(options, "save", "predictions")
    graph = common.chosen_graph(options)
    check_budget(graph, config)
    common.print_notes(graph, [config], options)

    configs = [config.but(seed=config.seed + offset) for offset in range(options.seeds)]
    in_process = options.cluster is None and (
        options.workers == 1 or (options.workers is None and options.seeds == 1)
    )
    results = _here(graph, configs) if in_process else _on_workers(graph, configs, options)
    first = next(results)
    runs = [first.summary(), *(result.summary() for result in results)]
    with (
        then_write(options.predictions, lambda: _predictions(graph, first, options.predictions)),
        then_write(options.save, lambda: encode_run(first)),
    ):
        if options.json:
            _print_json(config, runs)
        else:
            _print_table(graph, config, runs)


def _print_json(config: Config, runs: list[RunSummary]) -> None:
    scores = ("val_accuracy", "test_accuracy")
    names = ("epochs", "best_epoch", "train_seconds", *scores)
    each = [
        {
            "seed": it.config.seed,
            **{name: getattr(it, name) for name in names},
            "gates": [[None if np.isnan(g) else g for g in row] for row in it.gates.tolist()],
        }
        for it in runs
    ]
    means = {name: fmean(getattr(it, name) for it in runs) for name in scores}
    common.print_json({"config": config.as_dict(), **means, "runs": each})


def _print_table(graph: Graph, config: Config, runs: list[RunSummary]) -> None:
    print(f"{config.describe()} on {graph.name}\n")
    rows: list[tuple[object, ...]] = [("seed", "epochs", "seconds", "validation", "test", "gates")]
    for it in runs:
        gates = " ".join(f"{gate:.2f}" for gate in np.nanmean(it.gates, axis=0))
        scores = f"{it.val_accuracy:.2%}", f"{it.test_accuracy:.2%}"
        seconds = f"{it.train_seconds:.2f}"
        rows.append(
            (it.config.seed, it.epochs, seconds, *scores, gates if config.rejection else "off")
        )
    if len(runs) > 1:
        val, test = [it.val_accuracy for it in runs], [it.test_accuracy for it in runs]
        means_shown = ("{:.2%} ± {:.2%}".format(*mean_interval(it)) for it in (val, test))
        rows.append(("mean", "", "", *means_shown, ""))
    common.print_table(rows)
    print(f"\nThe largest class alone gives {largest_class_share(graph):.1%}.")


def _here(graph: Graph, configs: list[Config]) -> Iterator[Run]:
    from drej_core.training.trainer import Trainer  # with workers, this process needs no torch

    for config in configs:
        trainer = Trainer(graph, config)
        with common.progress_bar("epoch", desc=f"seed {config.seed}") as show:
            for epoch in trainer:
                show(epoch.number, config.max_epochs)
        yield trainer.result()


def _on_workers(graph: Graph, configs: list[Config], options: Namespace) -> Iterator[Run]:
    with Pool(options.workers, options.cluster) as pool, common.progress_bar("run") as show:
        jobs = [pool.submit(graph, config, "train", watched=True) for config in configs]
        while jobs:
            job = jobs.pop(0)
            job.wait()
            if job.run is None:
                raise (UnfinishedError if job.interrupted else InputError)(job.error)
            show(len(configs) - len(jobs), len(configs))
            yield job.run


def _predictions(graph: Graph, result: Run, path: str) -> bytes:
    from drej_core.export.tables import as_csv, as_xlsx, predictions_table  # loads pandas

    encode = as_xlsx if Path(path).suffix.lower() == ".xlsx" else as_csv
    return encode(predictions_table(graph, result))
