"""GraphDRejConv in other people's code."""

import copy
import pickle
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from networks import gradients
from torch_geometric import EdgeIndex
from torch_geometric.data import Batch, Data

from drej_core import InputError
from drej_core.nn import GraphDRejConv
from drej_core.structure import rings


def sample(seed, nodes=14, edges=25):
    """With one-way edges, loops, repeats and isolated nodes."""
    rng = np.random.default_rng(seed)
    x = torch.tensor(rng.normal(size=(nodes, 3)), dtype=torch.float32)
    return x, torch.tensor(rng.integers(nodes, size=(2, edges)))


@given(
    st.integers(0, 999), st.integers(0, 40), st.sets(st.integers(1, 4), min_size=1), st.booleans()
)
def test_it_is_the_papers_equation_on_any_edge_index(seed, edges, dilations, rejection):
    x, edge_index = sample(seed, edges=edges)
    conv = GraphDRejConv(3, 5, dilations, rejection)
    for weight in conv.parameters():
        weight.data = torch.tensor(np.random.default_rng(seed).normal(size=weight.shape)).float()
    network = nx.empty_graph(len(x), nx.DiGraph)
    network.add_edges_from(edge_index.T.tolist())
    hops, kernels = torch.tensor(nx.floyd_warshall_numpy(network).T), []
    for k, rate in enumerate(sorted(dilations)):
        ring = (hops == rate).float()
        gate = conv.layer.gates.logits[k].sigmoid() if rejection else 1
        m = ring @ x / ring.sum(1, keepdim=True).clamp(min=1)
        kernels.append(((x + gate * m) @ conv.layer.linear.weight + conv.layer.bias).relu())
    both = conv(x, edge_index), torch.stack(kernels).mean(0)
    results = [(it, gradients(it.sin().sum(), conv.parameters())) for it in both]
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


def test_a_mini_batch_gives_each_graph_its_own_result():
    conv, graphs = GraphDRejConv(3, 5), [sample(seed, nodes=8 + seed) for seed in range(4)]
    batch = Batch.from_data_list([Data(*graph) for graph in graphs])
    each = torch.cat([conv(*graph) for graph in graphs])
    torch.testing.assert_close(conv(batch.x, batch.edge_index), each)


def test_rings_are_searched_once_for_a_graph_and_again_if_it_changes(monkeypatch):
    searches, search = [], rings.search_rings
    monkeypatch.setattr(rings, "search_rings", lambda *it: searches.append(1) or search(*it))
    conv, (x, edge_index) = GraphDRejConv(3, 5), sample(12345)
    with torch.inference_mode():
        first = conv(x, edge_index)
    count = len(searches)
    for same in (edge_index.clone(), edge_index.int(), EdgeIndex(edge_index)):
        torch.testing.assert_close(conv(x, same), first)
    GraphDRejConv(3, 2)(x, edge_index).sum().backward()
    assert len(searches) == count > 0
    edge_index[0] = edge_index[0].roll(1)
    assert not torch.allclose(conv(x, edge_index), first)


def test_lazy_sizes_copies_resets_and_other_types():
    x, edge_index = sample(0)
    conv, lazy = GraphDRejConv(-1, 5, act=None), GraphDRejConv(-1, 5, act=None)
    expected = conv(x, edge_index)
    assert repr(conv) == "GraphDRejConv(3, 5, dilations=(1, 2), rejection=True)"
    assert (expected < 0).any() and conv.gates.tolist() == [0.5, 0.5]
    lazy.load_state_dict(conv.state_dict())
    for twin in (lazy, copy.deepcopy(conv), pickle.loads(pickle.dumps(conv))):
        torch.testing.assert_close(twin(x, edge_index), expected)
    torch.testing.assert_close(conv(x.to_sparse(), edge_index), expected)
    with torch.autocast("cpu"):
        assert torch.allclose(conv(x, edge_index).float(), expected, atol=0.1)
    assert torch.autograd.gradcheck(
        lambda x: lazy.double()(x, edge_index), x.double().requires_grad_()
    )
    conv.reset_parameters()
    assert not torch.allclose(conv(x, edge_index), expected)


@pytest.mark.parametrize("aggr", ["mean", "max"])
def test_it_trains_on_a_graph_that_it_first_saw_in_inference_mode(aggr):
    x, edge_index = sample(71)
    conv = GraphDRejConv(3, 5, aggr=aggr)
    with torch.inference_mode():
        conv(x, edge_index)
    conv(x, edge_index).sum().backward()
    assert all(it.grad.any() for it in conv.parameters())


def test_a_reset_reaches_a_learned_activation():
    conv = GraphDRejConv(3, 5, act=torch.nn.PReLU(init=0.25))
    torch.nn.init.ones_(conv.layer.relu.weight)
    conv.reset_parameters()
    assert conv.layer.relu.weight.item() == 0.25


def test_bad_input_is_named():
    x, edge_index = sample(0)
    with pytest.raises(InputError, match="act must be a function"):
        GraphDRejConv(3, 5, act="relu")
    with pytest.raises(InputError, match="bipartite"):
        GraphDRejConv(3, 5)((x, x), edge_index)
    with pytest.raises(InputError, match="2 × edges"):
        GraphDRejConv(3, 5)(x, edge_index.T)
    with pytest.raises(InputError, match="nodes are 0 to 13"):
        GraphDRejConv(3, 5)(x, edge_index + 10)
    with pytest.raises(InputError, match="dilations must be"):
        GraphDRejConv(3, 5, dilations=(0, 1))


def test_it_needs_no_pyg():
    script = "import sys; sys.modules['torch_geometric'] = None; from drej_core.nn import *"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
