"""Take snapshots of a network while it trains, from the passes that the trainer makes anyway."""

import torch
from torch import Tensor, nn

from drej_core.analysis.snapshots import (
    Projector,
    Snapshot,
    next_shown_epoch,
    shown_layers,
    shown_nodes,
)
from drej_core.data.graph import Graph
from drej_core.nn.network import Network, recording
from drej_core.training.config import Config
from drej_core.training.restore import trained_network
from drej_core.training.run import Epoch, Run
from drej_core.training.trainer import Trainer


class _Camera:
    def __init__(self, graph: Graph, config: Config, network: Network) -> None:
        self._depths = shown_layers(config.layers)
        rows = network.graph.rows[shown_nodes(graph)]
        self._rows = torch.tensor(rows, device=network.graph.device)
        self._projector = Projector(graph, config)

    def layers(self, network: Network) -> list[nn.Module]:
        return [network.model.layers[k - 1] for k in self._depths]

    def snapshot(self, epoch: int, outputs: list[Tensor]) -> Snapshot:
        """Of the last pass among the layers' `outputs`."""
        last = outputs[-len(self._depths) :]
        states = [h.index_select(0, self._rows).cpu().numpy() for h in last]
        return self._projector.snapshot(epoch, states)


class Recorder(Trainer):
    """A trainer with the same numbers, which keeps snapshots of some epochs and the chosen one."""

    def __init__(self, graph: Graph, config: Config) -> None:
        super().__init__(graph, config)
        self.snapshots: list[Snapshot] = []  # in the order in which they were taken
        self._camera, self._due = _Camera(graph, self.config, self.network), 1
        self._outputs: list[Tensor] = []  # of the latest validation, if a snapshot was due

    def advance(self) -> Epoch | None:
        epoch = super().advance()
        if epoch is not None and epoch.number == self._due:
            self.snapshots.append(self._camera.snapshot(epoch.number, self._outputs))
            self._due = next_shown_epoch(epoch.number)
        return epoch

    def _validate(self, network: Network) -> Epoch:
        is_due = len(self.history) + 1 == self._due
        with recording(self._camera.layers(network) if is_due else []) as self._outputs:
            return super()._validate(network)

    def result(self) -> Run:
        with recording(self._camera.layers(self.network)) as outputs:
            run = super().result()
        if all(it.epoch != run.best_epoch for it in self.snapshots):
            self.snapshots.append(self._camera.snapshot(run.best_epoch, outputs))
        return run


def record(graph: Graph, config: Config) -> tuple[Run, list[Snapshot]]:
    """`train`, with snapshots."""
    recorder = Recorder(graph, config)
    for _ in recorder:
        pass
    return recorder.result(), recorder.snapshots


def chosen_snapshot(graph: Graph, run: Run) -> Snapshot:
    """From a run's weights, which is all that a saved run has."""
    with trained_network(graph, run) as network, torch.no_grad():
        camera = _Camera(graph, run.config, network)
        with recording(camera.layers(network)) as outputs:
            network()
    return camera.snapshot(run.best_epoch, outputs)
