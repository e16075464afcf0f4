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
        return m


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
    sized = (it for it in layer.parameters() if not nn.parameter.is_lazy(it))
    squares = [weight for weight in sized if weight.shape == (make.width, make.width)]
    make.squares.update(squares)
    if make.recipe.identity_start and entry.follows_recipe:
        make.slowed.update(layer.parameters())
        make.identities.update(squares)
        for weight in squares:
            nn.init.eye_(weight)
    return layer


def build(make: Factory) -> Stack:
    """A linear map comes first, so the layers read dense states however the features are held."""
    encoder = make.linear(make.features, make.width)
    return Stack(make, [PluginLayer(make) for _ in make.depths], encoder)
