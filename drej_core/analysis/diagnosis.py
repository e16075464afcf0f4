"""Smoothed, or never trained? Both leave equal states, so the verdict rests on control runs."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from drej_core import limits
from drej_core.analysis.depth_cost import DepthCost, depth_cost
from drej_core.analysis.profile import Profile
from drej_core.data.graph import Graph, counted
from drej_core.training.config import Config
from drej_core.training.run import RunSummary
from drej_core.training.scoring import Scoring

SHALLOW_LAYERS = 2
SEEDS = 3
FAILED_FIT = 0.5  # of the shallow twin's gain in training score over guessing
COLLAPSE = 0.5  # of the shallow twin's centred energy, MAD or rank

Verdict = Literal["healthy", "mild loss", "smoothed", "never trained", "unclear"]
Seeds = Sequence[RunSummary]  # one config's runs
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
    """A diagnosis and its first seed's curves, as plain data that JSON can hold."""

    verdict: Verdict
    reason: str
    fit: Curves  # the training score by epoch; also of the "shallow" twin, if the run is deeper
    gradient: Curves  # by layer, as in a Profile
    activation: Curves
    dead: Curves


def controls_for(config: Config) -> Controls:
    layers = min(config.layers, SHALLOW_LAYERS)
    mlp = config.but(model="mlp")
    if not config.entry.follows_recipe:  # its first weights are random, so the control's must be
        mlp = mlp.but(recipe="paper")
    return Controls(config.but(layers=layers), mlp, mlp.but(layers=layers))


def diagnose(graph: Graph, config: Config, seeds: int = SEEDS) -> Diagnosis:
    """Train the config and its controls on successive seeds, and judge them."""
    evidence = gather_evidence(graph, config, seeds)
    return Diagnosis(evidence.verdict, evidence.reason)


def gather_evidence(graph: Graph, config: Config, seeds: int = SEEDS) -> Evidence:
    from drej_core.analysis.probe import probe  # these load torch, which the rest does without
    from drej_core.training.trainer import train

    limits.check_seeds(seeds)
    configs = (config, *controls_for(config))
    trained = {
        each: [train(graph, each.but(seed=each.seed + k)) for k in range(seeds)]
        for each in set(configs)
    }
    runs = [trained[each] for each in configs]
    return evidence_from(graph, runs, [probe(graph, each[0]) for each in runs[:3]])


def evidence_from(graph: Graph, runs: Sequence[Seeds], profiles: Sequence[Profile]) -> Evidence:
    """`runs` are the config's and its `Controls`', in order; `profiles`, the first three's."""
    run, shallow, mlp, _ = (seeds[0] for seeds in runs)
    own, shallow_profile, control = profiles
    fitted = {"own": run, "mlp": mlp} | (
        {"shallow": shallow} if shallow.config != run.config else {}
    )

    def both(measure: str) -> Curves:
        return {"own": getattr(own, measure).tolist(), "mlp": getattr(control, measure).tolist()}

    return Evidence(
        *_judge(graph, runs, _collapse(own, shallow_profile)),
        fit={name: [round(e.train_score, 4) for e in it.history] for name, it in fitted.items()},
        gradient=both("gradient"),
        activation=both("activation"),
        dead=both("dead"),
    )


def _judge(graph: Graph, runs: Sequence[Seeds], collapse: str | None) -> Diagnosis:
    """From training and validation nodes alone."""
    deep, shallow = ([run.val_score for run in seeds] for seeds in runs[:2])
    config = runs[0][0].config
    cost = depth_cost(graph, config, shallow, deep)
    scoring = Scoring.of_runs(graph, runs[0])
    scores = _scores(cost, config.layers, scoring)
    if not cost.learned:
        return Diagnosis(
            "unclear",
            f"{scores} {scoring.guesser.capitalize()} scores {cost.guess:.1%}. No depth is "
            "clearly better than that, so nothing here points to depth.",
        )
    if config.layers <= SHALLOW_LAYERS:
        return Diagnosis("healthy", f"{scores} The network is too shallow to suffer by depth.")
    if cost.grade == "healthy":
        return Diagnosis("healthy", f"{scores} If depth costs anything, these runs cannot show it.")
    if cost.grade == "unclear":
        return Diagnosis("unclear", f"{scores} With so much noise, that fall may be chance.")
    if cost.grade == "mild loss":
        kept = f"It keeps {1 - cost.share_lost:.0%} of its lead over guessing"
        return Diagnosis("mild loss", f"{scores} {kept}, so this is no collapse.")
    lost = f"That is a severe loss: {min(cost.share_lost, 1):.0%} of its lead over guessing."
    cause = _cause(scoring, runs, collapse)
    return Diagnosis(cause.verdict, f"{scores} {lost} {cause.reason}")


def _scores(cost: DepthCost, layers: int, scoring: Scoring) -> str:
    seeds = counted(len(scoring.seeds), "seed")
    said = f"Over {seeds} on {scoring.split_name}, validation {scoring.name} is"
    if layers <= SHALLOW_LAYERS:
        return f"{said} {cost.deep:.1%}."
    return f"{said} {cost.shallow:.1%} at {SHALLOW_LAYERS} layers and {cost.deep:.1%} at {layers}."


def fit_words(scoring: Scoring, score: float) -> str:
    """What a network does that has this training score."""
    if scoring.metric == "accuracy":
        return f"fits {score:.0%} of the training nodes"
    return f"reaches a training {scoring.name} of {score:.0%}"


def _cause(scoring: Scoring, runs: Sequence[Seeds], collapse: str | None) -> Diagnosis:
    """Of a severe loss."""
    entry = runs[0][0].config.entry
    if entry.weightless_layers:  # a deep MLP is no control for these
        untrained = f"The layers of {entry.label} have no weights to train"
        if collapse:
            return Diagnosis(
                "smoothed", f"{untrained}, and the nodes have grown alike: {collapse}."
            )
        return Diagnosis("unclear", f"{untrained}, yet nothing shows that the nodes grew alike.")
    fit, shallow_fit, mlp_fit, shallow_mlp_fit = map(_best_fit, runs)
    guess = scoring.guess("train")

    def failed(deep: float, shallow: float) -> bool:
        return bool(deep - guess <= FAILED_FIT * (shallow - guess))

    if shallow_mlp_fit <= guess:
        return Diagnosis(
            "unclear",
            "The MLP learns nothing on this graph at any depth, so it cannot show whether a "
            "network this deep can be trained.",
        )
    if failed(mlp_fit, shallow_mlp_fit):
        control = (
            f"an MLP this deep, which has no edges to smooth over, only "
            f"{fit_words(scoring, mlp_fit)}, against {shallow_mlp_fit:.0%} when shallow"
        )
        if failed(fit, shallow_fit):
            return Diagnosis(
                "never trained",
                f"At best it {fit_words(scoring, fit)}, and {control}. Depth alone "
                "stops the training.",
            )
        return Diagnosis(
            "unclear",
            f"It does learn, but {control}. Hard training and smoothing may both play a part: the "
            "stable recipe tells them apart.",
        )
    if collapse and entry.passes_messages:
        return Diagnosis(
            "smoothed",
            f"An MLP this deep still {fit_words(scoring, mlp_fit)}, so depth alone is "
            f"not the cause, and the nodes have grown alike: {collapse}.",
        )
    return Diagnosis(
        "unclear",
        "Yet an MLP this deep trains, and nothing shows that edges made the states alike. It "
        f"{fit_words(scoring, fit)}: if that is high it may overfit, and if it is low it may "
        "need more epochs.",
    )


def _best_fit(runs: Seeds) -> float:
    """The highest training score of any epoch, as a mean over the seeds."""
    return float(np.mean([max(epoch.train_score for epoch in run.history) for run in runs]))


def _collapse(deep: Profile, shallow: Profile) -> str | None:
    """The measure of the last layer that fell furthest, if it fell far enough."""
    measures = {
        "the centred MAD": (deep.centred_mad, shallow.centred_mad),
        "the centred energy": (deep.centred_energy, shallow.centred_energy),
        "the centred effective rank": (deep.centred_rank, shallow.centred_rank),
    }
    falls = [
        (now[-1] / before[-1], f"{name} is {now[-1]:.2g}, against {before[-1]:.2g} when shallow")
        for name, (now, before) in measures.items()
        if now is not None and before is not None and before[-1] > 0
    ]
    share, words = min(falls, default=(1.0, ""))
    return words if share <= COLLAPSE else None
