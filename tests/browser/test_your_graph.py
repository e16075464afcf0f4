import csv
import re

import pandas as pd
from playwright.sync_api import expect
from uploading import SAMPLES, fetch, upload

from drej_core import Config, load_graph, load_run, train

LABELS = ("<b>botany</b>", "=1+1", "**zoo** $x$ href")


def use_sample(tab, name):
    files = {role: SAMPLES / name / f"{role}.csv" for role in ("edges", "nodes")}
    upload(tab.open("your-graph"), **files)
    tab.button("Use this graph").click()
    run = train(load_graph(**files), Config())
    tab.text(f"Test accuracy {run.test_accuracy:.1%} at epoch {run.best_epoch}")
    return run


def test_text_stays_text_from_upload_to_every_export(new_tab, tmp_path):
    tab = new_tab()
    run = use_sample(tab, "text_stays_text")
    for label in LABELS:
        expect(tab.graph("nodes").locator(".legend")).to_contain_text(label)
    tab.click_node("nodes", "</script>")
    expect(tab.graph("nodes")).to_have_attribute("data-marked", "</script>")
    expect(tab.graph("nodes").locator(".tip")).to_contain_text("Node </script>\n<b>botany</b>")
    tab.pick("Class")
    expect(tab.graph("nodes").locator(".legend")).to_contain_text("=1+1")

    tab.chart("accuracy").hover()
    for form, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        button = tab.chart("accuracy").get_by_label(f"Download as {form}")
        assert fetch(tab, button, tmp_path).read_bytes().startswith(start)
    tab.pick("Confusion")
    tab.chart("confusion").hover()
    button = tab.chart("confusion").get_by_label("Download as CSV")
    with fetch(tab, button, tmp_path).open(encoding="utf-8-sig") as file:
        cells = list(csv.DictReader(file))
    assert {it["True class"] for it in cells} == {LABELS[0], f"'{LABELS[1]}", LABELS[2]}
    assert sum(int(it["value"]) for it in cells) == len(run.split.val)
    tab.pick("Class")
    tab.button("Export").click()
    tab.text("drej train --edges edges.csv --nodes nodes.csv")
    with fetch(tab, tab.button("Predictions (.csv)"), tmp_path).open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["id"] == "</script>"
    saved = fetch(tab, tab.button("Saved run"), tmp_path)
    assert (load_run(saved).predictions == run.predictions).all()

    offline = new_tab()
    offline.page.goto(fetch(tab, tab.button("Graph view"), tmp_path).as_uri())
    expect(offline.page.locator("canvas")).to_be_visible()
    expect(offline.page.locator("#legend")).to_contain_text("<b>botany</b>")
    assert offline.page.evaluate("network.body.data.nodes.get(0).title").startswith(
        "Node </script>"
    )

    tab.page.keyboard.press("Escape")
    tab.select("Data set", "Karate")
    tab.go_to("Your graph")
    tab.pick("Saved run")
    tab.text("A saved run holds no graph")
    tab.page.locator("input[type=file]").set_input_files(saved)
    tab.button("Open in the Playground").click()
    tab.text(f"Test accuracy {run.test_accuracy:.1%} at epoch {run.best_epoch}")
    expect(tab.page).to_have_url(re.compile("dataset=own"))
    tab.go_to("Receptive field")
    tab.text("<b>botany</b>")


def test_an_upload_is_private_and_a_failed_one_changes_nothing(new_tab):
    tab, other = new_tab(), new_tab()
    run = use_sample(tab, "clean")
    other.page.goto(tab.page.url)
    other.text("uploaded graph, which it does not carry")
    other.page.get_by_role("combobox", name="Data set").click()
    expect(other.page.get_by_role("option", name="Karate")).to_be_visible()
    expect(other.page.get_by_role("option", name="Yours")).to_have_count(0)

    # The same graph under other names shares the run, but none of the names.
    use_sample(other, "text_stays_text")
    expect(other.graph("nodes").locator(".legend")).to_contain_text("=1+1")
    expect(other.graph("nodes").locator(".legend")).not_to_contain_text("geology")

    tab.go_to("Your graph")
    upload(tab, SAMPLES / "clean" / "edges.csv", SAMPLES / "id_twice" / "nodes.csv")
    tab.text("id “12” is in rows")
    expect(tab.page.get_by_test_id("stAlertContentError")).to_have_count(1)
    tab.text("In use now: edges.csv")
    tab.go_to("Playground")
    tab.text(f"Test accuracy {run.test_accuracy:.1%}")


def test_a_wrong_guess_can_be_corrected(tab, tmp_path):
    nodes = tmp_path / "people.csv"
    nodes.write_text("id,label,team\n" + "".join(f"{k},{k}.37,{'ab'[k % 2]}\n" for k in range(90)))
    upload(tab.open("your-graph"), SAMPLES / "clean" / "edges.csv", nodes)
    tab.text("holds no classes")
    tab.select("Label", "team")
    tab.text("Classes: a (45), b (45)")


def test_a_refusal_is_in_view_from_the_box_that_caused_it(new_tab):
    tab = new_tab(size=(1280, 600)).open("your-graph")
    upload(tab, SAMPLES / "clean" / "edges.csv", SAMPLES / "clean" / "nodes.csv")
    tab.select("Id", "label")
    refusal = tab.page.get_by_test_id("stAlertContentError")
    expect(refusal).to_be_visible()
    tab.at_rest().page.get_by_role("combobox", name="Features").scroll_into_view_if_needed()
    expect(refusal).to_be_in_viewport(ratio=1)


def test_a_question_is_in_view_and_its_answer_reaches_the_command(new_tab):
    tab = new_tab(size=(1280, 800)).open("your-graph")
    upload(tab, SAMPLES / "edges_count_from_one" / "edges.csv", SAMPLES / "clean" / "nodes.csv")
    expect(tab.text("The edges seem to count from 1")).to_be_in_viewport(ratio=1)
    expect(tab.page.get_by_test_id("stMetric")).to_have_count(0)
    tab.button("off by one").click()
    tab.text("Classes: botany (30)")
    tab.button("Reading options").click()
    expect(tab.page.get_by_role("textbox", name="First id")).to_have_value("1")
    tab.page.keyboard.press("Escape")
    tab.button("Use this graph").click()
    tab.text("Test accuracy")
    tab.button("Export").click()
    tab.text("--nodes nodes.csv --first-id 1")


def test_a_feature_that_becomes_the_label_is_no_feature(tab, tmp_path):
    nodes = tmp_path / "people.csv"
    rows = (f"{k},{'abc'[k % 3]},{k % 2},{k}.5,{k % 7}\n" for k in range(90))
    nodes.write_text("id,label,team,age,day\n" + "".join(rows))
    upload(tab.open("your-graph"), SAMPLES / "clean" / "edges.csv", nodes)
    tab.at_rest().page.get_by_role("combobox", name="Features").press("Backspace")
    tab.text("ignored 1 column, “day”")
    tab.page.keyboard.press("Escape")
    tab.select("Label", "team")
    tab.text("Classes: 0 (45), 1 (45)")
    expect(tab.page.get_by_test_id("stMetric").filter(has_text="Features")).to_have_text(
        "Features1"
    )
    tab.button("Start again").click()
    tab.text("No other visitor sees your files")


def test_the_generator_follows_its_sliders(tab):
    tab.open("your-graph").pick("Generate")
    tab.text("D (150)")
    tab.page.get_by_role("slider", name="Classes").press("ArrowRight")
    tab.text("E (120)")
    tab.button("Use this graph").click()
    tab.text("Test accuracy")
    expect(tab.graph("nodes").locator(".legend span")).to_have_count(5)


def test_a_run_from_the_page_predicts_for_unlabelled_files(new_tab, tmp_path):
    tab, other = new_tab(), new_tab()
    run = use_sample(tab, "clean")
    tab.button("Export").click()
    expect(tab.button("Graph view")).to_be_enabled()  # the menu's last redraw
    saved = fetch(tab, tab.at_rest().button("Saved run"), tmp_path)

    unlabelled = pd.read_csv(SAMPLES / "clean" / "nodes.csv")[["id", "x3", "x1", "x2"]]
    unlabelled.to_csv(nodes := tmp_path / "new.csv", index=False)
    upload(other.open("your-graph?dataset=karate"), SAMPLES / "clean" / "edges.csv", nodes)
    other.pick("Saved run")
    other.text("A saved run holds no graph")
    other.page.locator("input[type=file]").set_input_files(saved)
    other.button("Predict for karate").click()
    other.text("lacks “x1”, “x2”, “x3”")
    other.button("Predict for edges.csv").click()
    other.text("Predicted for edges.csv")
    table = pd.read_csv(fetch(other, other.button("Predictions (.csv)"), tmp_path))
    assert table["prediction"].tolist() == [run.class_names[k] for k in run.predictions]
