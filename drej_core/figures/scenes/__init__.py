"""A scene's picture as data, for any screen: `picture(view)` gives its panels and controls."""

from collections.abc import Callable
from typing import Any

from drej_core.data.graph import Graph
from drej_core.data.named import load_named
from drej_core.errors import InputError
from drej_core.figures.scenes import recorded, spectral, trained, untrained
from drej_core.figures.scenes.panels import Compute, Material, Picture
from drej_core.lesson.results import Measured, stored
from drej_core.lesson.scenes import View

BUILDERS: dict[str, Callable[[Material], Picture]] = {
    "graph": untrained.graph_by_class,
    "rings": untrained.rings,
    "mixing": untrained.mixing,
    "overlap": untrained.overlap,
    "paths": untrained.paths,
    "bottleneck": untrained.bottleneck,
    "table": untrained.table,
    "pattern": spectral.pattern,
    "decay": spectral.decay,
    "filter": spectral.low_pass,
    "paper": trained.paper,
    "depth": trained.depth,
    "scores": trained.scores,
    "gates": trained.gates,
    "effective-depth": trained.effective_depth,
    "rates": trained.rates,
    "verdict": recorded.verdict,
    "network": recorded.network,
    "layer": recorded.layer,
}


def _at_once(function: Callable[..., Any], graph: Graph, *args: Any) -> Any:
    return function(graph, *args)


def picture(
    view: View,
    gate: float | None = None,
    results: Callable[[View], Measured | None] = stored,
    compute: Compute = _at_once,
) -> Picture:
    """With its slider at `gate`, or else at its start.

    `results` gives those of a trained part. `compute(function, graph, *args)` does the heavy work.
    """
    pictures = []
    for part in view.parts:
        measured = results(part) if part.trained else None
        if part.trained and measured is None:
            raise InputError("This picture has no stored results. Run drej lesson to store them.")
        at = part.gate if gate is None else gate
        material = Material(part, load_named(part.dataset), at, measured, compute)
        pictures.append(BUILDERS[part.picture](material))
    return Picture(
        [panel for it in pictures for panel in it.panels],
        next((it.player for it in pictures if it.player), None),
        next((it.gates for it in pictures if it.gates), ()),
        " ".join(dict.fromkeys(it.footnote for it in pictures if it.footnote)),
        next((part.gate for part, it in zip(view.parts, pictures, strict=True) if it.gates), None),
    )
