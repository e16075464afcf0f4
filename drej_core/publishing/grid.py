"""Which runs the site's Playground holds, for each of its graphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from drej_core.training.config import Config


@dataclass(frozen=True)
class Grid:
    datasets: Sequence[str] = ("communities", "opposites", "karate", "cora")
    models: Sequence[str] = ("graphdrej", "gcn", "mlp")
    depths: Sequence[int] = (2, 4, 8, 32)
    dilations: Sequence[tuple[int, ...]] = ((1,), (2,), (1, 2))

    @property
    def configs(self) -> list[Config]:
        """Each once: a model that lacks γ or RM has fewer."""
        cells = product(self.models, self.depths, self.dilations, (False, True))
        configs = (
            Config(model=model, layers=layers, dilations=rates, rejection=rejection)
            for model, layers, rates, rejection in cells
        )
        return list(dict.fromkeys(configs))
