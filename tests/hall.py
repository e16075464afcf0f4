"""What presenter mode must look like from the back of a hall."""

from playwright.sync_api import expect

_FITS = """() => {
  const main = document.querySelector("[data-testid=stMain]");
  return [main, ...main.querySelectorAll(".drej-hall, .legend")].every(
    (it) => it.scrollHeight <= it.clientHeight + 1 && it.scrollWidth <= it.clientWidth + 1);
}"""
_SMALL_PRINT = """main => {
  const unseen = ".drej-spoken, .katex-mathml, .vlist-s";
  const [walker, found] = [document.createTreeWalker(main, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) {
    const { data, parentElement: holder } = walker.currentNode;
    if (!data.trim() || !holder.checkVisibility() || holder.closest(unseen)) continue;
    if (parseFloat(getComputedStyle(holder).fontSize) < 24) found.push(data);
  }
  return found;
}"""


def expect_step(tab, scene, view):
    expect(tab.page.locator(f"[data-step='{scene},{view or ''}']")).to_be_attached()


def assert_suits_a_hall(tab, scene, view):
    expect_step(tab, scene, view)
    panel = tab.page.locator(f".st-key-{scene}-{view or 'before'}-large-1").last
    expect(panel.locator(".main-svg, canvas, svg, table").first).to_be_visible()
    tab.at_rest().page.wait_for_function(_FITS)
    assert tab.page.get_by_test_id("stMain").evaluate(_SMALL_PRINT) == [], (scene, view)
    tab.assert_healthy()
