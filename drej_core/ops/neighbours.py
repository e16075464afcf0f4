"""Nearest neighbours in feature space."""

import numpy as np
import torch
from torch import Tensor

_CHUNK_DISTANCES = 1_000_000


@torch.no_grad()
def nearest(h: Tensor, ranks: np.ndarray) -> Tensor:
    """For each node, the nodes at these ranks of nearness. As in DeepGCNs, rank 0 is itself."""
    squares, count = h.square().sum(dim=1), int(ranks.max()) + 1
    found = torch.empty(len(h), len(ranks), dtype=torch.int64, device=h.device)
    size = max(1, _CHUNK_DISTANCES // len(h))
    for rows, places in zip(h.split(size), found.split(size), strict=True):
        distances = torch.addmm(squares, rows, h.T, alpha=-2)
        places.copy_(distances.topk(count, largest=False).indices[:, ranks])
    return found


def take_max(h: Tensor, neighbours: Tensor) -> Tensor:
    """The element-wise maximum of h over each row of `neighbours`."""
    return torch.nn.functional.embedding_bag(neighbours, h, mode="max")
