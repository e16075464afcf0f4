"""`drej train`: always trains, and never answers from the store."""

from argparse import Namespace
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from drej_core import limits
from drej_core.commands import common
from drej_core.commands.outputs import check_outputs, then_write
from drej_core.data.graph import Graph
from drej_core.errors import InputError, UnfinishedError
from drej_core.sweeps.statistics import mean_interval
from drej_core.training.budget import check_budget
from drej_core.training.config import Config
from drej_core.training.provenance import named_after
from drej_core.training.run import Run, RunSummary
from drej_core.training.scoring import Scoring, beats_guessing, guessing_warning
from drej_core.training.storage import encode_run
from drej_core.workers.pool import Pool


def run(options: Namespace) -> None:
    config = common.chosen_config(options)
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
    results = _here(graph, configs, options) if in_process else _on_workers(graph, configs, options)
    first = named_after(next(results), graph)  # workers get no name
    runs = [first.summary(), *(result.summary() for result in results)]
    with (
        then_write(options.predictions, lambda: _predictions(graph, first, options.predictions)),
        then_write(options.save, lambda: encode_run(first)),
    ):
        if options.json:
            _print_json(graph, config, runs)
        else:
            _print_table(graph, config, runs)


def _print_json(graph: Graph, config: Config, runs: list[RunSummary]) -> None:
    names = ("given_split", "epochs", "best_epoch", "train_seconds", *common.SCORES)
    each = [
        {
            "seed": it.config.seed,
            **{name: getattr(it, name) for name in names},
            "gates": np.where(np.isnan(it.gates), np.array(None), it.gates).tolist(),
            "hop_weights": None if it.hop_weights is None else it.hop_weights.tolist(),
        }
        for it in runs
    ]
    report = {"config": config.as_dict(), **common.scoring_keys(Scoring.of_runs(graph, runs))}
    report |= common.sampling_keys(graph, config)
    report |= {name: fmean(getattr(it, name) for it in runs) for name in common.SCORES}
    common.print_json(report | {"beats_guessing": beats_guessing(graph, runs), "runs": each})


def _print_table(graph: Graph, config: Config, runs: list[RunSummary]) -> None:
    scoring = Scoring.of_runs(graph, runs)
    print(f"{config.describe()} on {graph.name}\n{common.scoring_line(scoring)}\n")
    learned = [*map(_learned, runs)]
    rows: list[tuple[object, ...]] = [
        ("seed", "epochs", "seconds", "validation", "test", *learned[0])
    ]
    for it, values in zip(runs, learned, strict=True):
        scores = f"{it.val_score:.2%}", f"{it.test_score:.2%}"
        rows.append(
            (it.config.seed, it.epochs, f"{it.train_seconds:.2f}", *scores, *values.values())
        )
    if len(runs) > 1:
        val, test = [it.val_score for it in runs], [it.test_score for it in runs]
        means_shown = ("{:.2%} ± {:.2%}".format(*mean_interval(it)) for it in (val, test))
        rows.append(("mean", "", "", *means_shown, *("" for _ in learned[0])))
    common.print_table(rows)
    print()
    if scoring.shares_splits:
        print("Seeds share their nodes, so ± leaves out the luck of the split.")
    baseline = f"{scoring.guesser.capitalize()} scores {scoring.guess('test'):.1%}."
    print(guessing_warning(graph, runs) or baseline)
    common.print_sampling(graph, [config])


def _learned(run: RunSummary) -> dict[str, str]:
    """By column: the mean gate of each γ, and the hop weights, for the models that have them."""

    def listed(values: np.ndarray) -> str:
        return " ".join(f"{value:.2f}" for value in values)

    columns = {}
    if run.config.reads("rejection"):
        columns["gates"] = listed(np.nanmean(run.gates, axis=0)) if run.config.rejection else "off"
    if run.hop_weights is not None:
        columns["hop weights"] = listed(run.hop_weights)
    return columns


def _here(graph: Graph, configs: list[Config], options: Namespace) -> Iterator[Run]:
    # With workers, this process needs no torch.
    from drej_core.training.process import has_spare_core
    from drej_core.training.trainer import Trainer

    for config in configs:
        trainer = Trainer(graph, config, options.workers is None and has_spare_core())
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
    from drej_core.export.tables import as_file, predictions_table  # loads pandas

    return as_file(predictions_table(graph, result), path)
