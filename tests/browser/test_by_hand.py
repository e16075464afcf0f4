"""One layer by hand: by mouse, keyboard and touch, and through its link."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect


def node(tab, name):
    return tab.page.get_by_role("button", name=f"Node {name}:")


def middle(part):
    box = part.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def lit(tab):
    return tab.page.locator(".frame .lit").evaluate_all(
        "all => all.map(it => it.dataset.key).sort()"
    )


def expect_next(tab, text):
    expect(tab.page.locator(".drej-hand[aria-busy=false] .next")).to_have_text(text)


def test_a_student_follows_edits_and_repeats_a_layer_and_the_link_keeps_it(tab):
    page = tab.open("by-hand").page
    expect_next(tab, "D becomes 7.44")  # (8 + 0.5 × (10 + 7 + 2) ÷ 3) ÷ 1.5
    page.get_by_title("The ring's mean").first.hover()
    assert lit(tab) == ["B", "BD", "C", "CD", "DE", "E"]

    node(tab, "B").click()
    page.locator(".handle").drag_to(node(tab, "F"))
    expect_next(tab, "B becomes 8.67")  # (10 + 0.5 × (9 + 7 + 8 + 0) ÷ 4) ÷ 1.5
    expect(page.locator(".outlook")).to_contain_text("0.182was 0.080")

    # Edits that follow one another faster than the server answers.
    tab.button("Add a node").press("Enter")
    page.get_by_label("I starts at").fill("-9")
    tab.button("Link I to C").press("Enter")
    node(tab, "H").press("Delete")
    node(tab, "A").press("ArrowDown")
    node(tab, "I").press("Enter")
    expect_next(tab, "I becomes 0")
    expect(page.locator(".card")).to_contain_text("max(0, −3.17)")  # (−9 + 0.5 × 8.5) ÷ 1.5
    expect(page).to_have_url(re.compile("A_9_4_53"))

    touch, start = tab.context.new_cdp_session(page), middle(node(tab, "G"))
    moved = start | {"y": start["y"] - 400}
    for kind, points in (("touchStart", [start]), ("touchMove", [moved]), ("touchEnd", [])):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page).to_have_url(re.compile("G_3_79_0"))

    tab.pick("GCN")
    tab.text("of GCN")
    link = parse_qs(urlsplit(page.url).query)
    assert link["links"] == ["AB AC BC BD BF BI CD CI DE EF EG FG"]
    page.reload()
    node(tab, "G").click()
    expect_next(tab, "G becomes 1.58")  # 3 ÷ 3 + (2 + 0) ÷ √12
    page.get_by_title("G's links, and one for itself").first.focus()
    assert lit(tab) == ["EG", "FG", "G"]
    tab.button("Apply the layer").click()
    expect(node(tab, "G")).to_have_text("G1.58")
    page.get_by_label("Layers applied").press("End")
    tab.text("After 40 layers")

    tab.button("Start again").click()
    expect(node(tab, "H")).to_be_visible()
    page.go_back()
    expect(node(tab, "I")).to_be_visible()


def test_a_broken_link_names_its_fault_and_editing_goes_on_from_the_example(tab):
    tab.open("by-hand?nodes=A_1_0_0+<b>B</b>&gamma=1,2")
    warning = tab.text("The node “<b>B</b>” should read like A_9_20_50")
    expect(tab.page.locator(".card")).to_have_count(2)
    tab.button("Link D to E").click()
    tab.text("The graph is in 2 pieces")
    expect(warning).to_be_hidden()

    frame = tab.page.locator(".frame")
    frame.dblclick(position={"x": 20, "y": 20})
    tab.page.locator(".handle").drag_to(frame, target_position={"x": 20, "y": 90})
    expect(node(tab, "J")).to_have_accessible_name("Node J: 0, linked to I")
    tab.text("The graph is in 3 pieces")
    tab.pick("2")
    expect(tab.page.locator(".card")).to_have_count(1)
    tab.pick("1")  # the last γ stays
    tab.at_rest().pick("3")
    expect(tab.page.locator(".card > p")).to_have_text([re.compile("γ = 1"), re.compile("γ = 3")])
