"""Whether the paper's answers to its three questions hold, from paired differences on test nodes.

All the intervals behind one verdict hold at once, with 95% confidence.
"""

import math
import re
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from drej_core.nn.catalogue import MODELS
from drej_core.paper import plan
from drej_core.paper.plan import Plan
from drej_core.paper.results import RESOLUTION, Results, Scores
from drej_core.settings import as_text
from drej_core.sweeps.statistics import Interval, mean_interval

CLAIMS = {
    "Q1": "GraphDRej beats every baseline, at two layers and at each one's best depth.",
    "Q2": "Deep models fail by over-smoothing, and the rejection mechanism rescues them.",
    "Q3": "Several dilated kernels beat one, at the same depth and at the same reach.",
}
SAID_TO_FAIL = ("gcn", "sage", "gat", "graphdrej", "madreg")  # §6.5
SAID_TO_WIN = (  # several kernels against one, in Tables 6 and 7
    ("GraphDRej-2", "GraphDRej-1"),
    ("GraphDRej-3", "GraphDRej-1"),
    ("GraphDRej-2-3", "GraphDRej-1-6"),
    ("GraphDRej-3-2", "GraphDRej-1-6"),
)
COLLAPSE = 0.05  # an MLP that clearly loses more than this with depth has failed to train

Differences = np.ndarray | None  # one for each seed; None if a side was not measured


class Outcome(StrEnum):
    HOLDS = "holds"
    FAILS = "does not hold"
    CLOSE = "too close to call"
    UNMEASURED = "not measured"


@dataclass(frozen=True)
class Verdict:
    question: str
    recipe: str
    outcome: Outcome
    reason: str
    gaps: dict[str, Interval]  # the evidence, as fractions

    @property
    def grouped_gaps(self) -> dict[str, dict[str, Interval]]:
        """By how their names end, such as "on Cora at two layers"; "" if they share no ending."""
        groups: dict[str, dict[str, Interval]] = {}
        for name, gap in self.gaps.items():
            row, *ending = re.split(r": | (?=on )", name, maxsplit=1)
            groups.setdefault("".join(ending), {})[row] = gap
        return groups


def verdicts(results: Results) -> list[Verdict]:
    judges = {"Q1": _against_baselines, "Q2": _rejection, "Q3": _kernels}
    return [
        Verdict(question, recipe, *judge(results, Plan(recipe, results.max_layers)))
        for question, judge in judges.items()
        for recipe in plan.RECIPES
    ]


def points(gap: Interval, sign: str = "") -> str:
    """A fraction in percentage points, as "1.2 ± 0.4". One seed gives no interval."""
    margin = f" ± {100 * gap.margin:.1f}" if math.isfinite(gap.margin) else ""
    return f"{round(100 * gap.mean, 1) + 0.0:{sign}.1f}{margin}".replace("-", "−")


_Finding = tuple[Outcome, str, dict[str, Interval]]
_UNMEASURED: _Finding = (Outcome.UNMEASURED, "The runs that it needs are missing.", {})


def _minus(first: Scores | None, second: Scores | None) -> Differences:
    return np.subtract(first.test, second.test) if first and second else None


def _intervals(differences: dict[str, Differences]) -> dict[str, Interval]:
    count = len(differences)
    return {
        name: mean_interval(it, count, RESOLUTION)
        for name, it in differences.items()
        if it is not None
    }


def _wins_all(differences: dict[str, Differences]) -> _Finding:
    """For a claim that each difference is positive: one clear loss refutes it."""
    gaps = _intervals(differences)
    if not gaps:
        return _UNMEASURED
    wins = sum(gap.low > 0 for gap in gaps.values())
    losses = [name for name, gap in gaps.items() if gap.high < 0]
    worst = min(losses or gaps, key=lambda name: gaps[name].mean)
    total = len(differences)
    outcome = Outcome.FAILS if losses else Outcome.HOLDS if wins == total else Outcome.CLOSE
    go = "go" if wins > 1 else "goes"
    reason = (
        f"Of {total} comparisons, {wins or 'none'} clearly {go} the paper's "
        f"way and {len(losses) or 'none'} clearly against it. "
        f"The least favourable is {worst}: {points(gaps[worst], '+')} points."
    )
    return outcome, reason, gaps


def _against_baselines(results: Results, its: Plan) -> _Finding:
    settings = {"two layers": its.two_layers, "best depths": its.any_depth}
    return _wins_all(
        {
            f"GraphDRej against {MODELS[model].label} on {name.capitalize()} at {depth}": _minus(
                results.best(name, pick("graphdrej")), results.best(name, pick(model))
            )
            for name in results.datasets
            for depth, pick in settings.items()
            for model in plan.BASELINES
        }
    )


def _kernels(results: Results, its: Plan) -> _Finding:
    scores = {name: results.best("cora", its.variant(name)) for name in plan.VARIANTS}
    words = {name: f"γ={{{as_text(r)}}} at {k} layers" for name, (k, r) in plan.VARIANTS.items()}
    return _wins_all(
        {f"{words[a]} against {words[b]}": _minus(scores[a], scores[b]) for a, b in SAID_TO_WIN}
    )


def _rejection(results: Results, its: Plan) -> _Finding:
    """A model has over-smoothed if depth costs it more than the MLP, which has no edges."""
    deep = f"{its.max_layers} layers"

    def at(model: str, layers: int = its.max_layers, rejection: bool = False) -> Scores | None:
        return results.best("cora", its.one(model, layers, rejection))

    def best_shallower(model: str) -> Scores | None:
        return results.best("cora", its.depths(model, False)[:-1])

    def excess_loss(model: str) -> Differences:
        if (start := best_shallower(model)) is None:
            return None
        own = _minus(start, at(model))
        mlp = _minus(at(plan.CONTROL, start.config.layers), at(plan.CONTROL))  # the same depths
        return None if own is None or mlp is None else own - mlp

    control = _minus(best_shallower(plan.CONTROL), at(plan.CONTROL))
    if control is None:
        return _UNMEASURED
    control_name = f"MLP: loss at {deep}"
    differences: dict[str, Differences] = {control_name: control}
    excess, gain = {}, {}
    for model in SAID_TO_FAIL:
        label = MODELS[model].label
        excess[label] = f"{label}: loss at {deep} beyond the MLP's"
        gain[label] = f"{label}: gain from RM at {deep}"
        differences[excess[label]] = excess_loss(model)
        differences[gain[label]] = _minus(at(model, rejection=True), at(model))
    gaps = _intervals(differences)

    def clearly(names: dict[str, str], sign: int) -> dict[str, Interval]:
        found = {label: gaps[name] for label, name in names.items() if name in gaps}
        return {label: gap for label, gap in found.items() if sign * gap.mean > gap.margin}

    smoothed, helped, harmed = clearly(excess, 1), clearly(gain, 1), clearly(gain, -1)
    effect = (
        f"At that depth RM clearly helps {_listed(helped) or f'none of the {len(gain)} models'}"
    )
    effect += f" and clearly harms {_listed(harmed)}." if harmed else "."
    if gaps[control_name].low > COLLAPSE:
        cause = (
            f"An MLP, which has no edges to smooth over, loses {points(gaps[control_name])} points "
            f"by {deep}: deep networks fail to train, so the loss cannot be put down to smoothing."
        )
        return Outcome.FAILS, f"{cause} {effect}", gaps

    lose = "lose" if len(smoothed) > 1 else "loses"
    cause = (
        f"By {deep}, {_listed(smoothed) or 'no model'} clearly {lose} "
        "more points than an MLP, which has no edges to smooth over."
    )
    # The paper says that most of these models fail, and that RM rescues all that do.
    holds = len(smoothed) > len(SAID_TO_FAIL) / 2 and smoothed.keys() <= helped.keys()
    refuted = smoothed.keys() & harmed.keys()
    outcome = Outcome.FAILS if refuted else Outcome.HOLDS if holds else Outcome.CLOSE
    return outcome, f"{cause} {effect}", gaps


def _listed(gaps: dict[str, Interval]) -> str:
    names = [f"{label} ({points(gap)})" for label, gap in gaps.items()]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
