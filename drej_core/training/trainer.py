"""The epoch loop (Algorithm 1, with §6.3's early stopping)."""

import math
import time
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from drej_core.data.graph import Graph
from drej_core.data.splits import split_nodes
from drej_core.errors import DivergedError, InputError
from drej_core.nn.parts import Pass
from drej_core.nn.stack import Stack
from drej_core.ops.arrangement import training_order
from drej_core.training.budget import check_budget
from drej_core.training.config import Config
from drej_core.training.loss import accuracy, cross_entropies, linearised_loss, predict
from drej_core.training.optimiser import Adam
from drej_core.training.process import fixed_numerics, reuse_freed_memory
from drej_core.training.run import Epoch, Run


class Trainer:
    """Iterate over it to train an epoch at a time: to pause, wait; to cancel, drop it."""

    @fixed_numerics()
    def __init__(self, graph: Graph, config: Config) -> None:
        self.graph, self.config = graph, config
        self.split = split_nodes(graph, config.seed)
        check_budget(graph, config)
        reuse_freed_memory()
        device = _device(graph, config)
        self._rng = np.random.default_rng([config.seed, config.restart, 1])
        self.model = Stack(graph, config, self._rng, device, arranged=True)
        self._rows = training_order(graph).argsort()  # where the model holds each node
        self._adam = Adam(self.model, config)

        # The loop sees no test label.
        seen = np.concatenate([self.split.train, self.split.val])
        self._seen, self._seen_labels = self._rows[seen], graph.labels[seen]
        self._examples = torch.tensor(self._rows[self.split.train], device=device)
        self._labels = torch.tensor(graph.labels[self.split.train], device=device)

        self.history: list[Epoch] = []
        self.predictions = np.zeros(graph.num_nodes, np.uint8)  # after the latest epoch
        self.seconds = 0.0
        self._best: Epoch | None = None
        self._lowest_loss, self._waited = math.inf, 0

    @property
    def done(self) -> bool:
        return self._waited >= self.config.patience or len(self.history) >= self.config.max_epochs

    def __iter__(self) -> Iterator[Epoch]:
        while not self.done:
            yield self.step()

    @fixed_numerics()
    def step(self) -> Epoch:
        started = time.perf_counter()
        for nodes, labels in self._batches():
            self._backpropagate(nodes, labels)
            self._adam.step()
        epoch = self._validate()
        # The weights too, as oneDNN's ReLU turns NaN into 0 before it can reach the loss.
        if not math.isfinite(epoch.val_loss + epoch.train_loss + float(self._adam.weights.sum())):
            raise DivergedError(
                f"Training diverged at epoch {epoch.number}: the loss is not a finite number. "
                "Try fewer layers, a lower learning rate, the stable recipe or the mean aggregate."
            )
        self._remember(epoch)
        self.seconds += time.perf_counter() - started
        return epoch

    def _batches(self) -> list[tuple[Tensor, Tensor]]:
        count, size = len(self.split.train), self.config.batch_size
        if size is None or size >= count:
            return [(self._examples, self._labels)]
        shuffled = torch.tensor(self._rng.permutation(count), device=self._labels.device)
        return [(self._examples[batch], self._labels[batch]) for batch in shuffled.split(size)]

    def _backpropagate(self, nodes: Tensor, labels: Tensor) -> None:
        run, penalty = Pass(self._rng), self.model.penalty
        # A penalty reads every node.
        embedding = self.model.embed(run, nodes=nodes if penalty is None else None)
        chosen = embedding if penalty is None else embedding.index_select(0, nodes)
        loss = linearised_loss(self.model.classify(chosen, run), labels)
        (loss if penalty is None else loss + penalty(embedding)).backward()

    def _validate(self) -> Epoch:
        run = Pass()
        with torch.inference_mode():
            logits = self.model.classify(self.model.embed(run), run).cpu().numpy()
            gates = self.model.gate_values(run).cpu().numpy().copy()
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
            gates=gates,
        )

    def _remember(self, epoch: Epoch) -> None:
        self.history.append(epoch)
        best = self._best
        more_accurate = best is None or epoch.val_accuracy > best.val_accuracy
        self._waited = (
            0 if more_accurate or epoch.val_loss < self._lowest_loss else self._waited + 1
        )
        self._lowest_loss = min(self._lowest_loss, epoch.val_loss)
        if best is None or (epoch.val_accuracy, best.val_loss) > (
            best.val_accuracy,
            epoch.val_loss,
        ):
            self._best, self._best_weights = epoch, self._adam.weights.clone()

    @fixed_numerics()
    def result(self) -> Run:
        """The run so far, at its best validation epoch. Training can go on afterwards."""
        if self._best is None:
            raise InputError("No epoch has been trained yet.")
        latest = self._adam.weights.clone()
        self._adam.weights.copy_(self._best_weights)
        with torch.no_grad():
            run = Pass(tracing=True)
            embedding = self.model.embed(run)
            logits = self.model.classify(embedding, run)
        weights = {name: it.cpu().numpy().copy() for name, it in self.model.state_dict().items()}
        self._adam.weights.copy_(latest)

        predictions = predict(logits.cpu().numpy())[self._rows]
        right = (predictions == self.graph.labels)[self.split.test]
        gate_shape = (-1, len(self.config.dilations), self.graph.num_nodes)
        return Run(
            config=self.config,
            history=tuple(self.history),
            best_epoch=self._best.number,
            test_accuracy=accuracy(right),
            train_seconds=self.seconds,
            predictions=predictions.astype(np.int64),
            graph_fingerprint=self.graph.fingerprint,
            split=self.split,
            probabilities=logits.softmax(dim=0).T.cpu().numpy()[self._rows],
            embeddings=embedding.cpu().numpy()[self._rows],
            weights=weights,
            node_gates=(
                torch.stack(run.node_gates).view(gate_shape).cpu().numpy()[..., self._rows]
                if run.node_gates
                else None
            ),
            layer_choice=None
            if run.layer_choice is None
            else run.layer_choice.cpu().numpy()[self._rows],
        )


def train(graph: Graph, config: Config | None = None) -> Run:
    trainer = Trainer(graph, config or Config())
    for _ in trainer:
        pass
    return trainer.result()


def trained_model(graph: Graph, run: Run) -> Stack:
    """The run's network with its best weights, on the CPU."""
    if graph.fingerprint != run.graph_fingerprint:
        raise InputError("This run was trained on another graph.")
    model = Stack(graph, run.config, np.random.default_rng(0), "cpu")
    model.load_state_dict({name: torch.tensor(it) for name, it in run.weights.items()})
    return model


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
