"""Anyone's layer with `forward(x, edge_index)`, as a model like the others."""

from torch import Tensor, nn

from drej_core.errors import InputError
from drej_core.nn.factory import Factory
from drej_core.nn.stack import Stack
from drej_core.nn.user_code import blaming
from drej_core.ops.operators import GraphOperators


class PluginLayer(nn.Module):
    """h′ = ReLU(F(h)); with RM, ReLU(h + gate · F(h))"""

    def __init__(self, make: Factory) -> None:
        super().__init__()
        self.dropout, self.gates = make.layer_dropout(), make.gates()
        self.name, self.layer = make.config.entry.label, _users_layer(make)

    def forward(self, h: Tensor, graph: GraphOperators) -> Tensor:
        m = self.message(self.dropout(h), graph.edge_index)  # the plug-in's own layer
        return (self.gates.blend(h, m) if self.gates.rejects else m).relu()

    def message(self, h: Tensor, edge_index: Tensor) -> Tensor:
        with blaming(f"The layer {self.name}"):
            m = self.layer(h.clone(), edge_index.clone())  # it may change its inputs in place
        if not isinstance(m, Tensor) or m.shape != h.shape:
            found = f"shape {tuple(m.shape)}" if isinstance(m, Tensor) else f"a {type(m).__name__}"
            raise InputError(
                f"The layer {self.name} returns {found}, but must return one tensor of nodes × "
                f"outputs, here {tuple(h.shape)}. Several heads must share the outputs."
            )
        return m.to(h.dtype)


def _users_layer(make: Factory) -> nn.Module:
    entry = make.config.entry
    assert entry.plugin is not None
    with blaming(f"The layer {entry.label}"):
        layer = entry.plugin.make_layer(make.width, make.width)
    if not isinstance(layer, nn.Module):
        raise InputError(
            f"The function registered as {entry.label} returns a {type(layer).__name__}, "
            "not a torch.nn.Module."
        )
    for part in layer.modules():
        # PyG would keep the first call's edges, or its states, and ignore all later ones.
        if getattr(part, "cached", None) is True:
            vars(part)["cached"] = False
    return layer


def _check_weights_are_new(make: Factory) -> None:
    """Weights that outlive a run would start the next one trained, on other labels."""
    first, *others = make.users_layers
    second = others[0] if others else _users_layer(make)
    if {it for it in first.parameters() if it.requires_grad}.intersection(second.parameters()):
        raise InputError(
            f"The function registered as {make.config.entry.label} returns the same weights at "
            "every call, so one run would go on from another. Make a new layer inside it."
        )


def build(make: Factory) -> Stack:
    """A linear map comes first, so the layers read dense states however the features are held."""
    encoder = make.linear(make.features, make.width)
    layers = [PluginLayer(make) for _ in make.depths]
    make.users_layers += [it.layer for it in layers]
    _check_weights_are_new(make)
    return Stack(make, layers, encoder)
