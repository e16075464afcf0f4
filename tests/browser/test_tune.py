import csv
import re

from playwright.sync_api import expect


def set_chips(tab, label, add, remove):
    box = tab.page.get_by_test_id("stMultiSelect").filter(has_text=label)
    for text in add:
        tab.type(box.get_by_role("combobox"), text)
        tab.page.get_by_role("option", name=f"Add: {text}").click()
        tab.page.keyboard.press("Escape")
        expect(
            box.get_by_role("button", name=re.compile(f"Remove .?{text}")).first
        ).to_be_attached()
    for text in remove:
        chip = box.get_by_role("button", name=f"Remove {text}", exact=True)
        chip.click()
        expect(chip).to_have_count(0)


def test_from_the_labels_to_a_verdict_to_the_playground(tab):
    tab.open("tune?dataset=opposites&max_epochs=40").text("Try γ = {2} first")
    tab.text("Done:")
    tab.text("★ γ = {2}, ")
    tab.text("its test accuracy is")
    with tab.page.expect_download() as table:
        tab.button("Table").click()
    rows = [*csv.DictReader(table.value.path().read_text(encoding="utf-8-sig").splitlines())]
    assert len(rows) == 28 and sum(bool(row["test_accuracy"]) for row in rows) == 1

    cell = tab.chart("map").locator(".heatmap-label").nth(2 * 7 + 3).bounding_box()
    tab.page.mouse.click(cell["x"] + 3, cell["y"] + 3, delay=50)
    tab.text("3 layers, γ={1,2}, RM on, max_epochs 40 against")
    [outline] = tab.at_rest().chart("map").evaluate("chart => chart.layout.shapes")
    assert outline["x0"] < 3 < outline["x1"] and outline["y0"] < 2 < outline["y1"]
    expect(tab.graph("wins")).to_contain_text("loses")
    expect(tab.chart("cell-gates")).to_contain_text("γ = 1")
    near, far, _ = tab.traces("cell-gates")
    assert max(near["y"]) < 0.5 < min(far["y"])
    tab.button("Open in the Playground").click()
    tab.text("Test accuracy")
    expect(tab.page).to_have_url(re.compile(r"/\?.*layers=3&dilations=1%2C2"))


def test_a_clicked_cell_belongs_to_its_graph_and_opens_as_one_seed_of_its_mean(tab):
    tab.open("tune?dataset=karate&max_epochs=3").text("Done:")
    cell = tab.at_rest().chart("map").locator(".heatmap-label").last.bounding_box()
    tab.page.mouse.click(cell["x"] + 3, cell["y"] + 3, delay=50)
    clicked = tab.text("4 layers, γ={1,2,3}, RM on, max_epochs 3 against")
    tab.select("Data set", "Chain")
    expect(clicked).to_have_count(0)
    tab.text("Done:")
    tab.text("as a mean of 5 seeds")
    tab.button("Open in the Playground").click()
    tab.text("This is seed 0 alone. “Tune γ” gives the mean of 5 seeds")


def test_the_grid_follows_its_controls_and_outlasts_a_reload(tab):
    tab.open("tune?dataset=karate&max_epochs=3").text("Done:")
    set_chips(tab, "Depths", add=[], remove=["4"])
    set_chips(tab, "γ sets", add=["1,5"], remove=[])
    tab.pick("Both")
    expect(tab.chart("map")).to_contain_text("{1,5} off")
    assert tab.traces("map")[0]["y"] == ["1", "2", "3"]
    expect(tab.page.get_by_role("button", name=re.compile("Remove .?1,5"))).to_have_count(1)
    tab.page.reload()
    expect(tab.chart("map")).to_contain_text("{1,5} off")


def test_enter_adds_the_typed_set_alone(tab):
    tab.open("tune?dataset=karate&max_epochs=3").text("Done:")
    before = tab.traces("map")[0]["x"]
    box = tab.page.get_by_role("combobox", name="γ sets")
    tab.type(box, "2,4")
    expect(tab.page.get_by_role("option", name="Add: 2,4")).to_be_visible()
    box.press("Enter")
    expect(tab.chart("map")).to_contain_text("{2,4}")
    assert set(tab.traces("map")[0]["x"]) == {*before, "{2,4}"}


def test_a_sweep_stops_and_resumes(tab):
    tab.open("tune?dataset=opposites&max_epochs=10000&patience=10000")
    tab.button("Stop").click()
    tab.text("Stopped:")
    tab.text("An unfinished sweep recommends nothing")
    tab.button("Resume").click()
    expect(tab.button("Stop")).to_be_visible()


def test_a_partly_filled_map_labels_each_cell_once(tab):
    tab.open("tune?dataset=opposites&max_epochs=2000&patience=2000")
    expect(tab.chart("map")).to_contain_text("★")
    tab.button("Stop").click()
    tab.text("Stopped:")
    labels = tab.at_rest().chart("map").locator(".heatmap-label").all_text_contents()
    assert "…" in labels
    expect(tab.page.get_by_text("test accuracy")).to_have_count(0)
    assert len([it for it in labels if it]) == 28
