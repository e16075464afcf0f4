"""Every model keeps torch's rules for a module."""

import copy
import inspect
import textwrap
from pkgutil import resolve_name

import pytest
import torch
from graphs import random_graph
from networks import gradients, perturbed

from drej_core import Config
from drej_core.nn.catalogue import MODELS

VARIANTS = [{"model": name} for name, entry in MODELS.items() if not entry.reads_labels]
VARIANTS += [{"kernel_weights": "own", "norm": "layer", "residual": True, "dilations": "1/2,3"}]
VARIANTS += [{"aggregate": "max", "pooling": "attention"}, {"model": "gcn", "neighbours": "knn"}]


@pytest.fixture(params=VARIANTS, ids=str)
def network(request):
    config = Config(rejection=True, recipe="paper", hidden=8, **request.param)
    return perturbed(random_graph(features=12, density=0.3), config)


def test_autograd_grad_gives_backwards_gradients_and_writes_none(network):
    weights = list(network.model.parameters())
    found = torch.autograd.grad(network().logits.sin().sum(), weights)
    assert all(it.grad is None for it in weights)
    network().logits.sin().sum().backward()
    torch.testing.assert_close(found, [it.grad for it in weights])


def test_freezing_any_weight_leaves_the_others_gradients(network):
    weights = list(network.model.parameters())
    expected = gradients(network().logits.sin().sum(), weights)
    for count, weight in enumerate(weights[:-1], start=1):
        weight.requires_grad_(False)
        found = gradients(network().logits.sin().sum(), weights[count:])
        torch.testing.assert_close(found, expected[count:])


@pytest.mark.filterwarnings("ignore:Full backward hook is firing")
def test_hooks_see_each_layer_and_can_change_it(network):
    layers, seen, plain = network.model.layers, [], network().logits
    for depth, layer in enumerate(layers):
        layer.register_forward_hook(lambda *_, depth=depth: seen.append(depth))
        layer.register_full_backward_hook(lambda *_, depth=depth: seen.append(depth))
    network().logits.sum().backward()
    assert seen == [0, 1, 2, 2, 1, 0]
    layers[-1].register_forward_hook(lambda module, inputs, output: output.flip(0))
    assert not torch.allclose(network().logits, plain)


def test_no_modules_output_is_changed_after_its_hook_saw_it(network):
    seen = []

    def keep(module, inputs, output):
        if isinstance(output, torch.Tensor):
            seen.append((output, output.clone()))

    for module in network.model.modules():
        module.register_forward_hook(keep)
    network()
    assert seen and all(torch.equal(*pair) for pair in seen)


def test_eval_turns_dropout_off(network):
    assert torch.equal(network().logits, network().logits)
    network.model.train()
    assert not torch.equal(network().logits, network().logits)


def test_a_copy_in_double_precision_takes_the_state_and_agrees(network):
    twin = copy.deepcopy(network.model).double()
    for weight in twin.parameters():
        weight.data.zero_()
    twin.load_state_dict(network.model.state_dict())
    logits = twin(network.features, network.graph).logits
    assert logits.dtype == gradients(logits.sum(), twin.parameters())[0].dtype == torch.float64
    torch.testing.assert_close(logits.float(), network().logits, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("kernel_weights", ["shared", "own"])
def test_the_code_that_is_shown_is_the_code_that_runs(name, kernel_weights):
    config = Config(model=name, kernel_weights=kernel_weights)
    entry = config.entry
    module, method = entry.code_path(config).split(".", 1)
    running = inspect.getsource(resolve_name(f"drej_core.nn.{module.replace('/', '.')}:{method}"))
    assert entry.code(config) == textwrap.dedent(running).rstrip()
    assert len(entry.code(config).splitlines()) <= 10
