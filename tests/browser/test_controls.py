"""Controls stay in step with the scene, in whatever order clicks, reruns and scripts arrive."""

import random
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect
from slow_line import SlowLine
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from drej_core import Config, load_graph, train
from drej_core.training.config import SETTINGS


def test_a_late_answer_to_one_click_does_not_undo_the_next(tab):
    line = SlowLine(tab)
    tab.open("?dataset=karate&max_epochs=3").text("Test accuracy")
    rejection = tab.page.get_by_label("Rejection (RM)", exact=True)
    expect(rejection).to_be_checked()
    tab.at_rest()
    line.hold()
    tab.pick("3")
    line.wait_for("Rejection (RM)")
    tab.text("Rejection (RM)").click()
    expect(rejection).not_to_be_checked()
    line.release(keep_holding=True)
    expect(tab.page).to_have_url(re.compile("dilations=1%2C2%2C3"))
    tab.page.wait_for_timeout(300)
    line.release()
    expect(tab.page).to_have_url(re.compile("rejection=false"))
    assert not rejection.is_checked()


def test_the_end_of_a_sweep_leaves_what_is_being_typed(tab):
    tab.page.set_viewport_size({"width": 1440, "height": 1400})  # a scroll would empty the box
    tab.open("tune?dataset=opposites&max_epochs=10000&patience=10000")
    expect(tab.chart("map")).to_be_visible()
    tab.unfold("Choose cells by hand")
    box = tab.page.get_by_role("combobox", name="γ sets")
    stop = tab.button("Stop").element_handle()
    tab.type(box, "1,5")
    expect(tab.page.get_by_role("option", name="Add: 1,5")).to_be_visible()
    stop.dispatch_event("click")  # a real click would take the focus
    tab.text("Stopped:")
    tab.page.wait_for_timeout(1500)  # until the whole page has rerun
    assert box.input_value() == "1,5"


def test_controls_that_load_after_a_rerun_show_the_links_values(tab):
    waiting = []
    scripts = re.compile(r"/(Slider|Checkbox|Selectbox)\.[\w-]+\.js")
    tab.page.route(scripts, lambda route: waiting.append(route))
    tab.open("?dataset=opposites&layers=5&rejection=true&max_epochs=30").text("Test accuracy")
    tab.pick("3")
    expect(tab.page).to_have_url(re.compile("dilations=1%2C2%2C3"))
    tab.text("Test accuracy")
    assert len(waiting) == 3
    for route in waiting:
        route.continue_()
    expect(tab.page.get_by_role("combobox", name="Data set")).to_have_value("Opposites")
    expect(tab.page.get_by_test_id("stSliderThumbValue")).to_have_text("5")
    expect(tab.page.get_by_label("Rejection (RM)", exact=True)).to_be_checked()


def link_of(tab):
    return dict(parse_qsl(urlsplit(tab.page.url).query))


def switch(tab):
    return tab.page.get_by_label("Rejection (RM)", exact=True)


def disagreements(tab):
    """Between the controls, the URL and the results, once the page has stopped changing."""
    link = link_of(tab)
    config = Config(**{name: it for name, it in link.items() if name in SETTINGS})
    run = train(load_graph(link["dataset"]), config)
    rates = tab.page.locator(".st-key-scene-bar [data-testid=stButtonGroup] [aria-pressed=true]")
    rows = tab.page.locator(".drej-network .row").all_inner_texts()
    page = tab.page.get_by_test_id("stMain").inner_text()
    agreed = {
        "depth": tab.page.get_by_test_id("stSliderThumbValue").inner_text() == link["layers"],
        "γ": ",".join(rates.all_inner_texts()) == link["dilations"],
        "switch": switch(tab).is_checked() == config.rejection,
        "result": f"{run.test_accuracy:.1%} at epoch {run.best_epoch} of" in page,
        "network": bool(rows) and rows[0].startswith(config.describe()),
        "pins": set(re.findall(r"\b([A-E]): .* · test", page))
        == {name[0] for name in link if "." in name},
    }
    return [part for part, agrees in agreed.items() if not agrees]


def assert_it_comes_to_agree(tab):
    for _ in range(40):
        requests = len(tab.sent)
        tab.at_rest().page.wait_for_timeout(400)
        if not (found := disagreements(tab)) and len(tab.sent) == requests:
            return
    pytest.fail(f"{found} disagree with {tab.page.url}")


def count_requests(tab):
    tab.sent = []
    tab.page.on("websocket", lambda it: it.on("framesent", lambda frame: tab.sent.append(frame)))


def test_a_request_that_left_before_flip_rm_was_answered_does_not_undo_it(tab):
    line = SlowLine(tab)
    tab.sent = line.requests
    tab.open("?dataset=karate&max_epochs=3").text("Test accuracy")
    tab.at_rest()
    line.hold()
    tab.button("Flip RM").click()
    line.wait_for("RM off")
    tab.page.wait_for_timeout(1100)
    tab.pick("3")  # this carries the old URL, and the switch still on
    line.wait_for("dilations=1%2C2%2C3")
    line.release()
    assert_it_comes_to_agree(tab)
    assert link_of(tab).items() >= {"rejection": "false", "dilations": "1,2,3"}.items()


def test_bursts_of_random_clicks_on_a_slow_browser_end_in_agreement(tab):
    count_requests(tab)
    tab.open("?dataset=karate&max_epochs=30").text("Test accuracy")
    tab.context.new_cdp_session(tab.page).send("Emulation.setCPUThrottlingRate", {"rate": 3})
    bar, depth = tab.page.locator(".st-key-scene-bar"), tab.page.get_by_role("slider", name="Depth")
    flip = tab.button("Flip RM")
    targets = [flip, flip, bar.get_by_text("Rejection (RM)"), depth, tab.button("Pin", exact=False)]
    targets += [bar.get_by_test_id("stButtonGroup").get_by_text(it, exact=True) for it in "23"]
    for seed in range(3):
        rng = random.Random(seed)
        for target in rng.choices(targets, k=6):
            if target is depth:
                depth.press(rng.choice(["ArrowLeft", "ArrowRight"]))
            else:
                target.dispatch_event("click")  # at once, as a person would not wait either
            tab.page.wait_for_timeout(rng.choice([0, 30, 150, 400]))
        assert_it_comes_to_agree(tab)


def test_a_browser_that_is_several_runs_behind_can_draw_them_all(tab):
    """Going back to a depth, a server with a message cache refers to what the browser dropped."""
    line = SlowLine(tab)
    tab.sent = line.requests
    tab.open("?dataset=communities&max_epochs=3").text("Test accuracy")
    tab.at_rest()
    line.hold()
    for key, layers in zip(["Right"] * 2 + ["Left"] * 2, (4, 5, 4, 3), strict=True):
        seen, line.held = line.held, []
        tab.page.get_by_role("slider", name="Depth").press(f"Arrow{key}")
        line.wait_for(f"layers={layers}")
        line.wait_for("The layer's code")  # the end of the page
        line.held[:0] = seen
    assert not any(ForwardMsg.FromString(it).ref_hash for it in line.held)
    line.release()
    assert_it_comes_to_agree(tab)


def test_pins_are_in_the_link_and_a_double_click_removes_one(new_tab):
    tab = new_tab().open("?dataset=karate&max_epochs=3&model=gcn&A.layers=2&A.dilations=1,3")
    tab.text("A: GraphDRej, 2 layers, γ={1,3}, RM on, max_epochs 500 · test")
    tab.button("Flip RM").click()
    tab.text("B: RM off · test")
    expect(tab.button("Export")).to_be_enabled()  # the new run has finished too
    marks = [it for it in tab.traces("gates") if it["name"].startswith(("Pin A:", "gate"))]
    assert len({it["marker"]["color"] for it in marks}) == len({it["name"] for it in marks}) == 2

    other = new_tab()
    other.page.goto(tab.page.url)
    other.text("B: RM off · test")
    box = other.at_rest().button("Unpin A").bounding_box()
    other.page.mouse.click(box["x"] + 9, box["y"] + 9)
    expect(other.button("Unpin A")).to_have_count(0)
    other.button("Unpin B").dispatch_event("click", {"detail": 2})  # it has moved up
    other.page.wait_for_timeout(500)
    other.at_rest()
    other.page.reload()
    other.text("B: RM off · test")
    assert "A.model" not in link_of(other)


def test_a_warning_goes_with_its_cause_and_reset_wipes_refused_text(tab):
    tab.open("?dataset=karate&max_epochs=3&node=nobody&C.layers=0").text("no node “nobody”")
    warning = tab.text("pin C, layers must be")
    tab.type(node := tab.page.get_by_role("textbox", name="Node id"), "3")
    node.press("Enter")
    expect(warning).to_have_count(0)

    tab.button("More").click()
    tab.type(rate := tab.page.get_by_role("spinbutton", name="Learning rate"), "99")
    rate.press("Enter")
    tab.button("Reset all").click()
    expect(rate).to_have_value("0.01")
