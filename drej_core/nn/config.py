"""The settings that shape a network. `training.config.Config` adds those of its training."""

from dataclasses import dataclass
from typing import Any

from drej_core import limits
from drej_core.nn.catalogue import MODELS, Entry
from drej_core.nn.recipes import RECIPES
from drej_core.settings import setting


@dataclass(frozen=True, kw_only=True)
class ModelConfig:
    model: str = setting("graphdrej", "Model", "The network to train.", choices=MODELS.keys())
    layers: int = setting(
        3, "Depth", "The number of message-passing layers.", low=1, high=limits.MAX_LAYERS
    )
    dilations: tuple[int, ...] = setting(
        (1, 2),
        "γ set",
        "Dilation rates: a layer hears the nodes at exactly these distances.",
        low=1,
        high=limits.MAX_DILATION,
    )
    rejection: bool | None = setting(
        None,
        "Rejection (RM)",
        "The rejection mechanism: a learned gate between 0 and 1 scales each layer's message. "
        "By default it is on for the GraphDRej models alone.",
        bool,
    )
    recipe: str = setting(
        "stable",
        "Recipe",
        " ".join(f"{name}: {recipe.sentence}" for name, recipe in RECIPES.items()),
        choices=tuple(RECIPES),
    )
    hidden: int = setting(16, "Width", "The size of a node's hidden state.", low=1, high=1024)
    dropout: float = setting(0.2, "Dropout", "The share of inputs zeroed in training.", high=0.95)
    fixed_gate: float | None = setting(
        None,
        "Hold gates at",
        "Keep every gate at this value instead of learning it.",
        float,
        high=1,
    )
    aggregate: str = setting(
        "mean", "Aggregate", "How a ring becomes one message.", choices=("mean", "sum", "max")
    )
    pooling: str = setting(
        "mean",
        "Pooling",
        "How the results for the different γ are merged.",
        choices=("mean", "max", "min", "attention"),
    )
    max_ring_size: int | None = setting(
        None,
        "Largest ring",
        "Use a fixed random sample of at most this many nodes from each ring.",
        int,
        low=1,
        high=limits.MAX_NODES,
    )
    heads: int = setting(1, "Heads", "GAT's attention heads; they share the width.", low=1, high=64)
    readout: str = setting(
        "max", "Read-out", "How JK merges its layers.", choices=("max", "concat", "lstm")
    )
    madgap_weight: float = setting(0.1, "MADGap weight λ", "The size of MADReg's reward.", high=100)
    pairnorm_scale: float = setting(
        16.0, "PairNorm scale", "The row norm that PairNorm restores.", low=0.01, high=1000
    )
    neighbours: str = setting(
        "edges",
        "Neighbours",
        "edges: the graph's own. knn: after the first layer, DeepGCNs' dilated nearest "
        "neighbours in feature space.",
        choices=("edges", "knn"),
    )
    knn_size: int = setting(8, "k of k-NN", "Neighbours that a k-NN layer keeps.", low=1, high=64)

    @property
    def entry(self) -> Entry:
        """What the catalogue says of the model."""
        return MODELS[checked("model", self.model)]

    @property
    def learns_gates(self) -> bool:
        return bool(self.rejection) and self.fixed_gate is None

    @property
    def gate_start(self) -> float:
        """The value of every gate before training."""
        if not self.rejection:
            return 1.0
        if self.fixed_gate is not None:
            return self.fixed_gate
        return RECIPES[self.recipe].gate_start(self.layers)


def checked(name: str, value: Any) -> Any:
    """The value of one setting in its canonical form, or an InputError."""
    return ModelConfig.__dataclass_fields__[name].metadata["setting"].check(name, value)
