"""With the same weights, outputs and gradients match PyTorch Geometric's operators."""

import numpy as np
import pytest
import torch
import twins
from graphs import random_graph
from networks import gradients, perturbed
from torch_geometric.nn import JumpingKnowledge, LabelPropagation, MixHopConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm

from drej_core import Config, train
from drej_core.nn.network import recording


def our_weights_by_twin_name(model, name):
    def linear(prefix, ours):
        return {f"{prefix}.weight": ours.weight.T, f"{prefix}.bias": ours.bias}

    if name == "appnp":
        return linear("encoder", model.encoder[0]) | linear("classifier", model.encoder[-1])
    found = linear("classifier", model.classifier)
    if name in ("ggnn", "gcnii"):
        found |= linear("encoder", model.encoder[0])
    if name == "graphdrej":
        found["logits"] = torch.stack([layer.gates.logits for layer in model.layers])
    if name == "ggnn":
        step = model.layers[0]
        found["convs.0.weight"] = step.message.weight.expand(len(model.layers), -1, -1)
        for side, maps in (("ih", slice(3)), ("hh", slice(3, 6))):
            found[f"convs.0.rnn.weight_{side}"] = step.cell.weight[maps].mT.flatten(0, 1)
            found[f"convs.0.rnn.bias_{side}"] = step.cell.bias[maps].flatten()
        return found
    for k, layer in enumerate(model.layers):
        layer, conv = getattr(layer, "branch", layer), f"convs.{k}"
        if name == "sage":
            found |= linear(f"pools.{k}", layer.pool)
            found[f"{conv}.lin_l.weight"] = layer.message.weight.T
            found[f"{conv}.lin_l.bias"] = layer.bias
            found[f"{conv}.lin_r.weight"] = layer.own.weight.T
        elif name == "gcnii":
            found[f"{conv}.weight1"] = layer.linear.weight
        elif name in ("mlp", "graphdrej", "pairnorm"):
            found[f"{conv}.weight"] = layer.linear.weight.T
            found[f"biases.{k}"] = (
                layer.linear.bias if name == "mlp" else getattr(layer, "bias", torch.zeros(1))
            )
        else:
            found |= {
                f"{conv}.lin.weight": layer.linear.weight.T,
                f"{conv}.bias": layer.bias,
            }
        if name == "gat":
            scorers = torch.stack([scorer.weight for scorer in layer.heads])[None]
            found |= {f"{conv}.att_dst": scorers[..., 0], f"{conv}.att_src": scorers[..., 1]}
    return found


def assert_same(model, ours, theirs):
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-3)
    weights = list(model.parameters())
    grads = [gradients(it.sin().sum(), weights) for it in (ours, theirs)]
    torch.testing.assert_close(*grads, atol=2e-3, rtol=2e-3)


@pytest.mark.parametrize("setup", twins.SETUPS)
@pytest.mark.parametrize("name", twins.MODELS)
def test_every_twin_computes_our_model(name, setup):
    graph, config = random_graph(), Config(model=name, recipe="paper", hidden=8, heads=2)
    network = perturbed(graph, config)
    model = network.model
    twin = twins.Twin(graph, config, setup).eval()
    theirs = torch.func.functional_call(twin, our_weights_by_twin_name(model, name))
    assert_same(model, network().logits, theirs)


@pytest.mark.parametrize("readout", ["concat", "lstm"])
def test_jumping_knowledge_readouts(readout):
    network = perturbed(random_graph(), Config(model="jk", readout=readout, layers=2))
    model = network.model
    with recording(model.layers) as states:
        ours = network().embedding
    weights = {}
    if readout == "lstm":
        weights = dict(model.readout.lstm.named_parameters(prefix="lstm"))
        weights["att.weight"] = model.readout.scorer.weight.T
    jump = JumpingKnowledge("cat" if readout == "concat" else "lstm", 16, 2)
    torch.testing.assert_close(ours, torch.func.functional_call(jump, weights, (states,)))


def edge_index(graph):
    return torch.tensor(np.stack(graph.adjacency.nonzero())).long()


def test_mixhop():
    graph = random_graph()
    network = perturbed(graph, Config(model="mixhop", layers=1, hidden=6))
    layer = network.model.layers[0]
    weights = {f"lins.{k}.weight": it.T for k, it in enumerate(layer.linear.weight.chunk(3, 1))}
    inputs = network.features, edge_index(graph)
    theirs = torch.func.functional_call(MixHopConv(5, 2), weights | {"bias": layer.bias}, inputs)
    torch.testing.assert_close(network().embedding, theirs.relu())


def test_label_propagation_reads_the_training_labels_alone():
    graph = random_graph(60, 200)
    run = train(graph, Config(model="labelprop", layers=6, teleport=0.2))
    mask = torch.tensor(np.isin(np.arange(60), run.split.train))
    edges, weights = gcn_norm(edge_index(graph), num_nodes=60)
    mass = LabelPropagation(6, 0.8)(torch.tensor(graph.labels), edges, mask, weights, lambda y: y)
    np.testing.assert_allclose(run.probabilities, mass / mass.sum(1, keepdim=True), atol=1e-5)
    assert run.epochs == 1
