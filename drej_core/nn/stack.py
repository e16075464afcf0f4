"""The one layer stack: features → encoder → K layers → read-out → classifier."""

from importlib import import_module
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from drej_core.data.graph import Graph
from drej_core.nn.catalogue import MODELS
from drej_core.nn.chain import Chain, Convolution
from drej_core.nn.config import ModelConfig
from drej_core.nn.gates import Gates
from drej_core.nn.kit import Kit
from drej_core.nn.parts import Parts, Pass, State
from drej_core.ops.dropout import dropout


class Stack(nn.Module):
    """With `arranged`, the same network is computed more cheaply, on rows in `training_order`."""

    def __init__(
        self,
        graph: Graph,
        config: ModelConfig,
        rng: np.random.Generator,
        device: str,
        arranged: bool = False,
    ):
        super().__init__()
        kit = Kit(graph, config, rng, device, arranged)
        file, function = MODELS[config.model].builder.split(":")
        parts: Parts = getattr(import_module(f"drej_core.nn.zoo.{file}"), function)(kit)
        self.features = kit.features
        self.gates = Gates(config)
        self.encoder, self.readout, self.penalty = parts.encoder, parts.readout, parts.penalty
        self.layers = nn.ModuleList(parts.layers)
        width = parts.width or config.hidden
        self.classifier = None if parts.ends_in_logits else kit.linear(width, graph.num_classes)
        self.dropout = config.dropout
        self.layer_dropout = config.dropout if kit.recipe.drops_every_layer else 0.0
        self.to(device)
        self.chain = Chain(cast(list[Convolution], parts.layers)) if parts.chained else None

    def embed(
        self, run: Pass, features: State | None = None, nodes: Tensor | None = None
    ) -> Tensor:
        """The final states, or those of `nodes` alone. `features` stands in for the graph's own."""
        h: Any = self.features if features is None else features
        if run.rng is not None:
            h = self.features.dropped(self.dropout, run.rng)
            run.layer_dropout = self.layer_dropout
        if self.encoder is not None:
            h = run.start = self.encoder(h, run)
        keep_states = run.tracing or self.readout is not None
        if self.chain is not None and not keep_states:
            chain = self.chain if nodes is None else self.chain.narrowed(nodes)
            h = chain(h, self.gates.shares(), run)
        else:
            by_layer = self.gates.by_layer()
            for layer, gates in zip(self.layers, by_layer, strict=True):
                if gates is by_layer[-1] and not keep_states:
                    run.wanted = nodes
                h = layer.forward(h, gates, run)
                if keep_states:
                    run.states.append(h)
        run.wanted = nodes
        return run.only_wanted(h if self.readout is None else self.readout(run))

    def classify(self, embedding: Tensor, run: Pass) -> Tensor:
        """Logits as classes × nodes: a softmax down the columns is ten times quicker."""
        if self.classifier is None:
            return embedding.T.contiguous()
        if run.rng is not None:
            embedding = dropout(embedding, self.dropout, run.rng)
        return torch.addmm(self.classifier.bias[:, None], self.classifier.weight.T, embedding.T)

    def gate_values(self, run: Pass) -> Tensor:
        """Layers × γ. Where RM's gates are per node, their mean over the nodes in this pass."""
        values = self.gates.values()
        if run.node_gates and getattr(self.layers[0], "gates_each_node", False):
            return torch.stack(run.node_gates).mean(dim=1).view_as(values)
        return values
