"""Inside trained networks, layer by layer."""

from collections.abc import Mapping, Sequence

import numpy as np
from plotly.graph_objects import Figure

from drej_core.analysis.diagnosis import SHALLOW_LAYERS, Curves
from drej_core.analysis.profile import Profile
from drej_core.errors import InputError
from drej_core.figures import colours
from drej_core.figures.parts import (
    Axis,
    Trace,
    as_typed,
    axis,
    count_axis,
    guessing_level,
    labelled_figure,
    line,
    log_axis,
    percent_axis,
    score_axis,
)
from drej_core.training.scoring import Scoring

MEASURES = ("energy", "mad", "rank", "gradient", "activation", "dead")
_CONTROLS = {
    "own": ("this network", colours.run_colour(0)),
    "mlp": ("MLP", colours.GREY),
    "shallow": (f"{SHALLOW_LAYERS} layers", colours.run_colour(2)),
}


def measures_by_layer(profiles: Profile | Mapping[str, Profile], measure: str = "energy") -> Figure:
    """One of MEASURES, in one network or in several by name."""
    if measure not in MEASURES:
        raise InputError(f"There is no measure “{measure}”. Choose from {', '.join(MEASURES)}.")
    named = {"": profiles} if isinstance(profiles, Profile) else profiles
    traces: list[Trace] = []
    drawn: list[float] = []
    for network, (name, profile) in enumerate(named.items()):
        series = _series(profile, measure)
        for place, (label, values) in enumerate(series.items()):
            layers = np.arange(1, len(values) + 1)
            colour, dash = colours.run_colour(network), "dot" if place else "solid"
            if name:
                label = as_typed(f"{name}: {label}" if len(series) > 1 else name)
            traces.append(line(label, layers, values, colour, dash))
            drawn.extend(values)
    x = count_axis("Layer", 1, max(len(profile.energy) for profile in named.values()))
    y = _measure_axis(measure, drawn)
    return labelled_figure(traces, x, y, f"{y['title']['text']} by layer.")


def fit_beside_controls(fit: Curves, scoring: Scoring) -> Figure:
    guess = guessing_level(scoring.metric, (1, max(map(len, fit.values()))), scoring.guess("train"))
    y = score_axis(scoring.metric, scoring.split, "Training")
    description = f"Training {scoring.name} by epoch, for this network and its controls."
    return labelled_figure([*_control_lines(fit, "lines"), guess], axis("Epoch"), y, description)


def measure_beside_controls(curves: Curves, measure: str) -> Figure:
    y = _measure_axis(measure, [value for values in curves.values() for value in values])
    x = count_axis("Layer", 1, len(curves["own"]))
    description = f"{y['title']['text']} by layer, for this network and an MLP as deep."
    return labelled_figure(_control_lines(curves, "lines+markers"), x, y, description)


def madgap_name(profile: Profile) -> str:
    return "MADGap (sampled)" if profile.madgap_sampled else "MADGap"


def _series(profile: Profile, measure: str) -> dict[str, np.ndarray]:
    """The measures of smoothness are the centred ones, which no shared shift can move."""
    if measure == "mad":
        both = {"MAD": profile.centred_mad, madgap_name(profile): profile.centred_madgap}
        return {label: values for label, values in both.items() if values is not None}
    centred = {"energy": profile.centred_energy, "rank": profile.centred_rank}
    return {measure: centred[measure] if measure in centred else getattr(profile, measure)}


def _measure_axis(measure: str, values: Sequence[float]) -> Axis:
    """Log axes span decades to spare, so that a small change does not pass for a collapse."""
    powers = np.log10([value for value in values if value > 0] or [1])
    roomy = [powers.min() - 1, powers.max() + 1]
    return {
        "energy": log_axis("Energy", range=[min(powers.min() - 0.3, -3), 0.3]),
        "mad": axis("Cosine distance", rangemode="tozero", hoverformat=".3f"),
        "rank": axis("Effective rank", rangemode="tozero", hoverformat=".1f"),
        "gradient": log_axis("Gradient norm", range=roomy),
        "activation": log_axis("Activation norm", range=roomy),
        "dead": percent_axis("Dead units", range=[-0.03, 1.03]),
    }[measure]


def _control_lines(curves: Curves, mode: str) -> list[Trace]:
    return [
        line(label, np.arange(len(values)) + 1, values, colour, mode=mode, marker={"size": 4})
        for name, (label, colour) in _CONTROLS.items()
        if (values := curves.get(name))
    ]
