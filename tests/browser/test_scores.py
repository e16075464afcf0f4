"""Metrics, the confusion matrix, schedules and the rival models, on every page that shows them."""

import csv

import numpy as np
import pytest
from playwright.sync_api import expect

from drej_core import Config, load_graph, train
from drej_core.figures import colours


def test_a_click_on_a_cell_of_the_confusion_matrix_lights_up_its_nodes(tab):
    graph = load_graph("communities")
    run = train(graph, Config(max_epochs=4, metric="macro_f1"))
    tab.open("?dataset=communities&max_epochs=4&metric=macro_f1")
    tab.text(f"Test macro-F1 {run.test_score:.1%}")
    tab.text("on a random 20/40/40 split")
    tab.chart("macro_f1").hover()
    with tab.page.expect_download() as started:
        tab.chart("macro_f1").get_by_label("Download as CSV").click()
    with started.value.path().open(encoding="utf-8-sig") as file:
        rows = [it for it in csv.DictReader(file) if it["series"] == "validation"]
    assert float(rows[0]["Macro-F1 (random split)"]) == round(run.history[0].val_score, 4)

    tab.pick("Confusion")
    tiles = tab.chart("confusion").locator(".nsewdrag")
    box = tiles.bounding_box()
    tab.at_rest()
    tiles.click(position={"x": box["width"] * 3 / 8, "y": box["height"] / 8}, force=True)
    val = run.split.val
    cell = val[(graph.labels[val] == 0) & (run.predictions[val] == 1)]
    tab.text("of class A, predicted as B")
    lit = np.flatnonzero(np.array(tab.node_colours("nodes")) == colours.WORSE)
    assert len(cell) and list(lit) == list(cell)


def test_a_run_that_only_guesses_says_so(tab):
    tab.open("?dataset=karate&model=mlp&max_epochs=1").text("No better than guessing")


def test_gpr_gnn_draws_its_hop_weights(tab):
    run = train(load_graph("karate"), Config(model="gprgnn", max_epochs=3))
    tab.open("?dataset=karate&model=gprgnn&max_epochs=3").text("Test accuracy")
    expect(tab.player("epoch")).to_contain_text("chosen")
    assert tab.traces("hop-weights")[0]["y"] == pytest.approx(run.hop_weights, abs=0.03)
    expect(tab.chart("gates")).to_have_count(0)


def test_a_schedule_is_entered_in_the_bar_and_drawn_on_every_page(tab):
    tab.open("?dataset=karate&model=graphdrej-gate&max_epochs=3").text("Test accuracy")
    tab.pick("1/2/4")
    box = tab.page.get_by_role("textbox", name="γ schedule")
    tab.type(box, "1/2,3")
    box.press("Enter")
    expect(tab.chart("gates")).to_contain_text("γ = 3")
    drawn = [[it is not None for it in trace["y"]] for trace in tab.traces("gates")[:3]]
    assert drawn == [[1, 0, 1], [0, 1, 0], [0, 1, 0]]
    tab.text("Test accuracy")
    tab.pick("Gate")
    tab.text("Layer 1, γ = 1")

    tab.go_to("Receptive field")
    tab.text("with γ={1/2,3}")
    tab.pick("What do gates change?")
    tab.text("the node 5 back weighs 0.0625")  # ½ · (½ · ½) · ½: layer 2 averages its two kernels
    expect(tab.page.get_by_text("Layer 2, γ=1")).to_have_count(0)
    tab.pick("Do two nodes hear the same?")
    tab.text("of their weight with RM off")
    tab.type(box, "2")
    box.press("Enter")
    expect(box).to_have_count(0)
