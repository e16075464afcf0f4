"""Every model, with what the app says about it. Imports no torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    label: str
    builder: str  # "file:function" in drej_core.nn.zoo
    formula: str  # LaTeX for layer k; models/formula.py fills in the ‹slots›
    sentence: str
    reference: str
    options: tuple[str, ...] = ()  # the settings that only some models read
    passes_messages: bool = True
    rejection_by_default: bool = False


_PAPER = "Yan, Wang and Guo 2020"
_DEEP_GCNS = "Li, Müller, Thabet and Ghanem 2019"
_KERNELS = ("dilations", "aggregate", "pooling", "max_ring_size")
_KNN = ("neighbours", "knn_size")

MODELS: dict[str, Entry] = {
    "graphdrej": Entry(
        "GraphDRej",
        "graphdrej:build",
        r"h^{(k)} = ‹pool› \mathrm{ReLU}\big(‹kernel› + b\big)",
        "Each layer hears the nodes at distance exactly γ, through one gate per layer and γ.",
        _PAPER,
        _KERNELS,
        rejection_by_default=True,
    ),
    "graphdrej-gate": Entry(
        "GraphDRej-Gate",
        "graphdrej_gate:build",
        r"h^{(k)} = ‹pool› \mathrm{ReLU}\big(‹kernel› + b\big)‹node gate›",
        "GraphDRej in which each node computes its own gate from its message and its state.",
        _PAPER + ", Eq. 9",
        _KERNELS,
        rejection_by_default=True,
    ),
    "mlp": Entry(
        "MLP",
        "mlp:build",
        r"h^{(k)} = \mathrm{ReLU}(Wh + b)",
        "The control: it ignores the edges, so what it loses with depth is not lost to smoothing.",
        "Rumelhart, Hinton and Williams 1986",
        passes_messages=False,
    ),
    "gcn": Entry(
        "GCN",
        "gcn:build",
        r"h^{(k)} = ‹convolution›",
        "Each layer averages a node with its neighbours, weighted by their degrees.",
        "Kipf and Welling 2017",
        _KNN,
    ),
    "sage": Entry(
        "GraphSAGE",
        "sage:build",
        r"h^{(k)} = \mathrm{ReLU}\big(‹W_s h|W_n m› + b\big),\ "
        r"m = \max_{u \in N(v)} \mathrm{ReLU}(W_p h_u + b_p)",
        "The node and the maximum over its neighbours have weights of their own.",
        "Hamilton, Ying and Leskovec 2017",
    ),
    "gat": Entry(
        "GAT",
        "gat:build",
        r"h^{(k)} = \mathrm{ReLU}\big(‹Wh~\textstyle\sum_u \alpha_{vu} W h_u› + b\big),\ "
        r"\alpha_{vu} = \mathrm{softmax}_u\,\mathrm{LeakyReLU}(a_1 Wh_v + a_2 Wh_u)",
        "A node learns how much to attend to itself and to each neighbour.",
        "Veličković et al. 2018",
        ("heads",),
    ),
    "jk": Entry(
        "JK",
        "jk:build",
        r"h^{(k)} = ‹convolution›,\ \text{output} = ‹readout›(h^{(1)}, \dots, h^{(K)})",
        "Jumping knowledge: the classifier reads every GCN layer, so it can ignore the deep ones.",
        "Xu et al. 2018",
        ("readout",),
    ),
    "pairnorm": Entry(
        "PairNorm",
        "pairnorm:build",
        r"h^{(k)} = \mathrm{ReLU}\Big(\frac{s\,(z - \bar z)}"
        r"{\sqrt{\mathrm{mean}\,\|z - \bar z\|^2}}‹lift›\Big),\ z = ‹Wh~\tilde A\,Wh›",
        "After each averaging, the nodes are pushed apart again to a fixed total distance.",
        "Zhao and Akoglu 2020",
        ("pairnorm_scale",),
    ),
    "madreg": Entry(
        "MADReg",
        "madreg:build",
        r"h^{(k)} = ‹convolution›,\ \text{loss} = \text{cross-entropy} - \lambda\,\mathrm{MADGap}",
        "A GCN that is rewarded for keeping far nodes less alike than near ones.",
        "Chen et al. 2020",
        ("madgap_weight",),
    ),
    "ggnn": Entry(
        "GG-NN",
        "ggnn:build",
        r"h^{(k)} = \mathrm{GRU}\big(‹gate›\textstyle\sum_{u \in N(v)} W h_u,\ h\big)",
        "One recurrent cell, shared by all layers, takes in the sum of the neighbours.",
        "Li, Tarlow, Brockschmidt and Zemel 2016",
    ),
    "highway": Entry(
        "Highway GCN",
        "highway:build",
        r"h^{(k)} = T \odot ‹convolution› + (1 - T) \odot h,\ T = \sigma(W_T h + b_T)",
        "Each node chooses, feature by feature, between the new layer and its old state.",
        "Rahimi, Cohn and Baldwin 2018",
    ),
    "resgcn": Entry(
        "ResGCN",
        "resgcn:build",
        r"h^{(k)} = ‹residual›,\ F = ‹convolution›",
        "Each GCN layer is added to its input instead of replacing it.",
        _DEEP_GCNS,
        _KNN,
    ),
    "densegcn": Entry(
        "DenseGCN",
        "densegcn:build",
        r"h^{(k)} = \big[h,\ ‹convolution›\big]",
        "Each GCN layer is appended to all that came before it.",
        _DEEP_GCNS,
        _KNN,
    ),
    "appnp": Entry(
        "APPNP",
        "appnp:build",
        r"z^{(k)} = 0.9\,‹z~\hat A z› + 0.1\,z^{(0)},\ z^{(0)} = \mathrm{MLP}(x)",
        "It predicts first, then spreads the predictions, always returning to the node's own.",
        "Gasteiger, Bojchevski and Günnemann 2019",
    ),
    "gcnii": Entry(
        "GCNII",
        "gcnii:build",
        r"h^{(k)} = \mathrm{ReLU}\big(((1 - \beta) I + \beta W)(0.9\,‹h~\hat A h› + 0.1\,h^{(0)})"
        r"\big),\ \beta = \ln(\tfrac{0.5}{k} + 1)",
        "Every layer mixes the input back in and keeps its weights near the identity.",
        "Chen, Wei, Huang, Ding and Li 2020",
    ),
}
