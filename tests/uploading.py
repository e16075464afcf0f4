"""Files into a tab, and out of it."""

from driving import ROOT

SAMPLES = ROOT / "tests" / "data" / "samples"


def upload(tab, edges, nodes):
    tab.text("Node table")
    for place, path in enumerate((edges, nodes)):
        tab.page.locator("input[type=file]").nth(place).set_input_files(path)
        tab.text(f"{path.name}: ")


def fetch(tab, button, folder):
    with tab.page.expect_download() as started:
        button.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path
