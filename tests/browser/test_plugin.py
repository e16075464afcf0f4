"""A user's layer in the app, from `--plugin` to an edit of its file."""

import re
import sys

import driving
from playwright.sync_api import expect

LAYERS = """\
from torch_geometric.nn import GATv2Conv

from drej_core import register_layer

register_layer("gatv2", lambda inputs, outputs: GATv2Conv(inputs, outputs), label="GATv2")
"""


def test_a_plugin_stands_beside_gcn_and_follows_its_file(browser, private_folders, tmp_path):
    plugin = tmp_path / "my_layers.py"
    plugin.write_text(LAYERS)
    command = [sys.executable, "-m", "drej_core", "app", "--no-browser", f"--plugin={plugin}"]
    with driving.app_server(tmp_path / "log", [*command, "--port"]) as (url, _):
        tab = driving.Tab(browser, url)

        def gatv2_losses():
            tab.open("?dataset=karate&model=gatv2&max_epochs=3").text("Test accuracy")
            return tab.traces("loss")[0]["y"]

        before = gatv2_losses()
        tab.unfold("The layer's code")
        expect(tab.page.get_by_test_id("stCode")).to_contain_text("graph.edge_index")

        tab.open("over-smoothing?section=depth&dataset=karate&max_epochs=3")
        tab.select("Deepest", "4")
        seeds = tab.page.get_by_role("spinbutton", name="Seeds")
        tab.type(seeds, "1")
        seeds.press("Enter")
        for model in ("GCN", "GATv2"):
            tab.select("Models", model)
            tab.page.keyboard.press("Escape")
        tab.text("GATv2, RM on")
        tab.text("Done:")
        lines = {trace.get("name"): trace for trace in tab.traces("depth-chart")}
        for name in ("GCN, RM off", "GATv2, RM off", "GATv2, RM on"):
            assert len(lines[name]["y"]) == 3

        plugin.write_text(LAYERS.replace("outputs)", "outputs", 1))
        tab.go_to("Playground")
        tab.text("my_layers.py, line 5: SyntaxError")

        plugin.write_text(LAYERS.replace("outputs)", "outputs // 2, heads=2)"))
        assert gatv2_losses() != before

        plugin.write_text(LAYERS.replace('"gatv2"', '"renamed"'))
        tab.button("Flip RM").click()
        tab.text("no longer has the model “gatv2”")
        expect(tab.page).to_have_url(re.compile("model=graphdrej"))
        tab.assert_healthy()
        tab.context.close()
    assert driving.tracebacks((tmp_path / "log").read_text()) == 0
