"""A live page reaches its last state, however late a script or a timer's request arrives."""

import re

import pytest
from playwright.sync_api import expect
from slow_line import SlowLine
from streamlit.proto.BackMsg_pb2 import BackMsg

from drej_core import Config, load_graph, train

LONGEST_PAUSE_MS = 2100


def ticks(line):
    return [it for it in line.requests if BackMsg.FromString(it).rerun_script.is_auto_rerun]


def test_the_timer_of_an_earlier_drawing_starts_nothing(tab):
    line = SlowLine(tab)
    tab.open("tune?dataset=opposites&max_epochs=10000&patience=10000")
    expect(tab.button("Stop")).to_be_visible()
    tab.page.wait_for_timeout(LONGEST_PAUSE_MS)
    tab.button("Stop").click()
    tab.text("Stopped:")
    for _ in range(10):  # until the last rerun has taken the timers away
        count = len(line.requests)
        tab.at_rest().page.wait_for_timeout(LONGEST_PAUSE_MS)
        if len(line.requests) == count:
            break
    line.hold()
    assert ticks(line)
    for tick in ticks(line):
        line.server.send(tick)
    tab.page.wait_for_timeout(1000)
    assert len(line.held) == 0


def test_updates_that_wait_for_their_script_end_on_the_newest(tab):
    waiting = []
    tab.page.route("**/chart.js", lambda route: waiting.append(route))
    tab.open("?dataset=karate&max_epochs=3").text("Test accuracy")
    for layers in range(4, 9):
        tab.page.get_by_role("slider", name="Depth").press("ArrowRight")
        expect(tab.page).to_have_url(re.compile(f"layers={layers}"))
        tab.at_rest().text("Test accuracy")
    (route,) = waiting
    route.continue_()
    expect(tab.player("epoch")).to_have_attribute("data-ended", "true")
    assert len(tab.traces("gates")[0]["y"]) == 8
    history = train(load_graph("karate"), Config(layers=8, max_epochs=3)).history
    assert tab.traces("loss")[0]["y"] == pytest.approx([it.train_loss for it in history], abs=1e-3)
