"""The epoch loop (Algorithm 1, with §6.3's early stopping)."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from drej_core.data.graph import Graph
from drej_core.data.splits import split_nodes
from drej_core.errors import DivergedError, InputError, explaining_lack_of_memory
from drej_core.nn.network import build_network, recording
from drej_core.training.budget import check_budget
from drej_core.training.config import Config
from drej_core.training.loss import accuracy, cross_entropies, linearised_loss, predict
from drej_core.training.optimiser import Adam
from drej_core.training.process import fixed_numerics, own_randomness
from drej_core.training.run import Epoch, Run


class Trainer:
    """Iterate over it to train an epoch at a time: to pause, wait; to cancel, drop it."""

    def __init__(self, graph: Graph, config: Config) -> None:
        self.graph, self.config = graph, config.but()  # with a plug-in's latest version
        self.split = split_nodes(graph, config.seed)
        check_budget(graph, config)
        device = _device(graph, config)
        self._rng = np.random.default_rng([config.seed, config.restart, 1])
        self._randomness = own_randomness(config, device)
        with self._computing():
            # A plug-in may hold data for each node, so its nodes keep their order.
            reorder = config.entry.plugin is None
            self.network = build_network(graph, config, self._rng, device, reorder)
            self._adam = Adam(self.network, config)
        self.model, self._rows = self.network.model, self.network.graph.rows
        # All that an epoch changes: a plug-in may have running statistics, say.
        constant = {id(it.held) for it in self.network.gates}
        self._buffered = any(id(it) not in constant for it in self.model.buffers())

        # The loop sees no test label.
        seen = np.concatenate([self.split.train, self.split.val])
        self._seen, self._seen_labels = self._rows[seen], graph.labels[seen]
        self._examples = torch.tensor(self._rows[self.split.train], device=device)
        self._labels = torch.tensor(graph.labels[self.split.train], device=device)

        self.history: list[Epoch] = []
        self.predictions = np.zeros(graph.num_nodes, np.uint8)  # after the latest epoch
        self.seconds = 0.0
        self._batches: deque[np.ndarray | slice] = deque()  # those left in this epoch
        self._best: Epoch | None = None
        self._lowest_loss, self._waited = math.inf, 0

    @property
    def done(self) -> bool:
        return self._waited >= self.config.patience or len(self.history) >= self.config.max_epochs

    def __iter__(self) -> Iterator[Epoch]:
        while not self.done:
            yield self.step()

    def step(self) -> Epoch:
        """Train to the end of an epoch."""
        while (epoch := self.advance()) is None:
            pass
        return epoch

    def advance(self) -> Epoch | None:
        """Train on one batch. If that ends an epoch, validate and return it."""
        started = time.perf_counter()
        with self._computing():
            self._batches = self._batches or self._shuffled_batches()
            self._learn(self._batches.popleft())
            epoch = None if self._batches else self._validate()
        if epoch is not None:
            self._remember(epoch)
        self.seconds += time.perf_counter() - started
        return epoch

    @contextmanager
    def _computing(self) -> Iterator[None]:
        with explaining_lack_of_memory(), fixed_numerics(), self._randomness:
            yield

    def _shuffled_batches(self) -> deque[np.ndarray | slice]:
        count, size = len(self.split.train), self.config.batch_size
        if size is None or size >= count:
            return deque([slice(None)])
        return deque(np.split(self._rng.permutation(count), range(size, count, size)))

    def _learn(self, batch: np.ndarray | slice) -> None:
        self.network.set_training(True)
        logits, embedding = self.network(self._examples[batch])
        loss = linearised_loss(logits.T.contiguous(), self._labels[batch])
        (loss + self.model.penalty(embedding, self.network.graph)).backward()
        self._adam.step()

    def _validate(self) -> Epoch:
        self.network.set_training(False)
        per_node = self.config.entry.gates_each_node and self.config.learns_gates
        with torch.no_grad(), recording(self.network.node_gates if per_node else []) as each:
            logits = self.network().logits.T.contiguous().cpu().numpy()
            gates = torch.stack(each).mean(dim=(1, 2)) if each else self.network.gate_values()
        predictions = predict(logits)
        self.predictions = predictions.take(self._rows)
        losses = cross_entropies(logits.take(self._seen, axis=1), self._seen_labels)
        right = predictions.take(self._seen) == self._seen_labels
        train, val = len(self.split.train), len(self.split.val)
        return Epoch(
            number=len(self.history) + 1,
            train_loss=float(losses[:train].sum()) / train,
            train_accuracy=accuracy(right[:train]),
            val_loss=float(losses[train:].sum()) / val,
            val_accuracy=accuracy(right[train:]),
            gates=gates.view(self.config.layers, -1).cpu().numpy().copy(),
        )

    def _remember(self, epoch: Epoch) -> None:
        if not math.isfinite(epoch.val_loss + epoch.train_loss + float(self._adam.weights.sum())):
            raise DivergedError(
                f"Training diverged at epoch {epoch.number}: the loss is not a finite number. "
                "Try fewer layers, a lower learning rate, the stable recipe or the mean aggregate."
            )
        self.history.append(epoch)
        best = self._best
        more_accurate = best is None or epoch.val_accuracy > best.val_accuracy
        improved = more_accurate or epoch.val_loss < self._lowest_loss
        self._waited = 0 if improved else self._waited + 1
        self._lowest_loss = min(self._lowest_loss, epoch.val_loss)
        if best is None or _merit(epoch) > _merit(best):
            self._best, self._best_state = epoch, [it.clone() for it in self._state()]

    def _state(self) -> list[Tensor]:
        return [self._adam.weights, *(self.model.buffers() if self._buffered else ())]

    @contextmanager
    def _at_best_epoch(self) -> Iterator[None]:
        def restore(values: list[Tensor]) -> None:
            for tensor, value in zip(self._state(), values, strict=True):
                tensor.copy_(value)

        latest = [it.clone() for it in self._state()]
        restore(self._best_state)
        try:
            yield
        finally:
            restore(latest)

    def result(self) -> Run:
        """The run so far, at its best validation epoch. Training can go on afterwards."""
        if self._best is None:
            raise InputError("No epoch has been trained yet.")
        self.network.set_training(False)
        chooses_layers = self.config.entry.has_layer_choice(self.config)
        with (
            explaining_lack_of_memory(),
            fixed_numerics(),
            own_randomness(self.config, self.network.graph.device),  # looking draws none of ours
            torch.no_grad(),
            self._at_best_epoch(),
            recording(self.network.node_gates) as node_gates,
            recording(self.model.layers if chooses_layers else []) as states,
        ):
            logits, embedding = self.network()
            shares = self.model.layer_shares(states)
            weights = {key: it.cpu().numpy().copy() for key, it in self.model.state_dict().items()}

        def by_node(values: Tensor) -> np.ndarray:
            return values.cpu().numpy()[self._rows]

        predictions = predict(by_node(logits).T).astype(np.int64)
        gates = np.array([by_node(it.mean(dim=1)) for it in node_gates])
        gate_shape = (-1, len(self.config.dilations), self.graph.num_nodes)
        return Run(
            config=self.config,
            history=tuple(self.history),
            best_epoch=self._best.number,
            test_accuracy=accuracy((predictions == self.graph.labels)[self.split.test]),
            train_seconds=self.seconds,
            predictions=predictions,
            graph_fingerprint=self.graph.fingerprint,
            split=self.split,
            probabilities=by_node(logits.T.softmax(dim=0).T),
            embeddings=by_node(embedding),
            weights=weights,
            node_gates=gates.reshape(gate_shape) if node_gates else None,
            layer_choice=None if shares is None else by_node(shares),
        )


def train(graph: Graph, config: Config | None = None) -> Run:
    trainer = Trainer(graph, config or Config())
    for _ in trainer:
        pass
    return trainer.result()


def _merit(epoch: Epoch) -> tuple[float, float]:
    return epoch.val_accuracy, -epoch.val_loss


def _device(graph: Graph, config: Config) -> str:
    if config.device == "cpu":
        return "cpu"
    if not torch.cuda.is_available():
        if config.device == "cuda":
            raise InputError("device is cuda, but torch finds no CUDA GPU on this machine.")
        return "cpu"
    if config.device == "cuda":
        return "cuda"

    def warm_epoch_seconds(device: str) -> float:
        trial = Trainer(graph, config.but(device=device))
        trial.step()
        trial.seconds = 0
        trial.step()
        return trial.seconds

    return min(("cpu", "cuda"), key=warm_epoch_seconds)
