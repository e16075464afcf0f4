"""Every hand-written derivative against finite differences."""

import numpy as np
import pytest
import torch
from graphs import graph_with_hubs, random_graph
from networks import gradients
from torch.autograd import gradcheck

from drej_core.ops import dense
from drej_core.ops.aggregation import add_gated
from drej_core.ops.features import input_features
from drej_core.ops.gru import gru
from drej_core.ops.operators import GraphOperators
from drej_core.ops.sparse import SparseProduct

GRAPH = GraphOperators(random_graph())
AGGREGATIONS = {
    "mean": lambda: GRAPH.ring(2),
    "sum": lambda: GRAPH.ring(1, "sum", fill_empty=True),
    "max": lambda: GRAPH.ring(2, "max"),
    "max of nothing": lambda: GRAPH.ring(16, "max"),
    "normalised": lambda: GRAPH.normalised,
    "product": lambda: SparseProduct(GRAPH.looped_mean, GRAPH.normalised),
}


def values(*shape, seed=0):
    return torch.tensor(np.random.default_rng(seed).normal(size=shape), requires_grad=True)


@pytest.mark.parametrize("name", AGGREGATIONS)
def test_an_aggregation(name):
    assert gradcheck(AGGREGATIONS[name](), [values(24, 3)])


@pytest.mark.parametrize("learns", ["both", "states", "gate"])
@pytest.mark.parametrize("holds_scale", [False, True])
@pytest.mark.parametrize("name", AGGREGATIONS)
def test_the_gated_blend(name, holds_scale, learns):
    aggregation, x = AGGREGATIONS[name](), values(24, 3).requires_grad_(learns != "gate")
    gate = torch.tensor(0.3, dtype=torch.float64, requires_grad=learns != "states")
    expected = (x + gate * aggregation(x)) / (1 + gate * holds_scale)
    torch.testing.assert_close(add_gated(x, gate, aggregation, holds_scale), expected)
    assert gradcheck(lambda x, gate: add_gated(x, gate, aggregation, holds_scale), [x, gate])


def test_sparse_features_with_their_mean():
    features = input_features(graph_with_hubs(30), "standard")
    assert features.mean is not None
    assert gradcheck(features, [values(12, 2)])


def test_a_product_with_learned_entries():
    edges = GRAPH.normalised
    assert gradcheck(edges.weighted, [values(len(edges.columns)), values(24, 3)])


def test_the_gru_cell():
    assert gradcheck(gru, [values(5, 3), values(5, 3, seed=1), values(6, 3, 3), values(6, 3)])


def test_the_linear_maps_derivative(monkeypatch):
    monkeypatch.setattr(dense, "onednn_linear", lambda x, w, b: x @ w + b)  # it has no float64
    assert gradcheck(dense._Linear.apply, [values(5, 3), values(3, 4), values(4)])


@pytest.mark.parametrize("shape", [(50, 16, 16), (20_000, 16, 16), (600, 96, 64)])
def test_the_linear_map_on_small_and_large_states(shape):
    rows, inputs, outputs = shape
    parts = [values(*it).float() for it in ((rows, inputs), (inputs, outputs), (outputs,))]
    both = dense.linear(*parts), parts[0] @ parts[1] + parts[2]
    results = [(it, gradients(it.sin().mean(), parts)) for it in both]
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


def test_the_maximum_for_other_devices_is_the_cpus():
    ring, x, grad = GRAPH.ring(2, "max"), values(24, 3), values(24, 3, seed=1).detach()
    results = [(m, back(grad)) for m, back in (ring._on_cpu(x), ring._anywhere(x))]
    torch.testing.assert_close(*results)


def test_changing_in_place_what_a_backward_pass_needs_is_an_error():
    z = values(24, 3) * 1
    mixed = add_gated(z, values(1)[0], GRAPH.normalised, True)
    z.mul_(2)
    with pytest.raises(RuntimeError, match="inplace"):
        mixed.sum().backward()


def test_a_second_derivative_is_an_error_and_never_a_wrong_number():
    x = values(24, 3)
    [grad] = torch.autograd.grad(GRAPH.normalised(x).square().sum(), x, create_graph=True)
    with pytest.raises(RuntimeError, match="differentiate twice"):
        grad.sum().backward()
