"""Data in, a plotly figure out: for the app and for notebooks. docs/figures.md shows these."""

from drej_core.figures.depth import accuracy_by_depth
from drej_core.figures.layers import measures_by_layer
from drej_core.figures.runs import accuracy_curves, gates_by_layer, loss_curves
from drej_core.figures.tuning import gamma_map

__all__ = [
    "accuracy_by_depth",
    "accuracy_curves",
    "gamma_map",
    "gates_by_layer",
    "loss_curves",
    "measures_by_layer",
]
