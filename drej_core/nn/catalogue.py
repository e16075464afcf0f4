"""Every model, with all that other files may know of it. Imports no torch."""

from __future__ import annotations

from typing import TYPE_CHECKING

from drej_core.nn import formulas
from drej_core.nn.entry import Entry
from drej_core.nn.recipes import RECIPES

if TYPE_CHECKING:
    from drej_core.data.graph import Graph
    from drej_core.nn.config import ModelConfig

_PAPER = "Yan, Wang and Guo 2020"
_DEEP_GCNS = "Li, Müller, Thabet and Ghanem 2019"
_KERNELS = ("dilations", "aggregate", "pooling", "max_ring_size")
_KNN = ("neighbours", "knn_size")


def _recurrent_values(config: ModelConfig, graph: Graph) -> int:
    return 12 * graph.num_nodes * config.hidden


def _dense_values(config: ModelConfig, graph: Graph) -> int:
    """On average a layer reads half of all the states, and dropout or k-NN copy them."""
    copies = 1 + 2 * RECIPES[config.recipe].drops_every_layer + 3 * (config.neighbours == "knn")
    return config.layers // 2 * copies * config.hidden * (graph.num_nodes + 6 * config.hidden)


MODELS: dict[str, Entry] = {
    "graphdrej": Entry(
        "GraphDRej",
        "graphdrej",
        "graphdrej.GraphDRejLayer.forward",
        formulas.graphdrej,
        "Each layer hears the nodes at distance exactly γ, through one gate per layer and γ.",
        _PAPER,
        _KERNELS,
        rejection_by_default=True,
    ),
    "graphdrej-gate": Entry(
        "GraphDRej-Gate",
        "graphdrej_gate",
        "graphdrej_gate.NodeGatedLayer.forward",
        formulas.graphdrej_gate,
        "GraphDRej in which each node computes its own gate from its message and its state.",
        _PAPER + ", Eq. 9",
        _KERNELS,
        rejection_by_default=True,
        gates_each_node=True,
        has_node_gates=lambda config: config.learns_gates,
    ),
    "mlp": Entry(
        "MLP",
        "mlp",
        "mlp.MlpLayer.forward",
        formulas.mlp,
        "The control: it ignores the edges, so what it loses with depth is not lost to smoothing.",
        "Rumelhart, Hinton and Williams 1986",
        passes_messages=False,
    ),
    "gcn": Entry(
        "GCN",
        "gcn",
        "gcn.GcnLayer.forward",
        formulas.gcn,
        "Each layer averages a node with its neighbours, weighted by their degrees.",
        "Kipf and Welling 2017",
        _KNN,
        uses_normalised_adjacency=True,
    ),
    "sage": Entry(
        "GraphSAGE",
        "sage",
        "sage.SageLayer.forward",
        formulas.sage,
        "The node and the maximum over its neighbours have weights of their own.",
        "Hamilton, Ying and Leskovec 2017",
    ),
    "gat": Entry(
        "GAT",
        "gat",
        "gat.GatLayer.forward",
        formulas.gat,
        "A node learns how much to attend to itself and to each neighbour.",
        "Veličković et al. 2018",
        ("heads",),
        extra_values=lambda config, graph: 5 * config.heads * graph.adjacency.nnz,
    ),
    "jk": Entry(
        "JK",
        "jk",
        "jk.JumpingKnowledge.propagate",
        formulas.jk,
        "Jumping knowledge: the classifier reads every GCN layer, so it can ignore the deep ones.",
        "Xu et al. 2018",
        ("readout",),
        uses_normalised_adjacency=True,
        extra_values=lambda config, graph: (
            _recurrent_values(config, graph) if config.readout == "lstm" else 0
        ),
        has_layer_choice=lambda config: config.readout != "concat",
    ),
    "pairnorm": Entry(
        "PairNorm",
        "pairnorm",
        "pairnorm.PairNormLayer.forward",
        formulas.pairnorm,
        "After each averaging, the nodes are pushed apart again to a fixed total distance.",
        "Zhao and Akoglu 2020",
        ("pairnorm_scale",),
        beyond_field="PairNorm's centring also lets every node shift every other a little.",
    ),
    "madreg": Entry(
        "MADReg",
        "madreg",
        "madreg.MadReg.penalty",
        formulas.madreg,
        "A GCN that is rewarded for keeping far nodes less alike than near ones.",
        "Chen et al. 2020",
        ("madgap_weight",),
        uses_normalised_adjacency=True,
    ),
    "ggnn": Entry(
        "GG-NN",
        "ggnn",
        "ggnn.GgnnLayer.forward",
        formulas.ggnn,
        "One recurrent cell, shared by all layers, takes in the sum of the neighbours.",
        "Li, Tarlow, Brockschmidt and Zemel 2016",
        extra_values=_recurrent_values,
    ),
    "highway": Entry(
        "Highway GCN",
        "highway",
        "highway.HighwayLayer.forward",
        formulas.highway,
        "Each node chooses, feature by feature, between the new layer and its old state.",
        "Rahimi, Cohn and Baldwin 2018",
        uses_normalised_adjacency=True,
        has_node_gates=lambda config: config.layers > 1,
    ),
    "resgcn": Entry(
        "ResGCN",
        "resgcn",
        "resgcn.ResidualLayer.forward",
        formulas.resgcn,
        "Each GCN layer is added to its input instead of replacing it.",
        _DEEP_GCNS,
        _KNN,
        uses_normalised_adjacency=True,
    ),
    "densegcn": Entry(
        "DenseGCN",
        "densegcn",
        "densegcn.DenseGcn.propagate",
        formulas.densegcn,
        "Each GCN layer is appended to all that came before it.",
        _DEEP_GCNS,
        _KNN,
        uses_normalised_adjacency=True,
        extra_values=_dense_values,
    ),
    "appnp": Entry(
        "APPNP",
        "appnp",
        "appnp.PageRankStep.forward",
        formulas.appnp,
        "It predicts first, then spreads the predictions, always returning to the node's own.",
        "Gasteiger, Bojchevski and Günnemann 2019",
        uses_normalised_adjacency=True,
    ),
    "gcnii": Entry(
        "GCNII",
        "gcnii",
        "gcnii.GcniiLayer.forward",
        formulas.gcnii,
        "Every layer mixes the input back in and keeps its weights near the identity.",
        "Chen, Wei, Huang, Ding and Li 2020",
        uses_normalised_adjacency=True,
    ),
}
