"""The two ways of setting a network up. Each applies to every model alike."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    sentence: str
    identity_start: bool  # square weights start at I; they and the biases learn at 1/K of the rate
    holds_scale: bool  # h + gate·m is divided by 1 + gate
    drops_every_layer: bool
    depth_aware_gates: bool
    standardises_features: bool

    def gate_start(self, layers: int) -> float:
        return min(0.75, 4 / layers) if self.depth_aware_gates else 0.5

    def gate_rates(self, layers: int, learning_rate: float) -> tuple[float, float]:
        """How fast a layer's gates move together, and how fast they move apart.

        Moving together trades neighbours against the node's own features, which a shallow model
        overfits. Moving apart chooses between the γ, which is what the user wants to read.
        """
        if self.depth_aware_gates:
            return min(0.1, 0.005 * layers), 0.1
        return learning_rate, learning_rate


RECIPES = {
    "stable": Recipe(
        "Deep networks train, so what they lose with depth is lost to smoothing.",
        identity_start=True,
        holds_scale=True,
        drops_every_layer=False,
        depth_aware_gates=True,
        standardises_features=True,
    ),
    "paper": Recipe(
        "The formulas as printed, with Glorot weights. Deep networks often fail to train at all.",
        identity_start=False,
        holds_scale=False,
        drops_every_layer=True,
        depth_aware_gates=False,
        standardises_features=False,
    ),
}
