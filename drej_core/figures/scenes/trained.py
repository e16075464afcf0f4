"""The pictures of trained networks. While they train, a config may have no results yet."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from drej_core.analysis.distances import distance_profile
from drej_core.analysis.path_weights import mean_gate
from drej_core.data.graph import counted
from drej_core.figures import colours
from drej_core.figures.depth import Gates, depth_figure, effective_depth_figure, gates_by_depth
from drej_core.figures.names import names_apart
from drej_core.figures.scenes.panels import Material, Panel, Picture, Table
from drej_core.figures.scenes.score_rows import score_rows
from drej_core.figures.tuning import label_agreement
from drej_core.paper import plan
from drej_core.paper.results import stored_results
from drej_core.paper.verdicts import CLAIMS, verdicts
from drej_core.settings import as_text
from drej_core.training.config import Config
from drej_core.training.scoring import Scoring


def depth(given: Material) -> Picture:
    figure = depth_figure(_by_config(given, "test"), _scoring(given), given.view.names)
    # In large type the axis has no room for the split, which the footnote names.
    figure.update_layout(yaxis_title_text=f"Test {_scoring(given).name}")
    return _over_seeds(given, Panel(given.name, figure))


def scores(given: Material) -> Picture:
    """A row for each table of `compare`."""
    view, tested = given.view, _by_config(given, "test")

    def at(depth: int | None) -> list[Config]:
        return replace(view, depths=[depth] if depth else []).configs

    ends = sorted({min(view.depths), max(view.depths)}) if view.depths else [0]
    by_depth = {counted(k, "layer") if k else "": [tested[it] for it in at(k)] for k in ends}
    kinds = at(ends[-1])
    shades = [*map(_shade, kinds)]
    figure = score_rows(view.names or names_apart(kinds), shades, by_depth, _scoring(given))
    return _over_seeds(given, Panel(given.name, figure))


def gates(given: Material) -> Picture:
    figure = gates_by_depth(_gates(given), "Mean gate", mean_gate)
    return _over_seeds(given, Panel(given.name, figure))


def effective_depth(given: Material) -> Picture:
    figure = effective_depth_figure(_gates(given), given.view.names)
    return _over_seeds(given, Panel(given.name, figure))


def rates(given: Material) -> Picture:
    scoring = _scoring(given)
    profile = given.compute(distance_profile, given.graph, scoring.seeds[0], scoring.split)
    configs, tested = given.view.configs, [cell["test"] for cell in given.results]
    names = given.view.config_names or [f"γ = {as_text(it.dilations)}" for it in configs]
    shades = [colours.GREY if it.rates[1:] else colours.ring_colour(*it.rates) for it in configs]
    rows = score_rows(names, shades, {"": tested}, scoring)
    return _over_seeds(
        given,
        Panel("Before training: who shares a label", label_agreement(profile)),
        Panel(f"After training on {given.name}", rows),
    )


def paper(given: Material) -> Picture:
    outcomes = {(it.question, it.recipe): str(it.outcome) for it in verdicts(stored_results())}
    rows = [
        [claim, *(outcomes[question, recipe] for recipe in plan.RECIPES)]
        for question, claim in CLAIMS.items()
    ]
    header = ["The claim", *(f"{recipe.capitalize()} recipe" for recipe in plan.RECIPES)]
    footnote = "The app's page Paper has the evidence."
    return Picture([Panel("", Table(header, rows))], footnote=footnote)


def _shade(config: Config) -> str:
    if not config.entry.passes_messages:
        return colours.GREY
    return colours.RM_ON if config.rejection else colours.RM_OFF


def _by_config(given: Material, name: str) -> dict[Config, Sequence]:
    cells = zip(given.view.configs, given.results, strict=True)
    return {config: cell[name] for config, cell in cells}


def _gates(given: Material) -> Gates:
    return {config: [*map(np.array, it)] for config, it in _by_config(given, "gates").items()}


def _scoring(given: Material) -> Scoring:
    return Scoring.of(given.graph, given.view.configs, given.view.seeds)


def _over_seeds(given: Material, *panels: Panel) -> Picture:
    footnote = f"Means over {counted(given.view.seeds, 'seed')}, on {_scoring(given).split_name}."
    return Picture(panels, footnote=footnote)
