"""GraphDRej's layer for anyone's training loop, called as PyTorch Geometric's layers are."""

import hashlib
import threading
from collections.abc import Callable, Iterable

import cachetools
import numpy as np
import torch
from torch import Tensor, nn

from drej_core.data.graph import UNLABELLED, build_graph
from drej_core.errors import InputError
from drej_core.nn.basics import Linear
from drej_core.nn.config import checked
from drej_core.nn.gates import Gates
from drej_core.nn.models.graphdrej import GraphDRejLayer, pool_kernels
from drej_core.ops.operators import GraphOperators
from drej_core.settings import RingSize, is_schedule

_GATE_START = 0.5


class GraphDRejConv(nn.Module):
    """x′ = mean over γ of ReLU((x + sigmoid(c(γ)) · mean of x over the ring at γ)W + b)

    A node's ring holds the nodes whose shortest path to it has exactly γ edges.

    Args:
        in_channels: the width of x, or -1 to take it from the first call.
        out_channels: the width of the result.
        dilations: the rates γ.
        rejection: learn the gates; otherwise they are 1.
        aggr: "mean", "sum", "max" or "symmetric" (GCN's weights) over a ring.
        normalize: divide by 1 + gate, which keeps the scale through many layers.
        act: in place of ReLU; None for a last layer that gives logits.
        max_ring_size: use a fixed random sample of at most this many nodes from each ring, or
            "auto" to sample only the large rings of a large graph.

    Shapes: x is (nodes, in_channels), and edge_index (2, edges), senders above receivers.
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        dilations: Iterable[int] = (1, 2),
        rejection: bool = True,
        *,
        aggr: str = "mean",
        normalize: bool = False,
        act: Callable[[Tensor], Tensor] | None = torch.relu,
        max_ring_size: RingSize = None,
    ) -> None:
        super().__init__()
        self.in_channels, self.out_channels = in_channels, out_channels
        self.dilations = checked("dilations", dilations)
        if is_schedule(self.dilations):
            raise InputError("One layer has one set of dilations. Make a layer for each set.")
        if not (act is None or callable(act)):
            raise InputError(f"act must be a function, such as torch.relu, or None, not {act!r}.")
        self.max_ring_size = checked("max_ring_size", max_ring_size)
        weight = nn.UninitializedParameter()
        start = _GATE_START if rejection else None
        self.layer = GraphDRejLayer(
            Linear(weight),  # type: ignore[arg-type]
            nn.Parameter(torch.zeros(out_channels)),
            self.dilations,
            Gates(len(self.dilations), start, learned=rejection, holds_scale=normalize),
            checked("aggregate", aggr),
            pool_kernels,
            activation=act or nn.Identity(),
        )
        self.register_load_state_dict_pre_hook(_size_from_state)
        if in_channels >= 0:
            self._size(in_channels)

    def reset_parameters(self) -> None:
        if self.in_channels >= 0:
            nn.init.xavier_uniform_(self.layer.linear.weight)
        nn.init.zeros_(self.layer.bias)
        if reset_activation := getattr(self.layer.relu, "reset_parameters", None):
            reset_activation()
        if self.layer.gates.logits is not None:
            nn.init.zeros_(self.layer.gates.logits)

    @property
    def gates(self) -> Tensor:
        """The gate of each of `dilations`."""
        return self.layer.gates()

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        if not isinstance(x, Tensor):
            raise InputError("x must be one tensor: a bipartite graph has no rings to search.")
        if x.ndim != 2:
            raise InputError(f"x must be nodes × channels, not {tuple(x.shape)}.")
        if self.in_channels < 0:
            self._size(x.shape[1])
        graph = _operators(_pairs(edge_index), len(x), self.max_ring_size, str(x.device))
        return self.layer(x, graph)

    @torch.inference_mode(False)
    def _size(self, in_channels: int) -> None:
        self.in_channels = in_channels
        weight = self.layer.linear.weight
        weight.materialize((in_channels, self.out_channels))  # type: ignore[attr-defined]
        nn.init.xavier_uniform_(weight)

    def __repr__(self) -> str:
        sizes = f"{self.in_channels}, {self.out_channels}"
        options = f"dilations={self.dilations}, rejection={self.layer.gates.rejects}"
        return f"{type(self).__name__}({sizes}, {options})"


def _size_from_state(
    conv: GraphDRejConv, state: dict[str, Tensor], prefix: str, *_: object
) -> None:
    if conv.in_channels < 0 and (weight := state.get(f"{prefix}layer.linear.weight")) is not None:
        conv._size(len(weight))


def _pairs(edge_index: Tensor) -> np.ndarray:
    is_dense = isinstance(edge_index, Tensor) and edge_index.layout is torch.strided
    if not is_dense or edge_index.shape[:-1] != (2,) or edge_index.is_floating_point():
        raise InputError("edge_index must be a dense 2 × edges tensor of node numbers.")
    # Copying also unwraps subclasses such as PyG's EdgeIndex.
    return torch.empty(edge_index.shape, dtype=torch.int64).copy_(edge_index).numpy()


@cachetools.cached(
    cachetools.LRUCache(4),  # the rings themselves are remembered for many more graphs
    key=lambda pairs, *others: (hashlib.sha256(pairs.data).digest(), *others),
    lock=threading.Lock(),
)
def _operators(
    pairs: np.ndarray, nodes: int, max_ring_size: RingSize, device: str
) -> GraphOperators:
    graph = build_graph("", pairs.T, np.full(nodes, UNLABELLED), directed=True)
    return GraphOperators(graph, max_ring_size, device)
