"""Nearest neighbours in feature space."""

import torch
from torch import Tensor

_CHUNK_DISTANCES = 1_000_000


@torch.no_grad()
def nearest(h: Tensor, count: int) -> Tensor:
    """n × count node numbers, nearest first. As in DeepGCNs, a node is its own nearest."""
    squares = h.square().sum(dim=1)
    chunks = h.split(max(1, _CHUNK_DISTANCES // len(h)))
    return torch.cat(
        [torch.addmm(squares, rows, h.T, alpha=-2).topk(count, largest=False)[1] for rows in chunks]
    )


def take_max(h: Tensor, neighbours: Tensor) -> Tensor:
    """The element-wise maximum of h over each row of `neighbours`."""
    return torch.nn.functional.embedding_bag(neighbours, h, mode="max")
