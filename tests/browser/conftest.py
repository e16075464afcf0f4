import driving
import pytest


@pytest.fixture(scope="session")
def browser(missing):
    if driving.CHROMIUM is None:
        missing("Chromium is not on the PATH")
    with driving.chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser, private_folders, tmp_path_factory):
    """The app's URL, and its log."""
    log = tmp_path_factory.mktemp("server") / "log"
    with driving.app_server(log) as (url, _):
        yield url, log


@pytest.fixture
def new_tab(browser, server):
    """Opens tabs, and fails the test on an exception or an outside request in any of them."""
    (url, log), tabs = server, []
    logged_before = len(log.read_text())

    def make(**options):
        tabs.append(driving.Tab(browser, url, **options))
        return tabs[-1]

    yield make
    try:
        logged = log.read_text()[logged_before:]
        assert driving.tracebacks(logged) == 0, logged
        for tab in tabs:
            tab.assert_healthy()
    finally:
        for tab in tabs:
            tab.context.close()


@pytest.fixture
def tab(new_tab):
    return new_tab()
