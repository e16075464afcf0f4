"""A visitor's work outlasts reloads, page changes and lost connections, in their browser alone."""

import re

import driving
import pytest
from playwright.sync_api import expect
from slow_line import SlowLine
from uploading import SAMPLES, fetch, upload

PLUGIN = """
from drej_core import register_layer

def make(inputs, outputs):
    from drej_core.nn import GraphDRejConv
    return GraphDRejConv(inputs, outputs)

register_layer("{}", make)
"""


def shown_data_set(tab):
    return tab.page.get_by_role("combobox", name="Data set")


def use_generated(tab):
    tab.open("your-graph").pick("Generate")
    tab.page.get_by_role("slider", name="Classes").press("ArrowRight")
    tab.text("E (120)")
    tab.button("Use this graph").click()
    tab.text("Test accuracy")


def test_files_choices_graph_and_pins_outlast_reloads_in_one_browser(new_tab, tmp_path):
    tab, nodes = new_tab(), tmp_path / "people.csv"
    nodes.write_text("id,label,team\n" + "".join(f"{k},{k}.37,{'ab'[k % 2]}\n" for k in range(90)))
    upload(tab.open("your-graph"), SAMPLES / "clean" / "edges.csv", nodes)
    tab.select("Label", "team")
    tab.text("Classes: a (45), b (45)")
    tab.page.reload()
    expect(tab.button("people.csv")).to_be_visible()
    expect(tab.page.get_by_role("combobox", name="Label")).to_have_value("team")
    tab.button("Use this graph").click()
    tab.button("Flip RM").click()
    tab.text("A: RM on · test")
    tab.go_to("Paper")
    tab.text("Stored results")
    tab.page.reload()
    tab.go_to("Playground")
    tab.text("A: RM on · test")
    expect(shown_data_set(tab)).to_have_value("Yours: edges.csv")

    second = new_tab(beside=tab)
    use_generated(second)
    tab.page.reload()
    expect(shown_data_set(tab)).to_have_value("Yours: edges.csv")
    expect(shown_data_set(second)).to_have_value("Yours: generated")

    (cookie,) = (it for it in tab.context.cookies() if it["name"] == "drej")
    token = cookie["value"].split(".")[0]
    assert token not in tab.page.url
    second.page.close()
    second.page = tab.page
    link = tab.page.url
    tab.page.goto("about:blank")
    tab.context.add_cookies([cookie | {"value": cookie["value"].replace(token, "0" * 32)}])
    tab.page.goto(link)  # as if the server had restarted
    tab.text("Expired: your graph, your uploaded files.")
    expect(shown_data_set(tab)).to_have_value("Cora")


def test_a_saved_run_names_its_graph_and_stays_open(new_tab, tmp_path):
    tab, other = new_tab(), new_tab()
    use_generated(tab)
    tab.button("Export").click()
    saved = fetch(tab, tab.button("Saved run"), tmp_path)
    other.open("your-graph?dataset=karate").pick("Saved run")
    other.text("A saved run holds no graph")
    other.page.locator("input[type=file]").set_input_files(saved)
    refusal = other.text("another graph: “generated” (600 nodes")
    expect(refusal).to_contain_text("classes: 5; degree: 10")

    use_generated(other)
    other.go_to("Your graph")
    other.pick("Saved run")
    other.button("Open in the Playground").click()
    other.text("the saved run that you opened")
    expect(other.page.locator(".drej-network .row[data-epoch]")).to_contain_text("epoch alone")
    other.page.reload()
    other.text("the saved run that you opened")
    other.button("Train it afresh").click()
    expect(other.page.get_by_text("the saved run that you opened")).to_have_count(0)


@pytest.fixture(scope="module")
def forgetful(browser, private_folders, tmp_path_factory):
    """A server that drops a session with its connection, and its plug-in's file."""
    folder = tmp_path_factory.mktemp("forgetful")
    (plugin := folder / "mine.py").write_text(PLUGIN.format("first"))
    env = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "0", "DREJ_PLUGINS": str(plugin)}
    with driving.app_server(folder / "log", env=env) as (url, _):
        yield url, plugin


@pytest.fixture
def forgotten_tab(browser, forgetful):
    tab = driving.Tab(browser, forgetful[0])
    yield tab
    try:
        tab.assert_healthy()
    finally:
        tab.context.close()


def test_after_a_long_time_offline_the_graph_is_there_and_the_first_click_counts(forgotten_tab):
    tab, line = forgotten_tab, SlowLine(forgotten_tab)
    use_generated(tab)
    tab.at_rest()
    line.cut()
    line.wait_for("Test accuracy")
    line.release()
    tab.at_rest().pick("3")
    expect(tab.page).to_have_url(re.compile("dataset=own.*dilations=1%2C2%2C3"))
    expect(tab.graph("nodes").locator(".legend span")).to_have_count(5)


def test_a_model_that_leaves_its_plug_in_gives_way_with_a_notice(forgotten_tab, forgetful):
    tab = forgotten_tab.open("?dataset=karate&max_epochs=2&model=first")
    tab.text("Test accuracy")
    tab.button("Pin").click()
    tab.text("A: this run")
    forgetful[1].write_text(PLUGIN.format("first") + "# edited\n")
    tab.page.get_by_role("slider", name="Depth").press("ArrowRight")
    tab.text("A: 3 layers · test")
    forgetful[1].write_text(PLUGIN.format("second"))
    tab.page.get_by_role("slider", name="Depth").press("ArrowRight")
    expect(tab.text("no longer has the model “first”")).to_contain_text("pin A is gone")
    expect(tab.page).to_have_url(re.compile("model=graphdrej&layers=5"))
    tab.text("Test accuracy")
