"""The rejection mechanism: a gate between 0 and 1 on each of a layer's messages (Eq. 5)."""

import torch
from torch import Tensor, nn

from drej_core.ops.aggregation import Aggregation, add_gated


class Gates(nn.Module):
    """One layer's gates, one for each kernel. Call it to get their values.

    They are sigmoid(c) if `learned`, and otherwise stay at `start`. RM off is a start of None,
    which holds them at 1.
    """

    held: Tensor

    def __init__(self, count: int, start: float | None, learned: bool, holds_scale: bool) -> None:
        super().__init__()
        self.rejects, self.holds_scale = start is not None, holds_scale
        held = torch.full((count,), 1.0 if start is None else start, dtype=torch.float32)
        self.register_buffer("held", held, persistent=False)
        self.logits = nn.Parameter(held.logit()) if learned else None

    def forward(self) -> Tensor:
        logits = self.logits
        return self.held if logits is None else logits.sigmoid()

    def blend(self, own: Tensor, message: Tensor, gate: Tensor | None = None) -> Tensor:
        """own + gate · message, divided by 1 + gate if the scale is held."""
        gate = self() if gate is None else gate
        if self.holds_scale:
            return torch.lerp(own, message, gate / (1 + gate))
        return torch.addcmul(own, message, gate)

    def around(self, aggregation: Aggregation, h: Tensor) -> Tensor:
        """For an aggregation that includes the node: itself with RM off, else blended with h."""
        if not self.rejects:
            return aggregation(h)
        return add_gated(h, self()[0], aggregation, self.holds_scale)


class NodeGate(nn.Sigmoid):
    """Gates that each node computes for itself. A run records the output of these modules."""
