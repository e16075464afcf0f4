"""Data in, a plotly figure out: for the app and for notebooks. docs/figures.md shows these."""

from drej_core.figures.classes import confusion_matrix, scores_by_class
from drej_core.figures.depth import score_by_depth
from drej_core.figures.layers import measures_by_layer
from drej_core.figures.runs import gates_by_layer, loss_curves, score_curves, weights_by_hop
from drej_core.figures.tuning import gamma_map

__all__ = [
    "confusion_matrix",
    "gamma_map",
    "gates_by_layer",
    "loss_curves",
    "measures_by_layer",
    "score_by_depth",
    "score_curves",
    "scores_by_class",
    "weights_by_hop",
]
