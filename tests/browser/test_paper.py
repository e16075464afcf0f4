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
        expect(card).to_contain_text(verdict.reason)
        expect(card).to_be_in_viewport(ratio=1)
    cora, _, pubmed = (tab.page.get_by_role("table").nth(index) for index in range(3))
    ours = [f"{100 * stored_mean(layers=2, recipe=it):.1f} ±" for it in ("paper", "stable")]
    expect(cora.get_by_role("row").last.get_by_role("cell")).to_contain_text(["81.00", *ours])
    expect(pubmed.get_by_text("not measured")).to_have_count(8)

    tab.pick("Figure 5")
    expect(tab.page).to_have_url(re.compile("part=figure-5"))
    curves = {trace.get("name"): trace for trace in tab.traces("figure5-gcn")}
    assert curves["RM on"]["y"][-1] == pytest.approx(
        stored_mean(model="gcn", layers=10, rejection=True, recipe="paper")
    )
    tab.pick("Evidence")
    expect(tab.chart("gaps-stable")).to_contain_text("GraphDRej against GCN")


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
