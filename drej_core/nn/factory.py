"""Makes a network's parts as its settings and its recipe say."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn

from drej_core.nn.basics import Dropout, Linear, unchanged
from drej_core.nn.config import ModelConfig
from drej_core.nn.gates import Gates
from drej_core.nn.recipes import RECIPES


class Factory:
    """It notes which weights the recipe treats apart, for the optimiser to read."""

    def __init__(
        self, config: ModelConfig, features: int, classes: int, rng: np.random.Generator
    ) -> None:
        self.config, self.recipe, self.rng = config, RECIPES[config.recipe], rng
        self.features, self.width, self.classes = features, config.hidden, classes
        self.depths = range(1, config.layers + 1)
        # With Adam, W = I + Δ/K is the same as starting W at I and stepping at 1/K of the rate.
        self.slowed: set[nn.Parameter] = set()
        self.identities: set[nn.Parameter] = set()
        self.squares: set[nn.Parameter] = set()
        self.undecayed: set[nn.Parameter] = set()
        self.users_layers: list[nn.Module] = []  # a plug-in's, which make their own weights

    @property
    def gate_logit(self) -> float:
        """Where RM's gates start, for models whose own gates should start there too."""
        start = self.recipe.gate_start(self.config.layers)
        return float(np.log(start / (1 - start)))

    def reads_features(self, depth: int) -> bool:
        """With `residual`, the stack maps the features to the hidden width before any layer."""
        return depth == 1 and not self.config.residual

    def width_into(self, depth: int) -> int:
        return self.features if self.reads_features(depth) else self.width

    def norm(self, width: int) -> nn.Module:
        if self.config.norm == "none":
            return nn.Identity()
        kind = nn.LayerNorm if self.config.norm == "layer" else nn.BatchNorm1d
        norm = kind(width, dtype=torch.float32)
        self.undecayed.update(norm.parameters())
        return norm

    def gates(self, count: int = 1) -> Gates:
        config = self.config
        start = config.gate_start if config.rejection else None
        return Gates(count, start, config.learns_gates, self.recipe.holds_scale)

    def dropout(self) -> Dropout:
        return Dropout(self.config.dropout, self.rng)

    def input_dropout(self) -> Dropout:
        rate = self.config.input_dropout
        return self.dropout() if rate is None else Dropout(rate, self.rng)

    def layer_dropout(self, depth: int | None = None) -> Callable[[Any], Any]:
        """On a layer's input, if the recipe has it. The stack drops the features itself."""
        drops = self.recipe.drops_every_layer and not (depth and self.reads_features(depth))
        return self.dropout() if drops else unchanged

    def layer_weight(self, depth: int) -> nn.Parameter:
        """The W of the layer at `depth`: from the features at depth 1, and square after."""
        return (
            self.glorot(self.features, self.width) if self.reads_features(depth) else self.square()
        )

    def layer_bias(self) -> nn.Parameter:
        return self.parameter(np.zeros(self.width), slow=True)

    def square(self) -> nn.Parameter:
        if self.recipe.identity_start:
            weight = self.parameter(np.eye(self.width), slow=True)
            self.identities.add(weight)
        else:
            weight = self.glorot(self.width, self.width)
        self.squares.add(weight)
        return weight

    def linear(self, inputs: int, outputs: int) -> Linear:
        """A map outside the chain of layers, with Glorot weights under either recipe."""
        return Linear(self.glorot(inputs, outputs), self.parameter(np.zeros(outputs)))

    def scorer(self, inputs: int, outputs: int, bias: float | None = None) -> Linear:
        """A map to gate scores. Under `stable` it starts at 0, so the gates start where told."""
        weight = self.glorot(inputs, outputs, slow=True)
        if self.recipe.identity_start:
            nn.init.zeros_(weight)
        return Linear(weight, None if bias is None else self.parameter(np.full(outputs, bias)))

    def glorot(self, *shape: int, slow: bool = False) -> nn.Parameter:
        """The last two sizes are the inputs and the outputs."""
        bound = np.sqrt(6 / sum(shape[-2:]))
        return self.parameter(self.rng.uniform(-bound, bound, shape), slow)

    def adopt(self, layer: nn.Module) -> None:
        """Apply the recipe to the weights of a user's layer, as far as its entry asks for it."""
        squares = [it for it in layer.parameters() if it.shape == (self.width, self.width)]
        self.squares.update(squares)
        if self.recipe.identity_start and self.config.entry.follows_recipe:
            self.slowed.update(layer.parameters())
            self.identities.update(squares)
            for weight in squares:
                nn.init.eye_(weight)

    def parameter(self, values: np.ndarray, slow: bool = False) -> nn.Parameter:
        parameter = nn.Parameter(torch.tensor(values, dtype=torch.float32))
        if slow and self.recipe.identity_start:
            self.slowed.add(parameter)
        return parameter
