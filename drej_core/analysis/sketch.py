"""A graph small enough to work by hand, the layer to apply to it, and their form in a link."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from drej_core import limits
from drej_core.data.graph import Graph, build_graph
from drej_core.errors import InputError, listed
from drej_core.settings import Setting, as_text, is_schedule
from drej_core.training.config import Config

_DECIMALS = 2  # what is given is what is shown
NAMES = tuple("ABCDEFGHIJKLMNOPQRSTUVWXYZ"[: limits.MAX_SKETCH_NODES])
VALUE = Setting("Value", "A node's state before the first layer.", float, 0.0, -10, 10)
PLACE = Setting("Place", "In percent of the picture's width or height.", int, 50, 0, 100)
# The names differ from those of a Config, as a link may also hold the other pages' settings.
LAYER_SETTINGS = {
    "layer": Setting("Layer", "", str, "graphdrej", choices=("gcn", "graphdrej")),
    "gamma": Setting("γ", "A node hears those at exactly these distances.", tuple, (1,), 1, 3),
    "gate": Setting("Gate", "How much of a ring's mean a node lets in.", float, 0.5, 0, 1),
    "weight": Setting("W", "The weight matrix, here a single number.", float, 1.0, -2, 2),
}


class Node(NamedTuple):
    name: str
    value: float
    x: int
    y: int


@dataclass(frozen=True)
class Sketch:
    nodes: tuple[Node, ...]  # in the order of their names
    links: tuple[str, ...]  # two names each, as in "AB"

    @classmethod
    def read(cls, nodes: str, links: str = "") -> Sketch:
        """From text such as "A_9_20_50 B_-1.5_80_50" (name, value, x, y) and "AB"."""
        listed_nodes, listed_links = nodes.split(), links.split()
        limits.check_limit("nodes", len(listed_nodes), len(NAMES))
        limits.check_limit("links", len(listed_links), len(NAMES) * (len(NAMES) - 1))
        found = sorted(map(_read_node, listed_nodes))
        names = Counter(node.name for node in found)
        if not names:
            raise InputError("The graph has no nodes.")
        if repeated := [name for name, count in names.items() if count > 1]:
            raise InputError(f"More than one node is named {listed(repeated)}.")
        for link in listed_links:
            if len(link) != 2 or len(names.keys() & set(link)) != 2:
                raise InputError(f"The link {listed([link])} does not name two of the nodes.")
        return cls(tuple(found), tuple(sorted({"".join(sorted(it)) for it in listed_links})))

    def as_text(self) -> dict[str, str]:
        """The arguments of `read`."""
        nodes = (f"{it.name}_{it.value:g}_{it.x}_{it.y}" for it in self.nodes)
        return {"nodes": " ".join(nodes), "links": " ".join(self.links)}

    @property
    def graph(self) -> Graph:
        """Its one feature is the nodes' values."""
        names = [node.name for node in self.nodes]
        edges = [[names.index(end) for end in link] for link in self.links]
        values = [[node.value] for node in self.nodes]
        return build_graph("sketch", edges, [0] * len(names), values, node_ids=names)


def _read_node(text: str) -> Node:
    name, *numbers = text.split("_")
    if name not in NAMES or len(numbers) != 3:
        raise InputError(
            f"The node {listed([text])} should read like A_9_20_50: a letter from A to "
            f"{NAMES[-1]}, its value, and its place across and down."
        )
    value = round(VALUE.check(f"{name}'s value", numbers[0]), _DECIMALS)
    return Node(name, value, *(PLACE.check(f"{name}'s place", it) for it in numbers[1:]))


TWO_CLUSTERS = Sketch.read(
    "A_9_4_50 B_10_21_8 C_7_21_92 D_8_38_50 E_2_62_50 F_0_79_8 G_3_79_92 H_1_96_50",
    "AB AC BC BD CD DE EF EG FG FH GH",
)


@dataclass(frozen=True)
class HandLayer:
    """A layer of width 1, with its weights set and no bias. See LAYER_SETTINGS."""

    layer: str = LAYER_SETTINGS["layer"].default
    gamma: tuple[int, ...] = LAYER_SETTINGS["gamma"].default
    gate: float = LAYER_SETTINGS["gate"].default
    weight: float = LAYER_SETTINGS["weight"].default

    @classmethod
    def read(cls, given: Mapping[str, object]) -> HandLayer:
        """From values or their text. What is left out has its default."""
        specs = LAYER_SETTINGS.items()
        layer = cls(**{name: it.check(name, given.get(name, it.default)) for name, it in specs})
        if is_schedule(layer.gamma):
            raise InputError("gamma must be one set, such as 1,2: the same layer is repeated.")
        return replace(
            layer, gate=round(layer.gate, _DECIMALS), weight=round(layer.weight, _DECIMALS)
        )

    def as_text(self) -> dict[str, str]:
        return {name: as_text(value) for name, value in asdict(self).items()}

    @property
    def config(self) -> Config:
        """A model that has no gate by default gets none."""
        usual = Config(model=self.layer, layers=1, hidden=1, dilations=self.gamma)
        return usual.but(fixed_gate=self.gate) if usual.rejection else usual
