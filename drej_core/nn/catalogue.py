"""Every model, with all that other files may know of it. Imports no torch."""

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
_HIDDEN_STATES = ("norm", "residual", "layer_decay")  # no fit for layers that pass on logits
_LEARNING: tuple[str, ...] = (
    "dropout",
    "drop_edge",
    "feature_scaling",
    "learning_rate",
    "weight_decay",
)
_LEARNING += ("input_dropout", "batch_size", "max_epochs", "patience", "restart")
_KNN = ("neighbours", "knn_size")


def _graphdrej_code(config: ModelConfig) -> str:
    layer = "OwnWeightsLayer" if config.kernel_weights == "own" else "GraphDRejLayer"
    return f"models/graphdrej.{layer}.forward"


def _own_kernel_values(config: ModelConfig, graph: Graph) -> int:
    if config.kernel_weights == "shared":
        return 0
    first_inputs = (graph.num_features or graph.num_nodes) // config.layers
    rows = graph.num_nodes + 8 * (config.hidden + first_inputs)
    return len(config.rates) * config.hidden * rows


def _recurrent_values(config: ModelConfig, graph: Graph) -> int:
    return 12 * graph.num_nodes * config.hidden


def _dense_values(config: ModelConfig, graph: Graph) -> int:
    """On average a layer reads half of all the states, and dropout or k-NN copy them."""
    copies = 3 if RECIPES[config.recipe].drops_every_layer else 1
    if config.neighbours == "knn":
        copies += 3
    return config.layers // 2 * copies * config.hidden * (graph.num_nodes + 6 * config.hidden)


MODELS: dict[str, Entry] = {
    "graphdrej": Entry(
        "GraphDRej",
        "graphdrej",
        _graphdrej_code,
        formulas.graphdrej,
        "Each layer hears the nodes at distance exactly γ, through one gate per layer and γ.",
        _PAPER,
        (*_KERNELS, "kernel_weights"),
        extra_values=_own_kernel_values,
        rejection_by_default=True,
    ),
    "graphdrej-gate": Entry(
        "GraphDRej-Gate",
        "graphdrej_gate",
        "models/graphdrej_gate.NodeGatedLayer.forward",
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
        "models/mlp.MlpLayer.forward",
        formulas.mlp,
        "The control: it ignores the edges, so what it loses with depth is not lost to smoothing.",
        "Rumelhart, Hinton and Williams 1986",
        passes_messages=False,
    ),
    "gcn": Entry(
        "GCN",
        "gcn",
        "models/gcn.GcnLayer.forward",
        formulas.gcn,
        "Each layer averages a node with its neighbours, weighted by their degrees.",
        "Kipf and Welling 2017",
        (*_KNN, "classifier"),
        uses_normalised_adjacency=True,
    ),
    "sage": Entry(
        "GraphSAGE",
        "sage",
        "models/sage.SageLayer.forward",
        formulas.sage,
        "The node and the maximum over its neighbours have weights of their own.",
        "Hamilton, Ying and Leskovec 2017",
    ),
    "gat": Entry(
        "GAT",
        "gat",
        "models/gat.GatLayer.forward",
        formulas.gat,
        "A node learns how much to attend to itself and to each neighbour.",
        "Veličković et al. 2018",
        ("heads",),
        extra_values=lambda config, graph: 5 * config.heads * graph.adjacency.nnz,
    ),
    "jk": Entry(
        "JK",
        "jk",
        "models/jk.JumpingKnowledge.propagate",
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
        "models/pairnorm.PairNormLayer.forward",
        formulas.pairnorm,
        "After each averaging, the nodes are pushed apart again to a fixed total distance.",
        "Zhao and Akoglu 2020",
        ("pairnorm_scale",),
        beyond_field="PairNorm's centring also lets every node shift every other a little.",
    ),
    "madreg": Entry(
        "MADReg",
        "madreg",
        "models/madreg.MadReg.penalty",
        formulas.madreg,
        "A GCN that is rewarded for keeping far nodes less alike than near ones.",
        "Chen et al. 2020",
        ("madgap_weight",),
        uses_normalised_adjacency=True,
    ),
    "ggnn": Entry(
        "GG-NN",
        "ggnn",
        "models/ggnn.GgnnLayer.forward",
        formulas.ggnn,
        "One recurrent cell, shared by all layers, takes in the sum of the neighbours.",
        "Li, Tarlow, Brockschmidt and Zemel 2016",
        extra_values=_recurrent_values,
    ),
    "highway": Entry(
        "Highway GCN",
        "highway",
        "models/highway.HighwayLayer.forward",
        formulas.highway,
        "Each node chooses, feature by feature, between the new layer and its old state.",
        "Rahimi, Cohn and Baldwin 2018",
        ignores=("residual",),
        uses_normalised_adjacency=True,
        has_node_gates=lambda config: config.layers > 1,
    ),
    "resgcn": Entry(
        "ResGCN",
        "resgcn",
        "blocks.Residual.forward",
        formulas.resgcn,
        "Each GCN layer is added to its input instead of replacing it.",
        _DEEP_GCNS,
        _KNN,
        ignores=("residual",),
        uses_normalised_adjacency=True,
    ),
    "densegcn": Entry(
        "DenseGCN",
        "densegcn",
        "models/densegcn.DenseGcn.propagate",
        formulas.densegcn,
        "Each GCN layer is appended to all that came before it.",
        _DEEP_GCNS,
        _KNN,
        ignores=("residual",),
        uses_normalised_adjacency=True,
        extra_values=_dense_values,
    ),
    "appnp": Entry(
        "APPNP",
        "appnp",
        "models/appnp.PageRankStep.forward",
        formulas.appnp,
        "It predicts first, then spreads the predictions, always returning to the node's own.",
        "Gasteiger, Bojchevski and Günnemann 2019",
        ("teleport",),
        ignores=_HIDDEN_STATES,
        weightless_layers=True,
        uses_normalised_adjacency=True,
    ),
    "gcnii": Entry(
        "GCNII",
        "gcnii",
        "models/gcnii.GcniiLayer.forward",
        formulas.gcnii,
        "Every layer mixes the input back in and keeps its weights near the identity.",
        "Chen, Wei, Huang, Ding and Li 2020",
        ("teleport", "gcnii_lambda"),
        uses_normalised_adjacency=True,
    ),
    "labelprop": Entry(
        "Label propagation",
        "labelprop",
        "models/appnp.PageRankStep.forward",
        formulas.labelprop,
        "It learns nothing and reads no features: the training labels spread along the edges.",
        "Zhou, Bousquet, Lal, Weston and Schölkopf 2004",
        ("teleport",),
        ignores=(*_HIDDEN_STATES, *_LEARNING, "rejection", "hidden"),
        weightless_layers=True,
        reads_labels=True,
        uses_normalised_adjacency=True,
    ),
    "sgc": Entry(
        "SGC",
        "sgc",
        "models/sgc.AveragingStep.forward",
        formulas.sgc,
        "GCN without its ReLUs: one linear map, and then K averagings.",
        "Wu et al. 2019",
        ignores=(*_HIDDEN_STATES, "hidden"),
        weightless_layers=True,
        uses_normalised_adjacency=True,
    ),
    "mixhop": Entry(
        "MixHop",
        "mixhop",
        "models/mixhop.MixHopLayer.forward",
        formulas.mixhop,
        "A third of the state each comes from the node, from one averaging and from two.",
        "Abu-El-Haija et al. 2019",
        hops=(1, 2),
    ),
    "gprgnn": Entry(
        "GPR-GNN",
        "gprgnn",
        "models/gprgnn.GprGnn.propagate",
        formulas.gprgnn,
        "It learns a weight, which may be negative, for each number of averagings.",
        "Chien, Peng, Li and Milenkovic 2021",
        ("teleport",),
        ignores=_HIDDEN_STATES,
        weightless_layers=True,
        uses_normalised_adjacency=True,
    ),
}
