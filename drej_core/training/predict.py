"""Apply a finished run to a graph that it may never have seen. Importing this loads no torch."""

from dataclasses import dataclass, replace

import numpy as np

from drej_core.data.columns import NO_NAMES, lined_up
from drej_core.data.graph import UNLABELLED, Graph
from drej_core.errors import InputError, explaining_lack_of_memory, listed
from drej_core.training.budget import check_budget
from drej_core.training.run import Run
from drej_core.training.sampled import sampling_note


@dataclass(frozen=True, eq=False)
class Prediction:
    """A row for each of the graph's nodes. The classes are the run's, not the graph's."""

    class_names: tuple[str, ...]
    predictions: np.ndarray  # an index into class_names
    probabilities: np.ndarray  # n × classes
    notes: tuple[str, ...] = ()

    @property
    def class_sizes(self) -> dict[str, int]:
        sizes = np.bincount(self.predictions, minlength=len(self.class_names))
        return dict(zip(self.class_names, sizes.tolist(), strict=True))


def predict(run: Run, graph: Graph) -> Prediction:
    """The graph needs the run's feature columns, which are scaled as in training, and no labels."""
    if _is_training_graph(run, graph):
        return Prediction(run.class_names or graph.class_names, run.predictions, run.probabilities)
    _check_applies_elsewhere(run)
    x, notes = lined_up(graph.features, graph.feature_names, run.feature_names)
    if strange := [name for name in graph.class_names if name not in run.class_names]:
        notes.append(f"The run never predicts {listed(strange)}: it has no such class.")
    unlabelled = np.full(graph.num_nodes, UNLABELLED)
    as_trained = replace(
        graph, features=x, labels=unlabelled, class_names=run.class_names, splits=None
    )
    check_budget(as_trained, run.config)
    if sampling := sampling_note(as_trained, [run.config]):
        notes.append(sampling)
    probabilities = _probabilities(run, as_trained)
    if not np.isfinite(probabilities).all():
        raise InputError(
            "The run's output on this graph is not a finite number: its features lie too far "
            "from those in training. Check their units."
        )
    return Prediction(run.class_names, probabilities.argmax(axis=1), probabilities, tuple(notes))


def _is_training_graph(run: Run, graph: Graph) -> bool:
    same_columns = run.feature_names in (NO_NAMES, graph.feature_names)
    return same_columns and graph.data_fingerprint == run.graph_fingerprint


def _check_applies_elsewhere(run: Run) -> None:
    entry = run.config.entry
    if run.noise_features or not run.class_names:
        cause = "was saved without its feature names and their scaling"
        remedy = "Train it again, and save the new run."
    elif entry.reads_labels:
        cause = "is label propagation, which spreads a graph's own labels and learns no weights"
        remedy = "Train it on this graph."
    elif not run.feature_names.names:
        cause = "had no features, and learned one vector for each node"
        remedy = "Train on this graph, with the new nodes unlabelled."
    elif run.config.plugin_version != entry.version:
        cause = f"used the plug-in layer {entry.label}, which has changed since"
        remedy = "Train it again, or load the plug-in as it was."
    else:
        return
    raise InputError(
        f"This run {cause}, so it applies only to the graph that it was trained on. {remedy}"
    )


def _probabilities(run: Run, graph: Graph) -> np.ndarray:
    import torch

    from drej_core.training.restore import restored_network

    with explaining_lack_of_memory(), restored_network(graph, run) as network, torch.no_grad():
        return network().logits.softmax(dim=1).numpy()
