"""The tuner beside Optuna (TPE, median pruning) on the PyG twin, each with two warm processes.

python benchmarks/against_optuna.py cora dblp.npz edges.csv,nodes.csv

Optuna searches the same space, on the same seeds and the same rings, which are built before its
clock starts. It has arrived when a finished trial's mean validation score reaches that of the
tuner's recommendation, as we train it or as the twin does, whichever is lower.
"""

import functools
import multiprocessing
import sys
import tempfile
import time
import warnings
from statistics import fmean

import optuna
import torch
from optuna.storages.journal import JournalFileBackend, JournalStorage
from scipy import sparse
from tuner import graph_from, timed_tuning
from twins import Twin, TwinTrainer

from drej_core import Config
from drej_core.nn.recipes import RECIPES
from drej_core.sweeps.tuner.estimate import DEPTHS, RATES

SEARCHES, PATIENCE_FACTOR = 3, 30
warnings.filterwarnings("ignore", "Sparse")
optuna.logging.set_verbosity(optuna.logging.ERROR)


class StableTwin(TwinTrainer):
    """It starts and steps its weights as our recipe does. With PyG's own, deep cells score less."""

    def __init__(self, graph, config, dense):
        super().__init__(graph, config, "sorted", dense)
        model, rate = self.model, config.learning_rate
        squares = [*model.convs[1:].parameters(), *model.ring_maps[1:].parameters()]
        for weight in squares:
            torch.nn.init.eye_(weight)
        slowed = [*squares, *model.biases]
        together, apart = RECIPES[config.recipe].gate_rates(config.layers, rate)
        others = set(model.parameters()) - {*slowed, model.logits}
        groups = [(others, rate), (slowed, rate / config.layers), ([model.logits], apart)]
        groups = [{"params": list(weights), "lr": step} for weights, step in groups]
        self.adam = torch.optim.Adam(groups, fused=True)
        used = torch.tensor([[it in rates for it in config.rates] for rates in config.schedule])

        def slow_the_shared_move(*_):
            shared = (model.logits.data - self.before).sum(dim=1) / used.sum(dim=1)
            model.logits.data -= (1 - together / apart) * shared[:, None] * used

        self.adam.register_step_post_hook(slow_the_shared_move)

    def step(self):
        self.before = self.model.logits.data.clone()
        return super().step()


def twin_scores(graph, config):
    """The best validation score so far, after each epoch, with our early stopping."""
    x = graph.features
    dense = sparse.issparse(x) and x.nnz > 0.1 * x.shape[0] * x.shape[1] > 0
    twin, best, lowest, waited = StableTwin(graph, config, dense), 0, float("inf"), 0
    for _ in range(config.max_epochs):
        loss, accuracy = twin.step()
        waited = 0 if loss < lowest or accuracy > best else waited + 1
        best, lowest = max(best, accuracy), min(lowest, loss)
        yield best
        if waited >= config.patience:
            return


def suggested(trial):
    rates = [rate for rate in RATES if trial.suggest_categorical(f"γ={rate}", [False, True])] or [1]
    in_turn = trial.suggest_categorical("in turn", [False, True])
    return Config(
        dilations=[[rate] for rate in rates] if in_turn else rates,
        layers=trial.suggest_int("layers", min(DEPTHS), max(DEPTHS)),
        kernel_weights=trial.suggest_categorical("weights", ["shared", "own"]),
    )


def search(source, journal, number, seeds, goal, limit, start, arrived):
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    graph = graph_from(source)
    twin = Twin(graph, Config(dilations=RATES), "sorted")
    Twin._ring = staticmethod(lambda _, rate: twin.rings[rate])
    next(twin_scores(graph, Config()))
    study = optuna.load_study(
        study_name="search",
        storage=JournalStorage(JournalFileBackend(journal)),
        sampler=optuna.samplers.TPESampler(seed=number),
        pruner=optuna.pruners.MedianPruner(),
    )
    start.wait()
    began = time.perf_counter()

    def objective(trial):
        config, scores = suggested(trial), []

        def report(value, step):
            trial.report(value, step)
            if trial.should_prune():
                raise optuna.TrialPruned

        for seed in range(seeds):
            for epoch, best in enumerate(twin_scores(graph, config.but(seed=seed)), 1):
                if arrived.value or time.perf_counter() - began > limit:
                    study.stop()
                    raise optuna.TrialPruned
                if seed == 0 and epoch in (15, 30):
                    report(best, epoch)
            scores.append(best)
            report(fmean(scores), 100 + seed)
        if fmean(scores) >= goal - 1e-6:
            arrived.value = arrived.value or time.perf_counter() - began
        return fmean(scores)

    study.optimize(objective)


def optuna_seconds(source, number, seeds, goal, limit):
    """None if it has not arrived within the limit. Also its trials, and its best score."""
    context = multiprocessing.get_context("spawn")
    start, arrived = context.Barrier(2), context.Value("d", 0.0)
    with tempfile.TemporaryDirectory() as folder:
        journal = f"{folder}/journal"
        storage = JournalStorage(JournalFileBackend(journal))
        study = optuna.create_study(study_name="search", storage=storage, direction="maximize")
        process = functools.partial(context.Process, target=search)
        workers = [
            process(args=(source, journal, 2 * number + k, seeds, goal, limit, start, arrived))
            for k in range(2)
        ]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        finished = [it.value for it in study.trials if it.state.name == "COMPLETE"]
        return arrived.value or None, len(study.trials), max(finished, default=0)


def main():
    for source in sys.argv[1:]:
        graph = graph_from(source)
        tuning, _, ours, _ = timed_tuning(graph)
        choice = tuning.answer().recommended
        seeds = [choice.config.but(seed=seed) for seed in range(tuning.seeds)]
        as_twin = fmean(max(twin_scores(graph, config)) for config in seeds)
        print(f"{graph.name}: {ours:.1f} s to {choice.val_score:.2%}; as the twin {as_twin:.2%}")
        goal, limit = min(choice.val_score, as_twin), PATIENCE_FACTOR * ours
        for number in range(SEARCHES):
            seconds, trials, best = optuna_seconds(source, number, tuning.seeds, goal, limit)
            took = f"{seconds:.0f} s, {seconds / ours:.1f}×" if seconds else f"over {limit:.0f} s"
            print(f"  Optuna: {took}; {trials} trials, the best {best:.2%}", flush=True)


if __name__ == "__main__":
    main()
