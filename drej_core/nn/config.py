"""The settings that shape a network. `training.config.Config` adds those of its training."""

from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

from drej_core import limits
from drej_core.nn.catalogue import MODELS, Entry
from drej_core.nn.recipes import RECIPES
from drej_core.settings import AUTO, RingSize, is_schedule, setting


@dataclass(frozen=True, kw_only=True)
class ModelConfig:
    model: str = setting("graphdrej", "Model", "The network to train.", choices=MODELS.keys())
    layers: int = setting(
        3, "Depth", "The number of message-passing layers.", low=1, high=limits.MAX_LAYERS
    )
    dilations: tuple[Any, ...] = setting(
        (1, 2),
        "γ set",
        "Dilation rates: a layer hears the nodes at exactly these distances. A schedule such as "
        "1/2/4 or 1,2/4 has one set for each layer, and repeats to fill the depth.",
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
    input_dropout: float | None = setting(
        None,
        "Input dropout",
        "Another share for the features themselves; 0 suits a few that are all needed.",
        float,
        high=0.95,
    )
    fixed_gate: float | None = setting(
        None,
        "Hold gates at",
        "Keep every gate at this value instead of learning it.",
        float,
        high=1,
    )
    norm: str = setting(
        "none",
        "Norm",
        "Normalise the states that each layer and the classifier read: node by node (layer), or "
        "feature by feature (batch).",
        choices=("none", "layer", "batch"),
    )
    residual: bool = setting(
        False,
        "Residual",
        "Add each layer's input to its output, after a linear map of the features.",
    )
    drop_edge: float = setting(
        0.0,
        "Drop edges",
        "The share of edges, and of each ring, left out of a training step.",
        high=0.95,
    )
    feature_scaling: str | None = setting(
        None,
        "Feature scaling",
        "raw: as they come. rows: each node's sum to 1. standard: freed of units and centred. "
        "By default, as the recipe says.",
        str,
        choices=("raw", "rows", "standard"),
    )
    kernel_weights: str = setting(
        "shared",
        "Kernel weights",
        "shared: one W for the node and its rings (Eq. 5). own: a W for each, so that a ring can "
        "be subtracted.",
        choices=("shared", "own"),
    )
    aggregate: str = setting(
        "mean",
        "Aggregate",
        "How a ring becomes one message. symmetric divides each member by √(its own ring's size × "
        "the node's), as GCN does.",
        choices=("mean", "sum", "max", "symmetric"),
    )
    pooling: str = setting(
        "mean",
        "Pooling",
        "How the results for the different γ are merged.",
        choices=("mean", "max", "min", "attention"),
    )
    max_ring_size: RingSize = setting(  # noqa: RUF009
        AUTO,
        "Largest ring",
        "auto samples the large rings of a large graph, none keeps every ring whole, and a number "
        "takes a fixed random sample of at most that many nodes from each.",
        int,
        low=1,
        high=limits.MAX_NODES,
    )
    teleport: float = setting(
        0.1, "Teleport", "The share of the first states that each step mixes back in.", high=1
    )
    gcnii_lambda: float = setting(
        0.5, "GCNII's λ", "Layer k gives its weights the share ln(λ/k + 1).", high=10
    )
    classifier: bool = setting(
        True,
        "Classifier",
        "A linear map after GCN's last layer. Without it, that layer gives the logits.",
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
    def cycle(self) -> tuple[tuple[int, ...], ...]:
        """The γ sets of one turn of the schedule, as far as the depth goes."""
        return (self.dilations if is_schedule(self.dilations) else (self.dilations,))[: self.layers]

    @property
    def schedule(self) -> tuple[tuple[int, ...], ...]:
        """Each layer's γ set."""
        return tuple(islice(cycle(self.cycle), self.layers))

    @property
    def rates(self) -> tuple[int, ...]:
        """Every γ that some layer has, ascending: the columns of a run's gates."""
        return tuple(sorted(set().union(*self.cycle)))

    @property
    def scaling(self) -> str:
        usual = "standard" if RECIPES[self.recipe].standardises_features else "raw"
        return self.feature_scaling or usual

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
