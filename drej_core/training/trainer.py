"""The epoch loop (Algorithm 1, with §6.3's early stopping)."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from drej_core.data.graph import Graph
from drej_core.data.scaling import fit_standardisation
from drej_core.data.splits import given_split_number
from drej_core.errors import DivergedError, InputError, explaining_lack_of_memory
from drej_core.nn.network import Network, build_network, recording
from drej_core.nn.user_code import blaming
from drej_core.ops.cores import borrowed_core
from drej_core.training.budget import check_budget
from drej_core.training.config import Config
from drej_core.training.loss import linearised_loss, predicted_classes
from drej_core.training.optimiser import Adam
from drej_core.training.process import fixed_numerics, has_spare_core, own_randomness
from drej_core.training.provenance import named_after
from drej_core.training.run import Epoch, Run
from drej_core.training.task import Measured, Task, training_weights

_LEAST_STATES_FOR_TWO_CORES = 100_000  # with fewer, both threads mostly wait for Python's lock


class Trainer:
    """Iterate over it to train an epoch at a time: to pause, wait; to cancel, drop it.

    While `spare_core` is set, a large run validates each epoch there, beside its next step. No
    number changes, but `model` is then one step ahead of `history`.
    """

    def __init__(self, graph: Graph, config: Config, spare_core: bool = False) -> None:
        self.spare_core = spare_core
        self.graph, self.config = graph, config.but()  # with a plug-in's latest version
        self.task = Task.of(graph, config)
        self.split = self.task.split
        check_budget(graph, config)
        device = _device(graph, config)
        self._rng = np.random.default_rng([config.seed, config.restart, 1])
        self._randomness = own_randomness(config, device)
        known = training_weights(graph, self.task.metric, self.split.train)
        with self._computing():
            # A plug-in may hold data for each node, so its nodes keep their order.
            reorder = config.entry.plugin is None
            self.network = build_network(graph, config, self._rng, device, reorder, known)
            self._adam = Adam(self.network, config)
        self.model, self._rows = self.network.model, self.network.graph.rows
        # Running statistics, such as a batch norm's, belong to the best epoch as its weights do.
        constant = {id(it.held) for it in self.network.gates}
        self._buffered = any(id(it) not in constant for it in self.model.buffers())

        self._examples = torch.tensor(self._rows[self.split.train], device=device)
        self._labels = torch.tensor(graph.labels[self.split.train], device=device)
        self._weights = torch.tensor(known[self.split.train], device=device)
        self._has_kernel = np.array([np.isin(config.rates, rates) for rates in config.schedule])

        self.history: list[Epoch] = []
        self.predictions = np.zeros(graph.num_nodes, np.uint8)  # after the latest epoch
        self.seconds = 0.0
        self._batches: deque[np.ndarray | slice] = deque()  # those left in this epoch
        self._ahead = False  # the next batch is trained already
        self._best: Epoch | None = None
        self._lowest_loss, self._waited = math.inf, 0

    @property
    def done(self) -> bool:
        most = 1 if self.config.entry.reads_labels else self.config.max_epochs
        return self._waited >= self.config.patience or len(self.history) >= most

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
            if not self._ahead:
                self._learn_next_batch()
            epoch, self._ahead = None, False
            if not self._batches:
                epoch, state = self._end_epoch()
        if epoch is not None:
            self._remember(epoch, state)
        self.seconds += time.perf_counter() - started
        return epoch

    def _end_epoch(self) -> tuple[Epoch, list[Tensor]]:
        """Its measures, and the state that they are of."""
        if not (self.spare_core and self._gains_from_a_core()):
            return self._validate(self.network), self._state()
        state, twin = [it.clone() for it in self._state()], self._twin
        twin.model.load_state_dict(self.model.state_dict())
        with borrowed_core() as core:
            validation = core.start(lambda: self._validate(twin))
            self._learn_next_batch()
            self._ahead = True
        return validation.result(), state

    def _gains_from_a_core(self) -> bool:
        """Not with a plug-in, whose state a copy may lack, nor in the first or the last epoch."""
        return (
            self.graph.num_nodes * self.config.hidden >= _LEAST_STATES_FOR_TWO_CORES
            and self.config.entry.plugin is None
            and self.network.graph.device == "cpu"
            and 1 < len(self.history) + 1 < self.config.max_epochs
        )

    @cached_property
    def _twin(self) -> Network:
        """Another model of the same shape, on the same features and operators."""
        twin = build_network(self.graph, self.config, np.random.default_rng(0), for_training=True)
        return replace(twin, features=self.network.features, graph=self.network.graph)

    def _learn_next_batch(self) -> None:
        self._batches = self._batches or self._shuffled_batches()
        batch = self._batches.popleft()
        if not self.config.entry.reads_labels:
            self._learn(batch)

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
        self._adam.zero_grad()
        logits, embedding = self.network(self._examples[batch])
        loss = linearised_loss(logits.T.contiguous(), self._labels[batch], self._weights[batch])
        loss = loss + self.model.penalty(embedding, self.network.graph)
        entry = self.config.entry
        with blaming(f"The gradient of the layer {entry.label}") if entry.plugin else nullcontext():
            loss.backward()
        self._adam.step()

    def _validate(self, network: Network) -> Epoch:
        network.set_training(False)
        per_node = self.config.entry.gates_each_node and self.config.learns_gates
        with torch.no_grad(), recording(network.node_gates if per_node else []) as each:
            logits = network().logits.T.contiguous().cpu().numpy()
            gates = torch.stack(each).mean(dim=(1, 2)) if each else network.gate_values()
        self.predictions = predicted_classes(logits).take(self._rows)
        train, val = (self._measure(nodes, logits) for nodes in (self.split.train, self.split.val))
        hops = network.model.hop_weights
        return Epoch(
            number=len(self.history) + 1,
            train_loss=train.loss,
            train_accuracy=train.accuracy,
            val_loss=val.loss,
            val_accuracy=val.accuracy,
            train_score=train.score.value,
            val_score=val.score.value,
            gates=self._by_layer_and_rate(gates.cpu().numpy()),
            hop_weights=None if hops is None else hops.detach().cpu().numpy().copy(),
        )

    def _measure(self, nodes: np.ndarray, logits: np.ndarray) -> Measured:
        return self.task.measure(nodes, logits.take(self._rows[nodes], axis=1))

    def _by_layer_and_rate(self, values: np.ndarray) -> np.ndarray:
        """From one for each kernel of the last layers, in order; NaN where there is no kernel."""
        places = self._has_kernel[-len(values) :]
        table = np.full((*places.shape, *values.shape[1:]), np.nan, np.float32)
        table[places] = values
        return table

    def _remember(self, epoch: Epoch, state: list[Tensor]) -> None:
        if not math.isfinite(epoch.val_loss + epoch.train_loss + float(state[0].sum())):
            raise DivergedError(
                f"Training diverged at epoch {epoch.number}: the loss is not a finite number. "
                "Try fewer layers, a lower learning rate, the stable recipe or the mean aggregate."
            )
        self.history.append(epoch)
        best = self._best
        scores_higher = best is None or epoch.val_score > best.val_score
        improved = scores_higher or epoch.val_loss < self._lowest_loss
        self._waited = 0 if improved else self._waited + 1
        self._lowest_loss = min(self._lowest_loss, epoch.val_loss)
        if best is None or _merit(epoch) > _merit(best):
            self._best, self._best_state = epoch, [it.clone() for it in state]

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
            probabilities = logits.T.softmax(dim=0).T
            gate_means = [it.mean(dim=1) for it in node_gates]
            shares = self.model.layer_shares(states)
            weights = {key: it.cpu().numpy().copy() for key, it in self.model.state_dict().items()}

        def by_node(values: Tensor) -> np.ndarray:
            return values.cpu().numpy()[self._rows]

        by_class = logits.T.contiguous().cpu().numpy()
        val, test = (self._measure(nodes, by_class) for nodes in (self.split.val, self.split.test))
        given_split = given_split_number(self.graph, self.config.seed, self.config.split)
        gates = np.array([by_node(it) for it in gate_means])
        standardised = self.config.scaling == "standard" and self.graph.num_features > 0
        run = Run(
            config=self.config,
            history=tuple(self.history),
            best_epoch=self._best.number,
            metric=self.task.metric,
            given_split=given_split,
            test_accuracy=test.accuracy,
            test_score=test.score.value,
            val_pulls=None if given_split is None else val.score.pulls.astype(np.float32),
            train_seconds=self.seconds,
            predictions=predicted_classes(by_class)[self._rows].astype(np.int64),
            graph_fingerprint=self.graph.data_fingerprint,
            split=self.split,
            probabilities=by_node(probabilities),
            embeddings=by_node(embedding),
            weights=weights,
            node_gates=self._by_layer_and_rate(gates) if node_gates else None,
            layer_choice=None if shares is None else by_node(shares),
            standardisation=fit_standardisation(self.graph) if standardised else None,
        )
        return named_after(run, self.graph)


def train(graph: Graph, config: Config | None = None) -> Run:
    trainer = Trainer(graph, config or Config(), has_spare_core())
    for _ in trainer:
        pass
    return trainer.result()


def _merit(epoch: Epoch) -> tuple[float, float]:
    return epoch.val_score, -epoch.val_loss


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
