from pathlib import Path

from streamlit.testing.v1 import AppTest

from drej_core.paper import report
from drej_core.paper.tables import tables

PAGE = Path(__file__).parents[2] / "app" / "views" / "paper" / "page.py"


def shown(page):
    assert not page.exception
    return "\n".join(it.value for it in page.markdown)


def start(page, datasets):
    page.pills(key="paper-datasets").set_value(datasets)
    page.slider(key="paper-seeds").set_value(2)
    page.slider(key="paper-depth").set_value(2)
    next(button for button in page.button if button.label == "Start").click().run()


def test_a_finished_rerun_takes_the_place_of_the_stored_results(small):
    page = AppTest.from_file(PAGE, default_timeout=60).run()
    start(page, [])
    assert "Choose at least one data set" in page.error[0].value

    start(page, ["cora", "pubmed"])
    results = page.session_state["paper-rerun"][1].wait().results()
    text = shown(page.run())
    assert "[Your rerun] Cora: 2 seeds. Citeseer: not measured." in text
    assert all(
        it in text
        for it in report.block_columns(tables(results)[0].blocks["Cora"])["ours, `paper`"]
    )
    assert "Pubmed was not measured" in page.warning[0].value

    page.segmented_control(key="paper-source").set_value("Stored").run()
    assert "[Stored results]" in shown(page)
