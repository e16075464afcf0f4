"""Dropout from a run's own random bits: several times quicker than torch's, and never shared."""

import numpy as np
import torch
from torch import Tensor


def dropout(x: Tensor, rate: float, rng: np.random.Generator) -> Tensor:
    count = x.numel()
    bits = rng.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count]
    keep = (bits >= int(rate * 2**16)).view(np.uint8).reshape(x.shape)
    return x * torch.from_numpy(keep).to(x.device, x.dtype).mul_(1 / (1 - rate))
