import re

import numpy as np
from playwright.sync_api import expect

from drej_core import load_graph
from drej_core.data.generate import generate_graph
from drej_core.data.splits import split_nodes
from drej_core.structure.spectrum import spectrum


def open_section(tab, section, scene):
    return tab.open(f"over-smoothing?section={section}&{scene}")


def named(tab, key):
    return {trace["name"]: trace for trace in tab.traces(key) if trace.get("name")}


def seek(tab, clock, frame):
    tab.player(clock).locator("input").fill(str(frame))


def test_colours_mix_as_the_gap_predicts_and_a_layer_filters_them(tab):
    tab.open("over-smoothing").text("the slowest pattern halves in 191 layers")
    expect(tab.graph("mixing-gated")).to_be_in_viewport(ratio=1)
    tab.button("Karate is small").click()
    tab.text("halves in 6.3 layers")
    expect(tab.page).to_have_url(re.compile("dataset=karate"))

    def spread(frame):
        seek(tab, "mixing", frame)
        sides = (tab.node_colours(f"mixing-{side}") for side in ("plain", "gated"))
        return [np.ptp([int(colour[1:3], 16) for colour in side]) for side in sides]

    start, middle, end = spread(0), spread(12), spread(16)
    assert start[0] == start[1] > 200 and middle[0] < middle[1] / 3 and end[0] <= 4
    lines = named(tab, "mixing-decay")
    measured, predicted = (
        np.array(lines[f"RM off: {it}"]["y"]) for it in ("measured", "predicted")
    )
    assert (measured <= predicted).all() and (measured > predicted / 2).all()
    tab.page.get_by_role("slider", name="Gate").press("Home")
    tab.text("A shut gate keeps it all")

    tab.pick("What survives a layer?")
    tab.text("smoother than noise")
    seek(tab, "filter", 3)
    plain = named(tab, "filter-response")["RM off"]
    np.testing.assert_allclose(plain["y"], (1 - np.array(plain["x"])) ** 4, atol=1e-4)
    slowest = tab.node_colours("filter-pattern")
    tab.pick("Second")
    tab.text("frequency 0.23")
    assert tab.node_colours("filter-pattern") != slowest


def test_bridges_move_the_generators_prediction(tab):
    tab.open("your-graph").pick("Generate")
    tab.text("halves in 2.9 layers")
    tab.page.get_by_role("slider", name="Share of edges").press("End")
    tab.text("with 150 of the 600 nodes")
    tab.text("it has no contrast to lose")
    tab.page.get_by_role("slider", name="Bridges").press("End")
    found = spectrum(generate_graph(within=1, bridges=40))
    tab.text(f"halves in {found.halving_depth:.0f} layers.")
    np.testing.assert_allclose(named(tab, "own-decay")["predicted"]["y"][1], found.slowest)


def test_the_score_by_depth_follows_its_controls(tab):
    open_section(tab, "depth", "dataset=communities&max_epochs=10000&patience=10000")
    tab.button("Stop").click()
    tab.button("Resume").click()
    expect(tab.button("Stop")).to_be_visible()
    open_section(tab, "depth", "dataset=communities&max_epochs=10")
    tab.select("Deepest", "4")
    seeds = tab.page.get_by_role("spinbutton", name="Seeds")
    tab.type(seeds, "1")
    seeds.press("Enter")
    tab.select("Models", "GCN")
    tab.page.keyboard.press("Escape")
    tab.pick("2")
    tab.pick("paper")
    expect(tab.page).to_have_url(re.compile("recipe=paper"))
    tab.text(re.compile(r"from 2 layers to 4.*GCN, RM off .* \((healthy|\w+ loss|unclear)\)"))
    tab.text("Done:")
    effective = named(tab, "depth-effective")
    assert set(effective) == {"the layers", "before training", "GraphDRej, RM on", "GCN, RM on"}
    np.testing.assert_allclose(effective["before training"]["y"], np.array([1, 2, 4]) * 0.5 / 1.5)
    lines = named(tab, "depth-chart")
    models = {f"{model}, RM {state}" for model in ("GraphDRej", "GCN") for state in ("on", "off")}
    assert set(lines) == {*models, "MLP", "largest class"}
    assert lines["MLP"]["x"] == [1, 2, 4]
    graph = load_graph("communities")
    tested = graph.labels[split_nodes(graph, 0).test]
    assert lines["largest class"]["y"] == [np.bincount(tested).max() / len(tested)] * 2


def test_a_deep_gcn_collapses_and_the_verdict_says_why(tab):
    open_section(tab, "verdict", "dataset=chain").text("Did the nodes grow alike?")
    tab.button("Deep GCN on Communities").click()
    said = tab.text(re.compile(r"^Smoothed\.$")).locator("..").inner_text()
    assert "Over 3 seeds" in said and "severe loss" in said
    tab.text("none were found")
    expect(tab.chart("verdict-dead")).to_be_visible()
    (energy,) = tab.traces("verdict-energy")
    assert energy["y"][-1] < energy["y"][0] / 1000
    for key in ("gradient", "activation", "dead"):
        assert [len(trace["y"]) for trace in tab.traces(f"verdict-{key}")] == [32, 32]
    tab.button("The same with RM").click()
    tab.text(re.compile(r"^Healthy\.$"))
    tab.button("Deep GCN on Cora").click()
    expect(tab.page).to_have_url(re.compile("dataset=cora.*recipe=paper"))


def test_a_bottleneck_lets_more_across_with_more_bridges(tab):
    open_section(tab, "squashing", "")
    tab.button("Stop").click()
    narrow = named(tab, "bottleneck-influence")["γ={1}, RM off"]["y"][-1]
    tab.page.get_by_role("slider", name="Bridges").press("End")
    tab.text("across 7 bridges")
    assert named(tab, "bottleneck-influence")["γ={1}, RM off"]["y"][-1] > 3 * narrow
    expect(tab.chart("relay-scores")).to_be_visible()
