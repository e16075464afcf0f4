"""GPR-GNN: predictions after 0 to K averagings, summed with learned weights."""

from torch import Tensor, nn

from drej_core.nn.factory import Factory
from drej_core.nn.hop_weights import page_rank_weights
from drej_core.nn.models.mlp import predictor
from drej_core.nn.models.sgc import AveragingStep
from drej_core.nn.stack import Stack
from drej_core.ops.operators import GraphOperators


class GprGnn(Stack):
    hop_weights: nn.Parameter

    def __init__(self, make: Factory) -> None:
        steps = [AveragingStep(make) for _ in make.depths]
        super().__init__(make, steps, predictor(make), ends_in_logits=True)
        self.hop_weights = make.parameter(page_rank_weights(make.config.teleport, len(steps)))
        make.undecayed.add(self.hop_weights)

    def propagate(self, h: Tensor, graph: GraphOperators) -> Tensor:
        first, *others = self.hop_weights
        output = first * h
        for weight, layer in zip(others, self.layers, strict=True):
            h = layer(h, graph)  # Âh; with RM, h + gate · Âh
            output = output + weight * h
        return output


build = GprGnn
