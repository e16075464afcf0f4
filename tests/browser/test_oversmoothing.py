import re

import numpy as np
from playwright.sync_api import expect

from drej_core import load_graph
from drej_core.data.splits import split_nodes


def open_section(tab, section, scene):
    return tab.open(f"over-smoothing?section={section}&{scene}")


def named(tab, key):
    return {trace["name"]: trace for trace in tab.traces(key) if trace.get("name")}


def seek(tab, clock, frame):
    tab.player(clock).locator("input").fill(str(frame))


def test_colours_mix_and_a_gate_only_slows_it(tab):
    tab.open("over-smoothing").text("one colour in each component")
    expect(tab.graph("mixing-gated")).to_be_in_viewport(ratio=1)
    assert len(tab.node_colours("mixing-plain")) == 2708
    tab.button("Switch to Karate").click()
    tab.text("both end in one colour.")
    expect(tab.page).to_have_url(re.compile("dataset=karate"))

    def spread(frame):
        seek(tab, "mixing", frame)
        sides = (tab.node_colours(f"mixing-{side}") for side in ("plain", "gated"))
        return [np.ptp([int(colour[1:3], 16) for colour in side]) for side in sides]

    start, middle, end = spread(0), spread(14), spread(22)
    assert start[0] == start[1] > 200 and middle[0] < middle[1] / 3 and max(end) <= 4

    assert len(tab.node_colours("mixing-plain")) == 34
    tab.page.get_by_role("slider", name="Gate").press("Home")
    tab.text("A shut gate keeps them")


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
    tab.text("The classes blur fast")
    lines = named(tab, "depth-chart")
    models = {f"{model}, RM {state}" for model in ("GraphDRej", "GCN") for state in ("on", "off")}
    assert set(lines) == {*models, "MLP", "largest class"}
    assert lines["MLP"]["x"] == [1, 2, 4]
    graph = load_graph("communities")
    tested = graph.labels[split_nodes(graph, 0).test]
    assert lines["largest class"]["y"] == [np.bincount(tested).max() / len(tested)] * 2


def test_a_deep_gcn_collapses_and_the_verdict_says_why(tab):
    open_section(tab, "inside", "dataset=chain").text("Each dot is a node's state")
    tab.button("Deep GCN on Communities").click()
    said = tab.text(re.compile(r"^Smoothed\.$")).locator("..").inner_text()
    assert "Over 3 seeds" in said and "severe loss" in said
    tab.text("none were found")
    expect(tab.player("inside")).to_have_attribute("data-frames", "32")

    def cloud(frame):
        seek(tab, "inside", frame)
        width = np.ptp([x for trace in tab.traces("inside-cloud") for x in trace["x"]])
        return width, tab.chart("inside-cloud").evaluate("chart => chart.layout.xaxis.range")

    (first, axis), (last, same_axis) = cloud(0), cloud(31)
    assert last < first / 20 and axis == same_axis

    tab.pick("Smoothed, or never trained?")
    expect(tab.chart("verdict-fit")).to_be_visible()
    tab.text(said)
    expect(tab.page).to_have_url(re.compile("section=verdict"))
    for key in ("gradient", "activation", "dead"):
        assert [len(trace["y"]) for trace in tab.traces(f"verdict-{key}")] == [32, 32]
    tab.button("The same with RM").click()
    tab.text(re.compile(r"^Healthy\.$"))
    tab.button("Deep GCN on Cora").click()
    expect(tab.page).to_have_url(re.compile("dataset=cora.*recipe=paper"))


def test_gates_are_shown_beside_their_start(tab):
    open_section(tab, "gates", "dataset=karate&model=mlp&max_epochs=3")
    tab.text("has no gates, so this is GraphDRej")
    tab.text("Done:")
    tab.text(re.compile("The sum of the gates is .* at 64"))
    means, sums = named(tab, "gates-mean"), named(tab, "gates-sum")
    assert sums["before training"]["y"][-1] == 4
    learned = means["learned"]
    assert len(learned["x"]) == 7
    np.testing.assert_allclose(sums["learned"]["y"], np.multiply(learned["x"], learned["y"]), 1e-4)
