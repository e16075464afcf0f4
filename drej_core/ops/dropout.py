"""Dropout from a run's own random bits: several times quicker than torch's, and never shared."""

import numpy as np
import torch
from torch import Tensor

_CHUNK_VALUES = 2**17  # its mask stays in the CPU's cache


def dropout(x: Tensor, rate: float, rng: np.random.Generator) -> Tensor:
    count = x.numel()
    if x.requires_grad or not x.is_cpu or not x.is_contiguous() or count <= _CHUNK_VALUES:
        return x * _mask(x, count // 4 + 1, rate, rng)
    dropped = torch.empty_like(x)
    chunks = (it.view(-1).split(_CHUNK_VALUES) for it in (x, dropped))
    for part, out in zip(*chunks, strict=True):
        torch.mul(part, _mask(part, (len(part) + 3) // 4, rate, rng), out=out)
    if count % 4 == 0:
        rng.bit_generator.random_raw()  # as many draws as in one piece
    return dropped


def _mask(x: Tensor, draws: int, rate: float, rng: np.random.Generator) -> Tensor:
    """Each draw decides on four values."""
    bits = rng.bit_generator.random_raw(draws).view(np.uint16)[: x.numel()]
    keep = (bits >= int(rate * 2**16)).view(np.uint8).reshape(x.shape)
    return torch.from_numpy(keep).to(x.device, x.dtype).mul_(1 / (1 - rate))
