"""Our models built again from PyTorch Geometric's parts: the peer for speed, accuracy and tests."""

import warnings
from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from scipy import sparse
from torch import Tensor, nn
from torch_geometric import EdgeIndex
from torch_geometric import nn as pyg
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import add_self_loops, to_torch_csr_tensor

from drej_core import Config, Graph
from drej_core.data.splits import split_nodes
from drej_core.nn.recipes import RECIPES
from drej_core.ops.features import input_features
from drej_core.structure.sampling import used_ring

warnings.filterwarnings("ignore", module="torch_geometric")

MODELS = ("gcn", "graphdrej", "mlp", "sage", "gat", "jk", "pairnorm", "ggnn", "resgcn")
MODELS += ("densegcn", "appnp", "gcnii")
# How the edges are held. "examples" also has dense features, no cache and the plain Adam.
SETUPS = ("examples", "coo", "csr", "sorted")


class Twin(nn.Module):
    """Without RM, apart from GraphDRej: PyG's layers have no place for a gate."""

    def __init__(self, graph: Graph, config: Config, setup: str, dense: bool = False) -> None:
        super().__init__()
        self.config, self.setup, self.n = config, setup, graph.num_nodes
        self.recipe, self.schedule, self.rates = (
            RECIPES[config.recipe],
            config.schedule,
            config.rates,
        )
        self.x = _features(graph, config.scaling, dense or setup == "examples")
        name, width, depth = config.model, config.hidden, config.layers
        cached = setup != "examples"
        inputs = [self.x.shape[1]] + [width] * (depth - 1)
        if name == "densegcn":
            inputs[1:] = range(width, depth * width, width)

        pairs = _edge_index(graph.adjacency)
        self.weights = None
        if name == "pairnorm":
            pairs = add_self_loops(pairs, num_nodes=self.n)[0]
        elif cached and name in ("gcn", "jk", "resgcn", "densegcn", "appnp", "gcnii"):
            pairs, self.weights = gcn_norm(pairs, num_nodes=self.n)
        elif cached and name == "gat":
            pairs = add_self_loops(pairs, num_nodes=self.n)[0]
        self.edges, self.weights = self._held(pairs, self.weights)

        def each(make: Callable[[int], nn.Module]) -> nn.ModuleList:
            return nn.ModuleList(map(make, inputs))

        if name in ("mlp", "graphdrej", "pairnorm"):
            self.convs = each(lambda size: pyg.Linear(size, width, False, "glorot"))
            self.biases = nn.ParameterList(torch.zeros(width) for _ in inputs)
            self.mean, self.norm = pyg.SimpleConv("mean"), pyg.PairNorm(config.pairnorm_scale)
            self.rings = {rate: self._ring(graph, rate) for rate in config.rates}
            own = len(config.rates) if config.kernel_weights == "own" else 0
            self.ring_maps = each(
                lambda size: nn.ModuleList(
                    pyg.Linear(size, width, False, "glorot") for _ in range(own)
                )
            )
            start = torch.full((depth, len(config.rates)), config.gate_start)
            self.logits = nn.Parameter(start.logit())
        elif name == "sage":
            # SAGEConv's own projection keeps the input's width, which would be far slower.
            self.pools = each(lambda size: pyg.Linear(size, width))
            self.convs = each(lambda size: pyg.SAGEConv((width, size), width, "max"))
        elif name == "gat":
            heads, loops = config.heads, not cached
            self.convs = each(lambda n: pyg.GATConv(n, width // heads, heads, add_self_loops=loops))
        elif name == "ggnn":
            self.convs = nn.ModuleList([pyg.GatedGraphConv(width, depth)])
        elif name == "appnp":
            self.convs = nn.ModuleList([pyg.APPNP(depth, 0.1, normalize=not cached)])
        elif name == "gcnii":
            self.convs = nn.ModuleList(
                pyg.GCN2Conv(width, 0.1, 0.5, k + 1, normalize=not cached) for k in range(depth)
            )
        else:
            self.convs = each(lambda size: pyg.GCNConv(size, width, normalize=not cached))
        if name in ("ggnn", "appnp", "gcnii"):
            self.encoder = pyg.Linear(inputs[0], width)
        joined = name == "densegcn" or config.readout == "concat"
        self.jump = pyg.JumpingKnowledge("cat" if joined else "max")
        self.classifier = pyg.Linear(width * (depth if joined else 1), graph.num_classes)

    def _held(self, pairs: Tensor, weights: Tensor | None) -> tuple[Tensor, Tensor | None]:
        if self.setup == "csr":
            return to_torch_csr_tensor(pairs.flip(0), weights, self.n), None
        if self.setup == "sorted":
            edges, order = EdgeIndex(pairs, sparse_size=(self.n, self.n)).sort_by("col")
            return edges.fill_cache_(), None if weights is None else weights[order]
        return pairs, weights

    def _ring(self, graph: Graph, rate: int) -> tuple[Tensor, Tensor | None]:
        members = used_ring(graph, rate, self.config.max_ring_size)
        if self.recipe.holds_scale:
            members = members + sparse.diags_array(np.diff(members.indptr) == 0, dtype=bool)
        pairs = _edge_index(members)
        return self._held(pairs, 1 / pairs[1].bincount()[pairs[1]])

    def forward(self) -> Tensor:
        name, rate = self.config.model, self.config.dropout
        h = self.x
        if self.training and h.layout == torch.sparse_csr:
            values = F.dropout(h.values(), rate)
            h = torch.sparse_csr_tensor(h.crow_indices(), h.col_indices(), values, h.shape)
        elif self.training:
            h = F.dropout(h, rate)
        if name in ("ggnn", "appnp", "gcnii"):
            h = self.start = self.encoder(h).relu()
        if name == "appnp":
            logits = self.classifier(F.dropout(h, rate, self.training))
            return self.convs[0](logits, self.edges, self.weights)

        states: list[Tensor] = []
        for k in range(len(self.convs)):
            if name == "densegcn" and k:
                h = self.jump(states)
            drops = k > 0 and self.recipe.drops_every_layer and self.training
            new = self.layer(k, F.dropout(h, rate) if drops else h)
            if name == "resgcn" and k:
                step = min(1, 4 / self.config.layers)
                new = torch.lerp(h, new, step / (1 + step)) if self.recipe.holds_scale else h + new
            states.append(h := new)
        if name in ("jk", "densegcn"):
            h = self.jump(states)
        return self.classifier(F.dropout(h, rate, self.training))

    def layer(self, k: int, h: Tensor) -> Tensor:
        name, conv = self.config.model, self.convs[k]
        if name == "mlp":
            return (conv(h) + self.biases[k]).relu()
        if name == "graphdrej":
            z, kernels = conv(h), []
            gates, maps = self.logits[k].sigmoid(), self.ring_maps[k]
            for rate in self.schedule[k]:
                place = self.rates.index(rate)
                gate, m = gates[place], self._sum(maps[place](h) if maps else z, *self.rings[rate])
                mixed = z.lerp(m, gate / (1 + gate)) if self.recipe.holds_scale else z + gate * m
                kernels.append((mixed + self.biases[k]).relu())
            return kernels[0] if len(kernels) == 1 else sum(kernels[1:], kernels[0]) / len(kernels)
        if name == "pairnorm":
            return self.norm(self.mean(conv(h), self.edges)).relu()
        if name == "sage":
            return conv((self.pools[k](h).relu(), h), self.edges).relu()
        if name == "ggnn":
            return conv(h, self.edges)
        if name == "gcnii":
            return conv(h, self.start, self.edges, self.weights).relu()
        if name == "gat":
            return conv(h, self.edges).relu()
        if self.setup == "sorted":  # GCNConv does not use EdgeIndex's cached transpose itself
            return (self._sum(conv.lin(h), self.edges, self.weights) + conv.bias).relu()
        return conv(h, self.edges, self.weights).relu()

    def _sum(self, z: Tensor, edges: Tensor, weights: Tensor | None) -> Tensor:
        if isinstance(edges, EdgeIndex):
            return edges.matmul(z, weights, transpose=True)
        return _SUM(z, edges, weights)


_SUM = pyg.SimpleConv("sum")


def _edge_index(matrix: sparse.csr_array) -> Tensor:
    receivers, senders = matrix.nonzero()
    return torch.tensor(np.stack([senders, receivers]), dtype=torch.int64)


def _features(graph: Graph, scaling: str, dense: bool) -> Tensor:
    features = input_features(graph, scaling)
    if isinstance(features, Tensor):
        return features
    pattern = features.pattern
    x = torch.sparse_csr_tensor(pattern.starts, pattern.columns, pattern.values, pattern.shape)
    return x.to_dense() if dense else x


class TwinTrainer:
    """An epoch as ours: one training step, then a validation pass without dropout."""

    def __init__(self, graph: Graph, config: Config, setup: str, dense: bool = False) -> None:
        torch.manual_seed(config.seed)
        self.model = Twin(graph, config, setup, dense)
        self.labels = torch.tensor(graph.labels)
        self.train, self.val, self.test = map(
            torch.tensor, split_nodes(graph, config.seed, config.split)
        )
        self.adam = torch.optim.Adam(
            self.model.parameters(), config.learning_rate, fused=setup != "examples"
        )

    def step(self) -> tuple[float, float]:
        self.adam.zero_grad()
        F.cross_entropy(self.model.train()()[self.train], self.labels[self.train]).backward()
        self.adam.step()
        with torch.no_grad():
            self.logits = self.model.eval()()
        loss = F.cross_entropy(self.logits[self.val], self.labels[self.val])
        return float(loss), self.accuracy(self.val)

    def accuracy(self, nodes: Tensor) -> float:
        return float((self.logits[nodes].argmax(dim=1) == self.labels[nodes]).float().mean())
