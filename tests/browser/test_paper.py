import re
from statistics import fmean

import pytest
from playwright.sync_api import expect

from drej_core import Config
from drej_core.paper.results import stored_results
from drej_core.paper.verdicts import verdicts


def stored_mean(**settings):
    return fmean(stored_results().datasets["cora"][Config(max_ring_size=None, **settings)].test)


def test_it_opens_on_the_stored_verdicts_tables_and_curves(tab):
    tab.open("paper").text("Stored results")
    for verdict in verdicts(stored_results()):
        card = tab.page.locator(f".st-key-verdict-{verdict.question}")
        expect(card).to_contain_text(f"{verdict.outcome.capitalize()} under the {verdict.recipe}")
        expect(card).to_be_in_viewport(ratio=1)
    card.get_by_role("button").last.click()
    tab.text(verdict.reason)
    tab.page.keyboard.press("Escape")
    printed, *ours = (trace["x"][-1] for trace in tab.traces("table-2-0"))
    means = [100 * stored_mean(layers=2, recipe=it) for it in ("paper", "stable")]
    assert printed == 81 and ours == pytest.approx(means, abs=0.01)
    assert [trace["name"] for trace in tab.traces("table-2-2")] == ["printed"]
    tab.text("Pubmed: not measured here")
    with tab.page.expect_download() as saved:
        tab.button("All tables").click()
    assert f"{means[0]:.1f} ±" in saved.value.path().read_text(encoding="utf-8")

    tab.pick("Does RM rescue depth?")
    expect(tab.page).to_have_url(re.compile("part=figure-5"))
    curves = {trace.get("name"): trace for trace in tab.traces("figure5-one")}
    deepest = stored_mean(model="gcn", layers=10, rejection=True, recipe="paper")
    assert curves["RM on"]["y"][-1] == pytest.approx(deepest)
    assert tab.traces("figure5-all")[1]["x"][0] == pytest.approx(100 * deepest, abs=0.01)
    tab.pick("How sure are we?")
    expect(tab.chart("gaps-3")).to_contain_text("GraphDRej against GCN")


def test_a_rerun_shows_progress_and_can_be_cancelled_and_resumed(tab):
    tab.open("paper").button("Rerun").click()
    tab.button("Start").click()
    tab.text(re.compile(r"^[1-9]\d* of \d+ runs"))
    tab.page.reload()
    tab.text("Stored results")
    tab.button("Cancel").click()  # it has gone on by itself
    tab.text("Stopped")
    tab.page.reload()
    tab.button("Resume").click()
    tab.text(re.compile(r"^[1-9]\d* of \d+ runs"))
    tab.button("Cancel").click()
    tab.text(re.compile(r"Stopped: \d+ runs trained, [1-9]\d* from earlier"))
