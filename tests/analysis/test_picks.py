import numpy as np
from graphs import graphs, hop_table, random_graph
from hypothesis import given

from drej_core import Config, load_graph, train
from drej_core.analysis import circles as circles_module
from drej_core.analysis.circles import circles
from drej_core.analysis.picks import class_mix, hubs, leaves, misclassified, partner
from drej_core.data.graph import build_graph


def hops_to(graph, node):
    return np.nan_to_num(hop_table(graph)[node], posinf=-1).astype(int)


def test_the_kinds_of_node_in_the_karate_club():
    graph = load_graph("karate")
    assert hubs(graph).tolist() == [33, 0, 32] and leaves(graph).tolist() == [11]
    assert graph.labels[partner(graph, 33, hops_to(graph, 33))] != graph.labels[33]


def test_misclassified_nodes_are_validation_mistakes():
    graph = random_graph()
    run = train(graph, Config(max_epochs=2))
    wrong = [v for v in run.split.val if run.predictions[v] != graph.labels[v]]
    assert wrong and sorted(misclassified(graph, run)) == wrong


@given(graphs)
def test_a_partner_is_another_node(graph):
    assert partner(graph, 0, hops_to(graph, 0)) != 0


def test_class_mix_counts_the_unlabelled_last():
    graph = build_graph("few", [], [0, 1, 1, -1, 2])
    assert class_mix(graph, np.arange(4)).tolist() == [1, 2, 0, 1]


@given(graphs)
def test_a_node_lies_on_the_circle_of_its_distance(graph):
    hops = hops_to(graph, 0)
    drawn = circles(graph, hops, 3)
    assert sorted(drawn.nodes) == np.flatnonzero((hops >= 0) & (hops <= 3)).tolist()
    np.testing.assert_allclose(np.linalg.norm(drawn.positions, axis=1), hops[drawn.nodes])


def test_crowded_circles_count_what_they_leave_out(monkeypatch):
    monkeypatch.setattr(circles_module, "MOST_ON_A_CIRCLE", 5)
    graph = load_graph("karate")
    drawn = circles(graph, hops_to(graph, 0), 9)
    assert len(set(drawn.nodes)) == 16 and drawn.hidden == 18
