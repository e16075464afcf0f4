"""The configs behind each of the paper's tables."""

from dataclasses import dataclass

from drej_core.training.config import Config

DATASETS = ("cora", "citeseer", "pubmed")
RECIPES = ("paper", "stable")
MAX_LAYERS = 10
BASELINES = ("sage", "gcn", "gat", "jk", "pairnorm", "madreg", "ggnn")
FIGURE_5 = ("gcn", "sage", "gat", "graphdrej", "jk", "pairnorm", "madreg", "ggnn")
GAMMA_SETS = ((1,), (1, 2), (1, 2, 3))
TABLE_4 = {"ggnn": False, "graphdrej": True, "graphdrej-gate": True}  # model: RM
TABLE_6 = {f"GraphDRej-{len(rates)}": (2, rates) for rates in GAMMA_SETS}
TABLE_7 = {f"GraphDRej-{len(r)}-{6 // len(r)}": (6 // len(r), r) for r in GAMMA_SETS}


@dataclass(frozen=True)
class Plan:
    """Under one recipe. Every setting that is not named here keeps its default, §6.3's."""

    recipe: str
    max_layers: int = MAX_LAYERS

    def config(
        self, model: str, layers: int, rejection: bool, dilations: tuple[int, ...] = (1,)
    ) -> Config:
        return Config(
            model=model, layers=layers, rejection=rejection, dilations=dilations, recipe=self.recipe
        )

    def depths(
        self, model: str, rejection: bool, dilations: tuple[int, ...] = (1,)
    ) -> list[Config]:
        return [self.config(model, k, rejection, dilations) for k in range(1, self.max_layers + 1)]

    def two_layers(self, model: str) -> list[Config]:
        """Table 2's one config."""
        return [self.config(model, 2, model == "graphdrej", (1, 2))]

    def any_depth(self, model: str) -> list[Config]:
        """What Table 3 chooses from."""
        if model != "graphdrej":
            return self.depths(model, False)
        return [config for rates in GAMMA_SETS for config in self.depths(model, True, rates)]

    def variants(self, table: dict[str, tuple[int, tuple[int, ...]]]) -> dict[str, Config]:
        """Table 6 or 7, where RM is off."""
        return {
            name: self.config("graphdrej", layers, False, rates)
            for name, (layers, rates) in table.items()
        }

    def configs(self, dataset: str) -> list[Config]:
        """Tables 2 and 3 on every data set, and the rest on Cora alone, as in the paper."""
        groups = [self.two_layers(m) + self.any_depth(m) for m in (*BASELINES, "graphdrej")]
        if dataset == "cora":
            groups += [self.depths(m, rm) for m in (*FIGURE_5, "mlp") for rm in (False, True)]
            groups += [self.depths(model, rejection) for model, rejection in TABLE_4.items()]
            groups.append(list(self.variants(TABLE_6 | TABLE_7).values()))
        return list(dict.fromkeys(config for group in groups for config in group))


def configs(dataset: str, max_layers: int = MAX_LAYERS) -> list[Config]:
    return [config for recipe in RECIPES for config in Plan(recipe, max_layers).configs(dataset)]
