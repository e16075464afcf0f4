"""Controls stay in step with the scene, in whatever order clicks, reruns and scripts arrive."""

import re

from playwright.sync_api import expect
from slow_line import SlowLine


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
    tab.open("tune?dataset=opposites&max_epochs=10000&patience=10000")
    box = tab.page.get_by_role("combobox", name="γ sets")
    stop = tab.button("Stop").element_handle()
    tab.type(box, "1,5")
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
