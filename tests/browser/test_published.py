"""A published site, opened from a disk with no network."""

import re
import shutil

import driving
import networkx as nx
import pytest
from playwright.sync_api import expect

from drej_core import train
from drej_core.commands.common import progress_bar
from drej_core.data.named import load_named
from drej_core.figures import colours
from drej_core.lesson.examples import RESCUED
from drej_core.publishing.grid import Grid
from drej_core.publishing.site import publish

TAGS = "</script><img src=x onerror=alert(1)>"
OWN_SCENE = f"""+++
title = "Mine {TAGS}"
question = "Which? {TAGS}"
options = ["This {TAGS}", "That"]
answer = 1
[[views]]
picture = "paths"
dataset = "chain"
gate = 0.5
settings = {{ layers = 3, dilations = [1] }}
[[views]]
label = "Mixed"
picture = "mixing"
dataset = "karate"
+++
{"A long introduction. " * 400}
## Answer
Because of $x^2$. {TAGS}
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    lesson, site = tmp_path_factory.mktemp("lesson"), tmp_path_factory.mktemp("a site")
    for name in ("02-layer.md", "results.json"):
        shutil.copy(driving.ROOT / "assets/lesson" / name, lesson)
    (lesson / "03-größe & co.md").write_text(OWN_SCENE, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DREJ_LESSON", str(lesson))
        publish(site, Grid(["communities"], ["gcn"], [4, 32]), None, progress_bar, workers=1)
    return site


@pytest.fixture
def tab(browser, site):
    tab = driving.Tab(browser, site.as_uri())
    yield tab
    tab.assert_healthy()
    tab.context.close()


def test_a_lecturers_lesson_asks_slides_embeds_and_prints(tab, tmp_path):
    page = tab.open("index.html").page
    expect(page.locator(".drej-hand .node")).to_have_count(8)
    assert page.evaluate("window.Plotly") is None
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Mine {TAGS}")
    for guess, said in (("That", "Not “That”. The answer is: This"), ("This", "Right: This")):
        page.get_by_role("radio", name=guess).check()
        page.keyboard.press("Enter")
        expect(page.get_by_text(f"{said} {TAGS}.")).to_be_focused()
        assert page.locator("img").count() == 0 and page.locator("main math").count() == 1
        page.get_by_role("link", name="Question").click()

    page.go_back()
    chart = tab.chart("größe & co-1-1")
    expect(chart).to_contain_text("0.125")  # 0.5³
    page.get_by_role("slider", name="Gate").press("ArrowLeft")
    expect(chart).to_contain_text("0.0156")  # 0.25³

    page.get_by_role("link", name="Mixed").click()
    expect(page.locator(".drej-player")).not_to_have_attribute("data-frame", "0")
    page.get_by_text("put it in a slide").click()
    slide = tmp_path / "slide.html"
    slide.write_text(page.get_by_role("textbox", name="For a slide").input_value(), "utf-8")
    page.goto(slide.as_uri())
    embedded = page.frame_locator("iframe")
    expect(embedded.locator(".drej-graph[data-marked]")).to_be_visible()
    expect(embedded.get_by_role("link")).to_have_text(["Question", "1", "Mixed"])

    tab.open("index.html#handout")
    for answers in (0, 2):
        page.get_by_label("With the answers").set_checked(bool(answers))
        expect(page.get_by_text("(the answer)")).to_have_count(answers)
        expect(page.get_by_role("button", name="Print")).to_be_enabled()
        expect(page.get_by_text("Because of")).to_have_count(answers // 2)
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 2
        sheet, content = (page.locator(it).last.bounding_box() for it in (".sheet", ".sheet > div"))
        assert content["height"] < sheet["height"]


def test_the_playground_replays_the_engines_run_and_its_fields(tab):
    page, graph = tab.open("index.html#playground").page, load_named("communities")
    run = train(graph, RESCUED.config)

    def shows(expected):
        view = tab.graph("nodes").element_handle()
        same = "([view, expected]) => String(view.graphView.colours()) == String(expected)"
        page.wait_for_function(same, arg=[view, expected])

    page.get_by_role("link", name="Collapses").click()
    tab.text("No better than guessing")
    page.get_by_label("Pace").select_option("Full")
    page.get_by_label("Rejection").select_option("on")
    tab.text(f"Recorded: Test accuracy {run.test_score:.1%}")
    expect(page.get_by_role("link", name="Rescued")).to_have_attribute("aria-current", "true")
    expect(page.locator(".drej-network .row")).to_have_count(2)
    expect(tab.player("epoch")).to_have_attribute("data-ended", "true")
    shows([colours.class_colour(it) for it in run.predictions])
    gates = tab.chart("gates").evaluate("chart => chart.data[0].y")
    assert gates == pytest.approx(run.gates[:, 0], abs=1e-3)

    tab.click_node("nodes", "7")
    tab.text("The field of node 7.")
    tab.player("field").get_by_role("slider").fill("1")
    hops = nx.single_source_shortest_path_length(nx.Graph(graph.edges.tolist()), 7, 2)
    tab.text(f"Layer 2: {len(hops)} of 600 nodes")
    shades = {0: "#31333f", 1: colours.ring_colour(1), 2: colours.ring_colour(2)}
    shows([shades.get(hops.get(node), colours.FAINT) for node in range(600)])

    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function("document.documentElement.scrollWidth <= 390")
