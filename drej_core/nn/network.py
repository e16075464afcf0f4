"""From a graph and settings to a model with its input, and ways to watch it run."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name

import numpy as np
import torch
from torch import Tensor, nn

from drej_core.data.graph import Graph
from drej_core.data.scaling import Standardisation
from drej_core.nn.config import ModelConfig
from drej_core.nn.factory import Factory
from drej_core.nn.gates import Gates, NodeGate
from drej_core.nn.stack import Output, Stack
from drej_core.ops.features import Features, input_features
from drej_core.ops.operators import GraphOperators
from drej_core.ops.thinning import ThinnedOperators


@dataclass(frozen=True)
class Network:
    """A model beside the features and the graph that it runs on."""

    model: Stack
    features: Features
    graph: GraphOperators
    factory: Factory

    def __call__(self, nodes: Tensor | None = None) -> Output:
        graph, share = self.graph, self.factory.config.drop_edge
        if share and self.model.training:
            graph = ThinnedOperators(graph, share, self.factory.rng)
        return self.model(self.features, graph, nodes)

    @cached_property
    def gates(self) -> list[Gates]:
        """RM's, layer by layer. Those inside a plug-in's layer are weights like its others."""
        users = {part for layer in self.factory.users_layers for part in layer.modules()}
        return [it for it in self._modules if isinstance(it, Gates) and it not in users]

    @cached_property
    def node_gates(self) -> list[NodeGate]:
        return [it for it in self._modules if isinstance(it, NodeGate)]

    def gate_values(self) -> Tensor:
        """All the gates, end to end; 1 for each layer of a model that has none."""
        if not self.gates:
            return torch.ones(len(self.model.layers))
        if logits := [it.logits for it in self.gates if it.logits is not None]:
            return torch.cat(tuple(logits)).sigmoid()
        return torch.cat([it.held for it in self.gates])

    def set_training(self, mode: bool) -> None:
        """`model.train(mode)`, whose walk through a deep model would add a tenth to its epoch."""
        if self._has_own_modes:
            self.model.train(mode)
        else:
            for module in self._modules:
                vars(module)["training"] = mode

    @cached_property
    def _modules(self) -> list[nn.Module]:
        return list(self.model.modules())

    @cached_property
    def _has_own_modes(self) -> bool:
        return any(type(it).train is not nn.Module.train for it in self._modules)


def build_network(
    graph: Graph,
    config: ModelConfig,
    rng: np.random.Generator,
    device: str = "cpu",
    for_training: bool = False,
    known_labels: np.ndarray | None = None,
    standardisation: Standardisation | None = None,
) -> Network:
    """`known_labels` weighs each node's label as an input, for a model that reads labels."""
    operators = GraphOperators(graph, config.max_ring_size, device, for_training)
    features: Features
    if config.entry.reads_labels:
        features = _label_input(graph, known_labels, operators)
    else:
        features = input_features(graph, config.scaling, device, for_training, standardisation)
    factory = Factory(config, features.shape[1], graph.num_classes, rng)
    model = resolve_name(config.entry.builder)(factory).to(device)
    network = Network(model, features, operators, factory)
    if any(map(nn.parameter.is_lazy, model.parameters())):
        with torch.no_grad():
            network()  # a plug-in's lazy weights take their shapes
    for layer in factory.users_layers:
        factory.adopt(layer)
    return network


def _label_input(graph: Graph, weights: np.ndarray | None, operators: GraphOperators) -> Tensor:
    x = np.zeros((graph.num_nodes, graph.num_classes), np.float32)
    if weights is not None:
        nodes = np.flatnonzero(weights)
        x[operators.rows[nodes], graph.labels[nodes]] = weights[nodes]
    return torch.tensor(x, device=operators.device)


@contextmanager
def recording(modules: Iterable[nn.Module]) -> Iterator[list[Tensor]]:
    """Yields a list that collects these modules' outputs, in the order of the calls."""
    outputs: list[Tensor] = []
    with ExitStack() as hooks:
        for module in modules:
            hooks.enter_context(module.register_forward_hook(lambda *it: outputs.append(it[-1])))
        yield outputs
