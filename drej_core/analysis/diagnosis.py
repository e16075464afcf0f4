"""Smoothed, or never trained? Both leave equal states, so the verdict rests on control runs."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from drej_core.analysis.profile import Profile
from drej_core.data.graph import Graph, counted
from drej_core.data.splits import split_nodes
from drej_core.nn.catalogue import MODELS
from drej_core.training.config import Config
from drej_core.training.run import RunSummary

SHALLOW_LAYERS = 2
FAILED_FIT = 0.5  # of the shallow twin's gain in training accuracy over the largest class
COLLAPSE = 0.5  # of the shallow twin's energy, MAD or rank
_NOISE_ERRORS = 1.96

Verdict = Literal["healthy", "smoothed", "never trained", "unclear"]
Curves = dict[str, list[float]]  # the run's "own", and that of the "mlp" of the same depth


class Controls(NamedTuple):
    """The runs to compare with, on the same split and recipe."""

    shallow: Config
    mlp: Config
    shallow_mlp: Config


class Diagnosis(NamedTuple):
    verdict: Verdict
    reason: str


class Evidence(NamedTuple):
    """A diagnosis and the curves behind it, as plain data that JSON can hold."""

    verdict: Verdict
    reason: str
    fit: Curves  # training accuracy by epoch; also of the "shallow" twin, if the run is deeper
    gradient: Curves  # by layer, as in a Profile
    activation: Curves
    dead: Curves


def controls_for(config: Config) -> Controls:
    layers = min(config.layers, SHALLOW_LAYERS)
    mlp = config.but(model="mlp")
    return Controls(config.but(layers=layers), mlp, mlp.but(layers=layers))


def _best_fit(run: RunSummary) -> float:
    """The highest training accuracy of any epoch."""
    return max(epoch.train_accuracy for epoch in run.history)


def diagnose(graph: Graph, config: Config) -> Diagnosis:
    """Train the config and its controls, and judge them."""
    evidence = gather_evidence(graph, config)
    return Diagnosis(evidence.verdict, evidence.reason)


def gather_evidence(graph: Graph, config: Config) -> Evidence:
    from drej_core.analysis.probe import probe  # these load torch, which the rest does without
    from drej_core.training.trainer import train

    configs = (config, *controls_for(config))
    trained = {each: train(graph, each) for each in set(configs)}
    runs = [trained[each] for each in configs]
    return evidence_from(graph, runs, [probe(graph, run) for run in runs[:3]])


def evidence_from(
    graph: Graph, runs: Sequence[RunSummary], profiles: Sequence[Profile]
) -> Evidence:
    """`runs` are the run and its `Controls`, in order; `profiles` are those of the first three."""
    run, shallow, mlp, shallow_mlp = runs
    own, shallow_profile, control = profiles
    fitted = {"own": run, "mlp": mlp} | (
        {"shallow": shallow} if shallow.config != run.config else {}
    )

    def both(measure: str) -> Curves:
        return {"own": getattr(own, measure).tolist(), "mlp": getattr(control, measure).tolist()}

    return Evidence(
        *_judge(graph, run, shallow, mlp, shallow_mlp, own, shallow_profile),
        fit={name: [round(e.train_accuracy, 4) for e in it.history] for name, it in fitted.items()},
        gradient=both("gradient"),
        activation=both("activation"),
        dead=both("dead"),
    )


def _judge(
    graph: Graph,
    run: RunSummary,
    shallow: RunSummary,
    mlp: RunSummary,
    shallow_mlp: RunSummary,
    profile: Profile,
    shallow_profile: Profile,
) -> Diagnosis:
    """From training and validation nodes alone."""
    split = split_nodes(graph, run.config.seed)
    guess, val_guess = (np.bincount(graph.labels[part]).max() / len(part) for part in split[:2])
    deep, few = run.val_accuracy, shallow.val_accuracy

    def clearly_above(high: float, low: float) -> bool:
        variance = (high * (1 - high) + low * (1 - low)) / len(split.val)
        return bool(high - low > _NOISE_ERRORS * np.sqrt(variance))

    if not clearly_above(max(deep, few), val_guess):
        return Diagnosis(
            "unclear",
            f"On {counted(len(split.val), 'validation node')} it scores {deep:.0%}, and always "
            f"naming their largest class scores {val_guess:.0%}. Neither it nor a shallow network "
            "is clearly better than that, so nothing here points to depth.",
        )
    if not clearly_above(few, deep) and clearly_above(deep, val_guess):
        return _healthy(run, shallow)

    def failed(one: RunSummary, twin: RunSummary) -> bool:
        return _best_fit(one) - guess <= FAILED_FIT * (_best_fit(twin) - guess)

    loss = (
        f"Validation accuracy falls from {few:.0%} at {shallow.config.layers} layers "
        f"to {deep:.0%} at {run.config.layers}."
    )
    if not clearly_above(few, deep):
        return Diagnosis("unclear", f"{loss} On so few validation nodes, that may be chance.")
    if failed(mlp, shallow_mlp):
        if _best_fit(shallow_mlp) <= guess:
            return Diagnosis(
                "unclear",
                f"{loss} The MLP learns nothing on this graph at any depth, so it cannot show "
                "whether a network this deep can be trained.",
            )
        control = (
            f"an MLP this deep, which has no edges to smooth over, fits only {_best_fit(mlp):.0%} "
            f"of the training nodes, against {_best_fit(shallow_mlp):.0%} when shallow"
        )
        if failed(run, shallow):
            fit = f"It never fits more than {_best_fit(run):.0%} of its training nodes"
            return Diagnosis(
                "never trained", f"{loss} {fit}, and {control}. Depth alone stops the training."
            )
        return Diagnosis(
            "unclear",
            f"{loss} It does learn, but {control}. Hard training and smoothing may both play a "
            "part: the stable recipe tells them apart.",
        )

    collapse = _collapse(profile, shallow_profile)
    if collapse and MODELS[run.config.model].passes_messages:
        return Diagnosis(
            "smoothed",
            f"{loss} An MLP this deep still fits {_best_fit(mlp):.0%} of the training nodes, so "
            f"depth alone is not the cause, and the nodes have grown alike: {collapse}.",
        )
    return Diagnosis(
        "unclear",
        f"{loss} Yet an MLP this deep trains, and nothing shows that edges made the states alike. "
        f"It fits {_best_fit(run):.0%} of its training nodes: if that is high it may overfit, and "
        "if it is low it may need more epochs.",
    )


def _healthy(run: RunSummary, shallow: RunSummary) -> Diagnosis:
    score = f"Validation accuracy is {run.val_accuracy:.0%}"
    if run.config.layers <= SHALLOW_LAYERS:
        return Diagnosis("healthy", f"{score}, and the network is too shallow to suffer by depth.")
    return Diagnosis(
        "healthy",
        f"{score} at {run.config.layers} layers and {shallow.val_accuracy:.0%} at "
        f"{shallow.config.layers}. If depth costs anything, it is less than one run can show.",
    )


def _collapse(deep: Profile, shallow: Profile) -> str | None:
    """The measure of the last layer that fell furthest, if it fell far enough."""
    measures = {
        "MAD": (deep.mad, shallow.mad),
        "the energy": (deep.energy, shallow.energy),
        "the centred effective rank": (deep.centred_rank, shallow.centred_rank),
    }
    falls = [
        (now[-1] / before[-1], f"{name} is {now[-1]:.2g}, against {before[-1]:.2g} when shallow")
        for name, (now, before) in measures.items()
        if now is not None and before is not None and before[-1] > 0
    ]
    share, words = min(falls, default=(1.0, ""))
    return words if share <= COLLAPSE else None
