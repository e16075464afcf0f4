"""The traced layer against its formula, its prediction against its values, and its link."""

import json
import math
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drej_core.analysis.sketch import NAMES, TWO_CLUSTERS, HandLayer, Node, Sketch
from drej_core.analysis.trace import REPEATS
from drej_core.analysis.tracing import trace_layer
from drej_core.errors import InputError
from drej_core.figures.by_hand import worked_layer


def hundredths(low, high):
    return st.integers(100 * low, 100 * high).map(lambda it: it / 100)


@st.composite
def sketches(draw):
    names = sorted(draw(st.sets(st.sampled_from(NAMES), min_size=1)))
    place = st.integers(0, 100)
    nodes = [Node(name, draw(hundredths(-10, 10)), draw(place), draw(place)) for name in names]
    links = [one + other for one, other in combinations(names, 2) if draw(st.integers(0, 3)) == 1]
    return Sketch(tuple(nodes), tuple(links))


layers = st.builds(
    HandLayer,
    st.sampled_from(["gcn", "graphdrej"]),
    st.sets(st.integers(1, 3), min_size=1).map(sorted).map(tuple),
    hundredths(0, 1),
    st.just(1.0) | hundredths(-2, 2),
)


def network_of(sketch):
    network = nx.empty_graph(node.name for node in sketch.nodes)
    network.add_edges_from(map(tuple, sketch.links))
    return network


def literal_steps(network, h, v, hand):
    """For each kernel: whom v hears, then the message, the blend, the product and ReLU."""
    if hand.layer == "gcn":
        heard = {v, *network[v]}
        total = sum(
            h[u] / math.sqrt((network.degree[u] + 1) * (network.degree[v] + 1)) for u in heard
        )
        yield heard, [total, total, hand.weight * total, max(0, hand.weight * total)]
        return
    for rate in hand.gamma:
        ring = nx.descendants_at_distance(network, v, rate) or {v}
        mean = sum(h[u] for u in ring) / len(ring)
        blend = (h[v] + hand.gate * mean) / (1 + hand.gate)
        yield ring, [mean, blend, hand.weight * blend, max(0, hand.weight * blend)]


def worked(sketch, hand):
    data = worked_layer(sketch, hand, trace_layer(sketch.graph, hand))
    return json.loads(json.dumps(data, allow_nan=False))


@settings(max_examples=60)
@given(sketches(), layers, st.sampled_from([0, 1, 2, REPEATS]))
def test_every_number_follows_the_formula(sketch, hand, depth):
    data, network = worked(sketch, hand), network_of(sketch)
    names = list(network)
    assert data["states"][0] == pytest.approx([node.value for node in sketch.nodes])
    h = dict(zip(names, data["states"][depth], strict=True))
    near = {"abs": 1e-5 * max(map(abs, h.values())) + 1e-30}
    for index, v in enumerate(names):
        expected = list(literal_steps(network, h, v, hand))
        for kernel, (heard, numbers) in zip(data["kernels"], expected, strict=True):
            shares = dict(zip(names, kernel["shares"][index], strict=True))
            assert {u for u in names if shares[u]} == heard
            assert sum(shares[u] * h[u] for u in names) == pytest.approx(numbers[0], **near)
            steps = ("message", "blended", "weighted", "activated")
            assert [kernel[it][depth][index] for it in steps] == pytest.approx(numbers, **near)
        pooled = np.mean([numbers[-1] for _, numbers in expected])
        assert data["states"][depth + 1][index] == pytest.approx(pooled, **near)
        distance = nx.shortest_path_length(network, v)
        for u in distance.keys() - {v}:
            nearer = names[data["towards"][index][names.index(u)]]
            assert nearer in network[u] and distance[nearer] == distance[u] - 1


@pytest.mark.parametrize("hand", [HandLayer("gcn"), HandLayer(), HandLayer(gamma=(1, 2), gate=0.2)])
def test_the_clusters_close_in_as_predicted_and_a_bridge_hastens_it(hand):
    bridged = Sketch(TWO_CLUSTERS.nodes, (*TWO_CLUSTERS.links, "BF"))
    one, two = worked(TWO_CLUSTERS, hand), worked(bridged, hand)
    apart = [values[0] - values[-1] for values in one["states"]]  # A and H mirror each other
    assert 10 / math.log2(apart[30] / apart[40]) == pytest.approx(one["halving"], rel=0.02)
    assert two["gap"] > 1.5 * one["gap"] and two["halving"] < one["halving"]


def test_gcn_ends_in_proportion_to_the_root_of_the_degree():
    star = Sketch.read("A_1_0_0 B_9_0_0 C_0_0_0 D_2_0_0", "AB AC AD")
    data = worked(star, HandLayer("gcn"))
    hub, *leaves = data["states"][-1]
    assert leaves == pytest.approx([hub * math.sqrt(2 / 4)] * 3)
    assert "√(degree + 1)" in data["outlook"][-1] and data["gap"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("links", "hand", "said", "halves"),
    [
        ("", HandLayer(), "No node hears another", False),
        ("AB BC CD", HandLayer(gate=0), "No node hears another", False),
        ("AB CD", HandLayer(), "in 2 pieces", True),
        ("AB BC CD", HandLayer(gamma=(2,)), "2 groups never hear each other", True),
    ],
)
def test_what_never_evens_out_is_said_so(links, hand, said, halves):
    data = worked(Sketch.read("A_9_0_0 B_5_0_0 C_3_0_0 D_1_0_0", links), hand)
    assert said in " ".join(data["outlook"]) and (data["halving"] is not None) == halves
    assert np.ptp(data["states"][-1]) > 2


@given(sketches(), layers)
def test_a_link_holds_the_graph_and_the_layer(sketch, hand):
    assert Sketch.read(**sketch.as_text()) == sketch
    assert HandLayer.read(hand.as_text()) == hand


@pytest.mark.parametrize(
    ("nodes", "links", "cause"),
    [
        ("", "", "no nodes"),
        ("A_1_0_0 " * 13, "", "Too many nodes: 13. The limit is 12"),
        ("A_1_0_0 B_1_0_0", "AB " * 200, "Too many links"),
        ("A_1_0_0 A_2_0_0", "", "named “A”"),
        ("A_1_0_0 B_2", "", "“B_2” should read like"),
        ("AB_1_0_0", "", "a letter from A to L"),
        ("A_nan_0_0", "", "A's value must be a number from -10 to 10"),
        ("A_1_0_101", "", "A's place"),
        ("A_1_0_0 B_1_0_0", "AC", "“AC” does not name two"),
        ("A_1_0_0 B_1_0_0", "AA", "“AA” does not name two"),
    ],
)
def test_a_broken_graph_is_refused_with_its_cause(nodes, links, cause):
    with pytest.raises(InputError, match=cause):
        Sketch.read(nodes, links)


@pytest.mark.parametrize("given", ["layer=gat", "gamma=4", "gamma=1/2", "gate=2", "weight=inf"])
def test_a_broken_layer_is_refused_by_name(given):
    name, value = given.split("=")
    with pytest.raises(InputError, match=f"^{name} must be"):
        HandLayer.read({name: value})
