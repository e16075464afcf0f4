import re

import networkx as nx
import numpy as np
from playwright.sync_api import expect
from scipy.spatial.distance import pdist, squareform

from drej_core.figures import colours

CLUB = nx.karate_club_graph()


def open_section(tab, section, scene):
    return tab.open(f"receptive-field?section={section}&max_epochs=5&{scene}")


def expect_marked(tab, key, ids):
    expect(tab.graph(key)).to_have_attribute("data-marked", ids)


def enter(tab, label, text):
    box = tab.page.get_by_role("textbox", name=label)
    tab.type(box, text)
    box.press("Enter")


def test_rings_and_holes_are_those_of_networkx(tab):
    open_section(tab, "rings", "dataset=karate&dilations=1,3&node=0")
    hops = nx.shortest_path_length(CLUB, 0)
    tab.text(f"Layer 1 leaves {list(hops.values()).count(2)} holes")
    expect(tab.graph("rings-graph")).to_be_in_viewport(ratio=1)
    shades = [colours.ring_colour(1), colours.GREY, colours.ring_colour(3)]
    assert tab.node_colours("rings-graph")[1:] == [shades[hops[v] - 1] for v in range(1, 34)]
    alike = [CLUB.nodes[v]["club"] == "Mr. Hi" for v in CLUB[0]]
    assert np.isclose(tab.traces("rings-classes")[0]["y"][0], np.mean(alike))

    tab.button("Next layer").click()
    tab.text("Layer 2: 34 nodes, 0 holes")
    view = tab.graph("rings-graph")
    radii = np.array(view.evaluate("it => it.graphView.radii()"))
    pixels = view.evaluate("it => [...Array(34).keys()].map(k => it.graphView.pixelOf(`${k}`))")
    gaps = squareform(pdist([(it["x"], it["y"]) for it in pixels])) + np.diag([np.inf] * 34)
    assert (gaps > radii[:, None] + radii).all() and radii.min() > 5


def test_every_way_to_choose_a_node_and_it_carries_over(tab):
    open_section(tab, "rings", "dataset=karate&model=mlp&learning_rate=1e-6")
    tab.text("its field is the node alone")
    expect_marked(tab, "rings-graph", "33")
    tab.button("Hub").click()
    expect_marked(tab, "rings-graph", "0")
    tab.button("Leaf").click()
    expect_marked(tab, "rings-graph", "11")
    # Out of reach comes first, and its first node is the leaf's one neighbour.
    box = tab.chart("rings-circles").locator(".point").first.bounding_box()
    tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=100)
    expect_marked(tab, "rings-graph", "0")
    tab.button("Misclassified").click()
    tab.text(re.compile("class Officer.*predicted Mr. Hi|class Mr. Hi.*predicted Officer"))
    enter(tab, "Node id", "16")
    expect_marked(tab, "rings-graph", "16")
    view = tab.graph("rings-graph")
    expect(view.get_by_role("application")).to_have_accessible_name(re.compile("reach: 33"))
    view.get_by_role("button", name="Fit").focus()
    for key in ("Shift+Tab", "PageDown", "Enter"):
        tab.page.keyboard.press(key)
    expect(view.get_by_role("status")).to_contain_text("Node 17")
    expect_marked(tab, "rings-graph", "17")
    tab.at_rest().chart("rings-circles").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        tab.page.keyboard.press(key)
    expect_marked(tab, "rings-graph", str(sorted(CLUB[17])[1]))
    tab.click_node("rings-graph", "24")
    expect_marked(tab, "rings-graph", "24")

    tab.pick("How loudly?")
    tab.text("100% from the node")
    expect_marked(tab, "influence-mlp", "24")
    tab.go_to("Playground")
    expect_marked(tab, "nodes", "24")
    tab.go_to("Receptive field")
    expect_marked(tab, "influence-mlp", "24")


def test_influence_stays_within_the_field(tab):
    open_section(tab, "influence", "dataset=karate&layers=1&dilations=2&node=0")
    expect_marked(tab, "influence-off", "0")
    tab.click_node("influence-on", "16")
    field = {v for v, hop in nx.shortest_path_length(CLUB, 16).items() if hop in (0, 2)}
    for key in ("influence-on", "influence-off"):
        expect_marked(tab, key, "16")
        assert {v for v, it in enumerate(tab.node_colours(key)) if it != colours.FAINT} == field
    on, off, walk = (trace["y"] for trace in tab.traces("influence-distance"))
    assert on[1] == off[1] == 0 < walk[1] and np.allclose([sum(on), sum(off), sum(walk)], 1)


def test_the_sliders_drive_equation_8(tab):
    def expect_weights(*weights):
        bars = "document.querySelector('[data-name=paths-weights]')?.data?.[0].y"
        tab.page.wait_for_function(f"it => String({bars}) == String(it)", arg=weights)

    open_section(tab, "paths", "dataset=chain&dilations=1&fixed_gate=1")
    expect_weights(1, 1.5, 0.75, 0.125)
    tab.page.get_by_role("slider", name="Layer 2").press("Home")
    expect_weights(1, 1, 0.25, 0)
    tab.button("Load the trained run's gates").click()
    expect_weights(0.125, 0.375, 0.375, 0.125)
    tab.text("Divide each layer").click()
    expect_weights(1, 3, 3, 1)


def test_two_fields_meet_half_way(tab):
    open_section(tab, "overlap", "dataset=karate&model=gcn&node=16")
    for second, choose in (
        (26, lambda: enter(tab, "Second node", "26")),
        (6, lambda: tab.click_node("overlap-graph", "6")),
    ):
        choose()
        expect_marked(tab, "overlap-graph", ",".join(map(str, sorted([16, second]))))
        tab.text(f"meet at layer {(nx.shortest_path_length(CLUB, 16, second) + 1) // 2}")
    tab.page.get_by_role("slider", name="Gate").press("Home")
    tab.text("0% with a gate of 0")
