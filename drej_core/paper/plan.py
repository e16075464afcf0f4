"""The configs behind each of the paper's tables."""

from dataclasses import dataclass

from drej_core.training.config import Config

DATASETS = ("cora", "citeseer", "pubmed")
RECIPES = ("paper", "stable")
MAX_LAYERS, SEEDS = 10, 10
BASELINES = ("sage", "gcn", "gat", "jk", "pairnorm", "madreg", "ggnn")
FIGURE_5 = ("gcn", "sage", "gat", "graphdrej", "jk", "pairnorm", "madreg", "ggnn")
CONTROL = "mlp"
GAMMA_SETS = ((1,), (1, 2), (1, 2, 3))
TABLE_4 = {"ggnn": False, "graphdrej": True, "graphdrej-gate": True}  # model: RM
VARIANTS = {  # Table 5: layers and γ
    "GraphDRej-1": (2, (1,)),
    "GraphDRej-2": (2, (1, 2)),
    "GraphDRej-3": (2, (1, 2, 3)),
    "GraphDRej-1-6": (6, (1,)),
    "GraphDRej-2-3": (3, (1, 2)),
    "GraphDRej-3-2": (2, (1, 2, 3)),
}


@dataclass(frozen=True)
class Plan:
    """Under one recipe, the configs from which a figure is chosen on validation; often just one.

    Rings are whole. Every setting that is not named here keeps its default, which is §6.3's.
    """

    recipe: str
    max_layers: int = MAX_LAYERS

    def one(
        self, model: str, layers: int, rejection: bool, rates: tuple[int, ...] = (1,)
    ) -> list[Config]:
        config = Config(model=model, layers=layers, rejection=rejection, dilations=rates)
        return [config.but(recipe=self.recipe, max_ring_size=None)]

    def depths(self, model: str, rejection: bool, rates: tuple[int, ...] = (1,)) -> list[Config]:
        return [self.one(model, k + 1, rejection, rates)[0] for k in range(self.max_layers)]

    def two_layers(self, model: str) -> list[Config]:
        """Table 2."""
        return self.one(model, 2, model == "graphdrej", (1, 2))

    def any_depth(self, model: str) -> list[Config]:
        """Table 3."""
        if model != "graphdrej":
            return self.depths(model, False)
        return [config for rates in GAMMA_SETS for config in self.depths(model, True, rates)]

    def variant(self, name: str) -> list[Config]:
        """Tables 6 and 7, where RM is off."""
        layers, rates = VARIANTS[name]
        return self.one("graphdrej", layers, False, rates)

    def configs(self, dataset: str) -> list[Config]:
        """Tables 2 and 3 on every data set, and the rest on Cora alone, as in the paper."""
        groups = [self.two_layers(m) + self.any_depth(m) for m in (*BASELINES, "graphdrej")]
        if dataset == "cora":
            groups += [self.depths(m, rm) for m in (*FIGURE_5, CONTROL) for rm in (False, True)]
            groups += [self.depths(model, rejection) for model, rejection in TABLE_4.items()]
            groups += map(self.variant, VARIANTS)
        return list(dict.fromkeys(config for group in groups for config in group))


def configs(dataset: str, max_layers: int = MAX_LAYERS) -> list[Config]:
    return [config for recipe in RECIPES for config in Plan(recipe, max_layers).configs(dataset)]
