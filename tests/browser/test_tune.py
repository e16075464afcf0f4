import csv
import re

from playwright.sync_api import expect


def click_tile(tab, label):
    """Plotly gives a click to the tile that it last found under the pointer, a moment later."""
    chart = tab.at_rest().chart("map")
    text = chart.locator(".heatmap-label", has_text=label).first
    box, score = text.bounding_box(), text.text_content().strip("() ✓")
    tab.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    expect(chart.locator(".hoverlayer")).to_contain_text(f"Trained: {score}%")
    tab.page.mouse.down()
    tab.page.mouse.up()


def swipe(tab, xs, y):
    browser = tab.context.new_cdp_session(tab.page)
    first, *later = ([{"x": x, "y": y}] for x in xs)
    steps = [("touchStart", first), *(("touchMove", it) for it in later), ("touchEnd", [])]
    for kind, points in steps:
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_from_the_answer_to_another_cell_to_the_playground(tab):
    tab.open("tune?dataset=opposites&max_epochs=30&learning_rate=0.05").text("Done:")
    tab.text("✓ γ = {2")
    tab.text("Dilation helps")
    tab.text("The estimate holds here")
    expect(tab.page.get_by_role("row", name="Label propagation")).to_be_visible()
    with tab.page.expect_download() as table:
        tab.button("Table").click()
    rows = [*csv.DictReader(table.value.path().read_text(encoding="utf-8-sig").splitlines())]
    assert len(rows) > 10 and sum(bool(row["test_accuracy"]) for row in rows) == 4

    tab.text("What did this cell learn?").click()
    click_tile(tab, "(")
    expect(tab.graph("wins")).to_contain_text("loses")
    click_tile(tab, "✓")
    tab.text(re.compile(r"γ=\{2.*against"))
    tab.pick("3")
    tab.text(re.compile(r"γ = \{2,3[^:]*: estimated [\d.]+%$"))
    tab.text("What does each γ add?").click()
    expect(tab.chart("contributions")).to_contain_text("γ = 5")
    tab.at_rest().button("Train this cell").click()
    tab.text(re.compile(r"γ = \{2,3[^:]*: estimated [\d.]+%, trained"))
    tab.text(re.compile(r"Done: \d runs? trained"))
    tab.at_rest().button("Open in the Playground").click()
    tab.text("This is seed 0 alone. “Tune γ” gives the mean of")
    expect(tab.page).to_have_url(re.compile(r"/\?.*dilations=2%2C3"))


def test_cells_chosen_by_hand_join_the_map_and_outlast_a_reload(tab):
    tab.page.set_viewport_size({"width": 1440, "height": 1400})  # a scroll would empty the box
    tab.open("tune?dataset=karate&max_epochs=3").text("Done:")
    tab.unfold("Choose cells by hand")
    box = tab.page.get_by_role("combobox", name="γ sets")
    for text in ("x", "2,7"):
        tab.type(box, text)
        expect(tab.page.get_by_role("option", name=f"Add: {text}")).to_be_visible()
        box.press("Enter")
        expect(tab.page.get_by_text("A γ set must be")).to_have_count(int(text == "x"))
    tab.page.keyboard.press("Escape")
    tab.pick("Both")
    expect(tab.chart("map")).to_contain_text("{2,7}, RM off")
    tab.page.reload()
    expect(tab.chart("map")).to_contain_text("{2,7}, RM off")
    tab.select("Data set", "Chain")
    expect(tab.chart("map")).not_to_contain_text("{2,7}")


def test_a_stopped_tuning_keeps_its_estimate_and_tells_no_test_score(tab):
    tab.open("tune?dataset=relay&max_epochs=10000&patience=10000")
    expect(tab.chart("map")).to_contain_text("…")
    tab.button("Stop").click()
    tab.text("An unfinished sweep recommends nothing")
    tab.text(re.compile("estimated [\\d.]+%"))
    expect(tab.page.get_by_role("table")).to_have_count(0)
    tab.text("Do labels agree").click()
    tab.text("No two training nodes were found at distance 1, 2, 3, 4")
    tab.at_rest().button("Resume").click()
    expect(tab.button("Stop")).to_be_visible()


def test_a_finger_scrolls_and_taps_the_map_and_a_cell_leaves_no_setting_behind(new_tab):
    tab = new_tab(size=(390, 1500), touch=True)
    tab.open("tune?dataset=karate&max_epochs=3").text("Done:")
    chart = tab.at_rest().chart("map")
    box = chart.locator(".heatmap-label", has_text=re.compile(r"\d")).first.bounding_box()
    tab.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tab.text("1 layer, own weights: trained")
    tab.at_rest()
    swipe(tab, range(300, 170, -10), box["y"] + 100)
    tab.page.wait_for_function(
        "it => it.getBoundingClientRect().x < -50", arg=chart.element_handle()
    )

    tab.at_rest().button("Open in the Playground").click()
    expect(tab.page).to_have_url(re.compile(r"/\?.*kernel_weights=own"))
    tab.page.set_viewport_size({"width": 1440, "height": 900})
    tab.go_to("Tune γ")
    tab.text("Done:")
    expect(tab.page).not_to_have_url(re.compile("kernel_weights"))
