import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from drej_core import Config, load_graph, train
from drej_core.analysis.field import hops_from
from drej_core.figures import colours
from drej_core.nn.catalogue import MODELS


def result(dataset, **settings):
    """The line that the page must show: the same numbers as from Python."""
    run = train(load_graph(dataset), Config(**settings))
    return f"Test accuracy {run.test_accuracy:.1%} at epoch {run.best_epoch} of {run.epochs}"


def inked(tab, row, layer):
    """The share of that layer's frame that its dots cover."""
    frame = tab.page.locator(".drej-network .row").nth(row).locator("canvas").nth(layer)
    return frame.evaluate(
        """it => it.getContext("2d").getImageData(0, 0, it.width, it.height).data
          .filter((alpha, k) => k % 4 == 3 && alpha).length / it.width ** 2"""
    )


def test_the_first_screen_works_collapses_and_is_rescued_with_everything_in_view(new_tab):
    tab = new_tab(size=(1280, 720))
    tab.open().text(result("communities", model="gcn", layers=4))
    expect(tab.page.get_by_role("heading", name="Playground")).to_be_visible()
    tab.player("epoch").get_by_label("Pace").select_option("Full")
    rows = tab.page.locator(".drej-network .row")
    tab.button("Rescued").click()
    tab.text("A: RM off · test")
    for place, rejection in enumerate([True, False]):
        run = train(load_graph("communities"), Config(model="gcn", layers=32, rejection=rejection))
        expect(rows.nth(place)).to_contain_text(f"epoch {run.best_epoch}: validation")
        expect(rows.nth(place)).to_contain_text(f"{run.val_score:.1%}")
        strand = rows.nth(place).locator(".link i").first.bounding_box()
        assert strand["height"] == pytest.approx(14 * run.gates[0, 0], abs=0.1)
    assert min(inked(tab, 0, -1), inked(tab, 1, 0)) > 0.1 and 0 < inked(tab, 1, -1) < 0.01
    expect(rows.last.get_by_role("img")).to_have_accessible_name(re.compile("0.0% at layer 32"))
    charts = (tab.chart("accuracy"), tab.chart("gates"), tab.graph("nodes"))
    for part in (*charts, tab.button("Unpin A"), tab.page.locator(".katex-display")):
        expect(part).to_be_in_viewport(ratio=0.99)
    tab.player("epoch").get_by_role("slider").fill("4")
    for row in rows.all():
        expect(row).to_have_attribute("data-epoch", "5")

    tab.button("Collapses").click()
    expect(rows).to_have_count(1)
    tab.text("No better than guessing")
    depth = tab.page.get_by_role("slider", name="Depth")
    expect(depth).to_have_attribute("aria-valuenow", "32")
    depth.press("ArrowRight")
    expect(depth).to_have_attribute("aria-valuenow", "48")


def test_controls_retrain_and_the_link_reproduces_the_scene(tab):
    tab.open("?dataset=communities").text(result("communities"))
    tab.page.get_by_role("slider", name="Depth").press("ArrowRight")
    tab.text(result("communities", layers=4))
    tab.pick("3")
    tab.text(result("communities", layers=4, dilations=(1, 2, 3)))
    tab.button("Flip RM").click()
    flipped = result("communities", layers=4, dilations=(1, 2, 3), rejection=False)
    tab.text(flipped)
    tab.text("A: RM on · test")
    expect(tab.chart("accuracy").get_by_text("— Pin A: RM on", exact=True)).to_be_visible()
    expect(tab.page).to_have_url(re.compile("layers=4&dilations=1%2C2%2C3&rejection=false"))
    tab.page.reload()
    tab.text(flipped)
    tab.text("Rejection (RM)").click()
    tab.text(result("communities", layers=4, dilations=(1, 2, 3)))
    tab.page.go_back()
    tab.text(flipped)


def test_the_player_pauses_steps_and_replays_and_survives_a_page_change(tab):
    tab.open("?dataset=communities").text("Test accuracy")
    player = tab.player("epoch")
    player.get_by_label("Pace").select_option("Full")
    expect(player).to_have_attribute("data-ended", "true")
    final = tab.node_colours("nodes")
    player.get_by_label("Pace").select_option("Slow")
    tab.button("Replay").click()
    tab.button("Pause").click()
    player.get_by_role("slider").fill("2")
    tab.button("Next epoch").click()
    expect(player).to_contain_text("Epoch 4 ")
    tab.page.wait_for_timeout(500)
    assert len(tab.traces("accuracy")[0]["y"]) == 4
    fourth = train(load_graph("communities"), Config(max_epochs=4)).history[-1].gates[:, 0]
    assert abs(tab.traces("gates")[0]["y"] - fourth).max() < 1e-3
    assert tab.node_colours("nodes") != final
    tab.go_to("Your graph")
    expect(player).to_have_count(0)
    tab.go_to("Playground")
    expect(player).to_contain_text("Epoch 4 ")


def test_a_run_rests_on_its_chosen_epoch_and_exports_the_frame_on_screen(tab, new_tab, tmp_path):
    run = train(load_graph("opposites"), Config(dilations=(1,)))
    assert run.best_epoch < run.epochs
    tab.open("?dataset=opposites&dilations=1").text("Test accuracy")
    player = tab.player("epoch")
    player.get_by_label("Pace").select_option("Full")
    expect(player).to_have_attribute("data-ended", "true")
    expect(player).to_contain_text(re.compile(f"Epoch {run.best_epoch} .* chosen"))
    chosen = [*map(colours.class_colour, run.predictions)]
    assert tab.node_colours("nodes") == chosen
    assert len(tab.traces("accuracy")[0]["y"]) == run.epochs
    assert abs(tab.traces("gates")[0]["y"] - run.gates[:, 0]).max() < 1e-3
    offline = new_tab().page

    def exported():
        tab.button("Export").click()
        with tab.page.expect_download() as saved:
            tab.button("Graph view").click()
        tab.page.keyboard.press("Escape")
        expect(tab.page.get_by_text("Reproduce this")).to_have_count(0)
        saved.value.save_as(tmp_path / "graph.html")
        offline.goto((tmp_path / "graph.html").as_uri())
        return offline.title(), offline.evaluate("network.body.data.nodes.map(it => it.color)")

    title, shades = exported()
    assert title.endswith(
        f"{run.config.describe()}. Predictions at epoch {run.best_epoch} (chosen)"
    )
    assert shades == chosen
    player.get_by_role("slider").fill("1")
    title, shades = exported()
    assert title.endswith("at epoch 2") and shades == tab.node_colours("nodes") != chosen


def test_a_png_of_the_graph_carries_its_legend(tab):
    tab.open("?dataset=karate&max_epochs=2").text("Test accuracy")
    view = tab.at_rest().graph("nodes")
    view.hover()
    with tab.page.expect_download() as saved:
        view.get_by_role("button", name="PNG").click()
    drawing = round(view.locator("canvas").bounding_box()["height"])
    below = np.asarray(Image.open(saved.value.path()).convert("RGB"))[drawing:]
    for number in (0, 1):
        assert (below == colours.rgb(colours.class_colour(number))).all(axis=2).any()


def test_a_clicked_node_shows_its_rings_and_the_zoom_survives(tab):
    tab.open("?dataset=karate&layers=1&dilations=1,3").text("Test accuracy")
    view = tab.graph("nodes")
    view.hover()
    tab.page.mouse.wheel(0, 100)
    tab.page.wait_for_timeout(300)
    zoom = view.evaluate("view => view.graphView.network.getScale()")
    tab.click_node("nodes", "16")
    expect(view).to_have_attribute("data-marked", "16")
    expect(tab.page).to_have_url(re.compile("node=16"))
    for hop, colour in zip(
        hops_from(load_graph("karate"), 16), tab.node_colours("nodes"), strict=True
    ):
        assert hop == 0 or colour == (colours.ring_colour(hop) if hop in (1, 3) else colours.FAINT)
    tab.pick("2")
    tab.text(result("karate", layers=1, dilations=(1, 2, 3)))
    assert view.evaluate("view => view.graphView.network.getScale()") == zoom


def test_a_bad_link_falls_back_with_a_notice(tab):
    tab.open("?dataset=assets/cora.npz&layers=999&dilations=x&model=gcn&node=**nobody**")
    tab.text(result("cora", model="gcn"))
    for notice in ("no known data set", "layers must be", "dilations must be", "“**nobody**”"):
        tab.text(notice)


def test_every_model_has_a_page_with_a_formula(tab):
    tab.open("?dataset=karate&max_epochs=3")
    for entry in list(MODELS.values())[1:]:
        tab.select("Model", entry.label)
        tab.text(entry.sentence)
        tab.text("Test accuracy")
        expect(tab.page.locator(".drej-network .row[data-epoch]")).to_contain_text(entry.label)
        if entry.label in ("GraphDRej-Gate", "Highway GCN", "JK"):
            tab.pick("Layer" if entry.label == "JK" else "Gate")
            expect(tab.graph("nodes")).to_contain_text(
                "layer 3" if entry.label == "JK" else "gate 1"
            )
        tab.assert_healthy()


def test_folded_settings_apply_and_a_failed_run_says_why(tab):
    tab.open("?dataset=communities&layers=128&fixed_gate=1&max_epochs=2")
    tab.button("More").click()
    tab.select("Aggregate", "sum")
    tab.text("Training diverged at epoch 1")


def test_a_large_graph_draws_a_neighbourhood_and_says_so(tab, public_data):
    tab.open("?dataset=minesweeper&max_epochs=2&node=5050")
    tab.text("10,000 nodes, too many to draw")
    expect(tab.graph("nodes")).to_have_attribute("data-marked", "5050")


def test_offline_the_page_says_which_files_to_put_where(tab):
    tab.open("?dataset=pubmed").text("ind.pubmed.allx")
    tab.select("Data set", "Chain")
    tab.text("Test accuracy")


def test_quick_clicks_and_a_reload_in_mid_run_leave_each_tab_in_step_with_its_link(new_tab):
    tab, other = new_tab(), new_tab()
    for each in (tab, other):
        each.open("?dataset=communities&layers=2").text("Test accuracy")
    for _ in range(10):
        tab.page.get_by_role("slider", name="Depth").press("ArrowRight")
    expect(tab.page).not_to_have_url(re.compile("layers=2&"))
    tab.page.reload()
    tab.text("Test accuracy")
    tab.text(result("communities", layers=int(re.search(r"layers=(\d+)", tab.page.url)[1])))
    other.text(result("communities", layers=2))
