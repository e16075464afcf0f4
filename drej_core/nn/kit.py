"""What a model's `build` gets: weights made by the recipe, and the graph's operators."""

from functools import cached_property

import numpy as np

from drej_core.data.graph import Graph
from drej_core.nn.config import ModelConfig
from drej_core.nn.parts import Linear
from drej_core.nn.recipes import RECIPES
from drej_core.ops.arrangement import renumbered
from drej_core.ops.features import input_features
from drej_core.ops.linear import LinearMap
from drej_core.ops.operators import looped_operator, ring_operator, ring_through_hubs
from drej_core.ops.sparse import SparseMatrix


class Kit:
    def __init__(
        self,
        graph: Graph,
        config: ModelConfig,
        rng: np.random.Generator,
        device: str,
        arranged: bool,
    ):
        self.arranged = arranged
        self.source, self.config, self.rng, self.device = graph, config, rng, device
        self.recipe = RECIPES[config.recipe]
        self.features = input_features(graph, self.recipe.standardises_features, device, arranged)
        self.depths = range(1, config.layers + 1)
        # With Adam, W = I + Δ/K is the same as starting W at I and stepping at 1/K of the rate.
        self.slow = 1 / config.layers if self.recipe.identity_start else 1.0

    @cached_property
    def graph(self) -> Graph:
        """Numbered as the rows of a state are. `source` is the graph as it was given."""
        return renumbered(self.source) if self.arranged else self.source

    @property
    def gate_logit(self) -> float:
        """Where RM's gates start, for models whose own gates should start there too."""
        start = self.recipe.gate_start(self.config.layers)
        return float(np.log(start / (1 - start)))

    def width_into(self, depth: int) -> int:
        return self.features.width if depth == 1 else self.config.hidden

    def layer_linear(self, depth: int, bias: float | None = 0.0) -> Linear:
        """The map of the layer at `depth`: from the features at depth 1, and square after."""
        if depth > 1:
            return self.square(bias)
        return Linear(self.glorot(self.features.width, self.config.hidden), bias, 1.0, self.slow)

    def square(self, bias: float | None = 0.0) -> Linear:
        width, identity = self.config.hidden, self.recipe.identity_start
        weight = np.eye(width) if identity else self.glorot(width, width)
        linear = Linear(weight, bias, self.slow, self.slow)
        linear.starts_at_identity = identity
        return linear

    def linear(
        self, inputs: int, outputs: int, bias: float | None = 0.0, rate: float = 1
    ) -> Linear:
        """A map outside the chain of layers, with Glorot weights under either recipe."""
        return Linear(self.glorot(inputs, outputs), bias, rate, rate)

    def scorer(self, inputs: int, outputs: int, bias: float | None = None) -> Linear:
        """A map to gate scores. Under `stable` it starts at 0, so the gates start where told."""
        weight = self.glorot(inputs, outputs) * (not self.recipe.identity_start)
        return Linear(weight, bias, self.slow, 1.0)

    def glorot(self, inputs: int, outputs: int) -> np.ndarray:
        bound = np.sqrt(6 / (inputs + outputs))
        return self.rng.uniform(-bound, bound, (inputs, outputs))

    def ring(self, distance: int, mean: bool, fill_empty: bool = False) -> SparseMatrix:
        size = self.config.max_ring_size
        return ring_operator(
            self.source, distance, size, mean, fill_empty, self.device, self.arranged
        )

    def ring_sums(self, distance: int, mean: bool, fill_empty: bool) -> LinearMap:
        """`ring` for a layer that only multiplies by it, which may be done in a cheaper way."""
        hubs = None
        if self.arranged and distance > 1 and self.config.max_ring_size is None:
            hubs = ring_through_hubs(self.source, distance, mean, fill_empty, self.device)
        return hubs or self.ring(distance, mean, fill_empty)

    def looped(self, symmetric: bool = True) -> SparseMatrix:
        return looped_operator(self.source, symmetric, self.device, self.arranged)
